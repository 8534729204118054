//! Who won a tournament, in a sentence for each variant.

use super::TournamentReport;
use crate::lab::aggregate::VariantResult;
use crate::report::format::percent;
use crate::support::text::{counted, fixed, listed};

/// More would push the rest off the first screen.
const MOST_ANSWERS: usize = 6;

impl TournamentReport<'_> {
    /// Each with the id of its variant.
    pub(super) fn answers(&self) -> Vec<(String, String)> {
        let answer = |found: &VariantResult| if self.spec.has_ratings() { winner(found) } else { character(found) };
        let labelled = |&found: &&VariantResult| (format!("{}:", found.variant.id()), answer(found));
        let mut answers: Vec<(String, String)> = self.sections.iter().take(MOST_ANSWERS).map(labelled).collect();
        if let others @ 1.. = self.sections.len() - answers.len() {
            answers.push((String::new(), format!("The tables below have {} more.", counted(others as u64, "variant"))));
        }
        answers
    }
}

fn winner(found: &VariantResult) -> String {
    let [first, second, ..] = &found.league.standings[..] else { return character(found) };
    let level = found.league.standings.iter().filter(|other| (other.rating.elo - first.rating.elo).abs() < 1e-6);
    let level: Vec<&String> = level.map(|standing| &standing.agent).collect();
    if level.len() > 1 {
        return format!("{} share first place, with {} of the points.", listed(level, "and"), percent(first.score));
    }
    let duel = found.pairings.iter().find(|pairing| {
        [&first.agent, &second.agent].iter().all(|agent| [&pairing.agent, &pairing.opponent].contains(agent))
    });
    let is_sure =
        duel.is_some_and(|duel| if duel.agent == first.agent { duel.score.low > 0.5 } else { duel.score.high < 0.5 });
    let lead = if is_sure { "and surely beats" } else { "but these games do not show that it beats" };
    format!("{} won, with {} of the points, {lead} the runner-up, {}.", first.agent, percent(first.score), second.agent)
}

fn character(VariantResult { outcomes, .. }: &VariantResult) -> String {
    let (draws, score) = (percent(outcomes.draw_rate.value), percent(outcomes.first_score.value));
    format!(
        "{draws} of games are drawn, the first player scores {score}, and a game lasts {} plies.",
        fixed(outcomes.plies.value, 0)
    )
}
