//! The words for a move, a mistake and a hint.

use crate::game::board::{Geometry, Position, Wide, Word};
use crate::game::engine::Move;
use crate::players::review::{Mistake, Reason};
use crate::support::text::{counted, listed};

pub fn sentence(Mistake { ply, move_number, side, played, refutation, better, line, loss }: &Mistake) -> String {
    let then = |words: &str, line: &[String]| {
        if line.is_empty() { String::new() } else { format!("{words} {}", line.join(" ")) }
    };
    format!(
        "Move {move_number} (ply {ply}), {}: {played} costs {loss:.2}{}. Better was {better}{}.",
        side.title(),
        then(", because of", refutation),
        then(", and then", line)
    )
}

/// "a man", "two men and a king".
pub fn pieces(position: &Position<Wide>, squares: Wide) -> String {
    const NUMBERS: [&str; 5] = ["two", "three", "four", "five", "six"];
    let some = |count: u32, one: &str, many: &str| match count {
        0 => None,
        1 => Some(format!("a {one}")),
        _ => Some(format!("{} {many}", NUMBERS.get(count as usize - 2).map_or(count.to_string(), |&word| word.into()))),
    };
    let (men, kings) = ((squares & !position.kings).count(), (squares & position.kings).count());
    listed(some(men, "man", "men").into_iter().chain(some(kings, "king", "kings")), "and")
}

/// `mv` as an instruction, such as "take two men with the man on 28, landing on 8".
pub fn move_in_words(geometry: &Geometry, position: &Position<Wide>, mv: &Move<Wide>) -> String {
    let kind = |square| if position.kings.has(square) { "king" } else { "man" };
    let [from, to] = [mv.from, mv.to].map(|square| geometry.number(square));
    let huff = mv.huffed.map(|square| format!("huff the {} on {}", kind(square), geometry.number(square)));
    let play = match mv.victims().any() {
        _ if mv.is_huff_alone() => None,
        true => Some(format!(
            "take {} with the {} on {from}, landing on {to}",
            pieces(position, mv.victims()),
            kind(mv.from)
        )),
        false => Some(format!("move the {} from {from} to {to}", kind(mv.from))),
    };
    let price = if mv.marks.any() { ", and risk the huff" } else { "" };
    huff.into_iter().chain(play).collect::<Vec<_>>().join(", then ") + price
}

pub fn reason(reason: Reason) -> String {
    match reason {
        Reason::OnlyMove => "It is your only move.".into(),
        Reason::WinsGame => "It wins the game.".into(),
        Reason::WinsPieces(pieces) => format!("It gains {}.", counted(pieces, "piece")),
        Reason::Crowns => "It leads to a king.".into(),
        Reason::OthersLose => "Every other move leaves you about a man worse off, or more.".into(),
        Reason::LeastHarm => "You stand to lose something, and this does the least harm.".into(),
        Reason::Position => "It loses nothing, and leaves your pieces best placed.".into(),
    }
}
