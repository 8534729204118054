//! The report of a comparison or a sweep.

mod charts;
mod files;
mod notes;
mod sentences;
mod sweep;
pub(super) mod tables;
pub mod wording;

use std::path::Path;

use super::endings::{self, CAVEAT};
use super::page::{GLOSSARY, Page};
use super::tournament::{TournamentReport, charts as game_charts};
use super::viewer::{self, Exhibit};
use super::{Block, File, Report};
use crate::game::rules::Switch;
use crate::lab::aggregate::{Activity, Showing};
use crate::lab::run::Findings;
use crate::lab::spec::Player;
use crate::lab::statistics::{ComparisonFindings, Subject};
use crate::support::error::Result;
use crate::support::text::counted;

pub struct ComparisonReport<'a> {
    pub findings: &'a Findings,
    pub comparison: &'a ComparisonFindings,
}

impl Report for ComparisonReport<'_> {
    fn files(&self) -> Result<Vec<File>> {
        let mut page = Page::new(&self.findings.spec.name);
        page.warnings(&self.findings.shortfalls);
        self.fill(&mut page)?;
        Ok([TournamentReport::new(self.findings).tables()?, self.tables()?, page.files()?].concat())
    }

    fn digest(&self, _: &Path, command: Option<&str>) -> Vec<Block> {
        let mut blocks = Vec::new();
        if self.comparison.is_sweep() {
            for ranking in &self.comparison.rankings {
                blocks.push(Block::Paragraph(self.ranking_sentences(ranking).join(" ")));
                blocks.push(Block::Table(self.ranking_table(ranking)));
            }
            blocks.push(Block::List(self.left_out()));
        } else {
            for (heading, table) in self.candidates_tables() {
                blocks.extend([Block::Heading(heading), Block::Table(table)]);
            }
            let in_full = |(question, answer)| format!("{question} {answer}");
            for subject in &self.comparison.subjects {
                blocks.extend([Block::Heading(self.title(subject)), Block::Paragraph(self.changes(subject))]);
                for level in &self.comparison.headlines {
                    blocks.extend(self.level_heading(level).map(Block::Heading));
                    blocks.push(Block::List(self.answers(subject, level).into_iter().map(in_full).collect()));
                }
                blocks.extend(
                    (!subject.differences.is_empty()).then(|| Block::Table(self.differences_table(subject, true))),
                );
                blocks.extend(self.attribution_notes(subject).into_iter().map(Block::Paragraph));
            }
            blocks.push(Block::List([self.take_care(), self.omissions()].concat()));
        }
        if let Some(solved) = &self.comparison.endings {
            for (sentence, table) in endings::against(self.baseline(), solved) {
                blocks.extend([Block::Paragraph(sentence)].into_iter().chain(table.map(Block::Table)));
            }
            blocks.push(Block::Paragraph(CAVEAT.into()));
        }
        blocks.push(Block::Paragraph(self.caveat()));
        blocks.extend(self.how_to_settle(command).map(Block::Line));
        blocks
    }

    fn json(&self, command: Option<&str>) -> serde_json::Value {
        self.to_json(command)
    }
}

impl<'a> ComparisonReport<'a> {
    fn baseline(&self) -> &str {
        &self.comparison.baseline.id
    }

    fn subject(&self, id: &str) -> Option<&Subject> {
        self.comparison.subjects.iter().find(|subject| subject.id() == id)
    }

    pub fn title(&self, subject: &Subject) -> String {
        format!("{} against {}", subject.id(), self.baseline())
    }

    /// Only where there are answers for several levels.
    pub fn level_heading(&self, level: &Player) -> Option<String> {
        (self.comparison.headlines.len() > 1).then(|| wording::capitalised(&wording::whom(level)))
    }

    /// Whom the level of this name describes.
    fn whom(&self, level: &str) -> String {
        self.comparison.levels.iter().find(|known| known.name == level).map(wording::whom).unwrap_or_default()
    }

    fn fill(&self, page: &mut Page) -> Result<()> {
        page.warnings(&self.findings.cautions);
        if self.comparison.is_sweep() {
            self.fill_sweep(page)
        } else {
            self.fill_comparison(page)
        }
        if let Some(solved) = &self.comparison.endings {
            page.heading("Exact endings");
            for (sentence, table) in endings::against(self.baseline(), solved) {
                page.paragraph(&sentence);
                table.iter().for_each(|table| page.table(table));
            }
            page.note(CAVEAT);
        }
        self.fill_games(page)?;
        page.heading("How to read this");
        page.paragraph(GLOSSARY);
        let differences = self.comparison.subjects.iter().map(|subject| subject.differences.len() as u64).sum();
        page.list([
            "The range of a single figure is its 95% interval: the true figure for these players very likely lies within it.".to_owned(),
            format!(
                "Among {}, some would look real by luck alone. So the range of a difference is wider: the chance that any \
                 verdict on this page is wrong is held to about 1 in 20, however often the run is stopped or extended.",
                counted(differences, "difference")
            ),
            "“Same” means surely within the stated margin. “Unclear” means that these games cannot tell.".into(),
            self.pace_note(),
        ]);
        page.list(self.omissions());
        page.folded("What each measure means", |page| page.table(&self.definitions_table()));
        Ok(())
    }

