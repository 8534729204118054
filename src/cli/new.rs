//! `draughtslab new`

use std::path::{Path, PathBuf};

use super::schema::FileKind;
use super::{Output, Status};
use crate::error::{Error, Result};
use crate::files;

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
        if path.exists() {
            return Err(Error::input(format!("{} exists already", path.display())).help("choose another name"));
        }
        files::create_folder(path.parent().unwrap_or(Path::new("")))?;
        files::replace(&path.with_file_name(schema), self.kind.schema() + "\n")?;
        files::replace(&path, format!("#:schema ./{schema}\n{text}"))?;
        out.wrapped("Wrote ", &path.to_string_lossy());
        Ok(Status::Done)
    }
}
