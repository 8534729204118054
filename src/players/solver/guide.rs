//! Says which moves are worth trying. No proof rests on it: bad advice only costs time.

use std::sync::Arc;

use super::census::{Census, SMALL_CENSUS_BYTES};
use super::size::{MOST_PLACEMENTS_TO_COUNT, placements};
use crate::game::board::{Position, Wide, Word};
use crate::game::engine::Engine;
use crate::game::rules::{Role, Rules, SWITCHES, Switches};
use crate::players::endgame::{MAX_PIECES, Scope, Tables, Value, requirements};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// Larger tables take longer to build than they save.
const MOST_TABLE_ENTRIES: u64 = 200_000_000;

/// A short search. Each thread has its own.
pub trait Judge<W>: Send {
    /// What `next` seems worth to the side that has just moved, in hundredths of a man. A draw in the tables is
    /// worth `draw` to that side.
    fn judge(&mut self, engine: &Engine<W>, next: &Position<W>, depth: u32, draw: i32) -> i32;
}

/// Makes a judge that consults these tables.
pub type Judges<W> = Box<dyn Fn(&Engine<W>, Option<Arc<Tables>>) -> Box<dyn Judge<W>> + Send + Sync>;

/// Beyond any evaluation, and short of a win on the board.
pub const WON_IN_THE_TABLES: i32 = 20_000;

/// On a judge's scale, for the side to move.
pub fn table_score(value: Value) -> i32 {
    value.score().signum() * (WON_IN_THE_TABLES - i32::from(value.plies()).min(WON_IN_THE_TABLES / 4))
}

/// Whether a judge has seen the end of the game.
pub fn is_decisive(score: i32) -> bool {
    score.abs() > WON_IN_THE_TABLES / 2
}

pub enum Guide<W> {
    Census(Census),
    Search {
        tables: Option<Arc<Tables>>,
        /// If not, they are those of the nearest rules that have any.
        are_exact: bool,
        judges: Judges<W>,
    },
}

impl<W: Word> Guide<W> {
    /// The value of `position` if no draw rule applied, where that is known.
    pub fn value(&self, engine: &Engine<W>, position: &Position<W>) -> Option<Value> {
        match self {
            Self::Census(census) => census.value(position),
            Self::Search { tables: Some(tables), are_exact: true, .. }
                if position.occupied().count() <= tables.pieces =>
            {
                tables.probe(engine.rules(), position)
            }
            Self::Search { .. } => None,
        }
    }

    pub fn is_beyond_tables(&self, pieces: u32) -> bool {
        matches!(self, Self::Search { tables: Some(tables), .. } if pieces > tables.pieces)
    }

    pub fn adviser<'a>(&'a self, engine: &'a Engine<W>) -> Adviser<'a, W> {
        Adviser { guide: self, engine, judge: None }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Census(census) => census.bytes(),
            Self::Search { tables, .. } => tables.as_ref().map_or(0, |tables| tables.bytes()),
        }
    }

    /// A census if that is quick, and otherwise the largest tables that are worth building within `bytes`.
    pub fn new(
        engine: &Engine<W>,
        root: &Position<W>,
        bytes: u64,
        judges: impl FnOnce() -> Result<Judges<W>>,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (rules, pieces) = (engine.rules(), root.occupied().count());
        let nearest = nearest_with_tables(rules);
        let scope = |pieces| Scope { limit_mb: (bytes / 3) >> 20, ..Scope::of(pieces) };
        let is_worth_it = |&pieces: &u32| {
            requirements(&nearest, scope(pieces), services).is_ok_and(|(entries, _)| entries <= MOST_TABLE_ENTRIES)
        };
        let most = (2..=pieces.min(MAX_PIECES)).rev().find(is_worth_it);
        let are_exact = nearest == *rules;
        // Tables are much quicker than a large census.
        let is_small = placements(rules, root) < MOST_PLACEMENTS_TO_COUNT && !(are_exact && most == Some(pieces));
        let census_bytes = (if is_small { 4 } else { 1 } * SMALL_CENSUS_BYTES).min(bytes / 2);
        if let Some(census) = Census::take(engine, root, census_bytes, &services.cancel)? {
            return Ok(Self::Census(census));
        }
        let build = |pieces: u32| {
            observer.noted(&format!("Building the endgame tables of up to {pieces} pieces."));
            Tables::build(&Engine::<W>::new(&nearest), scope(pieces), services, |_| {}).map(Arc::new)
        };
        Ok(Self::Search { tables: most.map(build).transpose()?, are_exact, judges: judges()? })
    }
}

/// `rules` less the switches that tables cannot hold.
fn nearest_with_tables(rules: &Rules) -> Rules {
    let (mut switches, start) = (rules.switches().clone(), rules.start::<Wide>());
    let unsolvable = SWITCHES.iter().filter(|switch| matches!(switch.role(), Role::Moves { unsolvable: Some(_), .. }));
    unsolvable.for_each(|switch| (switch.copy)(&mut switches, &Switches::default()));
    switches.capture.must_huff = false;
    Rules::new(switches, Some(Position { marks: Wide::EMPTY, ..start })).unwrap_or_else(|_| rules.clone())
}

/// One thread's use of a guide.
pub struct Adviser<'a, W> {
    pub guide: &'a Guide<W>,
    pub engine: &'a Engine<W>,
    judge: Option<Box<dyn Judge<W>>>,
}

impl<W: Word> Adviser<'_, W> {
    pub fn value(&self, position: &Position<W>) -> Option<Value> {
        self.guide.value(self.engine, position)
    }

    /// What `next` is worth to the side that has just moved, exactly or by a search of this `depth`.
    pub fn score(&mut self, next: &Position<W>, depth: u32, draw: i32) -> i32 {
        match (self.value(next), self.guide) {
            (Some(Value::Draw), _) => draw,
            (Some(value), _) => table_score(value.before()),
            (None, Guide::Search { tables, judges, .. }) => self
                .judge
                .get_or_insert_with(|| judges(self.engine, tables.clone()))
                .judge(self.engine, next, depth, draw),
            (None, Guide::Census(_)) => 0,
        }
    }
}
