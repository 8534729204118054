//! CSV files, charts and pages. The only user of plotters.

mod chart;
mod csv_file;
pub mod endings;
mod format;
mod learning;
mod page;
mod recorded;
mod run;
mod study;
mod table;
mod viewer;

pub use learning::{curve_files, is_curve_header, write_curve};
pub use recorded::RecordedReport;
pub use table::Table;

use std::path::PathBuf;

use crate::lab::analysis::Summary;
use crate::lab::analysis::study::Collector;
use crate::lab::tournament::{Folder, Plan};
use crate::support::error::Result;
use crate::support::text::grouped;
use page::Page;
use run::RunReport;
use study::StudyReport;

/// What a report has to say in the terminal.
#[derive(Default)]
pub struct Digest {
    pub blocks: Vec<Block>,
    pub warnings: Vec<String>,
    pub page: PathBuf,
    pub summary: Summary,
    /// Fresh games that a sweep's report still lacks.
    pub follow_up: Option<Plan>,
}

pub enum Block {
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Table(Table),
}

/// Makes every table and chart of a folder from its plan and journal.
pub fn write(folder: &Folder) -> Result<Digest> {
    let plan = folder.plan();
    folder.check_in_place()?;
    let mut collector = plan.study.as_ref().map(|study| Collector::new(plan, study));
    let summary =
        run::write_games(folder, |records| collector.as_mut().map_or(Ok(()), |collector| collector.add(records)))?;

    let mut digest = Digest { warnings: shortfalls(folder), ..Digest::default() };
    let mut page = Page::new(&plan.name);
    page.warnings(&digest.warnings);
    let run = RunReport::new(plan, &summary);
    run.write_tables(&folder.path)?;
    let cautions = summary.warnings(plan);
    if let (Some(study), Some(collector)) = (&plan.study, collector) {
        StudyReport { plan, study, summary: &summary, findings: &collector.finish(&summary) }.write(
            folder,
            &mut page,
            &mut digest,
        )?;
        page.warnings(&cautions);
    } else {
        let test = folder.sequential().map(|test| run.test_result(&test));
        test.iter().for_each(|result| page.paragraph(result));
        run.fill(&mut page, &cautions)?;
        digest.blocks = run.digest();
        digest.blocks.extend(test.map(Block::Paragraph));
    }
    digest.warnings.extend(cautions);
    folder.check_in_place()?;
    Ok(Digest { page: page.write(&folder.path)?, summary, ..digest })
}

/// Why a folder holds less than its whole run.
fn shortfalls(folder: &Folder) -> Vec<String> {
    let (done, total) = folder.progress();
    let share = folder.manifest.shard.map(|shard| format!("This is only share {shard} of the run."));
    let rest = (done < total)
        .then(|| format!("This run is incomplete: {} of its games are still to be played.", grouped(total - done)));
    share.into_iter().chain(rest).collect()
}
