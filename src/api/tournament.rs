//! Tournaments that a program runs.

use super::agent::{self, Agent};
use super::findings::Findings;
use super::host::here;
use super::in_memory;
use crate::game::config::Source;
use crate::lab::plan::Plan;
use crate::players::agents::{AgentSpec, Strategy};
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

    /// Checks the file, and plays its games in memory on the current rayon pool. It writes nothing.
    pub fn play(&self) -> Result<Findings> {
        in_memory::play(self.plan()?)
    }

    pub(super) fn plan(&self) -> Result<Plan> {
        Plan::from_source(&self.id, &self.source, &self.folder, &[], &self.guests)
    }
}
