//! `draughtslab schema`

use super::{Output, Status};
use crate::lab::spec::schema;
use crate::lab::tournament_file::TournamentKeys;
use crate::support::error::Result;

/// Print the JSON Schema of variant or tournament files, for an editor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab schema variant > variant.schema.json")]
pub struct Args {
    /// The kind of file
    kind: FileKind,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        out.line(self.kind.schema());
        Ok(Status::Done)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FileKind {
    Variant,
    Tournament,
}

impl FileKind {
    pub fn schema(self) -> String {
        let (title, mut schema) = match self {
            Self::Variant => ("A draughtslab variant", schema::variant()),
            Self::Tournament => ("A draughtslab tournament", schema::of::<TournamentKeys>()),
        };
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = title.into();
        format!("{schema:#}")
    }
}
