//! A comparison on the page. One worker holds the run, and the others play the games that it lacks, by their numbers.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::Draft;
use crate::game::config::Variant;
use crate::lab::aggregate::Aggregator;
use crate::lab::plan::{Opponent, Pairing, Plan};
use crate::lab::play::Referee;
use crate::lab::record::{MemoryStore, Record, Store};
use crate::lab::run::{Findings, Run};
use crate::lab::schedule::{Details, with_fixed_games};
use crate::lab::spec::{Player, Size, Spec};
use crate::players::agents::Rank;
use crate::players::named::{self, Trainer};
use crate::report::comparison::ComparisonReport;
use crate::report::{File, Report};
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::shell_word;

/// As `compare RULES --against BASELINE --seed S`, run once for each player with a number of games of its own.
#[derive(Deserialize)]
pub struct Trial {
    rules: Draft,
    baseline: Draft,
    players: Vec<(Rank, u64)>,
    seed: u64,
}

impl Trial {
    /// The baseline and the rules. Two different rule sets of one name must not share a file.
    fn variants(&self) -> Result<[Variant; 2]> {
        let (mut baseline, rules) = (self.baseline.variant()?, self.rules.variant()?);
        if baseline.id == rules.id && baseline != rules {
            baseline.id.push_str("-before");
        }
        Ok([baseline, rules])
    }

    fn plan(&self) -> Result<Plan> {
        let ([baseline, rules], players) =
            (self.variants()?, self.players.iter().map(|&(rank, _)| Player::of_rank(rank)));
        let usual = Spec::comparison(baseline, vec![rules], players.collect(), 0)?;
        // A training takes a browser many seconds, so there is only one.
        let mut plan = Plan::new(Spec { seed: self.seed, replicates: 1, ..usual }, Vec::new())?;
        for (turn, &(_, games)) in self.players.iter().enumerate() {
            plan.spec.size = Size::from_games(games)?;
            plan.spec.players.iter_mut().enumerate().for_each(|(index, player)| player.is_asked = index == turn);
            plan = with_fixed_games(plan)?;
        }
        Ok(plan)
    }

    /// The command lines that give the same figures and better ones, and the files that they need.
    pub fn commands(&self) -> Result<Value> {
        let (mut files, mut names) = (BTreeMap::new(), Vec::new());
        for (draft, variant) in [&self.baseline, &self.rules].into_iter().zip(self.variants()?) {
            let name = if draft.is_built_in() { variant.id } else { format!("{}.toml", variant.id) };
            if !draft.is_built_in() {
                files.insert(name.clone(), draft.file()?);
            }
            names.push(shell_word(&name));
        }
        let start = format!("draughtslab compare {} --against {}", names[1], names[0]);
        let line = |(rank, games): &(Rank, u64)| {
            format!("{start} --players {rank} --games {games} --replicates 1 --seed {}", self.seed)
        };
        let files: Value = files.into_iter().map(|(name, text)| json!({ "name": name, "text": text })).collect();
        Ok(
            json!({ "files": files, "same": self.players.iter().map(line).collect::<Value>(), "usual": format!("{start} --out fuller") }),
        )
    }

    /// Trains the player at one index for the variant at another, if it needs that.
    pub fn prepare(&self, variant: usize, player: usize, services: &Services, observer: &dyn Observer) -> Result<()> {
        let plan = self.plan()?;
        let found =
            plan.agents_of(Pairing::new(variant, player, Opponent::Itself)).zip(plan.spec.variants.get(variant));
        let ([agent, _], variant) = found.ok_or_else(|| Error::input("this comparison has no such player"))?;
        named::prepared(&agent, variant, services, observer).map(drop)
    }

    /// The records of the games with these numbers, one a line.
    pub fn play(&self, games: &[u64], services: &Services) -> Result<String> {
        let plan = self.plan()?;
        games.iter().try_for_each(|&game| place(&plan, game).map(drop))?;
        let entries: BTreeSet<usize> = games.iter().map(|&game| plan.round_of(game).entry).collect();
        let referee =
            Referee::prepare(&plan, entries.into_iter(), &mut Trainer::new(services, &()), services, &(), &())?;
        games
            .iter()
            .map(|&game| Ok(format!("{}\n", json!(referee.play(game)?.ok_or_else(Error::interrupted)?))))
            .collect()
    }
}

/// A game's pairing, and its place among the games of that. Unlike its number, this is the same at every size.
type Place = (Pairing, u64);

fn place(plan: &Plan, game: u64) -> Result<Place> {
    if !(1..=plan.last_game()).contains(&game) {
        return Err(Error::input(format!("this comparison has no game {game}")));
    }
    Ok((plan.pairing_of(game), 2 * plan.round_of(game).turn + (game - 1) % 2))
}

/// The records so far. A larger trial has the games of a smaller one, and more.
#[derive(Default)]
pub struct Gathered(BTreeMap<Place, Record<'static>>);

impl Gathered {
    /// The numbers of the games of `trial` that have no record yet.
    pub fn missing(&self, trial: &Trial) -> Result<Vec<u64>> {
        let plan = trial.plan()?;
        Ok((1..=plan.last_game())
            .filter(|&game| place(&plan, game).is_ok_and(|place| !self.0.contains_key(&place)))
            .collect())
    }

    fn findings(&self, trial: &Trial, statistics: Aggregator, services: &Services) -> Result<Findings> {
        let (plan, mut store) = (trial.plan()?, MemoryStore::default());
        for game in 1..=plan.last_game() {
            if let Some(record) = self.0.get(&place(&plan, game)?) {
                store.add(Record { game, pair: game.div_ceil(2), ..record.clone() })?;
            }
        }
        let mut run = Run::new(plan, None, Box::new(store))?;
        run.statistics = statistics;
        run.findings(services)
    }

    /// Returns how many it has now.
    pub fn add(&mut self, trial: &Trial, lines: &str) -> Result<usize> {
        let plan = trial.plan()?;
        for line in lines.lines() {
            let record: Record = serde_json::from_str(line).map_err(|cause| Error::input(cause.to_string()))?;
            self.0.insert(place(&plan, record.game)?, record.to_static());
        }
        Ok(self.0.len())
    }

    pub fn answers(&self, trial: &Trial, services: &Services) -> Result<Value> {
        let findings = self.findings(trial, Aggregator::brief(), services)?;
        let Details::Comparison(comparison) = &findings.details else {
            return Err(Error::failure("this is no comparison"));
        };
        let (report, subject) = (ComparisonReport { findings: &findings, comparison }, &comparison.subjects[0]);
        let open = comparison.levels.iter().filter(|level| report.is_open(subject, level)).map(|level| &level.name);
        Ok(json!({
            "title": report.title(subject), "changes": report.changes(subject), "scorecard": report.outcome(subject).into_string(),
            "warnings": findings.warnings().collect::<Vec<_>>(), "open": open.collect::<Vec<_>>(),
        }))
    }

    /// The tables and the page that the command line writes for the same games.
    pub fn files(&self, trial: &Trial, services: &Services) -> Result<Value> {
        let findings = self.findings(trial, Aggregator::default(), services)?;
        // By way of `report::of`, the page would carry the code of every other kind of report.
        let Details::Comparison(comparison) = &findings.details else {
            return Err(Error::failure("this is no comparison"));
        };
        let files = ComparisonReport { findings: &findings, comparison }.files()?;
        let text = |File { name, content }| json!({ "name": name, "text": String::from_utf8_lossy(&content) });
        Ok(files.into_iter().filter(|file| !file.name.starts_with("charts/")).map(text).collect())
    }
}
