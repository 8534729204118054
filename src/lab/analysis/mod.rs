//! Records in, figures out.

mod endings;
mod features;
mod highlights;
mod material;
mod measures;
mod outcomes;
mod pairing;
#[cfg(feature = "cli")]
pub mod recorded;
mod replay;
mod standings;
mod summary;

pub use endings::{Ending, endings};
pub use features::Features;
pub use measures::{Measures, Metrics};
pub use outcomes::Outcomes;
pub use pairing::{Pairing, PairingSummary, Tally};
pub use replay::replay;
pub use standings::{League, league};
pub use summary::{Summariser, Summary};
