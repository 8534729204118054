//! `draughtslab variants`

use super::{Output, Status};
use crate::config::Variant;
use crate::config::builtin::VARIANTS;
use crate::error::Result;
use crate::report::Table;

/// List the built-in variants
#[derive(clap::Args)]
pub struct Args;

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let mut table = Table::new(&["Variant", "Rules"]);
        for id in VARIANTS.ids() {
            table.row([id.to_owned(), Variant::load(id)?.description]);
        }
        out.line(table);
        Ok(Status::Done)
    }
}
