//! `draughtslab train`

use std::path::{Path, PathBuf};

use super::options::{Jobs, VariantArg};
use super::output::Progress;
use super::signals::catch_interrupts;
use super::{Output, Status};
use crate::game::config::Variant;
use crate::host::disk;
use crate::host::files::{self, Replacement};
use crate::host::outputs::Outputs;
use crate::players::agents::learned::Weights;
use crate::players::training::{Shipped, Training, USUAL_GAMES};
use crate::report::{File, learning};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::{counted, grouped};

pub const GAMES: std::ops::RangeInclusive<u64> = 1..=100_000_000;

/// Train an evaluation for any rules, by self-play
#[derive(clap::Args)]
#[command(
    after_help = "An alphabeta agent uses the file through `weights = \"FILE\"`.\n\nExample:\n  draughtslab train nigerian --out nigerian.eval"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// The weights file to write; its learning curve goes beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N", default_value_t = USUAL_GAMES, value_parser = clap::value_parser!(u64).range(GAMES))]
    games: u64,
    /// Start from these weights for the same board, or with `shipped` from the nearest built-in evaluation
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Replace the weights and the curve of an earlier training
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let variant = self.variant.load()?;
        let from = self.from.as_ref().map(|path| start(path, &variant)).transpose()?;
        if let Some(error) = self.obstacle(&self.out) {
            return Err(error);
        }
        self.jobs.start()?;
        catch_interrupts(&services.cancel);
        // A place that cannot be written, or that another training has, should fail before the work.
        files::create_folder_of(&self.out)?;
        let claim = Replacement::create(&self.out)?;
        let training = Training { variant: &variant, games: self.games, seed: self.seed, from: from.as_ref() };
        let (weights, curve) = training.run(services, &Progress::new(out, "games"))?;
        let is_finished = curve.last().is_some_and(|last| last.games == self.games);
        if !is_finished {
            let games = curve.last().map_or(0, |last| last.games);
            let stopped = format!("Interrupted after {} of {}", grouped(games), counted(self.games, "game"));
            if curve.is_empty() || outputs(&self.out).any(|path| holds_something(&path)) {
                out.wrapped("", &format!("{stopped}. Nothing was written or replaced."));
                return Ok(Status::Interrupted);
            }
            out.wrapped("", &format!("{stopped}, so these weights are weaker than finished ones."));
        }
        // Somebody may have taken the name meanwhile.
        let path = files::numbered(&self.out).find(|path| self.obstacle(path).is_none()).unwrap_or_default();
        let mut file = if path == self.out { claim } else { Replacement::create(&path)? };
        file.append(&weights.to_bytes())?;
        file.commit_durably()?;
        let has_gained = curve.iter().any(|checkpoint| checkpoint.kept);
        let ((table, curve), paths) = (learning::curve(&variant.id, &curve)?, curve_files(&path));
        let mut written = curve_outputs(&path);
        for (path, file) in paths.iter().zip(curve) {
            written.write(&File { name: file_name(path), ..file }, &Progress::new(out, "games"))?;
        }
        written.finish()?;
        let [.., chart] = paths;
        out.line(format_args!("{table}\n"));
        let origin = |(path, weights): (&PathBuf, &Weights)| format!("{} ({})", path.display(), weights.variant);
        let verdict = match self.from.as_ref().zip(from.as_ref()).map(origin) {
            Some(start) if has_gained => format!("These weights beat those of {start}, which they started from."),
            Some(start) => format!("No checkpoint was surely stronger than {start}, so the file has those weights unchanged, and is ready for these rules. More --games may still find a gain."),
            None => "The first checkpoint played untrained weights. These matches are short, and catch only a collapse: measure the weights in a tournament.".into(),
        };
        out.wrapped("", &verdict);
        out.wrapped(if is_finished { "Weights: " } else { "Unfinished weights: " }, &path.to_string_lossy());
        out.wrapped("Learning curve: ", &chart.to_string_lossy());
        Ok(if is_finished { Status::Done } else { Status::Interrupted })
    }

    /// Why weights and their curve may not be written at `weights`, if they may not.
    fn obstacle(&self, weights: &Path) -> Option<Error> {
        let starts =
            |path: &Path, is_ours: fn(&str) -> bool| files::first_line(path).is_some_and(|line| is_ours(&line));
        let [table, ..] = curve_files(weights);
        let (has_weights, has_curve) = (starts(weights, Weights::is_header), starts(&table, learning::is_curve_header));
        let is_ours = |path: &Path| match path {
            _ if path == weights => has_weights,
            _ if path == table => has_curve,
            chart => chart.is_file() && (has_weights || has_curve),
        };
        let existing: Vec<PathBuf> = outputs(weights).filter(|path| holds_something(path)).collect();
        if let Some(path) = existing.iter().find(|path| !is_ours(path)) {
            let error = Error::input(format!("{} exists already, and `train` did not write it", path.display()));
            return Some(error.help("choose another --out, or move it away"));
        }
        let error = Error::input(format!("{} exists already", existing.first().filter(|_| !self.force)?.display()));
        Some(error.help("choose another --out, or replace it with --force"))
    }
}

/// The weights that `--from` names.
fn start(path: &Path, variant: &Variant) -> Result<Weights> {
    if path != Path::new("shipped") || path.is_file() {
        let help = "give a file that `train` wrote, or --from shipped for the nearest built-in evaluation";
        return Weights::load(&disk::at(path)).map_err(|error| if path.is_file() { error } else { error.help(help) });
    }
    Shipped::nearest(&variant.rules).and_then(Shipped::weights).cloned().ok_or_else(|| {
        Error::input(format!("no shipped evaluation is for the board, the goal and the kings of {}", variant.id))
            .help("leave out --from, to train from nothing")
    })
}

fn curve_files(weights: &Path) -> [PathBuf; 3] {
    learning::CURVE_FILES.map(|name| weights.with_added_extension(name))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A curve that has been edited stays as it is, and the new one gets another name.
fn curve_outputs(weights: &Path) -> Outputs {
    Outputs::of_file(weights).0.adopting(curve_files(weights).iter().map(|path| file_name(path)))
}

fn outputs(weights: &Path) -> impl Iterator<Item = PathBuf> {
    [weights.to_owned()].into_iter().chain(curve_files(weights))
}

/// An empty file, such as `mktemp` leaves, is there to be written.
fn holds_something(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_file() || found.len() > 0)
}
