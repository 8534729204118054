//! The report of a tournament.

mod answers;
pub mod charts;
mod files;
mod live;
mod rounds;
mod tables;

pub use files::variants_with;
pub use live::LiveReport;

use std::path::Path;

use super::format::{elo_with_interval, signed};
use super::page::{GLOSSARY, Page};
use super::ratings::{self, ALL_VARIANTS, Section};
use super::{Block, File, Report, Table, viewer};
use crate::game::config::Variant;
use crate::game::rules::{Switches, differences};
use crate::lab::aggregate::{Effort, Gauntlet, VariantResult};
use crate::lab::run::Findings;
use crate::lab::schedule::{Details, TestFindings, TournamentFindings};
use crate::lab::spec::{SWISS, Seats, Spec};
use crate::support::error::Result;
use crate::support::stats::sprt::Model;
use crate::support::text::{counted, grouped, listed};

pub struct TournamentReport<'a> {
    spec: &'a Spec,
    findings: &'a Findings,
    /// A comparison borrows the tables, and has none of this.
    found: Option<&'a TournamentFindings>,
    /// The variants that have games.
    pub sections: Vec<&'a VariantResult>,
}

impl<'a> TournamentReport<'a> {
    pub fn new(findings: &'a Findings) -> Self {
        let sections = findings.variants.iter().filter(|variant| variant.outcomes.games > 0).collect();
        let found = if let Details::Tournament(found) = &findings.details { Some(&**found) } else { None };
        Self { spec: &findings.spec, findings, found, sections }
    }

