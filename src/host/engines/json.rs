//! Drives an agent by lines of JSON. It is given the legal moves, so it can play any rules.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::link::Link;
use super::log::Mark;
use super::pool::EnginePool;
use super::{DEFAULT_TIMEOUT, reported, time_limit};
use crate::game::board::{Position, Side, Word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move};
use crate::game::history::{History, Outcome, Termination};
use crate::game::notation::move_text::{self, Written};
use crate::game::notation::square::Numbering;
use crate::players::agents::{Agent, Fault, SearchInfo, Timer};
use crate::support::rng::Seed;
use crate::support::text::{listed, shortened};

const ANSWER_FIELDS: [&str; 5] = ["move", "score", "depth", "nodes", "line"];

/// The first line that a new process reads.
pub fn rules_line(variant: &Variant, options: &toml::Table) -> String {
    json!({ "type": "rules", "variant": variant.id, "rules": variant.to_table(|_| true), "options": options })
        .to_string()
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "turn")]
struct Turn {
    fen: String,
    moves: Vec<String>,
    after: Vec<String>,
    side: Side,
    ply: usize,
    move_ms: Option<u64>,
    nodes: Option<u64>,
    depth: Option<u32>,
    time_ms: Option<u64>,
    increment_ms: Option<u64>,
    moves_to_go: Option<u64>,
}

pub struct JsonAgent {
    pool: Arc<EnginePool>,
    rules_line: Arc<str>,
    seed: Seed,
    /// `None` once it has misbehaved, so that the next game starts a new one.
    link: Option<Link>,
    is_playing: bool,
    timer: Option<Timer>,
    game: u64,
    info: SearchInfo,
    warnings: Vec<String>,
}

impl JsonAgent {
    pub fn new(pool: &Arc<EnginePool>, rules_line: Arc<str>, seed: Seed) -> Self {
        Self {
            pool: pool.clone(),
            rules_line,
            seed,
            link: pool.acquire(),
            is_playing: false,
            timer: pool.outside.limits.clock.map(Timer::new),
            game: 0,
            info: SearchInfo::default(),
            warnings: Vec::new(),
        }
    }

    fn turn<W: Word>(&self, engine: &Engine<W>, history: &History<W>, moves: &[Move<W>]) -> Turn {
        let (position, geometry, limits) = (history.position(), engine.geometry(), self.pool.outside.limits);
        Turn {
            fen: position.fen(geometry),
            moves: moves.iter().map(|mv| move_text::text(engine, position, mv)).collect(),
            after: moves.iter().map(|mv| engine.play(position, mv).fen(geometry)).collect(),
            side: position.turn,
            ply: history.plies() + 1,
            move_ms: limits.move_ms,
            nodes: limits.nodes,
            depth: limits.depth,
            time_ms: self.timer.map(|timer| timer.left.as_millis() as u64),
            increment_ms: limits.clock.map(|clock| clock.increment_ms),
            moves_to_go: self.timer.and_then(|timer| timer.moves_to_go()),
        }
    }

    /// Sends `turn`, after whatever the process has yet to hear. Returns its answer, and the time to charge for it.
    fn ask(&self, link: &mut Link, turn: &Turn) -> Result<(String, Duration), Fault> {
        // There is no handshake, so a process is still starting up when it gets its first turn.
        let (outside, is_starting) = (&self.pool.outside, link.is_new());
        if is_starting {
            link.send(&*self.rules_line);
        }
        if !self.is_playing {
            link.log.write(Mark::Note, &format!("game {}", self.game));
            // Many readers of JSON keep only 53 bits of a number.
            link.send(json!({ "type": "game", "seed": self.seed.0 >> 11, "side": turn.side }).to_string());
        }
        let text = serde_json::to_string(turn).unwrap_or_default();
        link.allow(time_limit(outside, self.timer) + if is_starting { DEFAULT_TIMEOUT } else { Duration::ZERO });
        link.send(text);
        let most = outside.limits.move_time(self.timer).filter(|_| is_starting).unwrap_or(Duration::MAX);
        loop {
            let line = link.receive("a line with a move")?;
            if !line.trim().is_empty() {
                return Ok((line, link.time_used().min(most)));
            }
        }
    }

