//! Alpha-beta search by iterative deepening, within a budget of depth, nodes or time. It is negamax with a
//! transposition table, late move reductions, and quiescence on captures.

mod ordering;
mod pacing;
mod selectivity;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use super::agent::{Agent, Fault};
use super::evaluator::Evaluator;
use super::handmade::MAN;
use super::info::SearchInfo;
use super::limits::{Limits, Timer};
use crate::game::board::{KingRun, Position, Word};
use crate::game::engine::{Engine, Mode, Move, MoveList, Steps, fast};
use crate::game::history::{Counters, History, Outcome, winner_on_material};
use crate::game::rules::Rules;
use crate::players::endgame::Tables;
use crate::support::error::Result;
use crate::support::rng::Rng;
use crate::support::services::Services;
use ordering::{HistoryTable, MovePicker};
use pacing::{MOST_OVERRUN, Pacing};
use selectivity::Selectivity;
use table::{Bound, Entry, TranspositionTable};

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct SearchResult {
    /// The best move's index.
    pub best: usize,
    /// For the side to move, in the units of its evaluation.
    pub score: i32,
    /// That of the last iteration that was finished.
    pub depth: u32,
    pub nodes: u64,
}

impl SearchResult {
    /// Whether the search has proved a win for either side.
    pub fn is_proof(self) -> bool {
        self.score.abs() >= DECIDED
    }
}

/// The searcher, with what it keeps from move to move.
pub struct AlphaBeta<W> {
    evaluator: Evaluator<W>,
    limits: Limits,
    timer: Option<Timer>,
    /// Whether its nodes are a mean over its moves, and not a limit on each.
    is_paced: bool,
    tables: Option<Arc<Tables>>,
    services: Services,
    rng: Rng,
    table: TranspositionTable,
    history_table: HistoryTable,
    moves: MoveList<W>,
    info: SearchInfo,
    /// What its evaluation gives for a man, once it has reported a score.
    man: Option<i32>,
}

impl<W: Word> AlphaBeta<W> {
    pub fn new(evaluator: Evaluator<W>, limits: Limits, rng: Rng, services: &Services) -> Self {
        let table = TranspositionTable::new(limits.expected_nodes());
        Self {
            evaluator,
            limits,
            timer: limits.clock.map(Timer::new),
            is_paced: false,
            tables: None,
            services: services.clone(),
            rng,
            table,
            history_table: HistoryTable::new(),
            moves: MoveList::default(),
            info: SearchInfo::default(),
            man: None,
        }
    }

    pub fn with_tables(self, tables: Option<Arc<Tables>>) -> Self {
        Self { tables, ..self }
    }

    pub fn paced(self) -> Self {
        Self { is_paced: true, ..self }
    }

    /// The clock, if the search paces itself by it. Pacing is tuned to the short iterations of a search that prunes.
    fn paced_timer(&self) -> Option<Timer> {
        self.timer.filter(|_| self.evaluator.has_network())
    }

