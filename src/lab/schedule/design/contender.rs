//! How near each candidate seems to the goals, and whether it spoils the game.
//! The nearness only steers the search: no verdict rests on it.

use std::cmp::Ordering;

use itertools::Itertools;

use super::candidate::{Candidate, Change};
use crate::lab::aggregate::Cell;
use crate::lab::metric::{Metric, Unit};
use crate::lab::spec::{Goals, Relation, Want};
use crate::support::stats::Estimate;
use crate::support::text::named_enum;

/// A candidate is clear of a goal, or out of the race, by this many standard errors.
const SURE: f64 = 2.0;
/// The margins by which a candidate misses a goal for which it has no figure.
const NO_FIGURE: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prospect {
    Clear,
    Possible,
    Out,
    Hollow,
}

#[derive(Clone, Debug)]
pub struct Contender {
    pub candidate: Candidate,
    /// Each goal with its figure.
    pub readings: Vec<(Want, Option<Estimate>)>,
    pub flaw: Option<Flaw>,
    /// Of self-play.
    pub games: u64,
}

impl Contender {
    /// The margins by which it misses its goals, together. If it misses none, this is the least room
    /// that it has to spare, as a negative number.
    pub fn miss(&self, errors: f64) -> f64 {
        let (mut total, mut tightest) = (0.0, None);
        for &(want, figure) in &self.readings {
            // Few games cannot show a figure to be within a margin, so a two-sided goal need only be plausible.
            // Most candidates meet it, so one that seems not to is more often unlucky than wrong.
            let is_two_sided = want.relation == Relation::Near;
            let miss = figure.map_or(NO_FIGURE, |figure| {
                want.miss(figure, if is_two_sided { errors.max(0.0) + 1.0 } else { errors })
            });
            total += miss.max(0.0);
            if !is_two_sided {
                tightest = Some(miss.max(tightest.unwrap_or(miss)));
            }
        }
        if total > 0.0 { total } else { tightest.unwrap_or(0.0) }
    }

    pub fn prospect(&self) -> Prospect {
        match self.flaw {
            Some(_) => Prospect::Hollow,
            None if self.miss(-SURE) <= 0.0 => Prospect::Clear,
            None if self.miss(SURE) <= 0.0 => Prospect::Possible,
            None => Prospect::Out,
        }
    }

    pub fn is_sound_change(&self) -> bool {
        self.flaw.is_none() && !self.candidate.changes.is_empty()
    }

    /// Whether `other` makes only some of these changes, and seems to meet the goals with half as much to spare.
    pub fn is_padded_form_of(&self, other: &Self) -> bool {
        let (all, some) = (&self.candidate, &other.candidate);
        let is_shared = |change: &Change| {
            change.switch.assignment(&some.variant.rules) == change.switch.assignment(&all.variant.rules)
        };
        let is_part = some.changes.len() < all.changes.len() && some.changes.iter().all(is_shared);
        is_part && other.is_sound_change() && other.miss(0.0) <= self.miss(0.0).min(0.0) / 2.0
    }

    pub fn by_size(&self, other: &Self) -> Ordering {
        self.candidate.size().total_cmp(&other.candidate.size())
    }

    /// As they would be recommended: those that seem to meet the goals, smallest first, and then the nearest.
    pub fn by_merit(&self, other: &Self) -> Ordering {
        let by_size = || if self.prospect() == Prospect::Clear { self.by_size(other) } else { Ordering::Equal };
        let by_effect = || self.by_effect(other).then_with(|| self.by_size(other));
        self.prospect().cmp(&other.prospect()).then_with(by_size).then_with(by_effect)
    }

    /// The smallest of those whose figures meet the goals, however few their games, and then of those not ruled out.
    pub fn by_promise(&self, other: &Self) -> Ordering {
        let rank = |contender: &Self| (contender.prospect().max(Prospect::Possible), contender.miss(0.0) > 0.0);
        rank(self).cmp(&rank(other)).then_with(|| self.by_size(other))
    }

    /// With the benefit of the doubt, so that a small change is not dropped for one unlucky round.
    pub fn by_hope(&self, other: &Self) -> Ordering {
        let key = |contender: &Self| contender.miss(1.0).max(0.0);
        let flawed = self.flaw.is_some().cmp(&other.flaw.is_some());
        flawed.then(key(self).total_cmp(&key(other))).then_with(|| self.by_size(other))
    }

    /// Those that go furthest towards the goals first, whatever their size.
    fn by_effect(&self, other: &Self) -> Ordering {
        self.flaw.is_some().cmp(&other.flaw.is_some()).then(self.miss(0.0).total_cmp(&other.miss(0.0)))
    }

    /// The same, with large changes last: those go far by making another game.
    pub fn by_modest_effect(&self, other: &Self) -> Ordering {
        self.candidate.is_large().cmp(&other.candidate.is_large()).then_with(|| self.by_effect(other))
    }
}

