//! The tables that people read, in the terminal and on the page.

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::{Gauntlet, PairingResult, VariantResult};
use crate::report::Table;
use crate::report::format::{elo_with_interval, percent, percent_with_interval};
use crate::report::ratings::{self, dashed};
use crate::support::text::{fixed, grouped};

/// A challenger's results against each opponent, and against them all.
pub fn gauntlet_table(Gauntlet { opponents, total }: &Gauntlet) -> Table {
    let mut table = Table::new(&["Opponent", ">Won–drawn–lost", ">Score", ">Elo ahead"]);
    let mut add = |name: &str, PairingResult { tally, score, elo, .. }: &PairingResult| {
        table.row([name.to_owned(), dashed(*tally), percent_with_interval(*score), elo_with_interval(*elo)]);
    };
    opponents.iter().for_each(|pairing| add(&pairing.opponent, pairing));
    if opponents.len() > 1 {
        add("All of them", total);
    }
    table
}

impl TournamentReport<'_> {
    pub fn variants_table(&self) -> Table {
        let has_agreed = self.sections.iter().any(|found| found.outcomes.ended_by(Termination::Agreed) > 0);
        let drawn = if self.spec.adjudication().is_some() || has_agreed { ">Drawn" } else { ">Drawn by rule" };
        let mut table = Table::new(&["Variant", ">Games", drawn, ">First player's score", ">Plies", ">Capped"]);
        for VariantResult { variant, outcomes: games, .. } in &self.sections {
            let [draws, score] = [games.draw_rate, games.first_score].map(percent_with_interval);
            let capped = grouped(games.ended_by(Termination::PlyCap));
            table.row([variant.id.clone(), grouped(games.games), draws, score, fixed(games.plies.value, 0), capped]);
        }
        table
    }

    /// What the agents reported, if any of them is an outside engine or has a time limit.
    pub fn efforts_table(&self) -> Option<Table> {
        let mut table = Table::new(&["Agent", ">Time used", ">ms a move", ">Depth", ">Nodes a move", ">Forfeits"]);
        for (agent, effort) in self.efforts() {
            let figures = [
                effort.share_of_time().map(percent),
                effort.ms_a_move().map(|ms| fixed(ms, 1)),
                effort.mean_depth().map(|depth| fixed(depth, 1)),
                effort.mean_nodes().map(|nodes| grouped(nodes.round() as u64)),
                Some(grouped(effort.forfeits)),
            ];
            table.row([agent.to_owned()].into_iter().chain(figures.map(|figure| figure.unwrap_or_else(|| "–".into()))));
        }
        let mut agents = self.spec.players.iter().map(|player| &player.agent);
        agents.any(|agent| agent.is_outside() || agent.limits().is_timed()).then_some(table)
    }

    pub fn series_table(&self) -> Table {
        let mut table = Table::new(&["Variant", "Agent", "Opponent", ">Games", ">Series won–tied–lost", ">Series won"]);
        for (variant, pairing) in ratings::pairings(&self.by_variant()) {
            let names = [variant.to_owned(), pairing.agent.clone(), pairing.opponent.clone()];
            let figures =
                [dashed(pairing.tally), dashed(pairing.series_tally), percent_with_interval(pairing.series_won)];
            table.row(names.into_iter().chain(figures));
        }
        table
    }

    pub fn agents_table(&self) -> Table {
        let mut table = Table::new(&["Agent", "How it plays"]);
        self.spec.players.iter().for_each(|player| table.row([player.name.clone(), player.agent.describe()]));
        table
    }
}
