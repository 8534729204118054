//! The one run loop: play what the plan lacks, read the games, and ask the scheduler for more.
//! The terminal, the library and the browser all drive it, each with a [`Host`] of its own.

use std::collections::{BTreeMap, VecDeque};

use super::aggregate::{Aggregator, LiveStandings, VariantResult};
use super::budget::{Limit, Timer};
use super::plan::{Batch, Plan, Round, Shard, Sizing, Work};
use super::play::Referee;
use super::record::{Record, Store};
use super::schedule::{self, Details, Scheduler};
use super::spec::{Size, Spec};
use crate::players::agents::outside::Launcher;
use crate::players::named::Trainer;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::grouped;

/// What a run needs from the machine that it is on. The defaults are for one thread and no clock.
pub trait Host {
    /// Their `cancel` is requested when the user asks to stop, or at the deadline.
    fn services(&self) -> &Services;

    fn launcher(&self) -> &dyn Launcher {
        &()
    }

    /// How many games really run at once.
    fn cores(&self) -> usize {
        1
    }

    /// In seconds, by the stopwatch of the services.
    fn set_deadline(&self, _seconds: f64) {}

    /// Plays until the queue is empty or the work is cancelled.
    fn play(&self, queue: &mut Queue, referee: &Referee) -> Result<()> {
        while let Some(game) = queue.next_game()
            && let Some(record) = referee.play(game)?
        {
            referee.observer.advanced(queue.take(record)?);
        }
        queue.flush()
    }
}

/// A host with one thread and no outside engines.
impl Host for Services {
    fn services(&self) -> &Services {
        self
    }
}

/// All that a run has found, keyed by names. Reports render it, and compute nothing.
#[derive(Clone, Debug)]
pub struct Findings {
    pub spec: Spec,
    pub games: u64,
    /// Whether every planned game has been played.
    pub is_complete: bool,
    /// Why these are fewer games than the whole run has.
    pub shortfalls: Vec<String>,
    /// What else a reader should know before trusting the figures.
    pub cautions: Vec<String>,
    /// In the order of the specification.
    pub variants: Vec<VariantResult>,
    pub details: Details,
}

impl Findings {
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.shortfalls.iter().chain(&self.cautions)
    }
}

const CANNOT_BE_PAIRED: &str = "This tournament has fewer rounds than were asked for, because the next one would need a rematch or a \
    second bye. If you raised `rounds` afterwards, start again with another --out, and the pairings will leave room for every round.";

/// Stores a plan.
pub type Save<'a> = &'a mut dyn FnMut(&Plan) -> Result<()>;

pub struct Run {
    pub plan: Plan,
    pub store: Box<dyn Store>,
    pub shard: Option<Shard>,
    pub statistics: Aggregator,
    scheduler: Box<dyn Scheduler>,
    /// Whether the scheduler has ended the run before the end of the plan.
    is_over: bool,
    live: Option<LiveStandings>,
}

impl Run {
    /// Share `shard` of `plan`, or the whole of it. It goes on from whatever `store` holds.
    pub fn new(plan: Plan, shard: Option<Shard>, store: Box<dyn Store>) -> Result<Self> {
        let scheduler = schedule::scheduler(&plan.spec)?;
        let mut run =
            Self { plan, store, shard, statistics: Aggregator::default(), scheduler, is_over: false, live: None };
        run.is_over = is_over(&run.plan, &mut *run.scheduler, &mut *run.store);
        Ok(run)
    }

    /// Standings that begin with the stored games, and follow the run from here on.
    pub fn watch(&mut self) -> LiveStandings {
        let (live, store) = (LiveStandings::default(), &*self.store);
        for round in self.plan.share(self.shard) {
            if wanted(&self.plan, &*self.scheduler, store, round).next().is_none() {
                live.add(&self.plan, round, store);
            }
        }
        self.live.insert(live).clone()
    }