    /// Searches `moves`, which is not empty.
    pub fn analyse(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<SearchResult> {
        // The first of equal moves is kept, so the shuffle is the tie-break.
        let mut order: Vec<usize> = (0..moves.len()).collect();
        self.rng.shuffle(&mut order);
        let (mut score, depth_limit) = (0, self.limits.depth.unwrap_or(Limits::MAX_DEPTH) as i32);
        let (began, mut pacing) = (self.timer.map(|_| self.services.now()), Pacing::default());
        let mut search = Search::new(self, engine, history);
        let (aspiration, mut finished) = (search.selectivity.aspiration(), 0);
        for depth in 1..=depth_limit {
            let (low, high) = (score - aspiration, score + aspiration);
            let expected = (depth >= 4)
                .then(|| search.root(moves, &mut order, depth, low, high))
                .flatten()
                .filter(|&found| found < high);
            score = expected.or_else(|| search.root(moves, &mut order, depth, -WON - 1, WON + 1)).unwrap_or(score);
            finished += u32::from(!search.stopped);
            if search.stopped || score.abs() + depth >= WON {
                break;
            }
            if search.has_spent(pacing.share_after(order[0], score), began) {
                break;
            }
        }
        let nodes = search.nodes;
        self.moves.check().map(|()| SearchResult { best: order[0], score, depth: finished, nodes })
    }
}

impl<W: Word> Agent<W> for AlphaBeta<W> {
    fn choose(
        &mut self,
        engine: &Engine<W>,
        history: &mut History<W>,
        moves: &[Move<W>],
    ) -> std::result::Result<usize, Fault> {
        let began = self.limits.is_timed().then(|| self.services.now());
        let result = (moves.len() > 1).then(|| self.analyse(engine, history, moves)).transpose()?;
        let time = began.map(|began| self.services.now() - began);
        self.timer.iter_mut().zip(time).for_each(|(timer, time)| timer.spend(time));
        let man = *self.man.get_or_insert_with(|| self.evaluator.man(engine));
        let in_hundredths = |result: SearchResult| result.score * MAN / if result.is_proof() { MAN } else { man };
        self.info = SearchInfo {
            score: result.filter(|result| result.depth > 0).map(in_hundredths),
            depth: result.map(|result| result.depth),
            nodes: result.map(|result| result.nodes),
            time,
            line: String::new(),
        };
        Ok(result.map_or(0, |result| result.best))
    }

    fn take_info(&mut self) -> SearchInfo {
        std::mem::take(&mut self.info)
    }

    fn set_limits(&mut self, limits: Limits) {
        self.table.grow_for(limits.expected_nodes());
        (self.limits, self.timer) = (limits, limits.clock.map(Timer::new));
    }
}

/// The score of a win on the board. A win in `n` plies scores `n` less.
const WON: i32 = 30_000;
/// No evaluation reaches this, and every known win does.
const DECIDED: i32 = WON - 1000;
const MAX_PLY: i32 = 120;
/// The score of repeating a position with a lead that wins on material.
const WINNING_REPETITION: i32 = 2000;
const NODES_BETWEEN_CLOCK_CHECKS: u64 = 512;

/// A position in the tree, with its distance from the root.
struct Node<W> {
    position: Position<W>,
    ply: i32,
    /// Whether it is the last position of the history. If not, no draw rule is counting.
    is_recorded: bool,
}

/// The state of one search.
struct Search<'a, W> {
    agent: &'a mut AlphaBeta<W>,
    engine: &'a Engine<W>,
    history: &'a mut History<W>,
    root_plies: usize,
    /// How many occurrences of a position draw, or 0 if no position before the root is close to that number.
    repetitions: u32,
    selectivity: Selectivity,
    countdown: Option<Countdown>,
    nodes: u64,
    most_nodes: u64,
    /// The node count at which to look at the limits again.
    checkpoint: u64,
    deadline: Option<Duration>,
    stopped: bool,
}

impl<'a, W: Word> Search<'a, W> {
    fn new(agent: &'a mut AlphaBeta<W>, engine: &'a Engine<W>, history: &'a mut History<W>) -> Self {
        let overrun = if agent.is_paced { MOST_OVERRUN.into() } else { 1 };
        let paced_time = agent.paced_timer().map(|timer| timer.most_for_a_move(MOST_OVERRUN));
        let time = paced_time.or(agent.limits.move_time(agent.timer));
        Self {
            selectivity: Selectivity::of(&agent.evaluator),
            most_nodes: agent.limits.nodes.map_or(u64::MAX, |nodes| nodes * overrun),
            deadline: time.map(|time| agent.services.now() + time),
            agent,
            engine,
            countdown: Countdown::of(engine.rules()),
            repetitions: Some(engine.rules().draw.repetitions)
                .filter(|&times| history.is_near_repetition(times))
                .unwrap_or(0),
            root_plies: history.plies(),
            history,
            nodes: 0,
            checkpoint: 0,
            stopped: false,
        }
    }

