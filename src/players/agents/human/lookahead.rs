//! What a person sees of the play after a move.

use std::sync::Arc;

use crate::game::board::{Position, Side, Square, Word};
use crate::game::engine::{Engine, General, Mode, Move, MoveList, fast};
use crate::game::history::Outcome;
use crate::players::agents::evaluator::Evaluator;
use crate::players::agents::handmade::MAN;
use crate::players::endgame::{Tables, Value};
use crate::players::solver::{Judge, table_score};
use crate::support::error::Result;

pub const MAX_DEPTH: u32 = 5;
const WON: i32 = 30_000;
/// Beyond any score.
pub const INFINITY: i32 = 2 * WON;
/// By depth, the most positions that it looks at for one move, however many captures a board offers.
const MAX_NODES: [u32; MAX_DEPTH as usize + 1] = [0, 500, 1500, 5000, 15_000, 40_000];

/// A capture by its first jump, with the easiest to see first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Capture {
    Plain,
    /// By a man.
    Backward,
    /// By a flying king, from afar.
    Distant,
}

impl Capture {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Backward, Self::Distant];

    /// `None` for a move that takes nothing. A huff is plain to see.
    pub fn of<W: Word>(engine: &Engine<W>, position: &Position<W>, mv: &Move<W>) -> Option<Self> {
        let geometry = engine.geometry();
        let (column, row) = geometry.cell(mv.from);
        let distance =
            |victim: &u8| (geometry.cell(*victim).0 - column).abs().max((geometry.cell(*victim).1 - row).abs());
        let Some(nearest) = mv.taken.squares().min_by_key(distance) else { return mv.huffed.map(|_| Self::Plain) };
        let is_backward = geometry.rank(nearest, position.turn) < geometry.rank(mv.from, position.turn);
        Some(match position.kings.has(mv.from) {
            true if distance(&nearest) > 1 => Self::Distant,
            false if is_backward => Self::Backward,
            _ => Self::Plain,
        })
    }
}

/// A plain alpha-beta search, whose depth counts quiet plies: an exchange is always followed to its end.
/// Its scores are in hundredths of a man, for the side that has just moved.
pub struct Lookahead<W> {
    evaluator: Evaluator<W>,
    /// What the evaluator gives for a man.
    man: i32,
    nodes_left: u32,
    /// For each depth, the squares of the last move that refuted a line. It is tried first (the killer heuristic).
    killers: [[Square; 2]; MAX_DEPTH as usize],
    moves: MoveList<W>,
    /// Only the solver has these.
    tables: Option<Arc<Tables>>,
    /// What a draw in them is worth to White.
    draw: i32,
}

impl<W: Word> Lookahead<W> {
    pub fn new(engine: &Engine<W>, mut evaluator: Evaluator<W>) -> Self {
        let (killers, moves) = Default::default();
        Self { man: evaluator.man(engine), evaluator, nodes_left: 0, killers, moves, tables: None, draw: 0 }
    }

    pub fn with_tables(self, tables: Option<Arc<Tables>>) -> Self {
        Self { tables, ..self }
    }

    /// The easiest to see of the captures that the opponent has in `next`.
    pub fn threat(&mut self, engine: &Engine<W>, next: &Position<W>) -> Option<Capture> {
        if engine.is_calm(General, next) {
            return None;
        }
        engine.generate(next, &mut self.moves);
        let threat =
            self.moves.iter().filter(|mv| mv.marks.is_empty()).filter_map(|mv| Capture::of(engine, next, mv)).min();
        self.moves.truncate(0);
        threat
    }

    /// What `next` seems worth to a player who looks `depth` plies ahead, counting the move that led to it. At depth 0
    /// it does not even look at captures. A score of `to_beat` or less is only an upper bound.
    pub fn score(&mut self, engine: &Engine<W>, next: &Position<W>, depth: u32, to_beat: i32) -> i32 {
        self.nodes_left = MAX_NODES[depth as usize];
        let (window, depth) = ([-INFINITY, -to_beat], depth.saturating_sub(1));
        let this = &mut *self;
        -fast!(engine, W, |mode| this.search(mode, engine, next, depth, window))
    }

