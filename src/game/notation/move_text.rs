//! Moves as text: `32-28`, `4x27x38x15`, `^17/18-22`, `7-2@4`.

use super::square::{self, Numbering, Spelling};
use crate::game::board::{DIRECTIONS, Geometry, Position, Square, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::support::error::{Error, Result};
use crate::support::text::{listed, shortened};

/// Appends the legal move `mv` to `out`, with every landing square.
pub fn write<W: Word>(engine: &Engine<W>, position: &Position<W>, mv: &Move<W>, out: &mut String) {
    let geometry = engine.geometry();
    if let Some(huffed) = mv.huffed {
        out.push('^');
        square::write(geometry, huffed, out);
        if mv.is_huff_alone() {
            return;
        }
        out.push('/');
    }
    square::write(geometry, mv.from, out);
    let victims = mv.victims();
    if victims.without_lowest().any() {
        for &landing in &engine.route(position, mv)[1..] {
            out.push('x');
            square::write(geometry, landing, out);
        }
    } else {
        out.push(if victims.any() { 'x' } else { '-' });
        square::write(geometry, mv.to, out);
    }
    if let Some(returned) = mv.returned {
        out.push('@');
        square::write(geometry, returned, out);
    }
}

pub fn text<W: Word>(engine: &Engine<W>, position: &Position<W>, mv: &Move<W>) -> String {
    let mut out = String::new();
    write(engine, position, mv, &mut out);
    out
}

/// Up to a handful of moves, for a message.
pub fn few<W: Word>(engine: &Engine<W>, position: &Position<W>, moves: &[Move<W>], spelling: Spelling) -> String {
    const SHOWN: usize = 6;
    let more = (moves.len() > SHOWN).then(|| format!("{} more", moves.len() - SHOWN));
    let names = spelling.names(engine.geometry());
    listed(moves.iter().take(SHOWN).map(|mv| square::renamed(&text(engine, position, mv), &names)).chain(more), "or")
}

/// A move as it was written, which may name one legal move, several or none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Written {
    pub huffed: Option<Square>,
    /// Empty for a huff alone.
    pub path: Vec<Square>,
    pub is_capture: bool,
    pub returned: Option<Square>,
}

impl Written {
    pub fn parse(geometry: &Geometry, numbering: Numbering, text: &str) -> Result<Self> {
        let square = |name: &str| numbering.parse(geometry, name.trim());
        // PDN lets algebraic squares stand with nothing between them: c3d4.
        if let [b'a'..=b'p', b'1'..=b'9', b'a'..=b'p', b'1'..=b'9'] = text.as_bytes() {
            return Ok(Self { path: vec![square(&text[..2])?, square(&text[2..])?], ..Self::default() });
        }
        let (huffed, rest) = match text.trim().strip_prefix('^') {
            Some(huff) => {
                let (huffed, rest) = huff.split_once('/').unwrap_or((huff, ""));
                (Some(square(huffed)?), rest)
            }
            None => (None, text),
        };
        let (steps, returned) = match rest.split_once('@') {
            Some((steps, returned)) => (steps, Some(square(returned)?)),
            None => (rest, None),
        };
        let huff_alone = huffed.is_some() && rest.is_empty();
        let is_capture = steps.contains(CAPTURE_SIGNS);
        if !huff_alone && !is_capture && !steps.contains(STEP_SIGNS) {
            let message = format!("`{}` is not a move", shortened(text, 30));
            return Err(Error::input(message).help("write a move as 32-28 and a capture as 28x19"));
        }
        let names = steps.split(|c| CAPTURE_SIGNS.contains(&c) || STEP_SIGNS.contains(&c));
        let path = if huff_alone { Vec::new() } else { names.map(square).collect::<Result<_>>()? };
        Ok(Self { huffed, path, is_capture, returned })
    }

