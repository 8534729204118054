//! The report of a tournament.

mod answers;
pub mod charts;
mod files;
mod tables;

pub use files::variants_with;

use std::path::Path;

use super::format::{elo_with_interval, signed};
use super::page::{GLOSSARY, Page};
use super::{Block, File, Report, viewer};
use crate::game::config::Variant;
use crate::game::rules::{Switches, differences};
use crate::lab::aggregate::{PairingResult, VariantResult};
use crate::lab::run::Findings;
use crate::lab::schedule::{Details, TestFindings};
use crate::lab::spec::{Seats, Spec, Task};
use crate::support::error::Result;
use crate::support::stats::sprt::Model;
use crate::support::text::{counted, listed};

pub struct TournamentReport<'a> {
    spec: &'a Spec,
    findings: &'a Findings,
    /// The variants that have games.
    pub sections: Vec<&'a VariantResult>,
}

impl<'a> TournamentReport<'a> {
    pub fn new(findings: &'a Findings) -> Self {
        let sections = findings.variants.iter().filter(|variant| variant.outcomes.games > 0).collect();
        Self { spec: &findings.spec, findings, sections }
    }

    /// Each pairing, with its variant's id.
    fn pairings(&self) -> impl Iterator<Item = (&'a str, &'a PairingResult)> {
        self.sections.iter().flat_map(|&section| section.pairings.iter().map(|pairing| (section.variant.id(), pairing)))
    }

    pub fn has_series(&self) -> bool {
        self.spec.best_of.is_some()
    }

    pub fn sweep_note(&self) -> Option<String> {
        let swept: Vec<&str> =
            self.sections.iter().filter(|section| section.league.swept).map(|section| section.variant.id()).collect();
        (!swept.is_empty()).then(|| format!("In {}, some agents won every game against the rest. The gap shown to them is a floor: the true one may be larger.", listed(swept, "and")))
    }

    /// With two agents, the difference between them. Their ratings are against their mean, and so show half of it.
    pub fn difference(&self, section: &VariantResult) -> Option<String> {
        let [pairing] = &section.pairings[..] else { return None };
        let (agent, opponent, elo) = (&pairing.agent, &pairing.opponent, elo_with_interval(pairing.elo));
        Some(format!(
            "The difference, {agent} minus {opponent}, is {elo} Elo. Each rating above is against the mean of the two, and so is half of that."
        ))
    }

    fn test(&self) -> Option<&TestFindings> {
        if let Details::Tournament(test) = &self.findings.details { test.as_ref() } else { None }
    }

    /// Where a sequential test stands, in words.
    pub fn test_result(&self) -> Option<String> {
        let test = self.test()?;
        let ([elo0, elo1], [lower, upper]) = (test.sprt.elo, test.sprt.bounds());
        let lead = format!("{}'s lead over {}", self.spec.players[0].name, self.spec.players[1].name);
        let unit = match test.sprt.model {
            Model::Normalized => "normalised Elo",
            Model::Logistic => "Elo",
        };
        let measured = self.pairings().next().filter(|_| test.sprt.model == Model::Normalized).map(|(_, pairing)| {
            format!(
                " Normalised Elo is the lead divided by the spread of the results. Here it measures {}, and the lead in ordinary Elo is {}.",
                signed(pairing.performance.normalised_elo, 0),
                elo_with_interval(pairing.elo)
            )
        });
        let verdict = match test.accepted() {
            Some(0) => format!("H0 accepted: {lead} is nearer {elo0} {unit} than {elo1}, or less"),
            Some(_) => format!("H1 accepted: {lead} is nearer {elo1} {unit} than {elo0}, or more"),
            None => "no verdict yet; raise `games` to go on".into(),
        };
        Some(format!(
            "SPRT, {} model, bounds [{elo0}, {elo1}] in {unit}, alpha {}, beta {}: LLR {:.2} ({lower:.2}, {upper:.2}) after {}, pentanomial {:?}. {verdict}.{} \
             A run that stops by its results overstates the Elo difference somewhat.",
            test.sprt.model,
            test.sprt.alpha,
            test.sprt.beta,
            test.llr,
            counted(test.pairs, "pair"),
            test.pentanomial,
            measured.unwrap_or_default()
        ))
    }

