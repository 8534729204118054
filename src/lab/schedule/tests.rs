//! Each scheduler, driven by the run loop in memory on small boards.

use super::race::{Contestant, Race, RaceLimits, RaceSoFar};
use super::*;
use crate::game::config::{Source, Variant};
use crate::game::history::Termination;
use crate::lab::aggregate::Cells;
use crate::lab::budget::Limit;
use crate::lab::cost::USUAL_RATES;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Stage};
use crate::lab::play::Referee;
use crate::lab::record::{MemoryStore, Record};
use crate::lab::run::{Findings, Host, Queue, Run};
use crate::lab::spec::{Best, Goals, Grid, Meets, Player, Size};
use crate::lab::tournament_file;
use crate::report;
use crate::support::filesystem::FilePath;
use crate::support::rng::Seed;

const SMALL: &str = "variants = [{ id = 'small', board.size = 6 }]";
const UNEQUAL: &str = "agents = [{ kind = 'alphabeta', nodes = 50 }, { kind = 'random' }]";

/// Keeps up to `ahead` games out at once, and hands them in in a random order, each after `change`.
struct Shuffler {
    services: Services,
    ahead: usize,
    change: fn(&mut Record),
}

impl Host for Shuffler {
    fn services(&self) -> &Services {
        &self.services
    }

    fn play(&self, queue: &mut Queue, referee: &Referee) -> Result<()> {
        let (mut out, mut rng) = (Vec::new(), Seed(3).rng());
        loop {
            out.extend(std::iter::from_fn(|| queue.next_game()).take(self.ahead - out.len()).collect::<Vec<_>>());
            if out.is_empty() {
                return Ok(());
            }
            let mut record = referee.play(out.swap_remove(rng.below(out.len())))?.unwrap();
            (self.change)(&mut record);
            queue.take(record)?;
        }
    }
}

fn from_file(text: &str) -> Spec {
    tournament_file::read("", &Source::text("", text), &FilePath::default(), &[], &[]).unwrap()
}

fn small(rules: &str) -> Variant {
    Variant::from_text("small", &format!("extends = 'english'\nboard.size = 6\n{rules}"), &FilePath::default()).unwrap()
}

fn named(name: &str) -> Player {
    Player::load(name, &FilePath::default()).unwrap()
}

fn played_on(host: &dyn Host, spec: Spec, seconds: Option<f64>) -> (Plan, Findings) {
    let plan = with_fixed_games(Plan::new(spec, Vec::new()).unwrap()).unwrap();
    let mut run = Run::new(plan, None, Box::<MemoryStore>::default()).unwrap();
    run.play(host, seconds.map(Limit::Work), &(), &mut |_| Ok(())).unwrap();
    let findings = run.findings(host.services()).unwrap();
    assert!(findings.is_complete);
    (run.plan, findings)
}

fn played(spec: Spec, seconds: Option<f64>) -> (Plan, Findings) {
    played_on(&Services::default(), spec, seconds)
}

#[test]
fn each_tournament_schedule_has_its_pairings() {
    let pairings = |schedule: &str| {
        let agents = "agents = [{ kind = 'random' }, { kind = 'greedy' }, { kind = 'child' }]";
        let plan = Plan::new(from_file(&format!("{SMALL}\n{agents}\nschedule = '{schedule}'")), Vec::new()).unwrap();
        let players = |(pairing, _): (Pairing, u64)| (pairing.player, pairing.opponent);
        scheduler(&plan.spec).unwrap().fixed(&plan).into_iter().map(players).collect::<Vec<_>>()
    };
    let expected = |players: &[[usize; 2]]| players.iter().map(|&[a, b]| (a, Opponent::Player(b))).collect::<Vec<_>>();
    assert_eq!(pairings("round-robin"), expected(&[[0, 1], [0, 2], [1, 2]]));
    assert_eq!(pairings("gauntlet"), expected(&[[0, 1], [0, 2]]));
    assert_eq!(pairings("self-play"), expected(&[[0, 0], [1, 1], [2, 2]]));
}

