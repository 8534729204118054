//! Tournaments that a program runs.

use super::agent::{self, Agent};
use super::findings::{self, Findings};
use super::host::here;
use crate::game::config::Source;
use crate::lab::spec::Spec;
use crate::lab::tournament_file;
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
        let (id, source) = tournament_file::locate(&path)?;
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
        findings::play_in_memory(self.spec()?, None)
    }

    fn spec(&self) -> Result<Spec> {
        tournament_file::read(&self.id, &self.source, &self.folder, &[], &self.guests)
    }
}

#[cfg(not(target_family = "wasm"))]
impl Tournament {
    /// Checks the file, plays the games that `folder` lacks on the current rayon pool, and writes the report there.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// let file = "variants = ['english']\ngames = 8\nmax_plies = 9\nagents = [{ kind = 'greedy' }, { kind = 'random' }]";
    /// let findings = draughtslab::Tournament::from_toml("trial", file).play_in(&folder)?;
    /// assert!(findings.warnings()[0].contains("reached the cap") && folder.path().join("games.pdn").exists());
    /// # Ok::<(), draughtslab::Error>(())
    /// ```
    pub fn play_in(&self, folder: impl AsRef<std::path::Path>) -> Result<Findings> {
        let (services, warnings) = (super::host::services(), findings::Warnings::default());
        let mut folder =
            crate::host::folder::Folder::prepare(folder.as_ref(), self.spec()?, None, false, &services.cancel)?;
        let found = folder.complete(None, &services, &warnings)?.ok_or_else(crate::Error::interrupted)?;
        Ok(warnings.attach(found))
    }

    /// As [`Self::play_in`], for only the standings of each variant, strongest first.
    pub fn run(&self, folder: impl AsRef<std::path::Path>) -> Result<Vec<findings::Standing>> {
        self.play_in(folder).map(|findings| findings.standings())
    }
}
