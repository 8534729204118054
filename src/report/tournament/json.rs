//! The findings of a tournament as JSON.

use serde_json::{Value, json};

use super::TournamentReport;
use crate::lab::aggregate::{Tally, VariantResult};
use crate::report::format::merged;
use crate::support::stats::Estimate;

pub fn json(report: &TournamentReport) -> Value {
    let played = || report.sections.iter().copied();
    let test = report.test().map(|test| {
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
        merged([json!({ "variant": found.variant.id, "agent": standing.agent }), results(standing.tally), figures])
    })
}

fn pairings(found: &VariantResult) -> impl Iterator<Item = Value> {
    found.pairings.iter().map(|pairing| {
        let names = json!({ "variant": found.variant.id, "agent": pairing.agent, "opponent": pairing.opponent });
        let series = (!pairing.series.is_empty()).then(|| results(pairing.series_tally));
        let rest = json!({ "los": pairing.performance.los, "copies": pairing.copies, "series": series });
        merged([
            names,
            results(pairing.tally),
            named_interval("score", pairing.score),
            named_interval("elo", pairing.elo),
            rest,
        ])
    })
}

/// An estimate as `name`, `name_low` and `name_high`.
fn named_interval(name: &str, estimate: Estimate) -> Value {
    json!({ name: estimate.value, format!("{name}_low"): estimate.low, format!("{name}_high"): estimate.high })
}

fn results(tally: Tally) -> Value {
    json!({ "games": tally.games(), "wins": tally.wins, "draws": tally.draws, "losses": tally.losses })
}
