//! The report of `rate`: standings, ratings and a cross-table.

use serde_json::{Value, json};

use super::csv_file::{Rows, name_cell};
use super::format::percent;
use super::page::Page;
use super::ratings::{self, ALL_VARIANTS, Section, points};
use super::{Block, File, JSON_FORMAT, Table};
use crate::lab::aggregate::rated::RatedResults;
use crate::lab::aggregate::{Standing, Tally};
use crate::support::error::Result;
use crate::support::text::{counted, grouped};

pub const FILES: [&str; 8] = [
    "standings.csv",
    "pairings.csv",
    "crosstable.csv",
    "report.html",
    "charts/ratings.svg",
    "charts/ratings.png",
    "charts/head-to-head.svg",
    "charts/head-to-head.png",
];
/// A wider cross-table is only in the files.
const MOST_COLUMNS: usize = 16;
const CROSS_TABLE_NOTE: &str =
    "Each cell has the points of its row's player, out of the games against the player with that number.";

pub struct RatedReport<'a> {
    rated: &'a RatedResults,
    titles: Vec<String>,
}

impl<'a> RatedReport<'a> {
    pub fn new(rated: &'a RatedResults) -> Self {
        let title = |group| if rated.pools.len() == 1 { ALL_VARIANTS.into() } else { format!("group {group}") };
        Self { rated, titles: (1..=rated.pools.len()).map(title).collect() }
    }

    fn sections(&self) -> Vec<Section<'_>> {
        self.titles.iter().zip(&self.rated.pools).map(|(title, pool)| Section::of_pool(title, pool)).collect()
    }

    /// The same for people, who need no title above the only group.
    fn shown(&self) -> Vec<Section<'_>> {
        let mut sections = self.sections();
        if let [only] = &mut sections[..] {
            only.title = "";
        }
        sections
    }

    fn notes(&self) -> Vec<String> {
        let pools = &self.rated.pools;
        let apart = (pools.len() > 1).then(|| {
            format!(
                "The players fall into {} groups that never met, so ratings compare only within a group.",
                pools.len()
            )
        });
        let swept = pools.iter().any(|pool| pool.league.swept).then(|| {
            "Some players won every game against the rest, or lost every one. Each such pairing counts one further draw, \
             so the true gaps may be larger."
                .into()
        });
        apart.into_iter().chain(swept).collect()
    }

    fn summary(&self) -> String {
        let players: usize = self.rated.pools.iter().map(|pool| pool.league.standings.len()).sum();
        format!(
            "{} among {}. A win is one point and a draw half. The order is by {}, which allows for the strength of \
             each player's opponents. Where intervals overlap widely, the games do not show who is stronger.",
            counted(self.rated.games, "game"),
            counted(players as u64, "player"),
            if self.rated.is_by_points { "points, and then by rating" } else { "rating" }
        )
    }

    pub fn digest(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for section in self.shown() {
            blocks.extend((!section.title.is_empty()).then(|| Block::Heading(section.title.into())));
            blocks.push(Block::Table(standings_table(&section)));
            blocks.extend(cross_table(&section).map(Block::Table));
        }
        let has_cross_table = self.shown().iter().any(|section| cross_table(section).is_some());
        let cross =
            if has_cross_table { CROSS_TABLE_NOTE } else { "With --out, the cross-table is written to a file." };
        blocks.extend([format!("{} {cross}", self.summary())].into_iter().chain(self.notes()).map(Block::Paragraph));
        blocks
    }

    /// `warnings` are those of the files that were read.
    pub fn json(&self, page: Option<&str>, warnings: &[String]) -> Value {
        json!({
            "format": JSON_FORMAT, "games": self.rated.games, "report": page,
            "warnings": ([warnings, &self.notes()].concat()),
            "standings": ratings::standings_json(&self.sections()), "pairings": ratings::pairings_json(&self.sections()),
        })
    }

    pub fn files(&self, title: &str, source: &str, warnings: &[String]) -> Result<Vec<File>> {
        let (mut page, shown) = (Page::new(title).made_from(source), self.shown());
        page.paragraph(&self.summary());
        page.warnings(warnings);
        for section in &shown {
            if !section.title.is_empty() {
                page.subheading(section.title);
            }
            page.table(&standings_table(section));
        }
        self.notes().iter().for_each(|note| page.note(note));
        page.figure(ratings::ratings_chart(&shown));
        page.figure(ratings::head_to_head_chart("Player", &shown));
        let sections = self.sections();
        let tables = [
            ratings::standings_csv("standings.csv", &sections)?,
            ratings::pairings_csv(&sections)?,
            cross_csv(&sections)?,
        ];
        Ok(tables.into_iter().chain(page.files()?).collect())
    }
}

fn standings_table(&Section { league, .. }: &Section) -> Table {
    let mut table = Table::new(&["Player", ">Elo", ">95% interval", ">Points", ">Games", ">Score", ">Won–drawn–lost"]);
    for (rank, standing @ Standing { agent, tally, score, rating }) in (1..).zip(&league.standings) {
        table.row([
            format!("{rank}. {agent}"),
            ratings::elo_text(league, rating.elo),
            ratings::interval_text(league, standing),
            points(tally.points()),
            grouped(tally.games()),
            percent(*score),
            ratings::dashed(*tally),
        ]);
    }
    table
}

fn cross_table(section: &Section) -> Option<Table> {
    let standings = Some(&section.league.standings).filter(|standings| standings.len() <= MOST_COLUMNS)?;
    let tallies = section.tallies();
    let mut table = Table::new(&["Player"]).with_columns((1..=standings.len()).map(|rank| rank.to_string()));
    for (rank, Standing { agent, .. }) in (1..).zip(standings) {
        let out_of = |tally: &Tally| format!("{}/{}", points(tally.points()), tally.games());
        let cell = |other: &Standing| tallies.get(&[agent, other.agent.as_str()]).map_or("·".into(), out_of);
        table.row([format!("{rank}. {agent}")].into_iter().chain(standings.iter().map(cell)));
    }
    Some(table)
}

/// Each row has its player's points against each column's, and nothing where they did not meet.
fn cross_csv(sections: &[Section]) -> Result<File> {
    let names =
        || sections.iter().flat_map(|section| &section.league.standings).map(|standing| standing.agent.as_str());
    let mut rows = Rows::new();
    rows.add(("agent", names().map(name_cell).collect::<Vec<_>>()))?;
    for section in sections {
        let tallies = section.tallies();
        for Standing { agent, .. } in &section.league.standings {
            let cells = names().map(|other| tallies.get(&[agent, other]).map(|tally| tally.points()));
            rows.add((name_cell(agent), cells.collect::<Vec<_>>()))?;
        }
    }
    rows.named("crosstable.csv")
}
