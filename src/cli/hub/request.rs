//! The `pos` and `level` commands, which say what to search and for how long.

use crate::game::board::Word;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::{History, MAX_PLIES};
use crate::game::notation::hub_text::{self, Line};
use crate::players::agents::{Clock, Limits};
use crate::support::error::{Error, Result};

pub fn read_position<W: Word>(engine: &Engine<W>, line: &Line) -> Result<History<W>> {
    let start =
        line.get("pos").map_or(Ok(engine.rules().start()), |text| hub_text::parse_position(engine.rules(), text))?;
    let (mut history, mut moves) = (History::new(engine, start.cast()), MoveList::default());
    for text in line.get("moves").unwrap_or_default().split_whitespace() {
        moves.clear();
        engine.generate(history.position(), &mut moves);
        let index =
            hub_text::find_move(engine.geometry(), &moves, text).filter(|_| history.plies() < MAX_PLIES as usize);
        history.push(engine, &moves[index.ok_or_else(|| Error::input(format!("the move {text} is illegal")))?]);
    }
    Ok(history)
}

/// The limits of a search, whose parts may come on several lines. With none, it has no end.
#[derive(Clone, Copy, Default)]
pub struct Level {
    nodes: Option<u64>,
    depth: Option<u64>,
    move_ms: Option<u64>,
    time_ms: Option<u64>,
    increment_ms: Option<u64>,
    moves: Option<u64>,
}

impl Level {
    /// This level, with what `line` sets.
    pub fn with(self, line: &Line) -> Result<Self> {
        let so_far = if line.get("infinite").is_some() { Self::default() } else { self };
        let number = |name: &str, scale: f64| {
            let Some(text) = line.get(name) else { return Ok(None) };
            let number = text.parse::<f64>().ok().filter(|number| !number.is_nan());
            let number = number.ok_or_else(|| Error::input(format!("{name} must be a number, not `{text}`")))?;
            Ok::<_, Error>(Some((number * scale).clamp(0.0, 1e12) as u64))
        };
        Ok(Self {
            nodes: number("nodes", 1.0)?.or(so_far.nodes),
            depth: number("depth", 1.0)?.or(so_far.depth),
            move_ms: number("move-time", 1000.0)?.or(so_far.move_ms),
            time_ms: number("time", 1000.0)?.or(so_far.time_ms),
            increment_ms: number("inc", 1000.0)?.or(so_far.increment_ms),
            moves: number("moves", 1.0)?.or(so_far.moves),
        })
    }

    pub fn limits(self) -> Limits {
        let clock =
            |base_ms| Clock { base_ms, increment_ms: self.increment_ms.unwrap_or(0), moves: self.moves.unwrap_or(0) };
        Limits {
            nodes: self.nodes,
            depth: self.depth.map(|depth| depth.clamp(1, Limits::MAX_DEPTH.into()) as u32),
            move_ms: self.move_ms,
            clock: self.time_ms.map(clock),
        }
    }
}
