//! Plays one game: a pure function of the plan and the game's number.

use std::borrow::Cow;

use super::fixtures::Fixture;
use super::openings::{self, Opening};
use super::{Observer, Plan, Record, Winner, book};
use crate::game::board::{Word, with_word};
use crate::game::engine::{Engine, MoveList};
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::move_text;
use crate::players::agents::outside::EnginePools;
use crate::players::agents::{Entrant, Fault};
use crate::support::error::Result;
use crate::support::interrupt;
use crate::support::rng::Seed;
use crate::support::text::counted;

/// One variant, compiled for the word that fits its board, with its openings.
pub trait Arena: Sync {
    /// Plays game number `game`. Returns nothing if it was interrupted.
    fn play<'a>(
        &self,
        plan: &'a Plan,
        game: u64,
        fixture: &Fixture,
        observer: &dyn Observer,
    ) -> Result<Option<Record<'a>>>;
}

struct Compiled<W> {
    engine: Engine<W>,
    openings: Vec<Opening<W>>,
    /// In the order of the plan's agents.
    entrants: Vec<Entrant<W>>,
}

/// Prepares `variant` with up to `wanted` openings. Returns a warning too, if they fall short.
pub fn prepare(
    plan: &Plan,
    variant: usize,
    wanted: u64,
    pools: &EnginePools,
) -> Result<(Box<dyn Arena + Send>, Option<String>)> {
    with_word!(plan.variants[variant].rules.geometry(), W => compile::<W>(plan, variant, wanted, pools))
}

fn compile<W: Word>(
    plan: &Plan,
    index: usize,
    wanted: u64,
    pools: &EnginePools,
) -> Result<(Box<dyn Arena + Send>, Option<String>)> {
    let (variant, book) = (&plan.variants[index], plan.books.get(index));
    let engine = Engine::<W>::new(&variant.rules);
    let names = variant.hub_names();
    let entrants =
        plan.agents.iter().map(|agent| agent.enter_sharing(&engine, &names, pools)).collect::<Result<_>>()?;
    let openings = match book {
        Some(book) => {
            book.iter().take(wanted as usize).map(|line| book::parse(&engine, line)).collect::<Result<_>>()?
        }
        None => openings::generate(
            &engine,
            plan.opening_plies,
            wanted as usize,
            Seed(plan.seed).named("openings").named(&variant.id),
        )?,
    };
    let (plies, found) = (openings[0].moves.len(), counted(openings.len() as u64, "opening"));
    let shortfall = match book {
        None if plies < plan.opening_plies as usize => Some(format!("has no even opening longer than {plies} plies")),
        _ if openings.len() as u64 == wanted => None,
        None => {
            Some(format!("has {found} for {}, so they repeat: raise opening_plies for more", counted(wanted, "pair")))
        }
        Some(_) => Some(format!("has {found} for {}, so they repeat", counted(wanted, "pair"))),
    };
    Ok((
        Box::new(Compiled { engine, openings, entrants }),
        shortfall.map(|shortfall| format!("{} {shortfall}", variant.id)),
    ))
}

impl<W: Word> Arena for Compiled<W> {
    fn play<'a>(
        &self,
        plan: &'a Plan,
        game: u64,
        fixture: &Fixture,
        observer: &dyn Observer,
    ) -> Result<Option<Record<'a>>> {
        let engine = &self.engine;
        let number = fixture.opening % self.openings.len() as u64;
        let opening = &self.openings[number as usize];
        let agents = fixture.seats().map(|agent| &plan.agents[agent]);
        // Agents take their seats in the plan's order, so that two games never wait for each other's engine.
        let mut players = [0, 1].map(|place| {
            self.entrants[fixture.agents[place]].player(engine, fixture.seed.with((place ^ fixture.first) as u64))
        });
        let (mut history, mut legal) = (History::new(engine, opening.start), MoveList::default());
        let mut text = String::with_capacity(1024);
        let outcome = loop {
            let ply = history.plies();
            let player = &mut players[(ply % 2) ^ fixture.first];
            legal.clear();
            player.shortlist(engine, history.position(), &mut legal);
            let mv = match opening.moves.get(ply) {
                Some(mv) => mv,
                None => match history.outcome(engine, &mut legal)? {
                    Some(outcome) => break outcome,
                    None if ply >= plan.max_plies as usize => break Outcome::drawn(Termination::PlyCap),
                    None => match player.choose(engine, &mut history, &legal) {
                        Ok(index) => &legal[index],
                        Err(_) if interrupt::requested() => return Ok(None),
                        Err(Fault::Error(error)) => return Err(error),
                        Err(Fault::Forfeit(termination, reason)) => {
                            let (name, fen) = (&agents[ply % 2].name, history.position().fen(engine.geometry()));
                            observer.warned(&format!("{name} forfeits game {game} ({termination}) in {fen}: {reason}"));
                            break Outcome::won(!history.position().turn, termination);
                        }
                    },
                },
            };
            if interrupt::requested() {
                return Ok(None);
            }
            move_text::write(engine, history.position(), mv, &mut text);
            text.push(' ');
            history.push(engine, mv);
        };
        for (player, agent) in players.iter_mut().zip(fixture.agents) {
            for warning in player.take_warnings() {
                observer.warned(&format!("{}, in game {game}: {warning}", plan.agents[agent].name));
            }
        }
        text.pop();
        Ok(Some(Record {
            game,
            variant: Cow::from(&plan.variants[fixture.variant].id),
            pair: fixture.pair,
            first: Cow::from(&agents[0].name),
            second: Cow::from(&agents[1].name),
            winner: Winner::by_colour(outcome.winner(), opening.start.turn),
            termination: outcome.termination(),
            plies: history.plies() as u32,
            opening: number + 1,
            opening_plies: opening.moves.len() as u32,
            fen: (opening.start != engine.rules().start()).then(|| opening.start.fen(engine.geometry())),
            moves: text.into(),
            check: 0,
        }))
    }
}
