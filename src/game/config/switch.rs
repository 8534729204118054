//! The table of switches: each key, and how its value is read, written and copied.

use toml::Value;

use super::{Item, endgames, words};
use crate::game::board::Geometry;
use crate::game::rules::{Preference, Switches};
use crate::support::error::{Error, Result};
use crate::support::text::{Named, canonical, closest};

pub const MAX_DRAW_MOVES: u32 = 10_000;

pub struct Switch {
    pub key: &'static str,
    pub read: fn(&mut Switches, &Item) -> Result<()>,
    pub value: fn(&Switches) -> Value,
    /// Sets this switch of the first rule set as it is in the second.
    pub copy: fn(&mut Switches, &Switches),
}

macro_rules! switch {
    ($key:literal, $($field:ident).+, flag) => {
        switch!($key, $($field).+, |item| item.flag(), |switches| switches.$($field).+.into())
    };
    ($key:literal, $($field:ident).+, choice) => {
        switch!($key, $($field).+, |item| item.choice(), |switches| switches.$($field).+.name().into())
    };
    ($key:literal, $($field:ident).+, up to $most:expr) => {
        switch!($key, $($field).+, |item| item.integer(0..=$most), |switches| switches.$($field).+.into())
    };
    ($key:literal, $($field:ident).+, |$item:ident| $read:expr, $value:expr) => {
        Switch {
            key: $key,
            read: |switches, $item| $read.map(|value| switches.$($field).+ = value),
            value: $value,
            copy: |to, from| to.$($field).+.clone_from(&from.$($field).+),
        }
    };
}

pub static SWITCHES: [Switch; 26] = [
    switch!("board.size", board.size, |item| read_size(item), |switches| match switches.board.size {
        [width, height] if width == height => width.into(),
        sides => sides.to_vec().into(),
    }),
    switch!("board.rows", board.rows, |item| item.integer(1..=16).map(Some), |switches| switches.rows().into()),
    switch!("board.empty_back_rows", board.empty_back_rows, up to 6),
    switch!("board.long_diagonal", board.long_diagonal, choice),
    switch!("board.first", board.first, choice),
    switch!(
        "board.start",
        board.start,
        |item| item.text().map(|fen| (!fen.trim().is_empty()).then(|| fen.to_owned())),
        |switches| switches.board.start.clone().unwrap_or_default().into()
    ),
    switch!("board.grid", board.grid, choice),
    switch!("men.capture_backward", men.capture_backward, flag),
    switch!("men.capture_kings", men.capture_kings, flag),
    switch!("kings.flying", kings.flying, flag),
    switch!("kings.landing", kings.landing, choice),
    switch!("kings.max_run", kings.max_run, up to 250),
    switch!("capture.compulsory", capture.compulsory, flag),
    switch!("capture.huffing", capture.huffing, flag),
    switch!("capture.maximum", capture.maximum, flag),
    switch!("capture.prefer", capture.prefer, |item| read_preferences(item), |switches| {
        Value::Array(switches.capture.prefer.iter().map(|filter| filter.name().into()).collect())
    }),
    switch!("capture.removal", capture.removal, choice),
    switch!("capture.reverse", capture.reverse, flag),
    switch!("capture.orthogonal", capture.orthogonal, flag),
    switch!("crowning.mid_chain", crowning.mid_chain, choice),
    switch!("crowning.pool", crowning.pool, flag),
    switch!("draw.king_moves", draw.king_moves, up to MAX_DRAW_MOVES),
    switch!("draw.no_capture_moves", draw.no_capture_moves, up to MAX_DRAW_MOVES),
    switch!("draw.repetitions", draw.repetitions, |item| read_repetitions(item), |switches| switches
        .draw
        .repetitions
        .into()),
    switch!("draw.endgames", draw.endgames, |item| endgames::read(item), |switches| {
        Value::Array(switches.draw.endgames.iter().map(endgames::value).collect())
    }),
    switch!("win.goal", goal, choice),
];

