//! The names that a run needs in its folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::{FIRST_LINE, MANIFEST, Manifest};
use crate::host::files;
use crate::host::outputs::Outputs;
use crate::lab::plan::{Length, Plan, Schedule};
use crate::support::error::{Error, Result};

pub const JOURNAL: &str = "games.jsonl";
/// The folder, within a sweep's, of the fresh games that check its winner.
pub const CONFIRMATION: &str = "confirmation";
pub const LOCK: &str = ".lock";

/// Paths from the run's folder.
pub type Names = BTreeSet<PathBuf>;

/// What a plan has that adds files to its folder.
#[derive(Clone, Copy)]
struct Parts {
    ratings: bool,
    series: bool,
    comparison: bool,
    sweep: bool,
    endings: bool,
    attributions: usize,
}

impl Parts {
    const ALL: Self =
        Self { ratings: true, series: true, comparison: true, sweep: true, endings: true, attributions: 1 };

    fn of(plan: &Plan) -> Self {
        let study = plan.study.as_ref();
        Self {
            ratings: plan.schedule != Schedule::SelfPlay,
            series: matches!(plan.length, Length::Series { .. }),
            comparison: study.is_some_and(|study| study.sweep.is_none()),
            sweep: study.is_some_and(|study| study.sweep.is_some()),
            endings: study.is_some_and(|study| study.endgames > 0),
            attributions: study.map_or(0, |study| study.attributions.len()),
        }
    }

    fn report(self) -> Vec<String> {
        let groups: [(bool, &[&str], &[&str]); 8] = [
            (true, &["games", "standings", "pairings", "variants"], &["outcomes", "terminations", "lengths", "pieces"]),
            (self.ratings, &[], &["ratings", "head-to-head"]),
            (self.series, &["series"], &[]),
            (self.comparison || self.sweep, &["metrics", "differences"], &[]),
            (self.comparison, &["switches"], &["metrics", "strength"]),
            (self.sweep, &["sweep"], &["sweep", "ranking"]),
            (self.endings, &["endings"], &[]),
            (self.attributions > 0, &["attribution", "interactions"], &["attribution"]),
        ];
        let groups = || groups.iter().filter(|(applies, ..)| *applies);
        let tables = groups().flat_map(|(_, tables, _)| *tables).map(|table| format!("{table}.csv"));
        let charts = (groups().flat_map(|(.., charts)| *charts).map(|chart| chart.to_string()))
            .chain((2..=self.attributions).map(|subject| format!("attribution-{subject}")))
            .flat_map(|chart| ["svg", "png"].map(|kind| format!("charts/{chart}.{kind}")));
        ["games.pdn", "report.html"].map(String::from).into_iter().chain(tables).chain(charts).collect()
    }

    fn run(self) -> Names {
        let fresh = self.sweep.then(|| [MANIFEST, JOURNAL].map(|name| Path::new(CONFIRMATION).join(name)));
        [MANIFEST, JOURNAL].map(PathBuf::from).into_iter().chain(fresh.into_iter().flatten()).collect()
    }

    fn stored_in(folder: &Path) -> Option<Self> {
        let is_ours = || files::first_line(&folder.join(MANIFEST)).is_some_and(|line| line.starts_with(FIRST_LINE));
        Manifest::read(folder).ok().map(|manifest| Self::of(&manifest.plan)).or_else(|| is_ours().then_some(Self::ALL))
    }
}

/// The files that hold a run of `plan`.
pub fn of(plan: &Plan) -> Names {
    Parts::of(plan).run()
}

/// The files that its report may have.
pub fn report_of(plan: &Plan) -> Vec<String> {
    Parts::of(plan).report()
}

/// The files that hold the run in `folder`: none if it has no run.
pub fn stored_in(folder: &Path) -> Names {
    Parts::stored_in(folder).map(Parts::run).unwrap_or_default()
}

/// The report of the run that `folder` holds, if any.
pub fn report_in(folder: &Path) -> Outputs {
    Outputs::in_folder(folder).adopting(Parts::stored_in(folder).map(Parts::report).unwrap_or_default())
}

/// Refuses to write `wanted` where that would replace a file that is not among `owned`.
pub fn check_room(folder: &Path, wanted: &Names, owned: &Names) -> Result<()> {
    let is_in_the_way = |name: &&Path| match folder.join(name) {
        path if wanted.contains(*name) => files::is_taken(&path) && (path.is_dir() || !owned.contains(*name)),
        parent => files::is_taken(&parent) && !parent.is_dir(),
    };
    let Some(name) = wanted.iter().flat_map(|name| name.ancestors()).find(is_in_the_way) else { return Ok(()) };
    let message =
        format!("{} has a {} that no run there wrote, and this one would replace it", folder.display(), name.display());
    Err(Error::input(message).help("choose another folder with --out, or move that away: --force deletes only a run"))
}

/// Deletes `names`, and the folders that this leaves empty.
pub fn remove(folder: &Path, names: &Names) -> Result<()> {
    // While a plan is there, the next attempt knows whose the rest is.
    let (plans, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| name.ends_with(MANIFEST));
    for path in others.iter().chain(&plans).map(|name| folder.join(name)).filter(|path| path.is_file()) {
        fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
    }
    if names.iter().any(|name| name.starts_with(CONFIRMATION)) {
        let _ = fs::remove_file(folder.join(CONFIRMATION).join(LOCK));
    }
    let inner: BTreeSet<&Path> = names.iter().filter_map(|name| name.parent()).filter(|name| *name != "").collect();
    // This fails, as it should, for a folder that still holds something.
    inner.iter().rev().for_each(|name| drop(fs::remove_dir(folder.join(name))));
    Ok(())
}
