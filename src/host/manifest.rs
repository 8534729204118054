//! `run.toml`: the specification and the batches of a run, with the seal that ties them to its games.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::disk;
use super::engines::program_digest;
use crate::game::config::{Document, Source};
use crate::lab::plan::{Batch, Plan, Shard};
use crate::lab::spec::Spec;
use crate::players::agents::{AGENTS_VERSION, Strategy};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

pub const MANIFEST: &str = "run.toml";
pub const FIRST_LINE: &str = "# The plan of this run, written by draughtslab.";
pub const FORMAT: i64 = 3;
/// A plan may hold a book of openings, so it can be larger than a file that people write.
const MAX_BYTES: u64 = 1 << 28;

/// What `run.toml` has beside the plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub agents_version: u32,
    /// Stands for the run in the checksum of every game.
    pub fingerprint: u64,
    pub shard: Option<Shard>,
    /// By player, a digest of an outside engine's program when it first played.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub programs: BTreeMap<String, u64>,
    /// For a run in an older format, the text that stores it. Such a run is read and merged, but never goes on.
    #[serde(skip)]
    pub older_text: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    manifest: Manifest,
    #[serde(flatten)]
    spec: Spec,
    batches: Vec<Batch>,
}

/// A digest that fits a TOML integer.
pub fn digest(seed: u64, text: &str) -> u64 {
    Seed(seed).named(text).0 >> 1
}

/// The TOML file at `path`, which a run wrote.
pub fn read_table(path: &Path) -> Result<toml::Table> {
    let source = Source::read_up_to(&disk::at(path), MAX_BYTES)?;
    // This reader's message has the line.
    source.content().parse().map_err(|_| Document::parse(&source).err().unwrap_or_else(|| edited(path)))
}

pub fn deserialize<T: DeserializeOwned>(table: toml::Table, path: &Path) -> Result<T> {
    table.try_into().map_err(|cause: toml::de::Error| {
        Error::input(format!("{} is damaged: {}", path.display(), cause.message()))
            .help("restore the file that the run wrote")
    })
}

pub fn edited(path: &Path) -> Error {
    Error::input(format!("{} has been edited, and does not describe its games", path.display()))
        .help("undo the edit; to play another plan, edit your own file and use a new --out")
}

impl Manifest {
    pub fn new(spec: &Spec, shard: Option<Shard>) -> Self {
        let programs = spec.players.iter().filter_map(|player| match &player.agent.strategy {
            Strategy::Outside(outside) => Some((player.name.clone(), program_digest(outside)?)),
            _ => None,
        });
        let fingerprint = digest(AGENTS_VERSION.into(), &spec.identity().to_string());
        Self { agents_version: AGENTS_VERSION, fingerprint, shard, programs: programs.collect(), older_text: None }
    }

    /// Reads `table`, which is the file at `path`. It refuses one that is not as the run wrote it.
    pub fn read(mut table: toml::Table, path: &Path) -> Result<(Self, Plan)> {
        if table.remove("format").and_then(|format| format.as_integer()) > Some(FORMAT) {
            return Err(Error::input(format!("{} was written by a newer draughtslab", path.display())).help("upgrade"));
        }
        let seal = table.remove("seal").and_then(|seal| seal.as_integer());
        if seal != Some(digest(0, &table.to_string()) as i64) {
            return Err(edited(path));
        }
        let Stored { manifest, spec, batches } = deserialize(table, path)?;
        Ok((manifest, Plan::new(spec, batches).map_err(|error| error.context(path.display()))?))
    }

    pub fn text(&self, plan: &Plan) -> Result<String> {
        if let Some(text) = &self.older_text {
            return Ok(text.clone());
        }
        let stored = Stored { manifest: self.clone(), spec: plan.spec.clone(), batches: plan.batches.clone() };
        let table =
            toml::Table::try_from(stored).map_err(|cause| Error::failure(format!("cannot store the plan: {cause}")))?;
        let body = table.to_string();
        let seal = digest(0, &body);
        Ok(format!(
            "{FIRST_LINE} The reports are made from it and games.jsonl.\nformat = {FORMAT}\nseal = {seal}\n{body}"
        ))
    }

    /// Whether this program would play the further games of the run as the stored ones were played.
    pub fn can_go_on(&self) -> bool {
        self.agents_version == AGENTS_VERSION && self.older_text.is_none()
    }

    /// Refuses to pool the games of two versions of an outside engine. `place` has the other one's.
    pub fn check_programs(&self, other: &Self, place: &Path) -> Result<()> {
        let differs =
            |(name, digest): &(&String, &u64)| other.programs.get(*name).is_some_and(|other| other != *digest);
        let Some((name, _)) = self.programs.iter().find(differs) else { return Ok(()) };
        let message = format!(
            "{} holds games of another version of {name}: its program, or a file that its command names, has changed",
            place.display()
        );
        Err(Error::input(message).help(
            "put that version back to go on. To test the new one, enter it under another name (a new agent in a tournament, \
             or a renamed player file in a comparison), choose another --out, or replace the run with --force",
        ))
    }
}
