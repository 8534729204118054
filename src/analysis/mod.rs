//! Records in, tables out.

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

pub use pairing::{PairingSummary, Series};
pub use replay::replay;
pub use standings::{League, league};
pub use summary::{Summariser, Summary};
pub use variant_summary::VariantSummary;
