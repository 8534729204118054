//! Who played whom and who won, from a recorded game or from a row of a spreadsheet.

use std::io;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::Entry;
use crate::game::board::{Side, Wide};
use crate::game::notation::pdn::Score;
use crate::support::encoding::decode;
use crate::support::error::{Error, Location, Result};
use crate::support::filesystem::FilePath;
use crate::support::text::{closest, shortened};

/// A list of results, and a run's own `games.csv`.
const HEADERS: [[&str; 3]; 2] = [["white", "black", "result"], ["first", "second", "winner"]];
/// A spreadsheet picks one by the user's language, or by the kind of file.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
const MAX_BYTES: u64 = 1 << 30;

#[derive(PartialEq, Eq)]
pub struct GameResult {
    /// Empty where the file gives no name.
    pub players: [String; 2],
    /// Those of the first of them. `None` if the game has no result, or was lost by both.
    pub half_points: Option<u64>,
}

impl GameResult {
    /// The result stands even if the moves are missing or illegal.
    pub fn of(entry: &Entry) -> Result<Self> {
        let first = entry.reading.as_ref().map_or(Side::White, |reading| reading.variant.rules.start::<Wide>().turn);
        let tagged = |side: Side| entry.raw.tag(side.title()).map(|(name, _)| name).filter(|_| entry.reading.is_none());
        let players = [first, !first].map(|side| entry.player(side).or(tagged(side)).unwrap_or_default().to_owned());
        let half_points = match entry.raw.result() {
            Some((score, ..)) => score.half_points(),
            None => entry.outcome()?.map(|outcome| (outcome.sign_for(first) + 1) as u64),
        };
        Ok(Self { players, half_points })
    }
}

/// Gives each row of the CSV file at `path` to `each`. Returns a warning if its encoding had to be guessed.
pub fn read_csv(path: &FilePath, mut each: impl FnMut(GameResult)) -> Result<Option<String>> {
    let unreadable = |cause| Error::unreadable(path, &cause);
    let bytes = path.read(MAX_BYTES + 1).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(
            Error::input(format!("{path} is larger than the limit of 1 GiB")).help("split it into several files")
        );
    }
    let mut decoder = decode(&bytes[..]);
    let text = io::read_to_string(&mut decoder).map_err(unreadable)?.replace("\r\n", "\n").replace('\r', "\n");
    let mut tables = DELIMITERS.into_iter().map(|delimiter| {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        builder.from_reader(text.as_bytes()).into_records().map_while(|row| row.ok())
    });
    // A title may stand above the headings.
    let found = tables.find_map(|mut rows| Some((rows.find_map(|row| columns(&row))?, rows)));
    let (columns, rows) = found.ok_or_else(|| {
        Error::input(format!("{path} has no row with the headings white, black and result"))
            .help("put those three headings above the two players' names and the result")
    })?;
    for row in rows {
        let [white, black, result] = columns.map(|column| row.get(column).unwrap_or_default());
        if [white, black, result] == [""; 3] || self::columns(&row).is_some() {
            continue;
        }
        let half_points = half_points(result, [white, black]).map_err(|error| {
            let number = row.position().map_or(1, |position| position.line() as usize);
            let line = shortened(text.lines().nth(number - 1).unwrap_or_default(), 160);
            error.at(Location { origin: path.to_string(), line: Some((number, line)) })
        })?;
        each(GameResult { players: [white, black].map(str::to_owned), half_points });
    }
    Ok(decoder.code_page().map(|code_page| format!("{path} is not UTF-8, and is read as {code_page}")))
}

/// Where the two players and the result are, if `row` holds the headings.
fn columns(row: &StringRecord) -> Option<[usize; 3]> {
    HEADERS.iter().find_map(|names| {
        let [first, second, result] = names.map(|name| row.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
        Some([first?, second?, result?])
    })
}

/// Those of the first of the `players`, or `None` for a game with no result.
fn half_points(result: &str, players: [&str; 2]) -> Result<Option<u64>> {
    // A spreadsheet's user types an apostrophe to keep 1-0 from becoming a date.
    let text = result.trim_start_matches('\'').to_lowercase();
    let [first, second] = players.map(str::to_lowercase);
    let by_number = text
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .and_then(|points| [0.0, 0.5, 1.0].iter().position(|&known| known == points));
    match text.as_str() {
        "" | "*" | "?" | "-" => return Ok(None),
        "white" | "first" => return Ok(Some(2)),
        "draw" | "=" => return Ok(Some(1)),
        "black" | "second" => return Ok(Some(0)),
        _ if by_number.is_some() => return Ok(by_number.map(|half_points| half_points as u64)),
        winner if winner == first || winner == second => return Ok(Some(2 * u64::from(winner == first))),
        _ => {}
    }
    Score::parse(&text).filter(|score| score.is_standard()).map(Score::half_points).ok_or_else(|| {
        let help = match closest(result, &players) {
            Some(winner) => format!("did you mean the winner's name, {winner}?"),
            None => {
                "write 1-0, 0-1, 1/2-1/2, 2-0, 1-1, white, black, draw or the winner's name. A spreadsheet may have \
                     turned a result into a date: format the column as text, and type it again"
                    .into()
            }
        };
        Error::input(format!("`{}` is not the result of one game", shortened(result, 40))).help(help)
    })
}
