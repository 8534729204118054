//! The flags that describe one agent.

use crate::game::config::{Document, Source};
use crate::host::disk;
use crate::lab::spec::agent_file;
use crate::players::agents::AgentSpec;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentOptions {
    /// child, casual, club or master; or random, greedy, alphabeta or mcts
    #[arg(long, value_name = "KIND", default_value = "alphabeta")]
    agent: String,
    /// The budget of alphabeta in nodes a move [default: 10000]
    #[arg(long, value_name = "N")]
    nodes: Option<i64>,
    /// Its limit in plies
    #[arg(long, value_name = "N")]
    depth: Option<i64>,
    /// Its limit in milliseconds a move
    #[arg(long, value_name = "N")]
    move_ms: Option<i64>,
    /// A file from `train` for it to evaluate with
    #[arg(long, value_name = "FILE")]
    weights: Option<String>,
    /// Let it use exact tables of up to N pieces
    #[arg(long, value_name = "N")]
    endgames: Option<i64>,
    /// The budget of mcts
    #[arg(long, value_name = "N")]
    playouts: Option<i64>,
    /// The chance of overlooking a capture, where the rules let it be missed
    #[arg(long, value_name = "P")]
    oversight: Option<f64>,
}

impl AgentOptions {
    /// Goes by way of an `[[agents]]` entry, so that flags and files are checked alike.
    pub fn spec(&self) -> Result<AgentSpec> {
        let numbers = [
            ("nodes", self.nodes),
            ("depth", self.depth),
            ("move_ms", self.move_ms),
            ("endgames", self.endgames),
            ("playouts", self.playouts),
        ];
        let others = [
            ("kind", Some(self.agent.as_str().into())),
            ("oversight", self.oversight.map(Into::into)),
            ("weights", self.weights.as_deref().map(Into::into)),
        ];
        let entries = numbers.map(|(key, number)| (key, number.map(toml::Value::from))).into_iter().chain(others);
        let table: toml::Table = entries.filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let source = Source::argument("the agent's flags".into(), table.to_string());
        Document::read(&source, |table| agent_file::read(table, &disk::here(), &[]))
    }
}
