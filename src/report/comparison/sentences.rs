//! Each answer in full sentences, with the detail that the scorecard has no room for.

use super::ComparisonReport;
use super::scorecard::{in_plain_units, plain_figure};
use super::wording::{Shown, capitalised, terms, whom};
use crate::game::rules::Switch;
use crate::lab::aggregate::NO_GAMES;
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::{Answer, Assumption, Difference, Subject};
use crate::support::stats::verdict::Verdict;
use crate::support::text::{Named, listed};

/// Forecasts in a report are for a machine with this many cores, so that the report is the same on any.
pub const CORES: f64 = 2.0;
/// Those that the answers to the questions give already.
const TOLD: [Metric; 5] = [Metric::DrawRate, Metric::WonPlies, Metric::DrawnPlies, Metric::Minutes, Metric::FinishRate];

pub fn question(metric: Metric) -> &'static str {
    match metric {
        Metric::DecisiveRate => "More decisive?",
        Metric::FirstScore => "Fairer?",
        Metric::Plies => "Shorter?",
        _ => "More skilful?",
    }
}

fn reply(answer: Answer) -> &'static str {
    match answer {
        Answer::Yes => "Yes,",
        Answer::Slightly => "Yes, slightly,",
        Answer::Opposite => "No, the opposite,",
        Answer::SlightlyOpposite => "Slightly less so",
        Answer::Same => "About the same",
        Answer::HardlyMatters => "It hardly matters",
        Answer::EdgeMoves => "The edge moves between the sides",
        Answer::Open => "Not settled",
    }
}

