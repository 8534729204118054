//! Compares what a legal game says of its own outcome and length with its moves.

use super::line::{ReadOptions, Replay};
use crate::game::board::{Side, Wide};
use crate::game::engine::MoveList;
use crate::game::history::Outcome;
use crate::game::notation::pdn::{RawGame, Remark, Score};
use crate::game::rules::Rules;
use crate::support::text::shortened;

pub fn doubts(options: ReadOptions, game: &RawGame, replay: &Replay) -> Vec<Remark> {
    [
        disagreement(options, game),
        odd_scale(options, game),
        contradiction(options, game, replay),
        wrong_length(game, replay),
    ]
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
fn in_words(options: ReadOptions, winner: Option<Side>) -> String {
    winner.map_or("a draw".into(), |side| format!("a win for {}", options.numbering.colour(side).title()))
}

/// A score in words, since its figures do not show which colour comes first.
fn meaning(options: ReadOptions, score: Score) -> String {
    let words = |half_points| in_words(options, winner(options.engine.rules(), half_points));
    score.half_points().map_or("a loss for both sides".into(), words)
}

/// Between the `Result` tag and the result that closes the game.
fn disagreement(options: ReadOptions, game: &RawGame) -> Option<Remark> {
    let (tag, tag_line) = game.tag("Result").filter(|&(tag, _)| tag != "*")?;
    let Some(tagged) = Score::parse(tag) else {
        let message = format!("Result \"{}\" is not a score, and is passed over", shortened(tag, 40));
        return Some(Remark::new(tag_line, 0, message));
    };
    let (score, text, line) = game.result()?;
    (score.half_points() != tagged.half_points()).then(|| {
        let taken = format!("the closing {text} is taken, which is {}", meaning(options, score));
        Remark::new(line, 0, format!("the results disagree: the tag has {tag}, but {taken}"))
    })
}

fn odd_scale(options: ReadOptions, game: &RawGame) -> Option<Remark> {
    let (score, text, line) = game.result().filter(|(score, ..)| !score.is_standard())?;
    let meaning = meaning(options, score);
    Some(Remark::new(line, 0, format!("the result {text} is on no scale of PDN's, and is read as {meaning}")))
}

/// Between the result and a last position that leaves no move.
fn contradiction(options: ReadOptions, game: &RawGame, replay: &Replay) -> Option<Remark> {
    let ((score, text, line), rules) = (game.result()?, options.engine.rules());
    let mut legal = MoveList::default();
    options.engine.generate(&replay.position, &mut legal);
    if !legal.is_empty() {
        return None;
    }
    let on_the_board = Outcome::without_moves(rules, &replay.position).winner();
    (winner(rules, score.half_points()?) != on_the_board).then(|| {
        let (shown, taken) = (in_words(options, on_the_board), meaning(options, score));
        let message =
            format!("the board shows {shown} and contradicts the result {text}, which is still taken as {taken}");
        Remark::new(line, 0, message)
    })
}

fn wrong_length(game: &RawGame, replay: &Replay) -> Option<Remark> {
    let (text, line) = game.tag("PlyCount").filter(|_| replay.gap.is_none())?;
    let (declared, played) = (text.parse::<usize>().ok()?, replay.moves.len());
    (declared != played).then(|| Remark::new(line, 0, format!("PlyCount is {declared}, but the moves number {played}")))
}
