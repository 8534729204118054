//! The tables that people read, in the terminal and on the page.

use super::{RunReport, Section};
use crate::game::history::Termination;
use crate::report::Table;
use crate::report::format::{elo_with_interval, percent, percent_with_interval, signed};
use crate::support::stats::elo;
use crate::support::text::{fixed, grouped};

impl RunReport<'_> {
    pub(super) fn standings_table(&self, section: &Section) -> Table {
        let mut table = Table::new(&["Agent", ">Elo", ">95% interval", ">Score", ">Won", ">Drawn", ">Lost"]);
        for standing in &section.league.standings {
            let (rating, [lost, drawn, won]) = (standing.rating, standing.results.map(grouped));
            let interval = format!("{} to {}", signed(rating.low, 0), signed(rating.high, 0));
            table.row([
                self.agent(standing.agent).into(),
                signed(rating.elo, 0),
                interval,
                percent(standing.score()),
                won,
                drawn,
                lost,
            ]);
        }
        table
    }

    pub(super) fn variants_table(&self) -> Table {
        let mut table =
            Table::new(&["Variant", ">Games", ">Drawn by rule", ">First player's score", ">Plies", ">Capped"]);
        for Section { variant, games, .. } in &self.sections {
            table.row([
                variant.id.clone(),
                grouped(games.games),
                percent_with_interval(games.draw_rate.share()),
                percent_with_interval(games.first_score.share()),
                fixed(games.plies.mean(), 0),
                grouped(games.ended_by(Termination::PlyCap)),
            ]);
        }
        table
    }

    pub(super) fn pairings_table(&self) -> Table {
        let mut table = Table::new(&["Variant", "Agent", "Opponent", ">Won–drawn–lost", ">Score", ">Elo"]);
        for (section, pairing) in self.pairings() {
            let ([agent, opponent], [lost, drawn, won]) =
                (pairing.matchup.agents.map(|agent| self.agent(agent).to_owned()), pairing.results);

            table.row([
                section.variant.id.clone(),
                agent,
                opponent,
                format!("{won}–{drawn}–{lost}"),
                percent_with_interval(pairing.points.share()),
                elo_with_interval(elo::estimate(&pairing.points)),
            ]);
        }
        table
    }

    pub(super) fn series_table(&self) -> Table {
        let mut table = Table::new(&["Variant", "Agent", "Opponent", ">Games", ">Series won–tied–lost", ">Series won"]);
        for (section, pairing) in self.pairings() {
            let [agent, opponent] = pairing.matchup.agents.map(|agent| self.agent(agent).to_owned());
            let count =
                |leader| pairing.series.iter().filter(|series| series.finished && series.leader() == leader).count();
            let (series, [lost, drawn, won]) = ([Some(0), None, Some(1)].map(count), pairing.results);
            table.row([
                section.variant.id.clone(),
                agent,
                opponent,
                format!("{won}–{drawn}–{lost}"),
                format!("{}–{}–{}", series[0], series[1], series[2]),
                percent_with_interval(pairing.series_won().share()),
            ]);
        }
        table
    }

    pub(super) fn agents_table(&self) -> Table {
        let mut table = Table::new(&["Agent", "How it plays"]);
        self.plan.agents.iter().for_each(|agent| table.row([agent.name.clone(), agent.describe()]));
        table
    }
}
