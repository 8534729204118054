//! A comparison on the page. One worker holds the run, and the others play the games that it lacks, by their numbers.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::Draft;
use crate::lab::aggregate::Aggregator;
use crate::lab::metric::Metric;
use crate::lab::plan::{Pairing, Plan};
use crate::lab::play::Referee;
use crate::lab::record::{MemoryStore, Record};
use crate::lab::run::{Host, Queue, Run};
use crate::lab::schedule::{Details, with_fixed_games};
use crate::lab::spec::{Player, Size, Spec};
use crate::lab::statistics::Answer;
use crate::players::named::Trainer;
use crate::report::comparison::ComparisonReport;
use crate::report::{self, File};
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::services::Services;

/// As `compare RULES --against BASELINE --games N --seed S`, with `--players` or `--levels`.
#[derive(Deserialize)]
pub struct Trial {
    rules: Draft,
    baseline: Draft,
    /// A named player, or a number of nodes.
    player: String,
    games: u64,
    seed: u64,
}

impl Trial {
    fn plan(&self) -> Result<Plan> {
        let players = match self.player.parse() {
            Ok(nodes) => Player::roster(&[nodes], Vec::new())?,
            Err(_) => vec![Player::load(&self.player, &FilePath::default())?],
        };
        let usual = Spec::comparison(self.baseline.variant()?, vec![self.rules.variant()?], players, 0)?;
        let spec = Spec { size: Size::from_games(self.games)?, seed: self.seed, ..usual };
        spec.check_players()?;
        with_fixed_games(Plan::new(spec, Vec::new())?)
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

/// The host of a run on the page. It hands in the records that the workers have sent, and lists the games that are
/// still to be asked of them.
struct Relay<'a> {
    gathered: &'a Gathered,
    services: &'a Services,
    missing: RefCell<Vec<u64>>,
}

impl Host for Relay<'_> {
    fn services(&self) -> &Services {
        self.services
    }

    fn play(&self, queue: &mut Queue, _: &Referee) -> Result<()> {
        while let Some(game) = queue.next_game() {
            match self.gathered.0.get(&place(queue.plan, game)?) {
                Some(record) => drop(queue.take(Record { game, pair: game.div_ceil(2), ..record.clone() })?),
                None => self.missing.borrow_mut().push(game),
            }
        }
        if self.missing.borrow().is_empty() { Ok(()) } else { Err(Error::interrupted()) }
    }
}

impl Gathered {
    /// Takes the run of `trial` as far as these records allow. Returns it with the games that it then waits for.
    fn run(&self, trial: &Trial, statistics: Aggregator, services: &Services) -> Result<(Run, Vec<u64>)> {
        let mut run = Run::new(trial.plan()?, None, Box::new(MemoryStore::default()))?;
        let relay = Relay { gathered: self, services, missing: RefCell::default() };
        run.statistics = statistics;
        run.play(&relay, None, &(), &mut |_| Ok(()))?;
        Ok((run, relay.missing.into_inner()))
    }

    pub fn missing(&self, trial: &Trial, services: &Services) -> Result<Vec<u64>> {
        Ok(self.run(trial, Aggregator::brief(), services)?.1)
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
        let (mut run, _) = self.run(trial, Aggregator::brief(), services)?;
        let findings = run.findings(services)?;
        let Details::Comparison(comparison) = &findings.details else {
            return Err(Error::failure("this is no comparison"));
        };
        let (report, subject) = (ComparisonReport { findings: &findings, comparison }, &comparison.subjects[0]);
        let level = comparison.levels.first().ok_or_else(|| Error::failure("no game has been played"))?;
        let is_open = |&metric: &Metric| subject.answer(&level.name, metric) == Some(Answer::Open);
        Ok(json!({
            "title": report.title(subject), "changes": report.changes(subject), "answers": report.answers(subject, level),
            "table": report.differences_table(subject, true).cells(), "caveat": report.caveat(),
            "warnings": findings.warnings().collect::<Vec<_>>(), "isSettled": !Metric::QUESTIONS.iter().any(is_open),
        }))
    }

    /// The tables and the page that the command line writes for the same games.
    pub fn files(&self, trial: &Trial, services: &Services) -> Result<Value> {
        let (mut run, _) = self.run(trial, Aggregator::default(), services)?;
        let files = report::of(&run.findings(services)?).files()?;
        let text = |File { name, content }| json!({ "name": name, "text": String::from_utf8_lossy(&content) });
        Ok(files.into_iter().filter(|file| !file.name.starts_with("charts/")).map(text).collect())
    }
}
