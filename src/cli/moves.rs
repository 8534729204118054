//! `draughtslab moves`

use serde_json::json;

use super::options::{Fen, VariantArg};
use super::{Output, Status};
use crate::game::board::{Geometry, Position, Wide, Word};
use crate::game::engine::MoveList;
use crate::game::notation::diagram;
use crate::support::error::Result;

/// Draw a position and list its legal moves, or say why a move is illegal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab moves international 32-28 19-23 37-32
  draughtslab moves nigerian --fen W:WK50:B24,39 --json")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Moves to play first
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    #[command(flatten)]
    fen: Fen,
    /// Print each move with the position after it, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let mut game = self.fen.game(&self.variant.load()?)?;
        let words = self.moves.iter().flat_map(|moves| moves.split([' ', ',']));
        let moves = words.filter(|word| !word.is_empty() && !word.ends_with('.'));
        for (ply, text) in (1..).zip(moves) {
            game.play(text).map_err(|error| error.context(format!("ply {ply}")))?;
        }
        // Like perft, this lists the moves of a position even if a draw rule has ended the game.
        let (engine, position, mut legal) = (&*game.engine, game.history.position(), MoveList::default());
        engine.generate(position, &mut legal);
        if self.json {
            let entry = |mv| json!({ "move": game.text(mv), "fen": engine.play(position, mv).fen(engine.geometry()) });
            out.line(legal.iter().map(entry).collect::<serde_json::Value>());
            return Ok(Status::Done);
        }
        let movable = Wide::of(legal.iter().filter(|mv| !mv.is_huff_alone()).map(|mv| mv.from));
        out.line(format_args!("{}\n\n{}", board(engine.geometry(), position, movable), game.fen()));
        out.line(game.outcome().map_or(format!("{} to move:", game.turn().title()), |outcome| {
            format!("The game is over: {outcome}. {}.", outcome.in_words(game.engine.rules()))
        }));
        legal.iter().for_each(|mv| out.line(game.text(mv)));
        Ok(Status::Done)
    }
}

/// The board as text, with its legend. The pieces in `movable` are in brackets.
pub fn board(geometry: &Geometry, position: &Position<Wide>, movable: Wide) -> String {
    format!("{}\n{}", diagram::draw(geometry, position, movable), diagram::legend(position, movable))
}
