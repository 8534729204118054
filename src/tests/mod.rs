//! Tests that span the layers, and need to see inside them.

mod fuzz;
mod properties;
mod random_rules;
mod readers;
mod reference;
mod sheets;
mod words;
