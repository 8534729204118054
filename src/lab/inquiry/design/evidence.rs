//! What the games of a design say about its candidates.

use std::collections::BTreeMap;

use super::Design;
use super::candidate::Candidate;
use super::confirmation::{Confirmation, MOST_AT_ONCE};
use super::findings::{DesignFindings, MOST_DESIGNS, Recommendation};
use super::flaw::Flaw;
use super::heat::{Heat, Kind};
use super::standing::{Prospect, Standing, alternating, carried_over, sorted};
use super::want::{Meets, Want};
use crate::game::config::Variant;
use crate::lab::plan::cost;
use crate::lab::study::design::Level;
use crate::lab::study::findings::{Cell, Failure};
use crate::support::stats::Estimate;
use crate::support::text::Named;

impl Design {
    pub(super) fn heats_of(&self, kind: Kind) -> impl Iterator<Item = &Heat> {
        self.heats.iter().filter(move |heat| heat.is(kind))
    }

    /// The cheaper player that stands in for the chosen one, if there is one.
    pub(super) fn screener(&self) -> Option<&Level> {
        self.heats.first()?.study.levels.split_last()?.1.first()
    }

    /// The unchanged game, as the player of this name played it.
    pub(super) fn unchanged(&self, player: &str) -> Option<&Cell> {
        let first = self.heats.first()?;
        first.cell(0, first.study.level_named(player)?)
    }

    /// If the game as it is cannot be measured, no change can be judged against it.
    pub(super) fn unchanged_failure(&self) -> Option<Failure> {
        self.unchanged(&self.brief.player.name)?.failure
    }

    /// By id, the rule sets whose games did not all reach their end, in any stage.
    fn skipped(&self) -> BTreeMap<String, Failure> {
        let rule_sets = self.heats.iter().flat_map(|heat| &heat.cells.0);
        rule_sets.filter_map(|(id, cells)| Some((id.clone(), cells.values().find_map(|cell| cell.failure)?))).collect()
    }

    fn standing(&self, candidate: &Candidate, cell: &Cell, player: &str) -> Standing {
        let (own, chosen) = (self.unchanged(player), self.unchanged(&self.brief.player.name));
        let reading = |&want: &Want| {
            let value = |cell: Option<&Cell>| Some(cell?.estimate(want.metric)?.value);
            let figure = cell.figures.get(&want.metric).map(|figure| {
                // One training cannot tell its own luck, so only that of the games is counted here.
                let estimate = Estimate::new(figure.estimate.value, figure.play_error, cell.whole_games as f64 / 2.0);
                match value(own).zip(value(chosen)).filter(|_| player != self.brief.player.name) {
                    Some((cheap, chosen)) => carried_over(want.metric, estimate, cheap, chosen),
                    None => estimate,
                }
            });
            (want, figure)
        };
        Standing {
            candidate: candidate.clone(),
            readings: self.brief.wants.iter().map(reading).collect(),
            flaw: Flaw::of(&self.brief, cell, own).filter(|_| !candidate.changes.is_empty()),
            games: cell.whole_games,
        }
    }

    /// Those candidates of `heat` that have games, the unchanged game among them if it has.
    pub(super) fn standings_in(&self, heat: &Heat) -> Vec<Standing> {
        let player = &heat.study.levels[0].name;
        let standing = |(index, variant): (usize, &Variant)| {
            Some(self.standing(
                self.candidates.get(&variant.id)?,
                heat.cell(index, 0).filter(|cell| cell.failure.is_none())?,
                player,
            ))
        };
        heat.plan.variants.iter().enumerate().filter_map(standing).collect()
    }

    pub(super) fn screened(&self) -> Vec<Standing> {
        self.heats_of(Kind::Screen).flat_map(|heat| self.standings_in(heat)).collect()
    }

    /// The unchanged game among the chosen players.
    pub(super) fn status_quo(&self) -> Option<Standing> {
        let player = &self.brief.player.name;
        Some(self.standing(
            &Candidate::unchanged(&self.brief),
            self.unchanged(player).filter(|cell| cell.failure.is_none())?,
            player,
        ))
    }

    /// The best evidence there is before the fresh games: that of the chosen players, once they have played.
    pub(super) fn decided(&self) -> Vec<Standing> {
        match self.heats_of(Kind::Decide).flat_map(|heat| self.standings_in(heat)).collect::<Vec<_>>() {
            decided if decided.is_empty() => self.screened(),
            decided => decided.into_iter().chain(self.status_quo()).collect(),
        }
    }

