//! The rule switches, and the checks that make a set of them playable.

mod endgame;
mod switches;

pub use endgame::{EndgameRule, MAX_ENDGAME_RULES, Material};
pub use switches::{Goal, Landing, MidChain, Preference, Removal, Switches};

use std::sync::Arc;

use crate::game::board::{Geometry, Grid, Position, Side, Wide, Word};
use crate::support::error::Error;

/// Switches that do not contradict each other, with the board and start position they give.
#[derive(Clone, Debug)]
pub struct Rules {
    switches: Switches,
    geometry: Geometry,
    start: Position<Wide>,
    /// The same for the same rules in every release, to tie stored weights and tables to them.
    pub fingerprint: u64,
    /// What the same files meant before a built-in among them was corrected, if that differs.
    pub former: Option<Arc<Rules>>,
    /// Whether an endgame rule can apply while a side has no king.
    has_kingless_endgame: bool,
    /// The most pieces that the board can hold while an endgame rule applies.
    largest_endgame: u32,
    men_cannot_draw: bool,
}

/// Switches that cannot hold together.
#[derive(Debug)]
pub struct Contradiction {
    /// The keys involved, so that the caller can point at the one set last.
    pub keys: &'static [&'static str],
    pub error: Error,
}

impl Rules {
    /// Checks `switches`. `start` is the position that `board.start` describes, if it is set.
    pub fn new(switches: Switches, start: Option<Position<Wide>>, fingerprint: u64) -> Result<Self, Contradiction> {
        let refuse =
            |keys, message: &str, help: &str| Err(Contradiction { keys, error: Error::input(message).help(help) });
        if switches.capture.huffing && !switches.capture.compulsory {
            return refuse(
                &["capture.huffing", "capture.compulsory"],
                "huffing punishes a missed capture, but captures are not compulsory",
                "set capture.compulsory = true, or capture.huffing = false",
            );
        }
        let geometry = switches.geometry();
        let start = match start {
            Some(start) => start,
            None => rows_of_men(&switches, &geometry)?,
        };
        if start.own.is_empty() || start.enemy.is_empty() {
            return refuse(
                &["board.start"],
                "board.start leaves a side with no pieces",
                "give each side at least one piece",
            );
        }
        if switches.goal == Goal::FirstKing && start.kings.any() {
            return refuse(
                &["board.start", "win.goal"],
                "the first king wins, but board.start already has a king",
                "start with men only, or choose another win.goal",
            );
        }
        if start.marks.any() && !switches.capture.huffing {
            return refuse(
                &["board.start", "capture.huffing"],
                "board.start marks pieces for huffing, but huffing is off",
                "remove the X field, or set capture.huffing = true",
            );
        }
        let has_kingless_endgame = switches.draw.endgames.iter().any(|rule| rule.material == Material::Any);
        let largest_endgame = switches.draw.endgames.iter().map(EndgameRule::most_pieces).max().unwrap_or(0);
        let men_cannot_draw = geometry.grid == Grid::Diagonal
            && !switches.crowning.pool
            && switches.draw.no_capture_moves == 0
            && !has_kingless_endgame;
        Ok(Self {
            switches,
            geometry,
            start,
            fingerprint,
            former: None,
            has_kingless_endgame,
            largest_endgame,
            men_cannot_draw,
        })
    }

    /// Whether what was stored with `fingerprint` was made under these rules, as they are or as they were.
    pub fn is_or_was(&self, fingerprint: u64) -> bool {
        self.fingerprint == fingerprint || self.former.as_ref().is_some_and(|former| former.is_or_was(fingerprint))
    }

    /// A quick test that is false only if no endgame rule fits.
    #[inline(always)]
    pub fn endgames_may_fit<W: Word>(&self, position: &Position<W>) -> bool {
        let both_have_kings = (position.own & position.kings).any() & (position.enemy & position.kings).any();
        (position.occupied().count() <= self.largest_endgame) & (both_have_kings | self.has_kingless_endgame)
    }

    /// Whether no draw rule counts while there are only men.
    #[inline(always)]
    pub fn men_cannot_draw(&self) -> bool {
        self.men_cannot_draw
    }

    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    pub fn start<W: Word>(&self) -> Position<W> {
        self.start.cast()
    }

    pub fn switches(&self) -> &Switches {
        &self.switches
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.switches == other.switches
    }
}

impl std::ops::Deref for Rules {
    type Target = Switches;

    fn deref(&self) -> &Switches {
        &self.switches
    }
}

fn rows_of_men(switches: &Switches, geometry: &Geometry) -> Result<Position<Wide>, Contradiction> {
    let (rows, skipped) = (switches.rows() as i32, switches.board.empty_back_rows as i32);
    let room = (geometry.height - 1) / 2;
    if rows + skipped > room {
        let message = format!(
            "{} rows a side do not fit on a board {} high: at least one row must stay empty",
            rows + skipped,
            geometry.height
        );
        let help = match skipped {
            0 => format!("set board.rows to {room} or less, or use a taller board"),
            _ => format!("keep board.rows plus board.empty_back_rows to {room} or less, or use a taller board"),
        };
        let keys = &["board.rows", "board.size", "board.empty_back_rows"];
        return Err(Contradiction { keys, error: Error::input(message).help(help) });
    }
    let men = |side| geometry.select(|square| (skipped..skipped + rows).contains(&geometry.rank(square, side)));
    Ok(Position::new(men(Side::White), men(Side::Black), Wide::EMPTY, switches.board.first))
}
