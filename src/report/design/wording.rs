//! A design's answer in plain sentences.

use super::DesignReport;
use crate::lab::metric::Metric;
use crate::lab::schedule::design::{Candidate, Flaw, Phase, Recommendation};
use crate::lab::spec::{Meets, Relation, Want};
use crate::report::comparison::scorecard::plain_figure;
use crate::report::comparison::wording::{Shown, assumed_rules_of, described, terms};
use crate::support::text::{counted, fixed, grouped, listed};

/// A side effect is told if it is this many standard errors, and half of its margin.
const NOTABLE_ERRORS: f64 = 2.0;

/// A value with its unit.
fn amount(metric: Metric, value: f64) -> String {
    let shown = Shown::of(metric);
    if shown.sign.is_empty() { format!("{} {}", shown.value(value), shown.units[0]) } else { shown.value(value) }
}

pub fn goal(want: Want) -> String {
    let (title, [low, high]) = (terms(want.metric).0.to_lowercase(), want.range());
    // The user's own number is not rounded.
    let (shown, exact) = (Shown::of(want.metric), |value: f64| (value * 1e6).round() / 1e6);
    let unit = if shown.sign.is_empty() { format!(" {}", shown.units[0]) } else { shown.sign.into() };
    let amount = |value: f64| format!("{}{unit}", exact(shown.factor * value));
    match want.relation {
        Relation::Below => format!("{title} under {}", amount(high)),
        Relation::Above => format!("{title} over {}", amount(low)),
        Relation::Near => format!("{title} from {} to {}", amount(low), amount(high)),
    }
}

pub fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Endless => "its games may never end",
        Flaw::OneSided => "one side wins far too often",
        Flaw::Luck => "skill hardly counts in it",
    }
}

/// What a candidate changes, as a clause.
pub fn changes(candidate: &Candidate) -> String {
    let clauses: Vec<String> =
        candidate.changes.iter().map(|change| change.switch.words(&candidate.variant.rules)).collect();
    if clauses.is_empty() { "the rules as they are".into() } else { clauses.join("; and ") }
}

/// How much of the old game a candidate disturbs.
pub fn disturbance(candidate: &Candidate) -> Option<String> {
    let percent = |share: f64| format!("{}%", fixed(100.0 * share, usize::from(share < 0.1)));
    Some(match candidate.effect.filter(|_| !candidate.changes.is_empty())? {
        effect if effect.turns == 0.0 => {
            format!("It alters no legal move, and the end of {} of games.", percent(effect.endings))
        }
        effect => format!("It alters or ends the play in {} of turns.", percent(effect.turns)),
    })
}

