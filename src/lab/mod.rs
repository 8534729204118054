//! The laboratory. A run plays the games that its scheduler asks for, and aggregates them into findings.

mod adjudication;
pub mod aggregate;
pub mod budget;
pub mod cost;
pub mod metric;
pub mod openings;
pub mod plan;
pub mod play;
pub mod record;
pub mod resemblance;
pub mod run;
pub mod schedule;
pub mod spec;
pub mod statistics;
pub mod tournament_file;
