//! CSV files, charts and pages. The only user of plotters.

mod chart;
mod csv_file;
mod format;
mod page;
mod run;
mod table;

pub use table::Table;

use std::path::PathBuf;

use crate::error::Result;
use crate::text::grouped;
use crate::tournament::Folder;

/// What a report has to say in the terminal.
#[derive(Default)]
pub struct Digest {
    pub blocks: Vec<Block>,
    pub warnings: Vec<String>,
    pub page: PathBuf,
}

pub enum Block {
    Heading(String),
    Paragraph(String),
    Table(Table),
}

/// Makes every table and chart of a folder from its plan and journal.
pub fn write(folder: &Folder) -> Result<Digest> {
    let summary = run::write_games(folder, |_| Ok(()))?;
    let mut warnings = summary.warnings(folder.plan());
    let (done, total) = folder.progress();
    if done < total {
        warnings.insert(
            0,
            format!("This run is incomplete: {} of its games are still to be played.", grouped(total - done)),
        );
    }
    if let Some(shard) = folder.manifest.shard {
        warnings.insert(0, format!("This is only share {shard} of the run."));
    }
    let run = run::RunReport::new(folder.plan(), &summary);
    run.write_tables(&folder.path)?;
    let (page, blocks) = (run.page(&warnings), run.digest());
    Ok(Digest { blocks, warnings, page: page.write(&folder.path)? })
}
