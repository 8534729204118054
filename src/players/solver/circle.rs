//! Safe positions that can follow each other round and round, and so must be proved together.
//!
//! Each is taken to hold until it is shown not to. Those that are left when all have been looked at hold as a whole.
//! This is the on-the-fly algorithm for a greatest fixed point of Liu and Smolka (1998).

use std::collections::VecDeque;

use super::keys::{Key, KeyMap, List, Lists, Packing};

/// The number of the member that the circle is there to prove.
pub const FIRST: usize = 0;

pub struct Circle {
    packing: Packing,
    members: KeyMap<Member>,
    dependants: Lists,
    queue: VecDeque<u32>,
}

#[derive(Clone, Copy)]
struct Member {
    status: Status,
    /// The members that hold only if this one does.
    dependants: List,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Queued,
    /// Nothing depended on it any more when its turn came.
    Dropped,
    Holding,
    Failed,
}

impl Circle {
    pub fn new(packing: Packing, first: &Key) -> Self {
        let mut circle =
            Self { packing, members: KeyMap::new(packing), dependants: Lists::default(), queue: VecDeque::new() };
        circle.depend(None, first);
        circle
    }

    /// The next member to look at, which is taken to hold meanwhile.
    pub fn next_member(&mut self) -> Option<(usize, Key)> {
        loop {
            let number = self.queue.pop_front()? as usize;
            let is_needed = self.is_needed(number);
            self.members.values[number].status = if is_needed { Status::Holding } else { Status::Dropped };
            if is_needed {
                return Some((number, Key::of(self.members.key(number).iter().copied())));
            }
        }
    }

    pub fn holding(&self) -> impl Iterator<Item = Key> {
        let holding = self.members.values.iter().enumerate().filter(|(_, member)| member.status == Status::Holding);
        holding.map(|(number, _)| Key::of(self.members.key(number).iter().copied()))
    }

    pub fn bytes(&self) -> u64 {
        self.members.values.len() as u64 * KeyMap::<Member>::entry_bytes(self.packing) + self.dependants.bytes()
    }

    pub fn status(&self, key: &Key) -> Option<Status> {
        self.members.find(key.words()).map(|number| self.members.values[number].status)
    }

    pub fn depend(&mut self, dependant: Option<usize>, on: &Key) {
        let unseen = Member { status: Status::Dropped, dependants: List::default() };
        let number = self.members.find(on.words()).unwrap_or_else(|| self.members.push(on.words(), unseen));
        let member = &mut self.members.values[number];
        dependant.into_iter().for_each(|dependant| self.dependants.push(&mut member.dependants, dependant as u32));
        if member.status == Status::Dropped {
            member.status = Status::Queued;
            self.queue.push_back(number as u32);
        }
    }

    fn is_needed(&self, number: usize) -> bool {
        let is_alive = |dependant: u32| self.members.values[dependant as usize].status == Status::Holding;
        number == FIRST || self.dependants.items(self.members.values[number].dependants).any(is_alive)
    }

    /// Whatever depended on it is looked at again, before anything else.
    pub fn fail(&mut self, number: usize) {
        self.members.values[number].status = Status::Failed;
        for dependant in self.dependants.items(self.members.values[number].dependants) {
            let status = &mut self.members.values[dependant as usize].status;
            if *status == Status::Holding {
                *status = Status::Queued;
                self.queue.push_front(dependant);
            }
        }
    }
}
