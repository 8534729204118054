//! The findings in plain sentences, for a reader who knows draughts and no statistics.

use super::StudyReport;
use super::wording::{Shown, terms};
use crate::game::rules::Switch;
use crate::lab::study::design::Metric;
use crate::lab::study::findings::{Difference, Subject};
use crate::support::stats::verdict::Verdict;
use crate::support::text::{Named, grouped, listed};

const QUESTIONS: [(Metric, &str); 4] = [
    (Metric::DrawRate, "More decisive?"),
    (Metric::FirstScore, "Fairer?"),
    (Metric::Plies, "Shorter?"),
    (Metric::Skill, "More skilful?"),
];

impl StudyReport<'_> {
    /// Questions about `subject`, each with its answer.
    pub fn answers(&self, subject: &Subject) -> Vec<(&'static str, String)> {
        let mut answers: Vec<_> = QUESTIONS
            .iter()
            .filter_map(|&(metric, question)| Some((question, self.answer(subject, subject.telling(metric)?))))
            .collect();
        let others = Metric::ALL
            .iter()
            .filter(|&&metric| !metric.is_cause() && QUESTIONS.iter().all(|(asked, _)| *asked != metric));
        let found = others.filter_map(|&metric| subject.telling(metric)).filter(|difference| difference.is_sure());
        let aside = |difference: &Difference| {
            let [baseline, ours] =
                [difference.baseline, difference.subject].map(|value| Shown::of(difference.metric).rough(value.value));
            format!("{} ({ours} against {baseline})", change_in_words(difference))
        };
        let asides: Vec<String> = found.map(aside).collect();
        if !asides.is_empty() {
            answers.push(("Anything else?", format!("It has {}.", listed(asides, "and"))));
        }
        for (weak, strong) in subject.reversals.iter().map(|reversal| (&reversal.weak, &reversal.strong)) {
            let direction = |difference: &Difference| if difference.estimate.value > 0.0 { "higher" } else { "lower" };
            let title = terms(weak.metric).0.to_lowercase();
            answers.push(("Take care:", format!("one finding reverses as the players get stronger. The figure for {title} is {} for weaker players and {} for stronger ones.", direction(weak), direction(strong))));
        }
        answers
    }

    fn answer(&self, subject: &Subject, difference: &Difference) -> String {
        let (metric, values) = (difference.metric, [difference.baseline, difference.subject]);
        let (shown, verdict) = (Shown::of(metric), difference.judgement.verdict);
        let [baseline, ours] = values.map(|value| shown.rough(value.value));
        let (fact, yes) = match metric {
            Metric::DrawRate => (format!("{ours} of games are drawn"), verdict == Verdict::Lower),
            Metric::FirstScore => (
                format!("The first player scores {ours}"),
                (difference.subject.value - 0.5).abs() < (difference.baseline.value - 0.5).abs(),
            ),
            Metric::Plies => (format!("A game lasts {ours} plies (moves by one side)"), verdict == Verdict::Lower),
            _ => (format!("Thinking twice as long gains {ours} rating points"), verdict == Verdict::Higher),
        };
        let fact = format!("{fact}, against {baseline} in {}", self.baseline());
        // A score that has crossed 50% has changed, but need be no nearer to it or further from it.
        let crosses =
            metric == Metric::FirstScore && (difference.baseline.value - 0.5) * (difference.subject.value - 0.5) < 0.0;
        let reply = match verdict {
            Verdict::Unclear => {
                return format!(
                    "Too few games to tell. {fact}; about {} more games should settle it.",
                    grouped(difference.games_needed)
                );
            }
            Verdict::Same => return format!("About the same. {fact}."),
            _ if crosses => "The edge changes sides",
            _ if yes => "Yes",
            _ => "No, the opposite",
        };
        let levels = subject.across_levels(metric);
        let agreeing = levels.iter().filter(|level| level.judgement.verdict == verdict).count();
        let extent = match (agreeing, levels.len()) {
            (_, 1) => String::new(),
            (agreeing, all) if agreeing == all => " This shows at every strength.".into(),
            (agreeing, all) if Some(&difference.level) == self.study.levels.last() => {
                format!(" This shows at {agreeing} of {all} strengths, the highest included.")
            }
            (agreeing, all) => format!(" This shows at {agreeing} of {all} strengths, but not at the highest."),
        };
        format!("{reply}. {fact}.{extent}{}", self.causes(subject, difference).unwrap_or_default())
    }

    /// Every rule that surely pushes the same way. Which of them pushes most is seldom sure.
    fn causes(&self, subject: &Subject, difference: &Difference) -> Option<String> {
        let split = subject.split.as_ref().filter(|split| !split.causes.is_empty())?;
        let words = |key: &String| Switch::find(key).ok().map(|switch| switch.words(&subject.variant.rules));
        let rules: Vec<String> = (split.effects_behind(difference))
            .filter(|effect| effect.is_clear && effect.estimate.value * difference.judgement.verdict.sign() > 0.0)
            .map(|effect| format!("{} ({})", listed(effect.keys.iter().filter_map(words), "and"), effect.cause))
            .collect();
        Some(match rules.len() {
            0 => " These games cannot pin it on one rule.".into(),
            1 => format!(" One rule clearly adds to it: {}.", rules[0]),
            _ => format!(" These rules clearly add to it: {}.", rules.join("; ")),
        })
    }

    /// What was left out of the attribution, and the interactions worth naming.
    pub fn attribution_notes(&self, subject: &Subject) -> Vec<String> {
        let Some(split) = &subject.split else { return Vec::new() };
        let mut notes = Vec::new();
        notes.push(match split.causes.len() {
            0 => "No switch that differs can matter, so any difference is chance.".into(),
            _ => format!("The differences are split among {}.", listed(&split.causes, "and")),
        });
        for change in &subject.changes {
            notes[0].extend(change.inert.map(|reason| format!(" {} is left out: {reason}.", change.switch.key)));
        }
        if split.sampled_orders > 0 {
            notes[0].push_str(&format!(
                " With so many switches, {} orders of changing them were sampled, and interactions are not estimated.",
                split.sampled_orders
            ));
        } else if split.avoids_invalid_rules {
            notes[0].push_str(" Some mixtures are not valid rules, so only the orders of changing the switches that avoid them count.");
        }
        for metric in Metric::MAIN {
            let notable = split.interactions.iter().filter(|pair| pair.is_notable && pair.metric == metric);
            if let Some(pair) = notable.max_by(|a, b| a.estimate.value.abs().total_cmp(&b.estimate.value.abs())) {
                let ([a, b], shown) = (&pair.causes, Shown::of(metric));
                notes.push(format!(
                    "{}: {a} and {b} interact. Together they add {} {} beyond their separate effects, at {} positions a move.",
                    terms(metric).0,
                    shown.change_with_interval(pair.estimate),
                    shown.units[1],
                    grouped(pair.level)
                ));
            }
        }
        notes
    }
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
