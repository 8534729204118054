//! Standings, ratings and pairings in every form, for a tournament and for `rate`. The CSV files and the JSON share
//! their names, and new columns go at the end.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::chart::{Axis, Cell, Chart, Group, HeatMap, Interval, Intervals, Panel, palette};
use super::csv_file::{Rows, columns, name_cells, results};
use super::format::{elo_with_interval, merged, percent, percent_with_interval, signed};
use super::{File, Table};
use crate::lab::aggregate::{League, PairingResult, Pool, Standing, Tally, VariantResult};
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::stats::elo::Performance;
use crate::support::stats::ratings::Rating;
use crate::support::text::{fixed, grouped, listed};

/// The title of ratings that are not those of one variant.
pub const ALL_VARIANTS: &str = "all";
/// No chart has room for more players.
const MOST_CHARTED: usize = 100;

/// Players who are rated together, under the title that the `variant` column gives them.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub title: &'a str,
    pub league: &'a League,
    pub pairings: &'a [PairingResult],
}

impl<'a> Section<'a> {
    pub fn of_variant(found: &'a VariantResult) -> Self {
        Self { title: found.variant.id(), league: &found.league, pairings: &found.pairings }
    }

    pub fn of_pool(title: &'a str, pool: &'a Pool) -> Self {
        Self { title, league: &pool.league, pairings: &pool.pairings }
    }

    /// The results of each player against each other one that it has met, both ways round.
    pub fn tallies(&self) -> HashMap<[&'a str; 2], Tally> {
        let both_ways = |PairingResult { agent, opponent, tally, .. }: &'a PairingResult| {
            [([opponent.as_str(), agent], tally.reversed()), ([agent.as_str(), opponent], *tally)]
        };
        self.pairings.iter().flat_map(both_ways).collect()
    }
}

pub fn dashed(Tally { wins, draws, losses }: Tally) -> String {
    format!("{wins}–{draws}–{losses}")
}

/// "3½".
pub fn points(points: f64) -> String {
    match (points as u64, points.fract()) {
        (whole, 0.0) => grouped(whole),
        (0, 0.5) => "½".into(),
        (whole, 0.5) => format!("{}½", grouped(whole)),
        _ => fixed(points, 2),
    }
}

/// A rating against the mean has a sign, and one on an anchor's scale has none.
pub fn elo_text(league: &League, elo: f64) -> String {
    if league.anchor.as_ref().is_some_and(|anchor| anchor.elo != 0.0) { fixed(elo, 0) } else { signed(elo, 0) }
}

pub fn interval_text(league: &League, Standing { agent, rating, .. }: &Standing) -> String {
    match league.anchor.as_ref().is_some_and(|anchor| anchor.agent == *agent) {
        true => "fixed".into(),
        false => format!("{} to {}", elo_text(league, rating.low), elo_text(league, rating.high)),
    }
}

pub fn scale(league: &League) -> String {
    let anchored = league.anchor.as_ref().map(|anchor| format!("Elo, with {} at {}", anchor.agent, anchor.elo));
    anchored.unwrap_or_else(|| "Elo, against the mean of the pool".into())
}

/// `who` heads the names.
pub fn standings_table(who: &str, league: &League) -> Table {
    let elo = if league.anchor.is_some() { ">Elo" } else { ">Elo against the mean" };
    let mut table = Table::new(&[who, elo, ">95% interval", ">Score", ">Won", ">Drawn", ">Lost"]);
    for standing @ Standing { agent, tally, score, rating } in &league.standings {
        let figures = [elo_text(league, rating.elo), interval_text(league, standing), percent(*score)];
        table.row(
            [agent.clone()].into_iter().chain(figures).chain([tally.wins, tally.draws, tally.losses].map(grouped)),
        );
    }
    table
}

pub fn pairings_table(sections: &[Section]) -> Table {
    let mut table = Table::new(&["Variant", "Agent", "Opponent", ">Won–drawn–lost", ">Score", ">Elo"]);
    for (title, pairing) in pairings(sections) {
        let names = [title.to_owned(), pairing.agent.clone(), pairing.opponent.clone()];
        let figures = [dashed(pairing.tally), percent_with_interval(pairing.score), elo_with_interval(pairing.elo)];
        table.row(names.into_iter().chain(figures));
    }
    table
}

/// Each pairing, with its section's title.
pub fn pairings<'a>(sections: &[Section<'a>]) -> impl Iterator<Item = (&'a str, &'a PairingResult)> {
    sections.iter().flat_map(|&Section { title, pairings, .. }| pairings.iter().map(move |pairing| (title, pairing)))
}

/// Where the ratings of a tournament say less than they seem to.
pub fn notes(sections: &[Section]) -> Vec<String> {
    let note = |applies: fn(&League) -> bool, text: &str| {
        let titles: Vec<&str> =
            sections.iter().filter(|section| applies(section.league)).map(|section| section.title).collect();
        (!titles.is_empty()).then(|| format!("In {}, {text}", listed(titles, "and")))
    };
    let swept = "one agent or a group of them won every game against all the others, or lost every one. The true gap between the two groups may be larger than the ratings show.";
    let apart = "no chain of games links some agents to the rest, so their ratings cannot be compared.";
    [note(|league| league.swept, swept), note(|league| !league.is_connected, apart)].into_iter().flatten().collect()
}

