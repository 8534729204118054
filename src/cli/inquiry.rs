//! What `design` and `handicap` both do: take a folder, play their stages, and report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::Jobs;
use super::session::{Progress, folder_name, time_limit};
use super::signals::catch_interrupts;
use super::{Output, Status};
use crate::host::folder::{Dossier, Ending, Subject};
use crate::host::system::cores;
use crate::lab::inquiry::design::{Brief, Design};
use crate::lab::inquiry::handicap::{Handicap, Match};
use crate::lab::inquiry::{Inquiry, USUAL_RATES};
use crate::lab::plan::Plan;
use crate::report::inquiry::{DesignReport, HandicapReport, InquiryReport};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::{inline_json, printable, rough_time, shell_word};

#[derive(clap::Args)]
pub struct InquiryArgs {
    /// The folder for the games and the report [default: one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = clap::value_parser!(u64).range(..=Plan::MAX_SEED))]
    pub seed: u64,
    /// Plan for this time, such as 90s, 10m or 2h, and stop within it. The same command goes on from there
    /// [default: about two minutes, and more for master]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time: Option<Duration>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Replace the design or handicap that the folder holds; other files there are never touched
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    jobs: Jobs,
}

/// An inquiry, and the report that it has.
pub enum Case {
    Design(Design),
    Handicap(Handicap),
}

impl Case {
    fn inquiry(&mut self) -> (Subject, &mut dyn Inquiry) {
        match self {
            Self::Design(design) => (Subject::Design, design),
            Self::Handicap(handicap) => (Subject::Handicap, handicap),
        }
    }

    /// Writes the report, and prints its answer.
    fn conclude(&self, out: &Output, dossier: &Dossier, ending: Ending, is_json: bool) -> Result<()> {
        let publish = |report: &dyn InquiryReport| {
            dossier.write(&report.files()?, &Progress::new(out, "games"))?;
            if is_json {
                out.line(inline_json(&report.json(&dossier.path)));
            } else {
                out.blocks(&report.digest(&dossier.path));
                out.line(format_args!("Report: {}", printable(&dossier.path.join("report.html").to_string_lossy())));
            }
            Ok(())
        };
        let is_cut_off = ending == Ending::CutOff;
        match self {
            Self::Design(design) => publish(&DesignReport { found: &design.findings(), is_cut_off }),
            Self::Handicap(handicap) => publish(&HandicapReport { found: &handicap.findings(), is_cut_off }),
        }
    }
}

impl InquiryArgs {
    pub fn pursue(&self, out: &Output, services: &Services, id: &str, mut case: Case) -> Result<Status> {
        self.jobs.start()?;
        catch_interrupts(&services.cancel);
        let path = self.out.clone().unwrap_or_else(|| Path::new("reports").join(folder_name(id)));
        let (subject, inquiry) = case.inquiry();
        let mut dossier = Dossier::prepare(&path, subject, &inquiry.brief(), self.force)?;
        if self.time.is_none() {
            let seconds = inquiry.usual_seconds() / USUAL_RATES.play / cores() as f64;
            out.note(&format!("This takes up to about {}. --time sets another limit.", rough_time(seconds)));
        }
        let ending = dossier.pursue(inquiry, self.time, services, &Progress::new(out, "games"))?;
        if services.cancel.is_requested() {
            out.note(&format!(
                "Interrupted. The same command resumes. To see the results so far: draughtslab report {}",
                shell_word(&path.to_string_lossy())
            ));
            return Ok(Status::Interrupted);
        }
        if !dossier.has_begun() {
            let message = format!("the time ran out before a game was played, so {} is as it was", path.display());
            return Err(Error::failure(message).help("give a longer --time"));
        }
        case.conclude(out, &dossier, ending, self.json).map(|()| Status::Done)
    }
}

/// Makes the report of a folder that `subject` wrote again, from its stored games.
pub fn report(out: &Output, services: &Services, path: &Path, subject: Subject, is_json: bool) -> Result<Status> {
    let dossier = Dossier::locked(path, subject)?;
    let mut case = match subject {
        Subject::Design => Case::Design(Design::stored(dossier.read_brief(Brief::read)?)),
        Subject::Handicap => Case::Handicap(Handicap::stored(dossier.read_brief(Match::read)?)),
    };
    let ending = dossier.review(case.inquiry().1, services)?;
    case.conclude(out, &dossier, ending, is_json).map(|()| Status::Done)
}
