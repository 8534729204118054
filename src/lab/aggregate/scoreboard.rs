//! The results between each two players, whatever the variant. It gives the ratings across variants, their course
//! over a run, the live standings, and the ratings of recorded games.

use std::collections::{BTreeMap, BTreeSet};

use super::standings::{League, PairingResult, PairingSums, Series, Tally};
use crate::lab::spec::Anchor;
use crate::support::stats::elo;
use crate::support::stats::ratings::{self, Encounter, Rating};

#[derive(Clone, Debug, Default)]
pub struct Scoreboard {
    pub games: u64,
    /// By the two players' indices, and for the lower one.
    encounters: BTreeMap<[usize; 2], PairingSums>,
}

/// Players who are rated together.
#[derive(Clone, Debug)]
pub struct Pool {
    pub league: League,
    pub pairings: Vec<PairingResult>,
}

/// One agent's rating after each of some numbers of games.
#[derive(Clone, Debug)]
pub struct RatingHistory {
    pub agent: String,
    pub points: Vec<(u64, Rating)>,
}

impl Scoreboard {
    /// Adds games that are one observation, such as a pair. `tally` is for the first of the `players`.
    pub fn add(&mut self, [a, b]: [usize; 2], tally: Tally, is_copy: bool) {
        let tally = if a <= b { tally } else { tally.reversed() };
        let sums = self.encounters.entry([a.min(b), a.max(b)]).or_default();
        sums.tally += tally;
        sums.add_round(Series { tally, ..Series::default() }, None, is_copy);
        self.games += tally.games();
    }

    /// Those who have played, in order.
    pub fn players(&self) -> Vec<usize> {
        self.encounters.keys().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each encounter, with its players as indices into `players`.
    fn among<'a>(&'a self, players: &[usize]) -> Vec<([usize; 2], &'a PairingSums)> {
        let place = |player: usize| players.partition_point(|&other| other < player);
        self.encounters.iter().map(|(pair, sums)| (pair.map(place), sums)).collect()
    }

    pub fn pool(&self, names: &[&str], anchor: Option<&Anchor>) -> Pool {
        let players = self.players();
        let playing: Vec<&str> = players.iter().map(|&player| names[player]).collect();
        let pairings = self.encounters.iter().map(|(pair, sums)| sums.named(pair.map(|player| names[player])));
        Pool { league: League::new(&playing, &self.among(&players), anchor), pairings: pairings.collect() }
    }

    /// Its parts between which no game was played.
    pub fn groups(&self) -> Vec<Self> {
        let players = self.players().last().map_or(0, |last| last + 1);
        let (groups, mut parts) = (ratings::groups(players, self.encounters.keys().copied()), BTreeMap::new());
        for (&pair, sums) in &self.encounters {
            let part: &mut Self = parts.entry(groups[pair[0]]).or_default();
            part.games += sums.tally.games();
            part.encounters.insert(pair, sums.clone());
        }
        parts.into_values().collect()
    }

    /// The ratings of those who have played, with no intervals. None until games link them all, and the anchor.
    fn elos(&self, anchor: Option<(usize, f64)>) -> Option<Vec<(usize, f64)>> {
        let players = self.players();
        let encounter = |(players, sums): ([usize; 2], &PairingSums)| Encounter { players, points: sums.points };
        let encounters: Vec<Encounter> = self.among(&players).into_iter().map(encounter).collect();
        let elos = (self.groups().len() == 1).then(|| ratings::elos(players.len(), &encounters))?;
        let shift = anchor.map_or(Some(0.0), |(player, elo)| Some(elo - elos[players.binary_search(&player).ok()?]))?;
        Some(players.into_iter().zip(elos).map(|(player, elo)| (player, elo + shift)).collect())
    }
}

/// The ratings at each of `stages`. Two agents have one history, which is the first one's lead with its interval.
pub fn histories(stages: &[&Scoreboard], names: &[&str], anchor: Option<&Anchor>) -> Vec<RatingHistory> {
    let mut histories: Vec<RatingHistory> =
        names.iter().map(|&name| RatingHistory { agent: name.to_owned(), points: Vec::new() }).collect();
    let anchor = anchor.and_then(|anchor| Some((names.iter().position(|&name| name == anchor.agent)?, anchor.elo)));
    for stage in stages {
        if let Some(sums) = stage.encounters.get(&[0, 1]).filter(|_| names.len() == 2) {
            let [elo, low, high] = elo::estimate(&sums.points).value_and_ends();
            histories[0].points.push((stage.games, Rating { elo, low, high }));
            continue;
        }
        for (player, elo) in stage.elos(anchor).unwrap_or_default() {
            histories[player].points.push((stage.games, Rating { elo, low: elo, high: elo }));
        }
    }
    histories.retain(|history| !history.points.is_empty());
    histories
}
