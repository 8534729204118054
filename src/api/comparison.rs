//! Comparisons that a program runs.

use std::time::Duration;

use super::findings::{self, Findings};
use super::host;
use crate::game::config::Variant;
use crate::lab::budget::Limit;
use crate::lab::spec::{Player, Size, Spec};
use crate::support::error::Result;

/// Measures rule sets against a baseline, as `draughtslab compare` does and with the same figures.
///
/// ```
/// use draughtslab::{Comparison, Variant};
///
/// let english = Variant::load("english")?;
/// let flying = english.set("kings.flying", "true")?;
/// let findings = Comparison::new(english, [flying]).players(["child"]).attribute().games(20).run()?;
/// let draws = findings.difference("english-changed", "child", "draw_rate").unwrap();
/// assert!(draws.estimate.low < draws.estimate.high);
/// assert!(findings.effect("english-changed", "kings.flying", "child", "plies").is_some());
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    baseline: Variant,
    variants: Vec<Variant>,
    levels: Option<Vec<u64>>,
    players: Vec<String>,
    attribute: bool,
    games: Option<u64>,
    budget: Option<Duration>,
    seed: u64,
}

impl Comparison {
    /// A variant with the baseline's id gets `-changed` added to it, or `-again` if its rules are the same.
    pub fn new(baseline: Variant, variants: impl IntoIterator<Item = Variant>) -> Self {
        let variants = variants.into_iter().collect();
        Self {
            baseline,
            variants,
            levels: None,
            players: Vec::new(),
            attribute: false,
            games: None,
            budget: None,
            seed: 1,
        }
    }

    /// The strengths to play at, as budgets of nodes a move. They are 200, 800 and 3,200 unless these or players are set.
    pub fn levels(self, levels: impl IntoIterator<Item = u64>) -> Self {
        Self { levels: Some(levels.into_iter().collect()), ..self }
    }

    /// Who plays: `child`, `casual`, `club`, `master`, or the path of a TOML file with one agent's keys.
    pub fn players(self, players: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { players: players.into_iter().map(Into::into).collect(), ..self }
    }

    /// Also plays the rule sets in between, and splits each difference among the switches.
    pub fn attribute(self) -> Self {
        Self { attribute: true, ..self }
    }

    /// The games for each variant and level, an even number. Unless it is set, the strongest level gets the most.
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), budget: None, ..self }
    }

    /// In place of a number of games, plays whatever settles the questions within about this much work on two cores.
    /// The work is forecast and not timed, so the figures are the same on any machine.
    pub fn budget(self, work: Duration) -> Self {
        Self { budget: Some(work), games: None, ..self }
    }

    /// The seed of the openings and of every random choice: 1 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays the games in memory, on the current rayon pool. It writes nothing.
    pub fn run(&self) -> Result<Findings> {
        let named =
            self.players.iter().map(|player| Player::load(player, &host::here())).collect::<Result<Vec<_>>>()?;
        let usual: &[u64] = if named.is_empty() { &Player::USUAL_LEVELS } else { &[] };
        let players = Player::roster(self.levels.as_deref().unwrap_or(usual), named)?;
        let mut spec = Spec::comparison(self.baseline.clone(), self.variants.clone(), players, 0)?;
        spec.seed = self.seed;
        spec.size =
            if self.budget.is_some() { Size::Adaptive } else { self.games.map_or(Ok(spec.size), Size::from_games)? };
        let spec = if self.attribute { spec.attributed()? } else { spec };
        spec.check_players()?;
        findings::play_in_memory(spec, self.budget.map(|work| Limit::Work(work.as_secs_f64())))
    }
}
