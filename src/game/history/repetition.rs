//! Finds earlier occurrences of a position, at a cost that does not grow with the game.

use std::collections::HashMap;

use super::History;
use crate::game::board::Word;
use crate::game::engine::Engine;

/// This many plies are compared one by one. The usual draw rules end a game before it needs more.
const SCANNED_PLIES: usize = 128;
/// Each side must move away and back.
const SHORTEST_CYCLE: usize = 4;

/// The plies that lie too far back to be scanned, by the key of their position.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    plies: HashMap<u64, Vec<usize>>,
    /// The first ply that has not been looked at.
    end: usize,
}

impl Index {
    /// The next move rebuilds the index. Only a long take-back reaches it.
    #[inline(always)]
    pub(super) fn forget_after(&mut self, ply: usize) {
        if self.end > ply.saturating_sub(SHORTEST_CYCLE) {
            *self = Self::default();
        }
    }
}

impl<W: Word> History<W> {
    /// Whether the current position has occurred `times` times, or has occurred before at ply `since` or later.
    #[inline(always)]
    pub fn has_recurred(&self, times: u32, since: usize) -> bool {
        if usize::from(self.counters().repetition_span) < SHORTEST_CYCLE {
            return false;
        }
        let (plies, span) = (self.plies(), self.span());
        if span > SCANNED_PLIES {
            return self.has_recurred_in_long_span(times, since);
        }
        // Where repetition does not draw, nothing before `since` counts.
        let span = if times == 0 { span.min(plies.saturating_sub(since)) } else { span };
        let (position, mut seen) = (self.position(), 1);
        let mut earlier = &self.states[plies - span..=plies];
        // Each round steps back two plies, to the same side's turn.
        earlier = &earlier[..earlier.len().saturating_sub(SHORTEST_CYCLE - 1)];
        while let [before @ .., state, _] = earlier {
            if state.position.repeats(position) {
                seen += 1;
                if seen == times || plies - span + before.len() >= since {
                    return true;
                }
            }
            earlier = before;
        }
        false
    }

    /// Whether some position so far may need only one more occurrence to have stood `times` times.
    pub fn is_near_repetition(&self, times: u32) -> bool {
        let recent = &self.states[self.plies() - self.span()..];
        let has_recurred = |ply: usize| {
            recent[..ply].iter().rev().skip(1).step_by(2).any(|state| state.position.repeats(&recent[ply].position))
        };
        times == 2 || (times > 2 && (recent.len() > SCANNED_PLIES || (0..recent.len()).any(has_recurred)))
    }

    /// How many plies back the current position may have stood.
    #[inline(always)]
    fn span(&self) -> usize {
        usize::from(self.counters().repetition_span).min(self.plies())
    }

    #[cold]
    fn has_recurred_in_long_span(&self, times: u32, since: usize) -> bool {
        let repeats = |&ply: &usize| self.states[ply].position.repeats(self.position());
        (2..).zip(self.candidates(times, since).filter(repeats)).any(|(seen, ply)| seen == times || ply >= since)
    }

    /// The plies at which the current position may have stood in a way that counts, latest first.
    fn candidates(&self, times: u32, since: usize) -> impl Iterator<Item = usize> {
        let (plies, earliest) = (self.plies(), self.plies() - self.span());
        let earliest = if times == 0 { earliest.max(since) } else { earliest };
        let recent = (earliest.max(self.index.end)..(plies + 1).saturating_sub(SHORTEST_CYCLE)).rev().step_by(2);
        let indexed = (earliest < self.index.end).then(|| self.index.plies.get(&self.position().repetition_key()));
        recent.chain(indexed.flatten().into_iter().flatten().rev().copied().take_while(move |&ply| ply >= earliest))
    }

    #[inline(always)]
    pub(super) fn index_distant_plies(&mut self, engine: &Engine<W>) {
        if self.span() > SCANNED_PLIES && engine.rules().draw.repetitions > 0 {
            self.extend_index();
        }
    }

    #[cold]
    fn extend_index(&mut self) {
        let (start, end) = (self.index.end.max(self.plies() - self.span()), self.plies() - SCANNED_PLIES);
        for ply in start..end {
            self.index.plies.entry(self.states[ply].position.repetition_key()).or_default().push(ply);
        }
        self.index.end = self.index.end.max(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;
    use crate::game::engine::MoveList;
    use crate::game::notation::fen;
    use crate::support::rng::Seed;

    /// Kings wander and never capture, with a long take-back now and then. `check` sees every ply.
    fn wander(repetitions: u32, check: impl Fn(&History<u64>)) {
        let overrides = ["capture.compulsory=false".into(), format!("draw.repetitions={repetitions}")];
        let rules = Variant::built_in("english").unwrap().with_overrides(&overrides).unwrap().rules;
        let (engine, mut rng, mut moves) = (Engine::<u64>::new(&rules), Seed(1).rng(), MoveList::default());
        let mut history = History::new(&engine, fen::parse(&rules, "B:WK32:BK1,12").unwrap().cast());
        for step in 1..=4000 {
            moves.clear();
            engine.generate(history.position(), &mut moves);
            moves.retain(|mv| mv.taken.is_empty() && (step % 1501 == 0 || history.position().kings.has(mv.from)));
            if moves.is_empty() {
                history.rewind(history.plies() - 2);
                continue;
            }
            if step % 900 == 0 {
                history.rewind(history.plies() - 125 - step / 900);
                continue;
            }
            history.push(&engine, &moves[rng.below(moves.len())]);
            check(&history);
        }
        assert!(history.plies() > 3000);
    }

    #[test]
    fn a_long_game_finds_every_repetition() {
        for times in [0, 3, 7] {
            wander(times, |history| {
                let repeats = |&ply: &usize| history.position_at(ply).repeats(history.position());
                let earlier: Vec<usize> = (0..history.plies()).filter(repeats).collect();
                for since in [usize::MAX, history.plies().saturating_sub(10), history.plies().saturating_sub(300)] {
                    let is_due = times > 0 && earlier.len() + 1 >= times as usize;
                    assert_eq!(history.has_recurred(times, since), is_due || earlier.iter().any(|&ply| ply >= since));
                }
            });
        }
    }

    #[test]
    fn a_long_game_compares_no_more_positions_than_a_short_one() {
        for times in [0, 3] {
            wander(times, |history| {
                let differs = |&ply: &usize| !history.position_at(ply).repeats(history.position());
                let wasted = history.candidates(times, history.plies().saturating_sub(10)).filter(differs).count();
                assert!(wasted <= SCANNED_PLIES / 2, "{wasted} at ply {}", history.plies());
            });
        }
    }
}