#[test]
fn a_series_and_a_sequential_test_stop_once_they_are_decided() {
    let (_, series) = played(from_file(&format!("{SMALL}\n{UNEQUAL}\nbest_of = 9\nseries = 2")), None);
    let result = &series.variants[0].pairings[0];
    assert!(result.series_tally.wins == 2 && (10..18).contains(&series.games), "{result:?}");

    let (plan, tested) = played(from_file(&format!("{SMALL}\n{UNEQUAL}\nsprt = {{ elo0 = 0, elo1 = 200 }}")), None);
    let Details::Tournament(found) = &tested.details else { panic!() };
    let test = found.test.as_ref().unwrap();
    assert!(test.accepted() == Some(1) && tested.games == 2 * test.pairs && tested.games < plan.last_game());
}

#[test]
fn findings_do_not_depend_on_the_order_in_which_games_come_back() {
    for file in [
        format!("{SMALL}\n{UNEQUAL}\nbest_of = 5\nseries = 3"),
        format!("{SMALL}\n{UNEQUAL}\nsprt = {{ elo0 = 0, elo1 = 200 }}"),
        "variants = ['english', 'giant-pool']\ngames = 4\nmax_plies = 40\ncompare = { levels = [9] }".into(),
    ] {
        let [in_order, shuffled] = [1, 9].map(|ahead| {
            let host = Shuffler { services: Services::default(), ahead, change: |_| {} };
            report::json(&played_on(&host, from_file(&file), None).1, "", None)
        });
        assert_eq!(in_order, shuffled, "{file}");
    }
}

#[test]
fn an_adaptive_comparison_stays_within_its_budget_and_stops_when_it_has_its_answers() {
    let spent = |rules: &str, seconds: f64| {
        let spec = Spec::comparison(small(""), vec![small(rules)], vec![Player::of_nodes(8)], 0).unwrap();
        let (plan, _) = played(Spec { size: Size::Adaptive, ..spec }, Some(seconds));
        plan.batches.iter().map(|batch| batch.forecast.unwrap().at(USUAL_RATES)).sum::<f64>()
    };
    assert!((0.2..=0.5).contains(&spent("kings.flying = true", 0.5)));
    // These rules play the same games, so every difference is exactly zero.
    assert!(spent("draw.no_capture_moves = 900", 1000.0) < 5.0);
    assert_eq!(spent("", 1000.0), 0.0);
}

#[test]
fn a_slow_player_has_planned_games_after_the_fast_ones_and_within_the_budget() {
    let players = vec![Player::of_nodes(10_000), named("child")];
    let spec = Spec::comparison(small(""), vec![small("kings.flying = true")], players, 0).unwrap();
    let (plan, _) = played(Spec { size: Size::Adaptive, ..spec }, Some(2.0));
    let spent: f64 = plan.batches.iter().map(|batch| batch.forecast.unwrap().at(USUAL_RATES)).sum();
    assert!((1.7..=2.0).contains(&spent), "{spent}");
    assert_eq!(plan.batches[0].rounds[0].0.player, 1);
    assert!(plan.is_adaptive(Stage::Main, 1) && !plan.is_adaptive(Stage::Main, 0));
    assert!(plan.rounds(Pairing::new(1, 0, Opponent::Itself)) > 10);
}

#[test]
fn a_sweep_gives_fresh_games_to_its_best_two_alone() {
    let mut grid = Grid::new(&["board.size=8,4,6".into()], Metric::Plies, Best::Lowest).unwrap();
    let variants = [vec![small("")], grid.lay_out(&small("")).unwrap()].concat();
    let spec = Spec::new(Task::Sweep(grid), String::new(), variants, vec![named("child")], Size::Rounds(10));
    let (plan, findings) = played(spec, None);
    let fresh = plan.entries.iter().filter(|entry| entry.pairing.stage == Stage::Confirm);
    assert_eq!(fresh.map(|entry| (entry.pairing.variant, entry.rounds)).collect::<Vec<_>>(), [(2, 10), (3, 10)]);
    let Details::Comparison(sweep) = findings.details else { panic!() };
    let confirmation = sweep.rankings[0].leaders.as_ref().unwrap().confirmation.unwrap();
    assert!(confirmation.lead.low > 0.0 && confirmation.winner.value != sweep.rankings[0].points[0].estimate.value);
}

