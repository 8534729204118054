//! Plays one game: a pure function of the plan and the game's number.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::adjudication::{Adjudicator, adjudicate};
use super::openings::{self, Opener, Opening, book};
use super::plan::{Entry, Fixture, Opponent, Plan};
use super::record::{Record, Winner};
use super::spec::{Seats, Task};
use crate::game::board::{Word, with_word};
use crate::game::engine::{Engine, MoveList};
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::move_text;
use crate::players::agents::outside::Launcher;
use crate::players::agents::{AgentSpec, Fault, SearchInfo, Stance};
use crate::players::endgame::{self, Scope, Tables};
use crate::players::named::Trainer;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::services::Services;
use crate::support::text::counted;

/// Plays the games of a plan, with every agent trained and started.
pub struct Referee<'a> {
    plan: &'a Plan,
    /// A variant that proved unplayable in training has none.
    by_variant: BTreeMap<usize, Box<dyn VariantReferee>>,
    pub cancel: &'a Cancel,
    pub observer: &'a dyn Observer,
}

impl<'a> Referee<'a> {
    /// Readies the agents of those `entries` of the plan.
    pub fn prepare(
        plan: &'a Plan,
        entries: impl Iterator<Item = usize>,
        trainer: &mut Trainer,
        services: &'a Services,
        launcher: &dyn Launcher,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let seats = |Entry { pairing, agents, .. }: Entry| agents.map(|agent| (agent, pairing.variant));
        let needed: BTreeSet<(usize, usize)> = entries.flat_map(|entry| seats(plan.entries[entry])).collect();
        let (mut ready, mut unplayable) = (BTreeMap::<usize, BTreeMap<usize, AgentSpec>>::new(), BTreeSet::new());
        // One training at a time has every thread, and the progress bar to itself.
        for (agent, variant) in needed {
            match trainer.prepared(&plan.agents[agent], &plan.spec.variants[variant]) {
                Err(error) if is_passed_over(plan, variant, &error) => drop(unplayable.insert(variant)),
                trained => drop(ready.entry(variant).or_default().insert(agent, trained?)),
            }
        }
        if let Some(pieces) = plan.spec.adjudication().and_then(|adjudication| adjudication.tables) {
            observer.noted(&format!("Preparing the tables of {pieces} pieces, which are then kept in the cache."));
        }
        let playable: Vec<_> = ready.into_iter().filter(|(variant, _)| !unplayable.contains(variant)).collect();
        let compiled = parallel::map(&playable, |(index, agents)| {
            let variant = &plan.spec.variants[*index];
            with_word!(variant.rules.geometry(), W => compile::<W>(plan, *index, agents, services, launcher))
                .map_err(|error| error.context(&variant.id))
        })?;
        let (by_variant, warnings): (Vec<_>, Vec<_>) = compiled.into_iter().unzip();
        if !services.cancel.is_requested() {
            warnings.iter().flatten().for_each(|warning| observer.warned(warning));
        }
        let by_variant = playable.iter().map(|&(variant, _)| variant).zip(by_variant).collect();
        Ok(Self { plan, by_variant, cancel: &services.cancel, observer })
    }

    /// Plays game number `game`. Returns nothing if it was cancelled.
    pub fn play(&self, game: u64) -> Result<Option<Record<'a>>> {
        let fixture = self.plan.fixture(game);
        let variant = fixture.pairing.variant;
        match self.by_variant.get(&variant).map(|referee| referee.play(self, game, &fixture)) {
            Some(Err(error)) if !is_passed_over(self.plan, variant, &error) => {
                Err(error.context(format!("game {game} of {}", self.plan.spec.variants[variant].id)))
            }
            Some(Ok(record)) => Ok(record),
            _ => Ok(Some(self.unplayed(game, &fixture))),
        }
    }

    /// The record of a game that has no moves and no result.
    fn unplayed(&self, game: u64, fixture: &Fixture) -> Record<'a> {
        let [first, second] = fixture.seats().map(|agent| Cow::from(&self.plan.agents[agent].name));
        Record {
            game,
            variant: Cow::from(&self.plan.spec.variants[fixture.pairing.variant].id),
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
            reports: Cow::from(""),
            adjudication: None,
            check: 0,
        }
    }
}

/// A sweep or a design goes on without a rule set of its own making that cannot be played.
fn is_passed_over(plan: &Plan, variant: usize, error: &Error) -> bool {
    error.is_unplayable() && matches!(plan.spec.task, Task::Sweep(_) | Task::Design(_)) && variant > 0
}

/// One variant, compiled for the word that fits its board, with its openings.
trait VariantReferee: Send + Sync {
    fn play<'a>(&self, referee: &Referee<'a>, game: u64, fixture: &Fixture) -> Result<Option<Record<'a>>>;
}

struct Compiled<W> {
    engine: Engine<W>,
    /// Empty if the players draw their openings.
    book: Vec<Opening<W>>,
    /// By the agent's index in the plan, for those that have games to play here.
    openers: HashMap<usize, Opener<W>>,
    /// Those that adjudicate.
    tables: Option<Tables>,
}

