//! A comparison as CSV and JSON, which share their names. New columns go at the end.

use serde_json::{Value, json};

use super::ComparisonReport;
use super::sentences::{CORES, assumed_keys, question};
use super::sweep::sweep_csv;
use crate::lab::metric::Metric;
use crate::lab::spec::Task;
use crate::lab::statistics::{Difference, Example, Ranking, Split, Subject};
use crate::players::solver::result_name;
use crate::report::File;
use crate::report::csv_file::{Rows, columns, name_cells};
use crate::report::endings::endings_csv;
use crate::report::format::{interval, merged};
use crate::support::error::Result;
use crate::support::text::fixed;

/// Enough for the effects to add up to their difference as they are written.
const DECIMALS: usize = 8;

fn minutes_needed(difference: &Difference) -> f64 {
    difference.need.map_or(0.0, |need| need.seconds / CORES / 60.0)
}

impl ComparisonReport<'_> {
    pub fn tables(&self) -> Result<Vec<File>> {
        let mut files = vec![self.metrics_csv()?, self.differences_csv()?];
        match &self.findings.spec.task {
            Task::Sweep(grid) => files.push(sweep_csv(grid, &self.comparison.rankings)?),
            Task::Compare { atlas: true, .. } => files.push(self.atlas_csv()?),
            _ => files.extend([self.switches_csv()?, self.examples_csv()?]),
        }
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
            for difference in &subject.differences {
                let Difference { ref level, metric, estimate, margin, judgement, need, .. } = *difference;
                let place = (name_cells([subject.id(), self.baseline(), level]), metric);
                let verdict = (judgement.verdict, fixed(margin, 3), difference.games_needed());
                let joint = [judgement.joint.low, judgement.joint.high].map(|end| fixed(end, DECIMALS));
                let (games, trainings) = need.map_or((0, 0), |need| (need.more_games, need.more_trainings));
                let needs = (games, trainings, fixed(minutes_needed(difference), 1));
                let reverses = subject.reverses(metric);
                let doubts = (subject.may_reverse(metric), assumed_keys(subject, level).join(" "));
                rows.add((place, columns(estimate, DECIMALS), verdict, joint, reverses, needs, doubts))?;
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

    /// The cells of each example, under the names of its columns.
    fn examples(&self) -> impl Iterator<Item = [(&str, String); 5]> {
        self.comparison.examples.iter().filter_map(|Example { variant, switch, position, solutions }| {
            let fen = position.fen(self.subject(variant)?.variant.rules.geometry());
            let [best, otherwise] = solutions.each_ref().map(|solution| solution.text.clone());
            Some([
                ("variant", variant.clone()),
                ("switch", switch.to_string()),
                ("fen", fen),
                ("best", best),
                ("best_otherwise", otherwise),
            ])
        })
    }

    fn examples_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,switch,fen,best,best_otherwise")?;
        for example in self.examples() {
            rows.add(name_cells(example.each_ref().map(|(_, cell)| cell.as_str())))?;
        }
        rows.named("examples.csv")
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

    pub(super) fn to_json(&self, command: Option<&str>) -> Value {
        let (mut metrics, mut omitted) = (Vec::new(), Vec::new());
        for (variant, level, cell) in self.comparison.compared_cells() {
            let place = |metric: &Metric| json!({ "variant": variant, "level": level, "metric": metric });
            metrics.extend(cell.figures.iter().map(|(metric, figure)| {
                let counts = json!({ "games": cell.games_behind(*metric), "trainings": cell.trainings });
                merged([place(metric), interval("estimate", figure.estimate), counts])
            }));
            omitted.extend(
                cell.omitted.iter().map(|(metric, reason)| merged([place(metric), json!({ "reason": reason })])),
            );
        }
        let each = |rows: fn(&Self, &Subject) -> Vec<Value>| {
            self.comparison.subjects.iter().flat_map(|subject| rows(self, subject)).collect::<Value>()
        };
        let cut_short = self.comparison.cut_short.iter().map(|cut| {
            json!({ "variant": cut.variant, "level": cut.level, "termination": cut.rule, "share": cut.share, "game": cut.example.0, "fen": cut.example.1 })
        });
        let perfect_play = self.comparison.perfect_play.iter().map(
            |(variant, &(result, plies))| json!({ "variant": variant, "result": result_name(result), "plies": plies }),
        );
        let to_settle = self
            .flag_to_settle()
            .map(|flag| json!({ "flag": flag, "command": command.map(|command| format!("{command} {flag}")) }));
        json!({
            "baseline": self.baseline(),
            "levels": self.comparison.levels.iter().map(|level| &level.name).collect::<Vec<_>>(),
            "changes": each(Self::changes_json),
            "answers": each(Self::answers_json),
            "ranking": self.ranking_json(),
            "to_settle": to_settle,
            "metrics": metrics,
            "differences": each(Self::differences_json),
            "attribution": each(Self::attribution_json),
            "omitted": omitted,
            "cut_short": cut_short.collect::<Value>(),
            "perfect_play": perfect_play.collect::<Value>(),
            "sweep": self.comparison.rankings.first().map(sweep_json),
            "sweeps": self.comparison.rankings.iter().map(sweep_json).collect::<Value>(),
            "conclusions": each(|report, subject| vec![json!({ "variant": subject.id(), "text": report.conclusion(subject) })]),
            "examples": self.examples().map(Value::from_iter).collect::<Value>(),
        })
    }

    fn ranking_json(&self) -> Vec<Value> {
        let mut rows = Vec::new();
        for level in self.comparison.headlines.iter().filter(|_| !self.is_sweep()) {
            for (rank, (variant, tied)) in (1..).zip(self.comparison.most_decisive_first(&level.name)) {
                rows.push(json!({ "level": level.name, "rank": rank, "variant": variant.id, "tied": tied }));
            }
        }
        rows
    }

    fn changes_json(&self, subject: &Subject) -> Vec<Value> {
        let changes = subject.changes.iter().map(|change| {
            let words = change.switch.words(&subject.variant.rules);
            json!({ "variant": subject.id(), "switch": change.switch.key, "words": words, "matters": change.inert.is_none() })
        });
        changes.collect()
    }

    fn answers_json(&self, subject: &Subject) -> Vec<Value> {
        let places = self.comparison.headlines.iter().flat_map(|level| Metric::QUESTIONS.map(|metric| (level, metric)));
        let answers = places.map(|(level, metric)| {
            json!({
                "variant": subject.id(), "level": level.name, "metric": metric, "question": question(metric),
                "answer": subject.answer(&level.name, metric), "text": self.answer(subject, level, metric),
                "assumed": assumed_keys(subject, &level.name),
            })
        });
        answers.collect()
    }

    fn differences_json(&self, subject: &Subject) -> Vec<Value> {
        let row = |difference: &Difference| {
            let Difference { level, metric, estimate, margin, judgement, need, .. } = difference;
            let verdict = json!({
                "verdict": judgement.verdict, "margin": margin, "joint_low": judgement.joint.low, "joint_high": judgement.joint.high,
                "reverses": subject.reverses(*metric),
                "games_needed": difference.games_needed(), "total_games_needed": need.map_or(0, |need| need.more_games),
                "trainings_needed": need.map_or(0, |need| need.more_trainings),
                "minutes_needed": minutes_needed(difference),
                "may_reverse": subject.may_reverse(*metric), "assumed": assumed_keys(subject, level),
            });
            let place =
                json!({ "variant": subject.id(), "baseline": self.baseline(), "level": level, "metric": metric });
            merged([place, interval("difference", *estimate), verdict])
        };
        subject.differences.iter().map(row).collect()
    }

    fn attribution_json(&self, subject: &Subject) -> Vec<Value> {
        let effects = subject.split.iter().flat_map(|split| &split.effects).map(|effect| {
            let place = json!({ "variant": subject.id(), "switch": effect.cause, "level": effect.level, "metric": effect.metric });
            merged([place, interval("effect", effect.estimate), json!({ "clear": effect.is_clear })])
        });
        effects.collect()
    }
}

fn sweep_json(Ranking { grid, level, points, left_out, leaders, .. }: &Ranking) -> Value {
    let ranking = (1..).zip(points).map(|(rank, point)| {
        let counts = json!({ "games": point.games, "ply_cap_rate": point.capped, "tied": point.is_tied });
        merged([json!({ "rank": rank, "variant": point.variant }), interval("estimate", point.estimate), counts])
    });
    let confirmation = leaders.as_ref().and_then(|leaders| {
        let fresh = leaders.confirmation?;
        let figures = json!({ "rival": leaders.rival, "games": fresh.games, "fresh": fresh.winner.value, "rival_fresh": fresh.rival.value });
        Some(merged([figures, interval("lead", fresh.lead), json!({ "confirmed": fresh.lead.low > 0.0 })]))
    });
    json!({
        "metric": grid.metric, "best": grid.best, "level": level, "ranking": ranking.collect::<Value>(), "confirmation": confirmation,
        "left_out": left_out.iter().map(|(point, reason)| json!({ "variant": point, "reason": reason })).collect::<Value>(),
    })
}
