//! For each rule that differs, a position from the games in which the best move depends on that rule.
//!
//! A short search screens the positions where the rule came into play, and a deep one checks the simplest that pass.

use std::collections::HashSet;

use itertools::Itertools;

use crate::game::board::{KingRun, Position, Square, Wide, Word, with_word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::game::rules::Rules;
use crate::lab::aggregate::{Activity, replay, trials};
use crate::lab::record::Record;
use crate::lab::spec::Spec;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, MAN, Terms};
use crate::players::review::{self, Reason};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;

/// A report has examples for so many rules, which bounds its time.
const MOST_EXAMPLES: usize = 24;
const MOST_SCREENED: usize = 240;
const MOST_CHECKED: usize = 4;
const SCREENING_NODES: u64 = 1000;
const CHECKING_NODES: u64 = 200_000;
/// One move is clearly better than another by this much.
const CLEAR: i32 = MAN * 2 / 3;
const HOPELESS: i32 = -2 * MAN;

#[derive(Clone, Debug)]
pub struct Example {
    pub variant: String,
    pub switch: &'static str,
    pub position: Position<Wide>,
    /// Under the variant, and then with the switch as the baseline has it.
    pub solutions: [Solution; 2],
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub mv: Move<Wide>,
    pub text: String,
    /// The squares that the piece stops on, from its own.
    pub route: Vec<Square>,
    pub reason: Reason,
}

pub fn find(spec: &Spec, activity: &[Activity], services: &Services) -> Result<Vec<Example>> {
    let mut searches = Vec::new();
    for (index, variant) in spec.variants.iter().enumerate().skip(1).filter(|_| !activity.is_empty()) {
        for trial in trials(spec, index) {
            let own = activity.iter().filter(|found| found.variant == variant.id && found.switch == trial.switch);
            let games: Vec<&Record> = own.flat_map(|found| &found.touched).collect();
            searches.extend((!games.is_empty()).then_some((variant, trial, games)));
        }
    }
    searches.truncate(MOST_EXAMPLES);
    let found = parallel::map(&searches, |(variant, trial, games)| {
        let rules = [&*variant.rules, &*trial.rules.rules];
        let found = with_word!(variant.rules.geometry(), W => Finder::<W>::new(rules, services).example(games))?;
        let example =
            |(position, solutions)| Example { variant: variant.id.clone(), switch: trial.switch, position, solutions };
        Ok(found.map(example))
    })?;
    Ok(found.into_iter().flatten().collect())
}

/// Two rule sets may mark the same move for a huff, or give a man back for it, in different ways.
fn is_same<W: Word>(a: &Move<W>, b: &Move<W>) -> bool {
    (a.from, a.to, a.taken) == (b.from, b.to, b.taken)
}

/// The best move under each of two rule sets, where each is illegal or clearly worse under the other.
struct Disagreement<W> {
    best: [Move<W>; 2],
    /// Under how many of the two another move is about as good as the best, and one more if the mover is lost anyway.
    weaknesses: usize,
}

struct Finder<'a, W> {
    engines: [Engine<W>; 2],
    services: &'a Services,
}

impl<'a, W: Word> Finder<'a, W> {
    fn new(rules: [&Rules; 2], services: &'a Services) -> Self {
        Self { engines: rules.map(Engine::new), services }
    }

    fn example(&self, games: &[&Record]) -> Result<Option<(Position<Wide>, [Solution; 2])>> {
        let screen = |position| Some((self.disagreement(position, SCREENING_NODES)?.weaknesses, position));
        let mut promising: Vec<(usize, Position<W>)> = self.candidates(games)?.into_iter().filter_map(screen).collect();
        promising.sort_by_key(|&(weaknesses, _)| weaknesses);
        let mut checked: Vec<(Position<W>, Disagreement<W>)> = Vec::new();
        for (weaknesses, position) in promising.into_iter().take(MOST_CHECKED) {
            if checked.iter().any(|(_, found)| found.weaknesses <= weaknesses) {
                break;
            }
            checked.extend(self.disagreement(position, CHECKING_NODES).map(|found| (position, found)));
        }
        self.services.cancel.check()?;
        let Some((position, found)) = checked.into_iter().min_by_key(|(_, found)| found.weaknesses) else {
            return Ok(None);
        };
        Ok(Some((position.cast(), [self.solution(position, found.best, 0)?, self.solution(position, found.best, 1)?])))
    }

