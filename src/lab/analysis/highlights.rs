//! Picks a few telling games from a stream.

use std::collections::BTreeMap;

use crate::lab::play::{Record, Winner};

#[derive(Clone, Debug)]
pub struct Highlight {
    pub title: String,
    pub record: Record<'static>,
}

#[derive(Clone, Debug, Default)]
pub struct Highlights {
    shortest_win: Option<Record<'static>>,
    /// With how many pieces the winner was behind.
    comeback: Option<(i32, Record<'static>)>,
    /// By length, how many draws there were and the first of them.
    draws: BTreeMap<u32, (u64, Record<'static>)>,
}

impl Highlights {
    /// `deficits` is how far each seat ever trailed.
    pub fn add(&mut self, record: &Record, deficits: [i32; 2]) {
        if record.is_rule_draw() {
            self.draws.entry(record.plies).or_insert_with(|| (0, record.to_static())).0 += 1;
        }
        if record.winner == Winner::Draw || record.termination.is_forfeit() {
            return;
        }
        if self.shortest_win.as_ref().is_none_or(|shortest| record.plies < shortest.plies) {
            self.shortest_win = Some(record.to_static());
        }
        let deficit = deficits[record.winner as usize];
        if deficit > self.comeback.as_ref().map_or(0, |(biggest, _)| *biggest) {
            self.comeback = Some((deficit, record.to_static()));
        }
    }

    pub fn games(&self) -> Vec<Highlight> {
        let (total, mut so_far) = (self.draws.values().map(|(count, _)| count).sum::<u64>(), 0);
        let median = self.draws.values().find(|(count, _)| {
            so_far += count;
            2 * so_far >= total
        });
        let shortest = self.shortest_win.iter().map(|game| ("shortest win".to_owned(), game));
        let comeback =
            self.comeback.iter().map(|(deficit, game)| (format!("biggest comeback, from {deficit} behind"), game));
        let draw = median.map(|(_, game)| ("a typical draw".to_owned(), game));
        shortest
            .chain(comeback)
            .chain(draw)
            .map(|(title, record)| Highlight { title, record: record.clone() })
            .collect()
    }
}
