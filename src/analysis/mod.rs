//! Records in, tables out.

mod features;
mod measures;
mod pairing;
mod replay;
mod standings;
pub mod study;
mod summary;
mod variant_summary;

pub use pairing::{PairingSummary, Series};
pub use standings::{League, league};
pub use summary::{Summariser, Summary};
pub use variant_summary::VariantSummary;