/// Prepares one variant and its `agents`. Returns a warning too, if its book has too few openings.
fn compile<W: Word>(
    plan: &Plan,
    index: usize,
    agents: &BTreeMap<usize, AgentSpec>,
    services: &Services,
    launcher: &dyn Launcher,
) -> Result<(Box<dyn VariantReferee>, Option<String>)> {
    let (variant, wanted) = (&plan.spec.variants[index], plan.openings(index));
    let engine = Engine::<W>::new(&variant.rules);
    let enter = |(&index, agent): (&usize, &AgentSpec)| {
        Ok((index, Opener::new(agent, agent.enter(variant, &engine, services, launcher)?, &engine)?))
    };
    let openers = agents.iter().map(enter).collect::<Result<_>>()?;
    let lines = plan.spec.books.get(index).into_iter().flatten().take(wanted as usize);
    let book: Vec<Opening<W>> = lines.map(|line| book::parse(&engine, line)).collect::<Result<_>>()?;
    let warning = (1..wanted).contains(&(book.len() as u64)).then(|| {
        let needed = counted(wanted, if plan.spec.seats == Seats::Fixed { "game" } else { "pair" });
        format!("{} has {} for {needed}, so they repeat", variant.id, counted(book.len() as u64, "opening"))
    });
    let pieces = plan.spec.adjudication().and_then(|adjudication| adjudication.tables);
    let pieces = pieces.filter(|_| endgame::check_solvable(&variant.rules).is_ok());
    let tables = pieces.map(|pieces| Tables::build(&engine, Scope::of(pieces), services, |_| {})).transpose()?;
    Ok((Box::new(Compiled { engine, book, openers, tables }), warning))
}

/// The text of [`Record::reports`], as it grows.
#[derive(Default)]
struct Reports {
    text: String,
    last_ply: usize,
}

impl Reports {
    fn add(&mut self, ply: usize, info: &SearchInfo) {
        if *info != SearchInfo::default() {
            self.text.extend(std::iter::repeat_n(' ', ply - self.last_ply));
            info.write(&mut self.text);
            self.last_ply = ply;
        }
    }
}

impl<W: Word> VariantReferee for Compiled<W> {
    fn play<'a>(&self, referee: &Referee<'a>, game: u64, fixture: &Fixture) -> Result<Option<Record<'a>>> {
        let (engine, &Referee { plan, cancel, observer, .. }) = (&self.engine, referee);
        let (number, opening, opening_choices) = if self.book.is_empty() {
            let usual = openings::usual_plies(fixture.agents.map(|agent| &plan.agents[agent]));
            let plies = plan.spec.opening_plies.unwrap_or(usual).min(plan.spec.max_plies);
            let openers = fixture.openers.map(|agent| &self.openers[&agent]);
            let counts_choices = fixture.pairing.opponent == Opponent::Itself;
            let (opening, choices) = openings::draw(engine, openers, plies, fixture.opening_seed, counts_choices)?;
            (fixture.opening, Cow::Owned(opening), choices)
        } else {
            let number = fixture.opening % self.book.len() as u64;
            (number, Cow::Borrowed(&self.book[number as usize]), None)
        };
        let agents = fixture.seats().map(|agent| &plan.agents[agent]);
        // Agents take their seats in the order of the pairing, so that two games never wait for each other's engine.
        let mut players = [0, 1].map(|place| {
            let seed = fixture.seed.with((place ^ fixture.first) as u64);
            self.openers[&fixture.agents[place]].entrant.player(engine, seed)
        });
        let (mut history, mut legal) = (History::new(engine, opening.start), MoveList::default());
        let (mut text, mut reports, mut grounds) = (String::with_capacity(1024), Reports::default(), None);
        let mut adjudicator = plan.spec.adjudication().map(|settings| Adjudicator::new(settings, self.tables.as_ref()));
        // Outside a tournament, the searches of built-in agents would only fill the journal.
        let keeps_reports = agents.map(|agent| plan.spec.tournament().is_some() || agent.is_outside());
        players.iter_mut().for_each(|player| player.begin(game));
        let outcome = loop {
            let ply = history.plies();
            let opponents_stance = players[(ply % 2) ^ fixture.first ^ 1].stance();
            let player = &mut players[(ply % 2) ^ fixture.first];
            legal.clear();
            player.shortlist(engine, history.position(), &mut legal);
            let mv = match opening.moves.get(ply) {
                Some(mv) => mv,
                None => match history.outcome(engine, &mut legal)? {
                    Some(outcome) => break outcome,
                    None if ply >= plan.spec.max_plies as usize => break Outcome::drawn(Termination::PlyCap),
                    None if fixture.pairing.opponent == Opponent::Adjudicated
                        && let Some(call) = adjudicate(engine.rules(), &history) =>
                    {
                        break call;
                    }
                    None if let Some(adjudicator) = &adjudicator
                        && let Some((call, why)) = adjudicator.call(engine, &mut history) =>
                    {
                        grounds = Some(why);
                        break call;
                    }
                    None => match player.choose(engine, &mut history, &legal) {
                        Ok(_) if player.stance() == Stance::Resigns => {
                            break Outcome::won(!history.position().turn, Termination::Resigned);
                        }
                        Ok(_) if player.stance() == Stance::OffersDraw && opponents_stance != Stance::PlaysOn => {
                            break Outcome::drawn(Termination::Agreed);
                        }
                        Ok(index) if !keeps_reports[ply % 2] => &legal[index],
                        Ok(index) => {
                            let (info, side) = (player.take_info(), history.position().turn);
                            adjudicator
                                .iter_mut()
                                .for_each(|adjudicator| adjudicator.note(side, info.score, legal.len() == 1));
                            reports.add(ply, &info);
                            &legal[index]
                        }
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
            reports: reports.text.into(),
            adjudication: grounds,
            ..referee.unplayed(game, fixture)
        }))
    }
}
