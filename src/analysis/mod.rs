//! Records in, tables out.

mod pairing;
mod standings;
mod summary;
mod variant_summary;

pub use pairing::{PairingSummary, Series};
pub use standings::{League, league};
pub use summary::{Summariser, Summary};
pub use variant_summary::VariantSummary;
