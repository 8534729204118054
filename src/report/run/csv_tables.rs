//! `standings.csv`, `pairings.csv`, `variants.csv` and `series.csv`. New columns go at the end.

use std::path::Path;

use super::RunReport;
use super::charts::Labelled;
use crate::game::history::Termination;
use crate::report::csv_file::{Rows, name_cell};
use crate::report::format::columns;
use crate::support::error::Result;
use crate::support::stats::elo::{self, Performance};
use crate::support::text::{Named, fixed};

fn names<const N: usize>(names: [&str; N]) -> impl Iterator<Item = String> {
    names.into_iter().map(|name| name_cell(name).into_owned())
}

fn counts<const N: usize>(counts: [u64; N]) -> [String; N] {
    counts.map(|count| count.to_string())
}

impl RunReport<'_> {
    pub fn write_tables(&self, folder: &Path) -> Result<()> {
        self.standings_csv()?.save(&folder.join("standings.csv"))?;
        self.pairings_csv()?.save(&folder.join("pairings.csv"))?;
        variants_csv(&self.labelled())?.save(&folder.join("variants.csv"))?;
        if self.has_series() {
            self.series_csv()?.save(&folder.join("series.csv"))?;
        }
        Ok(())
    }

    fn standings_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed("variant,agent,games,wins,draws,losses,score,elo,elo_low,elo_high")?;
        for section in &self.sections {
            for standing in &section.league.standings {
                let (rating, [losses, draws, wins]) = (standing.rating, standing.results);
                rows.add(
                    names([&section.variant.id, self.agent(standing.agent)])
                        .chain(counts([standing.games(), wins, draws, losses]))
                        .chain([fixed(standing.score(), 6)])
                        .chain([rating.elo, rating.low, rating.high].map(|elo| fixed(elo, 1))),
                )?;
            }
        }
        Ok(rows)
    }

    fn pairings_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed(
            "variant,agent,opponent,games,wins,draws,losses,score,score_low,score_high,elo,elo_low,elo_high,elo_error,nelo,nelo_error,los,copies",
        )?;
        for (section, pairing) in self.pairings() {
            let ([agent, opponent], [losses, draws, wins]) = (pairing.matchup.agents, pairing.results);
            let Performance { elo_error, normalised_elo, normalised_error, los } = Performance::of(&pairing.points);
            rows.add(
                names([&section.variant.id, self.agent(agent), self.agent(opponent)])
                    .chain(counts([pairing.games(), wins, draws, losses]))
                    .chain(columns(pairing.points.share(), 6))
                    .chain(columns(elo::estimate(&pairing.points), 1))
                    .chain([elo_error, normalised_elo, normalised_error].map(|elo| fixed(elo, 1)))
                    .chain([fixed(los, 4), pairing.copies.to_string()]),
            )?;
        }
        Ok(rows)
    }

    fn series_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed("variant,agent,opponent,starter,series,games,wins,draws,losses,result")?;
        for (section, pairing) in self.pairings() {
            let agents = pairing.matchup.agents.map(|agent| self.agent(agent));
            for series in &pairing.series {
                let [losses, draws, wins] = series.results;
                let result = if series.finished {
                    series.leader().map_or("tie", |leader| ["win", "loss"][leader])
                } else {
                    "unfinished"
                };
                rows.add(
                    names([&section.variant.id, agents[0], agents[1], agents[series.starter]])
                        .chain(counts([series.number, wins + draws + losses, wins, draws, losses]))
                        .chain([result.to_owned()]),
                )?;
            }
        }
        Ok(rows)
    }
}

pub fn variants_csv(variants: &[Labelled]) -> Result<Rows> {
    let terminations: Vec<String> =
        Termination::ALL.iter().map(|termination| termination.name().replace('-', "_")).collect();
    let mut rows = Rows::headed(&format!(
        "variant,games,first_wins,second_wins,rule_draws,draw_rate,draw_rate_low,draw_rate_high,first_score,first_score_low,\
             first_score_high,plies,plies_low,plies_high,plies_min,plies_median,plies_max,{}",
        terminations.join(",")
    ))?;
    for (id, games) in variants {
        rows.add(
            names([id])
                .chain(counts([games.games, games.wins[0], games.wins[1], games.rule_draws()]))
                .chain(columns(games.draw_rate.share(), 6))
                .chain(columns(games.first_score.share(), 6))
                .chain(columns(games.plies.average(), 2))
                .chain([0.0, 0.5, 1.0].map(|share| games.length_quantile(share).to_string()))
                .chain(Termination::ALL.iter().map(|&termination| games.ended_by(termination).to_string())),
        )?;
    }
    Ok(rows)
}
