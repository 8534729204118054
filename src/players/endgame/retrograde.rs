//! Solves one slice, in passes: pass `n` settles the positions that end in exactly `n` plies.
//!
//! A position's value always comes from its legal moves. Going backward only says which positions
//! to look at again, so it may name too many, and needs to know nothing of captures.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::index::{Placements, slice_of};
use super::{Slice, Tables, Value, ended};
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Mode, MoveList, fast};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel;

const CHUNK: usize = 1 << 14;
const NEVER: u16 = u16::MAX;

struct Solver<'a, W> {
    engine: &'a Engine<W>,
    solved: &'a Tables,
    slice: Slice,
    placements: Placements<W>,
    values: Vec<AtomicU16>,
    /// For each position, the next pass that must look at it.
    due: Vec<AtomicU16>,
    last_pass: AtomicU16,
}

pub fn solve<W: Word>(engine: &Engine<W>, solved: &Tables, slice: Slice, cancel: &Cancel) -> Result<Vec<u16>> {
    let zeros = || (0..solved.numbering.size(slice)).map(|_| AtomicU16::new(0)).collect();
    let solver = Solver {
        engine,
        solved,
        slice,
        placements: solved.numbering.placements(slice),
        values: zeros(),
        due: zeros(),
        last_pass: 0.into(),
    };
    for pass in (0..).take_while(|&pass| pass <= solver.last_pass.load(Relaxed)) {
        if pass >= Value::MAX_PLIES {
            return Err(Error::failure("an ending is too long for the tables to hold"));
        }
        let chunks: Vec<&[AtomicU16]> = solver.due.chunks(CHUNK).collect();
        parallel::each(chunks.len(), &|chunk| {
            cancel.check().and_then(|()| solver.sweep(chunk * CHUNK, chunks[chunk], pass))
        })?;
    }
    drop(solver.due);
    Ok(solver.values.into_iter().map(AtomicU16::into_inner).collect())
}

impl<W: Word> Solver<'_, W> {
    fn sweep(&self, first: usize, due: &[AtomicU16], pass: u16) -> Result<()> {
        let mut list = MoveList::default();
        let moves = &mut list;
        fast!(self.engine, W, |mode| {
            for (index, due) in (first..).zip(due).filter(|(_, due)| due.load(Relaxed) == pass) {
                // With this order, a successor settled meanwhile is either seen below or schedules us again.
                due.store(NEVER, SeqCst);
                if let Some(position) =
                    self.placements.position(index).filter(|_| self.values[index].load(Relaxed) == 0)
                {
                    self.visit(mode, index, &position, pass, moves);
                }
            }
        });
        list.check()
    }

    #[inline(always)]
    fn visit<M: Mode>(&self, mode: M, index: usize, position: &Position<W>, pass: u16, moves: &mut MoveList<W>) {
        moves.clear();
        self.engine.generate_in(mode, position, moves);
        let mut best = if moves.is_empty() { ended(self.engine.rules(), position) } else { Value::Loss(0) };
        for mv in moves.iter() {
            let next = self.engine.play_in(mode, position, mv);
            let value = match slice_of(&next) == self.slice {
                true => Value::decode(self.values[self.solved.numbering.index(self.slice, &next)].load(SeqCst)),
                false => self.solved.probe(self.engine.rules(), &next).unwrap_or(Value::Draw),
            };
            best = if value.before().score() > best.score() { value.before() } else { best };
            if best == Value::Win(pass) {
                break;
            }
        }
        match best {
            Value::Draw => {}
            _ if best.plies() > pass => self.schedule(index, best.plies()),
            _ => {
                self.values[index].store(best.encode(), SeqCst);
                self.engine.each_predecessor(
                    position,
                    #[inline(always)]
                    |earlier| self.schedule(self.solved.numbering.index(self.slice, &earlier), pass + 1),
                );
            }
        }
    }

    #[inline(always)]
    fn schedule(&self, index: usize, pass: u16) {
        if self.values[index].load(Relaxed) == 0 && self.due[index].load(SeqCst) > pass {
            self.due[index].fetch_min(pass, Relaxed);
            if self.last_pass.load(Relaxed) < pass {
                self.last_pass.fetch_max(pass, Relaxed);
            }
        }
    }
}
