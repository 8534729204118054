//! `design`: searches the switches around a game for the smallest change that meets a user's goals.
//!
//! Single changes race first, and then the best of them are combined. A cheaper player screens the candidates where
//! the chosen one is dear, and the chosen one then decides among a few. Fresh games confirm the best.

mod candidate;
mod confirmation;
mod contender;
mod evidence;

pub use candidate::Candidate;
pub use contender::{Contender, Flaw};
pub use evidence::{DesignFindings, Phase, Recommendation};

use std::collections::HashSet;

use super::allocation::cell_games;
use super::race::{Contestant, Race, RaceLimits, RaceSoFar};
use super::{Budget, Details, Scheduler, Step};
use crate::lab::aggregate::Aggregator;
use crate::lab::cost::{self, Costs, USUAL_RATES, USUAL_SEARCH_SECONDS};
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Stage, Targets};
use crate::lab::record::Record;
use crate::lab::spec::{Goals, Player, Spec};
use crate::players::agents::AgentSpec;
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::counted;
use candidate::Change;
use confirmation::{Finals, PLACE_SHARES};
use contender::{Prospect, alternating};
use evidence::{CHOSEN, Evidence};

/// The size of a change is measured on so many games of the unchanged rules.
const SAMPLE_GAMES: usize = 200;
/// A design with a player that trains usually needs so many trainings, with their games.
const USUAL_TRAININGS: f64 = 24.0;
/// The budgets of the players that may screen for a dear one, dearest first.
const SCREENERS: [u64; 4] = [3200, 1600, 800, 200];
/// A player is cheap enough to screen with if the first round can give each candidate so many pairs.
const SCREENING_PAIRS: f64 = 16.0;
/// A second round costs as much as the first, so it needs a larger part of the time that is then left.
const OWN_SCREEN: RaceLimits = RaceLimits { first_part: 0.09, later_part: 0.12, most_first_pairs: 32 };
/// A cheaper player leaves most of the time to the chosen one.
const CHEAP_SCREEN: RaceLimits = RaceLimits { first_part: 0.03, later_part: 0.04, most_first_pairs: 32 };
const DECIDING: RaceLimits = RaceLimits { first_part: 0.4, later_part: 0.06, most_first_pairs: 100 };
const MOST_LATER_ROUNDS: u32 = 6;
/// Where no candidate can meet the goals, the nearest are known well enough after these rounds.
const HOPELESS_ROUNDS: u32 = 2;
/// The games of the unchanged rules: at most so many pairs for each player, in this part of the time.
const SURVEY_PAIRS: u64 = 100;
const SURVEY_PART: f64 = 0.02;
/// So many of the best candidates are each combined with that many of the best single changes.
const PARENTS: usize = 4;
const PARTNERS: usize = 8;
/// The chosen player tries so many candidates, each over at least these pairs.
const SHORTEST_SHORTLIST: usize = 2;
const LONGEST_SHORTLIST: usize = 8;
const DECIDING_PAIRS: f64 = 25.0;

/// The candidates with one change. It is an error if there are none.
pub fn single_changes(spec: &Spec, goals: &Goals) -> Result<Vec<Candidate>> {
    let base = &spec.variants[0];
    spec.players[CHOSEN].agent.check(&base.rules)?;
    let singles =
        distinct(spec, Change::all(base, goals).into_iter().filter_map(|change| Candidate::new(base, vec![change])));
    if singles.is_empty() {
        let message = format!("none of the allowed switches changes how this player plays {}", base.id);
        let help = "give --allow other keys, or a player whose weights are not tied to these rules";
        return Err(Error::input(message).help(help));
    }
    Ok(singles)
}

/// Those of `candidates` that are new and that the chosen player can play, each rule set once.
fn distinct(spec: &Spec, candidates: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
    let mut known: HashSet<u64> = spec.variants.iter().map(|known| known.rules.fingerprint).collect();
    let is_playable = |candidate: &Candidate| spec.players[CHOSEN].agent.check(&candidate.variant.rules).is_ok();
    candidates.filter(is_playable).filter(|candidate| known.insert(candidate.variant.rules.fingerprint)).collect()
}

