//! Lists every position that play can reach, and solves them all by retrograde analysis. Like the endgame tables it
//! ignores the draw rules, but it works under every switch.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::keys::{Key, KeyMap, List, Lists, Packing, SHARDS};
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, MoveList};
use crate::players::endgame::{Value, ended};
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::parallel;

/// A census of this size takes only a moment.
pub const SMALL_CENSUS_BYTES: u64 = 16 << 20;
/// The positions that a thread takes at a time.
const BATCH: usize = 1024;
/// With more, the numbers within a shard would not leave room in an [`Id`] for that of the shard.
const MOST_POSITIONS: u64 = 3 << 30;

/// A position's number within its shard, and then the shard's.
type Id = u32;

#[derive(Clone, Copy)]
struct Node {
    value: Value,
    /// Its moves that are not yet known to lose.
    open: u32,
    parents: List,
}

struct Shard {
    nodes: KeyMap<Node>,
    parents: Lists,
}

/// The value of every position that can follow from one.
pub struct Census {
    packing: Packing,
    shards: Vec<KeyMap<Node>>,
}

impl Census {
    /// About the memory that a position takes while they are counted.
    pub fn position_bytes(packing: Packing) -> u64 {
        KeyMap::<Node>::entry_bytes(packing) + 4 * Lists::LINK_BYTES
    }

    /// Nothing if the positions take more than `most_bytes`.
    pub fn take<W: Word>(
        engine: &Engine<W>,
        root: &Position<W>,
        most_bytes: u64,
        cancel: &Cancel,
    ) -> Result<Option<Self>> {
        let packing = Packing::of(engine.rules());
        let shard = |_| Mutex::new(Shard { nodes: KeyMap::new(packing), parents: Lists::default() });
        let most_bytes = most_bytes.min(MOST_POSITIONS * KeyMap::<Node>::entry_bytes(packing));
        let graph = Graph { packing, shards: (0..SHARDS).map(shard).collect(), bytes: 0.into(), most_bytes, cancel };
        let (mut frontier, ends) = (Vec::from_iter(graph.add(&packing.pack(root, 0), None)), Mutex::default());
        while !frontier.is_empty() {
            frontier = graph.next_wave(&frontier, &|ids| graph.expand(engine, ids, &ends))?;
            if graph.is_full() {
                return Ok(None);
            }
        }
        // Each wave is a ply further from the end than the last, so a position's first value is its best.
        let mut decided: Vec<Id> = ends.into_inner().unwrap_or_else(PoisonError::into_inner);
        while !decided.is_empty() {
            decided = graph.next_wave(&decided, &|ids| Ok(graph.decide_parents(ids)))?;
        }
        let shards = graph.shards.into_iter().map(|shard| shard.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(Some(Self { packing, shards: shards.map(|shard| shard.nodes).collect() }))
    }

    pub fn positions(&self) -> u64 {
        self.shards.iter().map(|shard| shard.values.len() as u64).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.positions() * KeyMap::<Node>::entry_bytes(self.packing)
    }

    pub fn value<W: Word>(&self, position: &Position<W>) -> Option<Value> {
        let key = self.packing.pack(position, 0);
        let shard = &self.shards[key.shard()];
        shard.find(key.words()).map(|number| shard.values[number].value)
    }
}

struct Graph<'a> {
    packing: Packing,
    shards: Vec<Mutex<Shard>>,
    bytes: AtomicU64,
    most_bytes: u64,
    cancel: &'a Cancel,
}

impl Graph<'_> {
    fn is_full(&self) -> bool {
        self.bytes.load(Relaxed) > self.most_bytes
    }

    fn open(&self, id: Id) -> (MutexGuard<'_, Shard>, usize) {
        (self.shards[id as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner), id as usize / SHARDS)
    }

    /// All that `step` finds from `wave`, in parallel.
    fn next_wave(&self, wave: &[Id], step: &(dyn Fn(&[Id]) -> Result<Vec<Id>> + Sync)) -> Result<Vec<Id>> {
        let batches: Vec<&[Id]> = wave.chunks(BATCH).collect();
        Ok(parallel::map(&batches, |batch| self.cancel.check().and_then(|()| step(batch)))?.concat())
    }

    /// Records a move to `key`, and gives its id if it is new.
    fn add(&self, key: &Key, parent: Option<Id>) -> Option<Id> {
        let Shard { nodes, parents } = &mut *self.open(key.shard() as Id).0;
        let known = nodes.find(key.words());
        let unsolved = Node { value: Value::Draw, open: 0, parents: List::default() };
        let number = known.unwrap_or_else(|| nodes.push(key.words(), unsolved));
        parent.into_iter().for_each(|parent| parents.push(&mut nodes.values[number].parents, parent));
        known.is_none().then_some((number * SHARDS + key.shard()) as Id)
    }

    /// The new positions that follow `ids`. Those of `ids` that are won or lost as they stand go to `ends`.
    fn expand<W: Word>(&self, engine: &Engine<W>, ids: &[Id], ends: &Mutex<Vec<Id>>) -> Result<Vec<Id>> {
        let (mut moves, mut found, mut links) = (MoveList::default(), Vec::new(), 0);
        for &id in ids.iter().take_while(|_| !self.is_full()) {
            let (mut shard, number) = self.open(id);
            let (position, _) = self.packing.unpack::<W>(shard.nodes.key(number));
            moves.clear();
            engine.generate(&position, &mut moves);
            moves.check()?;
            let node = &mut shard.nodes.values[number];
            node.open = moves.len() as u32;
            if moves.is_empty() && ended(engine.rules(), &position) != Value::Draw {
                node.value = ended(engine.rules(), &position);
                ends.lock().unwrap_or_else(PoisonError::into_inner).push(id);
            }
            drop(shard);
            links += moves.len() as u64;
            found.extend(
                moves.iter().filter_map(|mv| self.add(&self.packing.pack(&engine.play(&position, mv), 0), Some(id))),
            );
        }
        let node_bytes = KeyMap::<Node>::entry_bytes(self.packing);
        self.bytes.fetch_add(found.len() as u64 * node_bytes + links * Lists::LINK_BYTES, Relaxed);
        Ok(found)
    }

    /// The positions that are won or lost now that `ids` are.
    fn decide_parents(&self, ids: &[Id]) -> Vec<Id> {
        let (mut decided, mut parents) = (Vec::new(), Vec::new());
        for &id in ids {
            let (shard, number) = self.open(id);
            let node = shard.nodes.values[number];
            parents.extend(shard.parents.items(node.parents));
            drop(shard);
            for parent in parents.drain(..) {
                let (mut shard, number) = self.open(parent);
                let earlier = &mut shard.nodes.values[number];
                earlier.open -= 1;
                if earlier.value == Value::Draw && (earlier.open == 0 || matches!(node.value, Value::Loss(_))) {
                    earlier.value = node.value.before();
                    decided.push(parent);
                }
            }
        }
        decided
    }
}
