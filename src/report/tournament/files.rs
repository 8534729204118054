//! A tournament as CSV and JSON, which share their names. New columns go at the end.

use serde_json::{Value, json};

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::{Outcomes, Tally, VariantResult};
use crate::report::File;
use crate::report::csv_file::{Rows, columns, name_cell, name_cells, results};
use crate::report::format::merged;
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::stats::elo::Performance;
use crate::support::text::{Named, fixed};

impl TournamentReport<'_> {
    pub fn tables(&self) -> Result<Vec<File>> {
        let series = self.has_series().then(|| self.series_csv());
        [self.standings_csv(), self.pairings_csv(), self.variants_csv()].into_iter().chain(series).collect()
    }

    fn standings_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,agent,games,wins,draws,losses,score,elo,elo_low,elo_high")?;
        for section in &self.sections {
            for standing in &section.league.standings {
                let names = name_cells([&section.variant.id, &standing.agent]);
                let elo = [standing.rating.elo, standing.rating.low, standing.rating.high].map(|elo| fixed(elo, 1));
                rows.add((names, results(standing.tally), fixed(standing.score, 6), elo))?;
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
            let names = name_cells([variant, &pairing.agent, &pairing.opponent]);
            let estimates = [columns(pairing.score, 6), columns(pairing.elo, 1)];
            let performance = [elo_error, normalised_elo, normalised_error].map(|elo| fixed(elo, 1));
            rows.add((names, results(pairing.tally), estimates, performance, fixed(los, 4), pairing.copies))?;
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
                let names = name_cells([variant, &pairing.agent, &pairing.opponent, starter]);
                rows.add((names, series.number, results(series.tally), result))?;
            }
        }
        rows.named("series.csv")
    }

    fn variants_csv(&self) -> Result<File> {
        let estimates = |games: &Outcomes| [games.draw_rate, games.first_score, games.plies].map(Some);
        variants_with(
            self.sections.iter().map(|found| (found.variant.id(), &found.outcomes, estimates(&found.outcomes))),
        )
    }

    pub(super) fn to_json(&self) -> Value {
        let played = || self.sections.iter().copied();
        let test = self.test().map(|test| {
            let accepted = test.accepted().map(|hypothesis| format!("H{hypothesis}"));
            json!({ "llr": test.llr, "bounds": test.sprt.bounds(), "pairs": test.pairs, "pentanomial": test.pentanomial, "accepted": accepted, "model": test.sprt.model })
        });
        json!({
            "variants": played().map(outcomes).collect::<Value>(),
            "standings": played().flat_map(standings).collect::<Value>(),
            "pairings": played().flat_map(pairings).collect::<Value>(),
            "sprt": test,
        })
    }
}

/// `variants.csv`, given each variant's draw rate, first player's score and length. What is not known is left empty.
pub fn variants_with<'a>(
    variants: impl Iterator<Item = (&'a str, &'a Outcomes, [Option<Estimate>; 3])>,
) -> Result<File> {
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
        let counts = [games.games, games.first_wins, games.second_wins, games.rule_draws];
        let estimates = [columns(draw_rate, 6), columns(first_score, 6), columns(plies, 2)];
        let endings: Vec<u64> = counted().map(|&termination| games.ended_by(termination)).collect();
        rows.add((name_cell(id), counts, estimates, lengths.map(|plies| has_lengths.then_some(plies)), endings))?;
    }
    rows.named("variants.csv")
}

fn outcomes(VariantResult { variant, outcomes, .. }: &VariantResult) -> Value {
    let counts = json!({
        "variant": variant.id, "games": outcomes.games, "first_wins": outcomes.first_wins,
        "second_wins": outcomes.second_wins, "rule_draws": outcomes.rule_draws,
    });
    let (draws, score) =
        (named_interval("draw_rate", outcomes.draw_rate), named_interval("first_score", outcomes.first_score));
    merged([counts, draws, score, named_interval("plies", outcomes.plies)])
}

fn standings(found: &VariantResult) -> impl Iterator<Item = Value> {
    found.league.standings.iter().map(|standing| {
        let rating = standing.rating;
        let figures =
            json!({ "score": standing.score, "elo": rating.elo, "elo_low": rating.low, "elo_high": rating.high });
        merged([json!({ "variant": found.variant.id, "agent": standing.agent }), results_json(standing.tally), figures])
    })
}

fn pairings(found: &VariantResult) -> impl Iterator<Item = Value> {
    found.pairings.iter().map(|pairing| {
        let names = json!({ "variant": found.variant.id, "agent": pairing.agent, "opponent": pairing.opponent });
        let series = (!pairing.series.is_empty()).then(|| results_json(pairing.series_tally));
        let rest = json!({ "los": pairing.performance.los, "copies": pairing.copies, "series": series });
        let (score, elo) = (named_interval("score", pairing.score), named_interval("elo", pairing.elo));
        merged([names, results_json(pairing.tally), score, elo, rest])
    })
}

/// An estimate as `name`, `name_low` and `name_high`.
fn named_interval(name: &str, estimate: Estimate) -> Value {
    json!({ name: estimate.value, format!("{name}_low"): estimate.low, format!("{name}_high"): estimate.high })
}

fn results_json(tally: Tally) -> Value {
    json!({ "games": tally.games(), "wins": tally.wins, "draws": tally.draws, "losses": tally.losses })
}
