//! The CSV files of a comparison. New columns go at the end.

use std::path::Path;

use super::StudyReport;
use crate::lab::tournament::study::Metric;
use crate::report::csv_file::{Rows, name_cell};
use crate::report::format::columns;
use crate::support::error::Result;
use crate::support::text::fixed;

/// Enough for the effects to add up to their difference as they are written.
const DECIMALS: usize = 8;

impl StudyReport<'_> {
    fn name(&self, variant: usize) -> String {
        name_cell(self.id(variant)).into_owned()
    }

    fn place(&self, level: usize, metric: Metric) -> [String; 2] {
        [self.study.levels[level].to_string(), metric.to_string()]
    }

    pub(super) fn write_tables(&self, folder: &Path) -> Result<()> {
        self.metrics_csv()?.save(&folder.join("metrics.csv"))?;
        self.differences_csv()?.save(&folder.join("differences.csv"))?;
        if self.study.sweep.is_none() {
            self.switches_csv()?.save(&folder.join("switches.csv"))?;
        }
        if !self.study.attributions.is_empty() {
            self.attribution_csv()?.save(&folder.join("attribution.csv"))?;
            self.interactions_csv()?.save(&folder.join("interactions.csv"))?;
        }
        Ok(())
    }

    fn metrics_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed("variant,level,metric,estimate,low,high,games")?;
        for (variant, cells) in self.findings.cells[..=self.study.subjects].iter().enumerate() {
            for (level, cell) in cells.iter().enumerate() {
                for (&metric, &estimate) in &cell.metrics {
                    let games = cell.games_behind(metric).to_string();
                    rows.add(
                        [self.name(variant)]
                            .into_iter()
                            .chain(self.place(level, metric))
                            .chain(columns(estimate, DECIMALS))
                            .chain([games]),
                    )?;
                }
            }
        }
        Ok(rows)
    }

    fn differences_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed(
            "variant,baseline,level,metric,difference,low,high,verdict,margin,games_needed,joint_low,joint_high,reverses",
        )?;
        for difference in &self.findings.differences {
            let judgement = difference.judgement;
            rows.add(
                [self.name(difference.subject), self.name(0)]
                    .into_iter()
                    .chain(self.place(difference.level, difference.metric))
                    .chain(columns(difference.estimate, DECIMALS))
                    .chain([
                        judgement.verdict.to_string(),
                        fixed(difference.margin, 3),
                        difference.games_needed.to_string(),
                    ])
                    .chain(judgement.joint.map(|end| fixed(end, DECIMALS)))
                    .chain([self.findings.reversal(difference.subject, difference.metric).is_some().to_string()]),
            )?;
        }
        Ok(rows)
    }

    fn switches_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed(
            "variant,against,switch,level,games_changed,games_low,games_high,plies_changed,plies_low,plies_high,endings_changed,endings_low,endings_high",
        )?;
        for activity in &self.findings.activity {
            let shares = [
                activity.games_changed.share(),
                activity.plies_changed.average().within(0.0, 1.0),
                activity.endings_changed.share(),
            ];
            let place = [
                self.name(activity.variant),
                self.name(activity.against),
                activity.switch.key.into(),
                self.study.levels[activity.level].to_string(),
            ];
            rows.add(place.into_iter().chain(shares.into_iter().flat_map(|share| columns(share, 6))))?;
        }
        Ok(rows)
    }

    fn attribution_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed("variant,switch,level,metric,effect,low,high")?;
        for effect in &self.findings.effects {
            let names = [self.name(effect.subject), self.cause(effect.subject, effect.cause)];
            rows.add(
                names
                    .into_iter()
                    .chain(self.place(effect.level, effect.metric))
                    .chain(columns(effect.estimate, DECIMALS)),
            )?;
        }
        Ok(rows)
    }

    fn interactions_csv(&self) -> Result<Rows> {
        let mut rows = Rows::headed("variant,switch,other_switch,level,metric,effect,low,high,notable")?;
        for pair in &self.findings.interactions {
            rows.add(
                [self.name(pair.subject)]
                    .into_iter()
                    .chain(pair.causes.map(|cause| self.cause(pair.subject, cause)))
                    .chain(self.place(pair.level, pair.metric))
                    .chain(columns(pair.estimate, DECIMALS))
                    .chain([pair.is_notable.to_string()]),
            )?;
        }
        Ok(rows)
    }
}
