//! The report on a file of recorded games, in the laboratory's terms.

use std::path::{Path, PathBuf};

use super::csv_file::{Rows, name_cell};
use super::format::columns;
use super::page::Page;
use super::run::{self, charts};
use super::study::wording::{Shown, terms, titled};
use super::{Table, viewer};
use crate::game::archive::Entry;
use crate::host::files::{self, Replacement};
use crate::lab::analysis::recorded::{Collection, collect};
use crate::support::error::{Error, Result};
use crate::support::text::{counted, grouped};

/// Names the file that a folder reports on: its name, then on a second line its whole path.
const MARKER: &str = "recorded.txt";
const FILES: [&str; 5] = [MARKER, "games.csv", "variants.csv", "metrics.csv", "report.html"];
const CHARTS: [&str; 4] = ["outcomes", "terminations", "lengths", "pieces"];

pub struct RecordedReport {
    folder: PathBuf,
    marker: String,
    /// The folder reports on a file of this name that was somewhere else. Only the games can tell
    /// whether it is the same one.
    is_namesake: bool,
    games: Replacement,
    collections: Vec<Collection>,
    left_out: u64,
}

fn refusal(folder: &Path, what: &str) -> Error {
    Error::input(format!("{} holds {what}", folder.display())).help("choose another folder with --out")
}

impl RecordedReport {
    /// Takes `folder`, unless it holds something other than a report on the file `source`.
    pub fn create(folder: &Path, source: &Path) -> Result<Self> {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let marker = format!("{name}\n{}\n", source.canonicalize().as_deref().unwrap_or(source).display());
        let stored = std::fs::read_to_string(folder.join(MARKER)).ok();
        let stored = stored.filter(|stored| stored.lines().next() == Some(&name));
        let charts = CHARTS.iter().flat_map(|chart| ["svg", "png"].map(|kind| format!("charts/{chart}.{kind}")));
        let mut outputs = FILES.into_iter().chain(["run.toml"]).map(String::from).chain(charts);
        if let Some(name) = outputs.find(|name| stored.is_none() && files::is_taken(&folder.join(name))) {
            return Err(refusal(folder, &format!("another report, or a {name} that is not this one's")));
        }
        files::create_folder(folder)?;
        let mut games = Replacement::create(&folder.join("games.csv"))?;
        games.append(&Rows::headed(run::GAMES_HEADER)?.into_bytes()?)?;
        let is_namesake = stored.is_some_and(|stored| stored != marker) && folder.join("games.csv").exists();
        Ok(Self { folder: folder.to_owned(), marker, is_namesake, games, collections: Vec::new(), left_out: 0 })
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        let Some((record, first)) = collect(&mut self.collections, entry)? else {
            self.left_out += 1;
            return Ok(());
        };
        let mut row = Rows::new();
        run::add_game_row(&mut row, &record, first)?;
        self.games.append(&row.into_bytes()?)
    }

    /// Writes the tables, charts and page, and returns the page's path.
    pub fn finish(mut self, title: &str) -> Result<PathBuf> {
        if self.is_namesake && !self.games.extends_original() {
            return Err(refusal(&self.folder, &format!("another report, on another file called {title}")));
        }
        files::replace(&self.folder.join(MARKER), &self.marker)?;
        self.games.commit()?;
        let variants = || self.collections.iter().map(|collection| (&collection.variant, &collection.summary));
        let labelled: Vec<charts::Labelled> =
            variants().map(|(variant, summary)| (variant.id.clone(), summary)).collect();
        run::variants_csv(&labelled)?.save(&self.folder.join("variants.csv"))?;

        let mut page = Page::new(title);
        page.paragraph(&format!(
            "{} with a result; {} illegal, unfinished or broken by a setup, and left out. Ranges are 95% intervals, which take the games as independent. \
             People resign and agree draws, so their games end sooner than those of agents.",
            counted(labelled.iter().map(|(_, summary)| summary.games).sum(), "game"),
            grouped(self.left_out)
        ));
        let mut rows = Rows::headed("variant,level,metric,estimate,low,high,games")?;
        for Collection { variant, summary, measures, .. } in &self.collections {
            let mut table = Table::new(&["Measure", ">Figure", "Meaning"]);
            for (metric, estimate) in
                measures.metrics().into_iter().filter(|(metric, estimate)| !metric.is_cause() || estimate.value > 0.0)
            {
                table.row([titled(metric), Shown::of(metric).value_with_interval(estimate), terms(metric).1.into()]);
                let place = [name_cell(&variant.id).into_owned(), "0".into(), metric.to_string()];
                rows.add(place.into_iter().chain(columns(estimate, 8)).chain([summary.games.to_string()]))?;
            }
            page.heading(&variant.id);
            page.table(&table);
        }
        rows.save(&self.folder.join("metrics.csv"))?;
        page.heading("The games");
        charts::ALL.iter().for_each(|chart| page.figure(chart(&labelled)));
        viewer::add(&mut page, variants())?;
        page.write(&self.folder)
    }
}
