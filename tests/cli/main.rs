//! The binary, run as a user runs it, each test in a folder of its own.

#![cfg(feature = "cli")]

mod bad_input;
mod laboratory;
mod playing;
mod records;
mod rules_commands;
mod sandbox;
mod strength;
mod tournaments;
