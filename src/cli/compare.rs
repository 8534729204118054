//! `draughtslab compare`

use super::options::{Overrides, Players};
use super::session::{Extent, Session};
use super::{Output, Status};
use crate::game::config::Variant;
use crate::lab::spec::{Player, Spec};
use crate::players::endgame::MAX_PIECES;
use crate::players::training::USUAL_GAMES;
use crate::support::error::{Error, Result};
use crate::support::services::Services;

/// Measure what a set of rules does to the game, against a baseline
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab compare nigerian --players casual --time 1m
  draughtslab compare nigerian --attribute
  draughtslab compare english --against english --set kings.flying=true")]
pub struct Args {
    /// Built-in variants, or paths of variant files; --set changes these and not the baseline
    #[arg(required = true, value_name = "VARIANT")]
    variants: Vec<String>,
    /// The baseline
    #[arg(long, value_name = "VARIANT", default_value = "international")]
    against: String,
    /// Also play the rule sets in between, and split each difference among the switches
    #[arg(long)]
    attribute: bool,
    /// Give the numbered levels an evaluation that is trained for each rule set, and cached
    #[arg(long)]
    train: bool,
    /// The games of that training
    #[arg(long, value_name = "N", default_value_t = USUAL_GAMES, requires = "train", value_parser = clap::value_parser!(u64).range(super::train::GAMES))]
    train_games: u64,
    /// Also show which exact endings of up to N pieces change their result
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    endgames: Option<u32>,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    extent: Extent,
    #[command(flatten)]
    session: Session,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let baseline = Variant::load(&self.against)?;
        let subjects = self.variants.iter().map(|reference| self.overrides.load(reference)).collect::<Result<_>>()?;
        let players = self.players.load(&Player::USUAL_LEVELS)?;
        if self.train && players.iter().all(|player| player.nodes.is_none()) {
            return Err(Error::input("--train is for --levels, and there are none")
                .help("drop it: club and master train by themselves"));
        }
        let players =
            players.into_iter().map(|player| player.with_evaluation(&[], self.train.then_some(self.train_games)));
        let spec = Spec::comparison(baseline, subjects, players.collect(), self.endgames.unwrap_or(0))?;
        let spec = self.players.apply(if self.attribute { spec.attributed()? } else { spec })?;
        self.session.play(out, services, &self.id(&spec), spec, &self.extent)
    }

    fn id(&self, spec: &Spec) -> String {
        let subjects: Vec<&str> = spec.variants[1..=self.variants.len()].iter().map(Variant::id).collect();
        let attributed = if self.attribute { "-attributed" } else { "" };
        let trained = if self.train { "-trained" } else { "" };
        format!("{}-vs-{}{}{attributed}{trained}", subjects.join("-"), spec.variants[0].id, self.overrides.suffix())
    }
}