/// Nothing if the chosen player can try so many `candidates` itself.
fn cheaper_player(spec: &Spec, candidates: usize, budget: Budget) -> Option<Player> {
    let (base, chosen) = (&spec.variants[0], &spec.players[CHOSEN].agent);
    let pair = |agent: &AgentSpec| cost::pair([agent; 2], base, None);
    let affordable = OWN_SCREEN.first_part * budget.left / (candidates as f64 * SCREENING_PAIRS * budget.rates.play);
    let trains = spec.players[CHOSEN].trains();
    if !trains && pair(chosen) <= affordable {
        return None;
    }
    let [.., cheapest] = SCREENERS;
    let fits = |nodes: &u64| pair(&Player::of_nodes(*nodes).agent) <= (affordable / 4.0).min(pair(chosen) / 2.0);
    let screener = Player::of_nodes(SCREENERS.into_iter().find(fits).unwrap_or(cheapest));
    (trains || pair(&screener.agent) <= pair(chosen) / 10.0).then_some(screener)
}

pub struct Design {
    goals: Goals,
    /// One for each variant of the plan. The first is the unchanged game.
    candidates: Vec<Candidate>,
}

impl Design {
    pub fn new(goals: Goals) -> Self {
        Self { goals, candidates: Vec::new() }
    }

    /// Enters the single changes, and plays the unchanged game, by which the size of each is measured.
    fn survey(&self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Step> {
        let singles = single_changes(&plan.spec, &self.goals)?;
        if let Some(screener) = cheaper_player(&plan.spec, singles.len(), budget) {
            plan.enter_player(&screener);
        }
        for single in &singles {
            plan.enter_variant(&single.variant);
        }
        let costs = Costs { plan, cells: &statistics.cells(plan, Stage::Main, &[]) };
        let games = |player: usize| {
            let cell = Pairing::new(0, player, Opponent::Itself);
            let affordable = SURVEY_PART * budget.left / (costs.pair(cell) * budget.rates.play);
            let pairs = (affordable as u64).clamp(SURVEY_PAIRS / 5, SURVEY_PAIRS);
            cell_games(&plan.spec, cell, pairs, pairs / 2)
        };
        let purpose = format!("Playing {} as it is.", plan.spec.variants[0].id);
        Ok(Step::new(costs, (0..plan.spec.players.len()).flat_map(games).collect(), purpose))
    }

    /// Learns the candidates that the plan has gained, and measures their size.
    fn update_candidates(&mut self, plan: &Plan, statistics: &Aggregator) -> Result<()> {
        let (base, screener) = (&plan.spec.variants[0], plan.spec.players.len() - 1);
        if self.candidates.is_empty() {
            self.candidates.push(Candidate::unchanged(base));
        }
        let stored = |index: usize| {
            let variant = &plan.spec.variants[index];
            let message = || format!("the stored candidate `{}` is not one of a design", variant.id);
            Candidate::stored(variant, index).ok_or_else(|| Error::input(message()).help("start again with --force"))
        };
        let mut new: Vec<Candidate> =
            (self.candidates.len()..plan.spec.variants.len()).map(stored).collect::<Result<_>>()?;
        let sample = statistics.first_games.iter().filter(|(pairing, _)| pairing.player == screener);
        let sample: Vec<&Record> = sample.map(|(_, record)| record).take(SAMPLE_GAMES).collect();
        candidate::measure(base, &sample, &mut new)?;
        self.candidates.extend(new);
        Ok(())
    }
}

impl Scheduler for Design {
    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        if plan.batches.is_empty() {
            return self.survey(plan, statistics, budget).map(Some);
        }
        self.update_candidates(plan, statistics)?;
        let so_far = plan.clone();
        let evidence = Evidence::new(&so_far, &self.goals, &self.candidates, statistics);
        // If the game as it is cannot be measured, no change can be judged against it.
        let Some(unchanged) = evidence.unchanged_contender() else { return Ok(None) };
        let races = Races { evidence: &evidence, budget };
        if evidence.has_finalists() {
            return Ok(Finals::of_plan(&evidence).next(budget));
        }
        let finalists = match unchanged.prospect() {
            Prospect::Clear => vec![unchanged],
            _ => match races.further_round().or_else(|| races.combining(plan)).or_else(|| races.deciding()) {
                None => evidence.finalists(PLACE_SHARES.len()),
                step => return Ok(step),
            },
        };
        let queue = finalists.iter().map(|finalist| finalist.candidate.index).collect();
        Ok(Finals { evidence: &evidence, queue }.next(budget))
    }

