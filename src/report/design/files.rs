//! A design as CSV, JSON and variant files. New columns and fields go beside the old.

use serde_json::{Value, json};

use super::DesignReport;
use super::wording::changes;
use crate::lab::schedule::design::Recommendation;
use crate::lab::spec::{Meets, Want};
use crate::report::File;
use crate::report::csv_file::{Rows, columns, name_cell};
use crate::report::format::{interval, merged};
use crate::report::variant_file::variant_file;
use crate::support::error::Result;
use crate::support::text::fixed;

const DECIMALS: usize = 6;

pub fn file_name(rank: usize) -> String {
    format!("design-{rank}.toml")
}

impl DesignReport<'_> {
    pub(super) fn ranked(&self) -> impl Iterator<Item = (usize, &Recommendation)> {
        (1..).zip(&self.found.designs)
    }

    pub(super) fn variant_files(&self) -> Result<Vec<File>> {
        let base = self.base();
        let file = |(rank, design): (usize, &Recommendation)| {
            let notes = [self.goals(), self.evidence(design)];
            let text = variant_file(&format!("{}, design {rank}", base.name), &notes, &design.candidate.variant, base)?;
            Ok(File::new(file_name(rank), text))
        };
        self.ranked().map(file).collect()
    }

    pub(super) fn designs_csv(&self) -> Result<File> {
        let mut rows =
            Rows::headed("rank,file,changes,meets,metric,estimate,low,high,goal,switches,size,games,trainings")?;
        for (rank, design) in self.ranked() {
            let (candidate, cell) = (&design.candidate, design.confirmed.as_ref().map(|confirmed| &confirmed.cell));
            for (index, want) in self.found.goals.want.iter().enumerate() {
                let (meets, figure) = design.figure(index);
                let place = (rank, file_name(rank), candidate.changes.len(), meets, want.metric);
                let about = (want.to_string(), candidate.id(), fixed(candidate.size(), 4));
                let counts = cell.map_or((0, 0), |cell| (cell.games_behind(want.metric), cell.trainings));
                rows.add((place, columns(figure, DECIMALS), about, counts))?;
            }
        }
        rows.named("designs.csv")
    }

    pub(super) fn candidates_csv(&self) -> Result<File> {
        let mut rows =
            Rows::headed("switches,changes,size,turns_changed,endings_changed,stage,games,flaw,metric,estimate,error")?;
        for (contender, phase) in &self.found.tried {
            let candidate = &contender.candidate;
            let effect = candidate.effect.map(|effect| [effect.turns, effect.endings].map(|share| fixed(share, 4)));
            let about = (name_cell(candidate.id()), candidate.changes.len(), fixed(candidate.size(), 4));
            let race = (effect.unwrap_or_default(), phase, contender.games, contender.flaw);
            for (want, figure) in &contender.readings {
                let figure = figure.map(|figure| [figure.value, figure.error].map(|part| fixed(part, DECIMALS)));
                rows.add((&about, &race, want.metric, figure.unwrap_or_default()))?;
            }
        }
        rows.named("candidates.csv")
    }

    pub(super) fn to_json(&self) -> Value {
        let found = self.found;
        let design = |(rank, design): (usize, &Recommendation)| {
            let goal = |(index, want): (usize, &Want)| {
                let (meets, figure) = design.figure(index);
                let goal = json!({ "goal": want.to_string(), "metric": want.metric, "meets": meets });
                merged([goal, interval("estimate", figure)])
            };
            let candidate = &design.candidate;
            json!({
                "rank": rank, "file": file_name(rank), "changes": candidate.changes.len(), "meets": design.meets(),
                "switches": candidate.changes.iter().map(|change| change.text()).collect::<Value>(), "words": changes(candidate),
                "size": candidate.size(), "turns_changed": candidate.effect.map(|effect| effect.turns),
                "goals": found.goals.want.iter().enumerate().map(goal).collect::<Value>(),
            })
        };
        let refused = found.refused.iter().map(|(candidate, flaw)| json!({ "switches": candidate.id(), "flaw": flaw }));
        let skipped = found.skipped.iter().map(|(id, failure)| json!({ "switches": id, "reason": failure.reason() }));
        let meets = match found.designs.first().map(Recommendation::meets) {
            // A rule set that was not measured might have met the goals.
            None | Some(Meets::No) if found.has_forfeits() => Meets::Unclear,
            None if !self.findings.is_complete => Meets::Unclear,
            best => best.unwrap_or(Meets::No),
        };
        json!({
            "finished": self.findings.is_complete,
            "variant": self.base().id, "players": self.chosen().name, "answer": self.answer(),
            "meets": meets,
            "designs": self.ranked().map(design).collect::<Value>(), "refused": refused.collect::<Value>(),
            "candidates": found.tried.len().saturating_sub(1), "skipped": skipped.collect::<Value>(),
        })
    }
}
