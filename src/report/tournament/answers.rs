//! Who won a tournament, in a sentence for each variant.

use super::TournamentReport;
use crate::lab::aggregate::{Gauntlet, PairingResult, VariantResult};
use crate::report::format::{percent, percent_with_interval};
use crate::support::text::{counted, fixed, listed};

/// More would push the rest off the first screen.
const MOST_ANSWERS: usize = 6;

impl TournamentReport<'_> {
    /// Each with the id of its variant.
    pub(super) fn answers(&self) -> Vec<(String, String)> {
        let mut answers = Vec::new();
        for found in &self.sections {
            let sentences = match self.courses().iter().find(|course| course.variant == found.variant.id) {
                Some(course) => vec![self.champion(course)],
                None if !found.gauntlets.is_empty() => found.gauntlets.iter().map(challenger).collect(),
                None if self.spec.has_ratings() => vec![self.verdict().unwrap_or_else(|| winner(found))],
                None => vec![character(found)],
            };
            answers.extend(sentences.into_iter().map(|sentence| (format!("{}:", found.variant.id), sentence)));
        }
        if answers.len() > MOST_ANSWERS {
            let others = answers.drain(MOST_ANSWERS..).count() as u64;
            answers.push((String::new(), format!("The tables below have {} more.", counted(others, "result"))));
        }
        answers
    }

    /// That of a sequential test.
    pub(super) fn verdict(&self) -> Option<String> {
        let (test, names) = (self.test()?, self.spec.player_names());
        let outcome = ["failed", "passed"].get(test.accepted().unwrap_or(2)).unwrap_or(&"has not yet passed or failed");
        Some(format!(
            "{} {outcome} the test against {}, after {} of games.",
            names[0],
            names[1],
            counted(test.pairs, "pair")
        ))
    }
}

pub(super) fn challenger(Gauntlet { opponents, total }: &Gauntlet) -> String {
    let sentence = |opening: &str, applies: fn(&PairingResult) -> bool| {
        let names: Vec<&String> =
            opponents.iter().filter(|&pairing| applies(pairing)).map(|pairing| &pairing.opponent).collect();
        if names.is_empty() { String::new() } else { format!(" {opening} {}.", listed(names, "and")) }
    };
    format!(
        "{} scored {} against {}.{}{}{}",
        total.agent,
        percent_with_interval(total.score),
        counted(opponents.len() as u64, "opponent"),
        sentence("It surely beats", |pairing| pairing.score.low > 0.5),
        sentence("It surely loses to", |pairing| pairing.score.high < 0.5),
        sentence("These games do not separate it from", |pairing| (pairing.score.low..=pairing.score.high)
            .contains(&0.5)),
    )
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