impl ComparisonReport<'_> {
    /// How the rules of `subject` differ, in words.
    pub fn changes(&self, subject: &Subject) -> String {
        let (id, baseline) = (self.name(&subject.variant), self.name(&self.comparison.baseline));
        let words = |is_inert: bool| -> Vec<String> {
            let changes = subject.changes.iter().filter(|change| change.inert.is_some() == is_inert);
            changes.map(|change| self.rule(subject, change.switch)).collect()
        };
        match (words(false), words(true)) {
            (real, _) if !real.is_empty() => format!("In {id}, unlike {baseline}, {}.", real.join("; ")),
            (_, idle) if !idle.is_empty() => {
                format!("In {id}, {}. That cannot matter, so it is the same game as {baseline}.", idle.join("; "))
            }
            _ => format!("{id} has the same rules as {baseline}."),
        }
    }

    /// The questions about `subject`, each with its answer for `level` and from its games alone.
    pub fn answers(&self, subject: &Subject, level: &Player) -> Vec<(&'static str, String)> {
        let mut answers: Vec<_> =
            Metric::QUESTIONS.map(|metric| (question(metric), self.answer(subject, level, metric))).into();
        let is_untold =
            |metric: &&Metric| !metric.is_cause() && !Metric::QUESTIONS.contains(metric) && !TOLD.contains(metric);
        let others = Metric::ALL.iter().filter(is_untold).filter_map(|&metric| subject.difference(&level.name, metric));
        let aside = |difference: &Difference| format!("{} ({})", change_in_words(difference), against(difference));
        let asides: Vec<String> = others.filter(|difference| difference.is_sure()).map(aside).collect();
        if !asides.is_empty() {
            let found = format!("{}, it has {}.", capitalised(&whom(level)), listed(asides, "and"));
            let sentences: Vec<String> = [found].into_iter().chain(assumed_too(subject, level)).collect();
            answers.push(("Anything else?", sentences.join(" ")));
        }
        answers
    }

    pub fn answer(&self, subject: &Subject, level: &Player, metric: Metric) -> String {
        let Some((difference, answer)) =
            subject.difference(&level.name, metric).zip(subject.answer(&level.name, metric))
        else {
            let reason = |id| self.comparison.cells.get(id, &level.name)?.omitted.get(&metric).copied();
            let reason = reason(subject.id()).or(reason(self.baseline())).unwrap_or(NO_GAMES);
            return format!("Not measured {}: {reason}.", whom(level));
        };
        if subject.is_same_game() {
            return "It is the same game.".into();
        }
        let mut sentences = vec![format!("{} {}.", reply(answer), whom(level)), self.fact(subject, level, difference)];
        if matches!(answer, Answer::Open | Answer::HardlyMatters) {
            sentences.push(self.what_is_known(subject, difference));
        }
        sentences.extend(self.causes(subject, difference));
        if metric == Metric::Plies {
            sentences.extend(self.lengths(subject, level));
        }
        if metric == Metric::DecisiveRate {
            sentences.extend(assumed_rules(subject.assumptions(&level.name)));
        } else if answer != Answer::Open {
            sentences.extend(assumed_too(subject, level));
        }
        sentences.join(" ")
    }

    /// The shares of games that never ended at `level`, the subject's first, if there are any.
    fn capped(&self, subject: &Subject, level: &str) -> Option<[f64; 2]> {
        let shares = [subject.id(), self.baseline()]
            .map(|id| self.comparison.cells.get(id, level).map_or(0.0, |cell| cell.capped()));
        (shares != [0.0; 2]).then_some(shares)
    }

    fn fact(&self, subject: &Subject, level: &Player, difference: &Difference) -> String {
        let (shown, id) = (Shown::of(difference.metric), self.name(&self.comparison.baseline));
        let values = [difference.subject.value, difference.baseline.value];
        let [ours, theirs] = values.map(|value| shown.value(value));
        match (difference.metric, self.capped(subject, &level.name)) {
            (Metric::DecisiveRate, None) => {
                let [ours, theirs] = values.map(|won| shown.value(1.0 - won));
                format!("{ours} of games are drawn, against {theirs} in {id}.")
            }
            (Metric::DecisiveRate, Some(capped)) => {
                let [our_capped, their_capped] = capped.map(|share| shown.value(share));
                format!(
                    "{ours} of games are won, against {theirs} in {id}. {our_capped} never end, against {their_capped}, and count as undecided."
                )
            }
            (Metric::FirstScore, _) => format!("The first player scores {ours}, against {theirs} in {id}."),
            (Metric::Plies, capped) => {
                let floor = if capped.is_some_and(|shares| shares.iter().any(|&share| share >= 0.01)) {
                    " Games that never end count only up to the cap."
                } else {
                    ""
                };
                format!("A game lasts {ours} plies (moves by one side), against {theirs} in {id}.{floor}")
            }
            _ => {
                let [ours, theirs] = values.map(|elo| plain_figure(Metric::Skill, elo));
                let edge =
                    if level.agent.model().is_some() { "makes half as many mistakes" } else { "thinks twice as long" };
                format!("A player who {edge} scores {ours}, against {theirs} in {id}.")
            }
        }
    }

    /// The interval of an open question, which reaches both sides of zero.
    fn what_is_known(&self, subject: &Subject, difference: &Difference) -> String {
        if !difference.judgement.is_bounded {
            return "There are too few games or trainings to say more.".into();
        }
        let (factor, joint) = (Shown::of(difference.metric).factor, difference.judgement.joint);
        let [below, above] = [joint.low, joint.high].map(|end| (factor * end.abs()).ceil());
        let points = |count: f64| if count == 1.0 { "1 point".into() } else { format!("{count} points") };
        let range = match difference.metric {
            Metric::DecisiveRate if self.capped(subject, &difference.level).is_none() => {
                format!("{} fewer draws and {below} more", points(above))
            }
            Metric::DecisiveRate => format!("{} fewer wins and {above} more", points(below)),
            Metric::FirstScore => format!("{} less for the first player and {above} more", points(below)),
            Metric::Plies => format!("{below} plies shorter and {above} longer"),
            _ => {
                let score = |change: f64| in_plain_units(Metric::Skill, difference.baseline.value + change);
                let [below, above] =
                    [joint.low, joint.high].map(|end| (100.0 * (score(end) - score(0.0)).abs()).ceil());
                format!("{} less for the better player and {above} more", points(below))
            }
        };
        format!("The truth lies between {range}.")
    }

    /// Which games make the difference in length, and what it comes to on a clock.
    fn lengths(&self, subject: &Subject, level: &Player) -> Vec<String> {
        let of = |metric| subject.difference(&level.name, metric);
        let by_result =
            of(Metric::WonPlies).zip(of(Metric::DrawnPlies)).filter(|(won, drawn)| won.is_sure() || drawn.is_sure());
        let by_result = by_result.map(|(won, drawn)| {
            let [won_words, drawn_words] = [won, drawn].map(|difference| match difference.judgement.verdict {
                Verdict::Higher => "are longer",
                Verdict::Lower => "are shorter",
                Verdict::Same => "are equally long",
                Verdict::Unclear if difference.estimate.value.abs() < difference.margin => "look equally long",
                Verdict::Unclear if difference.estimate.value > 0.0 => "may be longer",
                Verdict::Unclear => "may be shorter",
            });
            let only_draws =
                won.estimate.value.abs() < won.margin && !won.is_sure() && drawn.judgement.verdict == Verdict::Higher;
            let draws = if only_draws { "but draws drag on".into() } else { format!("and draws {drawn_words}") };
            format!("Won games {won_words} ({}), {draws} ({}).", against(won), against(drawn))
        });
        let pace = self.findings.spec.pace;
        let on_the_clock = of(Metric::Minutes).zip(of(Metric::FinishRate)).map(|(minutes, finished)| {
            let [ours, theirs] =
                [minutes.subject, minutes.baseline].map(|minutes| Shown::of(Metric::Minutes).value(minutes.value));
            let [in_time, theirs_in_time] = [finished.subject, finished.baseline].map(|share| Shown::of(Metric::FinishRate).value(share.value));
            format!(
                "At {} s a ply, a game takes {ours} minutes against {theirs}; {in_time} end within {} minutes, against {theirs_in_time}.",
                pace.seconds_a_ply, pace.within_minutes
            )
        });
        by_result.into_iter().chain(on_the_clock).collect()
    }

    /// Every rule that surely pushes the same way at this level. Which of them pushes most is seldom sure.
    fn causes(&self, subject: &Subject, difference: &Difference) -> Option<String> {
        let split = subject.split.as_ref().filter(|split| !split.causes.is_empty() && difference.is_sure())?;
        let words = |key: &String| Switch::find(key).ok().map(|switch| switch.words(&subject.variant.rules));
        let rules: Vec<String> = (split.effects_behind(difference))
            .filter(|effect| effect.is_clear && effect.estimate.value * difference.judgement.verdict.sign() > 0.0)
            .map(|effect| format!("{} ({})", listed(effect.keys.iter().filter_map(words), "and"), effect.cause))
            .collect();
        Some(match rules.len() {
            0 => "These games cannot pin it on one rule.".into(),
            1 => format!("At this strength one rule clearly adds to it: {}.", rules[0]),
            _ => format!("At this strength these rules clearly add to it: {}.", rules.join("; ")),
        })
    }
}

