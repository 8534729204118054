//! A comparison as a user asks for it, and the plan that answers it.

use super::design::{Level, Pace, Strides, Study};
use crate::game::config::Variant;
use crate::lab::plan::{Length, Plan};
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::text::listed;

/// At the usual size, a player with a larger budget than this plays fewer games.
const AFFORDABLE_NODES: u64 = 12_000;

#[derive(Clone, Debug)]
pub struct Comparison {
    pub baseline: Variant,
    pub subjects: Vec<Variant>,
    /// Budgets of nodes.
    pub levels: Vec<u64>,
    pub players: Vec<Level>,
    /// Of self-play, for each variant and level. With none, the levels get what they need most.
    pub games: Option<u64>,
    pub seed: u64,
    pub attribute: bool,
    /// The games of self-play from which each rule set learns its evaluation, if it does.
    pub training_games: Option<u64>,
    pub replicates: u32,
    pub pace: Pace,
    /// The pieces of the exact endings to compare. 0 for none.
    pub endgames: u32,
}

impl Comparison {
    pub fn new(baseline: Variant, subjects: Vec<Variant>) -> Self {
        Self {
            baseline,
            subjects,
            levels: Study::LEVELS.into(),
            players: Vec::new(),
            games: None,
            seed: 1,
            attribute: false,
            training_games: None,
            replicates: Study::REPLICATES,
            pace: Pace::default(),
            endgames: 0,
        }
    }

    pub fn plan(&self) -> Result<Plan> {
        let variants = self.variants()?;
        let name = format!("{} against {}", listed(variants[1..].iter().map(Variant::id), "and"), variants[0].id);
        let Self { training_games, replicates, pace, endgames, .. } = *self;
        let mut study = Study::new(&self.levels, self.players.clone(), self.subjects.len())?;
        study = Study { training_games, replicates, pace, endgames, is_usual_size: self.games.is_none(), ..study };
        if study.is_usual_size {
            (0..study.levels.len()).for_each(|level| study.levels[level].strides = usual_strides(&study, level));
        }
        let length = self.games.map_or(Ok(Length::Pairs(Study::USUAL_ROUNDS)), Length::from_games)?;
        let plan = Plan::comparison(name, variants, study, length, self.seed);
        let plan = if self.attribute { plan.attributed()? } else { plan };
        plan.check_size().and_then(|()| plan.check_players()).map(|()| plan)
    }

    /// The baseline and then the subjects, each under an id of its own.
    fn variants(&self) -> Result<Vec<Variant>> {
        let mut variants = vec![self.baseline.clone()];
        for mut subject in self.subjects.iter().cloned() {
            if subject.id == self.baseline.id {
                subject.id.push_str(if subject.rules == self.baseline.rules { "-again" } else { "-changed" });
            }
            if variants.iter().any(|other| other.id == subject.id) {
                return Err(Error::input(format!("two variants are named `{}`", subject.id))
                    .help("list each once, or rename a file"));
            }
            variants.push(subject);
        }
        Ok(variants)
    }
}

/// Most games go to the self-play of those whom the answers describe.
fn usual_strides(study: &Study, level: usize) -> Strides {
    let Level { nodes, agent, .. } = &study.levels[level];
    let budget = named::searcher(agent).and_then(|searcher| searcher.limits.nodes).unwrap_or(1);
    let whole = budget.div_ceil(AFFORDABLE_NODES).min(4).next_power_of_two();
    match (nodes, study.is_headline(level)) {
        (None, _) => Strides { whole, skill: 2 * whole },
        (Some(_), true) => Strides { whole, skill: 16 },
        (Some(_), false) => Strides { whole: 8, skill: 16 },
    }
}
