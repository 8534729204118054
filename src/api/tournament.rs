//! Tournaments that a program runs.

use std::path::Path;

use super::host::here;
use super::{Agent, agent};
use crate::game::config::Source;
use crate::lab::analysis::{self, league};
use crate::lab::tournament::{self, Folder, Plan};
use crate::players::agents::{AgentSpec, Strategy};
use crate::report;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;

/// A tournament file, to which a program may add agents of its own.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// use draughtslab::{Agent, Context, Move, Tournament};
///
/// struct First;
///
/// impl Agent for First {
///     fn choose(&mut self, context: &mut Context) -> Move {
///         context.game().moves().remove(0)
///     }
/// }
///
/// let file = r#"
///     variants = ["english"]
///     games = 10
///     agents = [{ name = "coach", kind = "alphabeta", nodes = 500 }]
/// "#;
/// let standings = Tournament::from_toml("trial", file).agent("first", || First).run(&folder)?;
/// assert_eq!(standings[0].agent, "coach");
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tournament {
    id: String,
    source: Source,
    folder: FilePath,
    guests: Vec<AgentSpec>,
}

/// One agent's result in one variant, as in `standings.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The variant's id.
    pub variant: String,
    /// The agent's name.
    pub agent: String,
    /// The games that it played.
    pub games: u64,
    /// Its points for each game, from 0 to 1.
    pub score: f64,
    /// Its rating against the mean of the pool.
    pub elo: f64,
    /// The low end of the rating's 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
}

impl Tournament {
    /// Takes a built-in tournament by its name, or a tournament file by its path.
    pub fn load(name_or_path: &str) -> Result<Self> {
        let path = here().join(name_or_path);
        let (id, source) = Plan::locate(&path)?;
        Ok(Self { id, source, folder: path.folder(), guests: Vec::new() })
    }

    /// Takes the text of a tournament file. Its paths start from the current directory.
    pub fn from_toml(id: &str, text: &str) -> Self {
        Self { id: id.to_owned(), source: Source::text(id, text), folder: here(), guests: Vec::new() }
    }

    /// Adds an agent after those of the file. `make` is called once for each of its games.
    ///
    /// A folder knows the agent only by its name, so give a changed agent a new name or a new folder.
    #[must_use]
    pub fn agent<A: Agent + Send + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> A + Send + Sync + 'static,
    ) -> Self {
        self.guests.push(AgentSpec::new(name, Strategy::Custom(agent::custom(make))));
        self
    }

    /// Checks the file, plays the games that `folder` lacks on the current rayon pool, and writes the
    /// report there. Returns each variant's standings, strongest first.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<Vec<Standing>> {
        let plan = Plan::from_source(&self.id, &self.source, &self.folder, &[], &self.guests)?;
        let mut folder = Folder::prepare(folder.as_ref(), plan, None, false)?;
        tournament::play(&mut folder, &())?;
        let (plan, summary) = (folder.plan(), report::write(&folder)?.summary);
        let standing = |variant: usize, standing: analysis::Standing| Standing {
            variant: plan.variants[variant].id.clone(),
            agent: plan.agents[standing.agent].name.clone(),
            games: standing.games(),
            score: standing.score(),
            elo: standing.rating.elo,
            elo_low: standing.rating.low,
            elo_high: standing.rating.high,
        };
        let of_variant =
            |variant| league(&summary, variant).standings.into_iter().map(move |row| standing(variant, row));
        Ok((0..plan.variants.len()).flat_map(of_variant).collect())
    }
}