/// Names the assumed rules behind a finding.
fn assumed_rules(assumptions: &[Assumption]) -> Option<String> {
    let clause = |Assumption { variant, keys, games_ended }: &Assumption| {
        let assumed = format!("the source of {variant} does not state {}", listed(keys, "and"));
        match Shown::of(Metric::DrawRate).value(*games_ended) {
            share if *games_ended > 0.0 => format!("{assumed}, and its assumed draw rules end {share} of its games"),
            _ => assumed,
        }
    };
    let clauses: Vec<String> = assumptions.iter().map(clause).collect();
    (!clauses.is_empty()).then(|| format!("This rests on assumed rules: {}.", clauses.join("; ")))
}

fn assumed_too(subject: &Subject, level: &Player) -> Option<String> {
    (!subject.assumptions(&level.name).is_empty()).then(|| "This too rests on assumed rules.".into())
}

/// The keys of the assumed switches behind the findings at `level`, each once.
pub fn assumed_keys(subject: &Subject, level: &str) -> Vec<&'static str> {
    let keys = subject.assumptions(level).iter().flat_map(|assumption| assumption.keys.iter().copied());
    keys.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// "131 against 128".
fn against(difference: &Difference) -> String {
    let shown = Shown::of(difference.metric);
    let [ours, theirs] = [difference.subject, difference.baseline].map(|figure| shown.value(figure.value));
    format!("{ours} against {theirs}")
}

/// A sure difference as something that a variant "has".
fn change_in_words(difference: &Difference) -> String {
    let pick = |higher: &str, lower: &str| if difference.estimate.value > 0.0 { higher } else { lower }.to_owned();
    match difference.metric {
        Metric::KingValue => pick("kings worth more men", "kings worth fewer men"),
        Metric::FirstKingPly => pick("its first king at a later ply", "its first king at an earlier ply"),
        Metric::EndgamePlies => pick("more plies after the first king", "fewer plies after the first king"),
        metric => pick("more ", "fewer ") + &terms(metric).0.to_lowercase(),
    }
}
