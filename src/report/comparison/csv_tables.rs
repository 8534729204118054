//! The CSV files of a comparison. New columns go at the end.

use super::ComparisonReport;
use super::endings::endings_csv;
use super::sentences::{CORES, assumed_keys};
use super::sweep::sweep_csv;
use crate::lab::metric::Metric;
use crate::lab::statistics::Split;
use crate::report::File;
use crate::report::csv_file::{Rows, name_cell};
use crate::report::format::columns;
use crate::support::error::Result;
use crate::support::text::fixed;

/// Enough for the effects to add up to their difference as they are written.
const DECIMALS: usize = 8;

/// The first cells of a row.
fn place(names: &[&str], level: &str, metric: Metric) -> impl Iterator<Item = String> {
    names.iter().map(|name| name_cell(name).into_owned()).chain([name_cell(level).into_owned(), metric.to_string()])
}

impl ComparisonReport<'_> {
    pub fn tables(&self) -> Result<Vec<File>> {
        let mut files = vec![self.metrics_csv()?, self.differences_csv()?];
        files.push(if self.comparison.is_sweep() {
            sweep_csv(&self.comparison.rankings)
        } else {
            self.switches_csv()
        }?);
        if self.splits().next().is_some() {
            files.extend([self.attribution_csv()?, self.interactions_csv()?]);
        }
        files.extend(self.comparison.endings.as_ref().map(endings_csv).transpose()?);
        Ok(files)
    }

    fn splits(&self) -> impl Iterator<Item = (&str, &Split)> {
        self.comparison.subjects.iter().filter_map(|subject| Some((subject.id(), subject.split.as_ref()?)))
    }

    fn metrics_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,level,metric,estimate,low,high,games,trainings")?;
        for (variant, level, cell) in self.comparison.compared_cells() {
            for (&metric, figure) in &cell.figures {
                let counts = [cell.games_behind(metric).to_string(), cell.trainings.to_string()];
                rows.add(place(&[variant], level, metric).chain(columns(figure.estimate, DECIMALS)).chain(counts))?;
            }
        }
        rows.named("metrics.csv")
    }

    fn differences_csv(&self) -> Result<File> {
        let mut rows = Rows::headed(
            "variant,baseline,level,metric,difference,low,high,verdict,margin,games_needed,joint_low,joint_high,reverses,total_games_needed,trainings_needed,minutes_needed,may_reverse,assumed",
        )?;
        for subject in &self.comparison.subjects {
            for difference in &subject.differences {
                let (judgement, metric) = (difference.judgement, difference.metric);
                let (games, trainings, minutes) = difference
                    .need
                    .map_or((0, 0, 0.0), |need| (need.more_games, need.more_trainings, need.seconds / CORES / 60.0));
                let reverses = subject.reverses(metric);
                rows.add(
                    place(&[subject.id(), self.baseline()], &difference.level, metric)
                        .chain(columns(difference.estimate, DECIMALS))
                        .chain([
                            judgement.verdict.to_string(),
                            fixed(difference.margin, 3),
                            difference.games_needed().to_string(),
                        ])
                        .chain([judgement.joint.low, judgement.joint.high].map(|end| fixed(end, DECIMALS)))
                        .chain([reverses.to_string(), games.to_string(), trainings.to_string(), fixed(minutes, 1)])
                        .chain([
                            subject.may_reverse(metric).to_string(),
                            assumed_keys(subject, &difference.level).join(" "),
                        ]),
                )?;
            }
        }
        rows.named("differences.csv")
    }

    fn switches_csv(&self) -> Result<File> {
        let mut rows = Rows::headed(
            "variant,against,switch,level,games_changed,games_low,games_high,plies_changed,plies_low,plies_high,endings_changed,endings_low,endings_high,games_used,used_low,used_high",
        )?;
        for activity in &self.comparison.activity {
            let names =
                [&activity.variant, &activity.against, activity.switch].map(|name| name_cell(name).into_owned());
            let shares =
                [activity.games_changed, activity.plies_changed, activity.endings_changed, activity.games_used];
            let figures = shares.into_iter().flat_map(|share| columns(share, 6));
            rows.add(names.into_iter().chain([name_cell(&activity.level).into_owned()]).chain(figures))?;
        }
        rows.named("switches.csv")
    }

    fn attribution_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,switch,level,metric,effect,low,high,clear")?;
        for (subject, split) in self.splits() {
            for effect in &split.effects {
                rows.add(
                    place(&[subject, &effect.cause], &effect.level, effect.metric)
                        .chain(columns(effect.estimate, DECIMALS))
                        .chain([effect.is_clear.to_string()]),
                )?;
            }
        }
        rows.named("attribution.csv")
    }

    fn interactions_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,switch,other_switch,level,metric,effect,low,high,notable")?;
        for (subject, split) in self.splits() {
            for pair in &split.interactions {
                rows.add(
                    place(&[subject, &pair.causes[0], &pair.causes[1]], &pair.level, pair.metric)
                        .chain(columns(pair.estimate, DECIMALS))
                        .chain([pair.is_notable.to_string()]),
                )?;
            }
        }
        rows.named("interactions.csv")
    }
}
