//! What a comparison comes to, in two or three plain sentences.

use itertools::Itertools;

use super::ComparisonReport;
use super::scorecard::plain_figure;
use super::wording::{sentence, whom, whom_all};
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::{Answer, Subject};
use crate::support::text::listed;

/// The questions in the order in which people ask them, each with its topic.
const TOPICS: [(Metric, &str); 4] = [
    (Metric::DecisiveRate, "the share of draws"),
    (Metric::Plies, "the length of a game"),
    (Metric::FirstScore, "fairness"),
    (Metric::Skill, "the reward for skill"),
];

/// A change as something that a variant "has".
fn change(question: Metric, answer: Answer, has_capped: bool) -> String {
    let slightly = if matches!(answer, Answer::Slightly | Answer::SlightlyOpposite) { "slightly " } else { "" };
    let pick = |yes, opposite| if matches!(answer, Answer::Yes | Answer::Slightly) { yes } else { opposite };
    match question {
        Metric::DecisiveRate if has_capped => format!("{slightly}{} undecided games", pick("fewer", "more")),
        Metric::DecisiveRate => format!("{slightly}{} draws", pick("fewer", "more")),
        Metric::Plies => format!("{slightly}{} games", pick("shorter", "longer")),
        Metric::FirstScore if answer == Answer::EdgeMoves => "another score for the first player".into(),
        Metric::FirstScore => format!("a {slightly}{} start", pick("fairer", "less fair")),
        _ => format!("{slightly}{} reward for skill", pick("more", "less")),
    }
}

impl ComparisonReport<'_> {
    pub fn conclusion(&self, subject: &Subject) -> String {
        let (ours, theirs) = (self.name(&subject.variant), self.name(&self.comparison.baseline));
        if subject.is_same_game() {
            let reasons = listed(subject.changes.iter().filter_map(|change| change.inert).unique(), "and");
            let rules = subject.changes.iter().map(|change| self.rule(subject, change.switch)).join("; ");
            let why = match subject.changes.is_empty() {
                true => "No rule differs between them".to_owned(),
                false => format!("In the first, {rules}. That cannot matter, since {reasons}"),
            };
            return format!("{ours} is the same game as {theirs}. {why}.");
        }
        if subject.differences.is_empty() {
            return format!("These games are too few to say how {ours} differs from {theirs}.");
        }
        let changes = TOPICS.map(|(question, _)| self.changes_in(subject, question));
        let rest = self.the_rest(subject, changes.each_ref().map(Option::is_some));
        let mut changes = changes.into_iter().flatten();
        let first = match changes.next() {
            Some(change) => format!("Compared with {theirs}, {ours} has {change}."),
            None => format!(
                "These games show no sure difference between {ours} and {theirs} in draws, length, fairness or skill."
            ),
        };
        let second = Some(changes.join(", and ")).filter(|changes| !changes.is_empty());
        [first].into_iter().chain(second.map(|changes| format!("It has {changes}."))).chain(rest).join(" ")
    }

    /// "for every player", if that is shorter than naming them.
    pub(super) fn for_whom(&self, levels: &[&Player]) -> String {
        let is_everyone = levels.len() > 2 && levels.len() == self.comparison.levels.len();
        if is_everyone { "for every player".into() } else { whom_all(levels) }
    }

    /// The sure changes in the answer to `question`. A slight one is told unless a clear one goes the same way.
    fn changes_in(&self, subject: &Subject, question: Metric) -> Option<String> {
        let clause = |answer: Answer| {
            let levels = self.comparison.headlines.iter();
            let levels = levels.filter(|level| subject.answer(&level.name, question) == Some(answer)).collect_vec();
            let figures = self.largest_change(subject, &levels, question)?;
            Some(format!("{} {}{figures}", change(question, answer, self.has_capped(subject)), self.for_whom(&levels)))
        };
        let slight = [(Answer::Slightly, Answer::Yes), (Answer::SlightlyOpposite, Answer::Opposite)];
        let slight = slight.into_iter().filter(|&(_, clear)| clause(clear).is_none()).map(|(slight, _)| slight);
        let mut told = [Answer::Yes, Answer::Opposite, Answer::EdgeMoves].into_iter().chain(slight).filter_map(&clause);
        Some(told.join(", but ")).filter(|clauses| !clauses.is_empty())
    }

    /// The two figures of the one among `levels` for whom they differ most, in brackets.
    fn largest_change(&self, subject: &Subject, levels: &[&Player], question: Metric) -> Option<String> {
        let figures = levels.iter().filter_map(|level| Some((level, self.both(subject, level, question)?)));
        let (level, both) = figures.max_by(|(_, [a, b]), (_, [c, d])| (a - b).abs().total_cmp(&(c - d).abs()))?;
        let [ours, theirs] = both.map(|value| plain_figure(question, value));
        let whose = if levels.len() > 1 { format!(" {}", whom(level)) } else { String::new() };
        Some(match question {
            _ if ours == theirs => String::new(),
            Metric::DecisiveRate => format!(" ({ours} against {theirs}{whose})"),
            Metric::Plies => format!(" ({ours} moves against {theirs}{whose})"),
            Metric::FirstScore => format!(" (the first player scores {ours} against {theirs}{whose})"),
            _ => String::new(),
        })
    }

    /// What is known beyond the changes. Of a topic that `has_changed`, that is only who is left in doubt.
    fn the_rest(&self, subject: &Subject, has_changed: [bool; 4]) -> Option<String> {
        let mut groups: Vec<([Vec<&Player>; 2], Vec<&str>)> = Vec::new();
        for ((question, topic), has_changed) in TOPICS.into_iter().zip(has_changed) {
            let levels = self.comparison.headlines.iter();
            let measured = levels.filter_map(|level| Some((level, subject.difference(&level.name, question)?)));
            let unsure = measured.filter(|(_, difference)| !difference.is_sure());
            let (mut near, mut open): (Vec<_>, Vec<_>) =
                unsure.partition(|(_, difference)| difference.hardly_matters());
            near.retain(|_| !has_changed);
            // The scorecard has the doubts about the lesser topics.
            open.retain(|_| !has_changed || matches!(question, Metric::DecisiveRate | Metric::Plies));
            let players = [near, open].map(|found| found.into_iter().map(|(level, _)| level).collect_vec());
            match groups.iter_mut().find(|(known, _)| *known == players) {
                Some((_, topics)) => topics.push(topic),
                None => groups.push((players, vec![topic])),
            }
        }
        let clause = |([near, open], topics): ([Vec<&Player>; 2], Vec<&str>)| {
            let (changes, is) = if topics.len() > 1 { ("change", "are") } else { ("changes", "is") };
            let near = (!near.is_empty()).then(|| format!("{changes} little or not at all {}", self.for_whom(&near)));
            let open = (!open.is_empty()).then(|| format!("{is} not settled {}", whom_all(&open)));
            let known = near.into_iter().chain(open).join(", and ");
            (!known.is_empty()).then(|| format!("{} {known}", listed(topics, "and")))
        };
        Some(groups.into_iter().filter_map(clause).join("; "))
            .filter(|text| !text.is_empty())
            .map(|text| sentence(&text))
    }
}
