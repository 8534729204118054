//! Plays one game: a pure function of the plan and the game's number.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::adjudication::adjudicate;
use super::record::{Record, Winner};
use crate::game::board::{Word, with_word};
use crate::game::engine::{Engine, MoveList};
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::move_text;
use crate::lab::openings::{self, Opener, Opening, book};
use crate::lab::plan::{Fixture, Fixtures, Matchup, Plan, Seats};
use crate::players::agents::outside::Launcher;
use crate::players::agents::{AgentSpec, Fault};
use crate::players::named::Trainer;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::services::Services;
use crate::support::text::counted;

/// A plan made ready to play, with every agent started and every opening found.
pub struct Arenas<'a> {
    plan: &'a Plan,
    fixtures: Fixtures,
    /// By variant. Nothing for one that proved unplayable in training.
    arenas: Vec<Option<Box<dyn Arena>>>,
    pub cancel: &'a Cancel,
    pub observer: &'a dyn Observer,
}

impl<'a> Arenas<'a> {
    /// For the matchups that are `open`, by their indices.
    pub fn prepare(
        plan: &'a Plan,
        open: &BTreeSet<usize>,
        services: &'a Services,
        launcher: &dyn Launcher,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let fixtures = plan.fixtures();
        let seats = |matchup: Matchup| matchup.agents.map(|agent| (agent, matchup.variant));
        let needed: BTreeSet<(usize, usize)> = open.iter().flat_map(|&index| seats(fixtures.matchups[index])).collect();
        let mut agents: Vec<BTreeMap<usize, AgentSpec>> = vec![BTreeMap::new(); plan.variants.len()];
        // One training at a time has every thread, and the progress bar to itself.
        let (mut trainer, mut unplayable) = (Trainer::new(services, observer), BTreeSet::new());
        for (agent, variant) in needed {
            match trainer.prepared(&plan.agents[agent], &plan.variants[variant]) {
                Err(error) if is_passed_over(plan, variant, &error) => drop(unplayable.insert(variant)),
                ready => drop(agents[variant].insert(agent, ready?)),
            }
        }
        let prepare = |index: usize| {
            let (variant, wanted) = (&plan.variants[index], fixtures.openings(index));
            with_word!(variant.rules.geometry(), W => compile::<W>(plan, index, &agents[index], wanted, services, launcher))
                .map_err(|error| error.context(&variant.id))
        };
        let prepared = parallel::tabulate(plan.variants.len(), prepare)?;
        let (arenas, shortfalls): (Vec<_>, Vec<_>) = prepared.into_iter().unzip();
        if !services.cancel.is_requested() {
            shortfalls.iter().flatten().for_each(|warning| observer.warned(warning));
        }
        let arenas = (0..).zip(arenas).map(|(index, arena)| (!unplayable.contains(&index)).then_some(arena)).collect();
        Ok(Self { plan, fixtures, arenas, cancel: &services.cancel, observer })
    }

    /// Plays game number `game`. Returns nothing if it was cancelled.
    pub fn play(&self, game: u64) -> Result<Option<Record<'a>>> {
        let fixture = self.fixtures.game(self.plan, game);
        let in_game =
            |error: Error| error.context(format!("game {game} of {}", self.plan.variants[fixture.variant].id));
        match self.arenas[fixture.variant].as_ref().map(|arena| arena.play(self, game, &fixture)) {
            Some(Err(error)) if !is_passed_over(self.plan, fixture.variant, &error) => Err(in_game(error)),
            Some(Ok(record)) => Ok(record),
            _ => Ok(Some(self.unplayed(game, &fixture))),
        }
    }

    /// The record of a game that has no moves and no result.
    fn unplayed(&self, game: u64, fixture: &Fixture) -> Record<'a> {
        let [first, second] = fixture.seats().map(|agent| Cow::from(&self.plan.agents[agent].name));
        Record {
            game,
            variant: Cow::from(&self.plan.variants[fixture.variant].id),
            pair: fixture.pair,
            first,
            second,
            winner: Winner::Draw,
            termination: Termination::Unplayable,
            plies: 0,
            opening: fixture.opening + 1,
            opening_plies: 0,
            opening_choices: None,
            fen: None,
            moves: Cow::from(""),
            check: 0,
        }
    }
}

fn is_passed_over(plan: &Plan, variant: usize, error: &Error) -> bool {
    error.is_unplayable() && plan.skips_unplayable && variant > 0
}

/// One variant, compiled for the word that fits its board, with its openings.
trait Arena: Send + Sync {
    fn play<'a>(&self, arenas: &Arenas<'a>, game: u64, fixture: &Fixture) -> Result<Option<Record<'a>>>;
}

