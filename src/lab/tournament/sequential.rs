//! Stops a run by SPRT. Pairs are taken in their order, so the verdict does not depend on which
//! thread finishes first.

use std::collections::HashSet;

use super::journal::Journal;
use super::{Fixtures, Folder, Plan};
use crate::game::config::Item;
use crate::support::error::Result;
use crate::support::stats::sprt::{Model, Sprt};
use crate::support::text::Named;

const MAX_ELO: f64 = 200.0;
/// Between the two hypotheses, in Elo.
const USUAL_GAP: f64 = 10.0;
const USUAL_RISK: f64 = 0.05;

pub struct Sequential {
    pub sprt: Sprt,
    /// The pairs taken so far, copies included.
    pub pairs: u64,
    /// Distinct pairs, by the half points that the first agent scored.
    pub counts: [f64; 5],
    pub llr: f64,
    seen: HashSet<[Option<u32>; 2]>,
}

impl Sequential {
    /// Which hypothesis, 0 or 1, has been accepted.
    pub fn verdict(&self) -> Option<usize> {
        self.sprt.verdict(self.llr)
    }

    /// Takes the pairs that are ready, up to the first gap or the verdict.
    pub(super) fn catch_up(&mut self, plan: &Plan, fixtures: &Fixtures, journal: &Journal) {
        while self.verdict().is_none() {
            let games = [1, 2].map(|leg| 2 * self.pairs + leg);
            let half_points =
                games.map(|game| Some(journal.winner(game)?.half_points(fixtures.game(plan, game).first)));
            let [Some(first), Some(second)] = half_points else { return };
            self.pairs += 1;
            if self.seen.insert(games.map(|game| journal.line_of_play(game))) {
                self.counts[(first + second) as usize] += 1.0;
                self.llr = self.sprt.llr(&self.counts);
            }
        }
    }
}

impl Folder {
    /// Where the plan's test stands, if it has one.
    pub fn sequential(&self) -> Option<Sequential> {
        let mut test =
            Sequential { sprt: self.plan().sprt?, pairs: 0, counts: [0.0; 5], llr: 0.0, seen: HashSet::new() };
        test.catch_up(self.plan(), &self.plan().fixtures(), &self.journal);
        Some(test)
    }

    /// Games that other threads had begun by the time of the verdict are not part of the run.
    pub(super) fn drop_games_past_verdict(&mut self) {
        if let Some(test) = self.sequential().filter(|test| test.verdict().is_some()) {
            self.journal.forget_after(2 * test.pairs);
        }
    }
}

pub(super) fn read(item: &Item) -> Result<Sprt> {
    let table = item.table()?;
    table.allow(&["elo0", "elo1", "alpha", "beta", "model"], &[])?;
    let elo =
        |key, usual: f64| table.require(key, &format!("{key} = {usual}"))?.usually(usual).number(-MAX_ELO..=MAX_ELO);
    let given_elo1 = elo("elo1", USUAL_GAP).unwrap_or(USUAL_GAP);
    let elo0 = elo("elo0", if given_elo1 > 0.0 { 0.0 } else { (given_elo1 - USUAL_GAP).max(-MAX_ELO) })?;
    let elo1 = elo("elo1", (elo0 + USUAL_GAP).min(MAX_ELO))?;
    let risk = |key| {
        table.read(key, |item| item.usually(USUAL_RISK).number(0.0001..=0.4)).map(|risk| risk.unwrap_or(USUAL_RISK))
    };
    let model = table.read("model", Item::choice)?.unwrap_or(Model::Normalized);
    let sprt = Sprt { elo: [elo0, elo1], alpha: risk("alpha")?, beta: risk("beta")?, model };
    if sprt.elo[0] >= sprt.elo[1] {
        return Err(table
            .get("elo1")
            .unwrap_or(item)
            .error("`elo1` must be greater than `elo0`")
            .help("for a gain, try elo0 = 0 and elo1 = 10"));
    }
    Ok(sprt)
}

pub(super) fn write(sprt: &Sprt) -> toml::Table {
    let (Sprt { elo: [elo0, elo1], alpha, beta, .. }, model) = (*sprt, sprt.model.name());
    toml::toml! {
        elo0 = elo0
        elo1 = elo1
        alpha = alpha
        beta = beta
        model = model
    }
}
