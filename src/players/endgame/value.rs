//! What a position is worth with best play.

/// For the side to move, with the plies to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u16),
    Draw,
    Loss(u16),
}

impl Value {
    /// The longest distance that a table can hold.
    pub(super) const MAX_PLIES: u16 = 32_000;

    /// A draw is 0, which is also what a position has until it is solved.
    #[inline(always)]
    pub(super) fn encode(self) -> u16 {
        match self {
            Self::Draw => 0,
            Self::Win(plies) => 2 * plies + 1,
            Self::Loss(plies) => 2 * plies + 2,
        }
    }

    #[inline(always)]
    pub(super) fn decode(code: u16) -> Self {
        match code {
            0 => Self::Draw,
            _ if code % 2 == 1 => Self::Win(code / 2),
            _ => Self::Loss(code / 2 - 1),
        }
    }

    /// The value of the move that led here, for the side that played it.
    #[inline(always)]
    pub fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// Greater is better: a quick win, then a slow one, a draw, a slow loss, a quick one.
    #[inline(always)]
    pub fn score(self) -> i32 {
        match self {
            Self::Win(plies) => 100_000 - i32::from(plies),
            Self::Draw => 0,
            Self::Loss(plies) => i32::from(plies) - 100_000,
        }
    }

    #[inline(always)]
    pub fn plies(self) -> u16 {
        match self {
            Self::Win(plies) | Self::Loss(plies) => plies,
            Self::Draw => 0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::Draw => "draw",
            Self::Loss(_) => "loss",
        }
    }
}
