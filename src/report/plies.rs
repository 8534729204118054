//! The games of a run as a table with one row a ply. New columns go at the end.

use super::csv_file::{Rows, name_cell};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::lab::aggregate::replay;
use crate::lab::plan::Plan;
use crate::lab::record::Record;
use crate::support::error::Result;
use crate::support::parallel;

pub const PLIES_HEADER: &str =
    "game,ply,side,agent,fen,move,legal_moves,variant,in_opening,captured,score,termination,eval,depth,ms,nodes,line";
const GAMES_PER_TASK: usize = 16;

type Writer = Box<dyn Fn(&Record, &mut Rows) -> Result<()> + Send + Sync>;

fn writer<W: Word>(variant: &Variant) -> Writer {
    let engine = Engine::<W>::new(&variant.rules);
    Box::new(move |record, rows| {
        let (mut texts, mut infos) = (record.moves.split(' '), record.search_infos());
        let visited = replay(&engine, record, |history, legal, mv| {
            let (ply, position) = (history.plies(), history.position());
            let agent = name_cell(if ply % 2 == 0 { &record.first } else { &record.second });
            let turn = (record.game, ply + 1, position.turn, agent);
            let choice = (position.fen(engine.geometry()), texts.next(), legal.len());
            let in_opening = ply < record.opening_plies as usize;
            let score = ["0", "0.5", "1"][record.winner.half_points(ply % 2) as usize];
            let info = infos.next().unwrap_or_default();
            let ms = info.time.map(|time| (time.as_secs_f64() * 1000.0).round() as u64);
            rows.add((
                turn,
                choice,
                name_cell(&record.variant),
                in_opening,
                mv.taken.count(),
                score,
                record.termination,
                (info.score, info.depth, ms, info.nodes, info.line),
            ))
        });
        visited.map(drop)
    })
}

pub struct PlyRows<'a> {
    plan: &'a Plan,
    /// By variant.
    writers: Vec<Writer>,
}

impl<'a> PlyRows<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let writers =
            plan.spec.variants.iter().map(|variant| with_word!(variant.rules.geometry(), W => writer::<W>(variant)));
        Self { plan, writers: writers.collect() }
    }

    /// The next parts of the file.
    pub fn render(&self, records: &[&Record]) -> Result<Vec<Vec<u8>>> {
        parallel::map(&Vec::from_iter(records.chunks(GAMES_PER_TASK)), |records| {
            let mut rows = Rows::new();
            for record in *records {
                self.writers[self.plan.pairing_of(record.game).variant](record, &mut rows)?;
            }
            rows.into_bytes()
        })
    }
}
