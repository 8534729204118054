//! The results of each pairing, and the league table that they make.

use std::collections::BTreeMap;

use crate::lab::plan::{Entry, Opponent, Plan};
use crate::lab::spec::Anchor;
use crate::players::named;
use crate::support::stats::elo::{self, Performance};
use crate::support::stats::ratings::{self, Encounter, Rating};
use crate::support::stats::{Estimate, Sample};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::AddAssign)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    pub fn add(&mut self, half_points: u64) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// As the opponent sees it.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The half points of a series with these games: 2 if it is won.
    pub fn verdict(self) -> u64 {
        u64::from(self.wins >= self.losses) + u64::from(self.wins > self.losses)
    }
}

/// One `best_of` series.
#[derive(Clone, Copy, Debug, Default)]
pub struct Series {
    /// From 1, within its pairing.
    pub number: u64,
    /// Whether the lot picked the pairing's first agent to start.
    pub agent_starts: bool,
    pub tally: Tally,
    pub finished: bool,
}

/// Running sums, all for the pairing's first agent.
#[derive(Clone, Debug, Default)]
pub struct PairingSums {
    /// All that were read, including those that the tally leaves out.
    pub games: u64,
    pub tally: Tally,
    /// Games that repeat an earlier one of this pairing, seats included.
    pub copies: u64,
    /// Points, clustered by round.
    pub points: Sample,
    /// Distinct pairs of games, by the half points scored.
    pentanomial: [u64; 5],
    series: Vec<Series>,
}

/// All figures are for `agent`.
#[derive(Clone, Debug)]
pub struct PairingResult {
    pub agent: String,
    pub opponent: String,
    pub tally: Tally,
    pub score: Estimate,
    pub elo: Estimate,
    pub performance: Performance,
    pub copies: u64,
    /// Distinct pairs of games, by the half points scored. All zero where games are not played in pairs.
    pub pentanomial: [u64; 5],
    pub series: Vec<Series>,
    /// The finished series.
    pub series_tally: Tally,
    /// The share of those that `agent` won.
    pub series_won: Estimate,
}

impl PairingSums {
    pub fn add_round(&mut self, round: Series, best_of: Option<u64>, is_copy: bool) {
        let (Tally { wins, losses, .. }, games) = (round.tally, round.tally.games());
        self.points.add(round.tally.points(), games as f64, is_copy);
        if best_of.is_none() && games == 2 && !is_copy {
            self.pentanomial[(2 * wins + round.tally.draws) as usize] += 1;
        }
        let is_over = |best_of: u64| games == best_of || wins.abs_diff(losses) > best_of - games;
        self.series.extend(best_of.map(|best_of| Series { finished: is_over(best_of), ..round }));
    }

    pub fn result(&self, plan: &Plan, entry: &Entry) -> PairingResult {
        self.named(entry.agents.map(|agent| plan.agents[agent].name.as_str()))
    }

    pub fn named(&self, names: [&str; 2]) -> PairingResult {
        let [agent, opponent] = names.map(str::to_owned);
        let (mut series_tally, mut won) = (Tally::default(), Sample::default());
        for verdict in self.series.iter().filter(|series| series.finished).map(|series| series.tally.verdict()) {
            series_tally.add(verdict);
            won.add((verdict / 2) as f64, 1.0, false);
        }
        PairingResult {
            agent,
            opponent,
            tally: self.tally,
            score: self.points.share(),
            elo: elo::estimate(&self.points),
            performance: Performance::of(&self.points),
            copies: self.copies,
            pentanomial: self.pentanomial,
            series: self.series.clone(),
            series_tally,
            series_won: won.share(),
        }
    }
}

/// One challenger's results.
#[derive(Clone, Debug)]
pub struct Gauntlet {
    pub opponents: Vec<PairingResult>,
    /// Against all of them together.
    pub total: PairingResult,
}

