//! What a report has to say in the terminal.

use super::endings::CAVEAT;
use super::run::RunReport;
use super::study::StudyReport;
use super::table::Table;
use crate::lab::findings::Findings;

pub enum Block {
    Heading(String),
    Paragraph(String),
    /// Text that must stay on one line, to be copied.
    Line(String),
    /// Lines that the program drew, with nothing of a user's in them.
    Drawing(String),
    List(Vec<String>),
    Table(Table),
}

/// `command` is the one that was run, less its size, where that is known.
pub fn digest(findings: &Findings, command: Option<&str>) -> Vec<Block> {
    StudyReport::new(findings).map_or_else(|| of_run(&RunReport::new(findings)), |study| of_study(&study, command))
}

fn of_run(run: &RunReport) -> Vec<Block> {
    let mut blocks = Vec::new();
    if run.has_ratings() {
        for section in &run.sections {
            blocks.extend([Block::Heading(section.variant.id.clone()), Block::Table(run.standings_table(section))]);
            blocks.extend(run.difference(section).map(Block::Paragraph));
        }
        blocks.extend(run.sweep_note().map(Block::Paragraph));
    }
    if run.has_series() {
        blocks.extend([Block::Heading("Series".into()), Block::Table(run.series_table())]);
    }
    blocks.extend([Block::Heading("Outcomes, with 95% intervals".into()), Block::Table(run.variants_table())]);
    blocks.extend(run.test_result().map(Block::Paragraph));
    blocks
}

fn of_study(report: &StudyReport, command: Option<&str>) -> Vec<Block> {
    let mut blocks = Vec::new();
    if report.study.is_sweep() {
        for ranking in &report.study.rankings {
            blocks.push(Block::Paragraph(report.ranking_sentences(ranking).join(" ")));
            blocks.push(Block::Table(report.ranking_table(ranking)));
        }
        blocks.push(Block::List(report.left_out()));
    } else {
        for (heading, table) in report.candidates_tables() {
            blocks.extend([Block::Heading(heading), Block::Table(table)]);
        }
        for subject in &report.study.subjects {
            blocks.extend([Block::Heading(report.title(subject)), Block::Paragraph(report.changes(subject))]);
            for level in report.study.headlines() {
                let answers =
                    report.answers(subject, level).into_iter().map(|(question, answer)| format!("{question} {answer}"));
                blocks.extend(report.level_heading(level).map(Block::Heading));
                blocks.push(Block::List(answers.collect()));
            }
            blocks.extend(
                (!subject.differences.is_empty()).then(|| Block::Table(report.differences_table(subject, true))),
            );
            blocks.extend(report.attribution_notes(subject).into_iter().map(Block::Paragraph));
        }
        blocks.push(Block::List([report.take_care(), report.omissions()].concat()));
    }
    if let Some(endings) = &report.study.endings {
        for (sentence, table) in report.changed_endings(endings) {
            blocks.extend([Block::Paragraph(sentence)].into_iter().chain(table.map(Block::Table)));
        }
        blocks.push(Block::Paragraph(CAVEAT.into()));
    }
    blocks.push(Block::Paragraph(report.caveat()));
    blocks.extend(report.how_to_settle(command).map(Block::Line));
    blocks
}