    fn usual_seconds(&self, Plan { spec, .. }: &Plan) -> Option<f64> {
        let training = cost::training(&spec.players[CHOSEN].agent, &spec.variants[0]) * USUAL_RATES.training;
        Some(USUAL_SEARCH_SECONDS.max(USUAL_TRAININGS * training))
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, _: &Services) -> Result<Details> {
        self.update_candidates(plan, statistics)?;
        let evidence = Evidence::new(plan, &self.goals, &self.candidates, statistics);
        Ok(Details::Design(evidence.findings(Finals::of_plan(&evidence).recommendations()).into()))
    }
}

/// Chooses the games before the fresh ones.
struct Races<'a> {
    evidence: &'a Evidence<'a>,
    budget: Budget,
}

impl Races<'_> {
    /// One round of the race among the games of `player`, as `round` picks it.
    fn race(
        &self,
        plan: &Plan,
        player: usize,
        purpose: String,
        round: impl Fn(&Race) -> Option<Targets>,
    ) -> Option<Step> {
        let (goals, costs) = (self.evidence.goals, Costs { plan, cells: &self.evidence.cells });
        // Skill needs games of its own, which the first round goes without unless skill is a goal.
        let games = |variant: usize, pairs: u64, is_first: bool| {
            let skill = match (goals.wants(Metric::Skill), is_first || goals.allow_hollow) {
                (true, _) => pairs,
                (false, true) => 0,
                (false, false) => pairs / 2,
            };
            cell_games(&plan.spec, Pairing::new(variant, player, Opponent::Itself), pairs, skill)
        };
        let limits = match (self.evidence.has_screener(), player) {
            (false, _) => OWN_SCREEN,
            (true, CHOSEN) => DECIDING,
            (true, _) => CHEAP_SCREEN,
        };
        Some(Step::new(costs, round(&Race { costs, budget: self.budget, limits, games: &games })?, purpose))
    }

    fn first_round(&self, plan: &Plan, player: usize, purpose: String, entrants: &[usize]) -> Option<Step> {
        self.race(plan, player, purpose, |race| (!entrants.is_empty()).then(|| race.first_round(entrants)))
    }

    /// Goes on with the latest race, unless its leaders are known.
    fn further_round(&self) -> Option<Step> {
        let (evidence, plan) = (self.evidence, self.evidence.plan);
        let (player, contenders) = match evidence.shortlisted() {
            shortlisted if evidence.is_deciding() => (CHOSEN, shortlisted),
            _ => (evidence.screener(), evidence.screened_with(evidence.most_changes())),
        };
        let self_play = |variant| Pairing::new(variant, player, Opponent::Itself);
        if plan.entries.iter().all(|entry| entry.pairing.variant == 0) {
            let felt = evidence.candidates[1..].iter().filter(|candidate| !candidate.is_unfelt());
            let entrants: Vec<usize> = felt.map(|candidate| candidate.index).collect();
            let purpose = format!("Trying {}.", counted(entrants.len() as u64, "single change"));
            return self.first_round(plan, player, purpose, &entrants);
        }
        let changed = || contenders.iter().map(|contender| contender.candidate.index).filter(|&variant| variant > 0);
        let so_far = RaceSoFar {
            entrants: contenders.len(),
            first_pairs: plan.rounds_by_batch(self_play(changed().next()?)).next()?,
            most_pairs: changed().map(|variant| plan.rounds(self_play(variant))).max()?,
        };
        let is_hopeless = contenders.iter().all(|contender| contender.prospect() >= Prospect::Out);
        let worst_to_go_on = if is_hopeless { Prospect::Out } else { Prospect::Possible };
        let order = alternating(&contenders, [Contender::by_merit, Contender::by_hope]);
        let variants =
            order.filter(|contender| contender.prospect() <= worst_to_go_on).map(|contender| contender.candidate.index);
        let ranked: Vec<Contestant> =
            variants.map(|variant| Contestant { variant, pairs: plan.rounds(self_play(variant)) }).collect();
        let is_over = |round: u32| match is_hopeless {
            true => round >= HOPELESS_ROUNDS,
            false => round >= MOST_LATER_ROUNDS || (round > 0 && !has_open_question(&contenders)),
        };
        self.race(plan, player, String::new(), |race| race.next_round(&ranked, so_far, is_over))
    }

    /// Enters in `plan` the best candidates so far with one more change, unless a smaller change is known to do.
    fn combining(&self, plan: &mut Plan) -> Option<Step> {
        let (evidence, base) = (self.evidence, &self.evidence.plan.spec.variants[0]);
        let changes = evidence.most_changes() + 1;
        let will_do = |contender: &Contender| {
            contender.prospect() == Prospect::Clear && contender.candidate.size() <= changes as f64
        };
        // A cheaper player may be wrong about that, so the chosen one gets stronger remedies to try as well.
        let is_settled = (!evidence.has_screener() || changes > 2) && evidence.screened().iter().any(will_do);
        if evidence.is_deciding() || changes > evidence.goals.max_changes as usize || is_settled {
            return None;
        }
        let best = |changes: usize, count: usize| -> Vec<Candidate> {
            let contenders = evidence.screened_with(changes);
            let order = alternating(&contenders, [Contender::by_modest_effect, Contender::by_merit]);
            let sound = order.filter(|contender| contender.is_sound_change());
            sound.take(count).map(|contender| contender.candidate.clone()).collect()
        };
        // A change that is invalid or idle alone may count beside another.
        let all = Change::all(base, evidence.goals).into_iter();
        let dormant = all.filter(|change| Candidate::new(base, vec![change.clone()]).is_none());
        let partners: Vec<Change> =
            best(1, PARTNERS).into_iter().flat_map(|single| single.changes).chain(dormant).collect();
        let parents = best(changes - 1, PARENTS);
        let children = parents.iter().flat_map(|parent| partners.iter().filter_map(|change| parent.with(base, change)));
        let entrants: Vec<usize> =
            distinct(&plan.spec, children).iter().map(|child| plan.enter_variant(&child.variant)).collect();
        let purpose = format!("Trying {} of {changes} changes.", counted(entrants.len() as u64, "combination"));
        self.first_round(plan, evidence.screener(), purpose, &entrants)
    }

    /// After a cheaper player has screened, the chosen one tries the smallest changes that seem to do, and the
    /// strongest in case they do not, as far as the time allows.
    fn deciding(&self) -> Option<Step> {
        let (evidence, Budget { left, rates, .. }) = (self.evidence, self.budget);
        if !evidence.has_screener() || evidence.is_deciding() {
            return None;
        }
        let mut screened = evidence.screened();
        // Another goal or board could not outrank a modest change, so it gets no place while one seems to do.
        if screened.iter().any(|contender| contender.prospect() == Prospect::Clear && !contender.candidate.is_large()) {
            screened.retain(|contender| !contender.candidate.is_large());
        }
        let order = alternating(&screened, [Contender::by_merit, Contender::by_promise, Contender::by_modest_effect]);
        let (base, player) = (&evidence.plan.spec.variants[0], &evidence.plan.spec.players[CHOSEN]);
        let least_games = cost::pair([&player.agent; 2], base, None) * DECIDING_PAIRS * rates.play;
        let each = cost::training(&player.agent, base) * rates.training + least_games;
        let count = ((0.9 * DECIDING.first_part * left / each) as usize).clamp(SHORTEST_SHORTLIST, LONGEST_SHORTLIST);
        let sound = order.filter(|contender| contender.is_sound_change());
        let shortlist: Vec<usize> = sound.take(count).map(|contender| contender.candidate.index).collect();
        let purpose = format!("{} tries the best {}.", player.name, shortlist.len());
        self.first_round(evidence.plan, CHOSEN, purpose, &shortlist)
    }
}

/// Whether a candidate that is neither in nor out could be the smallest change that meets the goals.
fn has_open_question(contenders: &[Contender]) -> bool {
    let clear = contenders.iter().filter(|contender| contender.prospect() == Prospect::Clear);
    let best = clear.min_by(|a, b| a.by_merit(b));
    let is_smaller =
        |contender: &Contender| best.is_none_or(|best| contender.candidate.size() <= best.candidate.size());
    contenders.iter().any(|contender| contender.prospect() == Prospect::Possible && is_smaller(contender))
}
