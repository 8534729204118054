//! The tables that people read, in the terminal and on the page.

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::{Tally, VariantResult};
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
            let [won, drawn, lost] = [tally.wins, tally.draws, tally.losses].map(grouped);
            table.row([
                standing.agent.clone(),
                signed(rating.elo, 0),
                interval,
                percent(standing.score),
                won,
                drawn,
                lost,
            ]);
        }
        table
    }

    pub fn variants_table(&self) -> Table {
        let mut table =
            Table::new(&["Variant", ">Games", ">Drawn by rule", ">First player's score", ">Plies", ">Capped"]);
        for VariantResult { variant, outcomes: games, .. } in &self.sections {
            let [draws, score] = [games.draw_rate, games.first_score].map(percent_with_interval);
            let capped = grouped(games.ended_by(Termination::PlyCap));
            table.row([variant.id.clone(), grouped(games.games), draws, score, fixed(games.plies.value, 0), capped]);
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
