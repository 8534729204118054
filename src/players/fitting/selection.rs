//! Chooses the games and the moves that show how people play, and counts what it leaves out.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use itertools::Itertools;

use crate::game::archive::{Entry, Reading, Recorded};
use crate::game::board::{Position, Side, Wide};
use crate::game::config::Variant;
use crate::game::engine::Move;
use crate::game::history::Outcome;
use crate::support::error::{Error, Result};
use crate::support::text::{counted, listed, name_key, suggestion};

pub const FEWEST_GAMES: usize = 10;
pub const USEFUL_GAMES: usize = 30;
/// More would take minutes, and narrow little that matters.
const MOST_GAMES: usize = 300;
/// People know these plies by heart, and any later position that so many of the games share.
pub const THEORY_PLIES: usize = 6;
const THEORY_GAMES: usize = 3;
/// The plies before a loss on time were played in a scramble.
const SCRAMBLE_PLIES: usize = 10;
/// A `Termination` tag with one of these words means that the players did not end the game themselves.
const CUT_SHORT: [&str; 7] = ["abandon", "illegal", "crash", "flood", "infraction", "adjudicat", "ply-cap"];

/// A game that is used, in whole or in part.
pub struct Game {
    /// An index into [`Selection::variants`].
    pub variant: usize,
    /// Each move, with the position before it.
    pub turns: Vec<(Position<Wide>, Move<Wide>)>,
    /// The side whose play is fitted, if not both.
    pub side: Option<Side>,
    /// The plies that are neither theory nor a scramble.
    pub thoughtful: Range<usize>,
    /// `None` unless the players took it to an end of their own.
    pub outcome: Option<Outcome>,
}

impl Game {
    /// The plies whose moves count.
    pub fn plies(&self) -> impl Iterator<Item = usize> {
        self.thoughtful.clone().filter(|&ply| self.side.is_none_or(|side| side == self.turns[ply].0.turn))
    }
}

#[derive(Default)]
pub struct Selection {
    /// The only person whose play is fitted.
    pub name: Option<String>,
    pub variants: Vec<Variant>,
    pub games: Vec<Game>,
    /// The ratings that the tags give those who are fitted.
    pub ratings: Vec<u32>,
    other_names: BTreeSet<String>,
    /// Games by what is left out of them, and why.
    left_out: BTreeMap<&'static str, u64>,
    theory_plies: u64,
}

fn is_bot(entry: &Entry, side: Side) -> bool {
    let tag = |suffix: &str| entry.raw.tag(&format!("{}{suffix}", side.title())).unwrap_or_default().0.to_lowercase();
    tag("Title") == "bot" || tag("Type") == "program" || tag("").contains(" ai level ")
}

impl Selection {
    pub fn of(name: Option<&str>) -> Self {
        Self { name: name.map(str::to_owned), ..Self::default() }
    }

    fn leave_out(&mut self, what: &'static str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        let is_named = |side: &Side| entry.player(*side).map(name_key) == self.name.as_deref().map(name_key);
        let sides = Side::BOTH.into_iter().filter(|side| self.name.is_none() || is_named(side)).collect_vec();
        if sides.is_empty() {
            self.other_names.extend(Side::BOTH.into_iter().filter_map(|side| entry.player(side)).map(str::to_owned));
            return Ok(());
        }
        match (&entry.reading, &entry.checked) {
            _ if Side::BOTH.into_iter().any(|side| is_bot(entry, side)) => self.leave_out("in which a bot played"),
            (Some(reading), Ok(game)) if game.start != reading.variant.rules.start() => {
                self.leave_out("from a set position")
            }
            (Some(_), Ok(game)) if game.moves.len() <= THEORY_PLIES => self.leave_out("with too few moves"),
            (Some(reading), Ok(game)) => self.keep(entry, reading, game, &sides)?,
            _ => self.leave_out("that could not be replayed"),
        }
        Ok(())
    }

