//! One game as it was written, and its result on any of the scales that tournaments use.

use std::cmp::Ordering;

use crate::game::notation::move_text::STEP_SIGNS;

/// No more warnings than this are kept for one game.
const MAX_REMARKS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Move,
    /// A dash in place of a move.
    Unrecorded,
    /// A setup command. Its text is the FEN.
    Setup,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub text: String,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Variation {
    /// The variation that holds this one, or `None` for the main line.
    pub parent: Option<usize>,
    /// How many of the parent's steps stand before it.
    pub after: usize,
    pub steps: Vec<Step>,
}

/// Something said about a place in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub line: usize,
    /// From 1, or 0 if it is not about a move.
    pub ply: usize,
    pub message: String,
}

impl Remark {
    pub fn new(line: usize, ply: usize, message: impl Into<String>) -> Self {
        Self { line, ply, message: message.into() }
    }

    /// Joins a game's `remarks`, unless they say the same already or are too many.
    pub fn add_to(self, remarks: &mut Vec<Self>) {
        if remarks.len() < MAX_REMARKS && remarks.iter().all(|known| known.message != self.message) {
            remarks.push(self);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct RawGame {
    /// The line on which it starts.
    pub line: usize,
    /// Each tag's name, value and line.
    pub tags: Vec<(String, String, usize)>,
    /// The main line.
    pub steps: Vec<Step>,
    /// In the order in which they open, so each comes after its parent.
    pub variations: Vec<Variation>,
    /// The result after the moves, and its line.
    pub closing: Option<(String, usize)>,
    /// The first thing that could not be read, with its line and the number of steps before it.
    pub fault: Option<(String, usize, usize)>,
    /// Where the text departs from the standard, and how it was taken.
    pub warnings: Vec<Remark>,
}

impl RawGame {
    /// A tag's value and line, unless it is missing or unknown: empty, `?` or `-`.
    pub fn tag(&self, name: &str) -> Option<(&str, usize)> {
        let named = self.tags.iter().filter(|(found, ..)| found.eq_ignore_ascii_case(name));
        named.map(|(_, value, line)| (value.trim(), *line)).find(|(value, _)| !matches!(*value, "" | "?" | "-"))
    }

    /// The result that counts, with its text and line: the closing one, or else the tag's.
    pub fn result(&self) -> Option<(Score, &str, usize)> {
        let closing = self.closing.as_ref().map(|(text, line)| (text.as_str(), *line));
        closing.into_iter().chain(self.tag("Result")).find_map(|(text, line)| Some((Score::parse(text)?, text, line)))
    }

    /// The half points of the colour that starts a full game, if the game was won or drawn.
    pub fn half_points(&self) -> Option<u64> {
        self.result()?.0.half_points()
    }

    pub fn moves(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|step| step.kind == StepKind::Move).map(|step| step.text.as_str())
    }

    /// How many tags and steps it holds.
    pub fn size(&self) -> usize {
        let in_variations: usize = self.variations.iter().map(|variation| 1 + variation.steps.len()).sum();
        self.tags.len() + self.steps.len() + in_variations
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.steps.is_empty() && self.fault.is_none()
    }

    pub(super) fn fail(&mut self, message: impl Into<String>, line: usize) {
        self.fault.get_or_insert((message.into(), line, self.steps.len()));
    }

    pub(super) fn warn(&mut self, message: impl Into<String>, line: usize) {
        Remark::new(line, 0, message).add_to(&mut self.warnings);
    }
}

/// The points of the colour that starts a full game, then of the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score([f64; 2]);

impl Score {
    /// Reads `2-0`, `1/2-1/2`, `4:6`, and PDN's result formats: `1+ - 1-`, `1 1/2 - 1/2` and `1.01-0.99`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace(STEP_SIGNS, "-").replace(':', "-").replace('½', " 1/2");
        if text.trim() == "1/2" {
            return Some(Self([0.5; 2]));
        }
        let split_at = |dash: usize| Some(Self([points(&text[..dash])?, points(&text[dash + 1..])?]));
        text.match_indices('-').take(3).find_map(|(dash, _)| split_at(dash))
    }

    /// The half points of the colour that starts a full game, or `None` if both sides lost.
    pub fn half_points(self) -> Option<u64> {
        let [first, second] = self.0;
        // PDN's result formats share a draw's two points unevenly.
        let is_uneven_draw = self.is_out_of(2.0) && first.max(second) < 2.0;
        match first.total_cmp(&second) {
            Ordering::Equal if first == 0.0 => None,
            Ordering::Greater if !is_uneven_draw => Some(2),
            Ordering::Less if !is_uneven_draw => Some(0),
            _ => Some(1),
        }
    }

    /// Whether it is on one of PDN's scales.
    pub fn is_standard(self) -> bool {
        [0.0, 1.0, 2.0].into_iter().any(|total| self.is_out_of(total))
    }

    /// Whether a side has no points. No move looks like that, since there is no square 0.
    pub(super) fn has_zero(self) -> bool {
        self.0.contains(&0.0)
    }

    fn is_out_of(self, total: f64) -> bool {
        (self.0[0] + self.0[1] - total).abs() < 1e-6
    }
}

fn points(text: &str) -> Option<f64> {
    let text = text.trim();
    // A plus draw marks the side that stood better.
    let text = text.strip_suffix(['+', '-']).unwrap_or(text);
    let (whole, half) = text.strip_suffix("1/2").map_or((text, 0.0), |whole| (whole.trim(), 0.5));
    if whole.is_empty() {
        return (half > 0.0).then_some(half);
    }
    let is_plain = whole.len() <= 5 && whole.bytes().all(|b| b.is_ascii_digit() || b == b'.' || b == b',');
    is_plain.then(|| whole.replace(',', ".").parse::<f64>().ok()).flatten().map(|whole| whole + half)
}
