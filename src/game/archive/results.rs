//! Compares what a legal game says of its own outcome and length with its moves.

use super::line::{Terms, Trail};
use crate::game::board::Wide;
use crate::game::engine::MoveList;
use crate::game::history::Outcome;
use crate::game::notation::pdn::{RawGame, Remark, Score};
use crate::support::text::shortened;

pub fn doubts(terms: Terms, game: &RawGame, trail: &Trail) -> Vec<Remark> {
    [disagreement(game), odd_scale(game), contradiction(terms, game, trail), wrong_length(game, trail)]
        .into_iter()
        .flatten()
        .collect()
}

/// Between the `Result` tag and the result that closes the game.
fn disagreement(game: &RawGame) -> Option<Remark> {
    let (tag, tag_line) = game.tag("Result").filter(|&(tag, _)| tag != "*")?;
    let Some(tagged) = Score::parse(tag) else {
        let message = format!("Result \"{}\" is not a score, and is passed over", shortened(tag, 40));
        return Some(Remark::new(tag_line, 0, message));
    };
    let (score, text, line) = game.result()?;
    (score.half_points() != tagged.half_points()).then(|| {
        Remark::new(line, 0, format!("the results disagree: the tag has {tag}, but the closing {text} is taken"))
    })
}

fn odd_scale(game: &RawGame) -> Option<Remark> {
    let (score, text, line) = game.result().filter(|(score, ..)| !score.is_standard())?;
    let meaning = if score.half_points() == Some(1) { "a draw" } else { "a win for the side with more points" };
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
    let (winner, first) = (Outcome::without_moves(rules, &trail.position).winner(), rules.start::<Wide>().turn);
    let on_the_board = winner.map_or(1, |side| if side == first { 2 } else { 0 });
    (score.half_points()? != on_the_board).then(|| {
        let end =
            winner.map_or("it is a draw".into(), |side| format!("{} has won", terms.numbering.colour(side).title()));
        Remark::new(line, 0, format!("the board contradicts the result {text}, which is taken all the same: {end}"))
    })
}

fn wrong_length(game: &RawGame, trail: &Trail) -> Option<Remark> {
    let (text, line) = game.tag("PlyCount").filter(|_| trail.gap.is_none())?;
    let (declared, played) = (text.parse::<usize>().ok()?, trail.moves.len());
    (declared != played).then(|| Remark::new(line, 0, format!("PlyCount is {declared}, but the moves number {played}")))
}
