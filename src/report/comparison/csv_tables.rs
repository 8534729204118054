//! The CSV files of a comparison. New columns go at the end.

use super::ComparisonReport;
use super::endings::endings_csv;
use super::sentences::{CORES, assumed_keys};
use super::sweep::sweep_csv;
use crate::lab::statistics::{Difference, Split};
use crate::report::File;
use crate::report::csv_file::{Rows, columns, name_cells};
use crate::support::error::Result;
use crate::support::text::fixed;

/// Enough for the effects to add up to their difference as they are written.
const DECIMALS: usize = 8;

impl ComparisonReport<'_> {
    pub fn tables(&self) -> Result<Vec<File>> {
        let own = if self.comparison.is_sweep() { sweep_csv(&self.comparison.rankings) } else { self.switches_csv() };
        let mut files = vec![self.metrics_csv()?, self.differences_csv()?, own?];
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
                let counts = (cell.games_behind(metric), cell.trainings);
                rows.add((name_cells([variant, level]), metric, columns(figure.estimate, DECIMALS), counts))?;
            }
        }
        rows.named("metrics.csv")
    }

    fn differences_csv(&self) -> Result<File> {
        let mut rows = Rows::headed(
            "variant,baseline,level,metric,difference,low,high,verdict,margin,games_needed,joint_low,joint_high,reverses,total_games_needed,trainings_needed,minutes_needed,may_reverse,assumed",
        )?;
        for subject in &self.comparison.subjects {
            for difference @ Difference { level, metric, estimate, margin, judgement, need, .. } in &subject.differences
            {
                let place = (name_cells([subject.id(), self.baseline(), level]), metric);
                let verdict = (judgement.verdict, fixed(*margin, 3), difference.games_needed());
                let joint = [judgement.joint.low, judgement.joint.high].map(|end| fixed(end, DECIMALS));
                let (games, trainings, minutes) = need
                    .map_or((0, 0, 0.0), |need| (need.more_games, need.more_trainings, need.seconds / CORES / 60.0));
                let needs = (games, trainings, fixed(minutes, 1));
                let doubts = (subject.may_reverse(*metric), assumed_keys(subject, level).join(" "));
                rows.add((
                    place,
                    columns(*estimate, DECIMALS),
                    verdict,
                    joint,
                    subject.reverses(*metric),
                    needs,
                    doubts,
                ))?;
            }
        }
        rows.named("differences.csv")
    }

    fn switches_csv(&self) -> Result<File> {
        let mut rows = Rows::headed(
            "variant,against,switch,level,games_changed,games_low,games_high,plies_changed,plies_low,plies_high,endings_changed,endings_low,endings_high,games_used,used_low,used_high",
        )?;
        for activity in &self.comparison.activity {
            let names = name_cells([&activity.variant, &activity.against, activity.switch, &activity.level]);
            let shares =
                [activity.games_changed, activity.plies_changed, activity.endings_changed, activity.games_used];
            rows.add((names, shares.map(|share| columns(share, 6))))?;
        }
        rows.named("switches.csv")
    }

    fn attribution_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,switch,level,metric,effect,low,high,clear")?;
        for (subject, split) in self.splits() {
            for effect in &split.effects {
                let names = name_cells([subject, &effect.cause, &effect.level]);
                rows.add((names, effect.metric, columns(effect.estimate, DECIMALS), effect.is_clear))?;
            }
        }
        rows.named("attribution.csv")
    }

    fn interactions_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,switch,other_switch,level,metric,effect,low,high,notable")?;
        for (subject, split) in self.splits() {
            for pair in &split.interactions {
                let names = name_cells([subject, &pair.causes[0], &pair.causes[1], &pair.level]);
                rows.add((names, pair.metric, columns(pair.estimate, DECIMALS), pair.is_notable))?;
            }
        }
        rows.named("interactions.csv")
    }
}