impl Switch {
    pub fn find(key: &str) -> Result<&'static Self> {
        SWITCHES
            .iter()
            .find(|switch| switch.key == key)
            .ok_or_else(|| Error::input(format!("unknown key `{key}`")).help(hint(key)))
    }

    /// The table and the key within it.
    pub fn parts(&self) -> (&'static str, &'static str) {
        self.key.split_once('.').unwrap_or_default()
    }

    /// `key = value`, as in a file.
    pub fn assignment(&self, switches: &Switches) -> String {
        format!("{} = {}", self.key, (self.value)(switches))
    }

    /// What this switch does in `switches`, as a clause.
    pub fn words(&self, switches: &Switches) -> String {
        words::describe(self.key, switches)
    }
}

impl std::fmt::Debug for Switch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.key)
    }
}

/// The overrides that turn the defaults into `switches`, joined by semicolons. The size always comes
/// first. A switch that a later release adds does not change the text, as long as it is left alone.
pub fn spelt_out(switches: &Switches) -> String {
    let is_needed = |switch: &&Switch| match switch.key {
        "board.size" => true,
        "board.rows" => switches.rows() != switches.default_rows(),
        _ => (switch.value)(switches) != (switch.value)(&Switches::default()),
    };
    SWITCHES.iter().filter(is_needed).map(|switch| switch.assignment(switches)).collect::<Vec<_>>().join("; ")
}

fn hint(key: &str) -> String {
    let (table, leaf) = key.rsplit_once('.').unwrap_or(("", key));
    let leaves = |same_table: bool| -> Vec<&str> {
        SWITCHES
            .iter()
            .map(Switch::parts)
            .filter(|parts| !same_table || parts.0 == table)
            .map(|parts| parts.1)
            .collect()
    };
    let everywhere = leaves(false);
    let exact = everywhere.iter().copied().find(|known| canonical(known) == canonical(leaf));
    let meant = exact.or_else(|| closest(leaf, &leaves(true))).or_else(|| closest(leaf, &everywhere));
    match SWITCHES.iter().find(|switch| Some(switch.parts().1) == meant) {
        Some(switch) if switch.parts().0 == table => format!("did you mean `{}`?", switch.key),
        Some(switch) => format!("did you mean `{}`? It goes under [{}]", switch.key, switch.parts().0),
        None => "`draughtslab show international --toml` lists every switch".into(),
    }
}

fn read_size(item: &Item) -> Result<[u32; 2]> {
    const WANTED: &str = "a side from 4 to 16, or [width, height]";
    if let Some(text) = item.as_text() {
        let sides: Option<Vec<u32>> =
            text.split(['x', 'X', '×', '*', ',']).map(|side| side.trim().parse().ok()).collect();
        return Err(match sides.as_deref() {
            Some([width, height]) if width != height => item.mismatch(WANTED, format!("[{width}, {height}]")),
            sides => item.mismatch_among(WANTED, sides.and_then(<[u32]>::first)),
        });
    }
    if !item.is_list() {
        return item.integer(Geometry::SIDES).map(|side| [side, side]);
    }
    item.each(|side| side.integer(Geometry::SIDES))?.try_into().map_err(|sides: Vec<u32>| {
        item.mismatch_among(WANTED, sides.first_chunk().map(|[width, height]| format!("[{width}, {height}]")))
    })
}

fn read_preferences(item: &Item) -> Result<Vec<Preference>> {
    let filters: Vec<Preference> = item.each(Item::choice)?;
    match filters.iter().enumerate().find(|&(index, filter)| filters[..index].contains(filter)) {
        Some((_, filter)) => {
            Err(item.error(format!("`capture.prefer` lists \"{filter}\" twice")).help("give each filter once"))
        }
        None => Ok(filters),
    }
}

fn read_repetitions(item: &Item) -> Result<u32> {
    match item.integer(0..=100)? {
        1 => Err(item.refusal("`draw.repetitions = 1` would draw the start position; 0 is off", [2])),
        times => Ok(times),
    }
}
