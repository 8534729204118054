//! An experiment is a value. It says which games it wants, takes their records, and gives its findings
//! at any moment. Threads, shards, a resumed journal and a browser all drive this one thing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::findings::{Analyst, Findings};
use super::plan::{Deal, Fixtures, Length, Plan, Shard, Unit};
use super::play::{Record, Sequential, Store};
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::text::grouped;

pub struct Experiment<S> {
    plan: Arc<Plan>,
    fixtures: Fixtures,
    shard: Option<Shard>,
    store: S,
    deal: Deal,
    /// The units below this index have been dealt.
    dealt: u64,
    /// Games of those units that are wanted, and not handed out yet.
    ready: VecDeque<u64>,
    test: Option<Sequential>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The games that are played or needless.
    pub done: u64,
    /// All that this share of the plan may have.
    pub total: u64,
}

impl Progress {
    pub fn left(self) -> u64 {
        self.total - self.done
    }
}

impl<S: Store> Experiment<S> {
    /// Share `shard` of `plan`, or the whole of it. It goes on from whatever `store` holds.
    pub fn new(plan: Arc<Plan>, shard: Option<Shard>, store: S) -> Self {
        let fixtures = plan.fixtures();
        let (deal, test) = (Deal::new(&fixtures, shard), plan.sprt.map(Sequential::new));
        let mut experiment = Self { plan, fixtures, shard, store, deal, dealt: 0, ready: VecDeque::new(), test };
        experiment.update_test();
        experiment
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn store(&self) -> &S {
        &self.store
    }

    /// For looking after the store. Records go through [`Self::take`].
    pub fn store_mut(&mut self) -> &mut S {
        &mut self.store
    }

    /// Hands out the number of a game to play, each once. With none, more may be wanted after the
    /// records of those that are out have come back.
    pub fn next_game(&mut self) -> Option<u64> {
        while !self.has_verdict() {
            if let Some(game) = self.ready.pop_front() {
                return Some(game);
            }
            let unit = self.deal.next(&self.fixtures)?;
            self.dealt = unit.index + 1;
            let at_once = if self.is_in_series() { 1 } else { usize::MAX };
            let games: Vec<u64> = self.wanted(unit).take(at_once).collect();
            self.ready.extend(games);
        }
        None
    }

    /// Takes back games that were handed out and will not be played.
    pub fn put_back(&mut self, games: &[u64]) {
        games.iter().rev().for_each(|&game| self.ready.push_front(game));
    }

    /// Whether a game's result decides if the next is needed.
    fn is_in_series(&self) -> bool {
        matches!(self.plan.length, Length::Series { .. })
    }

    /// Takes a finished game, unless it has that one or no longer needs it. Returns how many games that settles.
    pub fn take(&mut self, record: Record) -> Result<u64> {
        if self.has_verdict() || self.store.get(record.game).is_some() {
            return Ok(0);
        }
        let unit = self.fixtures.unit_of(record.game);
        let before = self.wanted(unit).count();
        self.store.add(record)?;
        self.update_test();
        if self.is_in_series() && unit.index < self.dealt {
            let next = self.wanted(unit).next();
            next.into_iter().for_each(|game| self.ready.push_front(game));
        }
        Ok((before - self.wanted(unit).count()) as u64)
    }

    /// The games that `unit` may still need, in order.
    fn wanted(&self, unit: Unit) -> impl Iterator<Item = u64> {
        let role = self.fixtures.matchups[unit.matchup].role.zip(self.plan.study.as_ref());
        let is_asked = role.is_none_or(|(role, study)| study.levels[role.level].is_asked);
        let is_open = is_asked && !(self.is_in_series() && self.is_decided(unit));
        self.fixtures.games(unit).filter(move |&game| is_open && self.store.get(game).is_none())
    }

    /// Whether the lead in a series cannot be caught.
    fn is_decided(&self, series: Unit) -> bool {
        let games = self.fixtures.games(series);
        let half_points =
            |game| Some(self.store.get(game)?.winner.half_points(self.fixtures.game(&self.plan, game).first));
        let (played, scored) =
            games.clone().map_while(half_points).fold((0, 0), |(played, scored), half| (played + 1, scored + half));
        u64::abs_diff(scored, played) > games.end - games.start - played
    }

    fn has_verdict(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.verdict().is_some())
    }

    fn update_test(&mut self) {
        let Some(test) = &mut self.test else { return };
        test.catch_up(&self.plan, &self.fixtures, &self.store);
        if test.verdict().is_some() {
            // Games that were played ahead of the verdict are not part of the run.
            self.store.forget_after(2 * test.pairs);
        }
    }

