//! Numbers the features of a position, for any board. Weights files depend on this numbering.

use std::ops::Range;
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use crate::game::board::{Geometry, Grid, Position, Side, Square, Word};
use crate::game::engine::Engine;
use crate::players::agents::handmade::pursuit;
use crate::support::rng::Seed;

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
    lowest: Square,
    first_feature: usize,
}

/// Which squares a window has, counted from its lowest, and how the men on them are numbered.
#[derive(Debug)]
struct Shape {
    squares: u64,
    /// A "magic" number: multiplying by it takes each set of those squares to a slot of its own.
    multiplier: u64,
    /// By slot, the set read as the digits of a number in base three.
    ternary: [u16; Self::SLOTS],
}

impl Shape {
    /// Twice the sets of the largest window. With that much room, a few hundred tries find a multiplier.
    const SLOTS: usize = 1 << 10;

    /// `digit` gives the worth of a man on each of `squares`, by its place among them.
    fn new(squares: u64, digit: impl Fn(u32) -> u16) -> Self {
        let (mut shape, mut rng) = (Self { squares, multiplier: 0, ternary: [0; Self::SLOTS] }, Seed(squares).rng());
        while !shape.has_no_collision() {
            shape.multiplier = rng.bits() & rng.bits() & rng.bits();
        }
        for men in shape.sets() {
            let digits = squares.squares().zip(0..).filter(|&(square, _)| men.has(square));
            shape.ternary[shape.slot(men)] = digits.map(|(_, place)| digit(place)).sum();
        }
        shape
    }

    /// Every set of its squares.
    fn sets(&self) -> impl Iterator<Item = u64> + Clone + use<> {
        let squares = self.squares;
        std::iter::successors(Some(squares), move |set| Some(set.checked_sub(1)? & squares))
    }

    fn has_no_collision(&self) -> bool {
        let mut is_taken = [false; Self::SLOTS];
        self.sets().all(|set| !std::mem::replace(&mut is_taken[self.slot(set)], true))
    }

    #[inline(always)]
    fn slot(&self, men: u64) -> usize {
        ((men & self.squares).wrapping_mul(self.multiplier) >> (u64::BITS - Self::SLOTS.ilog2())) as usize
    }

    /// The feature of `window` when it holds these own and enemy men, which are counted from its lowest square.
    #[inline(always)]
    fn pattern(&self, window: &Window, [own, enemy]: [u64; 2]) -> usize {
        window.first_feature
            + usize::from(self.ternary[self.slot(own)])
            + 2 * usize::from(self.ternary[self.slot(enemy)])
    }
}

/// The board as one side sees it.
#[derive(Debug)]
struct View {
    /// In runs of one shape. A board with even sides has only one run.
    windows: Vec<(Shape, Vec<Window>)>,
    /// By square, its place among all that the two views tell apart.
    places: Box<[u16; 256]>,
}

impl View {
    /// The feature of an own king on `square`. That of an enemy king comes next.
    #[inline(always)]
    fn king_feature(&self, square: Square) -> usize {
        COUNTS + MATERIALS + 2 * usize::from(self.places[usize::from(square)])
    }

    fn shaped_windows(&self) -> impl Iterator<Item = (&Shape, &Window)> {
        self.windows.iter().flat_map(|(shape, windows)| windows.iter().map(move |window| (shape, window)))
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
            let runs = corners.iter().enumerate().map(window).chunk_by(|&(squares, _)| squares);
            let runs = runs
                .into_iter()
                .map(|(squares, run)| (Shape::new(squares, digit), run.map(|(_, window)| window).collect()));
            View { windows: runs.collect(), places }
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
        let mut renumbered = table.to_vec();
        for (ours, theirs) in self.views.iter().zip(&other.views) {
            for &square in &self.squares {
                let [to, from] = [ours, theirs].map(|view| view.king_feature(square));
                renumbered[to..to + 2].copy_from_slice(&table[from..from + 2]);
            }
            for (shape, window) in ours.shaped_windows() {
                let same = theirs.shaped_windows().find(|(_, other)| other.lowest == window.lowest);
                let Some((their_shape, their_window)) = same else { continue };
                for (own, enemy) in iproduct!(shape.sets(), shape.sets()).filter(|(own, enemy)| own & enemy == 0) {
                    renumbered[shape.pattern(window, [own, enemy])] =
                        table[their_shape.pattern(their_window, [own, enemy])];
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
    pub fn features(&self, engine: &Engine<W>, position: &Position<W>, mut add: impl FnMut(usize, i32)) {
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
        for (shape, windows) in &view.windows {
            for window in windows {
                add(shape.pattern(window, [men[0].upward_of(window.lowest), men[1].upward_of(window.lowest)]), 1);
            }
        }
    }
}

/// The squares of its shape, and the window.
fn window(geometry: &Geometry, (left, top): (i32, i32), side: i32, first_feature: usize) -> (u64, Window) {
    let squares: Vec<u8> = (top..top + side)
        .flat_map(|row| (left..left + side).filter_map(move |column| geometry.square_at(column, row)))
        .collect();
    let mask = u64::of(squares.iter().map(|square| square - squares[0]));
    (mask, Window { lowest: squares[0], first_feature })
}
