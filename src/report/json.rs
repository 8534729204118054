//! Findings as one JSON object, under the names that the CSV files use. New fields go beside the old.

use serde_json::{Value, json};

use super::study::StudyReport;
use crate::lab::analysis::Tally;
use crate::lab::findings::{Findings, VariantFindings};
use crate::support::stats::Estimate;

pub(super) const FORMAT: u32 = 1;

/// The fields of all these objects, in one.
pub(super) fn merged<const N: usize>(objects: [Value; N]) -> Value {
    let fields =
        objects.into_iter().filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    Value::Object(fields.flatten().collect())
}

/// The value under `name`, with `low` and `high`.
pub(super) fn interval(name: &str, estimate: Estimate) -> Value {
    json!({ name: estimate.value, "low": estimate.low, "high": estimate.high })
}

/// The same where an object has several: `name`, `name_low` and `name_high`.
fn named_interval(name: &str, estimate: Estimate) -> Value {
    json!({ name: estimate.value, format!("{name}_low"): estimate.low, format!("{name}_high"): estimate.high })
}

fn results(tally: Tally) -> Value {
    json!({ "games": tally.games(), "wins": tally.wins, "draws": tally.draws, "losses": tally.losses })
}

/// `report` is the path of the page. `command` is the one that was run, less its size, where that is known.
pub fn json(findings: &Findings, report: &str, command: Option<&str>) -> Value {
    let head = json!({
        "format": FORMAT, "name": findings.plan.name, "games": findings.games, "report": report,
        "warnings": findings.warnings().collect::<Vec<_>>(),
    });
    merged([head, StudyReport::new(findings).map_or_else(|| of_run(findings), |study| study.json(command))])
}

fn of_run(findings: &Findings) -> Value {
    let played = || findings.variants.iter().filter(|variant| variant.outcomes.games > 0);
    let test = findings.test.as_ref().map(|test| {
        let accepted = test.accepted.map(|hypothesis| format!("H{hypothesis}"));
        json!({ "llr": test.llr, "bounds": test.bounds, "pairs": test.pairs, "pentanomial": test.pentanomial, "accepted": accepted, "model": test.sprt.model })
    });
    json!({
        "variants": played().map(outcomes).collect::<Value>(),
        "standings": played().flat_map(standings).collect::<Value>(),
        "pairings": played().flat_map(pairings).collect::<Value>(),
        "sprt": test,
    })
}

fn outcomes(VariantFindings { variant, outcomes, .. }: &VariantFindings) -> Value {
    let counts = json!({
        "variant": variant.id, "games": outcomes.games, "first_wins": outcomes.first_wins,
        "second_wins": outcomes.second_wins, "rule_draws": outcomes.rule_draws,
    });
    let (draws, score) =
        (named_interval("draw_rate", outcomes.draw_rate), named_interval("first_score", outcomes.first_score));
    merged([counts, draws, score, named_interval("plies", outcomes.plies)])
}

fn standings(found: &VariantFindings) -> impl Iterator<Item = Value> {
    found.league.standings.iter().map(|standing| {
        let rating = standing.rating;
        let figures =
            json!({ "score": standing.score, "elo": rating.elo, "elo_low": rating.low, "elo_high": rating.high });
        merged([json!({ "variant": found.variant.id, "agent": standing.agent }), results(standing.tally), figures])
    })
}

fn pairings(found: &VariantFindings) -> impl Iterator<Item = Value> {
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
