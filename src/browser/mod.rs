//! The shell of the browser lab, as `cli` is that of the terminal. It answers requests in JSON, whose
//! shapes are in `web/src/protocol.ts`. They serve that one page, and may change with it.

mod coaching;
mod comparing;
mod draft;
mod form;
mod memory;
mod playing;
mod records;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::game::board::Side;
use crate::lab::spec::Player;
use crate::players::agents::Rank;
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use comparing::{Gathered, Trial};
use draft::{Draft, Upload};
use memory::Memory;
use playing::GameRecord;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
enum Request {
    Catalogue,
    Form { rules: Draft },
    Load { files: Vec<Upload> },
    Save { rules: Draft },
    Sheet { rules: Draft },
    Position { game: GameRecord },
    Refusal { game: GameRecord, huffed: Option<u16>, path: Vec<u16> },
    Reply { game: GameRecord, player: Rank, seed: u32 },
    Learn { rules: Draft, player: Rank },
    Hint { game: GameRecord },
    Review { game: GameRecord, you: Option<Side> },
    WritePdn { game: GameRecord, white: String, black: String },
    ReadPdn { rules: Draft, bytes: Vec<u8> },
    Remember { learned: Vec<(String, String)> },
    Learned,
    Commands { trial: Trial },
    Prepare { trial: Trial, variant: usize, player: usize },
    MissingGames { trial: Trial },
    PlayGames { trial: Trial, games: Vec<u64> },
    Gather { trial: Trial, records: String },
    Answers { trial: Trial },
    Files { trial: Trial },
}

/// Hears how many steps of long work are done, and how many it has.
pub type OnProgress = fn(done: u32, total: u32);

/// What one instance of the module keeps between requests.
pub struct Shell {
    memory: Arc<Memory>,
    gathered: Gathered,
    on_progress: OnProgress,
}

struct ProgressReporter {
    done: AtomicU32,
    total: AtomicU32,
    on_progress: OnProgress,
}

impl Observer for ProgressReporter {
    fn started(&self, done: u64, total: u64) {
        self.done.store(done as u32, Ordering::Relaxed);
        self.total.store(total as u32, Ordering::Relaxed);
        (self.on_progress)(done as u32, total as u32);
    }

    fn advanced(&self, games: u64) {
        let done = self.done.fetch_add(games as u32, Ordering::Relaxed).wrapping_add(games as u32);
        (self.on_progress)(done, self.total.load(Ordering::Relaxed));
    }
}

impl Shell {
    /// With nothing learned or gathered.
    pub fn new(on_progress: OnProgress) -> Self {
        Self { memory: Arc::default(), gathered: Gathered::default(), on_progress }
    }

    /// `{"ok": …}`, or `{"error": TEXT}`.
    pub fn answer(&mut self, request: &[u8]) -> String {
        let request =
            serde_json::from_slice(request).map_err(|cause| Error::input(format!("this cannot be read: {cause}")));
        match request.and_then(|request| self.serve(request)) {
            Ok(answer) => json!({ "ok": answer }),
            Err(error) => json!({ "error": error.to_string() }),
        }
        .to_string()
    }

    fn serve(&mut self, request: Request) -> Result<Value> {
        let services = &Services { cache: Some(self.memory.clone()), ..Services::default() };
        let progress = &ProgressReporter { done: 0.into(), total: 0.into(), on_progress: self.on_progress };
        match request {
            Request::Catalogue => form::catalogue(),
            Request::Form { rules } => form::form(&rules),
            Request::Load { files } => Ok(json!(Draft::load(&files)?)),
            Request::Save { rules } => Ok(json!({ "id": rules.variant()?.id, "text": rules.file()? })),
            Request::Sheet { rules } => rules.sheet().map(Value::from),
            Request::Position { game } => game.position(),
            Request::Refusal { game, huffed, path } => game.refusal(huffed, &path),
            Request::Reply { game, player, seed } => game.reply(player, seed, services),
            Request::Learn { rules, player } => {
                named::prepared(&Player::of_rank(player).agent, &rules.variant()?, services, progress)
                    .map(|_| Value::Null)
            }
            Request::Hint { game } => coaching::hint(&game, services),
            Request::Review { game, you } => coaching::mistakes(&game, you, services, progress),
            Request::WritePdn { game, white, black } => records::write(&game, [&white, &black]).map(Value::from),
            Request::ReadPdn { rules, bytes } => records::read(&rules, &bytes),
            Request::Remember { learned } => Ok(self.memory.remember(learned).into()),
            Request::Learned => Ok(json!(self.memory.take_news())),
            Request::Commands { trial } => trial.commands(),
            Request::Prepare { trial, variant, player } => {
                trial.prepare(variant, player, services, progress).map(Value::from)
            }
            Request::MissingGames { trial } => self.gathered.missing(&trial).map(Value::from),
            Request::PlayGames { trial, games } => trial.play(&games, services).map(Value::from),
            Request::Gather { trial, records } => self.gathered.add(&trial, &records).map(Value::from),
            Request::Answers { trial } => self.gathered.answers(&trial, services),
            Request::Files { trial } => self.gathered.files(&trial, services),
        }
    }
}
