//! The findings of a comparison as JSON, under the names that its CSV files use.

use serde_json::{Value, json};

use super::ComparisonReport;
use super::sentences::{CORES, assumed_keys, question};
use crate::lab::metric::Metric;
use crate::lab::statistics::{Difference, Ranking, Subject};
use crate::report::format::{interval, merged};

impl ComparisonReport<'_> {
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
            "sweep": self.comparison.rankings.first().map(sweep_json),
            "sweeps": self.comparison.rankings.iter().map(sweep_json).collect::<Value>(),
        })
    }

    fn ranking_json(&self) -> Vec<Value> {
        let at = |level: &str| {
            let ranked = (1..).zip(self.comparison.most_decisive_first(level));
            ranked
                .map(|(rank, (variant, tied))| json!({ "level": level, "rank": rank, "variant": variant.id, "tied": tied }))
                .collect::<Vec<_>>()
        };
        self.comparison
            .headlines
            .iter()
            .filter(|_| !self.comparison.is_sweep())
            .flat_map(|level| at(&level.name))
            .collect()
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
                "minutes_needed": need.map_or(0.0, |need| need.seconds / CORES / 60.0),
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

fn sweep_json(Ranking { grid, level, points, left_out, leaders }: &Ranking) -> Value {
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
