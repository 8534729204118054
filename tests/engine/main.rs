//! The rules, tested through the public API.

mod draws;
mod notation;
mod published;
mod stopping;

use draughtslab::Variant;

/// A built-in variant with `KEY=VALUE` overrides.
fn variant(id: &str, overrides: &[&str]) -> Variant {
    let set = |variant: Variant, assignment: &&str| {
        assignment.split_once('=').map_or(variant.clone(), |(key, value)| variant.set(key, value).unwrap())
    };
    overrides.iter().fold(Variant::load(id).unwrap(), set)
}
