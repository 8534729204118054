//! Plans, openings, the parallel runner and its journal.

pub mod agent_file;
mod arena;
mod book;
mod fixtures;
mod folder;
mod journal;
mod merge;
mod openings;
mod plan;
mod plan_file;
mod record;
mod runner;
mod sequential;
pub mod study;

pub use fixtures::{Fixtures, Matchup, Shard, Unit};
pub use folder::{CONFIRMATION, Folder};
pub use merge::merge;
pub use plan::{Length, Plan, Schedule};
pub use plan_file::TOURNAMENTS;
pub use record::{Record, Winner};
pub use runner::{Observer, play};
pub use sequential::Sequential;