struct Compiled<W> {
    engine: Engine<W>,
    /// Empty if the players draw their openings.
    book: Vec<Opening<W>>,
    /// By the agent's index in the plan, for those that have games to play here.
    openers: HashMap<usize, Opener<W>>,
}

/// Prepares `variant` with up to `wanted` openings. Returns a warning too, if they fall short.
fn compile<W: Word>(
    plan: &Plan,
    index: usize,
    agents: &BTreeMap<usize, AgentSpec>,
    wanted: u64,
    services: &Services,
    launcher: &dyn Launcher,
) -> Result<(Box<dyn Arena>, Option<String>)> {
    let variant = &plan.variants[index];
    let engine = Engine::<W>::new(&variant.rules);
    let enter = |(&index, agent): (&usize, &AgentSpec)| {
        Ok((index, Opener::new(agent, agent.enter(variant, &engine, services, launcher)?, &engine)?))
    };
    let openers = agents.iter().map(enter).collect::<Result<_>>()?;
    let lines = plan.books.get(index).into_iter().flatten().take(wanted as usize);
    let book: Vec<Opening<W>> = lines.map(|line| book::parse(&engine, line)).collect::<Result<_>>()?;
    let warning = (1..wanted).contains(&(book.len() as u64)).then(|| {
        let needed = counted(wanted, if plan.seats == Seats::Fixed { "game" } else { "pair" });
        format!("{} has {} for {needed}, so they repeat", variant.id, counted(book.len() as u64, "opening"))
    });
    Ok((Box::new(Compiled { engine, book, openers }), warning))
}

impl<W: Word> Arena for Compiled<W> {
    fn play<'a>(&self, arenas: &Arenas<'a>, game: u64, fixture: &Fixture) -> Result<Option<Record<'a>>> {
        let (engine, &Arenas { plan, cancel, observer, .. }) = (&self.engine, arenas);
        let (number, opening, opening_choices) = if self.book.is_empty() {
            let usual = openings::usual_plies(fixture.agents.map(|agent| &plan.agents[agent]));
            let plies = plan.opening_plies.unwrap_or(usual).min(plan.max_plies);
            let openers = fixture.openers.map(|agent| &self.openers[&agent]);
            let (opening, choices) =
                openings::draw(engine, openers, plies, fixture.opening_seed, fixture.counts_choices)?;
            (fixture.opening, Cow::Owned(opening), choices)
        } else {
            let number = fixture.opening % self.book.len() as u64;
            (number, Cow::Borrowed(&self.book[number as usize]), None)
        };
        let agents = fixture.seats().map(|agent| &plan.agents[agent]);
        // Agents take their seats in the plan's order, so that two games never wait for each other's engine.
        let mut players = [0, 1].map(|place| {
            self.openers[&fixture.agents[place]]
                .entrant
                .player(engine, fixture.seed.with((place ^ fixture.first) as u64))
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
                    None if fixture.is_adjudicated
                        && let Some(call) = adjudicate(engine.rules(), &history) =>
                    {
                        break call;
                    }
                    None => match player.choose(engine, &mut history, &legal) {
                        Ok(index) => &legal[index],
                        Err(_) if cancel.is_requested() => return Ok(None),
                        Err(Fault::Error(error)) => return Err(error),
                        Err(Fault::Forfeit(termination, reason)) => {
                            let (name, fen) = (&agents[ply % 2].name, history.position().fen(engine.geometry()));
                            observer.warned(&format!("{name} forfeits game {game} ({termination}) in {fen}: {reason}"));
                            break Outcome::won(!history.position().turn, termination);
                        }
                    },
                },
            };
            if cancel.is_requested() {
                return Ok(None);
            }
            move_text::write(engine, history.position(), mv, &mut text);
            text.push(' ');
            history.push(engine, mv);
        };
        for (player, agent) in players.iter_mut().zip(fixture.agents) {
            player.finish(outcome);
            for warning in player.take_warnings() {
                observer.warned(&format!("{}, in game {game}: {warning}", plan.agents[agent].name));
            }
        }
        text.pop();
        Ok(Some(Record {
            winner: Winner::by_colour(outcome.winner(), opening.start.turn),
            termination: outcome.termination(),
            plies: history.plies() as u32,
            opening: number + 1,
            opening_plies: opening.moves.len() as u32,
            opening_choices,
            fen: (opening.start != engine.rules().start()).then(|| opening.start.fen(engine.geometry())),
            moves: text.into(),
            ..arenas.unplayed(game, fixture)
        }))
    }
}
