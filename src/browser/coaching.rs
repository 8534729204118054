//! Hints and reviews: a few plain sentences, and the lines of play that bear them out.

use serde_json::{Value, json};

use super::playing::{GameRecord, narrowed};
use crate::api::Game;
use crate::game::board::{Side, Wide, Word, with_word};
use crate::game::engine::Move;
use crate::players::review::{Mistake, advise, review};
use crate::report::advice::{self, move_in_words, pieces};
use crate::report::comparison::wording::capitalised;
use crate::report::frames;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::counted;

/// Some moves from a position of a game.
struct Line {
    /// The game with those moves played.
    game: Game,
    /// The plies before the first of them.
    from: usize,
    moves: Vec<Move<Wide>>,
}

impl Line {
    fn new(game: &Game, from: usize, first: &str, rest: &[String]) -> Result<Self> {
        let mut line = Self { game: game.clone(), from, moves: Vec::new() };
        line.game.rewind(from)?;
        for text in [first].into_iter().chain(rest.iter().map(String::as_str)) {
            let mv = line.game.read(text)?;
            line.game.push(&mv)?;
            line.moves.push(mv);
        }
        Ok(line)
    }

    fn frames(&self) -> Value {
        let frame = |(ply, mv)| frames::after(&self.game.engine, self.game.history.position_at(ply), mv);
        (self.from..).zip(&self.moves).map(frame).collect()
    }

    /// Its move at `index`, as an instruction.
    fn words(&self, index: usize) -> String {
        move_in_words(self.game.engine.geometry(), self.game.history.position_at(self.from + index), &self.moves[index])
    }

    /// How many more pieces `side` has lost by its end than the opponent.
    fn cost(&self, side: Side) -> i64 {
        let lead = |ply: usize| {
            let position = self.game.history.position_at(ply);
            i64::from(position.pieces(side).count()) - i64::from(position.pieces(!side).count())
        };
        lead(self.from) - lead(self.from + self.moves.len())
    }
}

pub fn hint(record: &GameRecord, services: &Services) -> Result<Value> {
    let (variant, game, moves) = record.replayed()?;
    if game.legal.is_empty() {
        return Err(Error::input("the game is over"));
    }
    let advice = with_word!(variant.rules.geometry(), W => {
        let (engine, mut history, legal) = narrowed::<W>(&game);
        advise(&engine, &mut history, &legal, services)?
    });
    let line = Line::new(&game, moves.len(), &advice.mv, &advice.line)?;
    Ok(
        json!({ "words": format!("Try this: {}. {}", line.words(0), advice::reason(advice.reason)), "line": line.frames() }),
    )
}

/// `you` is the side that the user plays, if it is only one.
pub fn mistakes(record: &GameRecord, you: Option<Side>, services: &Services, observer: &dyn Observer) -> Result<Value> {
    let (variant, game, moves) = record.replayed()?;
    let found = review(&variant, (game.history.position_at(0), &moves), services, observer)?.mistakes;
    let lesson = |mistake: &Mistake| {
        let played = Line::new(&game, mistake.ply - 1, &mistake.played, &mistake.refutation)?;
        let better = Line::new(&game, mistake.ply - 1, &mistake.better, &mistake.line)?;
        let was_huffed = moves.get(mistake.ply).is_some_and(|reply| reply.huffed.is_some());
        let telling = Telling { side: mistake.side, you, played: &played };
        let what = telling.missed_capture(was_huffed)?.unwrap_or_else(|| telling.slip());
        let words = format!("Move {}. {what} It was better to {}.", mistake.move_number, better.words(0));
        Ok(json!({ "ply": mistake.ply, "words": words, "played": played.frames(), "better": better.frames() }))
    };
    found.iter().map(lesson).collect()
}

/// Tells what went wrong with the first move of `played`, which `side` made.
struct Telling<'a> {
    side: Side,
    you: Option<Side>,
    played: &'a Line,
}

impl Telling<'_> {
    fn name(&self, side: Side) -> &'static str {
        if self.you == Some(side) { "you" } else { side.title() }
    }

    fn missed_capture(&self, was_huffed: bool) -> Result<Option<String>> {
        let mut before = self.played.game.clone();
        before.rewind(self.played.from)?;
        let due = before.legal.iter().filter(|mv| mv.marks.is_empty()).max_by_key(|mv| mv.victims().count());
        let Some(due) = due.filter(|due| self.played.moves[0].marks.any() && due.victims().any()) else {
            return Ok(None);
        };
        let (position, square) = (before.history.position(), before.engine.geometry().number(due.from));
        let owner = if self.you == Some(self.side) { "Your".into() } else { format!("{}'s", self.side.title()) };
        let piece = if position.kings.has(due.from) { "king" } else { "man" };
        Ok(Some(format!(
            "{owner} {piece} on {square} could have taken {}. {} missed it, so {} {}.",
            pieces(position, due.victims()),
            capitalised(self.name(self.side)),
            self.name(!self.side),
            if was_huffed { "huffed" } else { "could have huffed" }
        )))
    }

    fn slip(&self) -> String {
        let (played, opponent) = (self.played, self.name(!self.side));
        let reply = (played.moves.len() > 1).then(|| format!(" That lets {opponent} {}.", played.words(1)));
        let crowns = |(ply, mv): (usize, &Move<Wide>)| {
            let position = played.game.history.position_at(ply);
            position.turn != self.side && played.game.engine.crowns(position, mv)
        };
        let result = match (played.game.outcome().map(|outcome| outcome.winner()), played.cost(self.side)) {
            (Some(None), _) => "The game is then drawn.".into(),
            (Some(Some(winner)), _) if winner != self.side => "It loses the game.".into(),
            (_, cost @ 1..) => format!("In the end it costs {}.", counted(cost.unsigned_abs(), "piece")),
            _ if (played.from..).zip(&played.moves).any(crowns) => format!("In the end it gives {opponent} a king."),
            _ => "It gives away a better position.".into(),
        };
        format!(
            "{} chose to {}.{} {result}",
            capitalised(self.name(self.side)),
            played.words(0),
            reply.unwrap_or_default()
        )
    }
}
