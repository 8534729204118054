//! Says why a move is illegal, by finding the switch that would have made it legal.

use itertools::Itertools;

use crate::game::board::{Position, Square, Wide, Word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::notation::move_text::{Written, few};
use crate::game::notation::square::{Numbering, Spelling};
use crate::game::rules::{Role, SWITCHES, Switch, Switches, Value};
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

/// The legal move that `text` names, or why there is not exactly one.
pub fn parse(engine: &Engine<Wide>, position: &Position<Wide>, legal: &[Move<Wide>], text: &str) -> Result<Move<Wide>> {
    let numbering = Numbering::default();
    let written = &Written::parse(engine.geometry(), numbering, text)?;
    Case { engine, position, legal, written, spelling: Spelling::of(numbering, text) }.resolve(text)
}

/// A move as it was written, and the position in which it is to be played.
pub struct Case<'a> {
    pub engine: &'a Engine<Wide>,
    pub position: &'a Position<Wide>,
    pub legal: &'a [Move<Wide>],
    pub written: &'a Written,
    /// How messages spell squares.
    pub spelling: Spelling,
}

impl Case<'_> {
    /// As [`parse`], for a move that has been read from `text` already.
    pub fn resolve(&self, text: &str) -> Result<Move<Wide>> {
        let text = shortened(text.trim(), 60);
        match self.written.candidates(self.engine, self.position, self.legal)[..] {
            [only] => Ok(only),
            [] => Err(Error::input(format!("{text} is illegal: {}", self.reason()))),
            ref several => Err(Error::input(format!("{text} is ambiguous: it could be {}", self.list(several)))),
        }
    }

    fn reason(&self) -> String {
        self.misplaced().or_else(|| self.switched_off()).or_else(|| self.unfinished()).unwrap_or_else(|| {
            let own: Vec<_> =
                self.legal.iter().filter(|mv| self.written.path.first() == Some(&mv.from)).copied().collect();
            match own[..] {
                [] => format!("no rule allows it; the legal moves are {}", self.list(self.legal)),
                _ => format!("{}; it can play {}", self.out_of_reach(own[0].from), self.list(&own)),
            }
        })
    }

    fn out_of_reach(&self, from: Square) -> &'static str {
        match (self.written.is_capture || self.position.kings.has(from), self.engine.rules().men.line_moves) {
            (true, _) => "that piece cannot go there",
            (false, true) => "a man goes one step, or straight over a line of its own men with no king or gap in it",
            (false, false) => "a man goes one step at a time",
        }
    }

    fn list(&self, moves: &[Move<Wide>]) -> String {
        few(self.engine, self.position, moves, self.spelling)
    }

    fn name(&self, square: Square) -> String {
        self.spelling.name(self.engine.geometry(), square)
    }

    fn cite(&self, lead: Option<String>, key: &str) -> Option<String> {
        let (switch, rules) = (Switch::find(key).ok()?, self.engine.rules());
        Some(format!("{} ({})", lead.unwrap_or_else(|| switch.words(rules)), switch.assignment(rules)))
    }

    /// Faults that no choice of switches would make legal.
    fn misplaced(&self) -> Option<String> {
        let (position, geometry, rules) = (self.position, self.engine.geometry(), self.engine.rules());
        if self.legal.is_empty() {
            return Some("the game is over".into());
        }
        if self.written.returned.is_some() && !rules.crowning.pool {
            return self.cite(None, "crowning.pool");
        }
        match self.written.huffed {
            Some(_) if !rules.capture.huffing => return self.cite(None, "capture.huffing"),
            Some(square) if !position.marks.has(square) => {
                return Some(format!("no piece on {} has just missed a capture", self.name(square)));
            }
            Some(square) if self.written.path.is_empty() => {
                let huffs = self.legal.iter().find(|mv| mv.huffed == Some(square));
                return huffs.map(|mv| format!("a move must follow the huff, as in {}", self.list(&[*mv])));
            }
            _ => {}
        }
        let [from, .., to] = self.written.path[..] else { return None };
        match position.piece_at(from) {
            None => Some(format!("there is no piece on {}", self.name(from))),
            Some((side, _)) if side != position.turn => Some(format!(
                "the piece on {} is {}'s, and {} is to move",
                self.name(from),
                self.spelling.numbering.colour(side).title(),
                self.spelling.numbering.colour(position.turn).title()
            )),
            _ if !self.written.is_capture
                && from != to
                && position.occupied().has(to)
                && self.written.huffed != Some(to) =>
            {
                Some(format!("square {} is occupied", self.name(to)))
            }
            Some((side, false)) if !self.written.is_capture && geometry.rank(to, side) < geometry.rank(from, side) => {
                Some("a man cannot move backward".into())
            }
            _ => None,
        }
    }

    /// The first switch whose change would make the move legal, at once or with priority waived.
    fn switched_off(&self) -> Option<String> {
        let rules = self.engine.rules().switches();
        let mut waived = rules.clone();
        let capture = &mut waived.capture;
        (capture.maximum, capture.prefer, capture.huffing, capture.compulsory) = (false, Vec::new(), false, false);
        capture.must_huff = false;
        let only_priority = || self.is_legal_under(waived.clone()).then_some("capture.maximum");
        let key = self.culprit(rules).or_else(only_priority).or_else(|| self.culprit(&waived))?;
        let is_due = self.legal.iter().all(|mv| mv.victims().any());
        let lead = match key {
            "capture.must_huff" => Some(format!("a huff is due: {}", self.list(self.legal))),
            "capture.must_continue" => self.unfinished(),
            _ if is_due && !self.written.is_capture => Some(format!("a capture is due: {}", self.list(self.legal))),
            "capture.maximum" | "capture.prefer" => {
                Some(format!("{}: {}", Switch::find(key).ok()?.words(self.engine.rules()), self.list(self.legal)))
            }
            _ => self.unfinished(),
        };
        self.cite(lead, key)
    }

    /// The key of the most specific switch that has a value under which the move is legal.
    fn culprit(&self, switches: &Switches) -> Option<&'static str> {
        let turn = |switch: &'static Switch| match switch.role() {
            Role::Moves { suspect, .. } => Some((suspect?, switch)),
            _ => None,
        };
        let suspects = SWITCHES.iter().filter_map(turn).sorted_by_key(|&(turn, _)| turn);
        let allows = |switch: &Switch, value: Value| {
            let mut changed = switches.clone();
            (switch.set)(&mut changed, value).is_some() && self.is_legal_under(changed)
        };
        let is_to_blame =
            |switch: &&Switch| switch.usual_values(switches).into_iter().any(|value| allows(switch, value));
        suspects.map(|(_, switch)| switch).find(is_to_blame).map(|switch| switch.key)
    }

    fn is_legal_under(&self, switches: Switches) -> bool {
        let Ok(variant) = Variant::from_switches("", switches) else { return false };
        let (engine, mut legal) = (Engine::new(&variant.rules), MoveList::default());
        let mut position = *self.position;
        if variant.rules.kings.max_run == 0 {
            position.own_run = Default::default();
        }
        engine.generate(&position, &mut legal);
        !self.written.candidates(&engine, &position, &legal).is_empty()
    }

    fn unfinished(&self) -> Option<String> {
        let begun = |mv: &&Move<Wide>| {
            mv.victims().count() > 1
                && mv.huffed == self.written.huffed
                && self.engine.route(self.position, mv).starts_with(&self.written.path)
        };
        let longer: Vec<Move<Wide>> = self.legal.iter().take(1000).filter(begun).copied().collect();
        (!longer.is_empty()).then(|| format!("the capture must go on: {}", self.list(&longer)))
    }
}
