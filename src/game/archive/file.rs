//! Reads a PDN file game by game, finding the rules and the outcome of each, and sums up the rules and warnings.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use serde_json::{Value, json};

use super::check::winner;
use super::reading::Guesser;
use super::tags::{Declaration, Declared};
use super::{Problem, Reading, Recorded};
use crate::game::board::{Side, Wide};
use crate::game::config::Variant;
use crate::game::engine::MoveList;
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::pdn::{RawGame, Reader, Remark};
use crate::game::notation::square::Numbering;
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::text::{Named, counted, printable};

/// The rules of a file that does not declare them are found from this many games, or moves.
const SAMPLE_GAMES: usize = 200;
const SAMPLE_MOVES: usize = 100_000;
/// How many different declarations are remembered.
const MAX_CACHED: usize = 256;
const MAX_SHOWN: usize = 50;

/// One game of a file.
pub struct Entry {
    /// From 1.
    pub number: u64,
    pub raw: RawGame,
    /// `None` if its tags name rules that are not known.
    pub reading: Option<Arc<Reading>>,
    pub checked: std::result::Result<Recorded, Problem>,
    /// Every leniency and doubt, in the order of the file.
    pub warnings: Vec<Remark>,
    /// For a game of a run, what its agents reported, as its record has that.
    pub reports: String,
}

impl Entry {
    /// The name of the player of `side`, if the tags give it.
    pub fn player(&self, side: Side) -> Option<&str> {
        let swapped = self.checked.as_ref().is_ok_and(|game| game.numbering.colours_swapped);
        let starts = self.reading.as_ref()?.variant.rules.start::<Wide>().turn == side;
        // PlayStrategy names its players by the order in which they move.
        let tags = [if swapped { !side } else { side }.title(), if starts { "P1" } else { "P2" }];
        tags.into_iter().find_map(|tag| self.raw.tag(tag)).map(|(name, _)| name)
    }

    /// The result that the file gives, or else the one on the board. `None` for an illegal or unfinished game.
    pub fn outcome(&self) -> Result<Option<Outcome>> {
        let (Some(reading), Ok(game)) = (&self.reading, &self.checked) else { return Ok(None) };
        let on_the_board = if game.is_whole { last_position(reading, game)? } else { None };
        let Some(half_points) = self.raw.half_points() else { return Ok(on_the_board) };
        let winner = winner(&reading.variant.rules, half_points);
        let declared = match (winner, self.raw.tag("Termination").and_then(|(name, _)| Termination::from_name(name))) {
            (Some(side), Some(Termination::Adjudicated)) => Outcome::won(side, Termination::Adjudicated),
            (Some(side), _) => Outcome::won(side, Termination::Resigned),
            (None, Some(how @ (Termination::PlyCap | Termination::Adjudicated))) => Outcome::drawn(how),
            (None, _) => Outcome::drawn(Termination::Agreed),
        };
        Ok(Some(on_the_board.filter(|outcome| outcome.winner() == winner).unwrap_or(declared)))
    }
}

/// Calls `each` with every game of `input`, under the `forced` rules if there are any. With `plies`,
/// only that many moves of each game are read. Errors call the input `name`.
pub fn read_from(
    input: impl Read,
    name: &str,
    forced: Option<&Variant>,
    plies: Option<usize>,
    mut each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let mut games = Reader::new(input).map(|game| game.map_err(|cause| Error::unreadable(name, &cause)));
    let (mut sample, mut size) = (Vec::new(), 0);
    while sample.len() < SAMPLE_GAMES
        && size < SAMPLE_MOVES
        && let Some(game) = games.next().transpose()?
    {
        size += game.size();
        sample.push(game);
    }
    if sample.is_empty() {
        return Err(Error::input(format!("{name} holds no games")).help("check that it is a PDN file"));
    }
    let mut checker = Checker { forced, plies, sample: sample.clone(), ..Checker::default() };
    for (number, game) in (1..).zip(sample.into_iter().map(Ok).chain(games)) {
        each(checker.entry(number, game?)?)?;
    }
    Ok(())
}

/// As [`read_from`], for the file at `path`.
pub fn read(
    path: &FilePath,
    forced: Option<&Variant>,
    plies: Option<usize>,
    each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let name = path.to_string();
    read_from(path.open().map_err(|cause| Error::unreadable(&name, &cause))?, &name, forced, plies, each)
}

/// The rules that a game's tags name, if they name any, and a warning about those tags.
type TaggedRules = (Option<Arc<Reading>>, Option<String>);

#[derive(Default)]
struct Checker<'a> {
    forced: Option<&'a Variant>,
    plies: Option<usize>,
    declared: HashMap<Declaration, Result<TaggedRules>>,
    /// Made when a game first needs it.
    guesser: Option<Guesser>,
    sample: Vec<RawGame>,
    /// The numbering of the last legal game that had moves.
    last_numbering: Option<Numbering>,
}

