//! The report on a file of recorded games, in the laboratory's terms.

use std::path::{Path, PathBuf};

use super::csv_file::{Rows, name_cell};
use super::format::columns;
use super::page::Page;
use super::run::{self, charts};
use super::study::wording::{Shown, terms, titled};
use super::{Table, viewer};
use crate::analysis::recorded::{Collection, collect};
use crate::archive::Entry;
use crate::error::{Error, Result};
use crate::files::{self, Replacement};
use crate::text::{counted, grouped};

/// Marks a folder as one that this report may write over.
const MARKER: &str = "recorded.txt";

pub struct RecordedReport {
    folder: PathBuf,
    games: Replacement,
    collections: Vec<Collection>,
    left_out: u64,
}

impl RecordedReport {
    /// Takes `folder`, unless it holds something other than a report on the file called `source`.
    pub fn create(folder: &Path, source: &str) -> Result<Self> {
        let is_ours = std::fs::read_to_string(folder.join(MARKER)).is_ok_and(|marker| marker == source);
        let outputs = ["run.toml", "games.csv", "variants.csv", "metrics.csv", "report.html", "charts"];
        if !is_ours && outputs.iter().any(|name| folder.join(name).exists()) {
            return Err(Error::input(format!("{} holds another report", folder.display()))
                .help("choose another folder with --out"));
        }
        files::create_folder(folder)?;
        files::replace(&folder.join(MARKER), source)?;
        let mut games = Replacement::create(&folder.join("games.csv"))?;
        games.append(&Rows::headed(run::GAMES_HEADER)?.into_bytes()?)?;
        Ok(Self { folder: folder.to_owned(), games, collections: Vec::new(), left_out: 0 })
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
    pub fn finish(self, title: &str) -> Result<PathBuf> {
        self.games.commit()?;
        let variants = || self.collections.iter().map(|collection| (&collection.variant, &collection.summary));
        let labelled: Vec<charts::Labelled> =
            variants().map(|(variant, summary)| (variant.id.clone(), summary)).collect();
        run::variants_csv(&labelled)?.save(&self.folder.join("variants.csv"))?;

        let mut page = Page::new(title);
        page.paragraph(&format!(
            "{} with a result; {} illegal or unfinished and left out. Ranges are 95% intervals, which take the games as independent. \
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