    pub fn progress(&self) -> Progress {
        if self.has_verdict() {
            return Progress { done: self.store.games(), total: self.store.games() };
        }
        let (mut total, mut left) = (0, 0);
        for unit in self.fixtures.share(self.shard) {
            total += self.plan.length.unit_games();
            left += self.wanted(unit).count() as u64;
        }
        Progress { done: total - left, total }
    }

    /// By matchup, the games that it may still need.
    pub fn games_left(&self) -> BTreeMap<usize, u64> {
        let mut left = BTreeMap::new();
        for unit in self.fixtures.share(self.shard).filter(|_| !self.has_verdict()) {
            if let games @ 1.. = self.wanted(unit).count() as u64 {
                *left.entry(unit.matchup).or_default() += games;
            }
        }
        left
    }

    /// The matchups whose agents must be made ready.
    pub fn open_matchups(&self) -> BTreeSet<usize> {
        self.games_left().into_keys().collect()
    }

    /// Goes on under `plan`, which has the same games as before and more after them.
    pub fn extend(&mut self, plan: Arc<Plan>) {
        self.fixtures = plan.fixtures();
        (self.deal, self.dealt, self.plan) = (Deal::new(&self.fixtures, self.shard), 0, plan);
        self.ready.clear();
    }

    /// What the games so far show.
    pub fn findings(&self, services: &Services) -> Result<Findings> {
        self.findings_with(services, |_| Ok(()))
    }

    /// As [`Self::findings`]. Meanwhile `also` sees every record, in order, which saves reading them twice.
    pub fn findings_with(
        &self,
        services: &Services,
        mut also: impl FnMut(&[Record]) -> Result<()> + Send,
    ) -> Result<Findings> {
        let mut analyst = Analyst::new(&self.plan);
        self.store.read(&mut |records| {
            services.cancel.check()?;
            let (analysed, seen) = rayon::join(|| analyst.add(records), || also(records));
            analysed.and(seen)
        })?;
        let left = self.progress().left();
        let share = self.shard.map(|shard| format!("This is only share {shard} of the run."));
        // An adaptive run has no size to fall short of.
        let rest = (left > 0 && !self.plan.study.as_ref().is_some_and(|study| study.is_adaptive))
            .then(|| format!("This run is incomplete: {} of its games are still to be played.", grouped(left)));
        analyst.finish(self.test.as_ref(), share.into_iter().chain(rest).collect(), services)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Source;
    use crate::lab::play::{Arenas, MemoryStore};
    use crate::report;
    use crate::support::filesystem::FilePath;
    use crate::support::rng::Seed;

    /// Plays with up to `ahead` games out at once, which come back in a random order. Returns the tables.
    fn tables(plan: &Arc<Plan>, ahead: usize) -> Vec<report::File> {
        let (services, mut rng) = (Services::default(), Seed(3).rng());
        let (mut experiment, mut out) = (Experiment::new(plan.clone(), None, MemoryStore::default()), Vec::new());
        let arenas = Arenas::prepare(plan, &experiment.open_matchups(), &services, &(), &()).unwrap();
        assert!(experiment.findings(&services).unwrap().shortfalls[0].contains("incomplete"));
        loop {
            out.extend(std::iter::from_fn(|| experiment.next_game()).take(ahead - out.len()).collect::<Vec<_>>());
            if out.is_empty() {
                break;
            }
            experiment.take(arenas.play(out.swap_remove(rng.below(out.len()))).unwrap().unwrap()).unwrap();
            assert_eq!(experiment.findings(&services).unwrap().games, experiment.store().games());
        }
        assert_eq!(experiment.progress().left(), 0);
        report::tables(&experiment.findings(&services).unwrap()).unwrap()
    }

    #[test]
    fn findings_do_not_depend_on_the_order_in_which_games_come_back() {
        let small = "variants = [{ id = 'small', board.size = 6 }]";
        let agents = "agents = [{ kind = 'alphabeta', nodes = 50, endgames = 2 }, { kind = 'random' }]";
        for file in [
            format!("{small}\n{agents}\nbest_of = 5\nseries = 3"),
            format!("{small}\n{agents}\nsprt = {{ elo0 = 0, elo1 = 200 }}"),
            "variants = ['english', 'giant-pool']\ngames = 4\nmax_plies = 40\ncompare = { levels = [9] }".into(),
        ] {
            let plan =
                Arc::new(Plan::from_source("", &Source::text("", &file), &FilePath::default(), &[], &[]).unwrap());
            assert!(tables(&plan, 1) == tables(&plan, 9), "{file}");
        }
    }
}
