//! Checks a recorded game under one set of rules: its start, its main line, its variations and its stated result.

use itertools::Itertools;

use super::Problem;
use crate::game::board::{Position, Side, Wide, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::explain::Case;
use crate::game::history::Outcome;
use crate::game::notation::fen;
use crate::game::notation::move_text::{self, STEP_SIGNS, Written};
use crate::game::notation::pdn::{RawGame, Remark, Score, Step, StepKind, joined_names};
use crate::game::notation::square::{Numbering, Spelling};
use crate::game::rules::Rules;
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

/// How many illegal variations of one game are explained.
const MAX_EXPLAINED: usize = 10;
/// How many readings of ambiguous captures are tried in one line.
const MAX_GUESSES: usize = 64;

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
        let about_the_result =
            [disagreement(options, game), odd_scale(options, game), contradiction(options, game, &replay)];
        let doubts = about_the_result.into_iter().flatten().chain(wrong_length(game, &replay));
        for doubt in doubts.chain(illegal_variations(options, game, &replay)) {
            doubt.add_to(&mut replay.warnings);
        }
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

pub type Checked<T> = std::result::Result<T, Problem>;

/// How a game is to be read.
#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    pub engine: &'a Engine<Wide>,
    pub numbering: Numbering,
    /// Whether the standard has this game's captures written with a dash.
    pub dash_captures: bool,
    /// Finding out why a move is illegal takes time, so it is done only if this is set.
    pub explained: bool,
    /// Only this many moves are wanted.
    pub plies: Option<usize>,
}

/// A line as far as it has been played.
#[derive(Clone)]
pub struct Replay {
    pub position: Position<Wide>,
    /// The position before each step.
    pub before: Vec<Position<Wide>>,
    pub moves: Vec<Move<Wide>>,
    /// How many moves stand before the first gap: a setup, or a move that was not recorded.
    pub gap: Option<usize>,
    pub warnings: Vec<Remark>,
}

impl Replay {
    pub fn new(position: Position<Wide>) -> Self {
        Self { position, before: Vec::new(), moves: Vec::new(), gap: None, warnings: Vec::new() }
    }

    fn remark(&self, step: &Step, message: impl Into<String>) -> Remark {
        Remark::new(step.line, self.moves.len() + 1, message)
    }

    fn warn(&mut self, step: &Step, message: impl Into<String>) {
        self.remark(step, message).add_to(&mut self.warnings);
    }

    /// Passes `steps` steps, which lead to `position`.
    fn advance(&mut self, steps: usize, position: Position<Wide>) {
        self.before.extend(std::iter::repeat_n(self.position, steps));
        self.position = position;
    }
}

/// A move as written over one step or several, and the legal moves that it could be.
struct Meaning {
    written: Written,
    text: String,
    steps: usize,
    candidates: Vec<Move<Wide>>,
}

pub struct Line<'a> {
    options: ReadOptions<'a>,
    steps: &'a [Step],
    /// Whether nothing depends on the position after the last move.
    is_closed: bool,
    guesses: usize,
}

impl<'a> Line<'a> {
    pub fn new(options: ReadOptions<'a>, steps: &'a [Step], is_closed: bool) -> Self {
        Self { options, steps, is_closed, guesses: 0 }
    }

    /// Plays the steps that `replay` has not yet passed.
    pub fn play(&mut self, mut replay: Replay) -> Checked<Replay> {
        let (engine, mut legal) = (self.options.engine, MoveList::default());
        while let Some(step) = self.steps.get(replay.before.len()) {
            // What an ambiguous capture means may show only after the moves that are wanted.
            if self.guesses == 0 && self.options.plies.is_some_and(|plies| replay.moves.len() >= plies) {
                break;
            }
            match step.kind {
                StepKind::Setup => self.set_up(&mut replay, step)?,
                StepKind::Unrecorded => self.pass_unrecorded(&mut replay, step)?,
                StepKind::Move => {
                    legal.clear();
                    engine.generate(&replay.position, &mut legal);
                    let meaning = (legal.check().and_then(|()| self.meaning(&replay, &legal)))
                        .map_err(|error| replay.remark(step, error.message()))?;
                    let [only] = meaning.candidates[..] else {
                        return self.settle(&replay, &meaning).ok_or_else(|| self.refusal(&replay, &legal, &meaning));
                    };
                    self.make(&mut replay, &meaning, only);
                }
            }
        }
        Ok(replay)
    }