type Order = fn(&Contender, &Contender) -> Ordering;

/// The best by each of the orders in turn, each once.
pub fn alternating<const N: usize>(contenders: &[Contender], orders: [Order; N]) -> impl Iterator<Item = &Contender> {
    let ranked = orders.map(|order| contenders.iter().sorted_by(|a, b| order(a, b)).collect_vec());
    let in_turn = (0..contenders.len()).flat_map(move |place| ranked.each_ref().map(|order| order[place]));
    in_turn.unique_by(|contender| contender.candidate.id())
}

/// What the chosen players might measure where cheap ones measure `figure`, given what the `cheap` and the
/// `chosen` measure for the unchanged game. It keeps the ratio of the odds for a share, and else of the values.
pub fn carried_over(metric: Metric, figure: Estimate, cheap: f64, chosen: f64) -> Estimate {
    let odds = |share: f64| share.clamp(0.005, 0.995) / (1.0 - share.clamp(0.005, 0.995));
    let carry = |value: f64| match metric.unit() {
        // Its noise is larger than any difference between players.
        _ if metric == Metric::FirstScore => value,
        Unit::Share => 1.0 - 1.0 / (1.0 + odds(value) * odds(chosen) / odds(cheap)),
        _ if cheap > 0.0 && chosen > 0.0 => value * chosen / cheap,
        _ => value + chosen - cheap,
    };
    let error = (carry(figure.value + figure.error) - carry(figure.value - figure.error)) / 2.0;
    Estimate::new(carry(figure.value), error, figure.freedom)
}

/// The share of games that may reach the ply cap, beyond those that did before.
const MOST_ENDLESS: f64 = 0.02;
/// How far the first player's score may be from a half, or else beyond where it was.
const MOST_EDGE: f64 = 0.2;
const MOST_ADDED_EDGE: f64 = 0.05;
/// The part of the reward for thinking that must be left.
const LEAST_SKILL: f64 = 1.0 / 3.0;

named_enum! {
    /// The ways in which rules can meet a goal by spoiling the game.
    pub enum Flaw {
        Endless = "endless",
        OneSided = "one-sided",
        Luck = "luck",
    }
}

impl Flaw {
    /// The flaw that `cell` shows beside that of the unchanged game. A goal for the same metric lifts its guard.
    pub fn of(goals: &Goals, cell: &Cell, unchanged: Option<&Cell>) -> Option<Self> {
        if goals.allow_hollow {
            return None;
        }
        let guarded = |metric| {
            let figure = cell.figures.get(&metric).filter(|_| !goals.wants(metric))?;
            Some(Estimate { error: figure.play_error, ..figure.estimate })
        };
        let before = |metric| unchanged.and_then(|cell| cell.estimate(metric)).map(|estimate| estimate.value);
        let most_capped = before(Metric::PlyCapRate).unwrap_or(0.0) + MOST_ENDLESS;
        let most_edge = MOST_EDGE.max((before(Metric::FirstScore).unwrap_or(0.5) - 0.5).abs() + MOST_ADDED_EDGE);
        let least_skill = before(Metric::Skill).filter(|&skill| skill > 0.0).map(|skill| LEAST_SKILL * skill);
        if guarded(Metric::PlyCapRate).is_some_and(|capped| capped.value > most_capped) {
            Some(Self::Endless)
        } else if guarded(Metric::FirstScore).is_some_and(|score| (score.value - 0.5).abs() - score.error > most_edge) {
            Some(Self::OneSided)
        } else {
            let (skill, least) = guarded(Metric::Skill).zip(least_skill)?;
            (skill.value + skill.error < least).then_some(Self::Luck)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;

    #[test]
    fn a_second_rule_is_padding_only_beside_one_that_will_do_alone() {
        let (base, want) = (Variant::built_in("giant").unwrap(), "draw_rate<0.05".parse().unwrap());
        let contender = |keys: &[&str], draws: f64| {
            let change = |key: &&str| {
                let goals =
                    Goals { want: vec![want], allow: vec![key.to_string()], max_changes: 2, allow_hollow: false };
                Change::all(&base, &goals).remove(0)
            };
            let candidate = Candidate::new(&base, keys.iter().map(change).collect()).unwrap();
            Contender {
                candidate,
                readings: vec![(want, Some(Estimate::new(draws, 0.02, 50.0)))],
                flaw: None,
                games: 100,
            }
        };
        let both = contender(&["kings.flying", "crowning.pool"], 0.0);
        assert!(both.is_padded_form_of(&contender(&["kings.flying"], 0.01)));
        assert!(!both.is_padded_form_of(&contender(&["kings.flying"], 0.045)));
        assert!(!both.is_padded_form_of(&contender(&["men.capture_backward"], 0.0)));
    }
}
