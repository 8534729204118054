//! How often a switch makes any difference: games are replayed with that one switch set the other way.

use itertools::Itertools;

use super::features::replay;
use crate::game::board::{Position, Word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Outcome};
use crate::game::rules::{Switches, differences};
use crate::lab::record::Record;
use crate::lab::spec::{Spec, Task};
use crate::support::error::Result;
use crate::support::stats::{Estimate, Sample};

/// One switch in the games of one variant at one level.
#[derive(Clone, Debug)]
pub struct Activity {
    pub variant: String,
    /// The variant whose value of the switch is tried.
    pub against: String,
    pub switch: &'static str,
    pub level: String,
    /// The share of games in which the legal moves would have differed at some ply.
    pub games_changed: Estimate,
    pub plies_changed: Estimate,
    /// The share of games that would have ended at another ply, or in another way.
    pub endings_changed: Estimate,
    /// The share of games with a move that would have been illegal.
    pub games_used: Estimate,
    /// The first game that shows the switch as plainly as any.
    pub example: Option<(Moment, Record<'static>)>,
    /// The first games in which it came into play at all.
    pub touched: Vec<Record<'static>>,
}

/// How a switch shows in a game, plainest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    /// The game would have ended here, or not have ended so.
    Ending,
    /// The next move would have been chosen from other moves.
    OtherMoves,
    /// The move that was just played would have been illegal.
    IllegalMove,
}

/// Where a switch comes into play, after this many plies.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub showing: Showing,
    pub ply: u32,
}

impl Moment {
    /// Whether it shows a switch more plainly than `other`, if there is one.
    fn is_plainer_than(self, other: Option<Self>) -> bool {
        other.is_none_or(|other| self.showing > other.showing)
    }
}

/// The running sums behind an [`Activity`].
#[derive(Clone, Default)]
pub struct ActivitySums {
    example: Option<(Moment, Record<'static>)>,
    touched: Vec<Record<'static>>,
    games: Sample,
    plies: Sample,
    endings: Sample,
    uses: Sample,
}

impl ActivitySums {
    /// Adds the games of one pair, which have `plies` between them.
    pub fn add(&mut self, pair: &[Impact], plies: f64, is_copy: bool) {
        let total = |count: fn(&Impact) -> u32| f64::from(pair.iter().map(count).sum::<u32>());
        self.games.add(total(|impact| impact.plies.min(1)), pair.len() as f64, is_copy);
        self.plies.add(total(|impact| impact.plies), plies, is_copy);
        self.endings.add(total(|impact| impact.ending.into()), pair.len() as f64, is_copy);
        self.uses.add(total(|impact| impact.forbids_a_move().into()), pair.len() as f64, is_copy);
    }

    /// Keeps `record` if it is the best example so far.
    pub fn consider(&mut self, impact: &Impact, record: &Record) {
        const MOST_TOUCHED: usize = 30;
        if impact.moment.is_some() && self.touched.len() < MOST_TOUCHED {
            self.touched.push(record.to_static());
        }
        let best = self.example.as_ref().map(|&(moment, _)| moment);
        if let Some(moment) = impact.moment.filter(|moment| moment.is_plainer_than(best)) {
            self.example = Some((moment, record.to_static()));
        }
    }

    /// Nothing if there were no games.
    pub fn activity(&self, variant: &str, trial: &SwitchTrial, level: &str) -> Option<Activity> {
        (!self.games.is_empty()).then(|| Activity {
            variant: variant.to_owned(),
            against: trial.against.clone(),
            switch: trial.switch,
            level: level.to_owned(),
            games_changed: self.games.share(),
            plies_changed: self.plies.average().within(0.0, 1.0),
            endings_changed: self.endings.share(),
            games_used: self.uses.share(),
            example: self.example.clone(),
            touched: self.touched.clone(),
        })
    }
}

/// A variant with one switch as another has it.
pub struct SwitchTrial {
    /// The id of that other.
    against: String,
    pub switch: &'static str,
    pub rules: Variant,
}

/// For the baseline of a comparison, a trial for each switch in which a subject differs, and the reverse for a subject.
/// A change of board cannot be tried on the same moves, and nor can one that contradicts the other switches.
pub fn trials(spec: &Spec, index: usize) -> Vec<SwitchTrial> {
    let others = match spec.task {
        Task::Compare { atlas: true, .. } => &[],
        Task::Compare { subjects, .. } if index == 0 => &spec.variants[1..=subjects],
        Task::Compare { subjects, .. } if index <= subjects => &spec.variants[..1],
        _ => &[],
    };
    let (variant, mut trials) = (&spec.variants[index], Vec::new());
    for other in others {
        let switches = differences(&variant.rules, &other.rules).into_iter().map(|difference| difference.switch);
        for switch in switches.filter(|switch| !switch.role().is_setup()) {
            let mut changed = variant.rules.resolved().clone();
            (switch.copy)(&mut changed, other.rules.resolved());
            let rules = Variant::from_switches(&variant.id, changed).ok();
            trials.extend(rules.map(|rules| SwitchTrial { against: other.id.clone(), switch: switch.key, rules }));
        }
    }
    trials
}

/// What one switch would have changed in one game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Impact {
    /// The turns that would have had other legal moves.
    pub plies: u32,
    pub ending: bool,
    /// The plies after which it would have been over, if that is sooner.
    pub cut_at: Option<u32>,
    /// Those of `plies` that came after that.
    pub plies_after_cut: u32,
    pub moment: Option<Moment>,
}

