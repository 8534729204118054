//! `draughtslab compare`

use super::options::{Overrides, Players};
use super::session::{Extent, Session};
use super::{Output, Status};
use crate::game::config::Variant;
use crate::game::rules::play_alike;
use crate::host::disk;
use crate::lab::spec::{Player, Spec};
use crate::players::agents::Rank;
use crate::players::endgame::MAX_PIECES;
use crate::players::training::USUAL_GAMES;
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::{Named, shell_word};

const USUAL_BASELINE: &str = "international";

/// Measure what a set of rules does to the game, in about three minutes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab compare nigerian
  draughtslab compare nigerian --players master --time 10m
  draughtslab compare nigerian --attribute
  draughtslab compare english --against english --set kings.flying=true")]
pub struct Args {
    /// The rules to test: built-in variants, or variant files. --set changes these, and not the baseline
    #[arg(required = true, value_name = "VARIANT")]
    variants: Vec<String>,
    /// The baseline, which is the rules to compare with [default: international]
    #[arg(long, value_name = "VARIANT")]
    against: Option<String>,
    /// Find out which rule causes each difference, by also playing mixtures of the two rule sets
    #[arg(long)]
    attribute: bool,
    /// Let the players of --levels learn each rule set before they play it
    #[arg(long)]
    train: bool,
    /// How many games they learn from
    #[arg(long, value_name = "N", default_value_t = USUAL_GAMES, requires = "train", value_parser = clap::value_parser!(u64).range(super::train::GAMES))]
    train_games: u64,
    /// Also solve the endings of up to N pieces, and show those whose result changes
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
        let baseline = Variant::load(self.against.as_deref().unwrap_or(USUAL_BASELINE))?;
        let subjects = self.variants.iter().map(|reference| self.subject(reference)).collect::<Result<_>>()?;
        let usual = match self.train {
            true => Player::USUAL_LEVELS.map(Player::of_nodes).into(),
            false => Rank::ALL.iter().copied().map(Player::of_rank).collect(),
        };
        let players = self.players.load(usual, self.session.roster(out, services))?;
        if self.train && players.iter().all(|player| player.nodes.is_none()) {
            return Err(Error::input("--train is for --levels, and there are none")
                .help("drop it: club and master train by themselves"));
        }
        let players =
            players.into_iter().map(|player| player.with_evaluation(&[], self.train.then_some(self.train_games)));
        let spec = Spec::comparison(baseline, subjects, players.collect(), self.endgames.unwrap_or(0))?;
        let spec = self.players.apply(if self.attribute { spec.attributed()? } else { spec })?;
        self.closer_baseline(&spec.variants[0])?.iter().for_each(|hint| out.note(hint));
        self.session.play(out, services, &self.id(&spec), self.extent.adapting(spec), &self.extent)
    }

    fn subject(&self, reference: &str) -> Result<Variant> {
        let subject = self.overrides.load(reference)?;
        Ok(if self.overrides.assignments.is_empty() { subject } else { subject.named_as_changed() })
    }

    /// How to compare with the game that the variant was made from, if that is not the baseline.
    fn closer_baseline(&self, baseline: &Variant) -> Result<Option<String>> {
        let ([reference], None) = (&self.variants[..], &self.against) else { return Ok(None) };
        let parent = match self.overrides.assignments.is_empty() {
            true => Variant::parent_of(reference, &disk::here())?,
            false => Some(Variant::load(reference)?),
        };
        let Some(parent) = parent.filter(|parent| !play_alike(&parent.rules, &baseline.rules)) else { return Ok(None) };
        let is_built_in = Variant::built_in(&parent.id).is_ok_and(|known| known.rules == parent.rules);
        let flag = match self.overrides.assignments.is_empty() {
            false => format!("--against {}", shell_word(reference)),
            true if is_built_in => format!("--against {}", parent.id),
            true => "--against and the path of its file".into(),
        };
        Ok(Some(format!("These rules are based on {}. To compare them with that, add {flag}.", parent.name)))
    }

    fn id(&self, spec: &Spec) -> String {
        let subjects: Vec<&str> = spec.variants[1..=self.variants.len()].iter().map(Variant::id).collect();
        let attributed = if self.attribute { "-attributed" } else { "" };
        let trained = if self.train { "-trained" } else { "" };
        format!("{}-vs-{}{}{attributed}{trained}", subjects.join("-"), spec.variants[0].id, self.overrides.suffix())
    }
}
