//! The ratings of any recorded results.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::scoreboard::{Pool, Scoreboard};
use super::standings::Tally;
use crate::game::archive::results::GameResult;
use crate::lab::spec::Anchor;
use crate::support::error::{Error, Result};
use crate::support::text::{counted, grouped, listed, name_key, suggestion};

/// The time of a fit grows with the cube of the players.
const MAX_PLAYERS: usize = 2000;
const MOST_SPELLINGS_SHOWN: usize = 10;

#[derive(Default)]
pub struct Results {
    /// Each player's name, as it was first written.
    names: Vec<String>,
    by_key: HashMap<String, usize>,
    /// Later spellings of a name, each with its player.
    spellings: BTreeSet<(usize, String)>,
    scoreboard: Scoreboard,
    /// By the reason.
    left_out: BTreeMap<&'static str, u64>,
}

pub struct RatedResults {
    pub games: u64,
    /// Groups of players between which there was no game, the largest first.
    pub pools: Vec<Pool>,
    pub warnings: Vec<String>,
    /// Whether the standings are in the order of their points, and not of their ratings.
    pub is_by_points: bool,
}

impl RatedResults {
    /// Players with equal points stay in the order of their ratings.
    pub fn by_points(mut self) -> Self {
        for pool in &mut self.pools {
            pool.league.standings.sort_by(|a, b| b.tally.points().total_cmp(&a.tally.points()));
        }
        Self { is_by_points: true, ..self }
    }
}

impl Results {
    pub fn add(&mut self, GameResult { players, half_points }: GameResult) {
        let [first, second] = players.each_ref().map(|name| name_key(name));
        let reason = match half_points {
            None => "with no result",
            Some(_) if first.is_empty() || second.is_empty() => "with a name missing",
            Some(_) if first == second => "of a player against itself",
            Some(half_points) => {
                let (players, mut tally) = (players.map(|name| self.player(name)), Tally::default());
                tally.add(half_points);
                return self.scoreboard.add(players, tally, false);
            }
        };
        *self.left_out.entry(reason).or_default() += 1;
    }

    fn player(&mut self, name: String) -> usize {
        let player = *self.by_key.entry(name_key(&name)).or_insert(self.names.len());
        match self.names.get(player) {
            None => self.names.push(name),
            Some(known) if *known != name => drop(self.spellings.insert((player, name))),
            Some(_) => {}
        }
        player
    }

    pub fn rate(&self, anchor: Option<&Anchor>) -> Result<RatedResults> {
        let left_out =
            listed(self.left_out.iter().map(|(reason, &games)| format!("{} {reason}", counted(games, "game"))), "and");
        if self.scoreboard.games == 0 {
            let found = if left_out.is_empty() { String::new() } else { format!(", only {left_out}") };
            return Err(
                Error::input(format!("there is no game to rate{found}")).help("each game needs two names and a result")
            );
        }
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        let find = |anchor: &Anchor| match self.by_key.get(&name_key(&anchor.agent)) {
            Some(&player) => Ok(Anchor { agent: names[player].to_owned(), elo: anchor.elo }),
            None => Err(Error::input(format!("the anchor `{}` has no rated game", anchor.agent))
                .help(suggestion(&anchor.agent, &names[..names.len().min(100)]))),
        };
        let anchor = anchor.map(find).transpose()?;
        let groups = self
            .scoreboard
            .groups()
            .into_iter()
            .sorted_by_key(|group| std::cmp::Reverse(group.players().len()))
            .collect_vec();
        if let Some(players) = groups.iter().map(|group| group.players().len()).find(|&players| players > MAX_PLAYERS) {
            let [players, limit] = [players, MAX_PLAYERS].map(|count| grouped(count as u64));
            return Err(Error::input(format!("these games link {players} players, and the limit is {limit}"))
                .help("rate fewer events at a time"));
        }
        let spellings = self
            .spellings
            .iter()
            .take(MOST_SPELLINGS_SHOWN)
            .map(|(player, name)| format!("“{name}” is taken to be {}.", names[*player]));
        let left_out = (!left_out.is_empty()).then(|| format!("The ratings leave out {left_out}."));
        Ok(RatedResults {
            games: self.scoreboard.games,
            pools: groups.iter().map(|group| group.pool(&names, anchor.as_ref())).collect(),
            warnings: left_out.into_iter().chain(spellings).collect(),
            is_by_points: false,
        })
    }
}
