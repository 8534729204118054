//! A game on the page. Each request brings the whole of it, so any worker can take it up.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::draft::Draft;
use crate::api::Game;
use crate::game::archive::{self, Entry, Style};
use crate::game::board::{Side, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::game::notation::pdn;
use crate::players::agents::{AgentSpec, Fault, Rank, Strategy};
use crate::players::named;
use crate::players::review::{Mistake, advise, review};
use crate::report::comparison::wording::capitalised;
use crate::report::{self, frames};
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::text::Named;

#[derive(Deserialize, Serialize)]
pub struct GameRecord {
    rules: Draft,
    /// Where it starts, if not from the start of its rules.
    fen: Option<String>,
    moves: Vec<String>,
}

impl GameRecord {
    /// Its rules, the game after all its moves, and those moves.
    fn replayed(&self) -> Result<(Variant, Game, Vec<Move<Wide>>)> {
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
        Ok(json!({
            "name": variant.name, "layout": frames::layout(geometry), "turn": now.turn, "first": game.history.position_at(0).turn,
            "frames": frames,
            "legal": game.legal.iter().map(legal).collect::<Value>(),
            "result": game.outcome().map(|outcome| format!("{}.", outcome.in_words(&variant.rules))),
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
            Err(error) => {
                json!({ "move": null, "reason": format!("{}.", capitalised(without_switch(error.message()))) })
            }
        })
    }

    /// The move of a named player, which first trains if it has to.
    pub fn reply(&self, player: &str, seed: u32, services: &Services, observer: &dyn Observer) -> Result<Value> {
        let (variant, game, _) = self.replayed()?;
        let rank = Rank::from_name(player).ok_or_else(|| Error::input(format!("`{player}` is not a named player")))?;
        if game.legal.is_empty() {
            return Err(Error::input("the game is over"));
        }
        let agent = named::prepared(&AgentSpec::new(player, Strategy::Named(rank)), &variant, services, observer)?;
        let index = with_word!(variant.rules.geometry(), W => {
            let (engine, mut history, legal) = narrowed::<W>(&game);
            let mut player = agent.enter(&variant, &engine, services, &())?.player(&engine, Seed(seed.into()).with(history.plies() as u64));
            player.choose(&engine, &mut history, &legal).map_err(|fault| match fault {
                Fault::Error(error) => error,
                Fault::Forfeit(_, reason) => Error::failure(reason),
            })?
        });
        Ok(game.text(&game.legal[index]).into())
    }

    pub fn hint(&self, services: &Services) -> Result<Value> {
        let (variant, game, _) = self.replayed()?;
        if game.legal.is_empty() {
            return Err(Error::input("the game is over"));
        }
        let advice = with_word!(variant.rules.geometry(), W => {
            let (engine, mut history, legal) = narrowed::<W>(&game);
            advise(&engine, &mut history, &legal, services)?
        });
        Ok(json!({ "move": advice.mv, "words": report::advice::reason(advice.reason) }))
    }

    pub fn review(&self, services: &Services, observer: &dyn Observer) -> Result<Value> {
        let (variant, game, moves) = self.replayed()?;
        let mistakes = review(&variant, (game.history.position_at(0), &moves), services, observer)?.mistakes;
        let words = |mistake: &Mistake| {
            let huff =
                if moves[mistake.ply - 1].marks.any() { " It missed a capture, which invites a huff (^)." } else { "" };
            report::advice::sentence(mistake) + huff
        };
        Ok(mistakes.iter().map(|mistake| json!({ "ply": mistake.ply, "words": words(mistake) })).collect())
    }

    pub fn pdn(&self, white: &str, black: &str) -> Result<String> {
        let (variant, game, _) = self.replayed()?;
        let mut writer = pdn::Writer::default();
        writer.tag("Event", &variant.name);
        writer.tag("White", white);
        writer.tag("Black", black);
        let winner = game.outcome().map(|outcome| outcome.winner());
        Style::of(&variant).write(&mut writer, self.fen.as_deref(), &self.moves.join(" "), winner);
        Ok(writer.into_text())
    }

    /// The games of a PDN file. One whose tags name no rules is read under `usual` if it is legal there.
    pub fn read(usual: &Draft, bytes: &[u8]) -> Result<Value> {
        const MOST_GAMES: usize = 200;
        let entries = |forced: Option<&Variant>| {
            let mut entries: Vec<Entry> = Vec::new();
            archive::read_from(bytes, "this file", forced, None, |entry| {
                entries.extend((entries.len() < MOST_GAMES).then_some(entry));
                Ok(())
            })
            .map(|()| entries)
        };
        let under_usual = usual.variant().and_then(|variant| entries(Some(&variant))).unwrap_or_default();
        let fingerprint = |entry: &Entry| entry.reading.as_ref().map(|reading| reading.variant.rules.fingerprint);
        let game = |(index, entry): (usize, &Entry)| {
            let is_untagged = ["Rules", "Variant", "GameType"].iter().all(|tag| entry.raw.tag(tag).is_none());
            let is_usual = |ours: &Entry| fingerprint(ours) == fingerprint(entry);
            let ours = under_usual.get(index).filter(|ours| (is_untagged || is_usual(ours)) && ours.checked.is_ok());
            let players = Side::BOTH.map(|side| entry.player(side).unwrap_or("?"));
            let title = format!("{}. {} – {}", entry.number, players[0], players[1]);
            match Self::of(ours.unwrap_or(entry), ours.map(|_| usual)) {
                Ok((game, note)) => json!({ "title": title, "game": game, "note": note }),
                Err(error) => json!({ "title": title, "game": null, "note": capitalised(error.message()) }),
            }
        };
        Ok(entries(None)?.iter().enumerate().map(game).collect())
    }

    /// With a note if it is not the whole of the record.
    fn of(entry: &Entry, rules: Option<&Draft>) -> Result<(Self, &'static str)> {
        let recorded = entry.checked.as_ref().map_err(|problem| Error::input(&problem.message))?;
        let variant = &entry.reading.as_ref().ok_or_else(|| Error::input("its rules are not known"))?.variant;
        let rules = rules.cloned().map_or_else(|| Draft::of_record(variant), Ok)?;
        let fen = (recorded.start != variant.rules.start()).then(|| recorded.start.fen(variant.rules.geometry()));
        let (mut game, mut moves) = (variant.start_at(fen.as_deref())?, Vec::new());
        let mut note = if recorded.is_whole { "" } else { "The record has a gap, and is shown up to there." };
        for mv in &recorded.moves {
            if game.outcome().is_some() {
                note = "The players went on after a rule had ended the game, and those moves are left out.";
                break;
            }
            moves.push(game.text(mv));
            game.push(mv)?;
        }
        Ok((Self { rules, fen, moves }, note))
    }
}

/// A reason without the key and value that end it, which mean nothing to someone who has seen no variant file.
fn without_switch(reason: &str) -> &str {
    reason.rsplit_once(" (").filter(|(_, cited)| cited.contains(" = ")).map_or(reason, |(words, _)| words)
}

/// `game` in the word that a search is fast in, with its legal moves in the same order.
fn narrowed<W: Word>(game: &Game) -> (Engine<W>, History<W>, Vec<Move<W>>) {
    let engine = Engine::<W>::new(game.engine.rules());
    let mut history = History::new(&engine, game.history.position_at(0).cast());
    history.catch_up(&engine, &game.history);
    (engine, history, game.legal.iter().map(Move::cast).collect())
}
