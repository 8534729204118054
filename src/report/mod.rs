//! Findings in, bytes out: CSV files, charts and pages. The only user of plotters.

pub mod advice;
mod chart;
pub mod comparison;
mod csv_file;
mod design;
pub mod diagram;
pub mod endings;
pub mod fitted;
mod format;
pub mod frames;
mod game_lists;
mod handicap;
pub mod learning;
mod page;
pub mod plies;
pub mod proof;
pub mod rated;
mod ratings;
pub mod recorded;
pub mod review;
pub mod sheet;
mod table;
mod tournament;
pub mod variant_file;
mod viewer;

pub use game_lists::{GameLists, games_header};
pub use table::Table;
pub use tournament::LiveReport;

use std::path::Path;

use serde_json::{Value, json};

use crate::lab::run::Findings;
use crate::lab::schedule::Details;
use crate::lab::spec::{KNOCKOUT, SWISS, Spec, Task};
use crate::support::error::Result;
use format::merged;

/// The version of the JSON that commands print. New fields go beside the old.
const JSON_FORMAT: u32 = 1;
/// What the report of a design or a handicap says if some of its planned games are missing.
const CUT_OFF: &str = "This is not finished: it was stopped, or its time ran out. The same command goes on from here.";

/// The forms that findings take. `command` is the one that was run, less its size, where that is known.
pub trait Report {
    /// The tables, the charts and the page, but not the lists of games.
    fn files(&self) -> Result<Vec<File>>;
    /// For the terminal. Paths start from `folder`.
    fn digest(&self, folder: &Path, command: Option<&str>) -> Vec<Block>;
    /// Its own fields, under the names that its CSV files use.
    fn json(&self, command: Option<&str>) -> Value;
}

/// One file of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path within the report's folder. Never a name that a user chose.
    pub name: String,
    pub content: Vec<u8>,
}

impl File {
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: content.into() }
    }
}

/// A part of what the terminal shows.
pub enum Block {
    Heading(String),
    Paragraph(String),
    /// Text that must stay on one line, to be copied.
    Line(String),
    /// Lines that the program drew, with nothing of a user's in them.
    Drawing(String),
    List(Vec<String>),
    Table(Table),
}

pub fn of(findings: &Findings) -> Box<dyn Report + '_> {
    match &findings.details {
        Details::Tournament(_) => Box::new(tournament::TournamentReport::new(findings)),
        Details::Comparison(comparison) => Box::new(comparison::ComparisonReport { findings, comparison }),
        Details::Design(found) => Box::new(design::DesignReport { findings, found }),
        Details::Handicap(found) => Box::new(handicap::HandicapReport { findings, found }),
    }
}

/// `page` is the path of the report's page.
pub fn json(findings: &Findings, page: &str, command: Option<&str>) -> Value {
    let head = json!({
        "format": JSON_FORMAT, "name": findings.spec.name, "games": findings.games, "report": page,
        "warnings": findings.warnings().collect::<Vec<_>>(),
    });
    merged([head, of(findings).json(command)])
}

/// The files that the report of `spec` may have, so that a run is refused before it plays if one is the user's.
pub fn file_names(spec: &Spec) -> Vec<String> {
    let (compares, sweeps) =
        (matches!(spec.task, Task::Compare { atlas: false, .. }), matches!(spec.task, Task::Sweep(_)));
    let schedule = spec.tournament().map(|tournament| tournament.schedule.as_str());
    let design_files = ["designs.csv", "candidates.csv", "design-1.toml", "design-2.toml", "design-3.toml"];
    let tallies = ["games.csv", "games.pdn", "standings.csv", "pairings.csv", "variants.csv"];
    // Whether a group applies, its files, and its charts.
    let groups: [(bool, &[&str], &[&str]); 17] = [
        (!spec.is_search(), &tallies, &["outcomes", "terminations", "lengths", "pieces"]),
        (spec.has_ratings(), &[], &["ratings", "ratings-over-time", "head-to-head"]),
        (spec.has_ratings() && spec.variants.len() > 1, &["overall.csv"], &[]),
        (schedule.is_some(), &["agents.csv"], &[]),
        (spec.sprt().is_some(), &[], &["llr"]),
        (spec.has_rounds(), &["matches.csv"], &[]),
        (schedule == Some(SWISS), &["swiss.csv"], &[]),
        (schedule == Some(KNOCKOUT), &[], &["bracket"]),
        (spec.best_of.is_some(), &["series.csv"], &[]),
        (spec.is_comparison(), &["metrics.csv", "differences.csv"], &[]),
        (compares, &["switches.csv", "examples.csv"], &["metrics", "strength"]),
        (spec.is_atlas(), &["atlas.csv"], &["atlas"]),
        (sweeps, &["sweep.csv"], &["sweep", "ranking"]),
        (matches!(spec.task, Task::Compare { endgames: 1.., .. }), &["endings.csv"], &[]),
        (!spec.attributions().is_empty(), &["attribution.csv", "interactions.csv"], &["attribution"]),
        (matches!(spec.task, Task::Design(_)), &design_files, &["trade"]),
        (matches!(spec.task, Task::Handicap), &["ladder.csv", "handicap.toml"], &["ladder"]),
    ];
    let groups = || groups.iter().filter(|(applies, ..)| *applies);
    let files = groups().flat_map(|(_, files, _)| *files).chain(&["report.html"]).map(|name| name.to_string());
    let charts = groups().flat_map(|(.., charts)| *charts).map(|chart| chart.to_string());
    let charts = charts.chain((2..=spec.attributions().len()).map(|subject| format!("attribution-{subject}")));
    files.chain(charts.flat_map(|chart| ["svg", "png"].map(|kind| format!("charts/{chart}.{kind}")))).collect()
}
