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
use super::viewer;
use crate::lab::findings::Findings;
use crate::lab::study::findings::{StudyFindings, Subject};
use crate::support::error::Result;
use crate::support::text::{counted, grouped, listed};

pub struct StudyReport<'a> {
    findings: &'a Findings,
    pub study: &'a StudyFindings,
}

impl<'a> StudyReport<'a> {
    pub fn new(findings: &'a Findings) -> Option<Self> {
        Some(Self { findings, study: findings.study.as_ref()? })
    }

    fn baseline(&self) -> &str {
        &self.study.baseline.id
    }

    pub fn title(&self, subject: &Subject) -> String {
        format!("{} against {}", subject.id(), self.baseline())
    }

    pub fn fill(&self, page: &mut Page) -> Result<()> {
        match &self.study.ranking {
            Some(ranking) => self.fill_sweep(ranking, page),
            None => self.fill_comparison(page),
        }
        self.study.endings.iter().for_each(|endings| self.fill_endings(endings, page));
        page.heading("The games");
        page.note("These charts pool all the games of each rule set, at every strength.");
        let compared = || self.findings.variants.iter().take(self.study.compared().count());
        let pooled: Vec<game_charts::Labelled> =
            compared().map(|found| (found.variant.id.clone(), &found.outcomes)).collect();
        game_charts::ALL.iter().for_each(|chart| page.figure(chart(&pooled)));
        viewer::add(page, compared().map(|found| (&found.variant, &found.outcomes)))?;
        page.heading("How to read this");
        page.list([
            "A range in brackets is a 95% interval: the true figure for these players very likely lies within it.".to_owned(),
            format!(
                "Among {}, some would look real by luck alone. So a verdict needs more than its own interval: the chance that any \
                 verdict on this page is wrong is held to about 1 in 20.",
                counted(self.study.subjects.iter().map(|subject| subject.differences.len() as u64).sum(), "comparison")
            ),
            "“Same” means surely within the stated margin. “Unclear” means that these games cannot tell.".into(),
            match self.study.is_trained {
                false => "Every rule set gets the same thinking budget, and one evaluation that reads its weights from the rules.".into(),
                true => "Every rule set gets the same thinking budget, and an evaluation from the same amount of self-play.".into(),
            },
        ]);
        page.folded("What each measure means", |page| page.table(&self.definitions_table()));
        page.warnings(&self.findings.cautions);
        Ok(())
    }

    pub fn caveat(&self) -> String {
        format!(
            "These results describe computer players that look at {} positions a move, over {}. They say nothing certain about perfect play.",
            listed(self.study.levels.iter().map(|&level| grouped(level)), "or"),
            counted(self.findings.games, "game")
        )
    }

    fn fill_comparison(&self, page: &mut Page) {
        for subject in &self.study.subjects {
            if self.study.subjects.len() > 1 {
                page.heading(&self.title(subject));
            }
            page.answers(&self.answers(subject));
        }
        page.note(&self.caveat());
        page.heading("The main measures");
        page.figure(self.metrics_chart());
        for (number, subject) in (1..).zip(&self.study.subjects) {
            page.heading(&format!("{} in detail", subject.id()));
            page.subheading(&format!("Where its rules differ from {}", self.baseline()));
            let rules = &subject.variant.rules;
            page.list(subject.changes.iter().map(|change| {
                let inert = change.inert.map(|reason| format!(" This cannot matter: {reason}.")).unwrap_or_default();
                format!("{} ({}).{inert}", wording::capitalised(&change.switch.words(rules)), change.switch.key)
            }));
            if let Some(table) = self.activity_table(subject) {
                page.subheading("How often each rule comes into play");
                page.note("The strongest players' games, replayed with that one rule set the other way. The figures are shares of games.");
                page.table(&table);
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
}
