//! A player: an agent that a run enters, or a numbered level of the usual searcher.

use std::ops::RangeInclusive;

use schemars::{Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{agent_file, read_stored};
use crate::game::config::{Document, Item, Source};
use crate::players::agents::human::MAX_DEPTH;
use crate::players::agents::learned::Weights;
use crate::players::agents::{AgentSpec, Kind, Limits, Rank, Searcher, Strategy};
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::text::{Named, closest, listed};

const MOST_COMPARED: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredPlayer", try_from = "StoredPlayer")]
pub struct Player {
    /// As in the `level` column.
    pub name: String,
    /// The budget of a numbered level.
    pub nodes: Option<u64>,
    pub agent: AgentSpec,
    /// How many times less its opponent thinks, in the games that measure skill.
    pub skill_ratio: u64,
    /// Whether the command in hand names it. One that is only stored is reported, but plays no games.
    pub is_asked: bool,
}

impl Player {
    pub const NODES: RangeInclusive<u64> = 2..=Limits::MAX_NODES;
    /// The levels of a comparison that names nobody, in a file, in a program or with `--train`.
    pub const USUAL_LEVELS: [u64; 3] = [200, 800, 3200];

    pub fn of_rank(rank: Rank) -> Self {
        Self::of_agent(AgentSpec::new(rank.name(), Strategy::Named(rank)))
    }

    pub fn of_agent(agent: AgentSpec) -> Self {
        // A child with four times the slips would hardly score.
        let skill_ratio = if agent.kind() == Kind::Child { 2 } else { 4 };
        Self { name: agent.name.clone(), nodes: None, agent, skill_ratio, is_asked: true }
    }

    pub fn of_nodes(nodes: u64) -> Self {
        let agent = AgentSpec::searcher(format!("nodes-{nodes}"), nodes, &[]);
        Self { name: nodes.to_string(), nodes: Some(nodes), ..Self::of_agent(agent) }
    }

    /// Gives a numbered level these weights, or ones that it learns from so many games. Others stay as they are.
    pub fn with_evaluation(mut self, weights: &[Weights], training_games: Option<u64>) -> Self {
        if let (Some(_), Strategy::AlphaBeta(searcher)) = (self.nodes, &mut self.agent.strategy) {
            (searcher.weights, searcher.training_games) = (weights.to_vec(), training_games);
        }
        self
    }

    /// A named player, or the agent in the file at `reference` from `folder`.
    pub fn load(reference: &str, folder: &FilePath) -> Result<Self> {
        if let Some(rank) = Rank::from_name(reference) {
            return Ok(Self::of_rank(rank));
        }
        let path = folder.join(reference);
        if path.is_bare_name() || !path.exists() {
            let help = match closest(reference, &Rank::names()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if reference.parse::<u64>().is_ok() => "a budget of nodes goes in `levels`".into(),
                None => format!("give {}, or a TOML file with one agent's keys", listed(Rank::names(), "or")),
            };
            return Err(Error::input(format!("`{reference}` is neither a named player nor a file")).help(help));
        }
        if path.has_extension("pdn") {
            return Err(Error::input(format!("{reference} holds games, and a player's file is needed here"))
                .help("write one with `draughtslab fit`"));
        }
        if path.path.extension().is_some_and(|kind| !kind.eq_ignore_ascii_case("toml")) {
            return Err(Error::input(format!("{reference} is not a TOML file")).help(
                "to enter a program, write a TOML file with kind = \"json\" and command = [\"python3\", \"agent.py\"]",
            ));
        }
        let agent = Document::read(&Source::read(&path)?, |table| {
            if let Some(item) = table.get("agents") {
                return Err(item
                    .error("a player's file holds one agent's keys, with no [[agents]] above them")
                    .help("remove that line"));
            }
            agent_file::read(table, &path.folder(), &[])
        })?;
        Ok(Self::of_agent(AgentSpec { name: path.stem(), ..agent }))
    }

    /// An entry of `players`: a budget of nodes, a reference for [`Self::load`], or a table of an agent's keys.
    pub fn read(item: &Item, folder: &FilePath) -> Result<Self> {
        if item.is_table() {
            return agent_file::read(&item.table()?, folder, &[]).map(Self::of_agent);
        }
        let Some(reference) = item.as_text() else {
            return item.usually("\"club\"").integer(Self::NODES).map(Self::of_nodes);
        };
        Self::load(reference, folder).map_err(|error| match folder.join(reference).exists() {
            true => error.at(item.location()),
            false => item.offering(error, [format!("\"{}\"", closest(reference, &Rank::names()).unwrap_or("club"))]),
        })
    }

    /// What [`Self::read`] takes, as a list.
    pub fn list_schema(generator: &mut SchemaGenerator) -> Schema {
        let agent = generator.subschema_for::<agent_file::AgentKeys>();
        let forms =
            json!([{ "enum": Rank::names() }, { "type": "string" }, { "type": "integer", "minimum": 2 }, agent]);
        json_schema!({ "type": "array", "items": { "anyOf": forms } })
    }

    /// The players of a comparison: a level for each of `nodes`, lowest first, and then `others`.
    pub fn roster(nodes: &[u64], others: Vec<Self>) -> Result<Vec<Self>> {
        let mut nodes: Vec<u64> = nodes.iter().copied().chain(others.iter().filter_map(|other| other.nodes)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        if let Some(level) = nodes.iter().find(|level| !Self::NODES.contains(level)) {
            return Err(Error::input(format!("a level cannot have {level} nodes a move"))
                .help("give from 2 to a million million"));
        }
        let named = others.into_iter().filter(|other| other.nodes.is_none());
        let players: Vec<Self> = nodes.into_iter().map(Self::of_nodes).chain(named).collect();
        Self::check_roster(&players).map(|()| players)
    }

    /// Refuses players who cannot each play against themselves in one run.
    pub fn check_roster(players: &[Self]) -> Result<()> {
        if !(1..=MOST_COMPARED).contains(&players.len()) {
            return Err(
                Error::input(format!("a comparison takes from 1 to {MOST_COMPARED} levels")).help("three is usual")
            );
        }
        let has_levels = players.iter().any(|player| player.nodes.is_some());
        for (index, Self { name, agent, .. }) in players.iter().enumerate() {
            let (fault, help) = if players[..index].iter().any(|earlier| earlier.name == *name) {
                (format!("two players are named `{name}`"), "list each once, or rename a file")
            } else if name.contains(['#', '/']) || (has_levels && name.starts_with("nodes-")) {
                let fault = format!("`{name}` could be taken for one of the comparison's own agents");
                (fault, "rename it, with no # or / and no nodes- in front")
            } else if agent.kind() == Kind::Dxp {
                let fault = format!("{name} plays one game at a time over DXP, so it cannot play itself");
                (fault, "use kind = \"hub\" or \"json\"")
            } else {
                continue;
            };
            return Err(Error::input(fault).help(help));
        }
        Ok(())
    }

    /// Whether a comparison plays several forms of it: independent trainings, or draws from a fit.
    pub fn trains(&self) -> bool {
        named::learns(&self.agent) || self.is_fitted()
    }

    /// What its file has to tell the readers of a report.
    pub fn note(&self) -> Option<String> {
        let note = &self.agent.model()?.note;
        (!note.is_empty()).then(|| format!("About {}: {note}", self.name))
    }

    /// Whether its parameters come with intervals.
    pub fn is_fitted(&self) -> bool {
        self.agent.model().is_some_and(|model| !model.intervals.is_empty())
    }

    /// Which of the named players it is, if any.
    pub fn rank(&self) -> Option<Rank> {
        if let Strategy::Named(rank) = self.agent.strategy { Some(rank) } else { None }
    }

    /// Whether it searches so much that a budget buys only hundreds of its games.
    pub fn is_slow(&self) -> bool {
        const SLOW_NODES: u64 = 10_000;
        named::searcher(&self.agent).is_some_and(|searcher| searcher.limits.nodes >= Some(SLOW_NODES))
            || self.agent.model().is_some_and(|model| model.depth == MAX_DEPTH)
    }

    /// The opponent that measures its skill, if it has a budget or a rate of slips to change.
    pub fn weaker(&self) -> Option<AgentSpec> {
        let name = match self.nodes {
            Some(nodes) => format!("nodes-{}", (nodes / self.skill_ratio).max(1)),
            None => format!("{}/{}", self.name, self.skill_ratio),
        };
        Some(AgentSpec { name, ..self.agent.weakened(self.skill_ratio)? })
    }

    /// Whether its weaker form is a search that cannot look at every move once huffs multiply them.
    pub fn is_starved_by_huffs(&self) -> bool {
        const FEWEST_NODES: u64 = 64;
        let nodes = self.weaker().and_then(|weaker| named::searcher(&weaker)?.limits.nodes);
        nodes.is_some_and(|nodes| nodes < FEWEST_NODES)
    }

    /// Sorts the weaker first, as far as that is known. Other agents stand last.
    pub fn strength(&self) -> (u8, u64) {
        match (&self.agent.strategy, self.nodes) {
            (Strategy::Named(Rank::Child), _) => (0, 0),
            (Strategy::Named(Rank::Casual), _) => (1, 0),
            (_, Some(nodes)) => (2, nodes),
            (Strategy::Named(Rank::Club), _) => (3, 0),
            (Strategy::Named(Rank::Master), _) => (4, 0),
            _ => (5, 0),
        }
    }
}

/// Two players are the same if a run would store them alike.
impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        StoredPlayer::from(self.clone()) == StoredPlayer::from(other.clone())
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredPlayer {
    /// The keys of an `[[agents]]` entry.
    #[serde(flatten)]
    agent: toml::Table,
    level: Option<u64>,
    training_games: Option<u64>,
    skill_ratio: Option<u64>,
}

impl From<Player> for StoredPlayer {
    fn from(Player { nodes, agent, skill_ratio, .. }: Player) -> Self {
        let training_games = match agent.strategy {
            Strategy::AlphaBeta(Searcher { training_games, .. }) => training_games,
            _ => None,
        };
        Self { agent: agent_file::write(&agent), level: nodes, training_games, skill_ratio: Some(skill_ratio) }
    }
}

impl TryFrom<StoredPlayer> for Player {
    type Error = String;

    fn try_from(stored: StoredPlayer) -> std::result::Result<Self, String> {
        let mut agent = read_stored(&stored.agent, |table| agent_file::read(table, &FilePath::default(), &[]))?;
        if let Strategy::AlphaBeta(searcher) = &mut agent.strategy {
            searcher.training_games = stored.training_games;
        }
        let usual = Self::of_agent(agent);
        let name = stored.level.map_or_else(|| usual.name.clone(), |nodes| nodes.to_string());
        let skill_ratio = stored.skill_ratio.unwrap_or(usual.skill_ratio).clamp(2, 64);
        Ok(Self { name, nodes: stored.level, skill_ratio, ..usual })
    }
}
