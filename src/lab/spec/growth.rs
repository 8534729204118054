//! How a stored run may change and still go on: by more games, and by further players or variants.

use super::{Player, Spec, Task};
use crate::support::error::Result;

/// No game that has been played depends on these.
const FREE_KEYS: [&str; 6] = ["size", "replicates", "fewest_games", "anchor", "challengers", "rounds"];

impl Spec {
    /// The settings that every game of a run depends on. A stored run may grow or change in all the others.
    pub fn identity(&self) -> toml::Table {
        let mut table = toml::Table::try_from(self).unwrap_or_default();
        let judges_by_pace = matches!(self.task, Task::Design(_));
        table.retain(|key, _| !FREE_KEYS.contains(&key) && (key != "pace" || judges_by_pace));
        table
    }

    /// How `asked` differs from this stored specification in more than a run may grow by, if it does.
    pub fn mismatch(&self, asked: &Self) -> Option<String> {
        let [stored_keys, asked_keys] = [self, asked].map(Self::identity);
        let differs = |key: &str| stored_keys.get(key) != asked_keys.get(key);
        if differs("command") {
            return Some(format!("it is the work of `{}`", stored_keys.get("command")?.as_str()?));
        }
        let of_entrants =
            if self.tournament().is_some() { self.field_mismatch(asked) } else { self.roster_mismatch(asked) };
        let mut keys = stored_keys.keys().chain(asked_keys.keys());
        let key = keys.find(|key| !["variants", "players", "books"].contains(&key.as_str()) && differs(key));
        of_entrants.or(key.map(|key| format!("it differs in `{key}`"))).or_else(|| self.rounds_mismatch(asked))
    }

    /// A tournament may gain agents and variants anywhere in its lists.
    fn field_mismatch(&self, asked: &Self) -> Option<String> {
        let (mut variants, mut players) = (asked.variants.iter().enumerate(), asked.players.iter());
        for (index, stored) in self.variants.iter().enumerate() {
            match variants.find(|(_, variant)| variant.id == stored.id) {
                Some((place, variant)) if variant.rules.fingerprint == stored.rules.fingerprint => {
                    if self.books.get(index) != asked.books.get(place) {
                        return Some("it differs in `openings`".into());
                    }
                }
                _ => return Some(format!("it differs in `variants`, since {} is gone, changed or moved", stored.id)),
            }
        }
        let lost = self.players.iter().find(|&stored| !players.any(|player| player == stored))?;
        Some(format!("it differs in `agents`, since {} is gone, changed or moved", lost.name))
    }

    fn rounds_mismatch(&self, asked: &Self) -> Option<String> {
        let (stored, tournament) = self.tournament().zip(asked.tournament()).filter(|_| self.has_rounds())?;
        let changes = [("agents", self.players.len() != asked.players.len()), ("games", self.size != asked.size)];
        match changes.into_iter().find(|&(_, is_changed)| is_changed) {
            Some((key, _)) => Some(format!("it differs in `{key}`, on which the pairings of its rounds depend")),
            None => (tournament.rounds < stored.rounds)
                .then(|| "it was planned with more `rounds`, and their number cannot be lowered".into()),
        }
    }

    /// A comparison may gain players, and a search adds variants and players after those that it was given.
    fn roster_mismatch(&self, asked: &Self) -> Option<String> {
        let has_room = |stored: usize, asked: usize| stored == asked || (stored > asked && self.is_search());
        let mut variants = self.variants.iter().zip(&asked.variants);
        if !has_room(self.variants.len(), asked.variants.len())
            || !variants.all(|(a, b)| a.id == b.id && a.rules.fingerprint == b.rules.fingerprint)
        {
            return Some("it differs in `variants`".into());
        }
        if self.is_comparison() {
            let is_namesake =
                |player: &&Player| self.players.iter().any(|old| old.name == player.name && old != *player);
            let namesake = asked.players.iter().find(is_namesake)?;
            return Some(format!("its player `{}` is another agent of that name", namesake.name));
        }
        let is_same = has_room(self.players.len(), asked.players.len()) && self.players.starts_with(&asked.players);
        (!is_same).then(|| "it differs in `agents`".into())
    }

    /// `asked`, which has no mismatch with this. A tournament keeps the order of its file, and any other run has
    /// the variants and players of this in their stored places.
    pub fn continued_as(&self, mut asked: Self) -> Result<Self> {
        if self.tournament().is_some() {
            return Ok(asked);
        }
        let mut players = self.players.clone();
        players.iter_mut().for_each(|player| player.is_asked = !self.is_comparison());
        for player in asked.players {
            // Only the command knows where a player's files are.
            match self.player_named(&player.name) {
                Some(index) => players[index] = player,
                None => players.push(player),
            }
        }
        if self.is_comparison() {
            Player::check_roster(&players)?;
        }
        asked.variants.extend_from_slice(&self.variants[asked.variants.len()..]);
        Ok(Self { players, ..asked })
    }
}
