//! `draughtslab new`

use std::fs;
use std::path::PathBuf;

use super::schema::FileKind;
use super::{Output, Status};
use crate::host::files;
use crate::support::error::{Error, Result};

/// Write a commented starter file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  draughtslab new > mine.toml\n  draughtslab new tournament club.toml")]
pub struct Args {
    /// The kind of file
    #[arg(default_value = "variant")]
    kind: FileKind,
    /// Where to write it, with its JSON Schema beside it for editors [default: standard output]
    file: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let (text, schema) = match self.kind {
            FileKind::Variant => (include_str!("starters/variant.toml"), "variant.schema.json"),
            FileKind::Tournament => (include_str!("starters/tournament.toml"), "tournament.schema.json"),
        };
        let Some(path) = self.file else {
            out.line(text.trim_end());
            return Ok(Status::Done);
        };
        if files::is_taken(&path) {
            return Err(Error::input(format!("{} exists already", path.display())).help("choose another name"));
        }
        let (usual, content) = (path.with_file_name(schema), self.kind.schema() + "\n");
        // A schema that differs may be one that somebody has edited.
        let is_free = |name: &PathBuf| {
            *name != path && (!files::is_taken(name) || fs::read_to_string(name).is_ok_and(|found| found == content))
        };
        let schema = files::numbered(&usual).find(is_free).unwrap_or_default();
        files::create_folder_of(&path)?;
        files::replace(&schema, &content)?;
        files::replace(&path, format!("#:schema ./{}\n{text}", schema.file_name().unwrap_or_default().display()))?;
        out.wrapped("Wrote ", &path.to_string_lossy());
        Ok(Status::Done)
    }
}
