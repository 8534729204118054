//! What is declared of every switch, and the values that one can take. `S` is the set of switches that it belongs to.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::endgame::{EndgameRule, Material};
use crate::support::text::Named;

#[derive(derive_more::Debug)]
#[debug("{key}")]
pub struct Declaration<S> {
    pub key: &'static str,
    pub domain: Domain,
    /// For a count, the values that people are likely to try.
    pub suggestions: &'static [u32],
    pub meaning: Meaning<S>,
    /// Its value, with what it follows filled in if it is unset.
    pub value: fn(&S) -> Value,
    /// Sets it, unless the value is of another kind.
    pub set: fn(&mut S, Value) -> Option<()>,
    /// Sets this switch of the first rule set as it is in the second.
    pub copy: fn(&mut S, &S),
}

pub struct Meaning<S> {
    /// What a form asks.
    pub question: &'static str,
    /// What it does in a rule set, as a clause.
    pub words: fn(&S) -> String,
    pub role: Role,
    /// Why it has no effect on play in any mixture of two rule sets, if it has none.
    pub inert: fn(Mixtures<S>) -> Option<&'static str>,
    pub stated: Stated<S>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It decides which squares there are.
    Board,
    /// It decides the start position.
    Start,
    /// It decides which moves are legal, or who wins.
    Moves {
        /// Its turn among the switches that are tried as the reason for an illegal move. One that
        /// excuses little comes early, and one that would excuse too much has none.
        suspect: Option<u8>,
        /// Why endgame tables cannot be exact unless it has its default, if they cannot.
        unsolvable: Option<&'static str>,
    },
    /// It only ends games in a draw.
    Draws,
}

impl Role {
    /// Whether it is done with before the first move.
    pub fn is_setup(self) -> bool {
        matches!(self, Self::Board | Self::Start)
    }
}

/// When a summary of the rules mentions a switch.
pub enum Stated<S> {
    UnlessInert,
    /// A rare rule, which is passed over while it is off.
    IfChanged,
    If(fn(&S) -> bool),
}

/// Two rule sets, and all that lie between them.
pub struct Mixtures<'a, S>(pub [&'a S; 2]);

impl<S> Mixtures<'_, S> {
    /// Whether something that depends on one switch holds in every mixture.
    pub fn all(&self, holds: impl Fn(&S) -> bool) -> bool {
        self.0.into_iter().all(holds)
    }
}

/// A domain that fits the type `T`, so that the two cannot be declared at odds.
pub struct Values<T, S> {
    pub domain: Domain,
    pub suggestions: &'static [u32],
    /// The value while the switch is unset.
    pub otherwise: Option<fn(&S) -> Value>,
    of: PhantomData<T>,
}

const fn values<T, S>(domain: Domain) -> Values<T, S> {
    Values { domain, suggestions: &[], otherwise: None, of: PhantomData }
}

pub const fn flag<S>() -> Values<bool, S> {
    values(Domain::Flag)
}

pub const fn count<S>(range: RangeInclusive<u32>, suggestions: &'static [u32]) -> Values<u32, S> {
    Values { suggestions, ..values(Domain::Count(range)) }
}

pub const fn occurrences<S>(most: u32, suggestions: &'static [u32]) -> Values<u32, S> {
    Values { suggestions, ..values(Domain::Occurrences(most)) }
}

pub const fn choice<T: Named, S>() -> Values<T, S> {
    values(Domain::Choice(T::names))
}

pub const fn choices<T: Named, S>() -> Values<Vec<T>, S> {
    values(Domain::Choices(T::names))
}

pub const fn set<T: Named, S>() -> Values<Vec<T>, S> {
    values(Domain::Set(T::names))
}

pub const fn size<S>() -> Values<[u32; 2], S> {
    values(Domain::Size)
}

pub const fn position<S>() -> Values<Option<String>, S> {
    values(Domain::Position)
}

pub const fn endgames<S>() -> Values<Vec<EndgameRule>, S> {
    values(Domain::Endgames)
}

