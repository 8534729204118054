//! The nodes that have depth left.

use super::tree::{DECIDED, Node, Search, WON};
use crate::game::board::{KingRun, Position, Word};
use crate::game::engine::{Mode, Steps};
use crate::players::agents::alphabeta::ordering::MovePicker;
use crate::players::agents::alphabeta::table::{Bound, Entry};

impl<W: Word> Search<'_, W> {
    #[inline(always)]
    pub(super) fn visit<M: Mode>(&mut self, mode: M, node: &Node<W>, depth: i32, alpha: i32, beta: i32) -> i32 {
        if let Some(score) = self.known_score(node) {
            return score;
        }
        let (position, start) = (&node.position, self.agent.moves.len());
        // The table is read while the moves are generated.
        let key = self.key(mode, position, depth);
        self.agent.table.prefetch(key);
        let steps = self.engine.generate_up_to_steps(mode, position, &mut self.agent.moves);
        let count = self.agent.moves.len() - start + steps.count();
        let score = if let Some(score) = self.final_score(mode, node, count > 0) {
            score
        } else if count == 1 {
            if steps.any() {
                self.engine.list_steps(position, &steps, &mut self.agent.moves);
            }
            let depth = depth + self.selectivity.forced_extension();
            self.try_move(mode, node, self.agent.moves[start], 0, depth, [alpha, beta])
        } else {
            self.expand(mode, node, key, (start, steps, count), depth, [alpha, beta])
        };
        self.agent.moves.truncate(start);
        score
    }

    /// The table key of the position. A draw counter or a king's run is part of it only near its
    /// limit, so that a limit which is far off leaves the search as it is without one. Under a
    /// countdown every score depends on the counter.
    #[inline(always)]
    fn key<M: Mode>(&self, _: M, position: &Position<W>, depth: i32) -> u64 {
        /// How far past the nominal depth a stored line may reach.
        const MARGIN: u32 = 12;
        let (left, reach) = (self.history.counters().plies_left(), depth as u32 + MARGIN);
        let if_near = |run: KingRun| {
            let moves_left = self.engine.rules().kings.max_run.saturating_sub(run.length.into());
            if 2 * moves_left <= reach { run } else { KingRun::default() }
        };
        let key = match M::USUAL || self.engine.rules().kings.max_run == 0 {
            true => position.repetition_key(),
            false => {
                Position { own_run: if_near(position.own_run), enemy_run: if_near(position.enemy_run), ..*position }
                    .key()
            }
        };
        if left <= reach || self.countdown.is_some() { u64::from(left).hashed(key) } else { key }
    }

    /// Searches the listed moves from `start` on and the `steps`, which are `count` in all, to `depth`.
    #[inline(always)]
    fn expand<M: Mode>(
        &mut self,
        mode: M,
        node: &Node<W>,
        key: u64,
        (start, steps, count): (usize, Steps<W, M>, usize),
        depth: i32,
        [alpha, beta]: [i32; 2],
    ) -> i32 {
        let ply = node.ply;
        let stored = self.agent.table.get(key);
        if let Some(entry) = stored.filter(|entry| i32::from(entry.depth) >= depth) {
            let score = shifted_by(entry.score.into(), -ply);
            match entry.bound {
                Bound::Exact => return score,
                Bound::Lower if score >= beta => return score,
                Bound::Upper if score <= alpha => return score,
                _ => {}
            }
        }
        if beta - alpha == 1
            && beta.abs() < DECIDED
            && let Some((shallow, margin)) = self.selectivity.probcut(depth)
        {
            let found = self.score(mode, node, shallow, beta + margin - 1, beta + margin);
            if found >= beta + margin {
                return if found >= DECIDED { found } else { found - margin };
            }
        }
        let (mut picker, hash_move) =
            (MovePicker::new(start, &self.agent.moves, steps), stored.map(|entry| entry.best.into()));
        picker.rank(self.engine, &node.position, &self.agent.history_table, &mut self.agent.moves, count, hash_move);
        let (mut best, mut best_place) = (-WON - 1, 0);
        for tried in 0..count {
            let place = picker.next(tried);
            let mv = picker.move_at(place, &self.agent.moves);
            let score = self.try_move(mode, node, mv, tried, depth, [alpha.max(best), beta]);
            if self.stopped {
                break;
            }
            if tried == 0 || score > best.max(alpha) {
                best_place = place;
            }
            best = best.max(score);
            if best >= beta {
                for turn in 0..tried {
                    self.agent.history_table.update(
                        &picker.move_at(picker.place_after(turn), &self.agent.moves),
                        false,
                        depth,
                    );
                }
                self.agent.history_table.update(&mv, true, depth);
                break;
            }
        }
        if !self.stopped {
            let bound = if best >= beta {
                Bound::Lower
            } else if best > alpha {
                Bound::Exact
            } else {
                Bound::Upper
            };
            let entry =
                Entry { score: shifted_by(best, ply) as i16, depth: depth as u8, bound, best: best_place as u8 };
            self.agent.table.put(key, entry);
        }
        best
    }
}

/// The table counts a win's distance from its own node, and the search from the root. This converts between them.
#[inline(always)]
fn shifted_by(score: i32, plies: i32) -> i32 {
    if score.abs() >= DECIDED { score + score.signum() * plies } else { score }
}
