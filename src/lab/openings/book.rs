//! Openings that are given rather than generated: from a PDN or FEN file, or every line of a length.

use std::collections::HashSet;

use super::Opening;
use crate::game::archive::{self, Warnings};
use crate::game::board::{Side, Wide, Word};
use crate::game::config::{Item, Source, Variant};
use crate::game::engine::{Engine, MoveList};
use crate::game::notation::{fen, move_text};
use crate::support::error::{Error, Location, Result};
use crate::support::filesystem::FilePath;
use crate::support::rng::Seed;
use crate::support::text::grouped;

pub const MAX_OPENINGS: usize = 200_000;
const MAX_FEN_FILE_BYTES: u64 = 1 << 26;

/// One variant's openings as `run.toml` keeps them: each a FEN if it needs one, then moves.
pub type Book = Vec<String>;

/// The book that the `openings` key names. Lines are cut to `plies`, if that is given.
/// What had to be read leniently joins `warnings`.
pub fn load(
    item: &Item,
    folder: &FilePath,
    variant: &Variant,
    plies: Option<u32>,
    warnings: &mut Vec<String>,
) -> Result<Book> {
    let (engine, reference) = (Engine::<Wide>::new(&variant.rules), item.text()?);
    let path = folder.join(reference);
    let lines = match reference {
        "all" => every_line(&engine, plies.unwrap_or(3)),
        _ if path.has_extension("pdn") => from_pdn(&path, variant, plies, warnings),
        _ => from_fens(&path, variant),
    };
    let book = lines
        .and_then(|lines| distinct(&engine, lines))
        .map_err(|error| error.context(format!("openings for {}", variant.id)).at(item.location()))?;
    if book.is_empty() {
        let message = format!("no opening leaves a game of {} to play", variant.id);
        return Err(item.error(message).help("set a smaller opening_plies"));
    }
    Ok(book)
}

fn check_size(lines: &[Opening<Wide>]) -> Result<()> {
    if lines.len() > MAX_OPENINGS {
        return Err(Error::input(format!("there are more than {}", grouped(MAX_OPENINGS as u64)))
            .help("use fewer, or shorter ones"));
    }
    Ok(())
}

/// In a fixed, shuffled order, so that a short run gets a fair sample.
fn every_line(engine: &Engine<Wide>, plies: u32) -> Result<Vec<Opening<Wide>>> {
    let (mut lines, mut moves) =
        (vec![Opening { start: engine.rules().start(), moves: Vec::new() }], MoveList::default());
    for _ in 0..plies {
        let (mut longer, mut seen) = (Vec::new(), HashSet::new());
        for line in &lines {
            let history = line.played(engine);
            history.options(engine, &mut moves)?;
            let fresh =
                moves.iter().filter(|mv| mv.marks.is_empty() && seen.insert(engine.play(history.position(), mv)));
            longer.extend(fresh.map(|&mv| Opening { start: line.start, moves: [&line.moves[..], &[mv]].concat() }));
            check_size(&longer)?;
        }
        lines = longer;
    }
    Seed(0).rng().shuffle(&mut lines);
    Ok(lines)
}

fn from_pdn(
    path: &FilePath,
    variant: &Variant,
    plies: Option<u32>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Opening<Wide>>> {
    let (mut lines, mut found) = (Vec::new(), Warnings::default());
    archive::read(path, Some(variant), plies.map(|plies| plies as usize), |entry| {
        found.add(&entry);
        let game = entry.checked.map_err(|problem| {
            let location = Location { origin: format!("{path}:{}", problem.line), line: None };
            Error::input(format!("game {}: {}", entry.number, problem.message))
                .at(location)
                .help("correct that game, or remove it")
        })?;
        lines.push(Opening { start: game.start, moves: game.moves });
        check_size(&lines)
    })?;
    // The file is read once for each variant.
    for warning in found.lines(&path.to_string()) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(lines)
}

fn from_fens(path: &FilePath, variant: &Variant) -> Result<Vec<Opening<Wide>>> {
    let source = Source::read_up_to(path, MAX_FEN_FILE_BYTES)?;
    let (mut lines, mut offset) = (Vec::new(), 0);
    for line in source.content().split('\n') {
        let text =
            line.split(['#', '{']).next().unwrap_or_default().trim().trim_start_matches("[FEN").trim_end_matches(']');
        if !text.is_empty() {
            let start = fen::parse(&variant.rules, text).map_err(|error| error.at(source.location(offset)))?;
            lines.push(Opening { start, moves: Vec::new() });
            check_size(&lines)?;
        }
        offset += line.len() + 1;
    }
    Ok(lines)
}

/// The lines as text, less those that end the game or reach a position a second time.
fn distinct(engine: &Engine<Wide>, lines: Vec<Opening<Wide>>) -> Result<Book> {
    let (mut book, mut seen, mut moves) = (Book::new(), HashSet::new(), MoveList::default());
    for line in lines {
        let history = line.played(engine);
        if history.options(engine, &mut moves)?.is_none() && seen.insert(*history.position()) {
            let start = (line.start != engine.rules().start()).then(|| line.start.fen(engine.geometry()));
            let moves =
                line.moves.iter().enumerate().map(|(ply, mv)| move_text::text(engine, history.position_at(ply), mv));
            book.push(start.into_iter().chain(moves).collect::<Vec<_>>().join(" "));
        }
    }
    Ok(book)
}

/// The side to move in the FEN that a line of a book starts with, if it has one.
pub fn side_to_start(line: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| line.strip_prefix(&side.title()[..1]).is_some_and(|rest| rest.starts_with(':')))
}

/// Reads one line of a book.
pub fn parse<W: Word>(engine: &Engine<W>, line: &str) -> Result<Opening<W>> {
    let mut words = line.split_ascii_whitespace().peekable();
    let start = match words.next_if(|word| word.contains(':')) {
        Some(text) => fen::parse(engine.rules(), text)?.cast(),
        None => engine.rules().start(),
    };
    let (mut position, mut legal, mut moves) = (start, MoveList::default(), Vec::new());
    for text in words {
        let mv = move_text::parse_stored(engine, &position, &mut legal, text)?;
        position = engine.play(&position, &mv);
        moves.push(mv);
    }
    Ok(Opening { start, moves })
}
