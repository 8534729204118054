//! The charts of a tournament.

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::{Outcomes, RatingHistory};
use crate::report::chart::palette::{self, Colour};
use crate::report::chart::{Axis, Bars, Chart, Interval, Intervals, Line, Lines, Marked};
use crate::report::ratings;
use crate::support::text::{Named, fixed};

/// Games under a name: a variant, or a variant at one strength.
pub type Labelled<'a> = (String, &'a Outcomes);

impl TournamentReport<'_> {
    pub(super) fn labelled(&self) -> Vec<Labelled<'_>> {
        self.sections.iter().map(|section| (section.variant.id.clone(), &section.outcomes)).collect()
    }

    pub(super) fn llr_chart(&self) -> Option<Chart> {
        let test = self.test()?;
        let course = [(0, 0.0)].into_iter().chain(test.course.samples.iter().copied()).chain([(test.pairs, test.llr)]);
        let points: Vec<(f64, f64)> = course.map(|(pairs, llr)| (2.0 * pairs as f64, llr)).collect();
        let level = |(hypothesis, bound)| (bound, format!("H{hypothesis} is accepted at {}", fixed(bound, 2)));
        let plot = Marked {
            x: Axis::new("Games", "", &[0.0]),
            y: Axis::new("Log-likelihood ratio (LLR)", "", &test.sprt.bounds().map(|bound| 1.25 * bound)),
            marks: points.last().copied().into_iter().collect(),
            line: Line { name: String::new(), points, intervals: Vec::new() },
            levels: test.sprt.bounds().into_iter().enumerate().map(level).collect(),
        };
        let caption = "The evidence for H1 against H0. The test ends when the line reaches either bound.";
        Some(Chart::new("llr", "The sequential test", caption, plot))
    }

    pub(super) fn history_chart(&self) -> Option<Chart> {
        let histories = &self.found?.histories;
        let (league, is_match) = (self.rated().last()?.league, self.spec.players.len() == 2);
        let line = |RatingHistory { agent, points }: &RatingHistory| Line {
            name: agent.clone(),
            points: points.iter().map(|&(games, rating)| (games as f64, rating.elo)).collect(),
            intervals: points.iter().filter(|_| is_match).map(|(_, rating)| [rating.low, rating.high]).collect(),
        };
        let (y, caption) = match is_match {
            true => (
                Axis::new(format!("Elo ahead of {}", self.spec.players[1].name), "", &[0.0]),
                "The lead after each number of games, with its 95% interval.",
            ),
            false => (
                Axis::new(ratings::scale(league), "", &[]),
                "The ratings from all the games up to each point. With no anchor, they all shift when an agent joins.",
            ),
        };
        let plot = Lines { x: Axis::new("Games", "", &[0.0]), y, lines: histories.iter().map(line).collect() };
        let has_course = histories.iter().any(|history| history.points.len() > 1);
        has_course.then(|| Chart::new("ratings-over-time", "Ratings over time", caption, plot))
    }
}

/// The charts that describe games, whoever played them.
pub const ALL: [fn(&[Labelled]) -> Chart; 4] = [outcomes, terminations, lengths, pieces];

fn bars(rows: &[Labelled], categories: Vec<(&'static str, Colour)>, counts: impl Fn(&Outcomes) -> Vec<u64>) -> Bars {
    Bars { categories, bars: rows.iter().map(|(name, games)| (name.clone(), counts(games))).collect() }
}

pub fn outcomes(rows: &[Labelled]) -> Chart {
    let categories = vec![
        ("First player won", palette::BLUE),
        ("Drawn", palette::GREY),
        ("Hit the ply cap", palette::CHARCOAL),
        ("Second player won", palette::ORANGE),
    ];
    let plot = bars(rows, categories, |games| {
        vec![games.first_wins, games.rule_draws, games.ended_by(Termination::PlyCap), games.second_wins]
    });
    Chart::new("outcomes", "Outcomes by variant", "Who won, by seat.", plot)
}

pub fn terminations(rows: &[Labelled]) -> Chart {
    let category = |termination: &Termination| match termination {
        Termination::Captured => ("Won: no pieces left", palette::BLUE),
        Termination::Blocked => ("Won: no move left", palette::SKY),
        Termination::FirstKing => ("Won: first king", palette::GREEN),
        Termination::Repetition => ("Drawn: repetition", palette::VERMILION),
        Termination::Endgame => ("Drawn: endgame rule", palette::YELLOW),
        Termination::KingMoves => ("Drawn: king moves", palette::PURPLE),
        Termination::NoCapture => ("Drawn: no capture", palette::GREY),
        Termination::Stalemate => ("Drawn: stalemate", palette::SAND),
        Termination::Material => ("Won: on material", palette::TEAL),
        Termination::Resigned => ("Won: resigned", palette::NAVY),
        Termination::Agreed => ("Drawn: agreed", palette::ORANGE),
        Termination::IllegalMove => ("Forfeit: illegal move", palette::NAVY),
        Termination::Crash => ("Forfeit: crash", palette::ORANGE),
        Termination::Time => ("Forfeit: time", palette::SLATE),
        Termination::Flood => ("Forfeit: flood", palette::PALE),
        Termination::Adjudicated => ("Adjudicated", palette::PALE),
        Termination::Unplayable => ("Given up", palette::PALE),
        Termination::PlyCap => ("Hit the ply cap", palette::CHARCOAL),
    };
    let plot = bars(rows, Termination::ALL.iter().map(category).collect(), |games| {
        Termination::ALL.iter().map(|&termination| games.ended_by(termination)).collect()
    });
    Chart::new("terminations", "How games end", "The rule that ended each game.", plot)
}

fn lengths(rows: &[Labelled]) -> Chart {
    let row = |(name, games): &Labelled| {
        let (median, span) = (games.lengths.median as f64, |ends: [usize; 2]| ends.map(|end| end as f64));
        Interval {
            label: name.clone(),
            value: median,
            ends: span(games.lengths.nine_in_ten),
            core: Some(span(games.lengths.middle_half)),
            figure: median.to_string(),
            colour: palette::INK,
        }
    };
    let axis = Axis::new("Plies (a move by one side)", "", &[0.0]);
    let caption = "The dot and the figure are the median. The box holds half of the games, and the line nine in ten.";
    Chart::new("lengths", "Game lengths", caption, Intervals::ungrouped(rows.iter().map(row).collect(), axis, None))
}

pub fn pieces(rows: &[Labelled]) -> Chart {
    let line = |(name, games): &Labelled| Line {
        name: name.clone(),
        points: (0..).map(f64::from).zip(games.pieces_over_time.iter().copied()).collect(),
        intervals: Vec::new(),
    };
    let plot = Lines {
        x: Axis::new("Ply", "", &[0.0]),
        y: Axis::new("Pieces, both sides together", "", &[0.0]),
        lines: rows.iter().map(line).collect(),
    };
    let caption = "The mean over the games still going. A line stops once nine games in ten have ended.";
    Chart::new("pieces", "Pieces on the board", caption, plot)
}
