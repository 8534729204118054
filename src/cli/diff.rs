//! `draughtslab diff`

use super::options::Overrides;
use super::{Output, Status};
use crate::game::config::Variant;
use crate::game::rules::differences;
use crate::support::error::Result;

/// Say how the rules of two variants differ
#[derive(clap::Args)]
#[command(after_help = "--set changes B.\n\nExample:\n  draughtslab diff international nigerian")]
pub struct Args {
    /// A built-in variant, or the path of a variant file
    a: String,
    /// Another
    b: String,
    #[command(flatten)]
    overrides: Overrides,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let (a, b) = (Variant::load(&self.a)?, self.overrides.load(&self.b)?);
        let changes = differences(&a.rules, &b.rules);
        if changes.is_empty() {
            out.wrapped("", &format!("{} and {} have the same rules.", a.id, b.id));
        }
        let b_label = if a.id == b.id { format!("{} (changed)", b.id) } else { b.id.clone() };
        for (index, change) in changes.iter().enumerate() {
            let switch = change.switch;
            if index > 0 {
                out.line("");
            }
            let [ours, theirs] = [&a, &b].map(|variant| match switch.role().is_setup() {
                true => variant.rules.switches(),
                false => variant.rules.resolved(),
            });
            let values = [ours, theirs].map(|switches| (switch.value)(switches).to_string());
            let is_short = values.iter().all(|value| value.len() <= 30);
            let summary = if is_short { format!(": {} → {}", values[0], values[1]) } else { String::new() };
            out.wrapped("", &format!("{}{summary}", switch.key));
            out.wrapped("  ", &format!("{}: {}", a.id, a.marked(&[switch.key], &switch.words(ours))));
            out.wrapped("  ", &format!("{b_label}: {}", b.marked(&[switch.key], &switch.words(theirs))));
            change.inert.iter().for_each(|reason| out.wrapped("  ", &format!("This cannot matter: {reason}.")));
        }
        Ok(Status::Done)
    }
}