impl DesignReport<'_> {
    pub(super) fn goals(&self) -> String {
        let (wanted, usual_pace) = (&self.found.goals, self.findings.spec.pace);
        let now = |want: &Want| {
            let figure = self.found.unchanged.as_ref().and_then(|cell| cell.estimate(want.metric));
            let amounts = figure.map(|figure| figure.value_and_ends().map(|value| amount(want.metric, value)));
            amounts
                .map(|[now, low, high]| format!(" (now about {now}, or between {low} and {high})"))
                .unwrap_or_default()
        };
        let goals = listed(wanted.want.iter().map(|want| goal(*want) + &now(want)), "and");
        let is_paced = wanted.wants(Metric::Minutes) || wanted.wants(Metric::FinishRate);
        let mut pace =
            if is_paced { format!(", at {} seconds a turn", usual_pace.seconds_a_ply) } else { String::new() };
        if wanted.wants(Metric::FinishRate) {
            pace += &format!(" with {} minutes for a game", usual_pace.within_minutes);
        }
        format!("Wanted from {} for {} players{pace}: {goals}.", self.base().name, self.chosen().name)
    }

    pub(super) fn answer(&self) -> String {
        let Some(best) = self.found.designs.first() else {
            return match self.found.refused.is_empty() {
                _ if self.found.has_forfeits() => format!(
                    "There is no verdict, since {} forfeited games. Long games are forfeited more often, so the rest are no fair \
                     sample. Correct the agent, and start again with --force.",
                    self.chosen().name
                ),
                true => "No rule set has been measured yet.".into(),
                false => "Nothing that was tried meets the goals without spoiling the game.".into(),
            };
        };
        let (what, most) = (changes(&best.candidate), counted(self.found.goals.max_changes.into(), "change"));
        let verdict = match (best.meets(), &best.confirmed) {
            (_, None) => format!("Nothing has been checked on fresh games yet. The best so far: {what}."),
            (Meets::Yes, _) if best.candidate.changes.is_empty() => {
                "No change is needed: the rules meet the goals as they are.".into()
            }
            (Meets::Yes, _) => format!("The smallest change found that meets the goals: {what}."),
            (Meets::Unclear, _) => format!("No rule set is confirmed to meet the goals. The most promising: {what}."),
            (Meets::No, _) => {
                format!("Nothing that was tried, with up to {most}, meets the goals. The nearest: {what}.")
            }
        };
        [verdict].into_iter().chain(self.price(best)).collect::<Vec<_>>().join(" ")
    }

    /// What else `design` seems to change, beside the figures that were asked for.
    fn price(&self, design: &Recommendation) -> Option<String> {
        let (before, after) = (self.found.unchanged.as_ref()?, &design.confirmed.as_ref()?.cell);
        let is_wanted = |metrics: &[Metric]| metrics.iter().any(|&metric| self.found.goals.wants(metric));
        let effect = |(metric, asked_as, what): (Metric, &[Metric], &str)| {
            let (before, after) = (before.estimate(metric)?, after.estimate(metric)?);
            let least = (NOTABLE_ERRORS * before.error.hypot(after.error)).max(metric.margin(before.value) / 2.0);
            let [from, to] = [before, after].map(|figure| match metric {
                Metric::DrawRate => Shown::of(metric).value(figure.value),
                _ => plain_figure(metric, figure.value),
            });
            let is_notable = (after.value - before.value).abs() > least && !is_wanted(asked_as);
            is_notable.then(|| format!("{what} from about {from} to {to}"))
        };
        let effects: [(Metric, &[Metric], &str); 4] = [
            (Metric::DrawRate, &[Metric::DrawRate, Metric::DecisiveRate], "the share of draws"),
            (Metric::Plies, &[Metric::Plies, Metric::Minutes], "the moves by each side in a game"),
            (Metric::FirstScore, &[Metric::FirstScore], "the first player's score"),
            (Metric::Skill, &[Metric::Skill], "the better player's score"),
        ];
        let effects: Vec<String> = effects.into_iter().filter_map(effect).collect();
        let has_price = !effects.is_empty() && !design.candidate.changes.is_empty();
        has_price.then(|| format!("It also takes {}.", listed(effects, "and")))
    }

    /// Each goal's figure on fresh games.
    pub(super) fn evidence(&self, design: &Recommendation) -> String {
        let Some(confirmed) = &design.confirmed else { return "It has had no fresh games.".into() };
        let figure = |(want, (meets, figure)): (&Want, &(Meets, Option<_>))| {
            let verdict = match meets {
                Meets::Yes => "met",
                Meets::Unclear => "not settled",
                Meets::No => "missed",
            };
            let figure = figure.map_or("no figure".into(), |figure| Shown::of(want.metric).value_with_interval(figure));
            format!("{} {figure}, {verdict}", terms(want.metric).0.to_lowercase())
        };
        let figures: Vec<String> = self.found.goals.want.iter().zip(&confirmed.figures).map(figure).collect();
        let trainings = match confirmed.cell.trainings {
            0 => String::new(),
            trainings => format!(" by {}", counted(trainings.into(), "new training")),
        };
        format!("On {}{trainings}: {}.", counted(confirmed.cell.whole_games, "fresh game"), figures.join("; "))
    }

    pub(super) fn about(&self, design: &Recommendation) -> Vec<String> {
        disturbance(&design.candidate).into_iter().chain([self.evidence(design)]).chain(self.price(design)).collect()
    }

    pub(super) fn notes(&self) -> Vec<String> {
        const MOST_NAMED: usize = 3;
        let found = self.found;
        let refused = found.refused.iter().take(MOST_NAMED).map(|(candidate, why)| {
            format!("Refused, although it would meet the goals: “{}”, since {}.", changes(candidate), flaw(*why))
        });
        let lift = (!found.refused.is_empty()).then(|| "--allow-hollow lets such rules win.".to_owned());
        let further = match found.designs.first().filter(|best| best.confirmed.is_some()).map(Recommendation::meets) {
            None if found.has_forfeits() => None,
            _ if !self.findings.is_complete => Some(crate::report::CUT_OFF),
            Some(Meets::Unclear) => Some("Running it again with --time, such as --time 10m, adds fresh games."),
            Some(Meets::No) => {
                Some("A larger --max-changes searches further, and so does a longer --time in a new folder.")
            }
            _ => None,
        };
        let is_time_limit = |want: &&Want| (want.metric, want.relation) == (Metric::Minutes, Relation::Below);
        let most_games = found.goals.want.iter().find(is_time_limit).map(|limit| {
            format!(
                "`minutes` is an average, so many games take longer. To have nine in ten end in time: --want \"finish_rate>0.9\" --within {}",
                limit.target
            )
        });
        let skipped = found.skipped.iter().map(|(id, failure)| format!("Skipped `{id}`, since {}.", failure.reason()));
        skipped
            .chain(refused)
            .chain(assumed_rules_of(self.base()))
            .chain(lift)
            .chain(most_games)
            .chain(further.map(String::from))
            .collect()
    }

    pub(super) fn method(&self) -> String {
        let (found, player) = (self.found, self.chosen());
        let games = |phase| grouped(found.games.get(&phase).copied().unwrap_or(0));
        let tried = counted(found.tried.len().saturating_sub(1) as u64, "rule set");
        let race = match &found.screener {
            _ if found.tried.len() <= 1 => {
                format!("No change was tried, after {} games under the rules as they are", games(Phase::Screen))
            }
            Some(cheap) => format!(
                "{tried} raced over {} games, most by a program that looks at {} positions a move, and {} then played {} on the best of them",
                games(Phase::Screen),
                grouped(cheap.nodes.unwrap_or(0)),
                player.name,
                games(Phase::Decide)
            ),
            None => format!("{tried} raced over {} games", games(Phase::Screen)),
        };
        let dropped = if found.tried.len() > 1 { " A smaller change may exist that the race dropped." } else { "" };
        if found.games.get(&Phase::Confirm).is_none_or(|&games| games == 0) {
            return format!("{race}.");
        }
        format!(
            "{race}. The verdicts rest on {} fresh games alone, and the chance that any of their ranges misses is held to 1 in 20. \
             They describe {}, and say nothing certain about people.{dropped}",
            games(Phase::Confirm),
            described(&player.name, &player.agent)
        )
    }
}
