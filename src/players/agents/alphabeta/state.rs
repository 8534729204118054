//! What the searcher keeps from move to move.

use std::sync::Arc;

use super::ordering::HistoryTable;
use super::table::TranspositionTable;
use crate::game::board::Word;
use crate::game::engine::MoveList;
use crate::players::agents::clock::Timer;
use crate::players::agents::evaluator::Evaluator;
use crate::players::agents::limits::Limits;
use crate::players::endgame::Tables;
use crate::support::rng::Rng;
use crate::support::services::Services;

pub struct AlphaBeta<W> {
    pub(super) evaluator: Evaluator<W>,
    pub(super) limits: Limits,
    pub(super) timer: Option<Timer>,
    pub(super) tables: Option<Arc<Tables>>,
    pub(super) services: Services,
    pub(super) rng: Rng,
    pub(super) table: TranspositionTable,
    pub(super) history_table: HistoryTable,
    pub(super) moves: MoveList<W>,
}

impl<W: Word> AlphaBeta<W> {
    pub fn new(evaluator: Evaluator<W>, limits: Limits, rng: Rng, services: &Services) -> Self {
        let table = TranspositionTable::new(limits.expected_nodes());
        Self {
            evaluator,
            limits,
            timer: limits.clock.map(Timer::new),
            tables: None,
            services: services.clone(),
            rng,
            table,
            history_table: HistoryTable::new(),
            moves: MoveList::default(),
        }
    }

    pub fn with_tables(self, tables: Option<Arc<Tables>>) -> Self {
        Self { tables, ..self }
    }
}
