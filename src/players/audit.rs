//! Tests a player against perfect play: how often it ends with less than the result that has been proved.

use std::cmp::Ordering;

use super::agents::{AgentSpec, Entrant, Fault, Strategy};
use super::named::Trainer;
use crate::game::board::{Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::stats::{Estimate, Sample};

/// A game that no rule ends is a draw from here.
const MOST_PLIES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Audit {
    pub player: String,
    /// As the first player and as the second, the share of games. Nothing in a seat that is lost anyway.
    pub thrown_away: [Option<Estimate>; 2],
}

/// `result` is that of the start, for the first player. Each of `players` has so many `games` in each seat.
pub fn audit(
    variant: &Variant,
    result: Ordering,
    players: &[AgentSpec],
    games: u64,
    services: &Services,
    observer: &dyn Observer,
) -> Result<Vec<Audit>> {
    let mut trainer = Trainer::new(services, observer);
    let perfect = trainer.prepared(&AgentSpec::new("perfect", Strategy::Perfect(Default::default())), variant)?;
    let players = players.iter().map(|player| trainer.prepared(player, variant)).collect::<Result<Vec<_>>>()?;
    let due = [result, result.reverse()];
    observer.started(0, games * (players.len() * due.iter().filter(|due| due.is_ge()).count()) as u64);
    with_word!(variant.rules.geometry(), W => {
        let engine = Engine::<W>::new(&variant.rules);
        let perfect = perfect.enter(variant, &engine, services, &())?;
        let audit = |player: &AgentSpec| {
            let entrant = player.enter(variant, &engine, services, &())?;
            let in_seat = |seat: usize| {
                let seats = if seat == 0 { [&entrant, &perfect] } else { [&perfect, &entrant] };
                share_of(games, &|game| {
                    let result = play(&engine, seats, Seed(game).with(seat as u64), services)?;
                    observer.advanced(1);
                    Ok(if seat == 0 { result } else { result.reverse() } < due[seat])
                })
            };
            let [first, second] = [0, 1].map(|seat| due[seat].is_ge().then(|| in_seat(seat)).transpose());
            Ok(Audit { player: player.name.clone(), thrown_away: [first?, second?] })
        };
        players.iter().map(audit).collect()
    })
}

fn share_of(games: u64, happens: &(dyn Fn(u64) -> Result<bool> + Sync)) -> Result<Estimate> {
    let mut sample = Sample::default();
    for happened in parallel::tabulate(games as usize, |game| happens(game as u64))? {
        sample.add(f64::from(u8::from(happened)), 1.0, false);
    }
    Ok(sample.share())
}

/// The result for the first player.
fn play<W: Word>(engine: &Engine<W>, seats: [&Entrant<W>; 2], seed: Seed, services: &Services) -> Result<Ordering> {
    let mut players = [0, 1].map(|seat| seats[seat].player(engine, seed.with(seat as u64)));
    let (mut history, mut moves) = (History::new(engine, engine.rules().start()), MoveList::default());
    while history.plies() < MOST_PLIES {
        if let Some(outcome) = history.options(engine, &mut moves)? {
            return Ok(outcome.sign_for(engine.rules().start::<Wide>().turn).cmp(&0));
        }
        services.cancel.check()?;
        let chosen = players[history.plies() % 2].choose(engine, &mut history, &moves).map_err(Fault::into_error)?;
        history.push(engine, &moves[chosen]);
    }
    Ok(Ordering::Equal)
}
