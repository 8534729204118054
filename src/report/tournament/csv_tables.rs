//! `standings.csv`, `pairings.csv`, `variants.csv` and `series.csv`. New columns go at the end.

use super::TournamentReport;
use super::charts::Labelled;
use crate::game::history::Termination;
use crate::lab::aggregate::{Outcomes, Tally};
use crate::report::File;
use crate::report::csv_file::{Rows, name_cell};
use crate::report::format::columns;
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::stats::elo::Performance;
use crate::support::text::{Named, fixed};

fn names<const N: usize>(names: [&str; N]) -> impl Iterator<Item = String> {
    names.into_iter().map(|name| name_cell(name).into_owned())
}

fn counts<const N: usize>(counts: [u64; N]) -> [String; N] {
    counts.map(|count| count.to_string())
}

fn results(tally: Tally) -> [String; 4] {
    counts([tally.games(), tally.wins, tally.draws, tally.losses])
}

impl TournamentReport<'_> {
    pub fn tables(&self) -> Result<Vec<File>> {
        let series = self.has_series().then(|| self.series_csv());
        [self.standings_csv(), self.pairings_csv(), variants_csv(&self.labelled())].into_iter().chain(series).collect()
    }

    fn standings_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,agent,games,wins,draws,losses,score,elo,elo_low,elo_high")?;
        for section in &self.sections {
            for standing in &section.league.standings {
                let rating = standing.rating;
                rows.add(
                    names([&section.variant.id, &standing.agent])
                        .chain(results(standing.tally))
                        .chain([fixed(standing.score, 6)])
                        .chain([rating.elo, rating.low, rating.high].map(|elo| fixed(elo, 1))),
                )?;
            }
        }
        rows.named("standings.csv")
    }

    fn pairings_csv(&self) -> Result<File> {
        let mut rows = Rows::headed(
            "variant,agent,opponent,games,wins,draws,losses,score,score_low,score_high,elo,elo_low,elo_high,elo_error,nelo,nelo_error,los,copies",
        )?;
        for (variant, pairing) in self.pairings() {
            let Performance { elo_error, normalised_elo, normalised_error, los } = pairing.performance;
            rows.add(
                names([variant, &pairing.agent, &pairing.opponent])
                    .chain(results(pairing.tally))
                    .chain(columns(pairing.score, 6))
                    .chain(columns(pairing.elo, 1))
                    .chain([elo_error, normalised_elo, normalised_error].map(|elo| fixed(elo, 1)))
                    .chain([fixed(los, 4), pairing.copies.to_string()]),
            )?;
        }
        rows.named("pairings.csv")
    }

    fn series_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,agent,opponent,starter,series,games,wins,draws,losses,result")?;
        for (variant, pairing) in self.pairings() {
            for series in &pairing.series {
                let starter = if series.agent_starts { &pairing.agent } else { &pairing.opponent };
                let result = match series.tally.verdict() {
                    _ if !series.finished => "unfinished",
                    0 => "loss",
                    1 => "tie",
                    _ => "win",
                };
                rows.add(
                    names([variant, &pairing.agent, &pairing.opponent, starter])
                        .chain(counts([series.number]))
                        .chain(results(series.tally))
                        .chain([result.to_owned()]),
                )?;
            }
        }
        rows.named("series.csv")
    }
}

fn variants_csv(variants: &[Labelled]) -> Result<File> {
    let estimates = |games: &Outcomes| [games.draw_rate, games.first_score, games.plies].map(Some);
    variants_with(variants.iter().map(|(id, games)| (id.as_str(), *games, estimates(games))))
}

/// `variants.csv`, given each variant's draw rate, first player's score and length. What is not known is left empty.
pub fn variants_with<'a>(
    variants: impl Iterator<Item = (&'a str, &'a Outcomes, [Option<Estimate>; 3])>,
) -> Result<File> {
    let cells =
        |estimate: Option<Estimate>, decimals| estimate.map(|known| columns(known, decimals)).unwrap_or_default();
    // Games that were stopped in these ways are not among the tallies.
    let stopped = [Termination::Adjudicated, Termination::Unplayable];
    let counted = || Termination::ALL.iter().filter(|termination| !stopped.contains(termination));
    let terminations: Vec<String> = counted().map(|termination| termination.name().replace('-', "_")).collect();
    let mut rows = Rows::headed(&format!(
        "variant,games,first_wins,second_wins,rule_draws,draw_rate,draw_rate_low,draw_rate_high,first_score,first_score_low,\
             first_score_high,plies,plies_low,plies_high,plies_min,plies_median,plies_max,{}",
        terminations.join(",")
    ))?;
    for (id, games, [draw_rate, first_score, plies]) in variants {
        let has_lengths = !games.pieces_over_time.is_empty();
        let lengths = [games.lengths.all[0], games.lengths.median, games.lengths.all[1]];
        rows.add(
            names([id])
                .chain(counts([games.games, games.first_wins, games.second_wins, games.rule_draws]))
                .chain(cells(draw_rate, 6))
                .chain(cells(first_score, 6))
                .chain(cells(plies, 2))
                .chain(lengths.map(|plies| if has_lengths { plies.to_string() } else { String::new() }))
                .chain(counted().map(|&termination| games.ended_by(termination).to_string())),
        )?;
    }
    rows.named("variants.csv")
}
