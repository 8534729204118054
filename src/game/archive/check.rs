//! Checks a recorded game under one set of rules: its start, its main line and its variations.

use super::line::{Checked, Line, ReadOptions, Replay};
use super::results;
use crate::game::board::{Position, Side, Wide};
use crate::game::engine::Move;
use crate::game::notation::fen;
use crate::game::notation::pdn::{RawGame, Remark, StepKind};
use crate::game::notation::square::Numbering;

/// How many illegal variations of one game are explained.
const MAX_EXPLAINED: usize = 10;

/// A legal game.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub start: Position<Wide>,
    /// The moves that follow one another from `start`.
    pub moves: Vec<Move<Wide>>,
    /// Whether those are all: no setup and no unrecorded move breaks the game.
    pub is_whole: bool,
    /// How the file names the squares and the sides.
    pub numbering: Numbering,
    /// Where it had to be read leniently, and what in it is doubtful.
    pub warnings: Vec<Remark>,
}

/// Checks `game`. Draw rules are ignored, since players often play on past a draw that nobody claims.
pub fn check(options: ReadOptions, game: &RawGame) -> Checked<Recorded> {
    let usual = options.engine.rules().start::<Wide>().turn;
    let turn_is_unknown = opening_fen(game).is_some_and(|(text, _)| text.starts_with('?'));
    let from = |turn: Side| check_from(options, game, turn);
    if !turn_is_unknown {
        return from(usual);
    }
    let mut recorded = from(usual).or_else(|problem| from(!usual).map_err(|other| later(problem, other)))?;
    if recorded.moves.is_empty() {
        let turn = options.numbering.colour(recorded.start.turn).title();
        let message = format!("neither the FEN nor a move shows whose turn it is, and {turn}'s is assumed");
        Remark::new(game.line, 0, message).add_to(&mut recorded.warnings);
    }
    Ok(recorded)
}

/// Of two readings' problems, that of the one that got further.
pub fn later(problem: Remark, other: Remark) -> Remark {
    if other.ply > problem.ply { other } else { problem }
}

/// The FEN of the start, and its line. A setup before the first move outranks the tag.
fn opening_fen(game: &RawGame) -> Option<(&str, usize)> {
    let setup = game.steps.first().filter(|step| step.kind == StepKind::Setup && !fen::is_null_move(&step.text));
    setup.map(|step| (step.text.as_str(), step.line)).or_else(|| game.tag("FEN"))
}

/// `turn` moves first if the FEN does not say who does.
fn check_from(options: ReadOptions, game: &RawGame, turn: Side) -> Checked<Recorded> {
    let rules = options.engine.rules();
    let mut replay = Replay::new(rules.start());
    if let Some((text, line)) = opening_fen(game) {
        let (position, warning) = fen::parse_recorded(rules, options.numbering, text, turn)
            .map_err(|error| Remark::new(line, 0, error.message()))?;
        replay.position = position;
        replay.warnings.extend(warning.map(|warning| Remark::new(line, 0, warning)));
    }
    let start = replay.position;
    let readable = game.fault.as_ref().map_or(game.steps.len(), |&(.., steps)| steps.min(game.steps.len()));
    let mut replay = Line::new(options, &game.steps[..readable], game.half_points().is_some()).play(replay)?;
    if let Some((message, line, _)) = &game.fault {
        return Err(Remark::new(*line, replay.moves.len() + 1, message));
    }
    if options.explained && options.plies.is_none() {
        let doubts = [results::doubts(options, game, &replay), illegal_variations(options, game, &replay)].concat();
        doubts.into_iter().for_each(|doubt| doubt.add_to(&mut replay.warnings));
    }
    let Replay { mut moves, gap, warnings, .. } = replay;
    moves.truncate(gap.into_iter().chain(options.plies).min().unwrap_or(usize::MAX));
    Ok(Recorded { start, moves, is_whole: gap.is_none(), numbering: options.numbering, warnings })
}

/// A variation replaces the move before it. Annotators also let one go on from that move, so that is tried too.
fn illegal_variations(options: ReadOptions, game: &RawGame, main: &Replay) -> Vec<Remark> {
    let mut warnings = Vec::new();
    // Each variation's replay if it is legal, and the ply of the main line at which it branches off.
    let mut replays: Vec<Option<(Replay, usize)>> = Vec::new();
    for variation in &game.variations {
        let parent = match variation.parent {
            None => Some((main, variation.after.min(main.moves.len()))),
            Some(index) => replays[index].as_ref().map(|(replay, ply)| (replay, *ply)),
        };
        let played = parent.filter(|_| warnings.len() < MAX_EXPLAINED).and_then(|(parent, ply)| {
            let play_from = |step: usize, explained: bool| {
                let position = *parent.before.get(step).unwrap_or(&parent.position);
                Line::new(ReadOptions { explained, ..options }, &variation.steps, true).play(Replay::new(position))
            };
            let places = [variation.after.saturating_sub(1), variation.after];
            let failures = match places.map(|step| play_from(step, false)) {
                [Ok(replay), _] | [_, Ok(replay)] => return Some((replay, ply)),
                [Err(instead), Err(onward)] => [instead.ply, onward.ply],
            };
            let problem = play_from(places[usize::from(failures[1] > failures[0])], true).err()?;
            warnings.push(Remark::new(problem.line, ply, format!("in a variation, {}", problem.message)));
            None
        });
        replays.push(played);
    }
    warnings
}
