//! Retrograde analysis, a block at a time. A block is all that can follow from a position by moves that could be
//! taken back: every placement of the kings, around men that stand still. Any other move leads to a block that was
//! solved before, so a block is small enough for the processor's cache, and many can be solved at once.

use std::ops::Range;

use super::index::{Placements, slice_of};
use super::store::{Detail, Store};
use super::{Slice, Tables, Value, ended};
use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, Mode, MoveList, fast};
use crate::game::rules::{Rules, Step};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel;

/// The memory that solving takes for each entry of a block.
pub const WORKING_BYTES: u64 = 8;

/// Men that step sideways do not stand still, so there a whole slice is one block.
pub fn is_one_block(rules: &Rules) -> bool {
    rules.directions().men_steps.contains(&Step::Sideways)
}

/// Fills the stores of `slices`, none of which can turn into another.
pub fn solve<W: Word>(engine: &Engine<W>, tables: &Tables, slices: &[Slice], cancel: &Cancel) -> Result<()> {
    let solvers: Vec<Solver<W>> = slices.iter().map(|&slice| Solver::new(engine, tables, slice, cancel)).collect();
    if is_one_block(engine.rules()) {
        let whole = |solver: &Solver<W>| 0..tables.numbering.size(solver.slice) as usize;
        return parallel::each(solvers.len(), &|at| solvers[at].solve(&mut [whole(&solvers[at])].into_iter()));
    }
    // A man's move adds to the rows that the men have advanced, so the most advanced blocks come first.
    let furthest = solvers.iter().map(|solver| solver.men_by_advance.iter().map(Vec::len).sum()).max().unwrap_or(0);
    for advance in (0..furthest).rev() {
        let tasks: Vec<_> = solvers.iter().flat_map(|solver| solver.tasks(advance)).collect();
        parallel::each(tasks.len(), &|at| {
            let (solver, white_men, black_men) = tasks[at];
            solver.solve(&mut black_men.iter().filter_map(|&black_men| solver.placements.block(white_men, black_men)))
        })?;
    }
    Ok(())
}

struct Solver<'a, W> {
    engine: &'a Engine<W>,
    tables: &'a Tables,
    cancel: &'a Cancel,
    slice: Slice,
    store: &'a Store,
    placements: Placements<W>,
    /// By side, and then by the rows that they have advanced in all, the numbers of the placements of the men.
    men_by_advance: [Vec<Vec<usize>>; 2],
    is_one_block: bool,
}

/// A position of the block that is being solved.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The code of its best value so far.
    best: u16,
    /// Its moves within the block that are not yet known to lose.
    open: u16,
}

#[derive(Default)]
struct Block {
    first: usize,
    entries: Vec<Entry>,
    /// By distance, the entries that are won or lost. One whose value has since improved is passed over.
    decided: Vec<Vec<u32>>,
}

impl<'a, W: Word> Solver<'a, W> {
    fn new(engine: &'a Engine<W>, tables: &'a Tables, slice: Slice, cancel: &'a Cancel) -> Self {
        let placements = tables.numbering.placements::<W>(slice);
        let men_by_advance = Side::BOTH.map(|side| {
            let mut lists: Vec<Vec<usize>> = Vec::new();
            for (number, men) in placements.men(side).iter().enumerate() {
                let advance = men.squares().map(|square| engine.geometry().rank(square, side) as usize).sum::<usize>();
                lists.resize(lists.len().max(advance + 1), Vec::new());
                lists[advance].push(number);
            }
            lists
        });
        let (store, is_one_block) = (&tables.stores[&slice], is_one_block(engine.rules()));
        Self { engine, tables, cancel, slice, store, placements, men_by_advance, is_one_block }
    }

    /// Each placement of White's men, with those of Black's that bring the two to `advance`.
    fn tasks(&self, advance: usize) -> impl Iterator<Item = (&Self, usize, &[usize])> {
        let [white, black] = &self.men_by_advance;
        let pairs = (0..=advance).filter_map(move |rows| Some((white.get(rows)?, black.get(advance - rows)?)));
        pairs.flat_map(move |(white, black)| white.iter().map(move |&men| (self, men, &black[..])))
    }

