//! Records in, figures out.

mod endings;
mod features;
mod forced_wins;
mod highlights;
mod material;
mod measures;
mod outcomes;
mod pairing;
pub mod recorded;
mod replay;
mod standings;
mod summary;

pub use endings::{Ending, endings};
pub use features::Features;
pub use forced_wins::are_cut_short;
pub use material::Material;
pub use measures::Measures;
pub use outcomes::{Outcomes, VariantSummary};
pub use pairing::{Pairing, PairingSummary, Tally};
pub use replay::replay;
pub use standings::{League, league};
pub use summary::Summariser;
