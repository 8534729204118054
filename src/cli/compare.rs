//! `draughtslab compare`

use super::options::{Levels, Overrides};
use super::session::Session;
use super::{Output, Status};
use crate::config::Variant;
use crate::error::{Error, Result};
use crate::text::listed;
use crate::tournament::study::Study;

/// For each variant and level: about a minute on two cores for one 10×10 variant and its baseline.
const PAIRS: u64 = 300;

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
        self.session.run(out, &id, if self.attribute { plan.attributed()? } else { plan })
    }
}
