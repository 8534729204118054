//! Maximum-likelihood ratings for a pool, under the Bradley–Terry model with a draw as half a win.
//!
//! Intervals come from the profile likelihood, so they stay honest near a 100% score. Their
//! threshold is scaled by the variance seen between pairs of games, not that of coin flips.

use super::elo::ELO_PER_LOGIT;
use super::matrix::{Factored, dot};
use super::{ALPHA, Sample, critical_value, logistic};

/// A weak ridge penalty, which fixes the mean there and keeps a disconnected pool solvable.
const RIDGE: f64 = 1e-7;
/// No interval reaches further than this from its rating, in log-odds: 2,000 Elo.
const MAX_REACH: f64 = 2000.0 / ELO_PER_LOGIT;
/// A profile costs dozens of fits, so a larger pool gets intervals from the curvature at the maximum.
const MOST_PROFILED: usize = 100;

/// The points that `players[0]` took from `players[1]`.
pub struct Encounter {
    pub players: [usize; 2],
    pub points: Sample,
}

/// Elo against the anchor, or else the mean of the pool, with its 95% interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rating {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Ratings {
    pub players: Vec<Rating>,
    /// Whether some gap is only a lower bound, because one group won every game against the rest.
    pub swept: bool,
}

/// With an `anchor`, each rating and its interval are those of the difference from that player.
pub fn fit(players: usize, encounters: &[Encounter], anchor: Option<usize>) -> Ratings {
    let (model, swept) = Model::of(players, encounters);
    let best = model.maximise(vec![0.0; players], None);
    let curvature = model.slope_and_curvature(&best).1;
    let rating = |player: usize| {
        if anchor == Some(player) {
            return Rating::default();
        }
        let indicator = |one: usize, other: usize| f64::from(u8::from(one == other));
        let reference = |other: usize| anchor.map_or(1.0 / players as f64, |anchor| indicator(anchor, other));
        let contrast: Vec<f64> = (0..players).map(|other| indicator(player, other) - reference(other)).collect();
        let response = curvature.solve(&contrast);
        let (variance, freedom) = model.sandwich(encounters, &best, &response);
        let assumed = dot(&contrast, &response);
        let threshold =
            critical_value(ALPHA, freedom) * if variance > 0.0 { (variance / assumed).sqrt().max(0.05) } else { 1.0 };
        let centre = dot(&contrast, &best);
        let reach = |sign: f64| match players {
            ..=MOST_PROFILED => model.reach(&best, &contrast, &response, sign, threshold),
            _ => (threshold * assumed.sqrt()).min(MAX_REACH),
        };
        let end = |sign: f64| ELO_PER_LOGIT * (centre + sign * reach(sign));
        Rating { elo: ELO_PER_LOGIT * centre, low: end(-1.0), high: end(1.0) }
    };
    let players = if players < 2 { vec![Rating::default(); players] } else { (0..players).map(rating).collect() };
    Ratings { players, swept }
}

/// The ratings against the mean alone, which is much quicker than [`fit`].
pub fn elos(players: usize, encounters: &[Encounter]) -> Vec<f64> {
    let strengths = Model::of(players, encounters).0.maximise(vec![0.0; players], None);
    strengths.into_iter().map(|strength| ELO_PER_LOGIT * strength).collect()
}

/// For each player, the first of those to whom a chain of `meetings` links it. Ratings compare only within such a group.
pub fn groups(players: usize, meetings: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..players).collect();
    for [a, b] in meetings {
        let (kept, merged) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
        if kept != merged {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    groups
}

/// Whether a chain of players, each of whom scored against the next, leads from one to another.
fn scored_against(players: usize, encounters: &[Encounter]) -> Vec<Vec<bool>> {
    let mut reaches = vec![vec![false; players]; players];
    for &Encounter { players: [a, b], points } in encounters {
        reaches[a][b] |= points.total() > 0.0;
        reaches[b][a] |= points.total() < points.weight();
    }
    for via in 0..players {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reached, onward)| *reached |= onward);
        }
    }
    reaches
}

struct Edge {
    players: [usize; 2],
    points: f64,
    games: f64,
}

