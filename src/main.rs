//! The `draughtslab` command.

fn main() {}