impl Checker<'_> {
    fn entry(&mut self, number: u64, raw: RawGame) -> Result<Entry> {
        let mut warnings = raw.warnings.clone();
        let (reading, warning) = match self.tagged_rules(&raw) {
            Ok((Some(reading), warning)) => (reading, warning),
            Ok((None, warning)) => (self.guess(&raw)?, warning),
            Err(error) => {
                let checked = Err(Problem::new(raw.line, 0, error.message()));
                return Ok(Entry { number, raw, reading: None, checked, warnings, reports: String::new() });
            }
        };
        let checked = reading.check(&raw, self.plies, &mut self.last_numbering);
        warnings.extend(warning.map(|warning| Remark::new(raw.line, 0, warning)));
        warnings.extend(checked.iter().flat_map(|game| game.warnings.clone()));
        warnings.sort_by_key(|warning| warning.line);
        Ok(Entry { number, raw, reading: Some(reading), checked, warnings, reports: String::new() })
    }

    fn tagged_rules(&mut self, game: &RawGame) -> Result<TaggedRules> {
        if self.declared.len() > MAX_CACHED {
            self.declared.clear();
        }
        let as_declared = |Declared { variant, numbering, tag }| {
            Arc::new(Reading::named(variant, numbering, format!("by the {tag} tag")))
        };
        let read = |declaration: &Declaration| match self.forced {
            Some(forced) => Ok(as_asked(forced, declaration.read().ok().and_then(|(declared, _)| declared))),
            None => declaration.read().map(|(declared, warning)| (declared.map(as_declared), warning)),
        };
        self.declared.entry(Declaration::of(game)).or_insert_with_key(read).clone()
    }

    fn guess(&mut self, game: &RawGame) -> Result<Arc<Reading>> {
        if let Some(guesser) = &self.guesser {
            return Ok(guesser.reading_of(game));
        }
        let is_untagged = |game: &&RawGame| matches!(Declaration::of(game).read(), Ok((None, _)));
        let mut sample: Vec<&RawGame> = self.sample.iter().filter(is_untagged).collect();
        // The first game that declares no rules may come after the sample.
        if sample.is_empty() {
            sample.push(game);
        }
        Ok(self.guesser.insert(Guesser::new(&sample)?).reading_of(game))
    }
}

/// The `forced` rules, with the squares that the tags declare. If the other colour starts there,
/// the board is turned round.
fn as_asked(forced: &Variant, declared: Option<Declared>) -> TaggedRules {
    let ours = &forced.rules.board;
    let is_turned = declared.as_ref().is_some_and(|Declared { variant, .. }| {
        variant.rules.board.size == ours.size && variant.rules.board.first != ours.first
    });
    let numbering = declared.and_then(|declared| declared.numbering);
    let numbering = if is_turned { Some(numbering.unwrap_or_default().turned()) } else { numbering };
    let warning = is_turned.then(|| format!("the tags and {} differ in the colour that starts", forced.id));
    (Some(Arc::new(Reading::named(forced.clone(), numbering, "as asked".into()))), warning)
}

/// What the rules say of the position after the last move.
fn last_position(Reading { engine, .. }: &Reading, game: &Recorded) -> Result<Option<Outcome>> {
    let mut history = History::new(engine, game.start);
    for mv in &game.moves {
        history.push(engine, mv);
    }
    history.options(engine, &mut MoveList::default())
}

/// Each variant's id, the reason for it and the number of its games, in the order of the file.
#[derive(Clone, Default)]
pub struct Readings(Vec<(String, String, u64)>);

impl Readings {
    /// Counts one game.
    pub fn add(&mut self, Reading { variant, reason, .. }: &Reading) {
        match self.0.iter_mut().rfind(|(id, known, _)| *id == variant.id && known == reason) {
            Some((.., games)) => *games += 1,
            None => self.0.push((variant.id.clone(), reason.clone(), 1)),
        }
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .map(|(id, reason, games)| format!("{} read as {}, {reason}.", counted(*games, "game"), printable(id)))
    }

    pub fn to_json(&self) -> Value {
        self.0.iter().map(|(id, reason, games)| json!({ "variant": id, "games": games, "reason": reason })).collect()
    }
}

#[derive(Default)]
pub struct Warnings {
    /// Each different warning, the game that it first came in, and how many more games have it.
    shown: Vec<(Remark, u64, u64)>,
    left_out: u64,
}

impl Warnings {
    pub fn add(&mut self, entry: &Entry) {
        for warning in &entry.warnings {
            match self.shown.iter().position(|(known, ..)| known.message == warning.message) {
                Some(index) => self.shown[index].2 += 1,
                None if self.shown.len() < MAX_SHOWN => self.shown.push((warning.clone(), entry.number, 0)),
                None => self.left_out += 1,
            }
        }
    }

    /// A line for each, about the file called `name`.
    pub fn lines(&self, name: &str) -> Vec<String> {
        let line = |(Remark { line, ply, message }, game, more): &(Remark, u64, u64)| {
            let ply = if *ply == 0 { String::new() } else { format!(", ply {ply}") };
            let more = if *more == 0 { String::new() } else { format!(" (and in {})", counted(*more, "more game")) };
            format!("{name}:{line}: game {game}{ply}: {message}{more}")
        };
        let rest = (self.left_out > 0)
            .then(|| format!("{name}: {}, which `replay --json` lists", counted(self.left_out, "more warning")));
        self.shown.iter().map(line).chain(rest).collect()
    }
}
