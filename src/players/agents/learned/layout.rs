//! Numbers the features of a position, for any board. Weights files depend on this numbering.

use std::ops::Range;
use std::sync::Arc;

use crate::game::board::{Geometry, Grid, Position, Side, Square, Word};
use crate::game::engine::Engine;
use crate::players::agents::handmade::pursuit;
use crate::support::cpu::{Cpu, Selection};

/// The phase of a full board. That of an empty one is 0.
pub const PHASES: i32 = 32;

/// The features that count something come first.
const COUNTS: usize = 6;
/// The material table tells apart up to this many men and kings a side.
const MAX_MEN: u32 = 7;
const MAX_KINGS: u32 = 4;
const MATERIALS: usize = ((MAX_MEN + 1) * (MAX_KINGS + 1)).pow(2) as usize;

/// A small rectangle of the board, whose every arrangement of men is a feature.
#[derive(Clone, Copy, Debug)]
struct Window {
    lowest: u8,
    /// Its squares, counted from `lowest`.
    squares: Selection,
    first_feature: usize,
}

/// The board as one side sees it.
#[derive(Debug)]
struct View {
    windows: Vec<Window>,
    /// The bits of a window, read as the digits of a number in base three.
    ternary: Box<[u16; 512]>,
    /// By square, its place among all that the two views tell apart.
    places: Box<[u16; 256]>,
}

impl View {
    /// The feature of an own king on `square`. That of an enemy king comes next.
    #[inline(always)]
    fn king_feature(&self, square: Square) -> usize {
        COUNTS + MATERIALS + 2 * usize::from(self.places[usize::from(square)])
    }

    /// The feature of `window` when it holds these own and enemy men, a bit for each of its squares.
    #[inline(always)]
    fn pattern(&self, window: &Window, [own, enemy]: [usize; 2]) -> usize {
        window.first_feature + usize::from(self.ternary[own % 512]) + 2 * usize::from(self.ternary[enemy % 512])
    }
}

#[derive(Debug)]
pub struct Layout<W> {
    /// By the side to move.
    views: [View; 2],
    /// The features of the windows, which come last.
    pub patterns: Range<usize>,
    pub patterns_per_window: usize,
    squares: Vec<Square>,
    places: usize,
    /// By the pieces on the board.
    phases: Box<[u8; 257]>,
    short_kings: W,
    /// The left and right halves of the board.
    wings: [W; 2],
}

impl<W: Word> Layout<W> {
    /// With `mirrored`, the features are numbered as on the board's mirror image.
    pub fn new(engine: &Engine<W>, mirrored: bool) -> Self {
        let geometry = engine.geometry();
        let (side, digits) = if geometry.grid == Grid::Diagonal { (4, 8) } else { (3, 9) };
        let starts = |length: i32| (0..length - side).step_by(2).chain([length - side]);
        let corners: Vec<(i32, i32)> =
            starts(geometry.height).flat_map(|row| starts(geometry.width).map(move |column| (column, row))).collect();
        let (squares, per_window) = (geometry.squares().len(), 3usize.pow(digits));
        // Black shares White's features if the board looks the same turned round.
        let turns =
            geometry.square_at(0, 0).is_some() == geometry.square_at(geometry.width - 1, geometry.height - 1).is_some();
        let copies = if turns { 1 } else { 2 };
        let first_pattern = COUNTS + MATERIALS + copies * 2 * squares;
        let view = |seen_by: Side| {
            let (turned, copy) = (turns && seen_by == Side::Black, usize::from(!turns && seen_by == Side::Black));
            let window = |(index, &(column, row)): (usize, &(i32, i32))| {
                let column = if mirrored { geometry.width - side - column } else { column };
                let corner =
                    if turned { (geometry.width - side - column, geometry.height - side - row) } else { (column, row) };
                window(geometry, corner, side, first_pattern + (copy * corners.len() + index) * per_window)
            };
            // Only a diagonal grid has a mirror image that differs, and there each row of a window has two squares.
            let digit = |bit: u32| 3u16.pow(if turned { digits - 1 - bit } else { bit } ^ u32::from(mirrored));
            let mut ordered = geometry.squares().to_vec();
            ordered.sort_by_key(|&square| {
                let (column, row) = geometry.cell(square);
                (row, if mirrored { -column } else { column })
            });
            let mut places = Box::new([0; 256]);
            for (place, &square) in ordered.iter().enumerate() {
                places[usize::from(square)] =
                    (copy * squares + if turned { squares - 1 - place } else { place }) as u16;
            }
            let ternary =
                Box::new(std::array::from_fn(|bits| (0..digits).filter(|bit| bits >> bit & 1 == 1).map(digit).sum()));
            View { windows: corners.iter().enumerate().map(window).collect(), ternary, places }
        };
        let full = engine.rules().start::<W>().occupied().count() as usize;
        Self {
            views: Side::BOTH.map(view),
            patterns: first_pattern..first_pattern + copies * corners.len() * per_window,
            patterns_per_window: per_window,
            squares: geometry.squares().to_vec(),
            places: copies * squares,
            phases: Box::new(std::array::from_fn(|pieces| (pieces.min(full) * PHASES as usize / full) as u8)),
            wings: [-1, 1].map(|wing| {
                geometry.select(|square| (2 * geometry.cell(square).0 + 1 - geometry.width).signum() == wing)
            }),
            short_kings: if engine.rules().kings.flying { W::EMPTY } else { !W::EMPTY },
        }
    }

