//! Records in, tables out.

mod endings;
mod features;
mod highlights;
mod measures;
mod pairing;
pub mod recorded;
mod replay;
mod standings;
pub mod study;
mod summary;
mod variant_summary;

pub use endings::{Ending, endings};
pub use pairing::{PairingSummary, Series};
pub use replay::replay;
pub use standings::{League, Standing, league};
pub use summary::{Summariser, Summary};
pub use variant_summary::VariantSummary;
