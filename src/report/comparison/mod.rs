//! The report of a comparison, a sweep or an atlas.

mod atlas;
mod charts;
mod conclusion;
mod files;
mod notes;
mod page;
mod rules;
pub(super) mod scorecard;
mod sentences;
mod sweep;
pub(super) mod tables;
pub mod wording;

use std::path::Path;

use itertools::Itertools;

use super::endings::{self, CAVEAT};
use super::page::Page;
use super::proof::outcome_words;
use super::tournament::TournamentReport;
use super::{Block, File, Report};
use crate::game::config::Variant;
use crate::lab::run::Findings;
use crate::lab::spec::{Spec, Task};
use crate::lab::statistics::{ComparisonFindings, Subject};
use crate::support::error::Result;
use crate::support::text::counted;

/// The terminal spells out the rules that differ if they take no more letters than these.
const LONGEST_CHANGES: usize = 190;

pub struct ComparisonReport<'a> {
    pub findings: &'a Findings,
    pub comparison: &'a ComparisonFindings,
}

impl Report for ComparisonReport<'_> {
    fn files(&self) -> Result<Vec<File>> {
        let mut page = Page::new(&self.page_title());
        page.warnings(&self.findings.shortfalls);
        match self.findings.spec.task {
            Task::Sweep(_) => self.fill_sweep(&mut page)?,
            Task::Compare { atlas: true, .. } => self.fill_atlas(&mut page),
            _ => self.fill_comparison(&mut page)?,
        }
        Ok([TournamentReport::new(self.findings).tables()?, self.tables()?, page.files()?].concat())
    }

    fn digest(&self, _: &Path, command: Option<&str>) -> Vec<Block> {
        match self.findings.spec.task {
            Task::Sweep(_) => self.sweep_digest(),
            Task::Compare { atlas: true, .. } => self.atlas_digest(),
            _ => self.comparison_digest(command),
        }
    }

    fn json(&self, command: Option<&str>) -> serde_json::Value {
        self.to_json(command)
    }
}

impl ComparisonReport<'_> {
    fn baseline(&self) -> &str {
        &self.comparison.baseline.id
    }

    fn is_sweep(&self) -> bool {
        matches!(self.findings.spec.task, Task::Sweep(_))
    }

    fn subject(&self, id: &str) -> Option<&Subject> {
        self.comparison.subjects.iter().find(|subject| subject.id() == id)
    }

    /// What people call `variant`. Its id stands in where another has the same name.
    fn name<'a>(&self, variant: &'a Variant) -> &'a str {
        let is_namesake = |other: &Variant| other.id != variant.id && other.name == variant.name;
        if self.comparison.compared().any(is_namesake) { &variant.id } else { &variant.name }
    }

    /// The same by its id.
    fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.comparison.compared().find(|variant| variant.id == id).map_or(id, |variant| self.name(variant))
    }

    pub fn title(&self, subject: &Subject) -> String {
        Spec::title(&[self.name(&self.comparison.baseline), self.name(&subject.variant)])
    }

    /// A run that has no name of its own is called after its variants.
    fn page_title(&self) -> String {
        let (name, compared) = (&self.findings.spec.name, self.comparison.compared());
        if *name == Spec::title(&compared.clone().map(Variant::id).collect_vec()) {
            return Spec::title(&compared.map(|variant| self.name(variant)).collect_vec());
        }
        match name.strip_suffix(self.baseline()).filter(|_| self.is_sweep()) {
            Some(words) => format!("{words}{}", self.comparison.baseline.name),
            None => name.clone(),
        }
    }

    /// Whom the level of this name describes.
    fn whom(&self, level: &str) -> String {
        self.comparison.levels.iter().find(|known| known.name == level).map(wording::whom).unwrap_or_default()
    }

    fn comparison_digest(&self, command: Option<&str>) -> Vec<Block> {
        let mut blocks = Vec::new();
        if let Some(level) = self.comparison.headlines.last().filter(|_| self.comparison.subjects.len() > 1) {
            let heading = format!("The candidates {}, most decisive first:", wording::whom(level));
            blocks.extend([Block::Heading(heading), Block::Table(self.candidates_table(&level.name))]);
        }
        for subject in &self.comparison.subjects {
            blocks.push(Block::Paragraph(self.conclusion(subject)));
            if !self.comparison.levels.is_empty() {
                let scorecard = self.scorecard(subject);
                blocks.extend([Block::Heading(scorecard.key()), Block::Table(scorecard.table())]);
            }
            let perfect_play = Vec::from_iter(self.perfect_play(subject));
            blocks.push(Block::List([perfect_play, self.rules_in_brief(subject), self.footnotes(subject)].concat()));
        }
        if let Some(solved) = &self.comparison.endings {
            for (sentence, table) in endings::against(self.baseline(), solved) {
                blocks.extend([Block::Paragraph(sentence)].into_iter().chain(table.map(Block::Table)));
            }
            blocks.push(Block::Paragraph(CAVEAT.into()));
        }
        blocks.extend(command.and_then(|command| self.how_to_settle(command)).map(Block::Line));
        blocks
    }

    /// What has been proved of `subject` and the baseline.
    fn perfect_play(&self, subject: &Subject) -> Option<String> {
        let clause = |variant: &Variant| {
            let &(result, plies) = self.comparison.perfect_play.get(&variant.id)?;
            let length = plies.map(|plies| counted(plies.div_ceil(2).into(), "move"));
            let outcome = outcome_words(result, length, ["the first player", "the second player"]);
            Some(format!("{outcome} under {}", self.name(variant)))
        };
        let clauses = [&subject.variant, &self.comparison.baseline].into_iter().filter_map(clause).join(", and ");
        (!clauses.is_empty()).then(|| format!("With perfect play, {clauses}. This is proved."))
    }

    /// The rules that differ, or with an attribution what each of them causes.
    fn rules_in_brief(&self, subject: &Subject) -> Vec<String> {
        let cause = |switch| {
            Some(format!("{} {}", wording::sentence(&self.rule(subject, switch)), self.consequences(subject, switch)?))
        };
        let causes = subject.real_changes().filter_map(|change| cause(change.switch)).collect_vec();
        match self.changes(subject) {
            _ if subject.is_same_game() || !causes.is_empty() => causes,
            changes if changes.len() <= LONGEST_CHANGES => vec![changes],
            _ => vec!["The report shows each rule that differs, and how often it comes into play.".into()],
        }
    }
}