impl Edge {
    fn gap(&self, strengths: &[f64]) -> f64 {
        strengths[self.players[0]] - strengths[self.players[1]]
    }
}

struct Model {
    players: usize,
    edges: Vec<Edge>,
}

impl Model {
    /// Also whether any result is one-sided.
    fn of(players: usize, encounters: &[Encounter]) -> (Self, bool) {
        let reaches = scored_against(players, encounters);
        let one_sided = |&Encounter { players: [a, b], .. }: &Encounter| !(reaches[a][b] && reaches[b][a]);
        let edge = |encounter: &Encounter| {
            // The likelihood of a one-sided result has no maximum, so it gets one drawn game.
            let draw = f64::from(u8::from(one_sided(encounter)));
            Edge {
                players: encounter.players,
                points: encounter.points.total() + draw / 2.0,
                games: encounter.points.weight() + draw,
            }
        };
        (Self { players, edges: encounters.iter().map(edge).collect() }, encounters.iter().any(one_sided))
    }

    fn log_likelihood(&self, strengths: &[f64]) -> f64 {
        let softplus = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
        let term = |edge: &Edge| edge.points * edge.gap(strengths) - edge.games * softplus(edge.gap(strengths));
        self.edges.iter().map(term).sum::<f64>() - RIDGE / 2.0 * dot(strengths, strengths)
    }

    fn slope_and_curvature(&self, strengths: &[f64]) -> (Vec<f64>, Factored) {
        let mut slope: Vec<f64> = strengths.iter().map(|strength| -RIDGE * strength).collect();
        // Adding a constant constrains only the mean rating, which no result depends on.
        let mut curvature = vec![vec![1.0; self.players]; self.players];
        (0..self.players).for_each(|player| curvature[player][player] += RIDGE);
        for edge in &self.edges {
            let ([a, b], expected) = (edge.players, logistic(edge.gap(strengths)));
            let (surplus, information) =
                (edge.points - edge.games * expected, edge.games * expected * (1.0 - expected));
            slope[a] += surplus;
            slope[b] -= surplus;
            curvature[a][a] += information;
            curvature[b][b] += information;
            curvature[a.max(b)][a.min(b)] -= information;
        }
        (slope, Factored::new(curvature))
    }

    /// Newton's method with step halving. `held` is a contrast whose value must not change.
    fn maximise(&self, mut strengths: Vec<f64>, held: Option<&[f64]>) -> Vec<f64> {
        for _ in 0..100 {
            let (slope, curvature) = self.slope_and_curvature(&strengths);
            let mut step = curvature.solve(&slope);
            if let Some(contrast) = held {
                let response = curvature.solve(contrast);
                step = moved(&step, &response, -dot(contrast, &step) / dot(contrast, &response));
            }
            let here = self.log_likelihood(&strengths);
            let mut tries = (0..30).map(|halvings| moved(&strengths, &step, 0.5f64.powi(halvings)));
            let Some(better) = tries.find(|tried| self.log_likelihood(tried) >= here) else { break };
            strengths = better;
            if dot(&slope, &step) < 1e-9 {
                break;
            }
        }
        strengths
    }

    /// The variance of the contrast with this `response`, and its degrees of freedom.
    fn sandwich(&self, encounters: &[Encounter], best: &[f64], response: &[f64]) -> (f64, f64) {
        let (mut variance, mut spread) = (0.0, 0.0);
        for (edge, Encounter { points, .. }) in self.edges.iter().zip(encounters) {
            let coin = |p: f64| p * (1.0 - p);
            let (clusters, size) = (points.evidence(), points.cluster_size());
            // The dispersion: a cluster's variance over the binomial one, shrunk towards 1 by one pseudo-observation.
            let dispersion = (clusters * points.variance() + 0.25) / ((clusters - 1.0) * coin(points.mean()) + 0.25);
            let flip = coin(logistic(edge.gap(best))).max(coin(points.mean()));
            let copies = points.weight() / (size * clusters);
            let part = edge.gap(response).powi(2) * edge.games * flip * dispersion.min(1.0) * size * copies;
            variance += part;
            spread += part * part / clusters;
        }
        (variance, if spread > 0.0 { variance * variance / spread } else { 1.0 })
    }

