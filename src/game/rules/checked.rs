//! Switches that are known to be playable: their start position, their canonical form, and how two sets differ.

use std::cmp::Reverse;

use derive_more::Deref;

use super::choices::Goal;
use super::declaration::Role;
use super::directions::{self, Step};
use super::endgame::{EndgameRule, Material};
use super::switch::{Switch, spelt_out};
use super::switches::{SWITCHES, Switches};
use crate::game::board::{Geometry, Grid, LongDiagonal, Position, Side, Wide, Word};
use crate::support::error::Error;
use crate::support::rng::Seed;
use crate::support::text::counted;

/// Switches that do not contradict each other, with the board and start position they give.
#[derive(Clone, Debug, Deref)]
pub struct Rules {
    #[deref]
    switches: Switches,
    /// The canonical form, which is equal for any two ways of writing the same rules.
    resolved: Switches,
    geometry: Geometry,
    start: Position<Wide>,
    /// The same for the same rules in every release, however they are written, to tie stored weights and tables to them.
    pub fingerprint: u64,
    /// Whether an endgame rule can apply while a side has no king.
    has_kingless_endgame: bool,
    /// The most pieces that the board can hold while an endgame rule applies.
    largest_endgame: u32,
    men_cannot_draw: bool,
    allowances: [u16; 2],
}

