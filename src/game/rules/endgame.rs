//! Draw rules that depend on the material left.

use crate::game::board::{Position, Word};
use crate::support::text::{counted, named_enum};

/// How many entries `draw.endgames` may have.
pub const MAX_ENDGAME_RULES: usize = 8;

named_enum! {
    /// The kind of ending that a rule is about.
    #[derive(Default)]
    pub enum Material {
        /// A lone king against a side with a king. Piece counts are that side's.
        #[default]
        LoneKing = "lone-king",
        /// Both sides have a king. Piece counts are the whole board's.
        BothKings = "both-kings",
        /// Any pieces. Piece counts are the whole board's.
        Any = "any",
    }
}

/// A game is drawn once its material has fitted this description for `moves` moves each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EndgameRule {
    pub material: Material,
    pub min_pieces: u32,
    /// At most this many pieces; `None` for any number.
    pub pieces: Option<u32>,
    pub min_kings: u32,
    /// The lone king holds a long diagonal, with no other piece on it.
    pub long_diagonal: bool,
    /// The count waits until the lone king's opponent has a king on a long diagonal.
    pub starts_on_diagonal: bool,
    /// A capture or a crowning starts the count again.
    pub restart: bool,
    /// When this count starts, that of `draw.king_moves` starts again.
    pub restarts_king_moves: bool,
    pub moves: u32,
}

impl EndgameRule {
    pub fn lone_king(pieces: u32, moves: u32) -> Self {
        Self { material: Material::LoneKing, pieces: Some(pieces), moves, ..Self::default() }
    }

    pub fn words(&self) -> String {
        let pieces = match (self.min_pieces, self.pieces) {
            (0, None) => "any pieces".to_owned(),
            (0, Some(most)) => format!("at most {}", counted(most.into(), "piece")),
            (least, None) => format!("{least} or more pieces"),
            (least, Some(most)) if least == most => counted(most.into(), "piece"),
            (least, Some(most)) => format!("{least} to {most} pieces"),
        };
        let kings = match (self.min_kings, self.material) {
            (0, Material::LoneKing) | (1, _) => " that include a king".to_owned(),
            (0, _) => String::new(),
            (kings, _) => format!(" that include {kings} kings"),
        };
        let material = match self.material {
            Material::LoneKing if self.long_diagonal => {
                format!("a lone king holding the long diagonal against {pieces}{kings}")
            }
            Material::LoneKing if self.pieces == Some(1) => "one king against one".to_owned(),
            Material::LoneKing => format!("a lone king against {pieces}{kings}"),
            Material::BothKings => format!("{pieces}{kings} on the board, with a king on each side,"),
            Material::Any => format!("{pieces}{kings} on the board"),
        };
        let material = match self.starts_on_diagonal {
            true => format!("{material}, once one of those kings has stood on the long diagonal,"),
            false => material,
        };
        if self.moves == 0 {
            return format!("{material} is a draw at once");
        }
        let unbroken = if self.restart { " with no capture or crowning" } else { "" };
        let king_moves =
            if self.restarts_king_moves { ", and the count of king moves starts again with these" } else { "" };
        format!("{material} is a draw after {} each{unbroken}{king_moves}", counted(self.moves.into(), "move"))
    }

    /// The most pieces that a position which fits can have.
    pub fn most_pieces(&self) -> u32 {
        self.pieces.unwrap_or(u32::MAX).saturating_add((self.material == Material::LoneKing).into())
    }

    #[inline(always)]
    pub fn fits<W: Word>(&self, position: &Position<W>, long_diagonals: W) -> bool {
        let Position { own, enemy, kings, .. } = *position;
        let both_have_kings = (own & kings).any() && (enemy & kings).any();
        match self.material {
            Material::LoneKing => {
                both_have_kings
                    && (self.fits_lone(own, enemy, kings, long_diagonals)
                        || self.fits_lone(enemy, own, kings, long_diagonals))
            }
            Material::BothKings => both_have_kings && self.counts_fit(own | enemy, kings),
            Material::Any => self.counts_fit(own | enemy, kings),
        }
    }

    /// Whether the count may start in a position that fits.
    #[inline(always)]
    pub fn may_start<W: Word>(&self, position: &Position<W>, long_diagonals: W) -> bool {
        let holds =
            |pieces: W, lone: W| lone.without_lowest().is_empty() && (pieces & position.kings & long_diagonals).any();
        !self.starts_on_diagonal || holds(position.own, position.enemy) || holds(position.enemy, position.own)
    }

    #[inline(always)]
    fn fits_lone<W: Word>(&self, lone: W, others: W, kings: W, long_diagonals: W) -> bool {
        lone.without_lowest().is_empty()
            && self.counts_fit(others, kings)
            && (!self.long_diagonal || (lone | others) & long_diagonals == lone)
    }

    #[inline(always)]
    fn counts_fit<W: Word>(&self, pieces: W, kings: W) -> bool {
        (self.min_pieces..=self.pieces.unwrap_or(u32::MAX)).contains(&pieces.count())
            && (pieces & kings).count() >= self.min_kings
    }
}
