//! The page of a comparison. Its first screen can be handed to a committee, and all the rest is folded away.

use maud::{Markup, html};

use super::ComparisonReport;
use super::wording::{capitalised, sentence, whom};
use crate::game::rules::Switch;
use crate::lab::aggregate::{Activity, Showing};
use crate::lab::statistics::Subject;
use crate::report::endings::{self, CAVEAT};
use crate::report::page::{GLOSSARY, Page};
use crate::report::tournament::charts as game_charts;
use crate::report::viewer::{self, Exhibit};
use crate::support::error::Result;
use crate::support::text::{counted, printable};

impl<'a> ComparisonReport<'a> {
    pub(super) fn fill_comparison(&self, page: &mut Page) -> Result<()> {
        let subjects = &self.comparison.subjects;
        if subjects.len() > 1 {
            page.answers(&subjects.iter().map(|subject| ("", self.conclusion(subject))).collect::<Vec<_>>());
        }
        for subject in subjects {
            if subjects.len() > 1 {
                page.heading(&self.title(subject));
            }
            self.fill_summary(subject, page);
        }
        if self.findings.games == 0 {
            return Ok(());
        }
        self.fill_endings(page);
        page.folded("Charts of the answers", |page| {
            page.figure(self.metrics_chart());
            page.figure(self.strength_chart());
        });
        if subjects.len() > 1 {
            page.folded("The rule sets, most decisive first", |page| {
                for level in &self.comparison.headlines {
                    page.subheading(&capitalised(&whom(level)));
                    page.table(&self.candidates_table(&level.name));
                }
            });
        }
        for (number, subject) in (1..).zip(subjects) {
            let title = format!("Every figure and rule of {}", self.name(&subject.variant));
            page.folded(&title, |page| self.fill_details(number, subject, page));
        }
        self.fill_appendix(page)
    }

    /// The conclusion, the scorecard and its footnotes.
    pub fn outcome(&self, subject: &Subject) -> Markup {
        html! {
            p.conclusion { (printable(&self.conclusion(subject))) }
            @if !self.comparison.levels.is_empty() { (self.scorecard(subject)) }
            @if let Some(proved) = self.perfect_play(subject) { p { (printable(&proved)) } }
            p.note { (printable(&self.footnotes(subject).join(" "))) }
        }
    }

    fn fill_summary(&self, subject: &Subject, page: &mut Page) {
        let rules = || subject.real_changes().map(|change| change.switch);
        let is_unexplained = rules().count() > 1 && subject.split.is_none() && self.findings.games > 0;
        page.markup(html! {
            section.summary {
                div { (self.outcome(subject)) }
                div {
                    @if !subject.is_same_game() { h2 { "What is different in " (printable(self.name(&subject.variant))) } }
                    @for switch in rules() { (self.rule_card(subject, switch)) }
                    @if is_unexplained { p.note { "To learn which rule causes which change, compare them again with --attribute." } }
                }
            }
        });
    }

    fn fill_details(&self, number: usize, subject: &Subject, page: &mut Page) {
        page.table(&self.differences_table(subject, true));
        page.folded("The other measures", |page| page.table(&self.differences_table(subject, false)));
        page.folded("Each answer in full", |page| {
            for level in &self.comparison.headlines {
                page.subheading(&capitalised(&whom(level)));
                page.answers(&self.answers(subject, level));
            }
        });
        page.subheading("The switches that differ");
        page.list(subject.changes.iter().map(|change| {
            let inert = change.inert.map(|reason| format!(" This cannot matter: {reason}.")).unwrap_or_default();
            sentence(&format!("{} ({})", self.rule(subject, change.switch), change.switch.key)) + &inert
        }));
        if let Some(table) = self.activity_table(subject) {
            page.subheading("How often each comes into play");
            page.note(
                "The same moves were replayed with that one rule set the other way. The figures are shares of games: \
                 in which some turn would have had other legal moves, in which a move that was played would have \
                 been illegal, and which would have ended at another point or with another result.",
            );
            page.table(&table);
        }
        if let Some(chart) = self.attribution_chart(number, subject) {
            page.subheading("Which rule does it");
            page.figure(chart);
        }
        self.attribution_notes(subject).iter().for_each(|note| page.paragraph(note));
    }

    /// The user has asked for these, so they are not folded.
    fn fill_endings(&self, page: &mut Page) {
        let Some(solved) = &self.comparison.endings else { return };
        page.heading("Exact endings");
        for (sentence, table) in endings::against(self.baseline(), solved) {
            page.paragraph(&sentence);
            table.iter().for_each(|table| page.table(table));
        }
        page.note(CAVEAT);
    }

    /// What the page of a sweep ends with too.
    pub(super) fn fill_appendix(&self, page: &mut Page) -> Result<()> {
        let cautions = [self.findings.cautions.clone(), self.take_care()].concat();
        if !cautions.is_empty() {
            page.folded(&format!("Take care: {}", counted(cautions.len() as u64, "caution")), |page| {
                page.warnings(&cautions)
            });
        }
        page.folded("How the games went", |page| self.fill_games(page));
        if let Some(viewer) = viewer::viewer(self.exhibits())? {
            page.folded(viewer::TITLE, |page| page.markup(viewer));
        }
        page.folded("How this was measured", |page| self.fill_method(page));
        Ok(())
    }

    fn fill_method(&self, page: &mut Page) {
        page.paragraph(&self.caveat());
        page.paragraph(GLOSSARY);
        let differences = self.comparison.subjects.iter().map(|subject| subject.differences.len() as u64).sum();
        page.list([
            "The range of a single figure is its 95% interval: the true figure for these players very likely lies within it.".to_owned(),
            format!(
                "Among {}, some would look real by luck alone. So the range of a difference is wider: the chance that any \
                 verdict on this page is wrong is held to about 1 in 20, however often the run is stopped or extended.",
                counted(differences, "difference")
            ),
            "A difference is “about the same” if it is surely within the margin of what is worth caring about, and “slight” if \
             it is surely there but may be within that margin. It “hardly matters” if it is surely within twice the margin."
                .into(),
            self.pace_note(),
        ]);
        page.list(self.omissions());
        page.table(&self.definitions_table());
    }

    fn fill_games(&self, page: &mut Page) {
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
    }

    /// Games of the strongest player: those in which a changed rule comes into play, and then the most telling.
    fn exhibits(&self) -> impl Iterator<Item = Exhibit<'a>> {
        let (comparison, strongest) =
            (self.comparison, self.comparison.headlines.last().map_or("", |level| &*level.name));
        let outcomes = move |id| comparison.cells.get(id, strongest)?.outcomes.as_ref();
        let telling = viewer::highlights(
            comparison.compared().filter_map(move |variant| Some((variant, outcomes(&variant.id)?))),
        );
        let mut rules: Vec<&Activity> =
            comparison.activity.iter().filter(|activity| activity.level == strongest).collect();
        rules.sort_by_key(|activity| activity.variant == self.baseline());
        rules.into_iter().filter_map(|activity| self.rule_in_play(activity)).chain(telling)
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
}
