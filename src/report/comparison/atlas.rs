//! An atlas: one map of many games, and a table of their figures and nearest neighbours.

use itertools::{Itertools, iproduct};

use super::ComparisonReport;
use super::scorecard::{in_plain_units, plain_figure};
use super::tables::PLAIN_HEADINGS;
use super::wording::{capitalised, whom};
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::atlas::Place;
use crate::report::chart::{Axis, Chart, Map, Site, palette};
use crate::report::csv_file::{Rows, name_cell, name_cells};
use crate::report::page::Page;
use crate::report::{Block, File, Table};
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::text::{counted, fixed};

const KEY: &str = "“Not won” is the share of games that are drawn or never end. “First player” is that player's score, and 50% \
    is fair. “Moves” are by each side. “Better player” is the score of one who thinks twice as long or slips half as often. \
    Neighbours are the games whose figures are most alike, over all the players.";

impl ComparisonReport<'_> {
    pub(super) fn fill_atlas(&self, page: &mut Page) {
        let Some(strongest) = self.comparison.levels.last() else { return page.paragraph(&self.caveat()) };
        page.conclusion(&self.extremes(strongest));
        page.figure(self.map(strongest));
        for level in self.comparison.levels.iter().rev() {
            page.heading(&capitalised(&whom(level)));
            page.table(&self.atlas_table(level));
        }
        page.note(KEY);
        page.note(&self.source_note());
        page.folded("How this was measured", |page| {
            page.paragraph("An atlas gives figures and no verdicts. metrics.csv has the interval of each, and `compare` tests a difference.");
            page.paragraph(&self.caveat());
            page.list(self.findings.cautions.iter().cloned().chain(self.omissions()));
        });
    }

    pub(super) fn atlas_digest(&self) -> Vec<Block> {
        let shown = self.comparison.levels.last().into_iter().flat_map(|level| {
            [
                Block::Paragraph(self.extremes(level)),
                Block::Table(self.atlas_table(level)),
                Block::Paragraph(KEY.into()),
            ]
        });
        shown.chain([Block::Paragraph(self.source_note())]).collect()
    }

    fn value(&self, place: &Place, level: &Player, metric: Metric) -> Option<f64> {
        Some(self.comparison.figure(&place.variant, &level.name, metric)?.value)
    }

    /// The two ends of the family in draws and in length.
    fn extremes(&self, level: &Player) -> String {
        let ends = |metric: Metric| {
            let figures =
                self.comparison.places.iter().filter_map(|place| Some((place, self.value(place, level, metric)?)));
            let ends = figures.minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option()?;
            Some(<[_; 2]>::from(ends).map(|(place, value)| (plain_figure(metric, value), self.name_of(&place.variant))))
        };
        let Some(([most, fewest], [shortest, longest])) = ends(Metric::DecisiveRate).zip(ends(Metric::Plies)) else {
            return "These games are too few to draw a map.".into();
        };
        format!(
            "Among {} {}, the share that nobody wins runs from {} in {} to {} in {}. A game lasts from {} moves in {} to {} in {}.",
            counted(self.comparison.places.len() as u64, "game"),
            whom(level),
            fewest.0,
            fewest.1,
            most.0,
            most.1,
            shortest.0,
            shortest.1,
            longest.0,
            longest.1
        )
    }

    fn atlas_table(&self, level: &Player) -> Table {
        let mut table = Table::new(&[&["Game"], &PLAIN_HEADINGS[..], &["Nearest neighbours"]].concat());
        for Place { variant, neighbours } in self.comparison.places.iter().sorted_by_key(|place| &place.variant) {
            table.row(
                [variant.clone()]
                    .into_iter()
                    .chain(self.plain_cells(variant, &level.name))
                    .chain([neighbours.join(", ")]),
            );
        }
        table
    }

    fn map(&self, level: &Player) -> Chart {
        let plain = |place: &Place, metric| Some(in_plain_units(metric, self.value(place, level, metric)?));
        let places = self.comparison.places.iter().filter(|place| plain(place, Metric::Plies).is_some()).collect_vec();
        let skills = places.iter().filter_map(|place| plain(place, Metric::Skill));
        let (least, most) = skills.minmax_by(f64::total_cmp).into_option().unwrap_or_default();
        let site = |place: &&Place| {
            let score = self.comparison.figure(&place.variant, &level.name, Metric::FirstScore);
            let is_uneven = |score: &Estimate| {
                (score.value - 0.5).abs() > Metric::FirstScore.margin(0.5) && !(score.low..=score.high).contains(&0.5)
            };
            Site {
                name: place.variant.clone(),
                at: (
                    plain(place, Metric::Plies).unwrap_or(0.0),
                    100.0 * plain(place, Metric::DecisiveRate).unwrap_or(0.0),
                ),
                colour: match score.filter(is_uneven) {
                    Some(score) if score.value > 0.5 => palette::BLUE,
                    Some(_) => palette::ORANGE,
                    None => palette::SLATE,
                },
                size: plain(place, Metric::Skill).map_or(0.5, |skill| (skill - least) / (most - least).max(1e-9)),
                neighbour: places.iter().position(|other| place.neighbours.first() == Some(&other.variant)),
            }
        };
        let plot = Map {
            x: Axis::new("Moves by each side in a game", "", &[]),
            y: Axis::new("Games that nobody wins", "%", &[0.0]),
            sites: places.iter().map(site).collect(),
            legend: vec![
                ("No clear edge", palette::SLATE),
                ("The first player has the edge", palette::BLUE),
                ("The second player has it", palette::ORANGE),
            ],
        };
        let caption = "A larger dot rewards skill more, and is of middle size if that is unknown. A blue line joins a game to its nearest neighbour.";
        Chart::new("atlas", format!("The family {}", whom(level)), caption, plot)
    }

    pub(super) fn atlas_csv(&self) -> Result<File> {
        let mut rows =
            Rows::headed("variant,level,draw_rate,first_score,plies,skill,nearest,second_nearest,third_nearest")?;
        for (place, level) in iproduct!(&self.comparison.places, &self.comparison.levels) {
            let metrics = [Metric::DrawRate, Metric::FirstScore, Metric::Plies, Metric::Skill];
            let figures = metrics.map(|metric| self.value(place, level, metric).map(|value| fixed(value, 6)));
            let neighbours = [0, 1, 2].map(|rank| place.neighbours.get(rank).map(|id| name_cell(id)));
            rows.add((name_cells([&place.variant, &level.name]), figures, neighbours))?;
        }
        rows.named("atlas.csv")
    }
}
