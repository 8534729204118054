//! The value of any switch, and the values that a switch can take.

use std::fmt;
use std::ops::RangeInclusive;

use super::endgame::{EndgameRule, Material};
use crate::support::text::Named;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Flag(bool),
    Count(u32),
    Choice(&'static str),
    Choices(Vec<&'static str>),
    /// Width and height.
    Size([u32; 2]),
    /// A FEN, or nothing.
    Position(String),
    Endgames(Vec<EndgameRule>),
}

#[derive(Clone, Debug)]
pub enum Domain {
    Flag,
    Count(RangeInclusive<u32>),
    /// A count of occurrences up to this, with 0 for off. It cannot be 1, which the start position meets.
    Occurrences(u32),
    Choice(fn() -> Vec<&'static str>),
    /// Any of these, each once, in an order that matters.
    Choices(fn() -> Vec<&'static str>),
    /// One or more of these, in any order.
    Set(fn() -> Vec<&'static str>),
    Size,
    Position,
    Endgames,
}

/// A type that a switch can have.
pub trait Setting: Sized {
    /// `None` if it is unset, and so follows other switches.
    fn to_value(&self) -> Option<Value>;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! plain_setting {
    ($($type:ty => $case:ident),+) => {$(
        impl Setting for $type {
            fn to_value(&self) -> Option<Value> {
                Some(Value::$case(self.clone()))
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::$case(inner) = value { Some(inner) } else { None }
            }
        }
    )+};
}
plain_setting!(bool => Flag, u32 => Count, [u32; 2] => Size, Vec<EndgameRule> => Endgames);

impl<T: Named> Setting for T {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Choice(self.name()))
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Choice(name) = value { T::from_name(name) } else { None }
    }
}

impl<T: Named> Setting for Vec<T> {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Choices(self.iter().map(|choice| choice.name()).collect()))
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Choices(names) = value { names.into_iter().map(T::from_name).collect() } else { None }
    }
}

impl<T: Setting> Setting for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    fn from_value(value: Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }
}

/// A FEN as it was written. An empty one sets no position.
impl Setting for Option<String> {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Position(self.clone().unwrap_or_default()))
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Position(fen) = value { Some((!fen.trim().is_empty()).then_some(fen)) } else { None }
    }
}

impl EndgameRule {
    pub const KEYS: [&str; 9] = [
        "material",
        "min_pieces",
        "pieces",
        "min_kings",
        "long_diagonal",
        "starts_on_diagonal",
        "restart",
        "restarts_king_moves",
        "moves",
    ];

    /// The keys that are not at their default, with their values.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let count = |count: u32| (count > 0).then_some(Value::Count(count));
        let values = [
            (self.material != Material::LoneKing).then(|| Value::Choice(self.material.name())),
            count(self.min_pieces),
            self.pieces.and_then(count),
            count(self.min_kings),
            self.long_diagonal.then_some(Value::Flag(true)),
            self.starts_on_diagonal.then_some(Value::Flag(true)),
            self.restart.then_some(Value::Flag(true)),
            self.restarts_king_moves.then_some(Value::Flag(true)),
            Some(Value::Count(self.moves)),
        ];
        Self::KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?)))
    }
}

/// As in a variant file. Stored fingerprints are made from this text, so it never changes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
        let table = |rule: &EndgameRule| {
            format!("{{ {} }}", joined(&mut rule.entries().map(|(key, value)| format!("{key} = {value}"))))
        };
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Count(count) => write!(f, "{count}"),
            Self::Choice(name) => write!(f, "\"{name}\""),
            Self::Choices(names) => write!(f, "[{}]", joined(&mut names.iter().map(|name| format!("\"{name}\"")))),
            Self::Size([width, height]) if width == height => write!(f, "{width}"),
            Self::Size([width, height]) => write!(f, "[{width}, {height}]"),
            Self::Position(fen) => write!(f, "\"{}\"", fen.replace(char::is_whitespace, " ").replace('"', "")),
            Self::Endgames(rules) => write!(f, "[{}]", joined(&mut rules.iter().map(table))),
        }
    }
}
