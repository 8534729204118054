//! Drives an agent by lines of JSON. It is given the legal moves, so it can play any rules.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::DEFAULT_TIMEOUT;
use super::link::Link;
use super::player::time_for_a_move;
use super::pool::EnginePool;
use crate::game::board::Word;
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move};
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::move_text;
use crate::players::agents::{Agent, Fault};
use crate::support::rng::Seed;
use crate::support::text::{listed, shortened};

/// The first line that a new process reads.
pub fn rules_line(variant: &Variant) -> String {
    json!({ "type": "rules", "variant": variant.id, "rules": variant.to_table(|_| true) }).to_string()
}

pub struct JsonAgent {
    pool: Arc<EnginePool>,
    rules_line: Arc<str>,
    seed: Seed,
    /// `None` once it has misbehaved, so that the next game starts a new one.
    link: Option<Link>,
    is_playing: bool,
}

impl JsonAgent {
    pub fn new(pool: &Arc<EnginePool>, rules_line: Arc<str>, seed: Seed) -> Self {
        Self { pool: pool.clone(), rules_line, seed, link: pool.acquire(), is_playing: false }
    }

    /// Sends `turn`, after whatever the process has yet to hear, and returns its answer.
    fn ask(&self, link: &mut Link, turn: &Value) -> Result<String, Fault> {
        // There is no handshake, so a process is still starting up when it gets its first turn.
        let start_up = if link.is_new() { DEFAULT_TIMEOUT } else { Duration::ZERO };
        if link.is_new() {
            link.send(&*self.rules_line);
        }
        if !self.is_playing {
            // Many readers of JSON keep only 53 bits of a number.
            link.send(json!({ "type": "game", "seed": self.seed.0 >> 11, "side": turn["side"] }).to_string());
        }
        link.allow(time_for_a_move(&self.pool.outside) + start_up);
        link.send(turn.to_string());
        loop {
            let line = link.receive("a line with a move")?;
            if !line.trim().is_empty() {
                return Ok(line);
            }
        }
    }
}

impl<W: Word> Agent<W> for JsonAgent {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        const MAX_LISTED: usize = 30;
        let (position, geometry) = (history.position(), engine.geometry());
        let texts: Vec<String> = moves.iter().map(|mv| move_text::text(engine, position, mv)).collect();
        let after: Vec<String> = moves.iter().map(|mv| engine.play(position, mv).fen(geometry)).collect();
        let turn = json!({
            "type": "turn", "fen": position.fen(geometry), "moves": texts, "after": after, "side": position.turn,
            "ply": history.plies() + 1, "move_ms": self.pool.outside.limits.move_ms,
        });
        let is_between_games = !self.is_playing && self.link.as_ref().is_some_and(|link| !link.is_new());
        let (link, line) = self.pool.attempt(self.link.take(), is_between_games, |link| self.ask(link, &turn))?;
        let answer: Value = serde_json::from_str(&line).unwrap_or_default();
        let Some(index) = texts.iter().position(|text| Some(text.as_str()) == answer["move"].as_str()) else {
            let (legal, sent) = (listed(texts.iter().take(MAX_LISTED), "or"), shortened(line.trim(), 80));
            let reason = format!("expected {{\"move\": …}} with {legal}, but it sent `{sent}`");
            return Err(link.close_after(Fault::Forfeit(Termination::IllegalMove, reason)));
        };
        (self.link, self.is_playing) = (Some(link), true);
        Ok(index)
    }

    fn finish(&mut self, outcome: Outcome) {
        let result = json!({ "type": "result", "winner": outcome.winner(), "termination": outcome.termination() });
        self.link.iter().filter(|_| self.is_playing).for_each(|link| link.send(result.to_string()));
    }
}

impl Drop for JsonAgent {
    fn drop(&mut self) {
        self.pool.release(self.link.take());
    }
}
