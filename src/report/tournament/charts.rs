//! The charts of a tournament.

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::{Outcomes, VariantResult};
use crate::report::chart::palette::{self, Colour};
use crate::report::chart::{Axis, Bars, Cell, Chart, Group, HeatMap, Interval, Intervals, Line, Lines, Panel};
use crate::report::format::signed;
use crate::support::stats::ratings::Rating;
use crate::support::text::Named;

/// Games under a name: a variant, or a variant at one strength.
pub type Labelled<'a> = (String, &'a Outcomes);

impl TournamentReport<'_> {
    pub(super) fn labelled(&self) -> Vec<Labelled<'_>> {
        self.sections.iter().map(|section| (section.variant.id.clone(), &section.outcomes)).collect()
    }

    pub(super) fn ratings_chart(&self) -> Chart {
        let group = |section: &&VariantResult| {
            let rows = section.league.standings.iter().map(|standing| {
                let Rating { elo, low, high } = standing.rating;
                Interval::new(standing.agent.clone(), [elo, low, high], signed(elo, 0), palette::BLUE)
            });
            Group { title: section.variant.id.clone(), rows: rows.collect(), axis: None }
        };
        let axis = Some(Axis::new("Elo, against the mean of the pool", "", &[]));
        let plot = Intervals { groups: self.sections.iter().map(group).collect(), axis, reference: Some(0.0) };
        Chart::new("ratings", "Ratings", "Each dot is a rating, and its line is the 95% interval.", plot)
    }

    pub(super) fn head_to_head_chart(&self) -> Chart {
        let panel = |section: &&VariantResult| {
            let agents: Vec<&String> = section.league.standings.iter().map(|standing| &standing.agent).collect();
            let score = |agent: &String, opponent: &String| {
                let pairing =
                    section.pairings.iter().find(|pairing| (&pairing.agent, &pairing.opponent) == (agent, opponent));
                pairing.map(|pairing| pairing.score.value)
            };
            let cell = |agent, opponent| {
                let facing = || score(opponent, agent).map(|score| 100.0 - whole_percent(score));
                let percent = score(agent, opponent).map(whole_percent).or_else(facing)?;
                Some(Cell { figure: format!("{percent}%"), strength: percent / 50.0 - 1.0 })
            };
            let row = |&agent| (String::clone(agent), agents.iter().map(|&opponent| cell(agent, opponent)).collect());
            Panel {
                title: section.variant.id.clone(),
                columns: agents.iter().map(|&agent| agent.clone()).collect(),
                rows: agents.iter().map(row).collect(),
            }
        };
        let key = [("0%", -1.0), ("25%", -0.5), ("50%", 0.0), ("75%", 0.5), ("100%", 1.0)]
            .map(|(name, strength)| (name.into(), strength));
        let panels = self.sections.iter().map(panel).collect();
        let plot = HeatMap { row_axis: "Agent".into(), column_axis: "Opponent".into(), panels, key: key.into() };
        let caption = "The score of each row's agent against each column's. A draw counts half.";
        Chart::new("head-to-head", "Head to head", caption, plot)
    }
}

/// Only a clean sweep shows as 0 or 100.
fn whole_percent(share: f64) -> f64 {
    if share > 0.0 && share < 1.0 { (100.0 * share).round().clamp(1.0, 99.0) } else { 100.0 * share }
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
        ("Hit the ply cap", palette::INK),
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
        Termination::Time => ("Forfeit: time", palette::MUTED),
        Termination::Flood => ("Forfeit: flood", palette::GRID),
        Termination::Adjudicated => ("Adjudicated", palette::GRID),
        Termination::Unplayable => ("Given up", palette::GRID),
        Termination::PlyCap => ("Hit the ply cap", palette::INK),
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
