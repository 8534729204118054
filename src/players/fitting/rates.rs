//! The parameters that are plain rates: so many events in so many chances.

use statrs::distribution::{Beta, ContinuousCDF};

use super::choice::{self, Choice};
use super::selection::{FEWEST_GAMES, Game, Selection};
use crate::game::board::with_word;
use crate::game::engine::Engine;
use crate::game::history::Termination;
use crate::players::agents::human::{Model, Parameter};
use crate::support::stats::ALPHA;

/// A guess: a capture that is on the board is overlooked this many times less often than one a move ahead.
const EASIER_ON_THE_BOARD: f64 = 8.0;
/// A guessed rate may be this many times too high or too low.
const DOUBT: f64 = 2.0;
/// Fewer chances than this show less than a guess does.
const FEWEST_CHANCES: f64 = 5.0;

/// What is usual where the games have no results: the mean depth that a player looks, and its rates of resigning and of
/// agreeing. They are those of online amateurs and of tournament masters, and `docs/fitting.md` names the games.
const USUAL_ENDINGS: [(f64, [f64; 2]); 2] = [(3.3, [0.06, 0.004]), (4.0, [0.25, 0.06])];

/// From so many `events` and `others`, with the Jeffreys interval. Returns the parameter if it had to take the `guess`.
fn set_rate(model: &mut Model, parameter: Parameter, [events, others]: [f64; 2], guess: f64) -> Option<Parameter> {
    let Some(belief) = Beta::new(events + 0.5, others + 0.5).ok().filter(|_| events + others >= FEWEST_CHANCES) else {
        model[parameter] = guess;
        model.intervals.insert(parameter, [guess / DOUBT, (guess * DOUBT).min(1.0)]);
        return Some(parameter);
    };
    let rate = events / (events + others);
    let [low, high] = [ALPHA / 2.0, 1.0 - ALPHA / 2.0].map(|share| belief.inverse_cdf(share));
    model[parameter] = rate;
    model.intervals.insert(parameter, [low.min(rate), high.max(rate)]);
    None
}

/// Only games under rules that let a capture be missed show how often it is. Returns it if it had to be guessed.
pub fn fit_oversight(model: &mut Model, selection: &Selection) -> Option<Parameter> {
    let (mut missed, mut chances) = (0.0, 0.0);
    for (index, variant) in selection.variants.iter().enumerate() {
        let games = selection.games.iter().filter(|game| game.variant == index);
        let duties: Vec<_> = with_word!(variant.rules.geometry(), W => {
            let engine = Engine::<W>::new(&variant.rules);
            games.flat_map(|game| choice::duties(&engine, game)).collect()
        });
        for (capture, was_missed) in duties {
            missed += f64::from(u8::from(was_missed));
            chances += model.difficulty(capture);
        }
    }
    let guess = model[Parameter::MissesPlain] / EASIER_ON_THE_BOARD;
    set_rate(model, Parameter::Oversight, [missed, (chances - missed).max(0.0)], guess)
}

/// How much of that `ending` of `game` was the doing of those who are fitted. One of two players offered a draw.
fn share_in(game: &Game, ending: Parameter) -> f64 {
    let Some(outcome) = game.outcome else { return 0.0 };
    match (ending, outcome.termination()) {
        (Parameter::Resigns, Termination::Resigned) if game.side.is_none() || game.side != outcome.winner() => 1.0,
        (Parameter::Agrees, Termination::Agreed) if game.side.is_none() => 1.0,
        (Parameter::Agrees, Termination::Agreed) => 0.5,
        _ => 0.0,
    }
}

/// Returns those that had to be guessed.
pub fn fit_endings(model: &mut Model, selection: &Selection, choices: &[Choice]) -> Vec<Parameter> {
    let has_results = selection.games.iter().filter(|game| game.outcome.is_some()).count() >= FEWEST_GAMES;
    let [(weak_depth, weak), (strong_depth, strong)] = USUAL_ENDINGS;
    let depth: f64 = model.depths().map(|(depth, chance)| f64::from(depth) * chance).sum();
    let strength = ((depth - weak_depth) / (strong_depth - weak_depth)).clamp(0.0, 1.0);
    let fit = |(index, ending): (usize, Parameter)| {
        let finished = choices.iter().filter(|choice| selection.games[choice.game].outcome.is_some());
        let played_on = finished.map(|choice| choice.temptation(model, ending)).sum();
        let ended = selection.games.iter().map(|game| share_in(game, ending)).sum();
        let usual = weak[index] * (strong[index] / weak[index]).powf(strength);
        set_rate(model, ending, if has_results { [ended, played_on] } else { [0.0; 2] }, usual)
    };
    [Parameter::Resigns, Parameter::Agrees].into_iter().enumerate().filter_map(fit).collect()
}
