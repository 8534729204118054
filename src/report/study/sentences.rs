//! The findings in plain sentences, for a reader who knows draughts and no statistics.

use super::StudyReport;
use super::wording::{Shown, terms};
use crate::game::rules::{Switch, differences};
use crate::lab::analysis::study::Difference;
use crate::lab::tournament::study::Metric;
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
    pub(super) fn answers(&self, subject: usize) -> Vec<(&'static str, String)> {
        let mut answers: Vec<_> = QUESTIONS
            .iter()
            .filter_map(|&(metric, question)| Some((question, self.answer(self.telling(subject, metric)?))))
            .collect();
        let others = Metric::ALL
            .iter()
            .filter(|&&metric| !metric.is_cause() && QUESTIONS.iter().all(|(asked, _)| *asked != metric));
        let found = others
            .filter_map(|&metric| self.telling(subject, metric))
            .filter(|difference| difference.judgement.verdict.sign() != 0.0);
        let aside = |difference: &Difference| {
            let [baseline, ours] = difference.values.map(|value| Shown::of(difference.metric).rough(value.value));
            format!("{} ({ours} against {baseline})", change_in_words(difference))
        };
        let asides: Vec<String> = found.map(aside).collect();
        if !asides.is_empty() {
            answers.push(("Anything else?", format!("It has {}.", listed(asides, "and"))));
        }
        for [weak, strong] in Metric::ALL.iter().filter_map(|&metric| self.findings.reversal(subject, metric)) {
            let direction = |difference: &Difference| if difference.estimate.value > 0.0 { "higher" } else { "lower" };
            let title = terms(weak.metric).0.to_lowercase();
            answers.push(("Take care:", format!("one finding reverses as the players get stronger. The figure for {title} is {} for weaker players and {} for stronger ones.", direction(weak), direction(strong))));
        }
        answers
    }

    /// The level to quote for a metric: the strongest that shows a difference, or else the strongest.
    pub(super) fn telling(&self, subject: usize, metric: Metric) -> Option<&Difference> {
        let levels = self.findings.across_levels(subject, metric);
        levels.iter().rfind(|difference| difference.judgement.verdict.sign() != 0.0).or(levels.last()).copied()
    }

    fn answer(&self, difference: &Difference) -> String {
        let &Difference { subject, metric, values, .. } = difference;
        let (shown, verdict) = (Shown::of(metric), difference.judgement.verdict);
        let [baseline, ours] = values.map(|value| shown.rough(value.value));
        let (fact, yes) = match metric {
            Metric::DrawRate => (format!("{ours} of games are drawn"), verdict == Verdict::Lower),
            Metric::FirstScore => (
                format!("The first player scores {ours}"),
                (values[1].value - 0.5).abs() < (values[0].value - 0.5).abs(),
            ),
            Metric::Plies => (format!("A game lasts {ours} plies (moves by one side)"), verdict == Verdict::Lower),
            _ => (format!("Thinking twice as long gains {ours} rating points"), verdict == Verdict::Higher),
        };
        let fact = format!("{fact}, against {baseline} in {}", self.id(0));
        // A score that has crossed 50% has changed, but need be no nearer to it or further from it.
        let crosses = metric == Metric::FirstScore && (values[0].value - 0.5) * (values[1].value - 0.5) < 0.0;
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
        let levels = self.findings.across_levels(subject, metric);
        let agreeing = levels.iter().filter(|level| level.judgement.verdict == verdict).count();
        let extent = match (agreeing, levels.len()) {
            (_, 1) => String::new(),
            (agreeing, all) if agreeing == all => " This shows at every strength.".into(),
            (agreeing, all) if difference.level + 1 == all => {
                format!(" This shows at {agreeing} of {all} strengths, the highest included.")
            }
            (agreeing, all) => format!(" This shows at {agreeing} of {all} strengths, but not at the highest."),
        };
        format!("{reply}. {fact}.{extent}{}", self.causes(difference).unwrap_or_default())
    }

    /// Every rule that surely pushes the same way. Which of them pushes most is seldom sure.
    fn causes(&self, difference: &Difference) -> Option<String> {
        let &Difference { subject, level, metric, .. } = difference;
        let design = self.study.attributions.get(subject - 1).filter(|design| !design.causes.is_empty())?;
        let words =
            |key: &String| Switch::find(key).ok().map(|switch| switch.words(&self.plan.variants[subject].rules));
        let rules: Vec<String> = (self.findings.effects.iter())
            .filter(|effect| (effect.subject, effect.level, effect.metric) == (subject, level, metric))
            .filter(|effect| effect.is_clear && effect.estimate.value * difference.judgement.verdict.sign() > 0.0)
            .map(|effect| {
                let rule = listed(design.causes[effect.cause].iter().filter_map(words), "and");
                format!("{rule} ({})", self.cause(subject, effect.cause))
            })
            .collect();
        Some(match rules.len() {
            0 => " These games cannot pin it on one rule.".into(),
            1 => format!(" One rule clearly adds to it: {}.", rules[0]),
            _ => format!(" These rules clearly add to it: {}.", rules.join("; ")),
        })
    }

    /// What was left out of the attribution, and the interactions worth naming.
    pub(super) fn attribution_notes(&self, subject: usize) -> Vec<String> {
        let Some(design) = self.study.attributions.get(subject - 1) else { return Vec::new() };
        let mut notes = Vec::new();
        let causes = (0..design.causes.len()).map(|cause| self.cause(subject, cause));
        notes.push(match design.causes.len() {
            0 => "No switch that differs can matter, so any difference is chance.".into(),
            _ => format!("The differences are split among {}.", listed(causes, "and")),
        });
        for change in differences(&self.plan.variants[0].rules, &self.plan.variants[subject].rules) {
            notes[0].extend(change.inert.map(|reason| format!(" {} is left out: {reason}.", change.switch.key)));
        }
        if !design.orders.is_empty() {
            notes[0].push_str(&format!(
                " With so many switches, {} orders of changing them were sampled, and interactions are not estimated.",
                design.orders.len()
            ));
        } else if !design.causes.is_empty() && design.coalitions.len() < 1 << design.causes.len() {
            notes[0].push_str(" Some mixtures are not valid rules, so only the orders of changing the switches that avoid them count.");
        }
        for metric in Metric::MAIN {
            let notable = self
                .findings
                .interactions
                .iter()
                .filter(|pair| pair.is_notable && (pair.subject, pair.metric) == (subject, metric));
            if let Some(pair) = notable.max_by(|a, b| a.estimate.value.abs().total_cmp(&b.estimate.value.abs())) {
                let ([a, b], shown) = (pair.causes.map(|cause| self.cause(subject, cause)), Shown::of(metric));
                notes.push(format!(
                    "{}: {a} and {b} interact. Together they add {} {} beyond their separate effects, at {} positions a move.",
                    terms(metric).0,
                    shown.change_with_interval(pair.estimate),
                    shown.units[1],
                    grouped(self.study.levels[pair.level])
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
