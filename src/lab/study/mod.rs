//! Comparisons and sweeps: their design, which a plan holds, and their findings.

mod comparison;
pub mod design;
pub mod findings;

pub use comparison::Comparison;