    pub fn size(&self) -> usize {
        self.patterns.end
    }

    /// `table`, whose features `other` numbers for the same board, as this layout numbers them.
    pub fn renumbered(&self, other: &Self, table: &[[i16; 2]]) -> Arc<[[i16; 2]]> {
        let (mut renumbered, sets) = (table.to_vec(), 1 << self.patterns_per_window.ilog(3));
        for (ours, theirs) in self.views.iter().zip(&other.views) {
            for &square in &self.squares {
                let [to, from] = [ours, theirs].map(|view| view.king_feature(square));
                renumbered[to..to + 2].copy_from_slice(&table[from..from + 2]);
            }
            let patterns = || {
                (0..sets)
                    .flat_map(|own| (0..sets).map(move |enemy| [own, enemy]))
                    .filter(|[own, enemy]| own & enemy == 0)
            };
            for window in &ours.windows {
                let Some(same) = theirs.windows.iter().find(|other| other.lowest == window.lowest) else { continue };
                for men in patterns() {
                    renumbered[ours.pattern(window, men)] = table[theirs.pattern(same, men)];
                }
            }
        }
        renumbered.into()
    }

    /// How many inputs a network has.
    pub fn inputs(&self) -> usize {
        4 * self.places
    }

    /// The input for a piece of one of the network's kinds, as one side sees it.
    #[inline(always)]
    pub fn input(&self, seen_by: Side, kind: usize, square: Square) -> usize {
        4 * usize::from(self.views[seen_by as usize].places[usize::from(square)]) + (kind ^ (2 * seen_by as usize))
    }

    #[inline(always)]
    pub fn phase(&self, position: &Position<W>) -> i32 {
        self.phases[position.occupied().count() as usize].into()
    }

    /// Calls `add` with each feature of `position` and its amount, for the side to move.
    #[inline(always)]
    pub fn features(&self, cpu: Cpu, engine: &Engine<W>, position: &Position<W>, mut add: impl FnMut(usize, i32)) {
        let Position { own, enemy, kings, .. } = *position;
        let (view, men) = (&self.views[position.turn as usize], [own & !kings, enemy & !kings]);
        let [own_men, enemy_men, own_kings, enemy_kings] =
            [men[0].count(), men[1].count(), (own & kings).count(), (enemy & kings).count()];
        let force = |men: u32, kings: u32| men.min(MAX_MEN) * (MAX_KINGS + 1) + kings.min(MAX_KINGS);
        add(
            COUNTS
                + (force(own_men, own_kings) * (force(MAX_MEN, MAX_KINGS) + 1) + force(enemy_men, enemy_kings))
                    as usize,
            1,
        );
        add(0, own_men as i32 - enemy_men as i32);
        if kings.any() {
            add(1, own_kings as i32 - enemy_kings as i32);
            add(2, own_kings.min(1) as i32 - enemy_kings.min(1) as i32);
            for square in kings.squares() {
                add(view.king_feature(square) + usize::from(enemy.has(square)), 1);
            }
            let lead = (own.count() as i32 - enemy.count() as i32).signum();
            if (kings & self.short_kings).any() && lead != 0 {
                let (pursuers, targets) = if lead > 0 { (own, enemy) } else { (enemy, own) };
                add(3, lead * pursuit(engine, pursuers & kings, targets) / 4);
            }
        }
        // A side that has drifted to one wing is weak, which no small window can see.
        let [left, right] = self.wings;
        let skew = |men: W| (men & left).count().abs_diff((men & right).count()) as i32;
        add(4, skew(men[0]));
        add(5, skew(men[1]));
        for window in &view.windows {
            let bits = |men: W| cpu.gather(men.upward_of(window.lowest), &window.squares) as usize;
            add(view.pattern(window, [bits(men[0]), bits(men[1])]), 1);
        }
    }
}

fn window(geometry: &Geometry, (left, top): (i32, i32), side: i32, first_feature: usize) -> Window {
    let squares: Vec<u8> = (top..top + side)
        .flat_map(|row| (left..left + side).filter_map(move |column| geometry.square_at(column, row)))
        .collect();
    let mask = u64::of(squares.iter().map(|square| square - squares[0]));
    Window { lowest: squares[0], squares: Selection::of(mask), first_feature }
}