    /// Plays until the scheduler wants no more, the limit is reached, or the work is cancelled. With no `limit`, the
    /// scheduler has its usual budget. `save` is given the plan before any new game, once its agents have started.
    pub fn play(&mut self, host: &dyn Host, limit: Option<Limit>, observer: &dyn Observer, save: Save) -> Result<()> {
        let limit = limit.unwrap_or(Limit::Work(self.usual_seconds().unwrap_or(f64::INFINITY)));
        match self.play_steps(host, Timer::new(limit, host.services(), host.cores()), observer, save) {
            Err(error) if error.is_interruption() => Ok(()),
            result => result,
        }
    }

    fn play_steps(&mut self, host: &dyn Host, mut timer: Timer, observer: &dyn Observer, save: Save) -> Result<()> {
        let (mut trainer, mut forecast) = (Trainer::new(host.services(), observer), Work::default());
        loop {
            host.set_deadline(timer.deadline(&self.plan.spec));
            self.play_planned(host, &mut trainer, observer, &mut |plan| save(plan).map(|()| timer.start_playing()))?;
            // The results of one shard say too little to choose games by.
            if self.shard.is_some() || self.is_over {
                return Ok(());
            }
            timer.start_reading();
            self.statistics.read(&self.plan, &*self.store, &host.services().cancel)?;
            timer.end_step(forecast);

            let budget = timer.budget(&self.plan);
            let Some(step) = self.scheduler.next(&mut self.plan, &self.statistics, budget)? else { return Ok(()) };
            let Some(batch) = self.plan.batch_for(step.targets) else { return Ok(()) };
            if let Err(error) = self.plan.check_room(&batch) {
                observer.warned(&format!("the run stops here, since {}", error.message()));
                return Ok(());
            }
            forecast = step.forecast.rounded();
            let sizing = if step.is_planned { Sizing::Usual } else { batch.sizing };
            self.plan.push(Batch { forecast: Some(forecast), sizing, ..batch })?;
            if !step.purpose.is_empty() {
                observer.noted(&step.purpose);
            }
        }
    }

    /// Readies the agents of the planned games that the store lacks, and plays those games.
    fn play_planned(
        &mut self,
        host: &dyn Host,
        trainer: &mut Trainer,
        observer: &dyn Observer,
        on_ready: Save,
    ) -> Result<()> {
        let (services, left) = (host.services(), self.games_left());
        if !left.is_empty() {
            let referee =
                Referee::prepare(&self.plan, left.keys().copied(), trainer, services, host.launcher(), observer)?;
            services.cancel.check()?;
            on_ready(&self.plan)?;
            let total = self.plan.share(self.shard).count() as u64 * self.plan.spec.games_per_round();
            observer.started(total - left.values().sum::<u64>(), total);
            let mut queue = Queue {
                plan: &self.plan,
                rounds: Box::new(self.plan.share(self.shard)),
                ready: VecDeque::new(),
                scheduler: &mut *self.scheduler,
                store: &mut *self.store,
                is_over: &mut self.is_over,
                live: self.live.as_ref(),
            };
            host.play(&mut queue, &referee)?;
        }
        services.cancel.check()
    }

    /// The budget that the scheduler takes if it is given none, in seconds on two cores.
    pub fn usual_seconds(&self) -> Option<f64> {
        self.scheduler.usual_seconds(&self.plan)
    }

    /// By the index of their entry in the plan, the games that this share may still need.
    pub fn games_left(&self) -> BTreeMap<usize, u64> {
        let mut left = BTreeMap::new();
        for round in self.plan.share(self.shard).take_while(|_| !self.is_over) {
            if let games @ 1.. = wanted(&self.plan, &*self.scheduler, &*self.store, round).count() as u64 {
                *left.entry(round.entry).or_default() += games;
            }
        }
        left
    }

    pub fn all_games_left(&self) -> u64 {
        self.games_left().values().sum()
    }

