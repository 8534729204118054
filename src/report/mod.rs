//! Findings in, bytes out: CSV files, charts and pages. The only user of plotters.

pub mod advice;
mod chart;
mod csv_file;
pub mod diagram;
mod digest;
pub mod endings;
mod file;
mod format;
pub mod frames;
mod game_lists;
pub mod inquiry;
mod json;
pub mod learning;
mod page;
pub mod plies;
pub mod recorded;
pub mod review;
mod run;
pub mod sheet;
pub mod study;
mod table;
pub mod variant_file;
mod viewer;

pub use digest::{Block, digest};
pub use file::File;
pub use game_lists::{GameLists, games_header};
pub use json::json;
pub use table::Table;

use crate::lab::findings::Findings;
use crate::support::error::Result;
use page::Page;
use run::RunReport;
use study::StudyReport;

/// The CSV files, but for the list of games.
pub fn tables(findings: &Findings) -> Result<Vec<File>> {
    let mut files = RunReport::new(findings).tables()?;
    if let Some(study) = StudyReport::new(findings) {
        files.extend(study.tables()?);
    }
    Ok(files)
}

/// The CSV files, the charts and the page.
pub fn files(findings: &Findings) -> Result<Vec<File>> {
    let mut page = Page::new(&findings.plan.name);
    page.warnings(&findings.shortfalls);
    match StudyReport::new(findings) {
        Some(study) => study.fill(&mut page)?,
        None => RunReport::new(findings).fill(&mut page)?,
    }
    Ok(tables(findings)?.into_iter().chain(page.files()?).collect())
}
