//! `draughtslab moves`

use serde_json::json;

use super::options::{Fen, VariantArg};
use super::{Output, Status};
use crate::error::Result;
use crate::notation::{fen, move_text};

/// List the legal moves of a position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab moves nigerian --fen W:WK50:B24,39 --json")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    #[command(flatten)]
    fen: Fen,
    /// Print each move with the position after it, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let game = self.fen.game(&self.variant.load()?)?;
        let (engine, position) = (&*game.engine, game.history.position());
        let text = |mv| move_text::text(engine, position, mv);
        if self.json {
            let entry =
                |mv| json!({ "move": text(mv), "fen": fen::write(engine.geometry(), &engine.play(position, mv)) });
            out.line(game.legal.iter().map(entry).collect::<serde_json::Value>());
        } else {
            game.legal.iter().for_each(|mv| out.line(text(mv)));
        }
        Ok(Status::Done)
    }
}
