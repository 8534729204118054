//! `draughtslab compare`

use super::options::{Levels, Overrides};
use super::session::{Progress, Session};
use super::{Output, Status};
use crate::game::config::Variant;
use crate::lab::tournament::study::Study;
use crate::players::endgame::MAX_PIECES;
use crate::players::training;
use crate::support::error::{Error, Result};
use crate::support::text::listed;

/// For each variant and level: about a minute on two cores for one 10×10 variant and its baseline.
const PAIRS: u64 = 250;

/// Measure what a set of rules does to the game, against a baseline
#[derive(clap::Args)]
#[command(after_help = "Examples:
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
    /// First give every rule set the same self-play training, which is cached
    #[arg(long)]
    train: bool,
    /// The games of that training
    #[arg(long, value_name = "N", default_value_t = 20_000, requires = "train", value_parser = clap::value_parser!(u64).range(super::train::GAMES))]
    train_games: u64,
    /// Also show which exact endings of up to N pieces change their result
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    endgames: Option<u32>,
    #[command(flatten)]
    levels: Levels,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    session: Session,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let mut variants = vec![Variant::load(&self.against)?];
        for reference in &self.variants {
            let mut variant = self.overrides.load(reference)?;
            if variant.id == variants[0].id {
                variant.id.push_str(if variant.rules == variants[0].rules { "-again" } else { "-changed" });
            }
            if variants.iter().any(|other| other.id == variant.id) {
                return Err(Error::input(format!("two variants are named `{}`", variant.id))
                    .help("list each once, or rename a file"));
            }
            variants.push(variant);
        }
        let (baseline, subjects): (_, Vec<&str>) = (&variants[0].id, variants[1..].iter().map(Variant::id).collect());
        let name = format!("{} against {baseline}", listed(&subjects, "and"));
        let id = format!(
            "{}-vs-{baseline}{}{}",
            subjects.join("-"),
            self.overrides.suffix(),
            if self.attribute { "-attributed" } else { "" }
        );
        let plan = Study::plan(name, variants, self.levels.or(&Study::LEVELS), PAIRS)?;
        let mut plan = self.session.begin(if self.attribute { plan.attributed()? } else { plan })?;
        let mut study = Study { endgames: self.endgames.unwrap_or(0), ..plan.study.take().unwrap_or_default() };
        for variant in plan.variants.iter().filter(|_| self.train) {
            out.note(&format!("Training for {}.", variant.id));
            study.weights.push(training::cached(variant, self.train_games, &Progress::new(out, "games"))?);
        }
        self.session.play(out, &(id + if self.train { "-trained" } else { "" }), study.install(plan))
    }
}