    /// What the games so far show.
    pub fn findings(&mut self, services: &Services) -> Result<Findings> {
        self.statistics.read(&self.plan, &*self.store, &services.cancel)?;
        let (plan, statistics, left) = (&self.plan, &self.statistics, self.all_games_left());
        let share = self.shard.map(|shard| format!("This is only share {shard} of the run. `merge` joins the shares."));
        let details = self.scheduler.details(plan, statistics, services)?;
        let courses = if let Details::Tournament(found) = &details { &found.courses[..] } else { &[] };
        let has_rounds_left = courses.iter().any(|course| !course.is_over);
        let wanted_rounds = plan.spec.tournament().and_then(|tournament| tournament.rounds);
        let rest = match left {
            _ if has_rounds_left => Some("This tournament is incomplete: it has matches still to be played.".into()),
            _ if courses.iter().any(|course| Some(course.rounds()) < wanted_rounds) => Some(CANNOT_BE_PAIRED.into()),
            // An adaptive run has no size to fall short of.
            1.. if plan.spec.size != Size::Adaptive => {
                Some(format!("This run is incomplete: {} of its games are still to be played.", grouped(left)))
            }
            _ => None,
        };
        Ok(Findings {
            spec: plan.spec.clone(),
            games: statistics.games(plan, |pairing| plan.is_listed(pairing)),
            is_complete: left == 0 && !has_rounds_left,
            shortfalls: share.into_iter().chain(rest).collect(),
            cautions: plan.spec.cautions.iter().cloned().chain(statistics.cautions(plan)).collect(),
            variants: statistics.variant_results(plan),
            details,
        })
    }
}

/// The games that `round` may still need, in order.
fn wanted(plan: &Plan, scheduler: &dyn Scheduler, store: &dyn Store, round: Round) -> impl Iterator<Item = u64> {
    let is_asked = plan.spec.players[plan.entries[round.entry].pairing.player].is_asked;
    let is_open = is_asked && !scheduler.is_decided(plan, round, store);
    plan.games(round).filter(move |&game| is_open && store.get(game).is_none())
}

/// Whether the scheduler has ended the run. Games that other threads played beyond that end are not part of it.
fn is_over(plan: &Plan, scheduler: &mut dyn Scheduler, store: &mut dyn Store) -> bool {
    scheduler.last_game(plan, store).map(|last_game| store.forget_after(last_game)).is_some()
}

/// Hands out the games that a run lacks, and takes their records in any order.
pub struct Queue<'a> {
    pub plan: &'a Plan,
    rounds: Box<dyn Iterator<Item = Round> + Send + 'a>,
    /// Games of the rounds so far that are wanted, and not handed out yet.
    ready: VecDeque<u64>,
    scheduler: &'a mut dyn Scheduler,
    store: &'a mut dyn Store,
    is_over: &'a mut bool,
    live: Option<&'a LiveStandings>,
}

impl Queue<'_> {
    /// The number of a game to play, each once. With none, more may be wanted after the records of those that are
    /// out have come back.
    pub fn next_game(&mut self) -> Option<u64> {
        while self.ready.is_empty() && !*self.is_over {
            let round = self.rounds.next()?;
            let at_once = if self.scheduler.plays_in_turn() { 1 } else { usize::MAX };
            self.ready.extend(wanted(self.plan, self.scheduler, self.store, round).take(at_once));
        }
        self.ready.pop_front().filter(|_| !*self.is_over)
    }

    /// Takes back games that were handed out and will not be played.
    pub fn put_back(&mut self, games: &[u64]) {
        games.iter().rev().for_each(|&game| self.ready.push_front(game));
    }

    /// Takes a finished game. Returns how many games that plays or makes needless.
    pub fn take(&mut self, record: Record) -> Result<u64> {
        if *self.is_over {
            return Ok(0);
        }
        let round = self.plan.round_of(record.game);
        let before = wanted(self.plan, self.scheduler, self.store, round).count();
        self.store.add(record)?;
        *self.is_over = is_over(self.plan, self.scheduler, self.store);
        let rest: Vec<u64> = wanted(self.plan, self.scheduler, self.store, round).collect();
        if let Some(live) = self.live.filter(|_| rest.is_empty()) {
            live.add(self.plan, round, self.store);
        }
        if self.scheduler.plays_in_turn() {
            self.put_back(&rest[..rest.len().min(1)]);
        }
        Ok(before.saturating_sub(rest.len()) as u64)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.store.flush()
    }
}