/// `pairings` are those of the variant that have games.
pub fn gauntlets(plan: &Plan, pairings: &[(&Entry, &PairingSums)]) -> Vec<Gauntlet> {
    let challengers = plan.spec.challengers();
    let gauntlet = |challenger: usize| {
        let is_own = |[player, other]: [usize; 2]| player == challenger && other >= challengers;
        let (mut total, mut opponents) = (PairingSums::default(), Vec::new());
        for (entry, sums) in pairings.iter().filter(|(entry, _)| entry.pairing.players().is_some_and(is_own)) {
            total.tally += sums.tally;
            total.points += sums.points;
            opponents.push(sums.result(plan, entry));
        }
        (!opponents.is_empty())
            .then(|| Gauntlet { opponents, total: total.named([&plan.spec.players[challenger].name, ""]) })
    };
    (0..challengers).filter_map(gauntlet).collect()
}

#[derive(Clone, Debug)]
pub struct Standing {
    pub agent: String,
    /// In self-play both seats count.
    pub tally: Tally,
    pub score: f64,
    pub rating: Rating,
}

#[derive(Clone, Debug)]
pub struct League {
    /// The agents that have played, strongest first.
    pub standings: Vec<Standing>,
    /// Whether some gap between ratings is only a lower bound.
    pub swept: bool,
    /// Whether a chain of games links every two agents. If not, some gaps mean nothing.
    pub is_connected: bool,
    /// The agent whose rating is fixed. With none, the mean is 0.
    pub anchor: Option<Anchor>,
}

impl League {
    /// `encounters` give their players as indices into `names`, all of whom have played.
    pub fn new(names: &[&str], encounters: &[([usize; 2], &PairingSums)], anchor: Option<&Anchor>) -> Self {
        let (mut tallies, mut rated) = (vec![Tally::default(); names.len()], Vec::new());
        for &(players, sums) in encounters {
            tallies[players[0]] += sums.tally;
            tallies[players[1]] += sums.tally.reversed();
            if players[0] != players[1] {
                rated.push(Encounter { players, points: sums.points });
            }
        }
        let anchored = anchor.and_then(|anchor| names.iter().position(|&name| name == anchor.agent));
        let anchor = anchor.filter(|_| anchored.is_some());
        let shift = anchor.map_or(0.0, |anchor| anchor.elo);
        let fit = (!rated.is_empty()).then(|| ratings::fit(names.len(), &rated, anchored));
        let standing = |(place, tally): (usize, Tally)| {
            let Rating { elo, low, high } = fit.as_ref().map_or_else(Rating::default, |fit| fit.players[place]);
            let rating = Rating { elo: elo + shift, low: low + shift, high: high + shift };
            Standing { agent: names[place].to_owned(), tally, score: tally.points() / tally.games() as f64, rating }
        };
        let mut standings: Vec<Standing> = tallies.into_iter().enumerate().map(standing).collect();
        standings.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
        let groups = ratings::groups(names.len(), rated.iter().map(|encounter| encounter.players));
        let is_connected = groups.iter().all(|&group| group == 0);
        Self { standings, swept: fit.is_some_and(|fit| fit.swept), is_connected, anchor: anchor.cloned() }
    }
}

/// `pairings` are those of the variant that have games.
pub fn league(plan: &Plan, pairings: &[(&Entry, &PairingSums)]) -> League {
    // Equal ratings stand in the order of the file, or in a comparison by training and then by budget.
    let mut order = BTreeMap::new();
    for &(Entry { pairing, agents, .. }, _) in pairings {
        for (seat, &index) in agents.iter().enumerate() {
            let budget = || named::searcher(&plan.agents[index]).and_then(|searcher| searcher.limits.nodes);
            let key = match pairing.opponent {
                Opponent::Player(other) => ([pairing.player, other][seat], None, ""),
                _ => (pairing.replicate as usize, budget(), plan.agents[index].name.as_str()),
            };
            order.insert(index, key);
        }
    }
    let mut agents: Vec<usize> = order.keys().copied().collect();
    agents.sort_by_key(|agent| order[agent]);
    let place = |agent: usize| agents.iter().take_while(|&&other| other != agent).count();
    let encounters: Vec<_> = pairings.iter().map(|&(entry, sums)| (entry.agents.map(place), sums)).collect();
    let names: Vec<&str> = agents.iter().map(|&agent| plan.agents[agent].name.as_str()).collect();
    League::new(&names, &encounters, plan.spec.anchor())
}
