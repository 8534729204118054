//! Finds the odds that make two players even.
//!
//! Bisection finds the number of men. The ways of removing about that many then race, and fresh games
//! measure the best of them and a ladder around it.

mod odds;
mod search;

pub use odds::{Odds, STRONG, men};

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Inquiry, Stage, USUAL_RATES, USUAL_SECONDS};
use crate::game::config::{Table, Variant};
use crate::game::rules::Goal;
use crate::lab::analysis::{Pairing, Summariser};
use crate::lab::plan::{Length, Plan, Seats, agent_file, cost};
use crate::lab::play::Store;
use crate::lab::study::findings::{Allowance, Work};
use crate::players::agents::AgentSpec;
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::rng::Seed;
use crate::support::text::counted;
use search::Search;

/// Odds are even if the strong player's score is within this of a half.
pub const TOLERANCE: f64 = 0.08;
const LADDER: &str = "ladder";
const CONFIRM: &str = "confirm";
const RACE_ROUNDS: usize = 4;
const LEAST_PAIRS: u64 = 8;
/// The pairs that a handicap needs in all, if it is to find its odds at all well.
const NEEDED_PAIRS: f64 = 1500.0;

/// The most pairs that a kind of stage gives each set of odds, and the part of the time left that it may take.
#[derive(Clone, Copy)]
struct Stakes {
    pairs: u64,
    part: f64,
}

const PROBING: Stakes = Stakes { pairs: 40, part: 0.02 };
const FIRST_ROUND: Stakes = Stakes { pairs: 50, part: 0.14 };
const LADDER_STAKES: Stakes = Stakes { pairs: 200, part: 0.35 };
const CONFIRMING: Stakes = Stakes { pairs: 800, part: 0.85 };

#[derive(Clone, Debug)]
pub struct Match {
    pub base: Variant,
    /// The strong player, then the weak one.
    pub agents: [AgentSpec; 2],
    pub seed: u64,
}

impl Match {
    pub fn read(table: &Table, folder: &FilePath) -> Result<Self> {
        let get = |key| table.require(key, "the line that `handicap` wrote");
        let agent = |key| agent_file::read(&get(key)?.table()?, folder, &[]);
        Ok(Self {
            base: Variant::from_table(&get("variant")?.table()?, folder)?,
            agents: [agent("strong")?, agent("weak")?],
            seed: get("seed")?.integer(0..=Plan::MAX_SEED)?,
        })
    }
}

/// One set of odds, with the strong player's results.
#[derive(Clone, Debug)]
pub struct Rung {
    pub odds: Odds,
    pub results: Pairing,
}

#[derive(Clone, Debug)]
pub struct HandicapFindings {
    pub asked: Match,
    /// The odds that seem most even, once any game has been played.
    pub best: Option<Odds>,
    /// Their fresh games.
    pub confirmed: Option<Pairing>,
    /// Lighter and heavier odds on fresh games, the best among them, fewest men first.
    pub ladder: Vec<Rung>,
    /// The most men that can be taken off.
    pub most_men: usize,
    /// With any, there are no odds and no ladder.
    pub forfeits: u64,
    pub games: u64,
}

struct Played {
    name: String,
    plan: Arc<Plan>,
    /// By the id of the odds.
    results: BTreeMap<String, Pairing>,
    forfeits: u64,
}

pub struct Handicap {
    asked: Match,
    odds: Vec<Odds>,
    stages: Vec<Played>,
}

impl Handicap {
    pub fn new(asked: Match) -> Result<Self> {
        let odds = Odds::all(&asked.base);
        for (agent, odds) in asked.agents.iter().flat_map(|agent| odds.last().map(|odds| (agent, odds))) {
            agent
                .check(&odds.variant.rules)
                .map_err(|error| error.context(format!("{} cannot play at odds", agent.name)))?;
        }
        if asked.base.rules.win.goal == Goal::Giveaway {
            return Err(Error::input("under giveaway rules, fewer men are not clearly a burden")
                .help("write the start yourself with board.start, and measure it with `run` and seats = \"fixed\""));
        }
        Ok(Self { asked, odds, stages: Vec::new() })
    }

