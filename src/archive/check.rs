//! Plays a recorded game through under one set of rules.

use crate::board::{Position, Side, Wide};
use crate::engine::{Engine, Move, MoveList};
use crate::error::{Error, Result};
use crate::explain;
use crate::notation::fen;
use crate::notation::move_text::Written;
use crate::notation::pdn::RawGame;
use crate::notation::square::Numbering;

/// A legal game.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub start: Position<Wide>,
    pub moves: Vec<Move<Wide>>,
}

/// Why a game is not legal.
#[derive(Clone, Debug)]
pub struct Problem {
    pub line: usize,
    /// From 1, or 0 for a fault in the tags.
    pub ply: usize,
    pub message: String,
}

/// How many readings of ambiguous captures are tried in one game.
const MAX_GUESSES: usize = 64;

type Checked<T> = std::result::Result<T, Problem>;

/// Checks `game`. Draw rules are ignored, since players often play on past a draw that nobody claims.
/// Finding out why a move is illegal takes time, so it is done only if `explained`.
pub fn check(engine: &Engine<Wide>, numbering: Numbering, game: &RawGame, explained: bool) -> Checked<Recorded> {
    let readable = game.fault.as_ref().map_or(game.moves.len(), |&(.., moves)| moves.min(game.moves.len()));
    let from = |turn: Side| {
        let start = match game.tag("FEN") {
            Some((text, line)) => fen::parse_numbered(engine.rules(), numbering, text, turn)
                .map_err(|error| Problem { line, ply: 0, message: error.message().into() })?,
            None => engine.rules().start(),
        };
        let moves = Replay {
            engine,
            numbering,
            texts: &game.moves[..readable],
            has_result: game.half_points().is_some(),
            explained,
            guesses: 0,
        }
        .play(start, 0)?;
        match &game.fault {
            Some((message, line, _)) => Err(Problem { line: *line, ply: moves.len() + 1, message: message.clone() }),
            None => Ok(Recorded { start, moves }),
        }
    };
    let (usual, turn_is_unknown) =
        (engine.rules().start::<Wide>().turn, game.tag("FEN").is_some_and(|(text, _)| text.starts_with('?')));
    from(usual).or_else(|problem| if turn_is_unknown { from(!usual).or(Err(problem)) } else { Err(problem) })
}

struct Replay<'a> {
    engine: &'a Engine<Wide>,
    numbering: Numbering,
    texts: &'a [(String, usize)],
    has_result: bool,
    explained: bool,
    guesses: usize,
}

impl Replay<'_> {
    /// The moves from `position`, which stands after `done` plies, to the end.
    fn play(&mut self, mut position: Position<Wide>, done: usize) -> Checked<Vec<Move<Wide>>> {
        let (engine, mut legal, mut moves) = (self.engine, MoveList::default(), Vec::new());
        for (ply, (text, line)) in (1..).zip(self.texts).skip(done) {
            let problem = |error: Error| Problem { line: *line, ply, message: error.message().into() };
            legal.clear();
            engine.generate(&position, &mut legal);
            let written = legal
                .check()
                .and_then(|()| Written::parse(engine.geometry(), self.numbering, text))
                .map_err(problem)?;
            let candidates = written.candidates(engine, &position, &legal);
            if let [only] = candidates[..] {
                position = engine.play(&position, &only);
                moves.push(only);
            } else if let Some(rest) = self.workable_reading(&position, &candidates, ply) {
                moves.extend(rest);
                break;
            } else {
                let reason = self.explained.then(|| explain::resolve(engine, &position, &legal, &written, text));
                return Err(problem(reason.and_then(Result::err).unwrap_or_else(|| Error::input("illegal"))));
            }
        }
        Ok(moves)
    }

    /// Real records abbreviate ambiguous captures. One stands if the rest of the game is legal after
    /// exactly one of its meanings, or if the game was given up there, so that nothing depends on it.
    fn workable_reading(
        &mut self,
        position: &Position<Wide>,
        candidates: &[Move<Wide>],
        ply: usize,
    ) -> Option<Vec<Move<Wide>>> {
        self.guesses += candidates.len();
        if self.guesses > MAX_GUESSES {
            return None;
        }
        let ends_the_game = self.has_result && ply > 1 && ply == self.texts.len();
        let reading =
            |mv: &Move<Wide>| Some([vec![*mv], self.play(self.engine.play(position, mv), ply).ok()?].concat());
        let mut readings: Vec<_> = candidates.iter().filter_map(reading).collect();
        readings.pop().filter(|_| readings.is_empty() || ends_the_game)
    }
}
