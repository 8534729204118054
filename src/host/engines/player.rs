//! An outside engine in one game: its clock, its moves and its forfeits.

use std::sync::Arc;
use std::time::Duration;

use super::link::Link;
use super::log::Mark;
use super::pool::EnginePool;
use super::{Answer, DEFAULT_TIMEOUT, dxp, hub, reported, time_limit};
use crate::game::board::{Geometry, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::{History, Termination};
use crate::game::notation::hub_text;
use crate::players::agents::outside::Protocol;
use crate::players::agents::{Agent, Fault, SearchInfo, Timer};
use crate::support::error::Error;
use crate::support::text::{listed, shortened};

pub struct OutsideAgent {
    pool: Arc<EnginePool>,
    /// `None` once it has misbehaved, so that the next game starts a new one.
    link: Option<Link>,
    /// Whether the engine believes that a game is going on.
    is_playing: bool,
    timer: Option<Timer>,
    was_topped_up: bool,
    game: u64,
    info: SearchInfo,
    warnings: Vec<String>,
}

impl OutsideAgent {
    pub fn new(pool: &Arc<EnginePool>) -> Self {
        let (link, timer) = (pool.acquire(), pool.outside.limits.clock.map(Timer::new));
        Self {
            pool: pool.clone(),
            link,
            is_playing: false,
            timer,
            was_topped_up: false,
            game: 0,
            info: SearchInfo::default(),
            warnings: Vec::new(),
        }
    }

    /// An engine that has agreed to play from here.
    fn begin_game<W: Word>(&mut self, engine: &Engine<W>, history: &History<W>) -> Result<Link, Fault> {
        let (link, ()) = self.pool.attempt(self.link.take(), true, |link| {
            link.log.write(Mark::Note, &format!("game {}", self.game));
            link.allow(DEFAULT_TIMEOUT);
            match self.pool.outside.protocol {
                Protocol::Dxp { .. } => dxp::begin_game(link, engine.geometry(), history.position(), self.timer),
                _ => hub::begin_game(link),
            }
        })?;
        Ok(link)
    }

    fn ask<W: Word>(&self, link: &mut Link, engine: &Engine<W>, history: &History<W>) -> Result<Answer, Fault> {
        link.allow(time_limit(&self.pool.outside, self.timer));
        if !self.pool.outside.is_dxp() {
            hub::prompt(link, engine, history, &self.pool.outside.limits, self.timer);
            return hub::answer(link);
        }
        // The request for a game has already asked for its first move.
        if self.is_playing {
            dxp::prompt(link, engine, history);
        }
        dxp::answer(link)
    }

    /// Keeps the clock running for a DXP game that must be asked for anew. If less is left than the
    /// request can state, the engine gets that much, but only once, or it could never lose on time.
    fn carry_clock_over(&mut self, used: Duration) {
        let Some(timer) = &mut self.timer else { return };
        timer.charge(used);
        let least = dxp::least_time(timer.clock);
        if timer.left < least && !self.was_topped_up {
            timer.set(least);
            self.was_topped_up = true;
        }
    }

    fn keep_info<W: Word>(&mut self, engine: &Engine<W>, history: &History<W>, info: SearchInfo, used: Duration) {
        let (line, is_legal) = reported::legal_line(engine, *history.position(), &info.line, |_, legal, text| {
            hub_text::find_move(engine.geometry(), legal, text).map(|index| legal[index])
        });
        if !is_legal && self.pool.is_new_warning(reported::ILLEGAL_LINE) {
            self.warnings.push(reported::ILLEGAL_LINE.into());
        }
        self.info = SearchInfo { line, time: self.pool.outside.limits.is_timed().then_some(used), ..info };
    }

    /// An engine that plays on after a Hub error may not be playing as the user meant it to.
    fn pass_on_errors(&mut self, link: &mut Link) {
        let remarks = link.take_remarks();
        if !self.pool.outside.is_dxp() {
            let errors = remarks.iter().filter(|message| self.pool.is_new_warning(message));
            self.warnings.extend(errors.map(|message| format!("it reported an error, and played on: {message}")));
        }
    }
}

impl<W: Word> Agent<W> for OutsideAgent {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let mut link = match self.link.take_if(|_| self.is_playing) {
            Some(link) => link,
            None => self.begin_game(engine, history)?,
        };
        let fault = match self.ask(&mut link, engine, history) {
            Ok(Answer::Move { text, as_sent, info }) => match hub_text::find_move(engine.geometry(), moves, &text) {
                Some(index) => {
                    self.timer.iter_mut().for_each(|timer| timer.spend(link.time_used()));
                    self.keep_info(engine, history, info, link.time_used());
                    self.pass_on_errors(&mut link);
                    (self.link, self.is_playing) = (Some(link), true);
                    return Ok(index);
                }
                None => illegal_move(engine.geometry(), moves, &as_sent),
            },
            Ok(Answer::Resigned) => {
                (self.link, self.is_playing) = (Some(link), false);
                return Err(Fault::Forfeit(Termination::Resigned, "it gave up".into()));
            }
            // Only the tournament's rules end a game, so the engine is asked for a new one from here.
            Ok(Answer::Stopped) if self.is_playing => {
                self.carry_clock_over(link.time_used());
                (self.link, self.is_playing) = (Some(link), false);
                return self.choose(engine, history, moves);
            }
            Ok(Answer::Stopped) => {
                Error::failure("a DXP engine will not play on in a game that the rules have not ended")
                    .help("turn off its draw claims and adjudication")
                    .into()
            }
            Err(fault) => fault,
        };
        Err(link.close_after(fault))
    }

    fn take_info(&mut self) -> SearchInfo {
        std::mem::take(&mut self.info)
    }

    fn begin(&mut self, game: u64) {
        self.game = game;
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}

impl Drop for OutsideAgent {
    fn drop(&mut self) {
        let must_end = self.is_playing && self.pool.outside.is_dxp();
        let link =
            self.link.take().and_then(|mut link| (!must_end || dxp::end_game(&mut link).is_ok()).then_some(link));
        self.pool.release(link);
    }
}

fn illegal_move<W: Word>(geometry: &Geometry, moves: &[Move<W>], as_sent: &str) -> Fault {
    const MAX_LISTED: usize = 30;
    let mut legal: Vec<String> = moves.iter().take(MAX_LISTED).map(|mv| hub_text::move_text(geometry, mv)).collect();
    if moves.len() > MAX_LISTED {
        legal.push(format!("one of {} more", moves.len() - MAX_LISTED));
    }
    let has_capture = moves.iter().any(|mv| mv.taken.any());
    let hint = if has_capture { " (a capture is its start, its end, then each piece taken)" } else { "" };
    let reason = format!("expected {}{hint}, but it sent `{}`", listed(legal, "or"), shortened(as_sent.trim(), 80));
    Fault::Forfeit(Termination::IllegalMove, reason)
}
