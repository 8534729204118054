//! What the library's calls run on in WebAssembly: one thread, and nothing else.

use crate::lab::experiment::Experiment;
use crate::lab::play::{Arenas, Store};
use crate::players::agents::outside::Launcher;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;
use crate::support::services::Services;

pub fn here() -> FilePath {
    FilePath::default()
}

pub fn services() -> Services {
    Services::default()
}

pub fn launcher(_: &Services) -> impl Launcher {}

pub fn play<S: Store>(experiment: &mut Experiment<S>, arenas: &Arenas) -> Result<()> {
    while let Some(game) = experiment.next_game()
        && let Some(record) = arenas.play(game)?
    {
        experiment.take(record)?;
    }
    experiment.store_mut().flush()
}
