//! The Swiss system: each round pairs agents with like scores who have not met.

use itertools::Itertools;
use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use super::rounds::{Course, Match, Placing, pairing};
use crate::lab::aggregate::{Aggregator, Tally};
use crate::lab::plan::{Pairing, Plan};

/// A search that looks ahead to later rounds gives up after so many steps.
const MAX_STEPS: u32 = 200_000;

pub fn survey(plan: &Plan, statistics: &Aggregator, variant: usize) -> (Course, Vec<(Pairing, u64)>) {
    let (spec, players, mut matches) = (&plan.spec, plan.spec.players.len(), Vec::new());
    let entries = plan.entries.iter().filter(|entry| entry.pairing.variant == variant);
    for (round, entries) in &entries.chunk_by(|entry| entry.tournament_round) {
        let paired = entries.map(|entry| Match::of(plan, statistics, round, entry.pairing)).collect_vec();
        let is_paired = |player| paired.iter().any(|played| played.player == player || played.opponent == Some(player));
        let byes = (0..players).filter(|&player| !is_paired(player)).map(|player| Match::bye(round, player));
        matches.extend(paired.iter().copied().chain(byes));
    }
    let course =
        Course { variant: spec.variants[variant].id.clone(), table: table(players, &matches), matches, is_over: false };
    if course.matches.iter().any(|played| played.verdict.is_none()) {
        return (course, Vec::new());
    }
    let rounds = spec.tournament().and_then(|tournament| tournament.rounds).unwrap_or(0);
    let next = rounds.checked_sub(course.rounds() + 1).and_then(|later| pair(&course.table, &course.matches, later));
    let games = |players| (pairing(variant, players), spec.size.rounds().unwrap_or(0));
    (Course { is_over: next.is_none(), ..course }, next.into_iter().flatten().map(games).collect())
}

/// By points, then by each tie-break in turn, then by seed. A bye counts as a win against an equal.
fn table(players: usize, matches: &[Match]) -> Vec<Placing> {
    // Each side of each finished match: the player, its opponent, its points and its games.
    let sides = |played: &Match| {
        let points = played.verdict.map(|half_points| half_points as f64 / 2.0);
        let own = points.map(|points| (played.player, played.opponent, points, played.tally));
        let other = points
            .zip(played.opponent)
            .map(|(points, other)| (other, Some(played.player), 1.0 - points, played.tally.reversed()));
        own.into_iter().chain(other)
    };
    let mut table: Vec<Placing> = (0..players).map(|player| Placing { player, ..Placing::default() }).collect();
    let mut games = vec![Tally::default(); players];
    matches.iter().flat_map(sides).for_each(|(player, _, points, _)| table[player].points += points);
    for (player, opponent, points, tally) in matches.iter().flat_map(sides) {
        let strength = table[opponent.unwrap_or(player)].points;
        games[player] += tally;
        let placing = &mut table[player];
        placing.buchholz += strength;
        placing.sonneborn_berger += points * strength;
        placing.score = games[player].points() / games[player].games().max(1) as f64;
        placing.byes += u32::from(opponent.is_none());
    }
    let key = |placing: &Placing| [placing.points, placing.buchholz, placing.sonneborn_berger, placing.score];
    table.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
    table
}

/// The next round, such that so many `later` ones can be paired too, or failing that as many as are found quickly.
fn pair(table: &[Placing], matches: &[Match], later: u32) -> Option<Vec<[usize; 2]>> {
    // An odd field gains a last place, and whoever meets that has the bye. So nobody has two.
    let (players, places) = (table.len(), table.len().next_multiple_of(2));
    let place_of =
        |player: Option<usize>| table.iter().position(|placing| Some(placing.player) == player).unwrap_or(players);
    let everyone = (1u128 << places) - 1;
    let mut unmet: Vec<u128> = (0..places).map(|place| everyone & !(1 << place)).collect();
    for played in matches {
        let [a, b] = [Some(played.player), played.opponent].map(place_of);
        unmet[a] &= !(1 << b);
        unmet[b] &= !(1 << a);
    }
    let found = [later, later.min(1), 0].into_iter().dedup().find_map(|later| {
        let most_steps = if later == 0 { u32::MAX } else { MAX_STEPS };
        let mut search = Search { table, everyone, unmet: unmet.clone(), pairs: Vec::new(), steps: 0, most_steps };
        search.extend(everyone, later).then_some(search.pairs)
    })?;
    let round = found.into_iter().take(places / 2).filter(|pair| !pair.contains(&players)).sorted();
    Some(round.map(|pair| pair.map(|place| table[place].player)).collect())
}

/// Backtracking over places in the table. A set of places is a bit mask.
struct Search<'a> {
    table: &'a [Placing],
    everyone: u128,
    /// For each place, those that it may still meet.
    unmet: Vec<u128>,
    /// Those of the next round, and then of the later ones that show it to be no dead end.
    pairs: Vec<[usize; 2]>,
    steps: u32,
    most_steps: u32,
}