    fn solve(&self, blocks: &mut dyn Iterator<Item = Range<usize>>) -> Result<()> {
        let (mut block, mut moves) = (Block::default(), MoveList::default());
        let (block, moves) = (&mut block, &mut moves);
        fast!(self.engine, W, |mode| {
            for range in blocks {
                self.cancel.check()?;
                block.first = range.start;
                block.entries.clear();
                block.entries.resize(range.len(), Entry::default());
                for (index, pieces) in self.placements.within(range.clone()) {
                    for (turn, position) in [pieces, pieces.passed()].iter().enumerate() {
                        block.entries[index + turn - range.start] = self.first_look(mode, position, moves);
                    }
                }
                moves.check()?;
                if block.entries.iter().any(|entry| entry.open > 0) {
                    self.work_backward(block)?;
                }
                self.store.fill(range, |index| block.entries[index - block.first].value());
            }
            Ok(())
        })
    }

    /// The best of the moves that leave the block, and the count of those that stay in it.
    #[inline(always)]
    fn first_look<M: Mode>(&self, mode: M, position: &Position<W>, moves: &mut MoveList<W>) -> Entry {
        let (engine, mut open) = (self.engine, 0);
        moves.clear();
        engine.generate_in(mode, position, moves);
        let mut best = if moves.is_empty() { ended(engine.rules(), position) } else { Value::Loss(0) };
        for mv in moves.iter() {
            let keeps_material = mv.taken.is_empty() && !engine.crowns(position, mv);
            if keeps_material && (self.is_one_block || position.kings.has(mv.from)) {
                open += 1;
                continue;
            }
            let next = engine.play_in(mode, position, mv);
            let value = match keeps_material {
                true => self.store.get(self.tables.numbering.index(self.slice, &next)),
                false => self.tables.look_up(engine.rules(), &next).unwrap_or(Value::Draw),
            };
            if self.tables.detail == Detail::Results && matches!(value, Value::Loss(_)) {
                return Entry { best: Value::Win(0).encode(), open: 0 };
            }
            best = if value.before().score() > best.score() { value.before() } else { best };
        }
        Entry { best: best.encode(), open }
    }

    /// Passes each win and loss on to the positions before it, the quickest first.
    #[inline(always)]
    fn work_backward(&self, block: &mut Block) -> Result<()> {
        (0..block.entries.len()).for_each(|at| block.announce(at));
        let mut plies = 0;
        while let Some(decided) = block.decided.get_mut(plies).map(std::mem::take) {
            self.cancel.check()?;
            if plies >= Value::MAX_PLIES.into() {
                return Err(Error::failure("an ending is too long for the tables to hold"));
            }
            for at in decided {
                let value = block.entries[at as usize].value();
                if usize::from(value.plies()) != plies {
                    continue;
                }
                let position = self.placements.position(block.first + at as usize);
                debug_assert_eq!(slice_of(&position), self.slice);
                let movers = if self.is_one_block { position.enemy } else { position.enemy & position.kings };
                self.engine.each_predecessor(
                    &position,
                    movers,
                    #[inline(always)]
                    |earlier| block.offer(self.tables.numbering.index(self.slice, &earlier), value.before()),
                );
            }
            plies += 1;
        }
        block.decided.clear();
        Ok(())
    }
}

impl Entry {
    /// A position is not lost while it has an open move.
    #[inline(always)]
    fn value(self) -> Value {
        match Value::decode(self.best) {
            Value::Loss(_) if self.open > 0 => Value::Draw,
            value => value,
        }
    }
}

impl Block {
    #[inline(always)]
    fn announce(&mut self, at: usize) {
        let value = self.entries[at].value();
        if value != Value::Draw {
            let plies = usize::from(value.plies());
            if self.decided.len() <= plies {
                self.decided.resize(plies + 1, Vec::new());
            }
            self.decided[plies].push(at as u32);
        }
    }

    /// Tells a position what one of its moves within the block is worth.
    #[inline(always)]
    fn offer(&mut self, index: usize, value: Value) {
        let entry = &mut self.entries[index - self.first];
        // Where a capture is compulsory, the quiet move was never counted.
        if entry.open == 0 {
            return;
        }
        let before = entry.value();
        entry.open -= 1;
        if value.score() > Value::decode(entry.best).score() {
            entry.best = value.encode();
        }
        if entry.value() != before {
            self.announce(index - self.first);
        }
    }
}
