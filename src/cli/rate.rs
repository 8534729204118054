//! `draughtslab rate`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::options::names_of;
use super::output::Progress;
use super::{Output, Status};
use crate::game::archive::results::{GameResult, read_csv};
use crate::game::archive::{self, Entry};
use crate::host::archive_folders::write_ratings;
use crate::host::disk;
use crate::host::folder::Folder;
use crate::lab::aggregate::rated::Results;
use crate::lab::spec::{Anchor, Player};
use crate::report::rated::RatedReport;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;
use crate::support::text::{inline_json, listed};

/// Give standings, ratings and a cross-table for any games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab rate week-*.csv --by-points --title \"Our champions\" --out reports/champions
  draughtslab rate reports/first reports/second other.pdn --anchor scan=2400")]
pub struct Args {
    /// PDN files with or without moves, folders of runs, or CSV files with the columns white, black and result
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fix one player's rating [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO", value_parser = anchor)]
    anchor: Option<Anchor>,
    /// Order the players by their points, and not by their ratings
    #[arg(long)]
    by_points: bool,
    /// The heading of the page
    #[arg(long, default_value = "Standings", requires = "out")]
    title: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write tables, charts and a page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn anchor(text: &str) -> std::result::Result<Anchor, String> {
    let parts = text.rsplit_once('=').and_then(|(name, elo)| Some((name.trim(), elo.trim().parse::<f64>().ok()?)));
    let (name, elo) =
        parts.filter(|(_, elo)| elo.abs() <= Anchor::MAX_ELO).ok_or("give a name and a rating, such as Ada=1500")?;
    Ok(Anchor { agent: name.to_owned(), elo })
}

/// Two files with fewer games than this may have the same results by chance.
const TELLING_GAMES: usize = 4;

/// The games of all the files, and what a reader should know about pooling them.
#[derive(Default)]
struct Sources {
    read: Vec<(FilePath, Vec<GameResult>)>,
    variants: BTreeSet<String>,
    /// Those of the runs.
    players: Vec<Player>,
    warnings: Vec<String>,
}

impl Sources {
    fn add(&mut self, file: &Path) -> Result<()> {
        let (path, mut games) = (disk::at(file), Vec::new());
        let add_game = |entry: Entry| {
            // Rules that had to be guessed from the moves say little.
            let is_declared = ["Variant", "GameType"].iter().any(|tag| entry.raw.tag(tag).is_some());
            self.variants
                .extend(entry.reading.iter().filter(|_| is_declared).map(|reading| reading.variant.id.clone()));
            GameResult::of(&entry).map(|game| games.push(game))
        };
        if ["csv", "tsv", "txt"].iter().any(|kind| path.has_extension(kind)) {
            self.warnings.extend(read_csv(&path, |game| games.push(game))?);
        } else if file.is_dir() {
            let folder = Folder::open(file, &Cancel::default())?;
            folder.read_games(None, |_| true, add_game)?;
            self.players.extend(folder.run.plan.spec.players);
        } else {
            archive::read(&path, None, None, add_game)?;
        }
        let is_copy = |(other, theirs): &&(FilePath, Vec<GameResult>)| {
            other.identity() == path.identity() || (games.len() >= TELLING_GAMES && *theirs == games)
        };
        match self.read.iter().find(is_copy) {
            Some((other, _)) => self.warnings.push(format!("{path} has the same games as {other}, which count once.")),
            None => self.read.push((path, games)),
        }
        Ok(())
    }

    fn into_results(mut self) -> (Results, Vec<String>) {
        if self.variants.len() > 1 {
            self.warnings.push(format!("Games of {} are rated together.", listed(&self.variants, "and")));
        }
        let is_shared =
            |player: &&Player| self.players.iter().any(|other| other.name == player.name && other != *player);
        let shared: BTreeSet<&String> = self.players.iter().filter(is_shared).map(|player| &player.name).collect();
        self.warnings.extend(
            shared.iter().map(|name| {
                format!("{name} has other settings in some runs than in others, but is rated as one player.")
            }),
        );
        let mut results = Results::default();
        self.read.into_iter().flat_map(|(_, games)| games).for_each(|game| results.add(game));
        (results, self.warnings)
    }
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let mut sources = Sources::default();
        self.files.iter().try_for_each(|file| sources.add(file))?;
        let (results, warnings) = sources.into_results();
        let rated = results.rate(self.anchor.as_ref())?;
        let rated = if self.by_points { rated.by_points() } else { rated };
        let (report, warnings) = (RatedReport::new(&rated), [warnings, rated.warnings.clone()].concat());
        let source = names_of(&self.files);
        let write = |folder: &PathBuf| {
            write_ratings(
                folder,
                &source,
                &report.files(&self.title, &source, &warnings)?,
                &Progress::new(out, "games"),
            )
        };
        let page = self.out.as_ref().map(write).transpose()?.map(|page| page.to_string_lossy().into_owned());
        warnings.iter().for_each(|warning| out.warn(warning));
        if self.json {
            out.line(inline_json(&report.json(page.as_deref(), &warnings)));
        } else {
            out.blocks(&report.digest());
            page.iter().for_each(|page| out.wrapped("Report: ", page));
        }
        Ok(Status::Done)
    }
}