    fn fill(&self, page: &mut Page) -> Result<()> {
        let spec = self.spec;
        let schedule = if let Task::Tournament { schedule, .. } = &spec.task { schedule } else { "tournament" };
        page.answers(&self.answers());
        page.contents();
        self.test_result().iter().for_each(|result| page.paragraph(result));
        page.paragraph(&format!(
            "A {} of {} in {}: {}, seed {}. The figures describe these agents, not perfect play. Ranges are 95% intervals.",
            schedule.replace('-', " "),
            counted(spec.players.len() as u64, "agent"),
            counted(spec.variants.len() as u64, "variant"),
            counted(self.findings.games, "game"),
            spec.seed
        ));
        if spec.seats == Seats::Fixed {
            page.paragraph("Seats are fixed: the agent listed earlier always has White, so scores and ratings include any edge that the start gives.");
        }
        page.warnings(&self.findings.cautions);
        page.heading("Outcomes");
        page.figure(charts::outcomes(&self.labelled()));
        page.table(&self.variants_table());
        if self.spec.has_ratings() {
            page.heading("Standings");
            page.figure(self.ratings_chart());
            self.sweep_note().iter().for_each(|note| page.note(note));
            for section in &self.sections {
                page.subheading(&section.variant.id);
                page.table(&self.standings_table(section));
                self.difference(section).iter().for_each(|difference| page.paragraph(difference));
            }
            page.heading("Head to head");
            page.figure(self.head_to_head_chart());
            page.folded("Every pairing", |page| page.table(&self.pairings_table()));
        }
        if self.has_series() {
            page.heading("Series");
            page.table(&self.series_table());
        }
        page.heading("The games");
        charts::ALL[1..].iter().for_each(|chart| page.figure(chart(&self.labelled())));
        let played = self.sections.iter().map(|section| (&section.variant, &section.outcomes));
        viewer::add(page, viewer::highlights(played))?;
        page.heading("Agents and rules");
        page.paragraph(GLOSSARY);
        page.table(&self.agents_table());
        let usual = Variant::from_switches("", Switches::default())?;
        for variant in &spec.variants {
            page.folded(&format!("{}: {}", variant.id, variant.name), |page| describe_rules(page, &usual, variant));
        }
        Ok(())
    }
}

impl Report for TournamentReport<'_> {
    fn files(&self) -> Result<Vec<File>> {
        let mut page = Page::new(&self.spec.name);
        page.warnings(&self.findings.shortfalls);
        self.fill(&mut page)?;
        Ok([self.tables()?, page.files()?].concat())
    }

    fn digest(&self, _: &Path, _: Option<&str>) -> Vec<Block> {
        let mut blocks = Vec::new();
        if self.spec.has_ratings() {
            for section in &self.sections {
                blocks
                    .extend([Block::Heading(section.variant.id.clone()), Block::Table(self.standings_table(section))]);
                blocks.extend(self.difference(section).map(Block::Paragraph));
            }
            blocks.extend(self.sweep_note().map(Block::Paragraph));
        }
        if self.has_series() {
            blocks.extend([Block::Heading("Series".into()), Block::Table(self.series_table())]);
        }
        blocks.extend([Block::Heading("Outcomes, with 95% intervals".into()), Block::Table(self.variants_table())]);
        blocks.extend(self.test_result().map(Block::Paragraph));
        blocks
    }

    fn json(&self, _: Option<&str>) -> serde_json::Value {
        self.to_json()
    }
}

fn describe_rules(page: &mut Page, usual: &Variant, variant: &Variant) {
    let changes = differences(&usual.rules, &variant.rules);
    if changes.is_empty() {
        return page.paragraph("The rules of international draughts.");
    }
    page.paragraph("As international draughts, except that:");
    page.list(changes.iter().map(|change| format!("{} ({})", change.switch.words(&variant.rules), change.switch.key)));
}
