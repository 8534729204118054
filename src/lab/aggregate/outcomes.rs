//! What the games of one variant look like, whoever played them.

use std::collections::BTreeMap;

use crate::game::board::{Position, Wide, Word};
use crate::game::history::Termination;
use crate::game::notation::move_text;
use crate::game::rules::Goal;
use crate::lab::record::{Grounds, Record, Winner};
use crate::support::stats::{Estimate, Sample};

#[derive(Clone, Debug)]
pub struct Outcomes {
    pub games: u64,
    pub first_wins: u64,
    pub second_wins: u64,
    /// Drawn games, but for those that were stopped at the ply cap.
    pub rule_draws: u64,
    terminations: BTreeMap<Termination, u64>,
    /// The adjudicated games, for each of the [`Grounds`].
    pub adjudications: [u64; 3],
    pub draw_rate: Estimate,
    pub first_score: Estimate,
    pub plies: Estimate,
    pub lengths: Lengths,
    /// By ply, the mean pieces on the board in the games still going, while a tenth of them are.
    pub pieces_over_time: Vec<f64>,
    pub highlights: Vec<Highlight>,
}

impl Outcomes {
    pub fn ended_by(&self, termination: Termination) -> u64 {
        self.terminations.get(&termination).copied().unwrap_or(0)
    }

    /// With its counts in the proportions of a better estimate of the won games and of the first player's score.
    pub fn reweighted(mut self, decisive_rate: f64, first_score: f64) -> Self {
        let (games, won) = (self.games as f64, (self.first_wins + self.second_wins) as f64);
        let factors = [decisive_rate * games / won.max(1.0), (1.0 - decisive_rate) * games / (games - won).max(1.0)];
        let scaled = |count: u64, is_draw: bool| (count as f64 * factors[usize::from(is_draw)]).round() as u64;
        self.terminations.iter_mut().for_each(|(how, count)| *count = scaled(*count, how.is_draw()));
        self.rule_draws = scaled(self.rule_draws, true);
        [self.first_wins, self.second_wins] = [first_score, 1.0 - first_score]
            .map(|score| ((score - (1.0 - decisive_rate) / 2.0) * games).round() as u64);
        self
    }
}

/// In plies. Each pair is a low end and a high one.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub median: usize,
    pub middle_half: [usize; 2],
    pub nine_in_ten: [usize; 2],
    pub all: [usize; 2],
}

/// Sums over the games of one cluster.
#[derive(Clone, Copy, Debug, Default)]
struct Cluster {
    games: f64,
    rule_draws: f64,
    first_points: f64,
    plies: f64,
}

/// Running sums, from which [`Outcomes`] follow.
#[derive(Clone, Debug, Default)]
pub struct OutcomeSums {
    pub games: u64,
    /// Wins by seat.
    pub wins: [u64; 2],
    pub terminations: BTreeMap<Termination, u64>,
    adjudications: [u64; 3],
    /// Drawn games, but for those that were stopped at the ply cap.
    pub draw_rate: Sample,
    pub first_score: Sample,
    pub plies: Sample,
    highlights: Highlights,
    /// Games by their length in plies.
    lengths: Vec<u64>,
    /// By ply, the change in the pieces on the boards of all the games still going.
    piece_changes: Vec<i64>,
    pending: Cluster,
}

impl OutcomeSums {
    /// Adds a game to the current cluster.
    pub fn add(&mut self, record: &Record, material: &Material, goal: Goal) {
        self.games += 1;
        *self.terminations.entry(record.termination).or_default() += 1;
        record.adjudication.iter().for_each(|&grounds: &Grounds| self.adjudications[grounds as usize] += 1);
        if record.winner != Winner::Draw {
            self.wins[record.winner as usize] += 1;
        }
        let plies = record.plies as usize;
        if self.lengths.len() <= plies {
            self.lengths.resize(plies + 1, 0);
            self.piece_changes.resize(plies + 2, 0);
        }
        self.lengths[plies] += 1;
        let [first, second] = material.start;
        let mut left = i64::from(first + second);
        self.piece_changes[0] += left;
        // The first player's lead in pieces, and the least and most that it was once an exchange had ended.
        let mut lead = first - second;
        let (mut least, mut most, mut sign) = (0, 0, 1);
        let losses = material.losses.iter().map(|&lost| i32::from(lost));
        for (change, lost) in self.piece_changes[1..=plies].iter_mut().zip(losses) {
            *change -= i64::from(lost);
            left -= i64::from(lost);
            let settled = if lost == 0 { lead } else { 0 };
            (least, most, lead, sign) = (least.min(settled), most.max(settled), lead + sign * lost, -sign);
        }
        self.highlights.add(record, if goal == Goal::Giveaway { [most, -least] } else { [-least, most] });
        self.piece_changes[plies + 1] -= left;
        self.pending.games += 1.0;
        self.pending.rule_draws += f64::from(u8::from(record.is_rule_draw()));
        self.pending.first_points += record.winner.half_points(0) as f64 / 2.0;
        self.pending.plies += f64::from(record.plies);
    }

