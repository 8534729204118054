//! Tests that span the layers, and need to see inside them.

mod fuzz;
