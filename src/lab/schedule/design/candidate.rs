//! The rule sets near a game, and how large a change each of them is.

use crate::game::board::with_word;
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::rules::{Role, SWITCHES, Switch, Switches, Value, play_alike};
use crate::lab::aggregate::{Impact, impacts};
use crate::lab::record::Record;
use crate::lab::spec::Goals;
use crate::support::error::Result;
use crate::support::parallel;

/// The id of the game as it is.
const UNCHANGED: &str = "no change";
/// A change of the board, the start or the goal counts as this many switches.
const LARGE_CHANGE: f64 = 3.0;

/// One switch with another value.
#[derive(Clone, Debug)]
pub struct Change {
    pub switch: &'static Switch,
    value: Value,
}

impl Change {
    /// Every change of `base` that `goals` allow, valid or not.
    pub fn all(base: &Variant, goals: &Goals) -> Vec<Self> {
        let base = base.rules.resolved();
        let is_allowed = |switch: &&Switch| {
            // The squares of a FEN mean something else on another board.
            let keeps_start = base.board.start.is_none() || switch.role() != Role::Board;
            keeps_start && (goals.allow.is_empty() || goals.allow.iter().any(|key| key == switch.key))
        };
        let changes =
            |switch: &'static Switch| switch.alternatives(base).into_iter().map(move |value| Self { switch, value });
        SWITCHES.iter().filter(is_allowed).flat_map(changes).collect()
    }

    pub fn text(&self) -> String {
        format!("{} = {}", self.switch.key, self.value)
    }

    fn is_large(&self) -> bool {
        self.switch.role().is_setup() || self.switch.key == "win.goal"
    }
}

#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its id lists the changes.
    pub variant: Variant,
    /// Its place among the variants of the plan, once it has one.
    pub index: usize,
    pub changes: Vec<Change>,
    /// Unknown for a change of the set-up, which cannot be tried on the same moves.
    pub effect: Option<Effect>,
}

/// What the changes would have done to games under the old rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    /// The share of turns that would have had other legal moves, or would not have been played.
    pub turns: f64,
    /// The share of games that would have ended otherwise.
    pub endings: f64,
}

impl Candidate {
    pub fn unchanged(base: &Variant) -> Self {
        let variant = Variant { id: UNCHANGED.into(), ..base.clone() };
        Self { variant, index: 0, changes: Vec::new(), effect: Some(Effect::default()) }
    }

    /// Nothing if the rules are invalid, or one of the changes makes no difference.
    pub fn new(base: &Variant, mut changes: Vec<Change>) -> Option<Self> {
        changes.sort_by_key(|change| SWITCHES.iter().position(|switch| switch.key == change.switch.key));
        let id = changes.iter().map(Change::text).collect::<Vec<_>>().join("; ");
        let without = |skipped: Option<usize>| {
            let mut switches: Switches = base.rules.resolved().clone();
            for (_, change) in changes.iter().enumerate().filter(|&(index, _)| Some(index) != skipped) {
                (change.switch.set)(&mut switches, change.value.clone())?;
            }
            Variant::from_switches(&id, switches).ok()
        };
        let variant = without(None)?.with_assumptions_of(base);
        let is_idle = |index| without(Some(index)).is_some_and(|rest| play_alike(&rest.rules, &variant.rules));
        (!(0..changes.len()).any(is_idle)).then_some(Self { variant, index: 0, changes, effect: None })
    }

    /// The candidate that is the variant at `index` in a plan. Its id says which switches it changes.
    pub fn stored(variant: &Variant, index: usize) -> Option<Self> {
        let change = |text: &str| {
            let switch = Switch::find(text.split_once(" = ")?.0).ok()?;
            Some(Change { switch, value: (switch.value)(variant.rules.switches()) })
        };
        let changes = variant.id.split("; ").map(change).collect::<Option<_>>()?;
        Some(Self { variant: variant.clone(), index, changes, effect: None })
    }

    /// With one more change, unless that is to a switch which it has changed.
    pub fn with(&self, base: &Variant, change: &Change) -> Option<Self> {
        let is_new = self.changes.iter().all(|own| own.switch.key != change.switch.key);
        is_new.then(|| Self::new(base, [&self.changes[..], std::slice::from_ref(change)].concat()))?
    }

    pub fn id(&self) -> &str {
        &self.variant.id
    }

    /// Its switches, plus the share of turns in which it alters or ends the play.
    pub fn size(&self) -> f64 {
        let switches: f64 = self.changes.iter().map(|change| if change.is_large() { LARGE_CHANGE } else { 1.0 }).sum();
        switches + self.effect.map_or(1.0, |effect| effect.turns)
    }

    /// Whether it changes the board, the start or the goal.
    pub fn is_large(&self) -> bool {
        self.changes.iter().any(Change::is_large)
    }

    /// Whether it changed nothing in any of the games that it was tried on.
    pub fn is_unfelt(&self) -> bool {
        !self.changes.is_empty() && self.effect == Some(Effect::default())
    }
}

/// Finds the effect of each of `candidates` on `games`, which were played under `base`.
pub fn measure(base: &Variant, games: &[&Record], candidates: &mut [Candidate]) -> Result<()> {
    let can_be_tried =
        |candidate: &&mut Candidate| candidate.changes.iter().all(|change| !change.switch.role().is_setup());
    let mut candidates: Vec<&mut Candidate> = candidates.iter_mut().filter(can_be_tried).collect();
    if games.is_empty() || candidates.is_empty() {
        return Ok(());
    }
    let by_game: Vec<Vec<Impact>> = with_word!(base.rules.geometry(), W => {
        let engine = Engine::<W>::new(&base.rules);
        let others: Vec<Engine<W>> = candidates.iter().map(|candidate| Engine::new(&candidate.variant.rules)).collect();
        parallel::map(games, |game| impacts(&engine, &others, game))?
    });
    let plies: f64 = games.iter().map(|game| f64::from(game.plies)).sum();
    for (index, candidate) in candidates.iter_mut().enumerate() {
        let (mut turns, mut endings) = (0.0, 0.0);
        for (game, impacts) in games.iter().zip(&by_game) {
            let Impact { plies, ending, cut_at, plies_after_cut, .. } = impacts[index];
            turns += f64::from(plies - plies_after_cut + cut_at.map_or(0, |cut| game.plies.saturating_sub(cut)));
            endings += f64::from(u8::from(ending));
        }
        candidate.effect = Some(Effect { turns: turns / plies.max(1.0), endings: endings / games.len() as f64 });
    }
    Ok(())
}
