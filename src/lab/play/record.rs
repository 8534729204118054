//! One finished game, as the journal holds it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::game::board::{Position, Side, Wide};
use crate::game::history::Termination;
use crate::game::notation::fen;
use crate::game::rules::Rules;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::{Named, named_enum};

named_enum! {
    /// The result by seat.
    pub enum Winner {
        First = "first",
        Second = "second",
        Draw = "draw",
    }
}

impl Winner {
    /// The result of a game in which `first` moved first.
    pub fn by_colour(winner: Option<Side>, first: Side) -> Self {
        winner.map_or(Self::Draw, |side| if side == first { Self::First } else { Self::Second })
    }

    /// The score of `seat`, 0 or 1, in half points.
    pub fn half_points(self, seat: usize) -> u64 {
        match self {
            Self::Draw => 1,
            winner => 2 * u64::from(winner as usize == seat),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record<'a> {
    pub game: u64,
    #[serde(borrow)]
    pub variant: Cow<'a, str>,
    pub pair: u64,
    #[serde(borrow)]
    pub first: Cow<'a, str>,
    #[serde(borrow)]
    pub second: Cow<'a, str>,
    pub winner: Winner,
    pub termination: Termination,
    pub plies: u32,
    /// The opening's number, from 1, within its variant.
    pub opening: u64,
    /// How many of the plies the opening dictated.
    pub opening_plies: u32,
    /// For an opening from the real start, an estimate of the sensible moves in all its turns together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_choices: Option<u32>,
    /// The start position, where it is not the variant's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// Every move, separated by spaces.
    #[serde(borrow)]
    pub moves: Cow<'a, str>,
    /// Ties the line to its run, and shows damage that leaves it valid JSON.
    pub check: u32,
}

impl Record<'_> {
    pub fn to_static(&self) -> Record<'static> {
        let [variant, first, second, moves] =
            [&self.variant, &self.first, &self.second, &self.moves].map(|text| text.to_string().into());
        Record { variant, first, second, moves, fen: self.fen.clone(), ..*self }
    }

    pub fn start(&self, rules: &Rules) -> Result<Position<Wide>> {
        self.fen.as_ref().map_or(Ok(rules.start()), |text| fen::parse(rules, text))
    }

    /// Whether a rule drew the game, as opposed to the ply cap.
    pub fn is_rule_draw(&self) -> bool {
        self.winner == Winner::Draw && self.termination != Termination::PlyCap
    }

    /// The same for two games with the same moves from the same position.
    pub fn line_of_play(&self) -> Seed {
        Seed(0).named(self.fen.as_deref().unwrap_or_default()).named(&self.moves)
    }

    /// What `check` should be in the run with this `fingerprint`.
    pub fn checksum(&self, fingerprint: u64) -> u32 {
        let texts = [&*self.variant, &self.first, &self.second, self.winner.name(), self.termination.name()];
        let numbers = [fingerprint, self.game, self.pair, self.plies.into(), self.opening, self.opening_plies.into()];
        let numbers = numbers.into_iter().chain(self.opening_choices.map(u64::from));
        numbers.fold(texts.into_iter().fold(self.line_of_play(), Seed::named), Seed::with).0 as u32
    }
}