    fn by_variant(&self) -> Vec<Section<'a>> {
        self.sections.iter().map(|&found| Section::of_variant(found)).collect()
    }

    fn overall(&self) -> Option<Section<'a>> {
        Some(Section::of_pool(ALL_VARIANTS, self.found?.overall.as_ref()?))
    }

    /// The ratings that people are shown: those of each variant, and then those across all of them.
    fn rated(&self) -> Vec<Section<'a>> {
        let overall = self.overall().map(|overall| Section { title: "All variants together", ..overall });
        self.by_variant().into_iter().chain(overall).filter(|_| self.spec.has_ratings()).collect()
    }

    /// Each challenger's results in each variant, with a title.
    fn gauntlets(&self) -> impl Iterator<Item = (String, &'a Gauntlet)> {
        let titled = |found: &'a VariantResult| {
            found
                .gauntlets
                .iter()
                .map(|gauntlet| (format!("{} in {}", gauntlet.total.agent, found.variant.id), gauntlet))
        };
        self.sections.iter().copied().flat_map(titled)
    }

    fn efforts(&self) -> impl Iterator<Item = (&'a str, &'a Effort)> {
        self.spec.player_names().into_iter().zip(self.found.into_iter().flat_map(|found| &found.efforts))
    }

    pub fn has_series(&self) -> bool {
        self.spec.best_of.is_some()
    }

    /// With two agents, the difference between them. Their ratings are against their mean, and so show half of it.
    fn difference(&self, section: &Section) -> Option<String> {
        let [pairing] = section.pairings else { return None };
        let (agent, opponent, elo) = (&pairing.agent, &pairing.opponent, elo_with_interval(pairing.elo));
        let mut text = format!("The difference, {agent} minus {opponent}, is {elo} Elo.");
        if section.league.anchor.is_none() {
            text += " Each rating above is against the mean of the two, and so is half of that difference, with an interval by another method.";
        }
        if !self.has_series() && self.test().is_none() {
            let pairs = listed(pairing.pentanomial.map(grouped), "and");
            text += &format!(" In the pairs of games, {agent} scored 0, ½, 1, 1½ and 2 points {pairs} times.");
        }
        Some(text)
    }

    /// How many games each rule of `[adjudication]` ended, if there is one.
    fn adjudications(&self) -> Option<String> {
        let settings = self.spec.adjudication()?;
        let counts = [0, 1, 2]
            .map(|grounds| self.sections.iter().map(|found| found.outcomes.adjudications[grounds]).sum::<u64>());
        let ways = [
            (settings.resign.is_some(), "by resignation"),
            (settings.draw.is_some(), "as draws on level scores"),
            (settings.tables.is_some(), "by the endgame tables"),
        ];
        let ways = counts
            .iter()
            .zip(ways)
            .filter(|(_, (is_on, _))| *is_on)
            .map(|(&games, (_, way))| format!("{} {way}", grouped(games)));
        Some(format!(
            "Adjudication ended {} of {}: {}. Their lengths are those at which they were stopped.",
            grouped(counts.iter().sum()),
            counted(self.findings.games, "game"),
            listed(ways, "and")
        ))
    }

    fn test(&self) -> Option<&'a TestFindings> {
        self.found?.test.as_ref()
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
        let measured = self.sections.iter().flat_map(|found| &found.pairings).next();
        let measured = measured.filter(|_| test.sprt.model == Model::Normalized).map(|pairing| {
            format!(
                " Normalised Elo is the lead divided by the spread of the results. Here it measures {}, and the lead in ordinary Elo is {}.",
                signed(pairing.performance.normalised_elo, 0),
                elo_with_interval(pairing.elo)
            )
        });
        let verdict = match test.accepted() {
            Some(0) => format!("H0 accepted: the games favour {elo0} {unit} over {elo1} as {lead}"),
            Some(_) => format!("H1 accepted: the games favour {elo1} {unit} over {elo0} as {lead}"),
            None if self.findings.is_complete => "There is no verdict yet: raise `games` to go on".into(),
            None => "There is no verdict yet: give the same command again to go on".into(),
        };
        Some(format!(
            "SPRT with bounds [{elo0}, {elo1}] in {unit}, alpha {} and beta {}: LLR {:.2} ({lower:.2}, {upper:.2}) after {}, pentanomial {:?}. {verdict}.{} \
             A run that stops by its results overstates the Elo difference somewhat.",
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
        let schedule = match spec.tournament().map_or("tournament", |tournament| &tournament.schedule) {
            SWISS => "Swiss tournament",
            other => other,
        };
        page.answers(&self.answers());
        page.contents();
        self.test_result().iter().for_each(|result| page.paragraph(result));
        self.llr_chart().into_iter().for_each(|chart| page.figure(chart));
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
        self.add_gauntlets(page);
        self.add_rounds(page);
        if spec.has_ratings() {
            self.add_ratings(page);
        }
        if let Some(table) = self.efforts_table() {
            page.heading("Time and depth");
            page.table(&table);
            page.note("The time used is a share of all that the agent was given in its games. The rest are means of what it reported.");
        }
        page.heading("Outcomes");
        page.figure(charts::outcomes(&self.labelled()));
        page.table(&self.variants_table());
        self.adjudications().iter().for_each(|text| page.paragraph(text));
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

    fn add_gauntlets(&self, page: &mut Page) {
        for (index, (title, gauntlet)) in self.gauntlets().enumerate() {
            if index == 0 {
                page.heading("Against each opponent");
            }
            page.subheading(&title);
            page.table(&tables::gauntlet_table(gauntlet));
        }
    }

    fn add_rounds(&self, page: &mut Page) {
        if self.is_swiss() {
            page.heading("The Swiss table");
            page.note(rounds::SWISS_NOTE);
        } else if self.spec.has_rounds() {
            page.heading("The knockout");
            page.figure(self.bracket_chart());
        }
        for course in self.courses() {
            if self.is_swiss() {
                page.subheading(&course.variant);
                page.table(&self.swiss_table(course));
            }
            page.folded(&format!("Every match in {}", course.variant), |page| page.table(&self.matches_table(course)));
        }
    }

    fn add_ratings(&self, page: &mut Page) {
        let sections = self.rated();
        page.heading("Standings");
        page.figure(ratings::ratings_chart(&sections));
        ratings::notes(&self.by_variant()).iter().for_each(|note| page.note(note));
        for section in &sections {
            page.subheading(section.title);
            page.table(&ratings::standings_table("Agent", section.league));
            self.difference(section).iter().for_each(|difference| page.paragraph(difference));
        }
        self.history_chart().into_iter().for_each(|chart| page.figure(chart));
        page.heading("Head to head");
        page.figure(ratings::head_to_head_chart("Agent", &self.by_variant()));
        page.folded("Every pairing", |page| page.table(&ratings::pairings_table(&self.by_variant())));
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
        let mut add = |heading: &str, table: Table, text: Option<String>| {
            blocks.extend(
                [Block::Heading(heading.into()), Block::Table(table)].into_iter().chain(text.map(Block::Paragraph)),
            );
        };
        for (title, gauntlet) in self.gauntlets() {
            add(&title, tables::gauntlet_table(gauntlet), Some(answers::challenger(gauntlet)));
        }
        for course in self.courses() {
            let table = if self.is_swiss() { self.swiss_table(course) } else { self.matches_table(course) };
            add(&course.variant, table, Some(self.champion(course)));
        }
        let is_second = self.spec.has_rounds() || self.gauntlets().next().is_some();
        for section in &self.rated() {
            let heading = if is_second { format!("Ratings: {}", section.title) } else { section.title.into() };
            add(&heading, ratings::standings_table("Agent", section.league), self.difference(section));
        }
        if self.has_series() {
            add("Series", self.series_table(), None);
        }
        self.efforts_table().into_iter().for_each(|table| add("Time and depth", table, None));
        add("Outcomes, with 95% intervals", self.variants_table(), self.adjudications());
        if self.spec.has_ratings() {
            blocks.extend(ratings::notes(&self.by_variant()).into_iter().map(Block::Paragraph));
        }
        blocks.extend([self.test_result(), self.verdict()].into_iter().flatten().map(Block::Paragraph));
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