    /// Whether it has used so many `hundredths` of a budget that is a mean: paced nodes, or its share of a clock.
    fn has_spent(&self, hundredths: u32, began: Option<Duration>) -> bool {
        let AlphaBeta { limits, is_paced, services, .. } = &*self.agent;
        let is_late = |(timer, began): (Timer, Duration)| services.now() - began >= timer.budget() * hundredths / 100;
        let nodes = limits.nodes.filter(|_| *is_paced);
        nodes.is_some_and(|nodes| self.nodes >= nodes * u64::from(hundredths) / 100)
            || self.agent.paced_timer().zip(began).is_some_and(is_late)
    }

    /// Searches `moves` in `order`, and moves the best to the front. Returns its score, unless no move
    /// beat `low` before the budget ran out. It stops at the first that reaches `high`.
    fn root(&mut self, moves: &[Move<W>], order: &mut [usize], depth: i32, low: i32, high: i32) -> Option<i32> {
        fast!(self.engine, W, |mode| {
            let (root, mut best) = (Node { position: *self.history.position(), ply: 0, is_recorded: true }, None);
            for tried in 0..order.len() {
                let alpha = best.unwrap_or(low);
                let score = self.try_move(mode, &root, moves[order[tried]], tried, depth, [alpha, high]);
                if self.stopped {
                    break;
                }
                if score > alpha {
                    best = Some(score);
                    order[..=tried].rotate_right(1);
                    if score >= high {
                        break;
                    }
                }
            }
            best
        })
    }

    /// The score of `mv` for the side that plays it, after `tried` others. A late move is expected to
    /// fail, so it gets a narrow window and less depth, and the full search only if it does not.
    #[inline(always)]
    fn try_move<M: Mode>(
        &mut self,
        mode: M,
        parent: &Node<W>,
        mv: Move<W>,
        tried: usize,
        depth: i32,
        window: [i32; 2],
    ) -> i32 {
        let ([alpha, beta], plies) = (window, self.history.plies());
        let position = self.engine.play_in(mode, &parent.position, &mv);
        let is_recorded = self.history.explore(self.engine, &parent.position, &mv, position);
        let child = Node { position, ply: parent.ply + 1, is_recorded };
        let reduction = if mv.taken.is_empty() { self.selectivity.reduction(depth, tried) } else { 0 };
        let mut score = alpha + 1;
        if reduction > 0 {
            score = -self.score(mode, &child, depth - 1 - reduction, -alpha - 1, -alpha);
        }
        if score > alpha {
            score = -self.score(mode, &child, depth - 1, -beta, -alpha);
        }
        self.history.retreat(plies);
        score
    }

    /// The score of `node` for its side to move.
    #[inline(always)]
    fn score<M: Mode>(&mut self, mode: M, node: &Node<W>, depth: i32, alpha: i32, beta: i32) -> i32 {
        if self.nodes >= self.checkpoint && self.must_stop() {
            return 0;
        }
        self.nodes += 1;
        if depth <= 0 {
            mode.call(
                self,
                node,
                (alpha, beta),
                #[inline(always)]
                |search, node, (alpha, beta)| search.quiesce(mode, node, alpha, beta),
            )
        } else {
            mode.call(
                self,
                node,
                (depth, alpha, beta),
                #[inline(always)]
                |search, node, (depth, alpha, beta)| search.visit(mode, node, depth, alpha, beta),
            )
        }
    }

    #[cold]
    fn must_stop(&mut self) -> bool {
        self.stopped = self.nodes >= self.most_nodes
            || self.agent.moves.overflowed()
            || self.agent.services.cancel.is_requested()
            || self.deadline.is_some_and(|deadline| self.agent.services.now() >= deadline);
        if !self.stopped {
            self.checkpoint = self.most_nodes.min(self.nodes + NODES_BETWEEN_CLOCK_CHECKS);
        }
        self.stopped
    }

