//! A game on the page. Each request brings the whole of it, so any worker can take it up.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::draft::Draft;
use crate::api::Game;
use crate::game::board::{Side, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::lab::spec::Player;
use crate::players::agents::{Fault, Rank};
use crate::players::named;
use crate::report::comparison::wording::sentence;
use crate::report::frames;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Services;

#[derive(Deserialize, Serialize)]
pub struct GameRecord {
    pub(super) rules: Draft,
    /// Where it starts, if not from the start of its rules.
    pub(super) fen: Option<String>,
    pub(super) moves: Vec<String>,
    /// For a game from a file, the tags that say who played, where and when.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) tags: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) recorded: Option<Recorded>,
}

/// The result that a file gives a game. People resign and agree draws, so the board may not show it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Recorded {
    pub winner: Option<Side>,
}

impl GameRecord {
    /// Its rules, the game after all its moves, and those moves.
    pub(super) fn replayed(&self) -> Result<(Variant, Game, Vec<Move<Wide>>)> {
        let variant = self.rules.variant()?;
        let (mut game, mut moves) = (variant.start_at(self.fen.as_deref())?, Vec::new());
        for text in &self.moves {
            moves.push(game.read(text)?);
            game.push(&moves[moves.len() - 1])?;
        }
        Ok((variant, game, moves))
    }

    /// Every position so far, and the ways to play each legal move.
    pub fn position(&self) -> Result<Value> {
        let (variant, game, moves) = self.replayed()?;
        let (engine, geometry, now) = (&*game.engine, game.engine.geometry(), game.history.position());
        let played = moves.iter().enumerate().map(|(ply, mv)| frames::after(engine, game.history.position_at(ply), mv));
        let legal = |mv: &Move<Wide>| {
            let landings = |route: Vec<Wide>| {
                route.into_iter().map(|squares| frames::numbers(geometry, squares.squares())).collect::<Value>()
            };
            let routes = if mv.is_huff_alone() {
                Vec::new()
            } else {
                engine.routes(now, mv).into_iter().map(landings).collect()
            };
            let [huffed, returned] =
                [mv.huffed, mv.returned].map(|square| square.map(|square| geometry.number(square)));
            json!({ "text": game.text(mv), "routes": routes, "huffed": huffed, "returned": returned, "isLawful": mv.marks.is_empty() })
        };
        let frames: Value = [frames::still(geometry, game.history.position_at(0))].into_iter().chain(played).collect();
        let result = self.result(&variant, &game);
        Ok(json!({
            "name": variant.name, "layout": frames::layout(geometry), "turn": now.turn, "first": game.history.position_at(0).turn,
            "frames": frames,
            "legal": game.legal.iter().filter(|_| result.is_none()).map(legal).collect::<Value>(),
            "result": result.as_ref().map(|(winner, words)| json!({ "winner": winner, "words": words })),
        }))
    }

    /// Why the squares that were tapped are no move, or else the move that they name.
    pub fn refusal(&self, huffed: Option<u16>, path: &[u16]) -> Result<Value> {
        let (_, game, _) = self.replayed()?;
        let (engine, position) = (&game.engine, game.history.position());
        let square = |number: &u16| engine.geometry().squares().get(usize::from(*number).wrapping_sub(1)).copied();
        let ends = path.first().and_then(square).zip(path.last().and_then(square));
        let jumps = path.len() > 2 || ends.is_some_and(|(from, to)| (engine.between(from, to) & position.enemy).any());
        let huff = huffed.map(|square| format!("^{square}/")).unwrap_or_default();
        let text = huff + &path.iter().map(u16::to_string).collect::<Vec<_>>().join(if jumps { "x" } else { "-" });
        Ok(match game.read(&text) {
            Ok(mv) => json!({ "move": game.text(&mv), "reason": null }),
            Err(error) => json!({ "move": null, "reason": sentence(&in_plain_words(error.message(), &text)) }),
        })
    }

    /// The move of a named player. One that has yet to learn these rules does without, and says so.
    pub fn reply(&self, player: Rank, seed: u32, services: &Services) -> Result<Value> {
        let (variant, game, _) = self.replayed()?;
        if game.legal.is_empty() {
            return Err(Error::input("the game is over"));
        }
        let (agent, must_learn) = named::ready_at_once(&Player::of_rank(player).agent, &variant, services)?;
        let index = with_word!(variant.rules.geometry(), W => {
            let (engine, mut history, legal) = narrowed::<W>(&game);
            let mut player = agent.enter(&variant, &engine, services, &())?.player(&engine, Seed(seed.into()).with(history.plies() as u64));
            player.choose(&engine, &mut history, &legal).map_err(|fault| match fault {
                Fault::Error(error) => error,
                Fault::Forfeit(_, reason) => Error::failure(reason),
            })?
        });
        Ok(json!({ "move": game.text(&game.legal[index]), "mustLearn": must_learn }))
    }

    /// The outcome that its file gives, or else the one on the board: the winner, and a sentence.
    pub(super) fn result(&self, variant: &Variant, game: &Game) -> Option<(Option<Side>, String)> {
        let on_the_board =
            game.outcome().map(|outcome| (outcome.winner(), sentence(&outcome.in_words(&variant.rules))));
        let Some(Recorded { winner }) = self.recorded else { return on_the_board };
        let words = winner.map_or("The record gives a draw.".into(), |side| {
            format!("The record gives the game to {}.", side.title())
        });
        on_the_board.filter(|(found, _)| *found == winner).or(Some((winner, words)))
    }
}

/// Why the move `text` is refused, without the notation and the key that would mean nothing to someone who taps.
fn in_plain_words(reason: &str, text: &str) -> String {
    let reason = reason.rsplit_once(" (").filter(|(_, cited)| cited.contains(" = ")).map_or(reason, |(words, _)| words);
    let Some(why) = reason.strip_prefix(text).and_then(|rest| rest.strip_prefix(" is illegal: ")) else {
        return "more than one capture ends there, so choose each landing in turn".into();
    };
    // A list of moves follows the last of these, and the board shows those.
    let lists = [": ", "; it can play ", "; the legal moves are ", ", as in "];
    let is_move = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit() || first == '^');
    let list = lists.iter().filter_map(|lead| why.rsplit_once(lead)).find(|(_, rest)| is_move(rest));
    format!("that move is not allowed: {}", list.map_or(why, |(words, _)| words))
}

/// `game` in the word that a search is fast in, with its legal moves in the same order.
pub(super) fn narrowed<W: Word>(game: &Game) -> (Engine<W>, History<W>, Vec<Move<W>>) {
    let engine = Engine::<W>::new(game.engine.rules());
    let mut history = History::new(&engine, game.history.position_at(0).cast());
    history.catch_up(&engine, &game.history);
    (engine, history, game.legal.iter().map(Move::cast).collect())
}
