//! The binary, run as a user runs it, each test in a folder of its own.

#![cfg(feature = "cli")]

mod analysis;
mod answers;
mod bad_input;
mod designing;
mod digests;
mod draw_rules;
mod durability;
mod endgames;
mod engine_work;
mod fitting;
mod formats;
mod growing;
mod hub_server;
mod json_agents;
mod laboratory;
mod learning;
mod named_players;
mod odds;
mod ordinary_files;
mod outside_engines;
mod ownership;
mod pdn_dialects;
mod pdn_grammar;
mod playing;
mod promises;
mod proofs;
mod rating;
mod real_start;
mod records;
mod rules_commands;
mod sandbox;
mod scorecard;
mod strength;
mod suggested_fixes;
mod tournaments;
mod wider_family;