    /// Where the legal moves differ, and the ply before. If they never do, the rule decides how a game ends, and so
    /// any position with few pieces may show it. The simplest come first.
    fn candidates(&self, games: &[&Record]) -> Result<Vec<Position<W>>> {
        const FEW_PIECES: u32 = 6;
        /// Many positions of one game are much alike.
        const MOST_FROM_A_GAME: usize = 8;
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for record in games {
            let history = replay(&self.engines[0], record, |_, _, _| Ok(()))?;
            let positions = (0..history.plies()).map(|ply| self.stateless(history.position_at(ply))).collect_vec();
            let differs = |position: &Position<W>| self.legal(0, *position) != self.legal(1, *position);
            let around = positions.windows(2).filter(|pair| pair[1].as_ref().is_some_and(differs));
            let mut own: Vec<Position<W>> = around.flatten().flatten().copied().collect();
            if own.is_empty() {
                own.extend(positions.iter().flatten().filter(|position| position.occupied().count() <= FEW_PIECES));
                own.dedup_by_key(|position| (position.occupied().count(), position.kings.count(), position.turn));
            }
            let is_new = |position: &&Position<W>| seen.insert((position.own, position.enemy, position.kings));
            found.extend(own.iter().rev().filter(is_new).take(MOST_FROM_A_GAME));
        }
        found.sort_by_key(|position: &Position<W>| position.occupied().count());
        let spacing = found.len().div_ceil(MOST_SCREENED).max(1);
        Ok(found.into_iter().step_by(spacing).collect())
    }

    /// `position` as a diagram shows it, unless a huff is on offer that one of the rule sets does not know.
    fn stateless(&self, position: &Position<W>) -> Option<Position<W>> {
        let knows_marks = self.engines.iter().all(|engine| engine.rules().capture.huffing);
        let without_runs = Position { own_run: KingRun::default(), enemy_run: KingRun::default(), ..*position };
        (knows_marks || position.marks.is_empty()).then_some(without_runs)
    }

    /// Under the rules at index `rules`, sorted. None if the game is over there, or they are too many to list.
    fn legal(&self, rules: usize, position: Position<W>) -> Vec<Move<W>> {
        let (engine, mut moves) = (&self.engines[rules], MoveList::default());
        match History::new(engine, position).options(engine, &mut moves) {
            Ok(None) => moves.iter().copied().sorted().collect(),
            _ => Vec::new(),
        }
    }

    /// The best of `moves` and its score. Nothing if there are none, or the search meets too many captures to list.
    fn best(&self, rules: usize, position: Position<W>, moves: &[Move<W>], nodes: u64) -> Option<(Move<W>, i32)> {
        let engine = Some(&self.engines[rules]).filter(|_| !moves.is_empty())?;
        let evaluator = Evaluator::new(engine, &Terms::default());
        let mut searcher = AlphaBeta::new(evaluator, Limits::nodes(nodes), Seed(1).rng(), self.services);
        let result = searcher.analyse(engine, &mut History::new(engine, position), moves).ok()?;
        Some((moves[result.best], result.score))
    }

    fn disagreement(&self, position: Position<W>, nodes: u64) -> Option<Disagreement<W>> {
        let legal = [0, 1].map(|rules| self.legal(rules, position));
        let best = [self.best(0, position, &legal[0], nodes)?, self.best(1, position, &legal[1], nodes)?];
        if is_same(&best[0].0, &best[1].0) {
            return None;
        }
        let rivals = |rules: usize, is_rival: &dyn Fn(&Move<W>) -> bool| {
            let moves = legal[rules].iter().copied().filter(is_rival).collect_vec();
            self.best(rules, position, &moves, nodes).is_some_and(|(_, score)| score > best[rules].1 - CLEAR)
        };
        if (0..2).any(|rules| rivals(rules, &|mv| is_same(mv, &best[1 - rules].0))) {
            return None;
        }
        let close_calls = (0..2).filter(|&rules| rivals(rules, &|mv| !is_same(mv, &best[rules].0))).count();
        let is_hopeless = best.iter().all(|&(_, score)| score <= HOPELESS);
        Some(Disagreement { best: best.map(|(mv, _)| mv), weaknesses: close_calls + usize::from(is_hopeless) })
    }

    fn solution(&self, position: Position<W>, best: [Move<W>; 2], rules: usize) -> Result<Solution> {
        let (engine, legal, mv) = (&self.engines[rules], self.legal(rules, position), best[rules]);
        let advice = review::justify(engine, &History::new(engine, position), &legal, mv, self.services)?;
        Ok(Solution { mv: mv.cast(), text: advice.mv, route: engine.route(&position, &mv), reason: advice.reason })
    }
}
