//! Where the games of one variant get their openings.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use crate::game::board::Word;
use crate::game::engine::Engine;
use crate::lab::openings::{Generated, Judging, Opener, Opening, book};
use crate::lab::plan::{Fixture, Plan, Seats};
use crate::players::agents::AgentSpec;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::counted;

pub enum Supply<W> {
    Book(Vec<Opening<W>>),
    /// The list for all, and then the one for two agents that do not look ahead, if that is another.
    Generated(Generated, Option<Generated>),
    /// Each game draws its own. By the agent's index in the plan.
    Openers(HashMap<usize, Opener<W>>),
}

/// The opening of one game.
pub struct Supplied<'a, W: Clone> {
    /// From 0.
    pub number: u64,
    pub opening: Cow<'a, Opening<W>>,
    /// See `Record::opening_choices`.
    pub choices: Option<u32>,
}

impl<W: Word> Supply<W> {
    /// Up to `wanted` openings of `variant`, for those `agents` that have games to play.
    pub fn new(
        plan: &Plan,
        variant: usize,
        engine: &Engine<W>,
        agents: &BTreeMap<usize, AgentSpec>,
        wanted: u64,
        cancel: &Cancel,
    ) -> Result<Self> {
        if plan.opens_from_the_real_start() {
            let opener = |(&index, agent): (&usize, &AgentSpec)| Ok((index, Opener::new(agent, engine)?));
            return agents.iter().map(opener).collect::<Result<_>>().map(Self::Openers);
        }
        if let Some(book) = plan.books.get(variant) {
            let lines = book.iter().take(wanted as usize);
            return lines.map(|line| book::parse(engine, line)).collect::<Result<_>>().map(Self::Book);
        }
        let seed = Seed(plan.seed).named("openings").named(&plan.variants[variant].id);
        let generate = |judging| Generated::new(engine, plan.opening_plies, wanted as usize, seed, judging, cancel);
        Ok(if !plan.has_quick_openings() {
            Self::Generated(generate(Judging::Thorough)?, None)
        } else if agents.values().any(AgentSpec::looks_ahead) {
            Self::Generated(generate(Judging::Thorough)?, Some(generate(Judging::Quick)?))
        } else {
            Self::Generated(generate(Judging::Quick)?, None)
        })
    }

    /// How it falls short of `wanted` openings, if it does.
    pub fn shortfall(&self, plan: &Plan, wanted: u64) -> Option<String> {
        let (found, advice) = match self {
            Self::Openers(_) => return None,
            Self::Generated(list, _) if list.plies < plan.opening_plies => {
                return Some(format!("has no even opening longer than {} plies", list.plies));
            }
            Self::Generated(list, _) => (list.count() as u64, ": raise opening_plies for more"),
            Self::Book(lines) => (lines.len() as u64, ""),
        };
        let needed = counted(wanted, if plan.seats == Seats::Fixed { "game" } else { "pair" });
        (found < wanted).then(|| format!("has {} for {needed}, so they repeat{advice}", counted(found, "opening")))
    }

    pub fn opening(&self, plan: &Plan, engine: &Engine<W>, fixture: &Fixture) -> Result<Supplied<'_, W>> {
        Ok(match self {
            Self::Book(lines) => {
                let number = fixture.opening % lines.len() as u64;
                Supplied { number, opening: Cow::Borrowed(&lines[number as usize]), choices: None }
            }
            Self::Generated(for_all, quick) => {
                let list = quick.as_ref().filter(|_| !plan.looks_ahead(fixture.agents)).unwrap_or(for_all);
                let number = fixture.opening % list.count() as u64;
                Supplied { number, opening: Cow::Owned(list.opening(engine, number as usize)?), choices: None }
            }
            Self::Openers(openers) => {
                let seed = fixture.opening_seed.unwrap_or(fixture.seed);
                let (opening, choices) = openers[&fixture.agents[0]].open(engine, plan.opening_plies, seed)?;
                Supplied { number: fixture.opening, opening: Cow::Owned(opening), choices: Some(choices) }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Source;
    use crate::support::filesystem::FilePath;

    #[test]
    fn only_pairings_with_no_search_get_quick_openings_and_only_late() {
        let file = "variants = ['english']\ngames = 10400\nopening_plies = 8\n\
                    agents = [{ kind = 'random' }, { kind = 'greedy' }, { kind = 'mcts' }]";
        let plan = Plan::from_source("", &Source::text("", file), &FilePath::default(), &[], &[]).unwrap();
        let (engine, agents) = (Engine::<u64>::new(&plan.variants[0].rules), (0..).zip(plan.agents.clone()).collect());
        let supply = Supply::new(&plan, 0, &engine, &agents, 5200, &Cancel::default()).unwrap();
        let Supply::Generated(thorough, Some(quick)) = &supply else { panic!("there is only one list") };
        let first = plan.fixtures().game(&plan, 1);
        for (opening, is_shared) in [(0, true), (4999, true), (5199, false)] {
            let given = [[0, 2], [0, 1]].map(|agents| {
                supply.opening(&plan, &engine, &Fixture { agents, opening, ..first }).unwrap().opening.moves.clone()
            });
            assert_eq!(given, [thorough, quick].map(|list| list.opening(&engine, opening as usize).unwrap().moves));
            assert_eq!(given[0] == given[1], is_shared);
        }
    }
}
