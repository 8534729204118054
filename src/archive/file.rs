//! Reads a PDN file game by game, finding the rules of each.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::check::check;
use super::{Problem, Recorded, tags};
use crate::board::Wide;
use crate::config::Variant;
use crate::config::builtin::VARIANTS;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::notation::pdn::{RawGame, Reader};
use crate::notation::square::Numbering;
use crate::text::listed;

/// The rules of a file that does not declare them are found from this many games, or moves.
const SAMPLE: [usize; 2] = [200, 100_000];
/// How many different declarations are remembered.
const MAX_CACHED: usize = 256;

/// A set of rules, and how it was arrived at.
pub struct Reading {
    pub variant: Variant,
    pub engine: Engine<Wide>,
    numbering: Numbering,
    pub reason: String,
}

impl Reading {
    fn new(variant: Variant, numbering: Numbering, reason: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { engine: Engine::new(&variant.rules), variant, numbering, reason: reason.into() })
    }

    /// Some sites declare one numbering and write the usual one, so that is tried too.
    fn check(&self, game: &RawGame) -> std::result::Result<Recorded, Problem> {
        let checked = |numbering| check(&self.engine, numbering, game, true);
        match checked(self.numbering) {
            Err(problem) if self.numbering != Numbering::default() => {
                checked(Numbering::default()).map_err(|other| if other.ply > problem.ply { other } else { problem })
            }
            result => result,
        }
    }

    /// Whether `game` is legal, and how many of its plies are.
    fn fit(&self, game: &RawGame) -> (usize, usize) {
        check(&self.engine, self.numbering, game, false)
            .map_or_else(|problem| (0, problem.ply.saturating_sub(1)), |game| (1, game.moves.len()))
    }
}

/// One game of a file.
pub struct Entry {
    /// From 1.
    pub number: u64,
    pub raw: RawGame,
    /// `None` if its tags name rules that are not known.
    pub reading: Option<Arc<Reading>>,
    pub checked: std::result::Result<Recorded, Problem>,
}

/// Calls `each` with every game of a file, under the `forced` rules if there are any. With `plies`,
/// only that many moves of each game are read.
pub fn read(
    path: &Path,
    forced: Option<&Variant>,
    plies: Option<usize>,
    mut each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let unreadable = |cause| Error::input(format!("cannot read {}: {cause}", path.display())).help("check the path");
    let mut games = Reader::new(File::open(path).map_err(unreadable)?);
    let (mut sample, mut moves) = (Vec::new(), 0);
    while sample.len() < SAMPLE[0]
        && moves < SAMPLE[1]
        && let Some(game) = games.next().transpose().map_err(unreadable)?
    {
        moves += game.moves.len() + game.tags.len();
        sample.push(game);
    }
    if sample.is_empty() {
        return Err(Error::input(format!("{} holds no games", path.display())).help("check that it is a PDN file"));
    }
    let mut judge = Judge { forced, declared: HashMap::new(), guesses: Vec::new(), sample: sample.clone() };
    for (number, game) in (1..).zip(sample.into_iter().map(Ok).chain(games)) {
        let mut game = game.map_err(unreadable)?;
        game.moves.truncate(plies.unwrap_or(usize::MAX));
        each(judge.entry(number, game)?)?;
    }
    Ok(())
}

struct Judge<'a> {
    forced: Option<&'a Variant>,
    declared: HashMap<[Option<String>; 3], Result<Option<Arc<Reading>>>>,
    /// The built-ins, the best fit first. Filled when a game first needs them.
    guesses: Vec<Arc<Reading>>,
    sample: Vec<RawGame>,
}

impl Judge<'_> {
    fn entry(&mut self, number: u64, raw: RawGame) -> Result<Entry> {
        let reading = match self.declared_by(&raw) {
            Ok(Some(reading)) => reading,
            Ok(None) => self.guess(&raw)?,
            Err(error) => {
                return Ok(Entry {
                    number,
                    reading: None,
                    checked: Err(Problem { line: raw.line, ply: 0, message: error.message().into() }),
                    raw,
                });
            }
        };
        Ok(Entry { number, checked: reading.check(&raw), reading: Some(reading), raw })
    }

    fn declared_by(&mut self, game: &RawGame) -> Result<Option<Arc<Reading>>> {
        if self.declared.len() > MAX_CACHED {
            self.declared.clear();
        }
        let read = |declaration: &[Option<String>; 3]| match (self.forced, tags::declared(declaration)) {
            (Some(forced), declared) => {
                let numbering = declared.ok().flatten().map(|(_, numbering, _)| numbering).unwrap_or_default();
                Ok(Some(Reading::new(forced.clone(), numbering, "as asked")))
            }
            (None, declared) => Ok(declared?
                .map(|(variant, numbering, tag)| Reading::new(variant, numbering, format!("by the {tag} tag")))),
        };
        self.declared.entry(tags::declaration(game)).or_insert_with_key(read).clone()
    }

    /// A file is taken to hold one variant, or an illegal game would pass as a legal one of laxer
    /// rules. Only a game that goes wrong from its start is tried under others.
    fn guess(&mut self, game: &RawGame) -> Result<Arc<Reading>> {
        const START: usize = 2;
        const CONVINCING: usize = 6;
        if self.guesses.is_empty() {
            self.guesses = self.rank_built_ins()?;
        }
        let (legal, plies) = self.guesses[0].fit(game);
        let is_stranger = legal == 0 && plies < START && game.moves.len() >= CONVINCING;
        Ok(self.guesses.iter().find(|other| is_stranger && other.fit(game).0 == 1).unwrap_or(&self.guesses[0]).clone())
    }

    fn rank_built_ins(&self) -> Result<Vec<Arc<Reading>>> {
        let sample: Vec<&RawGame> =
            self.sample.iter().filter(|game| matches!(tags::declared(&tags::declaration(game)), Ok(None))).collect();
        let has_huffs = sample.iter().flat_map(|game| &game.moves).any(|(text, _)| text.starts_with('^'));
        let mut ranked = Vec::new();
        for id in VARIANTS.ids() {
            let reading = Reading::new(Variant::load(id)?, Numbering::default(), "the built-in that fits");
            if has_huffs || !reading.variant.rules.captures_can_be_missed() {
                ranked.push((
                    sample.iter().map(|game| reading.fit(game)).fold((0, 0), |sum, fit| (sum.0 + fit.0, sum.1 + fit.1)),
                    reading,
                ));
            }
        }
        ranked.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
        let equals: Vec<&str> = ranked[1..]
            .iter()
            .filter(|(fit, _)| *fit == ranked[0].0)
            .map(|(_, reading)| reading.variant.id())
            .collect();
        let reason = match equals.len() {
            0 => "the built-in that fits best".to_owned(),
            1..=4 => format!("the first built-in that fits best; {} would do as well", listed(equals, "or")),
            others => format!("the first built-in that fits best; {others} others would do as well"),
        };
        ranked[0].1 = Reading::new(ranked[0].1.variant.clone(), Numbering::default(), reason);
        Ok(ranked.into_iter().map(|(_, reading)| reading).collect())
    }
}
