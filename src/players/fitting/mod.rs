//! Fits a human player to recorded games, by the likelihood of their moves.

mod choice;
mod rates;
pub mod selection;

use std::collections::BTreeMap;

use itertools::Itertools;

use super::agents::human::{CHILD, Capture, Judgement, Lookahead, MAX_DEPTH, Model, Parameter};
use super::agents::{AgentSpec, Person, Strategy};
use super::named;
use crate::game::board::with_word;
use crate::game::engine::Engine;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::services::Services;
use crate::support::stats::likelihood::{Maximum, Prior, maximise};
use crate::support::stats::{Estimate, Sample, logistic};
use crate::support::text::counted;
use choice::Choice;
use selection::Selection;

const FEWEST_MOVES: usize = 100;
/// The judgement is chosen by searches to this depth, which cost little.
const TRIAL_DEPTH: u32 = 3;
/// That of a player who must be as cheap as `casual`.
const QUICK_DEPTH: u32 = 2;
const FOLDS: usize = 5;

/// The unknowns, on scales where any value will do. The last two are the log-odds that a backward and a distant capture
/// add to missing a plain one, so that rules which lack them still give a player for rules which have them.
const UNKNOWNS: [(Parameter, Prior); 6] = [
    (Parameter::Lapse, Prior { mean: 0.0, deviation: 1.5 }),
    (Parameter::Noise, Prior { mean: -2.0, deviation: 1.5 }),
    (Parameter::Habit, Prior { mean: 0.3, deviation: 1.0 }),
    (Parameter::MissesPlain, Prior { mean: -4.0, deviation: 2.0 }),
    (Parameter::MissesBackward, Prior { mean: 0.7, deviation: 1.0 }),
    (Parameter::MissesDistant, Prior { mean: 0.7, deviation: 1.0 }),
];
const PLAIN: usize = 3;

pub struct Fit {
    pub model: Model,
    /// The unforced moves that it rests on.
    pub moves: usize,
    /// The share of them that it predicts when their games are held out.
    pub matched: Estimate,
    /// The fixed depth that predicts the most of them with the same evaluation, and its share.
    pub best_search: (u32, Estimate),
    /// How much more it predicts than that search.
    pub gain: Estimate,
    /// The parameters of which these games show nothing.
    pub guessed: Vec<Parameter>,
}

/// The weights of the unknowns whose sum gives the parameter at `index`.
fn weights(index: usize) -> [f64; UNKNOWNS.len()] {
    std::array::from_fn(|other| f64::from(u8::from(other == index || (other == PLAIN && index > PLAIN))))
}

fn on_own_scale(parameter: Parameter, sum: f64) -> f64 {
    let value = match parameter {
        Parameter::Noise => sum.exp(),
        Parameter::Habit => sum,
        _ => logistic(sum),
    };
    value.clamp(*parameter.range().start(), *parameter.range().end())
}

fn model_at(judgement: Judgement, depth: u32, point: &[f64]) -> Model {
    let mut model =
        Model { judgement, depth, values: Default::default(), intervals: BTreeMap::new(), note: String::new() };
    for (index, (parameter, _)) in UNKNOWNS.into_iter().enumerate() {
        model[parameter] =
            on_own_scale(parameter, weights(index).iter().zip(point).map(|(weight, x)| weight * x).sum());
    }
    model
}

/// The likeliest player of one judgement and depth.
struct Candidate {
    judgement: Judgement,
    depth: u32,
    maximum: Maximum,
}

impl Candidate {
    fn new(judgement: Judgement, depth: u32, choices: &[&Choice], start: &[f64]) -> Self {
        let each = |point: &[f64]| {
            let model = model_at(judgement, depth, point);
            choices.iter().map(|choice| choice.log_likelihood(&model)).collect()
        };
        Self { judgement, depth, maximum: maximise(&each, &UNKNOWNS.map(|(_, prior)| prior), start) }
    }

    /// Among the depths up to `deepest`.
    fn best(judgement: Judgement, deepest: u32, choices: &[Choice]) -> Result<Self> {
        let (choices, start) = (choices.iter().collect_vec(), UNKNOWNS.map(|(_, prior)| prior.mean));
        let by_depth = parallel::tabulate(deepest as usize, |less| {
            Ok(Self::new(judgement, deepest - less as u32, &choices, &start))
        })?;
        by_depth.into_iter().reduce(Self::likelier).ok_or_else(|| Error::failure("there is no depth to fit"))
    }

    fn likelier(self, other: Self) -> Self {
        if self.maximum.log_likelihood > other.maximum.log_likelihood { self } else { other }
    }

    fn model(&self) -> Model {
        model_at(self.judgement, self.depth, &self.maximum.point)
    }

    fn model_with_intervals(&self, choices: &[Choice]) -> Model {
        let games = choices.iter().map(|choice| choice.game).collect_vec();
        let interval = |(index, (parameter, _)): (usize, (Parameter, Prior))| {
            let Estimate { low, high, .. } = self.maximum.estimate(&weights(index), &games);
            (parameter, [low, high].map(|end| on_own_scale(parameter, end)))
        };
        Model { intervals: UNKNOWNS.into_iter().enumerate().map(interval).collect(), ..self.model() }
    }

