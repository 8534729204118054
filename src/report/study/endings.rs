//! The exact endings that change their result between two rule sets.

use std::path::Path;

use super::StudyReport;
use crate::lab::analysis::endings;
use crate::players::endgame::DEFAULT_MEMORY_MB;
use crate::report::csv_file::{Rows, name_cell};
use crate::report::endings::{CAVEAT, changes};
use crate::report::page::Page;
use crate::report::{Block, Digest};
use crate::support::error::Result;

impl StudyReport<'_> {
    pub(super) fn write_endings(&self, folder: &Path, page: &mut Page, digest: &mut Digest) -> Result<()> {
        let mut rows = Rows::headed(
            "variant,white_men,white_kings,black_men,black_kings,wins,draws,losses,longest_win,usual,cut_short",
        )?;
        let mut solved = Vec::new();
        page.heading("Exact endings");
        for variant in 0..=self.study.subjects {
            let (sentence, table) =
                match endings(&self.plan.variants[variant].rules, self.study.endgames, DEFAULT_MEMORY_MB, |_| {}) {
                    Err(error) if error.is_bad_input() => {
                        (format!("{} has no tables: {}.", self.id(variant), error.message()), None)
                    }
                    result => {
                        solved.push((variant, result?));
                        let [(0, baseline), .., (_, subject)] = &solved[..] else { continue };
                        let table = changes([self.id(0), self.id(variant)], baseline, subject);
                        let these = if table.is_some() { "these" } else { "no" };
                        (
                            format!(
                                "With up to {} pieces, {these} endings change their usual result in {}.",
                                self.study.endgames,
                                self.id(variant)
                            ),
                            table,
                        )
                    }
                };
            page.paragraph(&sentence);
            table.iter().for_each(|table| page.table(table));
            digest.blocks.extend([Block::Paragraph(sentence)].into_iter().chain(table.map(Block::Table)));
        }
        page.note(CAVEAT);
        digest.blocks.push(Block::Paragraph(CAVEAT.into()));
        for (variant, ending) in
            solved.iter().flat_map(|(variant, endings)| endings.iter().map(move |ending| (*variant, ending)))
        {
            let forces = ending.slice.into_iter().flat_map(|force| [force.men, force.kings]).map(u64::from);
            let counts =
                forces.chain(ending.results).chain([ending.longest.as_ref().map_or(0, |&(plies, _)| plies.into())]);
            let verdicts = [ending.usual().0.to_owned(), ending.is_cut_short.to_string()];
            rows.add(
                [name_cell(self.id(variant)).into_owned()]
                    .into_iter()
                    .chain(counts.map(|count| count.to_string()))
                    .chain(verdicts),
            )?;
        }
        rows.save(&folder.join("endings.csv"))
    }
}
