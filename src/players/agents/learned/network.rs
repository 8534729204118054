//! A small neural network over the pieces' squares, with one hidden layer that is updated incrementally.
//!
//! Each side sees the board from its own end through the same weights. The two sets of hidden units,
//! the mover's first, feed one output, whose weights depend on how many pieces are left.

use wide::{i16x8, i32x4};

use super::layout::{Layout, PHASES};
use crate::game::board::{Position, Side, Word};
use crate::support::cpu::Cpu;

/// Hidden units for each side.
pub const HIDDEN: usize = 64;
/// How many stages of the game have output weights of their own.
pub const STAGES: usize = 4;
/// A hidden unit is fully on at this value.
pub const HIDDEN_ONE: i32 = 255;
/// An output weight of one logit. Times a hidden unit, any output weight fits 16 bits.
pub const OUTPUT_ONE: i32 = 64;

#[inline(always)]
pub fn stage(phase: i32) -> usize {
    (phase as usize * STAGES / PHASES as usize).min(STAGES - 1)
}

/// White's units, then Black's.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Units([i16; 2 * HIDDEN]);

/// The weights, laid out for one board.
#[derive(Debug)]
pub struct Network {
    /// By kind of piece and square, what it adds to the units.
    pieces: Box<[[Units; 256]]>,
    bias: Units,
    /// By stage and side to move.
    outputs: [[Units; 2]; STAGES],
}

/// The hidden units of the position that was evaluated last. The next is nearly always close to it.
#[derive(Clone, Debug)]
pub struct Accumulator<W> {
    pieces: [W; 4],
    units: Units,
}

/// White's men and kings, then Black's.
#[inline(always)]
pub fn kinds<W: Word>(position: &Position<W>) -> [W; 4] {
    let (white, black) = (position.pieces(Side::White), position.pieces(Side::Black));
    [white & !position.kings, white & position.kings, black & !position.kings, black & position.kings]
}

impl Network {
    /// How many rows of [`HIDDEN`] weights a network has: the inputs, the bias, then the outputs.
    pub fn rows<W: Word>(layout: &Layout<W>) -> usize {
        layout.inputs() + 1 + 2 * STAGES
    }

    /// `rows` has as many as [`Self::rows`] says.
    pub fn new<W: Word>(layout: &Layout<W>, rows: &[[i16; HIDDEN]]) -> Self {
        let joined = |[white, black]: [usize; 2]| {
            Units(std::array::from_fn(|unit| rows[if unit < HIDDEN { white } else { black }][unit % HIDDEN]))
        };
        let (bias, first_output) = (layout.inputs(), layout.inputs() + 1);
        let piece = |kind, square: usize| joined(Side::BOTH.map(|seen_by| layout.input(seen_by, kind, square as u8)));
        let output = |stage: usize| {
            let (mover, other) = (first_output + 2 * stage, first_output + 2 * stage + 1);
            [joined([mover, other]), joined([other, mover])]
        };
        Self {
            pieces: (0..4).map(|kind| std::array::from_fn(|square| piece(kind, square))).collect(),
            bias: joined([bias; 2]),
            outputs: std::array::from_fn(output),
        }
    }

    pub fn accumulator<W: Word>(&self) -> Accumulator<W> {
        Accumulator { pieces: [W::EMPTY; 4], units: self.bias }
    }

    /// The output for the side to move, in logits times `HIDDEN_ONE * OUTPUT_ONE`.
    #[inline(always)]
    pub fn output<W: Word>(
        &self,
        cpu: Cpu,
        accumulator: &mut Accumulator<W>,
        position: &Position<W>,
        phase: i32,
    ) -> i32 {
        let (now, mut units) = (kinds(position), accumulator.units.0);
        for (kind, table) in self.pieces.iter().enumerate().take(4) {
            for square in (now[kind] ^ accumulator.pieces[kind]).squares() {
                // Sums wrap, so the result never depends on the way that led here.
                let sign = if now[kind].has(square) { 1 } else { -1 };
                for (unit, &weight) in units.iter_mut().zip(&table[usize::from(square)].0) {
                    *unit = unit.wrapping_add(weight.wrapping_mul(sign));
                }
            }
        }
        (accumulator.pieces, accumulator.units.0) = (now, units);
        activated_sum(cpu, &units, &self.outputs[stage(phase)][position.turn as usize].0) / HIDDEN_ONE
    }
}

/// The weighted sum of the units' activations. An activation is the square of the clipped unit.
#[inline(always)]
fn activated_sum(cpu: Cpu, units: &[i16; 2 * HIDDEN], weights: &[i16; 2 * HIDDEN]) -> i32 {
    // `wide` is fixed at build time to NEON, SIMD128 or SSE2. Where there is AVX2, the compiler's own vectors are faster.
    if cpu.modern().is_some() {
        let mut sum = 0i32;
        for (&unit, &weight) in units.iter().zip(weights) {
            let clipped = unit.clamp(0, HIDDEN_ONE as i16);
            sum = sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped));
        }
        return sum;
    }
    let mut sums = i32x4::ZERO;
    for (&units, &weights) in units.as_chunks().0.iter().zip(weights.as_chunks().0) {
        let clipped = i16x8::from_array(units).max(i16x8::ZERO).min(i16x8::splat(HIDDEN_ONE as i16));
        sums += (clipped * i16x8::from_array(weights)).dot(clipped);
    }
    sums.reduce_add()
}