    fn fill_games(&self, page: &mut Page) -> Result<()> {
        page.heading("The games");
        page.note("These are the games behind the answers: those of each player against itself.");
        if self.comparison.cells.all().any(|cell| cell.adjudicated_games > 0) {
            page.note(
                "Some games were stopped once their result seemed plain. The results are corrected by the games that were \
                 played out, and everything else rests on those alone.",
            );
        }
        let games = self.headline_games();
        page.figure(game_charts::outcomes(&games));
        page.figure(game_charts::terminations(&games));
        page.figure(self.lengths_chart());
        page.figure(game_charts::pieces(&games));
        let Some(strongest) = self.comparison.headlines.last() else { return Ok(()) };
        let outcomes = |id| self.comparison.cells.get(id, &strongest.name)?.outcomes.as_ref();
        let telling = viewer::highlights(
            self.comparison.compared().filter_map(|variant| Some((variant, outcomes(&variant.id)?))),
        );
        let mut rules: Vec<&Activity> =
            self.comparison.activity.iter().filter(|activity| activity.level == strongest.name).collect();
        rules.sort_by_key(|activity| activity.variant == self.baseline());
        viewer::add(page, rules.into_iter().filter_map(|activity| self.rule_in_play(activity)).chain(telling))
    }

    /// A game that opens where a switch makes a difference.
    fn rule_in_play(&self, activity: &'a Activity) -> Option<Exhibit<'a>> {
        let (moment, record) = activity.example.as_ref()?;
        let variant = self.comparison.compared().find(|variant| variant.id == activity.variant)?;
        let (rule, other) = (Switch::find(activity.switch).ok()?.words(&variant.rules), &activity.against);
        let otherwise = match moment.showing {
            Showing::IllegalMove => "that move would be illegal",
            Showing::OtherMoves => "the next player would have other moves to choose from",
            Showing::Ending if moment.ply < record.plies => "the game would be over by now",
            Showing::Ending => "the game would not end this way",
        };
        let words = format!("Here {rule}. With the rule of {other}, {otherwise}.");
        let title = format!("{} comes into play", activity.switch);
        Some(Exhibit { variant, title, record, moment: Some((moment.ply, words)) })
    }

    fn fill_comparison(&self, page: &mut Page) {
        for (heading, table) in self.candidates_tables() {
            page.heading(&heading);
            page.table(&table);
        }
        for subject in &self.comparison.subjects {
            if self.comparison.subjects.len() > 1 {
                page.heading(&self.title(subject));
            }
            page.paragraph(&self.changes(subject));
            for level in &self.comparison.headlines {
                self.level_heading(level).iter().for_each(|heading| page.subheading(heading));
                page.answers(&self.answers(subject, level));
            }
        }
        page.contents();
        self.how_to_settle(None).iter().for_each(|advice| page.paragraph(advice));
        page.warnings(&self.take_care());
        page.note(&self.caveat());
        page.heading("The main measures");
        page.figure(self.strength_chart());
        page.figure(self.metrics_chart());
        (1..).zip(&self.comparison.subjects).for_each(|(number, subject)| self.fill_subject(number, subject, page));
    }

    fn fill_subject(&self, number: usize, subject: &Subject, page: &mut Page) {
        page.heading(&format!("{} in detail", subject.id()));
        page.subheading(&format!("Where its rules differ from {}", self.baseline()));
        let rules = &subject.variant.rules;
        page.list(subject.changes.iter().map(|change| {
            let inert = change.inert.map(|reason| format!(" This cannot matter: {reason}.")).unwrap_or_default();
            format!("{} ({}).{inert}", wording::capitalised(&change.switch.words(rules)), change.switch.key)
        }));
        for level in &self.comparison.headlines {
            if let Some(table) = self.activity_table(subject, level) {
                page.subheading(&format!("How often each rule comes into play {}", wording::whom(level)));
                page.note(
                    "The same moves, replayed with that one rule set the other way. The figures are shares of games: \
                     in which some turn would have had other legal moves, in which a move that was played would have \
                     been illegal, and which would have ended at another point or with another result.",
                );
                page.table(&table);
            }
        }
        if let Some(chart) = self.attribution_chart(number, subject) {
            page.subheading("Which rule does it");
            page.figure(chart);
        }
        self.attribution_notes(subject).iter().for_each(|note| page.paragraph(note));
        page.subheading("The figures");
        page.table(&self.differences_table(subject, true));
        page.folded("The other measures", |page| page.table(&self.differences_table(subject, false)));
    }
}
