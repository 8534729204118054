//! `draughtslab variants`

use super::{Output, Status};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::report::Table;
use crate::support::error::Result;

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
