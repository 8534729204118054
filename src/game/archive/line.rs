//! Plays one line of a game through: the main line, or a variation.

use super::Problem;
use crate::game::board::{Position, Wide, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::explain;
use crate::game::notation::fen;
use crate::game::notation::move_text::{self, STEP_SIGNS, Written};
use crate::game::notation::pdn::{Remark, Step, StepKind, joined_names};
use crate::game::notation::square::{Numbering, Spelling};
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

/// How many readings of ambiguous captures are tried in one line.
const MAX_GUESSES: usize = 64;

pub type Checked<T> = std::result::Result<T, Problem>;

/// How a game is to be read.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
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
pub struct Trail {
    pub position: Position<Wide>,
    /// The position before each step.
    pub before: Vec<Position<Wide>>,
    pub moves: Vec<Move<Wide>>,
    /// How many moves stand before the first gap: a setup, or a move that was not recorded.
    pub gap: Option<usize>,
    pub warnings: Vec<Remark>,
}

impl Trail {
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
    terms: Terms<'a>,
    steps: &'a [Step],
    /// Whether nothing depends on the position after the last move.
    is_closed: bool,
    guesses: usize,
}

impl<'a> Line<'a> {
    pub fn new(terms: Terms<'a>, steps: &'a [Step], is_closed: bool) -> Self {
        Self { terms, steps, is_closed, guesses: 0 }
    }

    /// Plays the steps that `trail` has not yet passed.
    pub fn play(&mut self, mut trail: Trail) -> Checked<Trail> {
        let (engine, mut legal) = (self.terms.engine, MoveList::default());
        while let Some(step) = self.steps.get(trail.before.len()) {
            // What an ambiguous capture means may show only after the moves that are wanted.
            if self.guesses == 0 && self.terms.plies.is_some_and(|plies| trail.moves.len() >= plies) {
                break;
            }
            match step.kind {
                StepKind::Setup => self.set_up(&mut trail, step)?,
                StepKind::Unrecorded => self.pass_unrecorded(&mut trail, step)?,
                StepKind::Move => {
                    legal.clear();
                    engine.generate(&trail.position, &mut legal);
                    let meaning = (legal.check().and_then(|()| self.meaning(&trail, &legal)))
                        .map_err(|error| trail.remark(step, error.message()))?;
                    let [only] = meaning.candidates[..] else {
                        return self.settle(&trail, &meaning).ok_or_else(|| self.refusal(&trail, &legal, &meaning));
                    };
                    self.make(&mut trail, &meaning, only);
                }
            }
        }
        Ok(trail)
    }

    fn set_up(&self, trail: &mut Trail, step: &Step) -> Checked<()> {
        let (position, warning) =
            fen::parse_setup(self.terms.engine.rules(), self.terms.numbering, &step.text, &trail.position)
                .map_err(|error| trail.remark(step, error.message()))?;
        warning.into_iter().for_each(|warning| trail.warn(step, warning));
        if position.repeats(&trail.position) {
            trail.advance(1, trail.position);
        } else {
            trail.warn(step, "a setup changes the position, so the game is checked in parts and is not measured");
            trail.gap.get_or_insert(trail.moves.len());
            trail.advance(1, position);
        }
        Ok(())
    }

    fn pass_unrecorded(&self, trail: &mut Trail, step: &Step) -> Checked<()> {
        let ahead = &self.steps[trail.before.len()..];
        let dashes = ahead.iter().take_while(|step| step.kind == StepKind::Unrecorded).count();
        if ahead.get(dashes).is_none_or(|next| next.kind == StepKind::Setup) {
            trail.warn(step, "some moves are not recorded, so the game is not measured");
            trail.gap.get_or_insert(trail.moves.len());
        } else if dashes == 1 && trail.before.is_empty() {
            trail.warn(step, "a dash before the first move is read as `...`");
        } else {
            return Err(trail.remark(step, "a move is not recorded, so those after it cannot be checked"));
        }
        trail.advance(dashes, trail.position);
        Ok(())
    }

    fn parse(&self, text: &str) -> Result<Written> {
        let parse = |text: &str| Written::parse(self.terms.engine.geometry(), self.terms.numbering, text);
        if is_run_together(text) {
            return parse(&format!("{}-{}", &text[..2], &text[2..]));
        }
        parse(joined_names(text).unwrap_or(text))
    }

    /// What the next move of `trail` means.
    fn meaning(&self, trail: &Trail, legal: &[Move<Wide>]) -> Result<Meaning> {
        let steps = &self.steps[trail.before.len()..];
        let meaning = |written: Written, steps: &[Step]| Meaning {
            candidates: written.candidates(self.terms.engine, &trail.position, legal),
            written,
            text: steps.iter().map(|step| step.text.as_str()).collect::<Vec<_>>().join(" "),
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
            single.candidates = quiet.candidates(self.terms.engine, &trail.position, legal);
        }
        Ok(single)
    }

    /// The capture that starts with `first`, if it is written leg by leg, and how many steps it takes.
    /// No reply can start where the last move ended, so a step that does so goes on with that move.
    fn chain(&self, first: &Written, steps: &[Step]) -> Option<(Written, usize)> {
        let (mut chain, mut legs) = (Written { is_capture: true, ..first.clone() }, 1);
        while legs <= self.terms.engine.geometry().squares().len()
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

    fn make(&self, trail: &mut Trail, meaning: &Meaning, mv: Move<Wide>) {
        let (step, captures) = (&self.steps[trail.before.len()], mv.victims().any());
        if meaning.steps > 1 {
            trail.warn(step, "a capture that is written leg by leg is read as one move");
        } else if is_run_together(&step.text) {
            trail.warn(step, "four digits with no separator are read as two squares");
        } else if meaning.written.is_capture && !captures {
            trail.warn(step, format!("{} captures nothing, and is read as a plain move", shortened(&step.text, 60)));
        } else if captures && step.text.contains(STEP_SIGNS) && !self.terms.dash_captures {
            trail.warn(step, "a move that is written with a dash is read as the capture that it is");
        }
        trail.advance(meaning.steps, self.terms.engine.play(&trail.position, &mv));
        trail.moves.push(mv);
    }

    /// Real records abbreviate ambiguous captures. One stands if the rest of the game is legal after
    /// exactly one of its meanings, or if the game was given up there, so that nothing depends on it.
    fn settle(&mut self, trail: &Trail, meaning: &Meaning) -> Option<Trail> {
        self.guesses += meaning.candidates.len();
        if self.guesses > MAX_GUESSES {
            return None;
        }
        let (engine, step) = (self.terms.engine, &self.steps[trail.before.len()]);
        let is_last = trail.before.len() + meaning.steps == self.steps.len();
        let ends_the_game = self.is_closed && is_last && !trail.moves.is_empty();
        let spelling = Spelling::of(self.terms.numbering, &step.text);
        let sequel = |&mv: &Move<Wide>| {
            let (mut trail, text) = (trail.clone(), shortened(&meaning.text, 60));
            let meant = move_text::few(engine, &trail.position, &[mv], spelling);
            let ground = if ends_the_game { "though nothing shows which" } else { "as the later moves require" };
            trail.warn(step, format!("{text} has several meanings, and is read as {meant}, {ground}"));
            self.make(&mut trail, meaning, mv);
            self.play(trail).ok()
        };
        let mut sequels: Vec<Trail> = meaning.candidates.iter().filter_map(sequel).collect();
        sequels.pop().filter(|_| sequels.is_empty() || ends_the_game)
    }

    fn refusal(&self, trail: &Trail, legal: &[Move<Wide>], Meaning { written, text, .. }: &Meaning) -> Problem {
        let Terms { engine, numbering, explained, .. } = self.terms;
        let reason = explained.then(|| explain::resolve(engine, &trail.position, legal, written, text, numbering));
        let error = reason.and_then(Result::err).unwrap_or_else(|| Error::input("illegal"));
        trail.remark(&self.steps[trail.before.len()], error.message())
    }
}

/// Whether `text` is a move such as `3228`.
fn is_run_together(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|b| b.is_ascii_digit())
}