fn places(set: u128) -> impl Iterator<Item = usize> {
    let rest = |set: &u128| Some(set & (set - 1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(set).filter(|&set| set != 0), rest).map(|set| set.trailing_zeros() as usize)
}

impl Search<'_> {
    /// Whether the `unpaired` places of this round can be paired, and then so many `later` rounds.
    fn extend(&mut self, unpaired: u128, later: u32) -> bool {
        let options = |place: &usize| (self.unmet[*place] & unpaired).count_ones();
        let Some(tightest) = places(unpaired).min_by_key(options) else {
            // While each may still meet half of the field, there is always a pairing (Dirac's theorem).
            let is_safe = 2 * (self.unmet[0].count_ones() + 1).saturating_sub(later) >= self.unmet.len() as u32;
            return later == 0 || is_safe || self.extend(self.everyone, later - 1);
        };
        let is_next_round = 2 * self.pairs.len() < self.unmet.len();
        self.steps += if is_next_round { unpaired.count_ones() } else { 1 };
        if is_next_round && !self.can_be_paired(unpaired) {
            return false;
        }
        let (place, partners) = match is_next_round {
            true => self.preferred(unpaired),
            false => (tightest, places(self.unmet[tightest] & unpaired).collect()),
        };
        for partner in partners {
            if self.steps > self.most_steps {
                break;
            }
            self.toggle([place, partner]);
            self.pairs.push([place, partner]);
            if self.extend(unpaired & !(1 << place | 1 << partner), later) {
                return true;
            }
            self.pairs.pop();
            self.toggle([place, partner]);
        }
        false
    }

    /// Whether they have a perfect matching. Without this test, a dead end at the foot of the table is found too late.
    fn can_be_paired(&self, unpaired: u128) -> bool {
        let edges =
            |a: usize| places(self.unmet[a] & unpaired).filter(move |&b| a < b).map(move |b| (a as u32, b as u32));
        let graph = UnGraph::<(), ()>::from_edges(places(unpaired).flat_map(edges));
        2 * maximum_matching(&graph).len() == unpaired.count_ones() as usize
    }

    fn toggle(&mut self, [a, b]: [usize; 2]) {
        self.unmet[a] ^= 1 << b;
        self.unmet[b] ^= 1 << a;
    }

    /// The place to pair next, and its possible partners with the best first. The bye goes to the lowest place. Then
    /// the top half of those with the most points meets their bottom half, and whoever is left over moves down.
    fn preferred(&self, unpaired: u128) -> (usize, Vec<usize>) {
        let (mut order, bye) = (places(unpaired).collect_vec(), self.table.len());
        let place = if order.last() == Some(&bye) {
            order.reverse();
            bye
        } else {
            let top = order[0];
            let equals = order.iter().take_while(|&&other| self.table[other].points == self.table[top].points).count();
            order[..equals].rotate_left(equals / 2);
            top
        };
        (place, order.into_iter().filter(|&other| self.unmet[place] & 1 << other != 0).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::schedule::Decision;
    use crate::support::rng::Seed;

    /// The matches of a whole tournament, whose results `verdict` gives.
    fn played(players: usize, rounds: u32, mut verdict: impl FnMut() -> u64) -> Vec<Match> {
        let mut matches = Vec::new();
        for round in 1..=rounds {
            let pairs = pair(&table(players, &matches), &matches, rounds - round);
            let pairs = pairs.unwrap_or_else(|| panic!("round {round} of {players} players"));
            let idle = (0..players).filter(|player| pairs.iter().all(|pair| !pair.contains(player)));
            matches.extend(idle.map(|player| Match::bye(round, player)));
            matches.extend(pairs.iter().map(|&[a, b]| Match {
                opponent: Some(a.max(b)),
                verdict: Some(verdict()),
                decision: Decision::Games,
                ..Match::bye(round, a.min(b))
            }));
        }
        matches
    }

    #[test]
    fn nobody_meets_an_opponent_or_the_bye_twice_even_if_all_must_meet() {
        let mut rng = Seed(1).rng();
        let full = (2..=14).flat_map(|players: usize| [(players, players.next_multiple_of(2) as u32 - 1); 5]);
        for (players, rounds) in full.chain([(99, 12), (100, 50)]) {
            let matches = played(players, rounds, || rng.below(3) as u64);
            assert!(matches.iter().map(|played| (played.player, played.opponent)).all_unique());
            assert_eq!(matches.len(), players.div_ceil(2) * rounds as usize);
        }
    }

    #[test]
    fn halves_of_a_score_group_meet_and_the_lowest_has_the_bye() {
        let pairs =
            |players| played(players, 2, || 2).iter().map(|played| (played.player, played.opponent)).collect_vec();
        let expected = [(0, 4), (1, 5), (2, 6), (3, 7), (0, 2), (1, 3), (4, 6), (5, 7)];
        assert_eq!(pairs(8), expected.map(|(player, opponent)| (player, Some(opponent))));
        assert_eq!(pairs(5)[..4], [(4, None), (0, Some(2)), (1, Some(3)), (3, None)]);
    }

    #[test]
    fn equal_points_are_ranked_by_the_points_of_the_opponents() {
        let won = |round, player, opponent| Match { opponent: Some(opponent), ..Match::bye(round, player) };
        let table = table(6, &[won(1, 0, 3), won(1, 1, 4), won(1, 2, 5), won(2, 1, 2), won(2, 0, 5), won(2, 3, 4)]);
        let figures =
            table.iter().map(|row| (row.player, row.points, row.buchholz, row.sonneborn_berger)).collect_vec();
        assert_eq!(figures[2..], [(2, 1.0, 2.0, 0.0), (3, 1.0, 2.0, 0.0), (4, 0.0, 3.0, 0.0), (5, 0.0, 3.0, 0.0)]);
        let table = super::table(4, &[won(1, 0, 2), won(1, 1, 3), won(2, 3, 2)]);
        assert_eq!(table.iter().map(|row| row.player).collect_vec(), [1, 3, 0, 2]);
    }
}
