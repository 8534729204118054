//! Tests an outside engine against its protocol, by short games against a random mover.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::EnginePools;
use crate::game::board::{Position, Side, Wide, Word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::move_text;
use crate::game::rules::Goal;
use crate::lab::aggregate::Effort;
use crate::players::agents::{AgentSpec, Entrant, Fault, Limits, MAN, SearchInfo};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::text::{counted, grouped, listed};

const GAMES: u64 = 4;
/// A game is left unfinished after this long, so that an engine with a long clock is checked soon.
const TIME_FOR_A_GAME: Duration = Duration::from_secs(5);
const MAX_PLIES: usize = 300;
/// A side that has this many more pieces is taken to be ahead.
const CLEAR_LEAD: u32 = 3;
/// So many scores with such a lead show their sign and their unit.
const TELLING_SCORES: usize = 5;
/// Engines look at their count of nodes only now and then.
const NODES_OF_GRACE: u64 = 4096;

#[derive(Default)]
pub struct Conformance {
    /// What it does as it should.
    pub passed: Vec<String>,
    /// What the protocol allows, but its author may not have meant.
    pub notes: Vec<String>,
    pub faults: Vec<String>,
}

/// One of the engine's own moves.
struct Turn {
    position: Position<Wide>,
    played: String,
    info: SearchInfo,
}

struct Trial {
    turns: Vec<Turn>,
    forfeit: Option<String>,
    warnings: Vec<String>,
}

/// An engine that cannot be started is an error.
pub fn check(agent: &AgentSpec, variant: &Variant, services: &Services) -> Result<Conformance> {
    let (engine, pools) = (Engine::new(&variant.rules), EnginePools::new(&services.cancel, None));
    let (entrant, limits) = (agent.enter(variant, &engine, services, &pools)?, agent.limits());
    let (mut found, mut trials, mut warnings) = (Conformance::default(), Vec::new(), BTreeSet::new());
    for game in 0..GAMES {
        let mut trial = play(&engine, &entrant, game)?;
        warnings.extend(std::mem::take(&mut trial.warnings));
        found.faults.extend(trial.forfeit.take());
        if !found.faults.is_empty() {
            found.faults.extend(warnings);
            return Ok(found);
        }
        trials.push(trial);
    }
    let turns: Vec<&Turn> = trials.iter().flat_map(|trial| &trial.turns).collect();
    found.passed.push(format!("it made {} in time, as White and as Black", counted(turns.len() as u64, "legal move")));
    found.faults.extend(warnings);
    found.judge_reports(&turns, limits);
    if variant.rules.win.goal == Goal::LastMove {
        found.judge_scores(&turns);
    }
    if limits.is_timed() {
        found.judge_time(&trials, limits);
    } else {
        found.judge_repeat(&trials[0], play(&engine, &entrant, 0)?);
    }
    Ok(found)
}

/// The engine has White in the even games.
fn play(engine: &Engine<Wide>, entrant: &Entrant<Wide>, game: u64) -> Result<Trial> {
    let (side, began, mut rng) = (Side::BOTH[game as usize % 2], Instant::now(), Seed(game).rng());
    let (mut player, mut turns) = (entrant.player(engine, Seed(game)), Vec::new());
    let (mut history, mut legal) = (History::new(engine, engine.rules().start()), MoveList::default());
    let outcome = loop {
        let position = *history.position();
        let is_long = history.plies() >= MAX_PLIES || (began.elapsed() > TIME_FOR_A_GAME && turns.len() > 1);
        if let Some(outcome) =
            history.options(engine, &mut legal)?.or(is_long.then(|| Outcome::drawn(Termination::PlyCap)))
        {
            break outcome;
        }
        if position.turn != side {
            history.push(engine, &legal[rng.below(legal.len())]);
            continue;
        }
        let mv = match player.choose(engine, &mut history, &legal) {
            Ok(index) => legal[index],
            Err(Fault::Error(error)) => return Err(error),
            Err(Fault::Forfeit(Termination::Resigned, _)) => break Outcome::won(!side, Termination::Resigned),
            Err(Fault::Forfeit(termination, reason)) => {
                let is_silent = termination == Termination::Time && turns.is_empty();
                let hint = if is_silent {
                    ". Check that it ends each answer with a new line, and flushes its output"
                } else {
                    ""
                };
                let fen = position.fen(engine.geometry());
                let forfeit = Some(format!("it would forfeit ({termination}) in {fen}: {reason}{hint}"));
                return Ok(Trial { turns, forfeit, warnings: player.take_warnings() });
            }
        };
        turns.push(Turn { position, played: move_text::text(engine, &position, &mv), info: player.take_info() });
        history.push(engine, &mv);
    };
    player.finish(outcome);
    Ok(Trial { turns, forfeit: None, warnings: player.take_warnings() })
}

impl Conformance {
    fn judge_reports(&mut self, turns: &[&Turn], limits: Limits) {
        let infos = || turns.iter().map(|turn| &turn.info);
        let (depth, nodes) = (infos().filter_map(|info| info.depth).max(), infos().filter_map(|info| info.nodes).max());
        let has_score = infos().any(|info| info.score.is_some());
        let has_line = infos().any(|info| !info.line.is_empty());
        let fields = [("score", has_score), ("depth", depth.is_some()), ("nodes", nodes.is_some()), ("line", has_line)];
        let given: Vec<&str> = fields.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect();
        self.passed.extend((!given.is_empty()).then(|| format!("it reports its {}", listed(given, "and"))));
        self.notes.extend((!has_score).then(|| "it reports no score, so scores cannot adjudicate its games".into()));
        if let Some((depth, limit)) = depth.zip(limits.depth).filter(|(depth, limit)| depth > limit) {
            self.faults.push(format!("it reported a depth of {depth}, and its limit is {limit}"));
        }
        if let Some((nodes, limit)) =
            nodes.zip(limits.nodes).filter(|&(nodes, limit)| nodes > 2 * limit + NODES_OF_GRACE)
        {
            self.faults.push(format!("it reported {}, and its limit is {}", counted(nodes, "node"), grouped(limit)));
        }
        let strays =
            |turn: &&&Turn| turn.info.line.split(' ').next().is_some_and(|first| !["", &turn.played].contains(&first));
        if let Some(Turn { played, info, .. }) = turns.iter().find(strays) {
            self.notes.push(format!("it played {played}, but the line that it expected was {}", info.line));
        }
    }

    /// A score with the wrong sign or unit would make adjudication end games wrongly.
    fn judge_scores(&mut self, turns: &[&Turn]) {
        // Each score with its sign turned so that it should be positive.
        let for_the_leader = |turn: &&Turn| {
            let (own, enemy) = (turn.position.own.count(), turn.position.enemy.count());
            let score = turn.info.score.filter(|_| own.abs_diff(enemy) >= CLEAR_LEAD)?;
            Some(if own > enemy { score } else { -score })
        };
        for side in Side::BOTH {
            let mut scores: Vec<i32> =
                turns.iter().filter(|turn| turn.position.turn == side).filter_map(for_the_leader).collect();
            scores.sort_unstable();
            let (findings, fault) = match scores.get(scores.len() / 2).filter(|_| scores.len() >= TELLING_SCORES) {
                Some(median) if median.abs() < MAN / 4 => (&mut self.notes, "they should be in hundredths of a man"),
                Some(..0) => (&mut self.faults, "they should be for the side that moves"),
                _ => continue,
            };
            let (side, median) = (side.title(), scores[scores.len() / 2]);
            findings.push(format!(
                "as {side}, its scores usually gave {median} to a side that was {CLEAR_LEAD} pieces or more ahead: {fault}"
            ));
        }
    }

    fn judge_time(&mut self, trials: &[Trial], limits: Limits) {
        let mut effort = Effort::default();
        for trial in trials {
            effort.add_game(trial.turns.iter().map(|turn| turn.info.clone()), limits);
        }
        let Some(share) = effort.share_of_time() else { return };
        let used = format!("it used {:.0}% of its time", 100.0 * share);
        // An unfinished game leaves most of a clock unused.
        match effort.is_idle() && effort.time < TIME_FOR_A_GAME {
            true => self.notes.push(format!("{used}, so it may be holding time back, or not reading its limit")),
            false => self.passed.push(used),
        }
    }

    fn judge_repeat(&mut self, first: &Trial, again: Trial) {
        self.faults.extend(again.forfeit);
        match first.turns.iter().zip(&again.turns).all(|(first, again)| first.played == again.played) {
            true => self.passed.push("it plays the same game again from the same seed".into()),
            false => self
                .notes
                .push("it played another game from the same seed, so its runs cannot be repeated exactly".into()),
        }
    }
}
