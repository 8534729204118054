//! `draughtslab perft`

use super::options::{Fen, Jobs, VariantArg};
use super::{Output, Status};
use crate::support::error::Result;

/// Count the move sequences of a given length, ignoring draw rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab perft international 9 --divide")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// The length in plies
    depth: u32,
    #[command(flatten)]
    fen: Fen,
    #[command(flatten)]
    jobs: Jobs,
    /// Give the count for each first move too
    #[arg(long)]
    divide: bool,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let game = self.fen.game(&self.variant.load()?)?;
        self.jobs.start()?;
        if self.divide && self.depth > 0 {
            let counts = game.divide(self.depth)?;
            counts.iter().for_each(|(mv, leaves)| out.line(format_args!("{mv} {leaves}")));
            out.line(counts.iter().map(|(_, leaves)| leaves).sum::<u64>());
        } else {
            out.line(game.perft(self.depth)?);
        }
        Ok(Status::Done)
    }
}
