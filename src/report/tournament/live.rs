//! The standings of a tournament while it is played.

use itertools::Itertools;

use crate::lab::aggregate::{PairingResult, Pool, Scoreboard};
use crate::lab::spec::Spec;
use crate::report::Table;
use crate::report::format::{elo_with_interval, signed};
use crate::report::ratings::{self, dashed};
use crate::support::stats::sprt::Sprt;
use crate::support::text::{counted, printable, shortened};

/// More would not fit a small terminal, or one line of a log.
const MOST_ROWS: usize = 12;
const MOST_IN_A_LINE: usize = 4;
const GAUGE_WIDTH: usize = 40;

pub struct LiveReport<'a> {
    spec: &'a Spec,
    games: u64,
    pool: Pool,
}

impl<'a> LiveReport<'a> {
    pub fn new(spec: &'a Spec, scoreboard: &Scoreboard) -> Self {
        Self { spec, games: scoreboard.games, pool: scoreboard.pool(&spec.player_names(), spec.anchor()) }
    }

    /// Those of a match or of a gauntlet's challengers. Any other tournament shows its standings.
    fn pairings(&self) -> Vec<&PairingResult> {
        let challengers = self.spec.challengers();
        let shown = &self.spec.players[..if self.spec.players.len() == 2 { 1 } else { challengers }];
        let is_shown = |pairing: &&PairingResult| shown.iter().any(|player| player.name == pairing.agent);
        self.pool.pairings.iter().filter(is_shown).filter(|_| self.spec.has_ratings()).collect()
    }

    fn llr(&self) -> Option<(Sprt, f64)> {
        let (sprt, pairing) = self.spec.sprt().zip(self.pool.pairings.first())?;
        Some((sprt, sprt.llr(&pairing.pentanomial.map(|pairs| pairs as f64))))
    }

    /// For a terminal, which draws it again in place.
    pub fn panel(&self) -> String {
        let (pairings, league) = (self.pairings(), &self.pool.league);
        let (mut table, rows) = match pairings.len() {
            0 => (ratings::standings_table("Agent", league), league.standings.len()),
            rows => (Table::new(&["Agent", "Opponent", ">Won–drawn–lost", ">Elo ahead", "Pairs, lost to won"]), rows),
        };
        for pairing in pairings {
            let names = [&pairing.agent, &pairing.opponent].map(|name| shortened(name, 24));
            table.row(names.into_iter().chain([
                dashed(pairing.tally),
                elo_with_interval(pairing.elo),
                self.pairs(pairing),
            ]));
        }
        table.rows.truncate(MOST_ROWS);
        let rest = (rows > MOST_ROWS).then(|| format!("and {} more", rows - MOST_ROWS));
        let table = self.spec.has_ratings().then(|| table.to_string());
        table.into_iter().chain(rest).chain(self.llr().map(gauge)).join("\n")
    }

    /// For a log.
    pub fn line(&self) -> String {
        let (pairings, league) = (self.pairings(), &self.pool.league);
        let of_pairing = |pairing: &&PairingResult| {
            let (tally, elo) = (dashed(pairing.tally), elo_with_interval(pairing.elo));
            format!("{} against {} {tally}, Elo {elo}, pairs {}", pairing.agent, pairing.opponent, self.pairs(pairing))
        };
        let standings =
            league.standings.iter().filter(|_| pairings.is_empty() && self.spec.has_ratings()).map(|standing| {
                let (elo, interval) =
                    (ratings::elo_text(league, standing.rating.elo), ratings::interval_text(league, standing));
                format!("{} {}, Elo {elo} ({interval})", standing.agent, dashed(standing.tally))
            });
        let results = pairings.iter().map(of_pairing).chain(standings).take(MOST_IN_A_LINE);
        let test = self.llr().map(|(sprt, llr)| {
            let [lower, upper] = sprt.bounds();
            format!("LLR {llr:.2} ({lower:.2}, {upper:.2})")
        });
        printable(&[counted(self.games, "game")].into_iter().chain(results).chain(test).join("; ")).into_owned()
    }

    fn pairs(&self, pairing: &PairingResult) -> String {
        if self.spec.best_of.is_some() { "–".into() } else { format!("{:?}", pairing.pentanomial) }
    }
}

/// `LLR +1.20  H0 -2.94 [------|---o--] +2.94 H1`
fn gauge((sprt, llr): (Sprt, f64)) -> String {
    let [lower, upper] = sprt.bounds();
    let place =
        |value: f64| (((value - lower) / (upper - lower)).clamp(0.0, 1.0) * GAUGE_WIDTH as f64).round() as usize;
    let mark = |at: usize| {
        [(llr, 'o'), (0.0, '|')].into_iter().find(|&(value, _)| place(value) == at).map_or('-', |(_, mark)| mark)
    };
    let track: String = (0..=GAUGE_WIDTH).map(mark).collect();
    format!("LLR {}  H0 {} [{track}] {} H1", signed(llr, 2), signed(lower, 2), signed(upper, 2))
}