    /// For reading stored games, which needs none of the players' files.
    pub fn stored(asked: Match) -> Self {
        Self { odds: Odds::all(&asked.base), asked, stages: Vec::new() }
    }

    fn stage_named(&self, name: &str) -> Option<&Played> {
        self.stages.iter().find(|stage| stage.name == name)
    }

    fn search(&self) -> Search<'_> {
        let searching = self.stages.iter().filter(|stage| ![LADDER, CONFIRM].contains(&stage.name.as_str()));
        Search::new(&self.odds, searching.flat_map(|stage| &stage.results))
    }

    /// Odds that are even only because a player breaks down are not even.
    fn forfeits(&self) -> u64 {
        self.stages.iter().map(|stage| stage.forfeits).sum()
    }

    fn pair_seconds(&self) -> f64 {
        cost::pair(self.asked.agents.each_ref(), &self.asked.base, None)
    }

    fn training_seconds(&self) -> f64 {
        self.asked.agents.iter().map(|agent| cost::training(agent, &self.asked.base)).sum()
    }

    fn affordable(&self, stakes: Stakes, odds: usize, allowance: Allowance) -> u64 {
        let each = stakes.part * allowance.left / (odds as f64 * self.pair_seconds() * allowance.rates.play);
        (each as u64).clamp(LEAST_PAIRS, stakes.pairs)
    }

    fn stage(&self, name: String, purpose: String, odds: &[&Odds], pairs: u64) -> Stage {
        let variants = odds.iter().map(|odds| odds.variant.clone()).collect();
        let plan = Plan {
            agents: self.asked.agents.to_vec(),
            seats: Seats::Fixed,
            seed: Seed(self.asked.seed).named(&name).0 >> 1,
            ..Plan::new(format!("Odds in {}: {name}", self.asked.base.id), variants, Length::Pairs(pairs))
        };
        let new_pairs = pairs - self.stage_named(&name).map_or(0, |stage| stage.plan.length.rounds());
        let play = (new_pairs * odds.len() as u64) as f64 * self.pair_seconds();
        Stage { name, purpose, plan, forecast: Work { play, training: 0.0 } }
    }

    fn searching(&self, search: &Search, allowance: Allowance) -> Option<Stage> {
        let count = |kind: &str| self.stages.iter().filter(|stage| stage.name.starts_with(kind)).count();
        if let Some(probe) = search.probe() {
            let purpose = format!("Trying odds of {}.", men(probe.men()));
            let pairs = self.affordable(PROBING, 1, allowance);
            return Some(self.stage(format!("probe-{}", count("probe") + 1), purpose, &[probe], pairs));
        }
        let round = Some(count("race")).filter(|&round| round < RACE_ROUNDS)?;
        let contenders = search.contenders(round);
        let pairs =
            self.affordable(Stakes { pairs: FIRST_ROUND.pairs << round, ..FIRST_ROUND }, contenders.len(), allowance);
        let purpose = format!("Racing {} of giving the odds.", counted(contenders.len() as u64, "way"));
        (contenders.len() > 1).then(|| self.stage(format!("race-{}", round + 1), purpose, &contenders, pairs))
    }

    pub fn findings(&self) -> HandicapFindings {
        let rungs = |name: &str| -> Vec<Rung> {
            let results = self.stage_named(name).into_iter().flat_map(|stage| &stage.results);
            let rung = |(id, results): (&String, &Pairing)| {
                Some(Rung {
                    odds: self.odds.iter().find(|odds| odds.variant.id == *id)?.clone(),
                    results: results.clone(),
                })
            };
            results.filter_map(rung).filter(|_| self.forfeits() == 0).collect()
        };
        let confirmed = rungs(CONFIRM).pop();
        let mut ladder: Vec<Rung> = rungs(LADDER).into_iter().chain(confirmed.clone()).collect();
        ladder.sort_by_key(|rung| rung.odds.men());
        HandicapFindings {
            asked: self.asked.clone(),
            best: confirmed
                .as_ref()
                .map(|rung| rung.odds.clone())
                .or_else(|| self.search().best().filter(|_| self.forfeits() == 0).cloned()),
            forfeits: self.forfeits(),
            confirmed: confirmed.map(|rung| rung.results),
            ladder,
            most_men: self.odds.last().map_or(0, Odds::men),
            games: self
                .stages
                .iter()
                .flat_map(|stage| stage.results.values())
                .map(|results| results.tally.games())
                .sum(),
        }
    }
}

