//! Sets people beside a player: how often each errs at each stage, how long their games last, and how they end.

use itertools::Itertools;

use super::aggregate::replay;
use super::plan::Plan;
use super::record::{MemoryStore, Record};
use super::run::{Host, Run};
use super::schedule::with_fixed_games;
use super::spec::{Player, SELF_PLAY, Size, Spec, Task};
use crate::game::board::{Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::players::agents::AgentSpec;
use crate::players::fitting::selection::{FEWEST_GAMES, Game, Selection, THEORY_PLIES};
use crate::players::review::Reviewer;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::stats::{ALPHA, Estimate, Sample, critical_value};
use crate::support::text::{Named, named_enum};

/// The player's games under each rule set.
const PAIRS: u64 = 100;
/// Mistakes are counted in as many games as hold about this many plies.
const JUDGED_PLIES: usize = 6000;
/// Only so many moves of an ending count, or a few long shuffles with no mistakes would outweigh all the rest.
const ENDING_MOVES: f64 = 16.0;

named_enum! {
    pub enum Trait {
        /// The share of unforced moves that are mistakes, while over three quarters of the pieces remain.
        OpeningMistakes = "opening_mistakes",
        MiddleMistakes = "middle_mistakes",
        /// The same once no more than two fifths remain.
        EndingMistakes = "ending_mistakes",
        Plies = "plies",
        Draws = "draw_rate",
    }
}

#[derive(Clone, Copy)]
pub struct Likeness {
    pub measure: Trait,
    pub people: Estimate,
    pub player: Estimate,
}

named_enum! {
    /// How near a player's figure is to that of the people, from the nearest.
    pub enum Nearness {
        Alike = "alike",
        /// The gap is large but unsure, or sure but small.
        MayDiffer = "may differ",
        Differs = "differs",
    }
}

impl Likeness {
    pub fn nearness(&self) -> Nearness {
        let gap = Estimate::sum([(1.0, self.player), (-1.0, self.people)]);
        let tolerance = match self.measure {
            Trait::Draws => 0.12,
            Trait::Plies => self.people.value / 5.0,
            _ => (self.people.value / 3.0).max(0.02),
        };
        let (size, is_beyond) =
            (gap.value.abs(), |alpha| gap.value.abs() > critical_value(alpha, gap.freedom) * gap.error);
        // The traits share the chance of a false alarm.
        if size > tolerance && is_beyond(ALPHA / Trait::ALL.len() as f64) {
            Nearness::Differs
        } else if size > tolerance || (size > tolerance / 2.0 && is_beyond(ALPHA)) {
            Nearness::MayDiffer
        } else {
            Nearness::Alike
        }
    }
}

/// The people and the player under one rule set.
pub struct Resemblance {
    pub variant: Variant,
    pub games: usize,
    pub player_games: usize,
    /// Those that enough games show.
    pub likenesses: Vec<Likeness>,
}

/// For each rule set that has enough games.
pub fn measure(
    selection: &Selection,
    agent: &AgentSpec,
    host: &dyn Host,
    observer: &dyn Observer,
) -> Result<Vec<Resemblance>> {
    let mut found = Vec::new();
    for (index, variant) in selection.variants.iter().enumerate() {
        let theirs = selection.games.iter().filter(|game| game.variant == index).collect_vec();
        if theirs.len() < FEWEST_GAMES {
            continue;
        }
        let own = self_play(variant, agent, host, observer)?;
        let [people, player] = with_word!(variant.rules.geometry(), W => {
            let engine = &Engine::<W>::new(&variant.rules);
            let reviewer = Reviewer::new(engine, variant, host.services(), observer)?;
            [traits(&reviewer, &theirs)?, traits(&reviewer, &own.iter().collect_vec())?]
        });
        let likeness = |((measure, people), (_, player)): ((Trait, Option<Estimate>), (Trait, Option<Estimate>))| {
            Some(Likeness { measure, people: people?, player: player? })
        };
        let likenesses = people.into_iter().zip(player).filter_map(likeness).collect();
        found.push(Resemblance { variant: variant.clone(), games: theirs.len(), player_games: own.len(), likenesses });
    }
    Ok(found)
}

fn self_play(variant: &Variant, agent: &AgentSpec, host: &dyn Host, observer: &dyn Observer) -> Result<Vec<Game>> {
    // Seeds come from names, and the verdict must not depend on what the player is called.
    let players = vec![Player::of_agent(AgentSpec { name: "player".into(), ..agent.clone() })];
    let spec =
        Spec::new(Task::tournament(SELF_PLAY), String::new(), vec![variant.clone()], players, Size::Rounds(PAIRS));
    let mut run = Run::new(with_fixed_games(Plan::new(spec, Vec::new())?)?, None, Box::<MemoryStore>::default())?;
    run.play(host, None, observer, &mut |_| Ok(()))?;
    host.services().cancel.check()?;
    let (engine, mut games) = (Engine::new(&variant.rules), Vec::new());
    run.store.read(&mut |records| {
        games.extend(records.iter().map(|record| as_game(&engine, record)).collect::<Result<Vec<_>>>()?);
        Ok(())
    })?;
    // As with the people's.
    games.retain(|game| game.turns.len() > THEORY_PLIES);
    Ok(games)
}

fn as_game(engine: &Engine<Wide>, record: &Record) -> Result<Game> {
    let mut turns = Vec::new();
    let history = replay(engine, record, |history, _, mv| {
        turns.push((*history.position(), *mv));
        Ok(())
    })?;
    let outcome = record.outcome(history.position_at(0).turn);
    Ok(Game { variant: 0, thoughtful: THEORY_PLIES..turns.len(), turns, side: None, outcome: Some(outcome) })
}

/// Each trait, with its figure if enough of the `games` show it.
fn traits<W: Word>(reviewer: &Reviewer<W>, games: &[&Game]) -> Result<[(Trait, Option<Estimate>); 5]> {
    let plies: usize = games.iter().map(|game| game.plies().count()).sum();
    let judged = games.iter().step_by(plies.div_ceil(JUDGED_PLIES).max(1)).collect_vec();
    let [mut opening, mut middle, mut ending, mut lengths, mut draws] = [Sample::default(); 5];
    for by_stage in parallel::map(&judged, |game| mistakes(reviewer, game))? {
        for (sample, [mistakes, moves]) in [&mut opening, &mut middle, &mut ending].into_iter().zip(by_stage) {
            sample.add(mistakes, moves, false);
        }
    }
    for (game, outcome) in games.iter().filter_map(|game| Some((game, game.outcome?))) {
        lengths.add(game.turns.len() as f64, 1.0, false);
        draws.add(f64::from(u8::from(outcome.winner().is_none())), 1.0, false);
    }
    let enough = |sample: Sample| Some(sample).filter(|sample| sample.evidence() >= FEWEST_GAMES as f64);
    Ok([
        (Trait::OpeningMistakes, enough(opening).map(|sample| sample.share())),
        (Trait::MiddleMistakes, enough(middle).map(|sample| sample.share())),
        (Trait::EndingMistakes, enough(ending).map(|sample| sample.share())),
        (Trait::Plies, enough(lengths).map(|sample| sample.average())),
        (Trait::Draws, enough(draws).map(|sample| sample.share())),
    ])
}

/// For each stage, the mistakes of `game` and the moves that could have been mistakes.
fn mistakes<W: Word>(reviewer: &Reviewer<W>, game: &Game) -> Result<[[f64; 2]; 3]> {
    let mut by_stage = [[0.0; 2]; 3];
    for (position, played) in game.plies().map(|ply| game.turns[ply]) {
        if by_stage[2][1] >= ENDING_MOVES {
            break;
        }
        let left = f64::from(position.occupied().count()) / f64::from(game.turns[0].0.occupied().count());
        let [mistakes, moves] = &mut by_stage[usize::from(left <= 0.75) + usize::from(left <= 0.4)];
        if let Some(is_mistake) = reviewer.glance(position.cast(), played.cast())? {
            *mistakes += f64::from(u8::from(is_mistake));
            *moves += 1.0;
        }
    }
    Ok(by_stage)
}