    /// Up to `most` of those that may meet the goals, best first, or else the two nearest.
    pub(super) fn finalists(&self, most: usize) -> Vec<Standing> {
        let decided = self.decided();
        let ranked = alternating(&decided, [Standing::by_merit, Standing::by_promise]);
        let (mut queue, count) = match ranked.first() {
            Some(best) if best.prospect() == Prospect::Clear && best.candidate.changes.is_empty() => (ranked, 1),
            Some(best) if best.prospect() >= Prospect::Out => (sorted(&decided, Standing::by_merit), 2),
            _ => (ranked.into_iter().filter(|standing| standing.prospect() < Prospect::Out).collect(), most),
        };
        queue.retain(|standing| standing.flaw.is_none());
        queue.truncate(count.min(most));
        // The smallest is settled first, unless training leaves time for only one, which had better be the surest.
        if cost::training(&self.brief.player.agent, &self.brief.base) == 0.0 {
            queue.chunks_mut(MOST_AT_ONCE).for_each(|together| together.sort_by(|a, b| a.by_size(b)));
        }
        queue.into_iter().cloned().collect()
    }

    pub(super) fn confirmation<'a>(&'a self, heat: &'a Heat) -> Confirmation<'a> {
        Confirmation { brief: &self.brief, heat, unchanged: self.unchanged(&self.brief.player.name) }
    }

    /// The finalists that have fresh games, or until there are such, the best so far.
    fn recommendations(&self) -> Vec<Recommendation> {
        let mut found = Vec::new();
        for heat in self.heats_of(Kind::Confirm) {
            found.extend(heat.plan.variants.iter().enumerate().skip(1).filter_map(|(index, variant)| {
                let confirmed = Some(self.confirmation(heat).of(index)?);
                Some(Recommendation { candidate: self.candidates.get(&variant.id)?.clone(), confirmed })
            }));
        }
        if found.is_empty() {
            let unconfirmed = |standing: Standing| Recommendation { candidate: standing.candidate, confirmed: None };
            return self.finalists(MOST_DESIGNS).into_iter().map(unconfirmed).collect();
        }
        let miss = |design: &Recommendation| -> f64 {
            let misses = self
                .brief
                .wants
                .iter()
                .enumerate()
                .map(|(index, want)| design.figure(index).1.map(|figure| want.miss(figure, 0.0)));
            misses.map(|miss| miss.map_or(f64::MAX, |miss| miss.max(0.0))).sum()
        };
        found.sort_by(|a, b| {
            a.meets()
                .cmp(&b.meets())
                .then(miss(a).total_cmp(&miss(b)))
                .then(a.candidate.size().total_cmp(&b.candidate.size()))
        });
        found
    }

    pub fn findings(&self) -> DesignFindings {
        let mut tried: Vec<(Standing, Kind)> =
            self.screened().into_iter().map(|standing| (standing, Kind::Screen)).collect();
        let decided = self.heats_of(Kind::Decide).flat_map(|heat| self.standings_in(heat));
        for standing in decided.chain(self.screener().and_then(|_| self.status_quo())) {
            tried.retain(|(earlier, _)| earlier.candidate.id() != standing.candidate.id());
            tried.push((standing, Kind::Decide));
        }
        tried.sort_by(|(a, a_kind), (b, b_kind)| b_kind.cmp(a_kind).then(a.by_merit(b)));
        let would_win = tried.iter().map(|(standing, _)| standing).filter(|standing| standing.miss(0.0) <= 0.0);
        let mut refused: Vec<(Candidate, Flaw)> =
            would_win.filter_map(|standing| Some((standing.candidate.clone(), standing.flaw?))).collect();
        let (mut designs, skipped) = (Vec::new(), self.skipped());
        tried.retain(|(standing, _)| !skipped.contains_key(standing.candidate.id()));
        for design in self.recommendations().into_iter().filter(|design| !skipped.contains_key(design.candidate.id())) {
            match design
                .confirmed
                .as_ref()
                .and_then(|confirmed| confirmed.flaw)
                .filter(|_| !design.candidate.changes.is_empty())
            {
                Some(flaw) => refused.insert(0, (design.candidate, flaw)),
                None => designs.push(design),
            }
        }
        if designs.first().is_some_and(|best| best.meets() != Meets::No) {
            designs.retain(|design| design.meets() != Meets::No);
        }
        designs.truncate(MOST_DESIGNS);
        DesignFindings {
            brief: self.brief.clone(),
            screener: self.screener().cloned(),
            unchanged: self.unchanged(&self.brief.player.name).cloned(),
            designs,
            tried,
            refused,
            skipped,
            unfelt: self.candidates.values().filter(|candidate| candidate.is_unfelt()).cloned().collect(),
            games: Kind::ALL.iter().map(|&kind| (kind, self.heats_of(kind).map(|heat| heat.games).sum())).collect(),
        }
    }
}