impl Rules {
    /// Checks `switches`. `start` is the position that `board.start` describes, if it is set.
    pub fn new(switches: Switches, start: Option<Position<Wide>>) -> Result<Self, Contradiction> {
        let refuse =
            |keys, message: &str, help: &str| Err(Contradiction { keys, error: Error::input(message).help(help) });
        if switches.capture.huffing && !switches.capture.compulsory {
            return refuse(
                &["capture.huffing", "capture.compulsory"],
                "huffing punishes a missed capture, but captures are not compulsory",
                "set capture.compulsory = true, or capture.huffing = false",
            );
        }
        if switches.capture.must_huff && !switches.capture.huffing {
            return refuse(
                &["capture.must_huff", "capture.huffing"],
                "a huff must be played, but huffing is off",
                "set capture.huffing = true, or capture.must_huff = false",
            );
        }
        let men_steps = switches.directions().men_steps;
        if men_steps == [Step::Sideways] {
            let help = "add \"forward\" or \"diagonal\" to it";
            return refuse(&["men.steps"], "men.steps leaves men no way forward", help);
        }
        let geometry = switches.geometry();
        let start = start.map_or_else(|| rows_of_men(&switches, &geometry), Ok)?;
        if start.own.is_empty() || start.enemy.is_empty() {
            return refuse(
                &["board.start"],
                "board.start leaves a side with no pieces",
                "give each side at least one piece",
            );
        }
        let fewest = start.own.count().min(start.enemy.count());
        if fewest < switches.win.min_pieces {
            return refuse(
                &["win.min_pieces", "board.start", "board.rows", "board.size"],
                &format!("a side starts with only {}, fewer than win.min_pieces", counted(fewest.into(), "piece")),
                &format!("set win.min_pieces to {fewest} or less, or start with more pieces"),
            );
        }
        if switches.win.goal == Goal::FirstKing && start.kings.any() {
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
        let men_cannot_draw = !men_steps.contains(&Step::Sideways)
            && !switches.crowning.pool
            && switches.draw.no_capture_moves == 0
            && !has_kingless_endgame;
        let allowance = |moves: u32| if moves == 0 { u16::MAX } else { 2 * moves as u16 };
        let allowances = [switches.draw.king_moves, switches.draw.no_capture_moves].map(allowance);
        let resolved = resolve(&switches, &geometry, &start);
        Ok(Self {
            fingerprint: fingerprint(&resolved),
            switches,
            resolved,
            geometry,
            start,
            has_kingless_endgame,
            largest_endgame,
            men_cannot_draw,
            allowances,
        })
    }

    /// A quick test that is false only if no endgame rule fits.
    #[inline(always)]
    pub fn endgames_may_fit<W: Word>(&self, position: &Position<W>) -> bool {
        position.occupied().count() <= self.largest_endgame
            && (self.has_kingless_endgame
                || ((position.own & position.kings).any() & (position.enemy & position.kings).any()))
    }

    /// Whether a side with these pieces has too few to play on.
    #[inline(always)]
    pub fn is_wiped_out<W: Word>(&self, pieces: W) -> bool {
        match self.win.min_pieces {
            1 => pieces.is_empty(),
            least => pieces.count() < least,
        }
    }

    /// The plies that `draw.king_moves` and `draw.no_capture_moves` allow: more than any game has, where one is off.
    #[inline(always)]
    pub fn allowances(&self) -> [u16; 2] {
        self.allowances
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

    /// Whether the two sides start with different pieces.
    pub fn has_uneven_start(&self) -> bool {
        let [own, enemy] =
            [self.start.own, self.start.enemy].map(|pieces| [pieces, pieces & self.start.kings].map(Word::count));
        own != enemy
    }

    /// If the start is a set position that gives odds of some men, the same rules with those men back.
    pub fn without_odds(&self) -> Option<Self> {
        let (geometry, start) = (&self.geometry, self.start);
        let (fuller, lesser) = if start.pieces(Side::White).count() > start.pieces(Side::Black).count() {
            (Side::White, Side::Black)
        } else {
            (Side::Black, Side::White)
        };
        let opposite = |square| {
            let (column, row) = geometry.cell(square);
            geometry.square_at(geometry.width - 1 - column, geometry.height - 1 - row)
        };
        let restored = Wide::of(start.pieces(fuller).squares().map(opposite).collect::<Option<Vec<_>>>()?);
        let is_odds = self.board.start.is_some() && self.has_uneven_start() && start.kings.is_empty();
        if !is_odds || (start.pieces(lesser) & !restored).any() || (restored & start.pieces(fuller)).any() {
            return None;
        }
        let [white, black] = Side::BOTH.map(|side| if side == fuller { start.pieces(side) } else { restored });
        let (even, mut switches) = (Position::new(white, black, Wide::EMPTY, Side::White), self.switches.clone());
        switches.board.start = Some(even.fen(geometry));
        Self::new(switches, Some(even)).ok()
    }

    pub fn resolved(&self) -> &Switches {
        &self.resolved
    }

    pub fn switches(&self) -> &Switches {
        &self.switches
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.resolved == other.resolved
    }
}

/// A hash of `switches` as they are written. That of [`Rules`] is taken from the resolved switches.
pub fn fingerprint(switches: &Switches) -> u64 {
    Seed(0).named(&spelt_out(switches)).0 >> 1
}

/// The canonical form of `switches`.
fn resolve(switches: &Switches, geometry: &Geometry, start: &Position<Wide>) -> Switches {
    let mut resolved = switches.clone();
    if geometry.grid == Grid::Orthogonal || geometry.width % 2 == 1 {
        resolved.board.long_diagonal = LongDiagonal::Left;
    }
    restate(&mut resolved, geometry, start);
    directions::restate(&mut resolved);
    // Any order would do. This one leaves the built-ins as they are written.
    resolved.draw.endgames.sort_by_key(|rule| {
        let EndgameRule { material, min_pieces, pieces, min_kings, long_diagonal, restart, moves, .. } = *rule;
        let start = (rule.starts_on_diagonal, rule.restarts_king_moves);
        (Reverse(min_kings), !restart, !long_diagonal, min_pieces, Reverse(pieces), material, moves, start)
    });
    resolved.draw.endgames.dedup();
    resolved
}

/// Switches that cannot hold together.
#[derive(Debug)]
pub struct Contradiction {
    /// The keys involved, so that the caller can point at the one set last.
    pub keys: &'static [&'static str],
    pub error: Error,
}

pub fn rows_of_men(switches: &Switches, geometry: &Geometry) -> Result<Position<Wide>, Contradiction> {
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

/// Rewrites the switches of the start so that they depend only on `start` itself: as rows of men if it is that.
pub fn restate(switches: &mut Switches, geometry: &Geometry, start: &Position<Wide>) {
    let ranks = || start.pieces(Side::White).squares().map(|square| geometry.rank(square, Side::White) as u32);
    let (nearest, furthest) = (ranks().min().unwrap_or(0), ranks().max().unwrap_or(0));
    let board = &mut switches.board;
    (board.start, board.first, board.empty_back_rows) = (None, start.turn, nearest);
    board.rows = Some(furthest + 1 - nearest);
    if rows_of_men(switches, geometry).is_ok_and(|rows| rows == *start) {
        let usual = switches.default_rows();
        switches.board.rows.take_if(|rows| *rows == usual);
        return;
    }
    let (board, usual) = (&mut switches.board, Switches::default().board);
    (board.rows, board.first, board.empty_back_rows) = (usual.rows, usual.first, usual.empty_back_rows);
    board.start = Some(start.fen(geometry));
}

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub switch: &'static Switch,
    /// Why the switch changes nothing, under either rule set or any mixture of the two.
    pub inert: Option<&'static str>,
}

/// Two ways of writing the same start, or the same list of endgames, are no difference.
pub fn differences(a: &Rules, b: &Rules) -> Vec<Difference> {
    let differs_in =
        |switch: &Switch, view: fn(&Rules) -> &Switches| (switch.value)(view(a)) != (switch.value)(view(b));
    let starts_differ =
        SWITCHES.iter().any(|switch| switch.role() == Role::Start && differs_in(switch, Rules::resolved));
    let differs = |switch: &&Switch| match switch.role() {
        Role::Board => differs_in(switch, Rules::switches),
        Role::Start => starts_differ && differs_in(switch, Rules::switches),
        Role::Moves { .. } | Role::Draws => {
            differs_in(switch, Rules::resolved) && switch.is_set_apart([a.resolved(), b.resolved()])
        }
    };
    SWITCHES.iter().filter(differs).map(|switch| Difference { switch, inert: switch.inert_across([a, b]) }).collect()
}

/// Whether the two give the same game, perhaps in a mirror or with the colours swapped.
pub fn play_alike(a: &Rules, b: &Rules) -> bool {
    differences(a, b).iter().all(|difference| difference.inert.is_some())
}
