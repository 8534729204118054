//! The report of a tournament.

pub mod charts;
mod csv_tables;
mod games;
mod tables;

pub use csv_tables::variants_csv;
pub use games::{GAMES_HEADER, add_game_row, write_games};

use super::page::Page;
use super::{Block, viewer};
use crate::game::config::Variant;
use crate::game::rules::Switches;
use crate::game::rules::differences;
use crate::lab::analysis::{League, PairingSummary, Summary, VariantSummary, league};
use crate::lab::tournament::{Length, Plan, Schedule, Sequential};
use crate::support::error::Result;
use crate::support::text::{counted, listed};

pub struct RunReport<'a> {
    plan: &'a Plan,
    summary: &'a Summary,
    /// The variants that have games.
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    variant: &'a Variant,
    games: &'a VariantSummary,
    league: League,
    /// The pairings that have games.
    pairings: Vec<&'a PairingSummary>,
}

impl<'a> RunReport<'a> {
    pub fn new(plan: &'a Plan, summary: &'a Summary) -> Self {
        let section = |index: usize| Section {
            variant: &plan.variants[index],
            games: &summary.variants[index],
            league: league(summary, index),
            pairings: summary
                .pairings
                .iter()
                .filter(|pairing| pairing.matchup.variant == index && pairing.games() > 0)
                .collect(),
        };
        Self {
            plan,
            summary,
            sections: (0..plan.variants.len())
                .filter(|&index| summary.variants[index].games > 0)
                .map(section)
                .collect(),
        }
    }

    fn agent(&self, index: usize) -> &'a str {
        &self.plan.agents[index].name
    }

    fn pairings(&self) -> impl Iterator<Item = (&Section<'a>, &'a PairingSummary)> {
        self.sections.iter().flat_map(|section| section.pairings.iter().map(move |&pairing| (section, pairing)))
    }

    fn has_ratings(&self) -> bool {
        self.plan.schedule != Schedule::SelfPlay
    }

    fn has_series(&self) -> bool {
        matches!(self.plan.length, Length::Series { .. })
    }

    fn sweep_note(&self) -> Option<String> {
        let swept: Vec<&str> =
            self.sections.iter().filter(|section| section.league.swept).map(|section| section.variant.id()).collect();
        (!swept.is_empty()).then(|| format!("In {}, some agents won every game against the rest. The gap shown to them is a floor: the true one may be larger.", listed(swept, "and")))
    }

    pub fn digest(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        if self.has_ratings() {
            for section in &self.sections {
                blocks
                    .extend([Block::Heading(section.variant.id.clone()), Block::Table(self.standings_table(section))]);
            }
            blocks.extend(self.sweep_note().map(Block::Paragraph));
        }
        if self.has_series() {
            blocks.extend([Block::Heading("Series".into()), Block::Table(self.series_table())]);
        }
        blocks.extend([Block::Heading("Outcomes, with 95% intervals".into()), Block::Table(self.variants_table())]);
        blocks
    }

    /// Where a sequential test stands, in words.
    pub fn test_result(&self, test: &Sequential) -> String {
        let ([elo0, elo1], [lower, upper]) = (test.sprt.elo, test.sprt.bounds());
        let lead = format!("{}'s lead over {}", self.agent(0), self.agent(1));
        let verdict = match test.verdict() {
            Some(0) => format!("H0 accepted: {lead} is nearer {elo0} Elo than {elo1}, or less"),
            Some(_) => format!("H1 accepted: {lead} is nearer {elo1} Elo than {elo0}, or more"),
            None => "no verdict yet; raise `games` to go on".into(),
        };
        format!(
            "SPRT, {} model, bounds [{elo0}, {elo1}], alpha {}, beta {}: LLR {:.2} ({lower:.2}, {upper:.2}) after {}, pentanomial {:?}. {verdict}. \
             A run that stops by its results overstates the Elo difference somewhat.",
            test.sprt.model,
            test.sprt.alpha,
            test.sprt.beta,
            test.llr,
            counted(test.pairs, "pair"),
            test.counts.map(|count| count as u64)
        )
    }

    pub fn fill(&self, page: &mut Page, warnings: &[String]) -> Result<()> {
        let plan = self.plan;
        page.paragraph(&format!(
            "A {} of {} in {}: {}, seed {}. The figures describe these agents, not perfect play. Ranges are 95% intervals.",
            plan.schedule.to_string().replace('-', " "),
            counted(plan.agents.len() as u64, "agent"),
            counted(plan.variants.len() as u64, "variant"),
            counted(self.summary.games(), "game"),
            plan.seed
        ));
        page.warnings(warnings);
        page.heading("Outcomes");
        page.figure(charts::outcomes(&self.labelled()));
        page.table(&self.variants_table());
        if self.has_ratings() {
            page.heading("Standings");
            page.figure(self.ratings_chart());
            self.sweep_note().iter().for_each(|note| page.note(note));
            for section in &self.sections {
                page.subheading(&section.variant.id);
                page.table(&self.standings_table(section));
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
        viewer::add(page, self.sections.iter().map(|section| (section.variant, section.games)))?;
        page.heading("Agents and rules");
        page.table(&self.agents_table());
        let usual = Variant::from_switches("", Switches::default())?;
        for variant in &plan.variants {
            page.folded(&format!("{}: {}", variant.id, variant.name), |page| describe_rules(page, &usual, variant));
        }
        Ok(())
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