#[test]
fn a_race_halves_its_field_and_lets_a_dropped_entrant_catch_up() {
    let plan = Plan::new(from_file(&format!("{SMALL}\n{UNEQUAL}")), Vec::new()).unwrap();
    // Each entrant stands for a training, so that one variant is enough.
    let games = |entrant, pairs, _| {
        Targets::from([(Pairing { replicate: entrant as u32, ..Pairing::new(0, 0, Opponent::Itself) }, pairs)])
    };
    let next = |left: f64, pairs: [u64; 8], is_over: bool| {
        let (costs, budget) =
            (Costs { plan: &plan, cells: &Cells::default() }, Budget { spent: 0.0, left, rates: USUAL_RATES });
        let race = Race {
            costs,
            budget,
            limits: RaceLimits { first_part: 0.5, later_part: 0.5, most_first_pairs: 10 },
            games: &games,
        };
        let ranked: Vec<Contestant> = (0..).zip(pairs).map(|(variant, pairs)| Contestant { variant, pairs }).collect();
        let so_far = RaceSoFar { entrants: 8, first_pairs: 10, most_pairs: pairs.into_iter().max().unwrap() };
        let targets = race.next_round(&ranked, so_far, |_| is_over)?;
        Some(targets.into_iter().map(|(pairing, pairs)| (pairing.replicate, pairs)).collect::<Vec<_>>())
    };
    assert_eq!(next(100.0, [10; 8], false), Some(vec![(0, 20), (1, 20), (2, 20), (3, 20)]));
    assert_eq!(next(100.0, [20, 10, 20, 20, 20, 10, 10, 10], true), Some(vec![(1, 20)]));
    assert_eq!([next(100.0, [10; 8], true), next(1e-6, [10; 8], false)], [None, None]);
}

fn design(want: &str, allow: [&str; 2], player: Player) -> Spec {
    let goals = Goals {
        want: vec![want.parse().unwrap()],
        allow: allow.map(String::from).into(),
        max_changes: 1,
        allow_hollow: false,
    };
    Spec::design(small(""), player, goals)
}

#[test]
fn a_design_skips_a_candidate_that_cannot_be_played_and_confirms_another() {
    let change = |record: &mut Record| {
        if record.variant == "men.capture_backward = true" {
            record.termination = Termination::Unplayable;
        }
    };
    let host = Shuffler { services: Services::default(), ahead: 1, change };
    let spec = design("plies<40", ["kings.flying", "men.capture_backward"], Player::of_nodes(30));
    let Details::Design(found) = played_on(&host, spec, Some(5.0)).1.details else { panic!() };
    assert_eq!(found.skipped.keys().collect::<Vec<_>>(), ["men.capture_backward = true"]);
    assert_eq!((found.designs[0].candidate.id(), found.designs[0].meets()), ("kings.flying = true", Meets::Yes));
}

#[test]
fn a_trained_player_decides_after_a_cheaper_one_and_is_trained_afresh_to_confirm() {
    let trained = Player::of_nodes(20).with_evaluation(&[], Some(10));
    let (plan, findings) = played(design("branching>30", ["kings.flying", "men.capture_backward"], trained), Some(4.0));
    let Details::Design(found) = findings.details else { panic!() };
    assert!(found.screener.is_some() && found.games.values().all(|&games| games > 0), "{:?}", found.games);
    let seeds = |stage| {
        let entries =
            plan.entries.iter().filter(move |entry| (entry.pairing.stage, entry.pairing.player) == (stage, 0));
        entries.map(|entry| plan.agents[entry.agents[0]].training_seed).collect::<Vec<_>>()
    };
    assert!(seeds(Stage::Confirm).iter().all(|seed| !seeds(Stage::Main).contains(seed)));
}

#[test]
fn a_handicap_measures_its_odds_on_games_that_did_not_choose_them() {
    let (plan, findings) = played(Spec::handicap(small(""), named("casual"), named("child")), Some(1.0));
    let Details::Handicap(found) = findings.details else { panic!() };
    let best = Pairing::new(plan.variant_index(&found.best.unwrap().variant.id).unwrap(), 0, Opponent::Player(1));
    assert!(plan.rounds(best) > 0 && found.ladder.len() > 1);
    assert_eq!(found.confirmed.unwrap().tally.games(), 2 * plan.rounds(Pairing { stage: Stage::Confirm, ..best }));
}
