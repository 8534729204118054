//! The report of a design.

mod files;
mod wording;

use std::path::Path;

use crate::game::config::Variant;
use crate::lab::aggregate::Cell;
use crate::lab::metric::Metric;
use crate::lab::run::Findings;
use crate::lab::schedule::design::{Contender, DesignFindings, Phase};
use crate::lab::spec::{Meets, Player, Want};
use crate::report::chart::{Axis, Chart, Dot, Scatter, ScatterPanel, palette};
use crate::report::comparison::scorecard::plain_figure_if_known;
use crate::report::comparison::tables::{PLAIN_HEADINGS, figure_cell, with_figures};
use crate::report::comparison::wording::{Shown, capitalised, sentence};
use crate::report::page::{GLOSSARY, Page};
use crate::report::{Block, File, Report, Table};
use crate::support::error::Result;
use crate::support::text::{fixed, grouped, listed};
use files::file_name;
use wording::goal;

pub struct DesignReport<'a> {
    pub found: &'a DesignFindings,
    pub findings: &'a Findings,
}

impl DesignReport<'_> {
    fn base(&self) -> &Variant {
        &self.findings.spec.variants[0]
    }

    /// The player that the rules are for.
    fn chosen(&self) -> &Player {
        &self.findings.spec.players[0]
    }

    /// What each design does to the rest of the game.
    fn side_effects(&self) -> Option<Table> {
        const METRICS: [Metric; 4] = [Metric::DrawRate, Metric::FirstScore, Metric::Plies, Metric::Skill];
        let mut table = Table::new(&[&["Rules", ">Drawn"], &PLAIN_HEADINGS[1..]].concat());
        let changed = self.ranked().filter(|(_, design)| !design.candidate.changes.is_empty());
        let designs = changed.filter_map(|(rank, design)| {
            let doubt = if design.meets() == Meets::Yes { "" } else { " (not confirmed)" };
            Some((format!("Choice {rank}{doubt}"), &design.confirmed.as_ref()?.cell))
        });
        let rows: Vec<(String, &Cell)> =
            self.found.unchanged.iter().map(|cell| ("Today's game".into(), cell)).chain(designs).collect();
        for (name, cell) in &rows {
            let figure = |metric| match cell.estimate(metric) {
                Some(figure) if metric != Metric::DrawRate => plain_figure_if_known(metric, figure),
                other => figure_cell(metric, other),
            };
            table.row([name.clone()].into_iter().chain(METRICS.map(figure)));
        }
        (rows.len() > 1).then_some(table)
    }

    fn candidates_table(&self) -> Table {
        let metrics = self.found.goals.want.iter().map(|want| &want.metric);
        let mut table = with_figures(&["Change", ">Size", "Played by", ">Games"], metrics);
        for (contender, phase) in &self.found.tried {
            let flaw = contender.flaw.map(|flaw| format!(" ({})", wording::flaw(flaw))).unwrap_or_default();
            let player = if self.is_by_stand_in(*phase) { "a cheaper player" } else { &self.chosen().name };
            let change = contender.candidate.id().to_owned() + &flaw;
            let about = [change, fixed(contender.candidate.size(), 2), player.into(), grouped(contender.games)];
            let figures = contender.readings.iter().map(|(want, figure)| figure_cell(want.metric, *figure));
            table.row(about.into_iter().chain(figures));
        }
        table
    }

    fn is_by_stand_in(&self, phase: Phase) -> bool {
        phase == Phase::Screen && self.found.screener.is_some()
    }

    fn trade_chart(&self) -> Chart {
        let colour = |(contender, phase): &(Contender, Phase)| match contender.flaw {
            Some(_) => palette::PURPLE,
            None if self.is_by_stand_in(*phase) => palette::GREY,
            None => palette::BLUE,
        };
        let panel = |(index, want): (usize, &Want)| {
            let factor = Shown::of(want.metric).factor;
            let raced = self.found.tried.iter().rev().filter_map(|tried @ (contender, _)| {
                let name = if contender.candidate.changes.is_empty() { "now" } else { "" };
                let at = (contender.candidate.size(), factor * contender.readings[index].1?.value);
                Some(Dot { at, colour: colour(tried), name: name.into(), interval: None })
            });
            let confirmed = self.ranked().filter_map(|(rank, design)| {
                let [value, low, high] = design.figure(index).1?.value_and_ends().map(|value| factor * value);
                let at = (design.candidate.size(), value);
                Some(Dot { at, colour: palette::VERMILION, name: rank.to_string(), interval: Some([low, high]) })
            });
            ScatterPanel {
                y: Axis::new(capitalised(&goal(*want)), Shown::of(want.metric).sign, &[]),
                band: want.range().map(|end| factor * end),
                dots: raced.chain(confirmed).collect(),
            }
        };
        let shows = |wanted| self.found.tried.iter().any(|tried| colour(tried) == wanted);
        let raced = [
            (format!("Raced by {}", self.chosen().name), palette::BLUE),
            ("Estimated from a cheaper player".into(), palette::GREY),
            ("Spoils the game".into(), palette::PURPLE),
        ];
        let legend = [("The goal".into(), palette::MINT), ("On fresh games".into(), palette::VERMILION)];
        let plot = Scatter {
            x: Axis::new("Size of the change", "", &[]),
            panels: self.found.goals.want.iter().enumerate().map(panel).collect(),
            legend: legend.into_iter().chain(raced.into_iter().filter(|(_, colour)| shows(*colour))).collect(),
        };
        let caption = "Each dot is a rule set. Its size is the number of switches changed, plus the share of turns in which it alters \
                       or ends the play. A new board, start or goal counts as three switches.";
        Chart::new("trade", "What each change buys", caption, plot)
    }

    fn page(&self) -> Page {
        let mut page = Page::new(&format!("New rules for {}", self.base().name));
        page.warnings(&self.findings.cautions);
        page.paragraph(&self.goals());
        page.conclusion(&self.answer());
        if let Some(table) = self.side_effects() {
            page.table(&table);
            page.note(
                "“Moves” are by each side, and “Better player” is the score of one who thinks twice as long or slips half as \
                 often. These figures are rough, and `compare` gives verdicts on them.",
            );
        }
        for (rank, design) in self.ranked() {
            page.subheading(&format!("{rank}. {}", capitalised(&wording::changes(&design.candidate))));
            page.paragraph(&format!("{} The file is {}.", self.about(design).join(" "), file_name(rank)));
        }
        page.list(self.notes());
        page.folded("What each change buys", |page| page.figure(self.trade_chart()));
        page.folded("How this was found", |page| {
            page.paragraph(&self.method());
            page.note(GLOSSARY);
        });
        page.folded("Every rule set that raced", |page| {
            page.note("These figures steered the race, and the best of them flatter themselves.");
            page.table(&self.candidates_table());
            if !self.found.unfelt.is_empty() {
                let unfelt = listed(self.found.unfelt.iter().map(|candidate| candidate.id()), "and");
                page.note(&format!("Not raced, since they changed nothing in today's game: {unfelt}."));
            }
        });
        page
    }
}

impl Report for DesignReport<'_> {
    fn files(&self) -> Result<Vec<File>> {
        Ok([vec![self.designs_csv()?, self.candidates_csv()?], self.variant_files()?, self.page().files()?].concat())
    }

    fn digest(&self, folder: &Path, _: Option<&str>) -> Vec<Block> {
        let mut blocks = vec![Block::Paragraph(self.goals()), Block::Paragraph(self.answer())];
        for (rank, design) in self.ranked() {
            let file = folder.join(file_name(rank));
            blocks.push(Block::Heading(format!("{rank}. {}: {}", design.candidate.id(), file.display())));
            let what = sentence(&wording::changes(&design.candidate));
            blocks.push(Block::List([vec![what], self.about(design)].concat()));
        }
        blocks.extend(self.side_effects().map(Block::Table));
        blocks.extend([Block::List(self.notes()), Block::Paragraph(self.method())]);
        blocks
    }

    fn json(&self, _: Option<&str>) -> serde_json::Value {
        self.to_json()
    }
}