impl Inquiry for Handicap {
    fn brief(&self) -> toml::Table {
        let [strong, weak] = self.asked.agents.each_ref().map(|agent| agent_file::write(agent).into());
        let (seed, variant) = ((self.asked.seed as i64).into(), self.asked.base.to_listed_table().into());
        let entries: [(&str, toml::Value); 4] =
            [("seed", seed), ("strong", strong), ("weak", weak), ("variant", variant)];
        entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    fn revived(&self, stored: Plan) -> Plan {
        Plan { agents: self.asked.agents.to_vec(), ..stored }
    }

    fn take(&mut self, stage: &str, plan: &Arc<Plan>, store: &dyn Store) -> Result<()> {
        let mut summariser = Summariser::new(plan);
        let mut forfeits = 0;
        store.read(&mut |records| {
            forfeits += records.iter().filter(|record| record.termination.is_forfeit()).count() as u64;
            summariser.add(records)
        })?;
        let pairings = summariser.finish().pairings.into_iter().filter(|pairing| pairing.tally.games() > 0);
        let results = pairings
            .map(|pairing| (plan.variants[pairing.matchup.variant].id.clone(), pairing.findings(plan)))
            .collect();
        self.stages.retain(|earlier| earlier.name != stage);
        self.stages.push(Played { name: stage.to_owned(), plan: plan.clone(), results, forfeits });
        Ok(())
    }

    fn next(&self, allowance: Allowance) -> Result<Option<Stage>> {
        if self.forfeits() > 0 {
            return Ok(None);
        }
        let search = self.search();
        let has_chosen = [LADDER, CONFIRM].iter().any(|name| self.stage_named(name).is_some());
        if let Some(stage) = self.searching(&search, allowance).filter(|_| !has_chosen) {
            return Ok(Some(stage));
        }
        let Some(best) = search.best() else { return Ok(None) };
        let ladder = search.neighbours(best);
        if !has_chosen && !ladder.is_empty() {
            let pairs = self.affordable(LADDER_STAKES, ladder.len(), allowance);
            return Ok(Some(self.stage(LADDER.into(), "Measuring lighter and heavier odds.".into(), &ladder, pairs)));
        }
        // The size follows from the time and never from the score, so a plain interval holds.
        let played = self.stage_named(CONFIRM).map_or(0, |stage| stage.plan.length.rounds());
        let pairs = (played + self.affordable(CONFIRMING, 1, allowance)).min(CONFIRMING.pairs);
        let is_worthwhile = played == 0 || (pairs > played + LEAST_PAIRS && 4 * pairs >= 5 * played);
        Ok(is_worthwhile
            .then(|| self.stage(CONFIRM.into(), "Checking the odds on fresh games.".into(), &[best], pairs)))
    }

    fn spent(&self) -> Work {
        let pairs: u64 = self.stages.iter().map(|stage| stage.plan.fixtures().last_game() / 2).sum();
        Work { play: pairs as f64 * self.pair_seconds(), training: self.training_seconds() }
    }

    fn usual_seconds(&self) -> f64 {
        let needed = Work { play: NEEDED_PAIRS * self.pair_seconds(), training: self.training_seconds() };
        USUAL_SECONDS.max(needed.at(USUAL_RATES))
    }
}
