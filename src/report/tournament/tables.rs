//! The tables that people read, in the terminal and on the page.

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::Tally;
use crate::lab::aggregate::VariantResult;
use crate::report::Table;
use crate::report::format::{elo_with_interval, percent, percent_with_interval, signed};
use crate::support::text::{fixed, grouped};

fn dashed(Tally { wins, draws, losses }: Tally) -> String {
    format!("{wins}–{draws}–{losses}")
}

impl TournamentReport<'_> {
    pub fn standings_table(&self, section: &VariantResult) -> Table {
        let mut table =
            Table::new(&["Agent", ">Elo against the mean", ">95% interval", ">Score", ">Won", ">Drawn", ">Lost"]);
        for standing in &section.league.standings {
            let (rating, tally) = (standing.rating, standing.tally);
            let interval = format!("{} to {}", signed(rating.low, 0), signed(rating.high, 0));
            table.row([
                standing.agent.clone(),
                signed(rating.elo, 0),
                interval,
                percent(standing.score),
                grouped(tally.wins),
                grouped(tally.draws),
                grouped(tally.losses),
            ]);
        }
        table
    }

    pub fn variants_table(&self) -> Table {
        let mut table =
            Table::new(&["Variant", ">Games", ">Drawn by rule", ">First player's score", ">Plies", ">Capped"]);
        for VariantResult { variant, outcomes: games, .. } in &self.sections {
            table.row([
                variant.id.clone(),
                grouped(games.games),
                percent_with_interval(games.draw_rate),
                percent_with_interval(games.first_score),
                fixed(games.plies.value, 0),
                grouped(games.ended_by(Termination::PlyCap)),
            ]);
        }
        table
    }

    pub fn pairings_table(&self) -> Table {
        let mut table = Table::new(&["Variant", "Agent", "Opponent", ">Won–drawn–lost", ">Score", ">Elo"]);
        for (variant, pairing) in self.pairings() {
            let names = [variant.to_owned(), pairing.agent.clone(), pairing.opponent.clone()];
            let figures = [dashed(pairing.tally), percent_with_interval(pairing.score), elo_with_interval(pairing.elo)];
            table.row(names.into_iter().chain(figures));
        }
        table
    }

    pub fn series_table(&self) -> Table {
        let mut table = Table::new(&["Variant", "Agent", "Opponent", ">Games", ">Series won–tied–lost", ">Series won"]);
        for (variant, pairing) in self.pairings() {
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