    fn set_up(&self, replay: &mut Replay, step: &Step) -> Checked<()> {
        let (position, warning) =
            fen::parse_setup(self.options.engine.rules(), self.options.numbering, &step.text, &replay.position)
                .map_err(|error| replay.remark(step, error.message()))?;
        warning.into_iter().for_each(|warning| replay.warn(step, warning));
        if position.repeats(&replay.position) {
            replay.advance(1, replay.position);
        } else {
            replay.warn(step, "a setup changes the position, so the game is checked in parts and is not measured");
            replay.gap.get_or_insert(replay.moves.len());
            replay.advance(1, position);
        }
        Ok(())
    }

    fn pass_unrecorded(&self, replay: &mut Replay, step: &Step) -> Checked<()> {
        let ahead = &self.steps[replay.before.len()..];
        let dashes = ahead.iter().take_while(|step| step.kind == StepKind::Unrecorded).count();
        if ahead.get(dashes).is_none_or(|next| next.kind == StepKind::Setup) {
            replay.warn(step, "some moves are not recorded, so the game is not measured");
            replay.gap.get_or_insert(replay.moves.len());
        } else if dashes == 1 && replay.before.is_empty() {
            replay.warn(step, "a dash before the first move is read as `...`");
        } else {
            return Err(replay.remark(step, "a move is not recorded, so those after it cannot be checked"));
        }
        replay.advance(dashes, replay.position);
        Ok(())
    }

    fn parse(&self, text: &str) -> Result<Written> {
        let parse = |text: &str| Written::parse(self.options.engine.geometry(), self.options.numbering, text);
        if is_run_together(text) {
            return parse(&format!("{}-{}", &text[..2], &text[2..]));
        }
        parse(joined_names(text).unwrap_or(text))
    }

    /// What the next move of `replay` means.
    fn meaning(&self, replay: &Replay, legal: &[Move<Wide>]) -> Result<Meaning> {
        let steps = &self.steps[replay.before.len()..];
        let meaning = |written: Written, steps: &[Step]| Meaning {
            candidates: written.candidates(self.options.engine, &replay.position, legal),
            written,
            text: steps.iter().map(|step| step.text.as_str()).join(" "),
            steps: steps.len(),
        };
        let mut single = meaning(self.parse(&steps[0].text)?, &steps[..1]);
        // The legs of a capture may have dashes, or no sign at all.
        let may_capture = single.written.is_capture || legal.iter().any(|mv| mv.victims().any());
        let chain = may_capture.then(|| self.chain(&single.written, steps)).flatten();
        let chain = chain.map(|(written, legs)| meaning(written, &steps[..legs]));
        if let Some(chain) = chain.filter(|chain| !chain.candidates.is_empty() || single.candidates.is_empty()) {
            return Ok(chain);
        }
        if single.candidates.is_empty() && single.written.path.len() == 2 {
            let quiet = Written { is_capture: false, ..single.written.clone() };
            single.candidates = quiet.candidates(self.options.engine, &replay.position, legal);
        }
        Ok(single)
    }

    /// The capture that starts with `first`, if it is written leg by leg, and how many steps it takes.
    /// No reply can start where the last move ended, so a step that does so goes on with that move.
    fn chain(&self, first: &Written, steps: &[Step]) -> Option<(Written, usize)> {
        let (mut chain, mut legs) = (Written { is_capture: true, ..first.clone() }, 1);
        while legs <= self.options.engine.geometry().squares().len()
            && let Some(step) = steps.get(legs).filter(|step| step.kind == StepKind::Move)
            && let Ok(leg) = self.parse(&step.text)
            && leg.huffed.is_none()
            && leg.path.first() == chain.path.last()
        {
            chain.path.extend(leg.path.iter().skip(1));
            chain.returned = leg.returned;
            legs += 1;
        }
        (legs > 1).then_some((chain, legs))
    }

    fn make(&self, replay: &mut Replay, meaning: &Meaning, mv: Move<Wide>) {
        let (step, captures) = (&self.steps[replay.before.len()], mv.victims().any());
        if meaning.steps > 1 {
            replay.warn(step, "a capture that is written leg by leg is read as one move");
        } else if is_run_together(&step.text) {
            replay.warn(step, "four digits with no separator are read as two squares");
        } else if meaning.written.is_capture && !captures {
            replay.warn(step, format!("{} captures nothing, and is read as a plain move", shortened(&step.text, 60)));
        } else if captures && step.text.contains(STEP_SIGNS) && !self.options.dash_captures {
            replay.warn(step, "a capture is written with a dash, and is read as a capture");
        }
        replay.advance(meaning.steps, self.options.engine.play(&replay.position, &mv));
        replay.moves.push(mv);
    }

