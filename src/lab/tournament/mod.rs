//! Plans, openings, the parallel runner and its journal.

pub mod agent_file;
mod arena;
mod book;
mod fixtures;
mod folder;
mod journal;
mod manifest;
mod merge;
mod openings;
mod outputs;
mod plan;
mod plan_file;
mod record;
mod runner;
mod sequential;
pub mod study;

pub use fixtures::{Fixtures, Matchup, Shard, Unit};
pub use folder::Folder;
pub use merge::merge;
pub use outputs::CONFIRMATION;
pub use plan::{Length, Plan, Schedule};
pub use plan_file::TOURNAMENTS;
pub use record::{Record, Winner};
pub use runner::{Observer, play};
pub use sequential::Sequential;
