//! `draughtslab hub`

mod inbox;
mod pulse;
mod request;
mod server;

use super::agent_options::AgentOptions;
use super::options::VariantArg;
use super::{Output, Status};
use crate::game::board::with_word;
use crate::game::notation::hub_text;
use crate::players::named::prepared;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;
use pulse::Heartbeat;

/// Serve an agent to other programs over the Hub protocol, on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "A `level` command replaces the limits of an alphabeta agent. The named players keep their own.\n\nExample:\n  draughtslab hub international --weights international.eval"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// The seed of the agent's tie-breaks
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    agent: AgentOptions,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let (variant, agent) = (self.variant.load()?, self.agent.spec()?);
        hub_text::check_expressible(&variant.rules)?;
        let agent = prepared(&agent, &variant, services, &Heartbeat::new(out))?;
        with_word!(variant.rules.geometry(), W => server::serve::<W>(out, services, &variant, &agent, Seed(self.seed)))?;
        Ok(Status::Done)
    }
}
