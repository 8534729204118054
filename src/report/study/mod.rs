//! The report of a comparison or a sweep.

mod charts;
mod csv_tables;
mod endings;
mod sentences;
mod sweep;
mod tables;
pub mod wording;

use super::page::Page;
use super::run::charts as game_charts;
use super::{Block, Digest, viewer};
use crate::game::rules::differences;
use crate::lab::analysis::study::Findings;
use crate::lab::analysis::{Summary, VariantSummary};
use crate::lab::tournament::study::Study;
use crate::lab::tournament::{Folder, Plan};
use crate::support::error::Result;
use crate::support::text::{counted, grouped, listed};

pub struct StudyReport<'a> {
    pub plan: &'a Plan,
    pub study: &'a Study,
    pub summary: &'a Summary,
    pub findings: &'a Findings,
}

impl StudyReport<'_> {
    fn id(&self, variant: usize) -> &str {
        &self.plan.variants[variant].id
    }

    fn subjects(&self) -> std::ops::RangeInclusive<usize> {
        1..=self.study.subjects
    }

    /// The key of a cause, or its keys joined.
    fn cause(&self, subject: usize, cause: usize) -> String {
        self.study.attributions[subject - 1].causes[cause].join("+")
    }

    /// Writes the study's own files, and fills `page` and `digest`.
    pub fn write(&self, folder: &Folder, page: &mut Page, digest: &mut Digest) -> Result<()> {
        self.write_tables(&folder.path)?;
        match &self.study.sweep {
            Some(sweep) => self.write_sweep(sweep, folder, page, digest)?,
            None => self.write_comparison(page, digest),
        }
        if self.study.endgames > 0 {
            self.write_endings(&folder.path, page, digest)?;
        }
        digest.blocks.push(Block::Paragraph(self.caveat()));
        page.heading("The games");
        page.note("These charts pool all the games of each rule set, at every strength.");
        let pooled: Vec<(String, &VariantSummary)> = (0..=self.study.subjects)
            .map(|variant| (self.id(variant).into(), &self.summary.variants[variant]))
            .collect();
        game_charts::ALL.iter().for_each(|chart| page.figure(chart(&pooled)));
        viewer::add(page, self.plan.variants.iter().zip(&self.summary.variants).take(self.study.subjects + 1))?;
        page.heading("How to read this");
        page.list([
            "A range in brackets is a 95% interval: the true figure for these players very likely lies within it.".to_owned(),
            format!(
                "Among {}, some would look real by luck alone. So a verdict needs more than its own interval: the chance that any \
                 verdict on this page is wrong is held to about 1 in 20.",
                counted(self.findings.differences.len() as u64, "comparison")
            ),
            "“Same” means surely within the stated margin. “Unclear” means that these games cannot tell.".into(),
            match self.study.weights[..] {
                [] => "Every rule set gets the same thinking budget, and one evaluation that reads its weights from the rules.".into(),
                _ => "Every rule set gets the same thinking budget, and an evaluation from the same amount of self-play.".into(),
            },
        ]);
        page.folded("What each measure means", |page| page.table(&self.definitions_table()));
        Ok(())
    }

    fn caveat(&self) -> String {
        format!(
            "These results describe computer players that look at {} positions a move, over {}. They say nothing certain about perfect play.",
            listed(self.study.levels.iter().map(|&level| grouped(level)), "or"),
            counted(self.summary.games(), "game")
        )
    }

    fn write_comparison(&self, page: &mut Page, digest: &mut Digest) {
        for subject in self.subjects() {
            let (title, answers) = (format!("{} against {}", self.id(subject), self.id(0)), self.answers(subject));
            if self.study.subjects > 1 {
                page.heading(&title);
            }
            page.answers(&answers);
            digest.blocks.push(Block::Heading(title));
            digest.blocks.push(Block::List(
                answers.into_iter().map(|(question, answer)| format!("{question} {answer}")).collect(),
            ));
            digest.blocks.push(Block::Table(self.differences_table(subject, true)));
            digest.blocks.extend(self.attribution_notes(subject).into_iter().map(Block::Paragraph));
        }
        page.note(&self.caveat());
        page.heading("The main measures");
        page.figure(self.metrics_chart());
        for subject in self.subjects() {
            page.heading(&format!("{} in detail", self.id(subject)));
            page.subheading(&format!("Where its rules differ from {}", self.id(0)));
            let rules = &self.plan.variants[subject].rules;
            page.list(differences(&self.plan.variants[0].rules, rules).iter().map(|change| {
                let inert = change.inert.map(|reason| format!(" This cannot matter: {reason}.")).unwrap_or_default();
                format!("{} ({}).{inert}", wording::capitalised(&change.switch.words(rules)), change.switch.key)
            }));
            if let Some(table) = self.activity_table(subject) {
                page.subheading("How often each rule comes into play");
                page.note("The strongest players' games, replayed with that one rule set the other way. The figures are shares of games.");
                page.table(&table);
            }
            if let Some(chart) = self.attribution_chart(subject) {
                page.subheading("Which rule does it");
                page.figure(chart);
            }
            self.attribution_notes(subject).iter().for_each(|note| page.paragraph(note));
            page.subheading("The figures");
            page.table(&self.differences_table(subject, true));
            page.folded("The other measures", |page| page.table(&self.differences_table(subject, false)));
        }
    }
}
