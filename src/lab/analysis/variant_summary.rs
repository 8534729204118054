//! What the games of one variant look like, whoever played them.

use std::collections::BTreeMap;

use super::highlights::Highlights;
use crate::game::board::{Position, Wide, Word};
use crate::game::history::Termination;
use crate::game::rules::Goal;
use crate::lab::tournament::{Record, Winner};
use crate::support::stats::Sample;

#[derive(Clone, Debug, Default)]
pub struct VariantSummary {
    pub games: u64,
    /// Wins by seat.
    pub wins: [u64; 2],
    pub terminations: BTreeMap<Termination, u64>,
    /// Games that a rule drew, as opposed to the ply cap.
    pub draw_rate: Sample,
    pub first_score: Sample,
    pub plies: Sample,
    pub highlights: Highlights,
    /// Games by their length in plies.
    lengths: Vec<u64>,
    /// By ply, the change in the pieces on the boards of all the games still going.
    piece_changes: Vec<i64>,
    /// The games, rule draws, first player's points and plies of the cluster being added.
    pending: [f64; 4],
}

impl VariantSummary {
    /// Adds a game that began from `start` to the current cluster.
    pub fn add(&mut self, record: &Record, start: &Position<Wide>, goal: Goal) {
        self.games += 1;
        *self.terminations.entry(record.termination).or_default() += 1;
        if record.winner != Winner::Draw {
            self.wins[record.winner as usize] += 1;
        }
        let plies = record.plies as usize;
        if self.lengths.len() <= plies {
            self.lengths.resize(plies + 1, 0);
            self.piece_changes.resize(plies + 2, 0);
        }
        self.lengths[plies] += 1;
        let mut left = i64::from(start.occupied().count());
        self.piece_changes[0] += left;
        // The first player's lead in pieces, and the least and most that it was once an exchange had ended.
        let mut lead = start.own.count() as i32 - start.enemy.count() as i32;
        let (mut least, mut most, mut sign) = (0, 0, 1);
        for (change, lost) in self.piece_changes[1..=plies].iter_mut().zip(record.losses()) {
            *change -= i64::from(lost);
            left -= i64::from(lost);
            let settled = if lost == 0 { lead } else { 0 };
            (least, most, lead, sign) = (least.min(settled), most.max(settled), lead + sign * lost, -sign);
        }
        self.highlights.add(record, if goal == Goal::Giveaway { [most, -least] } else { [-least, most] });
        self.piece_changes[plies + 1] -= left;
        let game = [
            1.0,
            f64::from(u8::from(record.is_rule_draw())),
            record.winner.half_points(0) as f64 / 2.0,
            record.plies.into(),
        ];
        self.pending.iter_mut().zip(game).for_each(|(sum, value)| *sum += value);
    }

    /// Closes the cluster: the games added since the last call, which share an opening.
    pub fn end_cluster(&mut self, is_copy: bool) {
        let [games, draws, points, plies] = std::mem::take(&mut self.pending);
        self.draw_rate.add(draws, games, is_copy);
        self.first_score.add(points, games, is_copy);
        self.plies.add(plies, games, is_copy);
    }

    pub fn ended_by(&self, termination: Termination) -> u64 {
        self.terminations.get(&termination).copied().unwrap_or(0)
    }

    pub fn rule_draws(&self) -> u64 {
        self.draw_rate.total() as u64
    }

    /// The length that at least `share` of the games do not exceed.
    pub fn length_quantile(&self, share: f64) -> usize {
        let mut so_far = 0;
        let reached = |games: &u64| {
            so_far += games;
            so_far as f64 >= (share * self.games as f64).max(1.0)
        };
        self.lengths.iter().position(reached).unwrap_or(0)
    }

    /// By ply, the mean pieces on the board in the games still going, while a tenth of them are.
    pub fn pieces_over_time(&self) -> Vec<f64> {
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