    /// For each choice, whether a fit to the games of the other folds predicts it.
    fn held_out_matches(&self, choices: &[Choice]) -> Result<Vec<f64>> {
        let models = parallel::tabulate(FOLDS, |fold| {
            let others = choices.iter().filter(|choice| choice.game % FOLDS != fold).collect_vec();
            Ok(Self::new(self.judgement, self.depth, &others, &self.maximum.point).model())
        })?;
        Ok(choices.iter().map(|choice| choice.match_of(&models[choice.game % FOLDS])).collect())
    }
}

/// Every choice of the games, as a player with this `judgement` sees it at each depth up to `depth`.
fn search(
    selection: &Selection,
    judgement: Judgement,
    depth: u32,
    services: &Services,
    observer: &dyn Observer,
) -> Result<Vec<Choice>> {
    let (agent, mut all) = (AgentSpec::new("fit", Strategy::human(Model { judgement, ..CHILD.clone() })), Vec::new());
    for (index, variant) in selection.variants.iter().enumerate() {
        let games = selection.games.iter().enumerate().filter(|(_, game)| game.variant == index).collect_vec();
        let Strategy::Human(Person { evaluation, .. }) = named::prepared(&agent, variant, services, observer)?.strategy
        else {
            continue;
        };
        observer.started(0, games.len() as u64);
        let by_game = with_word!(variant.rules.geometry(), W => {
            let engine = &Engine::<W>::new(&variant.rules);
            let evaluator = evaluation.evaluator(engine)?;
            parallel::map(&games, |&game| {
                services.cancel.check()?;
                let choices = choice::choices(engine, &mut Lookahead::new(engine, evaluator.clone()), game, depth);
                choices.inspect(|_| observer.advanced(1))
            })?
        });
        all.extend(by_game.into_iter().flatten());
    }
    Ok(all)
}

/// The mean of one value for each choice, with each game as one observation.
fn by_game(choices: &[Choice], values: impl Iterator<Item = f64>) -> Sample {
    let mut sample = Sample::default();
    for (_, game) in &choices.iter().zip(values).chunk_by(|(choice, _)| choice.game) {
        let (total, count) = game.fold((0.0, 0.0), |(total, count), (_, value)| (total + value, count + 1.0));
        sample.add(total, count, false);
    }
    sample
}

/// With `is_quick`, the player needs no training and looks no further than `casual`.
pub fn fit(selection: &Selection, is_quick: bool, services: &Services, observer: &dyn Observer) -> Result<Fit> {
    let (skilled, deepest) =
        if is_quick { (Judgement::Borrowed, QUICK_DEPTH) } else { (Judgement::Trained, MAX_DEPTH) };
    let trial = |judgement| {
        let choices = search(selection, judgement, TRIAL_DEPTH.min(deepest), services, observer)?;
        if choices.len() < FEWEST_MOVES {
            let found = counted(choices.len() as u64, "unforced move");
            return Err(Error::input(format!(
                "a fit needs {FEWEST_MOVES} moves, and these games have only {found} outside the opening"
            ))
            .help("add more games, or longer ones"));
        }
        Candidate::best(judgement, TRIAL_DEPTH.min(deepest), &choices)
    };
    let judgement = trial(Judgement::Rough)?.likelier(trial(skilled)?).judgement;
    let choices = search(selection, judgement, deepest, services, observer)?;
    let best = Candidate::best(judgement, deepest, &choices)?;
    let mut model = best.model_with_intervals(&choices);
    let is_unseen = |&kind: &Capture| !choices.iter().any(|choice| choice.has_threat(kind));
    let mut guessed = Capture::ALL.into_iter().filter(is_unseen).map(Parameter::missing).collect_vec();
    guessed.extend(rates::fit_oversight(&mut model, selection));
    guessed.extend(rates::fit_endings(&mut model, selection, &choices));

    let matches = best.held_out_matches(&choices)?;
    let at_depth = |depth| by_game(&choices, choices.iter().map(|choice| choice.match_at(depth))).share();
    let depth = (1..=deepest).max_by(|&a, &b| at_depth(a).value.total_cmp(&at_depth(b).value)).unwrap_or(1);
    // A mean cannot be negative, so the differences are raised by one.
    let raised =
        by_game(&choices, choices.iter().zip(&matches).map(|(choice, own)| 1.0 + own - choice.match_at(depth)))
            .average();
    Ok(Fit {
        model: rounded(model),
        moves: choices.len(),
        matched: by_game(&choices, matches.into_iter()).share(),
        best_search: (depth, at_depth(depth)),
        gain: Estimate::new(raised.value - 1.0, raised.error, raised.freedom),
        guessed,
    })
}

/// To three digits, which a person can read.
fn rounded(mut model: Model) -> Model {
    let numbers = model.values.iter_mut().chain(model.intervals.values_mut().flatten());
    numbers.for_each(|number| *number = format!("{number:.2e}").parse().unwrap_or(*number));
    model
}