    /// Fails if some position has had too many captures to list.
    pub fn check(&self) -> Result<()> {
        self.moves.check()
    }

    #[inline(always)]
    fn evaluate<M: Mode>(&mut self, mode: M, engine: &Engine<W>, position: &Position<W>) -> i32 {
        match &mut self.evaluator {
            Evaluator::Handmade(terms) => terms.score(engine, position),
            Evaluator::Learned(learned) => learned.score(mode.cpu(), engine, position) * MAN / self.man,
        }
    }

    #[inline(always)]
    fn search<M: Mode>(
        &mut self,
        mode: M,
        engine: &Engine<W>,
        position: &Position<W>,
        depth: u32,
        window: [i32; 2],
    ) -> i32 {
        mode.call(
            self,
            (engine, position),
            (depth, window),
            #[inline(always)]
            |this, (engine, position), (depth, window)| this.expand(mode, engine, position, depth, window),
        )
    }

    #[inline(always)]
    fn expand<M: Mode>(
        &mut self,
        mode: M,
        engine: &Engine<W>,
        position: &Position<W>,
        depth: u32,
        window: [i32; 2],
    ) -> i32 {
        // Tables know nothing of the pool, so while a man could be crowned they only stand in for the evaluation.
        let is_pool_in_play = || engine.rules().crowning.pool && (position.occupied() & !position.kings).any();
        if let Some(tables) = self.tables.as_ref().filter(|tables| position.occupied().count() <= tables.pieces)
            && position.marks.is_empty()
            && (!is_pool_in_play() || (depth == 0 && engine.is_calm(mode, position)))
            && let Some(value) = tables.probe(engine.rules(), position)
        {
            let draw = if position.turn == Side::White { self.draw } else { -self.draw };
            return if value == Value::Draw { draw } else { table_score(value) };
        }
        let ([mut alpha, beta], start) = (window, self.moves.len());
        let is_leaf = depth == 0 && engine.is_calm(mode, position);
        if !is_leaf {
            engine.generate_in(mode, position, &mut self.moves);
        }
        let (legal, killer) = (&mut self.moves[start..], self.killers[depth as usize]);
        if legal.is_empty() && !is_leaf {
            return (WON + depth as i32) * Outcome::without_moves(engine.rules(), position).sign_for(position.turn);
        }
        if let Some(place) = legal.iter().position(|mv| [mv.from, mv.to] == killer) {
            legal.swap(0, place);
        }
        let may_stand_pat = depth == 0 && legal.iter().any(|mv| (mv.taken | mv.marks).is_empty());
        let must_stop = is_leaf || self.nodes_left == 0;
        let mut best = if must_stop || may_stand_pat { self.evaluate(mode, engine, position) } else { -INFINITY };
        for place in start..self.moves.len() {
            alpha = alpha.max(best);
            if alpha >= beta || self.nodes_left == 0 {
                break;
            }
            let mv = self.moves[place];
            let Some(depth_left) = depth.checked_sub(mv.taken.is_empty().into()).filter(|_| mv.marks.is_empty()) else {
                continue;
            };
            self.nodes_left -= 1;
            let score = -self.search(mode, engine, &engine.play_in(mode, position, &mv), depth_left, [-beta, -alpha]);
            if score >= beta {
                self.killers[depth as usize] = [mv.from, mv.to];
            }
            best = best.max(score);
        }
        self.moves.truncate(start);
        best
    }
}

impl<W: Word> Judge<W> for Lookahead<W> {
    fn judge(&mut self, engine: &Engine<W>, next: &Position<W>, depth: u32, draw: i32) -> i32 {
        self.draw = if next.turn == Side::Black { draw } else { -draw };
        self.score(engine, next, depth.min(MAX_DEPTH), -INFINITY)
    }
}
