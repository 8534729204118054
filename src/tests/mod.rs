//! Tests that span the layers, and need to see inside them.

mod fuzz;
mod properties;
pub mod random_rules;
mod readers;
mod sheets;
mod words;