impl Impact {
    fn forbids_a_move(&self) -> bool {
        self.moment.is_some_and(|moment| moment.showing == Showing::IllegalMove)
    }

    fn notice(&mut self, showing: Showing, plies: usize) {
        self.ending |= showing == Showing::Ending;
        let moment = Moment { showing, ply: plies as u32 };
        if moment.is_plainer_than(self.moment) {
            self.moment = Some(moment);
        }
    }
}

/// Follows `record` under each of `others`.
pub fn impacts<W: Word>(engine: &Engine<W>, others: &[Engine<W>], record: &Record) -> Result<Vec<Impact>> {
    let mut shadows = Shadows::new(engine, others, record.start(engine.rules())?.cast());
    let history = replay(engine, record, |history, legal, mv| {
        shadows.step(history, legal, mv);
        Ok(())
    })?;
    shadows.finish(&history)
}

/// Follows a game under other rule sets while it is replayed under its own.
pub struct Shadows<'a, W> {
    engine: &'a Engine<W>,
    shadows: Vec<Shadow<'a, W>>,
    scratch: MoveList<W>,
}

impl<'a, W: Word> Shadows<'a, W> {
    pub fn new(engine: &'a Engine<W>, others: &'a [Engine<W>], start: Position<W>) -> Self {
        let shadow = |other: &'a Engine<W>| {
            let (ours, theirs) = (engine.rules().resolved(), other.rules().resolved());
            let differs_only_in_draws = Switches { draw: theirs.draw.clone(), ..ours.clone() } == *theirs;
            Shadow {
                engine: other,
                differs_only_in_draws,
                history: History::new(other, start),
                impact: Impact::default(),
            }
        };
        Self { engine, shadows: others.iter().map(shadow).collect(), scratch: MoveList::default() }
    }

    pub fn step(&mut self, history: &History<W>, legal: &[Move<W>], mv: &Move<W>) {
        if self.shadows.is_empty() {
            return;
        }
        let next = self.engine.play(history.position(), mv);
        for shadow in &mut self.shadows {
            shadow.step(legal, mv, next, &mut self.scratch);
        }
    }

    /// `history` is the finished game.
    pub fn finish(mut self, history: &History<W>) -> Result<Vec<Impact>> {
        let result = |outcome: Option<Outcome>| outcome.map(|outcome| outcome.winner());
        for shadow in &mut self.shadows {
            let real = history.options(self.engine, &mut self.scratch)?;
            if result(shadow.history.options(shadow.engine, &mut MoveList::default()).unwrap_or(None)) != result(real) {
                shadow.impact.notice(Showing::Ending, history.plies());
            }
        }
        Ok(self.shadows.into_iter().map(|shadow| shadow.impact).collect())
    }
}

/// Two rule sets nearly always list the same moves in the same order, so sorting is the last resort.
fn are_same_moves<W: Word>(ours: &[Move<W>], theirs: &[Move<W>]) -> bool {
    ours.len() == theirs.len() && (ours == theirs || ours.iter().sorted().eq(theirs.iter().sorted()))
}

/// The same game as another rule set sees it.
struct Shadow<'a, W> {
    engine: &'a Engine<W>,
    /// Its moves then need no listing.
    differs_only_in_draws: bool,
    history: History<W>,
    impact: Impact,
}

impl<W: Word> Shadow<'_, W> {
    fn step(&mut self, legal: &[Move<W>], mv: &Move<W>, next: Position<W>, scratch: &mut MoveList<W>) {
        let outcome = match self.differs_only_in_draws {
            true => self.history.ruling(self.engine),
            // Too many captures to list are other moves than the game had.
            false => self.history.options(self.engine, scratch).unwrap_or_else(|_| {
                *scratch = MoveList::default();
                None
            }),
        };
        if outcome.is_some() {
            self.impact.notice(Showing::Ending, self.history.plies());
            self.impact.cut_at.get_or_insert(self.history.plies() as u32);
        } else if !self.differs_only_in_draws {
            let differs = !are_same_moves(scratch, legal);
            self.impact.plies += u32::from(differs);
            self.impact.plies_after_cut += u32::from(differs && self.impact.cut_at.is_some());
            let is_same = |other: &Move<W>| Move { marks: mv.marks, ..*other } == *mv;
            if differs && !scratch.iter().any(is_same) {
                self.impact.notice(Showing::IllegalMove, self.history.plies() + 1);
            } else if differs {
                self.impact.notice(Showing::OtherMoves, self.history.plies());
            }
        }
        // The pieces are those of the real game, but marks and a king's run exist only if these rules have them.
        let Position { own_run, enemy_run, .. } = self.engine.play(self.history.position(), mv);
        let marks = if self.engine.rules().capture.huffing { next.marks } else { W::EMPTY };
        self.history.follow(self.engine, mv, Position { own_run, enemy_run, marks, ..next });
    }
}
