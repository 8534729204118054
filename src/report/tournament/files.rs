//! A tournament as CSV and JSON, which share their names. New columns go at the end.

use serde_json::{Value, json};

use super::TournamentReport;
use crate::game::history::Termination;
use crate::lab::aggregate::{Effort, Outcomes, VariantResult};
use crate::report::File;
use crate::report::csv_file::{Rows, columns, name_cell, name_cells, results};
use crate::report::format::merged;
use crate::report::ratings::{self, named_interval};
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::text::{Named, fixed};

impl TournamentReport<'_> {
    pub fn tables(&self) -> Result<Vec<File>> {
        let sections = self.by_variant();
        let usual =
            [ratings::standings_csv("standings.csv", &sections), ratings::pairings_csv(&sections), self.variants_csv()];
        let others = [
            self.has_series().then(|| self.series_csv()),
            self.overall().map(|overall| ratings::standings_csv("overall.csv", &[overall])),
            self.found.map(|_| self.agents_csv()),
            self.spec.has_rounds().then(|| self.matches_csv()),
            self.is_swiss().then(|| self.swiss_csv()),
        ];
        usual.into_iter().chain(others.into_iter().flatten()).collect()
    }

    fn agents_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("agent,time_share,ms,depth,nodes,forfeits")?;
        for (agent, effort) in self.efforts() {
            let figures = [
                (effort.share_of_time(), 4),
                (effort.ms_a_move(), 2),
                (effort.mean_depth(), 2),
                (effort.mean_nodes(), 0),
            ];
            let figures = figures.map(|(figure, decimals)| figure.map(|figure| fixed(figure, decimals)));
            rows.add((name_cell(agent), figures, effort.forfeits))?;
        }
        rows.named("agents.csv")
    }

    fn series_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,agent,opponent,starter,series,games,wins,draws,losses,result")?;
        for (variant, pairing) in ratings::pairings(&self.by_variant()) {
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
        let agent = |(agent, effort): (&str, &Effort)| {
            json!({
                "agent": agent, "time_share": effort.share_of_time(), "ms": effort.ms_a_move(),
                "depth": effort.mean_depth(), "nodes": effort.mean_nodes(), "forfeits": effort.forfeits,
            })
        };
        let test = self.test().map(|test| {
            let accepted = test.accepted().map(|hypothesis| format!("H{hypothesis}"));
            json!({ "llr": test.llr, "bounds": test.sprt.bounds(), "pairs": test.pairs, "pentanomial": test.pentanomial, "accepted": accepted, "model": test.sprt.model })
        });
        json!({
            "variants": self.sections.iter().copied().map(outcomes).collect::<Value>(),
            "standings": ratings::standings_json(&self.by_variant()),
            "pairings": ratings::pairings_json(&self.by_variant()),
            "sprt": test,
            "overall": ratings::standings_json(self.overall().as_slice()),
            "agents": self.efforts().map(agent).collect::<Value>(),
            "matches": self.matches_json(),
            "swiss": self.swiss_json(),
        })
    }
}

/// `variants.csv`, given each variant's draw rate, first player's score and length. What is not known is left empty.
pub fn variants_with<'a>(
    variants: impl Iterator<Item = (&'a str, &'a Outcomes, [Option<Estimate>; 3])>,
) -> Result<File> {
    // Adjudicated games have the last columns, and those that were given up are in no tally.
    let stopped = [Termination::Adjudicated, Termination::Unplayable];
    let counted = || Termination::ALL.iter().filter(|termination| !stopped.contains(termination));
    let terminations: Vec<String> = counted().map(|termination| termination.name().replace('-', "_")).collect();
    let mut rows = Rows::headed(&format!(
        "variant,games,first_wins,second_wins,rule_draws,draw_rate,draw_rate_low,draw_rate_high,first_score,first_score_low,\
             first_score_high,plies,plies_low,plies_high,plies_min,plies_median,plies_max,{},\
             adjudicated,adjudicated_resign,adjudicated_draw,adjudicated_tables",
        terminations.join(",")
    ))?;
    for (id, games, [draw_rate, first_score, plies]) in variants {
        let has_lengths = !games.pieces_over_time.is_empty();
        let lengths = [games.lengths.all[0], games.lengths.median, games.lengths.all[1]];
        let counts = [games.games, games.first_wins, games.second_wins, games.rule_draws];
        let estimates = [columns(draw_rate, 6), columns(first_score, 6), columns(plies, 2)];
        let endings: Vec<u64> = counted().map(|&termination| games.ended_by(termination)).collect();
        let (lengths, adjudicated) =
            (lengths.map(|plies| has_lengths.then_some(plies)), games.ended_by(Termination::Adjudicated));
        rows.add((name_cell(id), counts, estimates, lengths, endings, adjudicated, games.adjudications))?;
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
    let [resign, draw, tables] = outcomes.adjudications;
    let adjudicated = json!({ "adjudicated_resign": resign, "adjudicated_draw": draw, "adjudicated_tables": tables });
    merged([counts, draws, score, named_interval("plies", outcomes.plies), adjudicated])
}