    fn keep(&mut self, entry: &Entry, reading: &Reading, game: &Recorded, sides: &[Side]) -> Result<()> {
        let is_same = |known: &Variant| known.rules.fingerprint == reading.variant.rules.fingerprint;
        let variant = self.variants.iter().position(is_same).unwrap_or(self.variants.len());
        self.variants.extend((variant == self.variants.len()).then(|| reading.variant.clone()));
        let (mut position, mut turns) = (game.start, Vec::new());
        for mv in &game.moves {
            turns.push((position, *mv));
            position = reading.engine.play(&position, mv);
        }
        let termination = entry.raw.tag("Termination").unwrap_or_default().0.to_lowercase();
        let (mut end, mut outcome) = (turns.len(), None);
        if termination.contains("time") {
            end = end.saturating_sub(SCRAMBLE_PLIES);
            self.leave_out("lost on time (only their results and their last five moves)");
        } else if CUT_SHORT.iter().any(|word| termination.contains(word)) || !game.is_whole {
            self.leave_out("cut short (only their results)");
        } else {
            outcome = entry.outcome()?;
        }
        let rating =
            |side: &Side| entry.raw.tag(&format!("{}Elo", game.numbering.colour(*side).title()))?.0.parse::<u32>().ok();
        self.ratings.extend(sides.iter().filter_map(rating));
        let side = sides.iter().copied().exactly_one().ok();
        self.games.push(Game { variant, turns, side, thoughtful: THEORY_PLIES..end, outcome });
        Ok(())
    }

    /// Takes out the theory, and thins a large collection evenly. Refuses one that is too small.
    pub fn finish(mut self) -> Result<Self> {
        if self.games.len() < FEWEST_GAMES {
            return Err(self.too_few());
        }
        let mut games_with: HashMap<(usize, Position<Wide>), usize> = HashMap::new();
        for game in &self.games {
            let positions = game.turns.iter().map(|&(position, _)| (game.variant, position));
            positions.unique().for_each(|position| *games_with.entry(position).or_default() += 1);
        }
        if let surplus @ 1.. = self.games.len().saturating_sub(MOST_GAMES) {
            let (count, mut index) = (self.games.len(), 0);
            self.games.retain(|_| {
                index += 1;
                index * MOST_GAMES / count > (index - 1) * MOST_GAMES / count
            });
            self.left_out.insert("beyond an even sample", surplus as u64);
        }
        for game in &mut self.games {
            let is_theory = |ply: &usize| games_with[&(game.variant, game.turns[*ply].0)] >= THEORY_GAMES;
            game.thoughtful.start += game.thoughtful.clone().take_while(is_theory).count();
            self.theory_plies += game.thoughtful.start as u64;
        }
        Ok(self)
    }

    fn too_few(&self) -> Error {
        let (found, others) = (counted(self.games.len() as u64, "game"), self.other_names.iter().map(String::as_str));
        if let Some(name) = self.name.as_ref().filter(|_| self.games.is_empty() && self.left_out.is_empty()) {
            let error = Error::input(format!("`{name}` played none of these games"));
            return match self.other_names.len() {
                0 => error.help("they have no White and Black tags, so leave out --name"),
                _ => error.help(suggestion(name, &others.take(200).collect_vec())),
            };
        }
        let left_out = self.games_left_out().map(|games| format!(", after leaving out {games}")).unwrap_or_default();
        Error::input(format!("a fit needs at least {FEWEST_GAMES} games, and has only {found}{left_out}"))
            .help(format!("add games that were played from the start: {USEFUL_GAMES} give a useful player"))
    }

    fn games_left_out(&self) -> Option<String> {
        let reasons = self.left_out.iter().map(|(reason, &games)| format!("{} {reason}", counted(games, "game")));
        (!self.left_out.is_empty()).then(|| listed(reasons, "and"))
    }

    /// What was left out, in sentences.
    pub fn omissions(&self) -> Vec<String> {
        let plies = self.theory_plies as f64 / self.games.len() as f64;
        let theory =
            format!("Opening theory was left out, which is about the first {:.0} moves of each side.", plies / 2.0);
        [theory].into_iter().chain(self.games_left_out().map(|games| format!("Also left out: {games}."))).collect()
    }
}
