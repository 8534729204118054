//! `draughtslab handicap`

use super::options::VariantArg;
use super::session::{Extent, Session};
use super::{Output, Status};
use crate::lab::schedule::handicap;
use crate::lab::spec::{Player, Spec};
use crate::support::error::Result;
use crate::support::services::Services;

/// Find how many men the stronger of two players must give for an even game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab handicap giant --strong club --weak child")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Who gives the odds: child, casual, club, master, or a TOML file with one agent's keys
    #[arg(long, value_name = "PLAYER")]
    strong: String,
    /// Who receives the odds
    #[arg(long, value_name = "PLAYER")]
    weak: String,
    #[command(flatten)]
    session: Session,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let player = self.session.roster(out, services);
        let (strong, mut weak) = (player("--strong", &self.strong)?.agent, player("--weak", &self.weak)?.agent);
        if weak.name == strong.name {
            weak.name.push_str("-2");
        }
        let base = self.variant.load()?;
        let id = format!("{}{}-handicap-{}-{}", base.id, self.variant.overrides.suffix(), strong.name, weak.name);
        let spec = Spec::handicap(base, Player::of_agent(strong), Player::of_agent(weak));
        handicap::check(&spec)?;
        self.session.play(out, services, &id, spec, &Extent::default())
    }
}