    /// The moves among `legal` that this could mean.
    pub fn candidates<W: Word>(&self, engine: &Engine<W>, position: &Position<W>, legal: &[Move<W>]) -> Vec<Move<W>> {
        let same_ends = |mv: &&Move<W>| match self.path[..] {
            [from, .., to] => (mv.from, mv.to) == (from, to) && !mv.is_huff_alone(),
            _ => mv.is_huff_alone(),
        };
        let mut found: Vec<Move<W>> = (legal.iter().filter(same_ends))
            .filter(|mv| mv.huffed == self.huffed && self.returned.is_none_or(|square| mv.returned == Some(square)))
            .filter(|mv| !self.is_capture || mv.victims().any())
            .copied()
            .collect();
        if self.path.len() <= 2 && found.len() <= 1 {
            return found;
        }
        // A path that is complete as written outranks longer ones that it could stand for.
        let enemy = self.huffed.map_or(position.enemy, |square| position.huffed(square).enemy);
        let victims =
            if self.is_capture || self.path.len() > 2 { self.jumped(engine.geometry(), enemy) } else { Some(W::EMPTY) };
        if found.iter().any(|mv| Some(mv.victims()) == victims) {
            found.retain(|mv| Some(mv.victims()) == victims);
            // Two paths over the same victims differ only in whether one touches the far row.
            if found.iter().any(|mv| mv.crowned_on_the_way) && found.iter().any(|mv| !mv.crowned_on_the_way) {
                let touches = self.path.iter().any(|&square| engine.crowning_row(position.turn).has(square));
                found.retain(|mv| mv.crowned_on_the_way == touches);
            }
        } else {
            found.retain(|mv| {
                let mut route = engine.route(position, mv).into_iter();
                self.path.iter().all(|square| route.any(|visited| visited == *square))
            });
        }
        found
    }

    /// The pieces that the path takes, if each of its legs jumps exactly one.
    fn jumped<W: Word>(&self, geometry: &Geometry, enemy: W) -> Option<W> {
        self.path.windows(2).try_fold(W::EMPTY, |taken, leg| {
            let direction = (0..DIRECTIONS).find(|&way| geometry.ray(leg[0], way).any(|square| square == leg[1]))?;
            let jumped = W::of(geometry.ray(leg[0], direction).take_while(|&square| square != leg[1])) & enemy & !taken;
            (jumped.count() == 1).then_some(taken | jumped)
        })
    }
}

pub const CAPTURE_SIGNS: [char; 6] = ['x', 'X', ':', '×', '\u{445}', '\u{425}'];
/// The hyphen, and the dashes and the minus that word processors put in its place.
pub const STEP_SIGNS: [char; 7] = ['-', '\u{2010}', '\u{2011}', '\u{2012}', '–', '—', '\u{2212}'];

/// Reads a move that this program wrote, and leaves the legal moves in `legal`.
pub fn parse_stored<W: Word>(
    engine: &Engine<W>,
    position: &Position<W>,
    legal: &mut MoveList<W>,
    text: &str,
) -> Result<Move<W>> {
    legal.clear();
    engine.generate(position, legal);
    legal.check()?;
    match Written::parse(engine.geometry(), Numbering::default(), text)?.candidates(engine, position, legal)[..] {
        [only] => Ok(only),
        _ => Err(Error::input(format!("the stored move {} is not legal under the stored rules", shortened(text, 60)))),
    }
}

/// For each of `moves`, which this program wrote with spaces between them, the pieces that the opponent lost, less any
/// that it got back. Every jump, huff and returned man has a sign of its own, so no board is needed.
pub fn losses(moves: &str) -> Vec<i16> {
    let (mut losses, mut ply, mut lost) = (vec![0; moves.len()], 0, 0i16);
    // No branch depends on the text, since the processor cannot foresee where a move ends.
    for sign in moves.bytes() {
        lost = lost.wrapping_add(i16::from(sign == b'x' || sign == b'^') - i16::from(sign == b'@'));
        losses[ply] = lost;
        ply += usize::from(sign == b' ');
        lost *= i16::from(sign != b' ');
    }
    losses.truncate(ply + 1);
    losses
}