    /// Real records abbreviate ambiguous captures. One stands if the rest of the game is legal after
    /// exactly one of its meanings, or if the game was given up there, so that nothing depends on it.
    fn settle(&mut self, replay: &Replay, meaning: &Meaning) -> Option<Replay> {
        self.guesses += meaning.candidates.len();
        if self.guesses > MAX_GUESSES {
            return None;
        }
        let (engine, step) = (self.options.engine, &self.steps[replay.before.len()]);
        let is_last = replay.before.len() + meaning.steps == self.steps.len();
        let ends_the_game = self.is_closed && is_last && !replay.moves.is_empty();
        let spelling = Spelling::of(self.options.numbering, &step.text);
        let sequel = |&mv: &Move<Wide>| {
            let (mut replay, text) = (replay.clone(), shortened(&meaning.text, 60));
            let meant = move_text::few(engine, &replay.position, &[mv], spelling);
            let ground = if ends_the_game { "though nothing shows which" } else { "as the later moves require" };
            replay.warn(step, format!("{text} has several meanings, and is read as {meant}, {ground}"));
            self.make(&mut replay, meaning, mv);
            self.play(replay).ok()
        };
        let mut sequels: Vec<Replay> = meaning.candidates.iter().filter_map(sequel).collect();
        sequels.pop().filter(|_| sequels.is_empty() || ends_the_game)
    }

    fn refusal(&self, replay: &Replay, legal: &[Move<Wide>], Meaning { written, text, .. }: &Meaning) -> Problem {
        let ReadOptions { engine, numbering, explained, .. } = self.options;
        let case = Case { engine, position: &replay.position, legal, written, spelling: Spelling::of(numbering, text) };
        let reason = explained.then(|| case.resolve(text));
        let error = reason.and_then(Result::err).unwrap_or_else(|| Error::input("illegal"));
        replay.remark(&self.steps[replay.before.len()], error.message())
    }
}

/// Whether `text` is a move such as `3228`.
fn is_run_together(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|b| b.is_ascii_digit())
}

/// Who won, given the half points of the colour that starts a full game. `None` is a draw.
pub fn winner(rules: &Rules, half_points: u64) -> Option<Side> {
    let first = rules.start::<Wide>().turn;
    match half_points {
        0 => Some(!first),
        1 => None,
        _ => Some(first),
    }
}

/// "a win for Black" or "a draw", in the file's own colours.
fn in_words(options: ReadOptions, winner: Option<Side>) -> String {
    winner.map_or("a draw".into(), |side| format!("a win for {}", options.numbering.colour(side).title()))
}

/// A score in words, since its figures do not show which colour comes first.
fn meaning(options: ReadOptions, score: Score) -> String {
    let words = |half_points| in_words(options, winner(options.engine.rules(), half_points));
    score.half_points().map_or("a loss for both sides".into(), words)
}

/// Between the `Result` tag and the result that closes the game.
fn disagreement(options: ReadOptions, game: &RawGame) -> Option<Remark> {
    let (tag, tag_line) = game.tag("Result").filter(|&(tag, _)| tag != "*")?;
    let Some(tagged) = Score::parse(tag) else {
        let message = format!("Result \"{}\" is not a score, and is ignored", shortened(tag, 40));
        return Some(Remark::new(tag_line, 0, message));
    };
    let (score, text, line) = game.result()?;
    (score.half_points() != tagged.half_points()).then(|| {
        let taken = format!("the closing {text} is taken, which is {}", meaning(options, score));
        Remark::new(line, 0, format!("the results disagree: the tag has {tag}, but {taken}"))
    })
}

fn odd_scale(options: ReadOptions, game: &RawGame) -> Option<Remark> {
    let (score, text, line) = game.result().filter(|(score, ..)| !score.is_standard())?;
    let meaning = meaning(options, score);
    Some(Remark::new(line, 0, format!("the result {text} is not a standard PDN result, and is read as {meaning}")))
}

/// Between the result and a last position that leaves no move.
fn contradiction(options: ReadOptions, game: &RawGame, replay: &Replay) -> Option<Remark> {
    let ((score, text, line), rules) = (game.result()?, options.engine.rules());
    let mut legal = MoveList::default();
    options.engine.generate(&replay.position, &mut legal);
    if !legal.is_empty() {
        return None;
    }
    let on_the_board = Outcome::without_moves(rules, &replay.position).winner();
    (winner(rules, score.half_points()?) != on_the_board).then(|| {
        let (shown, taken) = (in_words(options, on_the_board), meaning(options, score));
        let message =
            format!("the board shows {shown} and contradicts the result {text}, which is still taken as {taken}");
        Remark::new(line, 0, message)
    })
}

fn wrong_length(game: &RawGame, replay: &Replay) -> Option<Remark> {
    let (text, line) = game.tag("PlyCount").filter(|_| replay.gap.is_none())?;
    let (declared, played) = (text.parse::<usize>().ok()?, replay.moves.len());
    (declared != played).then(|| Remark::new(line, 0, format!("PlyCount is {declared}, but the moves number {played}")))
}