impl<T, S> Values<T, S> {
    /// Lets the switch be unset, and then follow others.
    pub const fn or_else(self, otherwise: fn(&S) -> Value) -> Values<Option<T>, S> {
        Values { domain: self.domain, suggestions: self.suggestions, otherwise: Some(otherwise), of: PhantomData }
    }
}

/// Makes the struct `Switches`, its `Default`, and `SWITCHES` with a declaration of each of its fields.
macro_rules! switches {
    ($($table:ident: $Table:ident {
        $($field:ident: $type:ty = $default:expr, $values:expr, $meaning:expr;)+
    })+) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Switches {
            $(pub $table: $Table,)+
        }

        $(
            #[derive(Clone, Debug, PartialEq)]
            pub struct $Table {
                $(pub $field: $type,)+
            }
        )+

        impl Default for Switches {
            fn default() -> Self {
                Self { $($table: $Table { $($field: $default,)+ },)+ }
            }
        }

        pub const SWITCH_COUNT: usize = [$($(stringify!($field),)+)+].len();

        pub static SWITCHES: [Declaration<Switches>; SWITCH_COUNT] = [$($({
            const VALUES: Values<$type, Switches> = $values;
            Declaration {
                key: concat!(stringify!($table), ".", stringify!($field)),
                domain: VALUES.domain,
                suggestions: VALUES.suggestions,
                meaning: $meaning,
                value: |switches| {
                    let followed = || VALUES.otherwise.map(|otherwise| otherwise(switches));
                    switches.$table.$field.to_value().or_else(followed).unwrap_or(Value::Flag(false))
                },
                set: |switches, value| Setting::from_value(value).map(|value| switches.$table.$field = value),
                copy: |to, from| to.$table.$field.clone_from(&from.$table.$field),
            }
        },)+)+];
    };
}
pub(super) use switches;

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
    /// Every key, with its value unless that is the default.
    fn fields(&self) -> [(&'static str, Option<Value>); 9] {
        let count = |count: u32| (count > 0).then_some(Value::Count(count));
        [
            ("material", (self.material != Material::LoneKing).then(|| Value::Choice(self.material.name()))),
            ("min_pieces", count(self.min_pieces)),
            ("pieces", self.pieces.and_then(count)),
            ("min_kings", count(self.min_kings)),
            ("long_diagonal", self.long_diagonal.then_some(Value::Flag(true))),
            ("starts_on_diagonal", self.starts_on_diagonal.then_some(Value::Flag(true))),
            ("restart", self.restart.then_some(Value::Flag(true))),
            ("restarts_king_moves", self.restarts_king_moves.then_some(Value::Flag(true))),
            ("moves", Some(Value::Count(self.moves))),
        ]
    }

    pub fn keys() -> [&'static str; 9] {
        Self::default().fields().map(|(key, _)| key)
    }

    /// The keys that are not at their default, with their values.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.fields().into_iter().filter_map(|(key, value)| Some((key, value?)))
    }
}

/// As in a variant file. Stored fingerprints are made from this text, so it never changes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = |rule: &EndgameRule| rule.entries().map(|(key, value)| format!("{key} = {value}")).join(", ");
        let table = |rule: &EndgameRule| format!("{{ {} }}", entries(rule));
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Count(count) => write!(f, "{count}"),
            Self::Choice(name) => write!(f, "\"{name}\""),
            Self::Choices(names) => write!(f, "[{}]", names.iter().map(|name| format!("\"{name}\"")).join(", ")),
            Self::Size([width, height]) if width == height => write!(f, "{width}"),
            Self::Size([width, height]) => write!(f, "[{width}, {height}]"),
            Self::Position(fen) => write!(f, "\"{}\"", fen.replace(char::is_whitespace, " ").replace('"', "")),
            Self::Endgames(rules) => write!(f, "[{}]", rules.iter().map(table).join(", ")),
        }
    }
}