    #[inline(always)]
    fn visit<M: Mode>(&mut self, mode: M, node: &Node<W>, depth: i32, alpha: i32, beta: i32) -> i32 {
        if let Some(score) = self.known_score(node) {
            return score;
        }
        let (position, start) = (&node.position, self.agent.moves.len());
        // The table is read while the moves are generated.
        let key = self.key(mode, position, depth);
        self.agent.table.prefetch(key);
        let steps = self.engine.generate_up_to_steps(mode, position, &mut self.agent.moves);
        let count = self.agent.moves.len() - start + steps.count();
        let score = if let Some(score) = self.final_score(mode, node, count > 0) {
            score
        } else if count == 1 {
            if steps.any() {
                self.engine.list_steps(position, &steps, &mut self.agent.moves);
            }
            let depth = depth + self.selectivity.forced_extension();
            self.try_move(mode, node, self.agent.moves[start], 0, depth, [alpha, beta])
        } else {
            self.expand(mode, node, key, (start, steps, count), depth, [alpha, beta])
        };
        self.agent.moves.truncate(start);
        score
    }

    /// The table key of the position. A draw counter or a king's run is part of it only near its
    /// limit, so that a limit which is far off leaves the search as it is without one. Under a
    /// countdown every score depends on the counter.
    #[inline(always)]
    fn key<M: Mode>(&self, _: M, position: &Position<W>, depth: i32) -> u64 {
        /// How far past the nominal depth a stored line may reach.
        const MARGIN: u32 = 12;
        let (left, reach) = (self.history.counters().plies_left(), depth as u32 + MARGIN);
        let if_near = |run: KingRun| {
            let moves_left = self.engine.rules().kings.max_run.saturating_sub(run.length.into());
            if 2 * moves_left <= reach { run } else { KingRun::default() }
        };
        let key = match M::USUAL || self.engine.rules().kings.max_run == 0 {
            true => position.repetition_key(),
            false => {
                Position { own_run: if_near(position.own_run), enemy_run: if_near(position.enemy_run), ..*position }
                    .key()
            }
        };
        if left <= reach || self.countdown.is_some() { u64::from(left).hashed(key) } else { key }
    }

    /// Searches the listed moves from `start` on and the `steps`, which are `count` in all, to `depth`.
    #[inline(always)]
    fn expand<M: Mode>(
        &mut self,
        mode: M,
        node: &Node<W>,
        key: u64,
        (start, steps, count): (usize, Steps<W, M>, usize),
        depth: i32,
        [alpha, beta]: [i32; 2],
    ) -> i32 {
        let ply = node.ply;
        let stored = self.agent.table.get(key);
        if let Some(entry) = stored.filter(|entry| i32::from(entry.depth) >= depth) {
            let score = shifted_by(entry.score.into(), -ply);
            match entry.bound {
                Bound::Exact => return score,
                Bound::Lower if score >= beta => return score,
                Bound::Upper if score <= alpha => return score,
                _ => {}
            }
        }
        let may_prune = beta - alpha == 1 && beta.abs() < DECIDED;
        if may_prune
            && let Some(margin) = self.selectivity.futility_margin(depth)
            && steps.any()
            && self.agent.moves[start..].iter().all(|mv| mv.taken.is_empty())
        {
            let least = self.evaluate_apart(mode, &node.position) - margin;
            // The evaluation cannot be trusted while the opponent threatens a capture.
            if least >= beta && self.engine.is_calm(mode, &node.position.passed()) {
                return least;
            }
        }
        let depth = if stored.is_some() { depth } else { depth - self.selectivity.unknown_node_reduction(depth) };
        if may_prune && let Some((shallow, margin)) = self.selectivity.probcut(depth) {
            let found = self.score(mode, node, shallow, beta + margin - 1, beta + margin);
            if found >= beta + margin {
                return if found >= DECIDED { found } else { found - margin };
            }
        }
        let (mut picker, hash_move) =
            (MovePicker::new(start, &self.agent.moves, steps), stored.map(|entry| entry.best.into()));
        picker.rank(self.engine, &node.position, &self.agent.history_table, &mut self.agent.moves, count, hash_move);
        let (mut best, mut best_place) = (-WON - 1, 0);
        for tried in 0..count {
            let place = picker.next(tried);
            let mv = picker.move_at(place, &self.agent.moves);
            let score = self.try_move(mode, node, mv, tried, depth, [alpha.max(best), beta]);
            if self.stopped {
                break;
            }
            if tried == 0 || score > best.max(alpha) {
                best_place = place;
            }
            best = best.max(score);
            if best >= beta {
                let (history_table, bonus) = (&mut self.agent.history_table, self.selectivity.history_bonus(depth));
                for turn in 0..tried {
                    history_table.update(&picker.move_at(picker.place_after(turn), &self.agent.moves), false, bonus);
                }
                history_table.update(&mv, true, bonus);
                break;
            }
        }
        if !self.stopped {
            let bound = if best >= beta {
                Bound::Lower
            } else if best > alpha {
                Bound::Exact
            } else {
                Bound::Upper
            };
            let entry =
                Entry { score: shifted_by(best, ply) as i16, depth: depth as u8, bound, best: best_place as u8 };
            self.agent.table.put(key, entry);
        }
        best
    }

