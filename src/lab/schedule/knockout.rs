//! Single elimination, seeded in the order of the file.

use super::rounds::{Course, Decision, Match, pairing};
use crate::lab::aggregate::Aggregator;
use crate::lab::plan::{Pairing, Plan};

/// The seeds from the top of the bracket down. The first two can meet only in the final, the first four only in the
/// semi-finals, and so on. The places that no agent fills fall to the top seeds, as byes.
fn bracket(players: usize) -> Vec<usize> {
    let mut seeds = vec![0];
    while seeds.len() < players {
        let last = 2 * seeds.len() - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    seeds
}

pub fn survey(plan: &Plan, statistics: &Aggregator, variant: usize) -> (Course, Vec<(Pairing, u64)>) {
    let (spec, players) = (&plan.spec, plan.spec.players.len());
    let usual = spec.size.rounds().unwrap_or(0);
    let most = usual.saturating_add(spec.tournament().and_then(|tournament| tournament.tiebreaks).unwrap_or(0));
    let (mut course, mut targets) =
        (Course { variant: spec.variants[variant].id.clone(), ..Course::default() }, Vec::new());
    let (mut field, mut round) = (bracket(players), 0);
    // A round begins only once every match of the last one is over.
    while field.len() > 1 && course.matches.iter().all(|played| played.verdict.is_some()) {
        round += 1;
        let mut play = |&[a, b]: &[usize; 2]| {
            if a.max(b) >= players {
                return Match::bye(round, a.min(b));
            }
            let pairing = pairing(variant, [a, b]);
            let (played, planned) = (Match::of(plan, statistics, round, pairing), plan.rounds(pairing));
            match played.verdict {
                None => targets.push((pairing, usual)),
                Some(1) if planned < most => targets.push((pairing, planned + 1)),
                Some(1) => return Match { verdict: Some(2), decision: Decision::Seed, ..played },
                Some(_) if planned > usual => return Match { decision: Decision::Tiebreak, ..played },
                Some(_) => return played,
            }
            Match { verdict: None, ..played }
        };
        let matches: Vec<Match> = field.as_chunks().0.iter().map(&mut play).collect();
        field = matches.iter().filter_map(Match::winner).collect();
        course.matches.extend(matches);
    }
    (Course { is_over: targets.is_empty(), ..course }, targets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn top_seeds_meet_last_and_get_the_byes() {
        assert_eq!(bracket(6), [0, 7, 3, 4, 1, 6, 2, 5]);
    }
}