    /// Closes the cluster: the games added since the last call, which share an opening.
    pub fn end_cluster(&mut self, is_copy: bool) {
        let Cluster { games, rule_draws, first_points, plies } = std::mem::take(&mut self.pending);
        self.draw_rate.add(rule_draws, games, is_copy);
        self.first_score.add(first_points, games, is_copy);
        self.plies.add(plies, games, is_copy);
    }

    pub fn outcomes(&self) -> Outcomes {
        let span = |shares: [f64; 2]| shares.map(|share| self.length_quantile(share));
        Outcomes {
            games: self.games,
            first_wins: self.wins[Winner::First as usize],
            second_wins: self.wins[Winner::Second as usize],
            rule_draws: self.draw_rate.total() as u64,
            terminations: self.terminations.clone(),
            adjudications: self.adjudications,
            draw_rate: self.draw_rate.share(),
            first_score: self.first_score.share(),
            plies: self.plies.average(),
            lengths: Lengths {
                median: self.length_quantile(0.5),
                middle_half: span([0.25, 0.75]),
                nine_in_ten: span([0.05, 0.95]),
                all: span([0.0, 1.0]),
            },
            pieces_over_time: self.pieces_over_time(),
            highlights: self.highlights.games(),
        }
    }

    /// The length that at least `share` of the games do not exceed.
    fn length_quantile(&self, share: f64) -> usize {
        let mut so_far = 0;
        let reached = |games: &u64| {
            so_far += games;
            so_far as f64 >= (share * self.games as f64).max(1.0)
        };
        self.lengths.iter().position(reached).unwrap_or(0)
    }

    fn pieces_over_time(&self) -> Vec<f64> {
        let (mut pieces, mut going) = (0, self.games);
        let mean = |(change, ending): (&i64, &u64)| {
            pieces += change;
            let mean = (10 * going >= self.games).then(|| pieces as f64 / going as f64);
            going -= ending;
            mean
        };
        self.piece_changes.iter().zip(&self.lengths).map_while(mean).collect()
    }
}

/// How the material changes in the course of a game.
pub struct Material {
    /// The pieces of the first player and of the second at the start.
    start: [i32; 2],
    /// For each ply, the pieces that the opponent lost, less any that it got back.
    losses: Vec<i16>,
}

impl Material {
    /// `moves` are those of a record.
    pub fn of(start: &Position<Wide>, moves: &str) -> Self {
        Self { start: [start.own, start.enemy].map(|pieces| pieces.count() as i32), losses: move_text::losses(moves) }
    }
}

/// A game that a report shows.
#[derive(Clone, Debug)]
pub struct Highlight {
    pub title: String,
    pub record: Record<'static>,
}

/// Picks a few telling games from a stream.
#[derive(Clone, Debug, Default)]
struct Highlights {
    shortest_win: Option<Record<'static>>,
    /// With how many pieces the winner was behind.
    comeback: Option<(i32, Record<'static>)>,
    /// By length, how many draws there were and the first of them.
    draws: BTreeMap<u32, (u64, Record<'static>)>,
}

impl Highlights {
    /// `deficits` is how far each seat ever trailed.
    fn add(&mut self, record: &Record, deficits: [i32; 2]) {
        if record.is_rule_draw() {
            self.draws.entry(record.plies).or_insert_with(|| (0, record.to_static())).0 += 1;
        }
        if record.winner == Winner::Draw || record.termination.is_forfeit() {
            return;
        }
        if self.shortest_win.as_ref().is_none_or(|shortest| record.plies < shortest.plies) {
            self.shortest_win = Some(record.to_static());
        }
        let deficit = deficits[record.winner as usize];
        if deficit > self.comeback.as_ref().map_or(0, |(biggest, _)| *biggest) {
            self.comeback = Some((deficit, record.to_static()));
        }
    }

    fn games(&self) -> Vec<Highlight> {
        let (total, mut so_far) = (self.draws.values().map(|(count, _)| count).sum::<u64>(), 0);
        let median = self.draws.values().find(|(count, _)| {
            so_far += count;
            2 * so_far >= total
        });
        let shown = |title: &str, record: &Record<'static>| Highlight { title: title.into(), record: record.clone() };
        let shortest = self.shortest_win.iter().map(|game| shown("shortest win", game));
        let comeback =
            self.comeback.iter().map(|(by, game)| shown(&format!("biggest comeback, from {by} behind"), game));
        let draw = median.map(|(_, game)| shown("a typical draw", game));
        shortest.chain(comeback).chain(draw).collect()
    }
}