    fn warn(&mut self, warning: &str) {
        if self.pool.is_new_warning(warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    /// What `answer` says beside its move. A field that cannot be used gets a warning, and costs no game.
    fn read_info<W: Word>(&mut self, engine: &Engine<W>, position: Position<W>, answer: &Value) -> SearchInfo {
        let fields = answer.as_object().into_iter().flat_map(|fields| fields.keys());
        for field in fields.filter(|field| !ANSWER_FIELDS.contains(&field.as_str())) {
            let (field, known) = (shortened(field, 40), listed(ANSWER_FIELDS, "and"));
            self.warn(&format!("its answer has `{field}`, which is ignored: the fields are {known}"));
        }
        let mut number = |field: &str, least: f64, wanted: &str| {
            let number = answer[field].as_f64().filter(|&number| number >= least);
            if number.is_none() && !answer[field].is_null() {
                self.warn(&format!("its `{field}` is ignored, since it is not {wanted}"));
            }
            number
        };
        let score = number("score", f64::MIN, "a number").map(reported::score);
        let depth = number("depth", 0.0, "a count").map(|depth| depth as u32);
        let nodes = number("nodes", 0.0, "a count").map(reported::nodes);
        let words = match &answer["line"] {
            Value::Null => Some(String::new()),
            Value::String(words) => Some(words.clone()),
            moves => Vec::<String>::deserialize(moves).ok().map(|moves| moves.join(" ")),
        };
        let (line, is_legal) =
            reported::legal_line(engine, position, words.as_deref().unwrap_or_default(), |position, legal, text| {
                let written = Written::parse(engine.geometry(), Numbering::default(), text).ok()?;
                written.candidates(engine, position, legal).first().copied()
            });
        match words {
            None => self.warn("its `line` is ignored, since it is not a list of moves"),
            Some(_) if !is_legal => self.warn(reported::ILLEGAL_LINE),
            Some(_) => {}
        }
        SearchInfo { score, depth, nodes, time: None, line }
    }
}

/// Why `line`, which reads as `answer`, names none of the `legal` moves.
fn illegal_move(legal: &[String], line: &str, answer: &Value) -> Fault {
    const MAX_LISTED: usize = 30;
    let (legal, sent) = (listed(legal.iter().take(MAX_LISTED), "or"), shortened(line.trim(), 80));
    let hint = match answer {
        Value::Object(_) if answer["move"].is_string() => "it must answer each turn once, and no other line",
        Value::Object(_) => "the move goes in `move`, as text",
        _ => "that is not a JSON object, and any other output belongs on standard error",
    };
    Fault::Forfeit(
        Termination::IllegalMove,
        format!("expected {{\"move\": …}} with {legal}, but it sent `{sent}` ({hint})"),
    )
}

impl<W: Word> Agent<W> for JsonAgent {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let turn = self.turn(engine, history, moves);
        let is_between_games = !self.is_playing && self.link.as_ref().is_some_and(|link| !link.is_new());
        let (link, (line, used)) =
            self.pool.attempt(self.link.take(), is_between_games, |link| self.ask(link, &turn))?;
        let answer: Value = serde_json::from_str(&line).unwrap_or_default();
        let Some(index) = turn.moves.iter().position(|text| Some(text.as_str()) == answer["move"].as_str()) else {
            return Err(link.close_after(illegal_move(&turn.moves, &line, &answer)));
        };
        (self.link, self.is_playing) = (Some(link), true);
        self.timer.iter_mut().for_each(|timer| timer.spend(used));
        let time = self.pool.outside.limits.is_timed().then_some(used);
        self.info = SearchInfo { time, ..self.read_info(engine, *history.position(), &answer) };
        Ok(index)
    }

    fn take_info(&mut self) -> SearchInfo {
        std::mem::take(&mut self.info)
    }

    fn begin(&mut self, game: u64) {
        self.game = game;
    }

    fn finish(&mut self, outcome: Outcome) {
        let result = json!({ "type": "result", "winner": outcome.winner(), "termination": outcome.termination() });
        self.link.iter_mut().filter(|_| self.is_playing).for_each(|link| link.send(result.to_string()));
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}

impl Drop for JsonAgent {
    fn drop(&mut self) {
        self.pool.release(self.link.take());
    }
}
