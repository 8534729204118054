//! `draughtslab design`

use super::options::{PaceArgs, VariantArg};
use super::session::{Extent, Session};
use super::{Output, Status};
use crate::game::rules::{SWITCHES, Switch};
use crate::lab::schedule::design::single_changes;
use crate::lab::spec::{Goals, Player, Spec, Want};
use crate::support::error::{Error, Result};
use crate::support::services::Services;

/// Find the smallest change to the rules that meets your goals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab design giant --want \"minutes<10\" --players child
  draughtslab design international --want \"draw_rate<0.35\" --want \"first_score=0.5\" --players master --time 20m")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// A goal, in quotes: METRIC<X, METRIC>X, or METRIC=X within the metric's margin; may be repeated.
    /// The metrics are those of `compare`, such as draw_rate, first_score, plies, minutes and skill
    #[arg(long, required = true, value_name = "GOAL", num_args = 1..)]
    want: Vec<Want>,
    /// Change only these switches, or those of these tables, such as kings.landing,draw
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    allow: Vec<String>,
    /// Change at most this many switches
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=i64::from(Goals::MOST_CHANGES)))]
    max_changes: u32,
    /// Also accept games that never end, that one side nearly always wins, or in which skill hardly counts
    #[arg(long)]
    allow_hollow: bool,
    /// Whom the rules are for: child, casual, club, master, or a TOML file with one agent's keys
    #[arg(long, value_name = "PLAYER", default_value = "club")]
    players: String,
    #[command(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    session: Session,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        if self.players.contains(',') && !std::path::Path::new(&self.players).exists() {
            let error = Error::input("a design is for one kind of player");
            return Err(error.help("run it for each, and `compare` the results"));
        }
        let (base, player) = (self.variant.load()?, self.session.roster(out, services)("--players", &self.players)?);
        Player::check_roster(std::slice::from_ref(&player))?;
        let allow = self.allowed().map_err(|error| error.context("--allow"))?;
        let goals =
            Goals { want: self.want.clone(), allow, max_changes: self.max_changes, allow_hollow: self.allow_hollow };
        let word = |want: &Want| want.to_string().replace('<', "-under-").replace('>', "-over-").replace('=', "-near-");
        let words: Vec<String> = goals.want.iter().map(word).collect();
        let id = format!("{}{}-design-{}-{}", base.id, self.variant.overrides.suffix(), words.join("-"), player.name);
        let spec = Spec { pace: self.pace.get(), ..Spec::design(base, player, goals.clone()) };
        single_changes(&spec, &goals)?;
        self.session.play(out, services, &id, spec, &Extent::default())
    }

    /// In the order of a variant file.
    fn allowed(&self) -> Result<Vec<String>> {
        let names = |switch: &Switch, key: &str| switch.key == key || switch.parts().0 == key.trim_end_matches(".*");
        let keys = || self.allow.iter().map(|key| key.trim());
        for unknown in keys().filter(|key| !SWITCHES.iter().any(|switch| names(switch, key))) {
            Switch::find(unknown)?;
        }
        let allowed = SWITCHES.iter().filter(|switch| keys().any(|key| names(switch, key)));
        Ok(allowed.map(|switch| switch.key.into()).collect())
    }
}