    /// How far the contrast can move towards `sign` before the root of the deviance is `threshold`.
    fn reach(&self, best: &[f64], contrast: &[f64], response: &[f64], sign: f64, threshold: f64) -> f64 {
        let (peak, assumed) = (self.log_likelihood(best), dot(contrast, response));
        let (mut near, mut far) = (0.0, MAX_REACH);
        let mut reach = (threshold * assumed.sqrt()).min(MAX_REACH);
        for _ in 0..40 {
            let profiled = self.maximise(moved(best, response, sign * reach / assumed), Some(contrast));
            let root = (2.0 * (peak - self.log_likelihood(&profiled))).max(1e-18).sqrt();
            *(if root < threshold { &mut near } else { &mut far }) = reach;
            if (root / threshold - 1.0).abs() < 1e-4 || far - near < 1e-5 {
                break;
            }
            // The root of the deviance is nearly proportional to the distance.
            let guess = reach * threshold / root;
            reach = if near < guess && guess < far { guess } else { near.midpoint(far) };
        }
        reach
    }
}

fn moved(from: &[f64], direction: &[f64], distance: f64) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + distance * direction).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Seed;

    fn encounter(players: [usize; 2], pairs: impl IntoIterator<Item = f64>) -> Encounter {
        let mut points = Sample::default();
        pairs.into_iter().for_each(|pair| points.add(pair, 2.0, false));
        Encounter { players, points }
    }

    #[test]
    fn two_players_are_as_far_apart_as_their_score_says() {
        let ratings = fit(2, &[encounter([0, 1], [2.0, 1.0].repeat(50))], None);
        assert!((ratings.players[0].elo - ratings.players[1].elo - 190.85).abs() < 0.01);
        assert!(!ratings.swept);
    }

    #[test]
    fn an_anchor_has_no_interval_and_the_other_gets_that_of_the_whole_difference() {
        let games = [encounter([0, 1], [2.0, 1.0].repeat(50))];
        let [free, anchored] = [None, Some(1)].map(|anchor| fit(2, &games, anchor).players);
        assert_eq!([anchored[1].elo, anchored[1].low, anchored[1].high], [0.0; 3]);
        assert!((anchored[0].low - 2.0 * free[0].low).abs() < 0.1 && (anchored[0].elo - 190.85).abs() < 0.01);
    }

    #[test]
    fn a_clean_sweep_is_finite_and_significant() {
        let Ratings { players, swept } = fit(2, &[encounter([0, 1], [2.0; 100])], None);
        assert!(swept && players[0].high.is_finite());
        assert!(200.0 < players[0].low && players[0].low < players[0].elo && players[0].elo < players[0].high);
    }

    #[test]
    fn one_pair_proves_nothing() {
        for points in [0.0, 1.0, 2.0] {
            let rating = fit(2, &[encounter([0, 1], [points])], None).players[0];
            assert!(rating.low < -100.0 && rating.high > 100.0, "{rating:?}");
        }
    }

    #[test]
    fn intervals_cover_the_true_ratings() {
        let truth = [-250.0, -20.0, 30.0, 240.0];
        let mut rng = Seed(3).rng();
        let mut covered = 0;
        for _ in 0..250 {
            let mut encounters = Vec::new();
            for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
                let score = logistic((truth[a] - truth[b]) / ELO_PER_LOGIT);
                let draws = score.min(1.0 - score);
                let mut game = || {
                    if rng.chance(draws) {
                        0.5
                    } else {
                        f64::from(u8::from(rng.chance((score - draws / 2.0) / (1.0 - draws))))
                    }
                };
                encounters.push(encounter([a, b], (0..40).map(|_| game() + game())));
            }
            let ratings = fit(4, &encounters, None).players;
            covered +=
                ratings.iter().zip(truth).filter(|(rating, truth)| (rating.low..=rating.high).contains(truth)).count();
        }
        assert!((935..=980).contains(&covered), "{covered} of 1,000");
    }
}
