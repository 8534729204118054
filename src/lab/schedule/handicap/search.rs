//! Which odds to try next, from the results of those tried so far.

use super::odds::Odds;
use crate::lab::aggregate::Tally;

/// A less usual way of removing men must be this much nearer to even to be chosen.
const PREFERENCE: f64 = 0.005;
/// At most so many ways race.
const FIELD: usize = 12;
/// The ladder has up to this many rungs on each side.
const RUNGS: usize = 2;

pub struct Search<'a> {
    /// Each set of odds, with all the strong player's results under it.
    pub tried: Vec<(&'a Odds, Tally)>,
}

/// How far a score is from even, and its standard error at most.
fn distance(tally: Tally) -> (f64, f64) {
    let games = tally.games() as f64;
    ((tally.points() / games - 0.5).abs(), 0.5 / games.sqrt())
}

impl<'a> Search<'a> {
    /// By the number of men, the points above a half that the strong player has in all, if it has played.
    fn surpluses(&self) -> Vec<Option<f64>> {
        let mut surpluses = vec![None; self.tried.last().map_or(0, |(odds, _)| odds.men() + 1)];
        for (odds, tally) in self.tried.iter().filter(|(_, tally)| tally.games() > 0) {
            *surpluses[odds.men()].get_or_insert(0.0) += tally.points() - tally.games() as f64 / 2.0;
        }
        surpluses
    }

    /// The fewest men at which the strong player falls behind: the place of the step that fits the results
    /// best. Where untried odds leave a stretch of such places, it is the middle of that.
    fn crossing(&self) -> usize {
        let surpluses = self.surpluses();
        let fit = |men: usize| surpluses[..men].iter().flatten().sum::<f64>();
        let best = (0..=surpluses.len()).map(fit).fold(f64::MIN, f64::max);
        let places: Vec<usize> = (0..=surpluses.len()).filter(|&men| fit(men) == best).collect();
        places[places.len() / 2]
    }

    /// The numbers of men on each side of the crossing.
    fn bracket(&self) -> std::ops::Range<usize> {
        let (crossing, counts) = (self.crossing(), self.surpluses().len());
        crossing.saturating_sub(1)..(crossing + 1).min(counts)
    }

    /// The usual odds for a number of men that bisection still has to try.
    pub fn probe(&self) -> Option<&'a Odds> {
        let surpluses = self.surpluses();
        let men = self.bracket().find(|&men| surpluses[men].is_none())?;
        self.tried.iter().map(|&(odds, _)| odds).find(|odds| odds.men() == men)
    }

    /// The ways that may be the most even, those not yet tried first.
    pub fn contenders(&self) -> Vec<&'a Odds> {
        let bracket = self.bracket();
        let hope = |&(_, tally): &(&Odds, Tally)| match tally.games() {
            0 => f64::MIN,
            _ => distance(tally).0 - distance(tally).1,
        };
        let contends = |(odds, tally): &(&Odds, Tally)| tally.games() > 0 || bracket.contains(&odds.men());
        let mut field: Vec<(&Odds, Tally)> = self.tried.iter().copied().filter(contends).collect();
        field.sort_by(|a, b| hope(a).total_cmp(&hope(b)));
        field.into_iter().take(FIELD).map(|(odds, _)| odds).collect()
    }

    /// The odds that are most surely near to even.
    pub fn best(&self) -> Option<&'a Odds> {
        let doubt = |&(odds, tally): &(&Odds, Tally)| {
            let (distance, error) = distance(tally);
            distance + error + PREFERENCE * f64::from(odds.pattern as u8)
        };
        let played = self.tried.iter().filter(|(_, tally)| tally.games() > 0);
        played.min_by(|a, b| doubt(a).total_cmp(&doubt(b))).map(|&(odds, _)| odds)
    }

    /// The same way of giving odds as `best`, with a man or two fewer and more.
    pub fn neighbours(&self, best: &Odds) -> Vec<&'a Odds> {
        let rung = |men: usize| {
            let alike =
                self.tried.iter().map(|&(odds, _)| odds).filter(|odds| (odds.men(), odds.first) == (men, best.first));
            alike.min_by_key(|odds| odds.pattern != best.pattern)
        };
        let near = best.men().saturating_sub(RUNGS)..=best.men() + RUNGS;
        near.filter(|&men| men != best.men()).filter_map(rung).collect()
    }
}
