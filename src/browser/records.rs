//! Games in and out of PDN files.

use serde_json::{Value, json};

use super::draft::Draft;
use super::playing::{GameRecord, Recorded};
use crate::game::archive::{self, Entry, Style};
use crate::game::board::Side;
use crate::game::config::Variant;
use crate::game::notation::pdn;
use crate::report::comparison::wording::capitalised;
use crate::support::encoding::gunzipped;
use crate::support::error::{Error, Result};

/// The tags that describe the rules, the start, the sides or the moves. They are written afresh.
const REWRITTEN: [&str; 11] =
    ["White", "Black", "P1", "P2", "Result", "Variant", "Rules", "GameType", "FEN", "SetUp", "PlyCount"];

/// `players` stand in for any that the game's own tags do not name.
pub fn write(record: &GameRecord, players: [&str; 2]) -> Result<String> {
    let ((variant, game, _), mut writer) = (record.replayed()?, pdn::Writer::default());
    let usual = [("Event", &*variant.name), ("White", players[0]), ("Black", players[1])];
    let is_missing = |(name, _): &(&str, &str)| record.tags.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name));
    let own = record.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    usual.into_iter().filter(is_missing).chain(own).for_each(|(name, value)| writer.tag(name, value));
    let winner = record.result(&variant, &game).map(|(winner, _)| winner);
    Style::of(&variant).write(&mut writer, record.fen.as_deref(), &record.moves.join(" "), &[], winner);
    Ok(writer.into_text())
}

/// Every game of a file. One whose tags name no rules is read under `usual` if it is legal there.
pub fn read(usual: &Draft, bytes: &[u8]) -> Result<Value> {
    let entries = |forced: Option<&Variant>| {
        let mut entries: Vec<Entry> = Vec::new();
        let keep = |entry| {
            entries.push(entry);
            Ok(())
        };
        let input = gunzipped(bytes).map_err(|cause| Error::unreadable("this file", &cause))?;
        archive::read_from(input, "this file", forced, None, keep).map(|()| entries)
    };
    let under_usual = usual.variant().and_then(|variant| entries(Some(&variant))).unwrap_or_default();
    let fingerprint = |entry: &Entry| entry.reading.as_ref().map(|reading| reading.variant.rules.fingerprint);
    let game = |(index, entry): (usize, &Entry)| {
        let is_untagged = ["Rules", "Variant", "GameType"].iter().all(|tag| entry.raw.tag(tag).is_none());
        let is_usual = |ours: &Entry| fingerprint(ours) == fingerprint(entry);
        let ours = under_usual.get(index).filter(|ours| (is_untagged || is_usual(ours)) && ours.checked.is_ok());
        let title = Side::BOTH.map(|side| entry.player(side).unwrap_or(side.title())).join(" – ");
        match record(ours.unwrap_or(entry), ours.map(|_| usual)) {
            Ok((game, note)) => json!({ "title": title, "game": game, "note": note }),
            Err(error) => json!({ "title": title, "game": null, "note": capitalised(error.message()) }),
        }
    };
    Ok(entries(None)?.iter().enumerate().map(game).collect())
}

/// With a note if it is not the whole of what the file has.
fn record(entry: &Entry, rules: Option<&Draft>) -> Result<(GameRecord, &'static str)> {
    let checked = entry.checked.as_ref().map_err(|problem| Error::input(&problem.message))?;
    let variant = &entry.reading.as_ref().ok_or_else(|| Error::input("its rules are not known"))?.variant;
    let rules = rules.cloned().map_or_else(|| Draft::of_record(variant), Ok)?;
    let fen = (checked.start != variant.rules.start()).then(|| checked.start.fen(variant.rules.geometry()));
    let (mut game, mut moves) = (variant.start_at(fen.as_deref())?, Vec::new());
    let mut note = match (checked.is_whole, entry.raw.variations.is_empty()) {
        (false, _) => "The record has a gap, and is shown up to there.",
        (true, false) => "Only the main line is shown. The variations stay in your file.",
        (true, true) => "",
    };
    for mv in &checked.moves {
        if game.outcome().is_some() {
            note = "The players went on after a rule had ended the game, and those moves are left out.";
            break;
        }
        moves.push(game.text(mv));
        game.push(mv)?;
    }
    let players = Side::BOTH.into_iter().filter_map(|side| Some((side.title(), entry.player(side)?)));
    let others = entry.raw.tags.iter().map(|(name, value, _)| (name.as_str(), value.as_str()));
    let others = others.filter(|(name, _)| !REWRITTEN.iter().any(|known| known.eq_ignore_ascii_case(name)));
    let tags = others.chain(players).map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let recorded = entry.outcome()?.map(|outcome| Recorded { winner: outcome.winner() });
    Ok((GameRecord { rules, fen, moves, tags, recorded }, note))
}