    /// Past the horizon: plays out the captures and huffs, and evaluates once there are none.
    #[inline(always)]
    fn quiesce<M: Mode>(&mut self, mode: M, node: &Node<W>, alpha: i32, beta: i32) -> i32 {
        if let Some(score) = self.known_score(node) {
            return score;
        }
        let (engine, position, start) = (self.engine, &node.position, self.agent.moves.len());
        let Some(choices) = engine.choices_unless_calm(mode, position, &mut self.agent.moves) else {
            return if self.is_drawn(node) { self.drawn_score(node) } else { self.evaluate(mode, position) };
        };
        let listed = start..self.agent.moves.len();
        if let Some(score) = self.final_score(mode, node, choices.any() || !listed.is_empty()) {
            self.agent.moves.truncate(start);
            return score;
        }
        let is_safe_step = |mv: &Move<W>| (mv.taken | mv.marks).is_empty();
        let may_stand_pat =
            !M::PLAIN && (choices.has_safe_step() || self.agent.moves[start..].iter().any(is_safe_step));
        let mut best = if may_stand_pat { self.evaluate_apart(mode, position) } else { -WON };
        for index in listed {
            let mv = self.agent.moves[index];
            if alpha.max(best) >= beta {
                break;
            } else if mv.taken.any() && mv.marks.is_empty() {
                best = best.max(self.try_move(mode, node, mv, 0, 0, [alpha.max(best), beta]));
            }
        }
        self.agent.moves.truncate(start);
        for (direction, to) in choices.captures(mode).ends() {
            if alpha.max(best) >= beta {
                break;
            }
            let mv = engine.jump(mode, position, &choices, direction, to);
            best = best.max(self.try_move(mode, node, mv, 0, 0, [alpha.max(best), beta]));
        }
        best
    }

    /// The score by the endgame tables, unless a draw rule might come first.
    #[inline(always)]
    fn known_score(&self, node: &Node<W>) -> Option<i32> {
        let tables = self.agent.tables.as_ref().filter(|tables| node.position.occupied().count() <= tables.pieces)?;
        let value = tables.probe(self.engine.rules(), &node.position)?;
        let plies = node.ply + i32::from(value.plies());
        let is_in_reach = u32::from(value.plies()) <= self.history.counters().plies_left() && !self.is_drawn(node);
        is_in_reach.then(|| value.score().signum() * (WON - plies).max(DECIDED))
    }