pub fn ratings_chart(sections: &[Section]) -> Chart {
    let scales: Vec<String> = sections.iter().map(|section| scale(section.league)).collect();
    let is_one_scale = scales.iter().all(|scale| *scale == scales[0]);
    let group = |(&Section { title, league, .. }, scale): (&Section, &String)| {
        let rows = league.standings.iter().take(MOST_CHARTED).map(|standing| {
            let Rating { elo, low, high } = standing.rating;
            Interval::new(standing.agent.clone(), [elo, low, high], elo_text(league, elo), palette::BLUE)
        });
        Group { title: title.into(), rows: rows.collect(), axis: (!is_one_scale).then(|| Axis::new(scale, "", &[])) }
    };
    let shared = sections.first().filter(|_| is_one_scale);
    let plot = Intervals {
        groups: sections.iter().zip(&scales).map(group).collect(),
        axis: shared.map(|_| Axis::new(&scales[0], "", &[])),
        reference: shared.map(|section| section.league.anchor.as_ref().map_or(0.0, |anchor| anchor.elo)),
    };
    Chart::new("ratings", "Ratings", "Each dot is a rating, and its line is the 95% interval.", plot)
}

/// `who` heads the rows.
pub fn head_to_head_chart(who: &str, sections: &[Section]) -> Chart {
    let panel = |section: &Section| {
        let (standings, tallies) = (section.league.standings.iter().take(MOST_CHARTED), section.tallies());
        let agents: Vec<&str> = standings.map(|standing| standing.agent.as_str()).collect();
        let cell = |agent, opponent| {
            let percent = whole_percent(*tallies.get(&[agent, opponent])?);
            Some(Cell { figure: format!("{percent}%"), strength: percent / 50.0 - 1.0 })
        };
        let row = |&agent| (String::from(agent), agents.iter().map(|&opponent| cell(agent, opponent)).collect());
        let columns = agents.iter().map(|&agent| agent.to_owned()).collect();
        Panel { title: section.title.into(), columns, rows: agents.iter().map(row).collect() }
    };
    let key = [("0%", -1.0), ("25%", -0.5), ("50%", 0.0), ("75%", 0.5), ("100%", 1.0)]
        .map(|(name, strength)| (name.into(), strength));
    let panels = sections.iter().map(panel).collect();
    let plot = HeatMap { row_axis: who.into(), column_axis: "Opponent".into(), panels, key: key.into() };
    Chart::new("head-to-head", "Head to head", "The score of each row against each column. A draw counts half.", plot)
}

/// Only a clean sweep shows as 0 or 100, and the two sides of a pairing add up to 100.
fn whole_percent(tally: Tally) -> f64 {
    let percent = 100.0 * tally.points() / tally.games() as f64;
    if percent > 0.0 && percent < 100.0 { percent.round_ties_even().clamp(1.0, 99.0) } else { percent }
}

pub fn standings_csv(name: &str, sections: &[Section]) -> Result<File> {
    let mut rows = Rows::headed("variant,agent,games,wins,draws,losses,score,elo,elo_low,elo_high")?;
    for section in sections {
        for Standing { agent, tally, score, rating } in &section.league.standings {
            let elo = [rating.elo, rating.low, rating.high].map(|elo| fixed(elo, 1));
            rows.add((name_cells([section.title, agent]), results(*tally), fixed(*score, 6), elo))?;
        }
    }
    rows.named(name)
}

pub fn pairings_csv(sections: &[Section]) -> Result<File> {
    let mut rows = Rows::headed(
        "variant,agent,opponent,games,wins,draws,losses,score,score_low,score_high,elo,elo_low,elo_high,elo_error,nelo,nelo_error,los,copies,\
         pairs_0,pairs_1,pairs_2,pairs_3,pairs_4",
    )?;
    for (title, pairing) in pairings(sections) {
        let Performance { elo_error, normalised_elo, normalised_error, los } = pairing.performance;
        let names = name_cells([title, &pairing.agent, &pairing.opponent]);
        let estimates = [columns(pairing.score, 6), columns(pairing.elo, 1)];
        let performance = [elo_error, normalised_elo, normalised_error].map(|elo| fixed(elo, 1));
        rows.add((
            names,
            results(pairing.tally),
            estimates,
            performance,
            fixed(los, 4),
            pairing.copies,
            pairing.pentanomial,
        ))?;
    }
    rows.named("pairings.csv")
}

pub fn standings_json(sections: &[Section]) -> Value {
    let row = |title: &str, Standing { agent, tally, score, rating }: &Standing| {
        let figures = json!({ "score": score, "elo": rating.elo, "elo_low": rating.low, "elo_high": rating.high });
        merged([json!({ "variant": title, "agent": agent }), results_json(*tally), figures])
    };
    sections
        .iter()
        .flat_map(|section| section.league.standings.iter().map(|standing| row(section.title, standing)))
        .collect()
}

pub fn pairings_json(sections: &[Section]) -> Value {
    let row = |(title, pairing): (&str, &PairingResult)| {
        let names = json!({ "variant": title, "agent": pairing.agent, "opponent": pairing.opponent });
        let series = (!pairing.series.is_empty()).then(|| results_json(pairing.series_tally));
        let rest = json!({
            "los": pairing.performance.los, "copies": pairing.copies, "series": series, "pentanomial": pairing.pentanomial,
        });
        let (score, elo) = (named_interval("score", pairing.score), named_interval("elo", pairing.elo));
        merged([names, results_json(pairing.tally), score, elo, rest])
    };
    pairings(sections).map(row).collect()
}

/// An estimate as `name`, `name_low` and `name_high`.
pub fn named_interval(name: &str, estimate: Estimate) -> Value {
    json!({ name: estimate.value, format!("{name}_low"): estimate.low, format!("{name}_high"): estimate.high })
}

pub fn results_json(tally: Tally) -> Value {
    json!({ "games": tally.games(), "wins": tally.wins, "draws": tally.draws, "losses": tally.losses })
}
