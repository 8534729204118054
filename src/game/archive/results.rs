//! Compares what a legal game says of its own outcome and length with its moves.

use super::line::{Terms, Trail};
use crate::game::board::{Side, Wide};
use crate::game::engine::MoveList;
use crate::game::history::Outcome;
use crate::game::notation::pdn::{RawGame, Remark, Score};
use crate::game::rules::Rules;
use crate::support::text::shortened;

pub fn doubts(terms: Terms, game: &RawGame, trail: &Trail) -> Vec<Remark> {
    [disagreement(terms, game), odd_scale(terms, game), contradiction(terms, game, trail), wrong_length(game, trail)]
        .into_iter()
        .flatten()
        .collect()
}

/// Who won, given the half points of the colour that starts a full game. `None` is a draw.
pub fn winner(rules: &Rules, half_points: u64) -> Option<Side> {
    let first = rules.start::<Wide>().turn;
    match half_points {
        0 => Some(!first),
        1 => None,
        _ => Some(first),
    }
}

/// "a win for Black" or "a draw", in the file's own colours.
fn in_words(terms: Terms, winner: Option<Side>) -> String {
    winner.map_or("a draw".into(), |side| format!("a win for {}", terms.numbering.colour(side).title()))
}

/// A score in words, since its figures do not show which colour comes first.
fn meaning(terms: Terms, score: Score) -> String {
    let words = |half_points| in_words(terms, winner(terms.engine.rules(), half_points));
    score.half_points().map_or("a loss for both sides".into(), words)
}

/// Between the `Result` tag and the result that closes the game.
fn disagreement(terms: Terms, game: &RawGame) -> Option<Remark> {
    let (tag, tag_line) = game.tag("Result").filter(|&(tag, _)| tag != "*")?;
    let Some(tagged) = Score::parse(tag) else {
        let message = format!("Result \"{}\" is not a score, and is passed over", shortened(tag, 40));
        return Some(Remark::new(tag_line, 0, message));
    };
    let (score, text, line) = game.result()?;
    (score.half_points() != tagged.half_points()).then(|| {
        let taken = format!("the closing {text} is taken, which is {}", meaning(terms, score));
        Remark::new(line, 0, format!("the results disagree: the tag has {tag}, but {taken}"))
    })
}

fn odd_scale(terms: Terms, game: &RawGame) -> Option<Remark> {
    let (score, text, line) = game.result().filter(|(score, ..)| !score.is_standard())?;
    let meaning = meaning(terms, score);
    Some(Remark::new(line, 0, format!("the result {text} is on no scale of PDN's, and is read as {meaning}")))
}

/// Between the result and a last position that leaves no move.
fn contradiction(terms: Terms, game: &RawGame, trail: &Trail) -> Option<Remark> {
    let ((score, text, line), rules) = (game.result()?, terms.engine.rules());
    let mut legal = MoveList::default();
    terms.engine.generate(&trail.position, &mut legal);
    if !legal.is_empty() {
        return None;
    }
    let on_the_board = Outcome::without_moves(rules, &trail.position).winner();
    (winner(rules, score.half_points()?) != on_the_board).then(|| {
        let (shown, taken) = (in_words(terms, on_the_board), meaning(terms, score));
        let message =
            format!("the board shows {shown} and contradicts the result {text}, which is still taken as {taken}");
        Remark::new(line, 0, message)
    })
}

fn wrong_length(game: &RawGame, trail: &Trail) -> Option<Remark> {
    let (text, line) = game.tag("PlyCount").filter(|_| trail.gap.is_none())?;
    let (declared, played) = (text.parse::<usize>().ok()?, trail.moves.len());
    (declared != played).then(|| Remark::new(line, 0, format!("PlyCount is {declared}, but the moves number {played}")))
}