    /// The score of a node whose moves have been generated, if its line ends there.
    #[inline(always)]
    fn final_score<M: Mode>(&mut self, mode: M, node: &Node<W>, has_moves: bool) -> Option<i32> {
        if self.agent.moves.overflowed() {
            self.checkpoint = 0;
        }
        if !has_moves {
            let outcome = Outcome::without_moves(self.engine.rules(), &node.position);
            Some((WON - node.ply) * outcome.sign_for(node.position.turn))
        } else if self.is_drawn(node) {
            Some(self.drawn_score(node))
        } else if node.ply >= MAX_PLY {
            Some(self.evaluate_apart(mode, &node.position))
        } else {
            None
        }
    }

    /// Evaluates through a call, for the rarer call sites, where inlining is not worth the code size.
    #[inline(always)]
    fn evaluate_apart<M: Mode>(&mut self, mode: M, position: &Position<W>) -> i32 {
        mode.call(
            self,
            position,
            (),
            #[inline(always)]
            |search, position, ()| search.evaluate(mode, position),
        )
    }

    #[inline(always)]
    fn evaluate<M: Mode>(&mut self, mode: M, position: &Position<W>) -> i32 {
        let mut score = self.agent.evaluator.score(mode.cpu(), self.engine, position);
        if let Some(countdown) = self.countdown {
            score += countdown.bonus(self.engine.rules(), position, self.history.counters().plies_left());
        }
        score.clamp(1 - DECIDED, DECIDED - 1)
    }

    /// The score of a node that [`Self::is_drawn`], which a lead in material may win.
    #[inline(always)]
    fn drawn_score(&self, node: &Node<W>) -> i32 {
        let (rules, position) = (self.engine.rules(), &node.position);
        let Some(winner) = winner_on_material(rules, position) else { return 0 };
        let counters = self.history.counters();
        let is_ruled = counters.plies_left() == 0 || self.history.has_recurred(self.repetitions, usize::MAX);
        let repeating_ends = rules.draw.repetitions > 0 || self.countdown.is_some();
        // A repetition score depends on the path, so it must not count as a proven win (the graph-history problem).
        let score = if is_ruled { WON - node.ply } else { i32::from(repeating_ends) * WINNING_REPETITION };
        if winner == position.turn { score } else { -score }
    }

    /// Whether a rule draws the game here, or the search has repeated a position. Even where repetition
    /// is not a draw, a player can go on repeating until some other rule ends the game.
    #[inline(always)]
    fn is_drawn(&self, node: &Node<W>) -> bool {
        let has_recurred = || self.history.has_recurred(self.repetitions, self.root_plies);
        node.is_recorded && (self.history.counters().plies_left() == 0 || has_recurred())
    }
}

/// The table counts a win's distance from its own node, and the search from the root. This converts between them.
#[inline(always)]
fn shifted_by(score: i32, plies: i32) -> i32 {
    if score.abs() >= DECIDED { score + score.signum() * plies } else { score }
}

/// What a winning lead is worth over and above its material, as the count starts and as it ends.
const BONUS_AT_START: i32 = MAN / 2;
const BONUS_AT_END: i32 = 5 * MAN;

/// What `draw.material_lead` adds to an evaluation. The counter runs out far beyond a search's
/// horizon, so the side that is ahead would otherwise see no reason to run it down.
#[derive(Clone, Copy)]
struct Countdown {
    /// The plies of the longest count.
    plies: u32,
}

impl Countdown {
    /// Nothing unless a counter can decide a game on material.
    fn of(rules: &Rules) -> Option<Self> {
        Counters::longest_allowance(rules).filter(|_| rules.draw.material_lead > 0).map(|plies| Self { plies })
    }

    /// For the side to move.
    #[inline(always)]
    fn bonus<W: Word>(self, rules: &Rules, position: &Position<W>, plies_left: u32) -> i32 {
        let Some(leader) = winner_on_material(rules, position) else { return 0 };
        let gone = self.plies.saturating_sub(plies_left) as i32;
        let bonus = BONUS_AT_START + (BONUS_AT_END - BONUS_AT_START) * gone / self.plies as i32;
        if leader == position.turn { bonus } else { -bonus }
    }
}
