//! `draughtslab replay`

use std::path::PathBuf;

use serde_json::json;

use super::options::GameFile;
use super::output::Progress;
use super::{Output, Status};
use crate::game::archive::{Problem, Warnings};
use crate::host::archive_folders::RecordedFolder;
use crate::report::recorded;
use crate::support::error::Result;
use crate::support::text::{counted, grouped, inline_json, printable};

/// Check that recorded games are legal, and measure them
#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if any game is illegal.

Examples:
  draughtslab replay club.pdn
  draughtslab replay reports/match --game 17
  draughtslab replay club.pdn --variant russian --out reports/club")]
pub struct Args {
    #[command(flatten)]
    games: GameFile,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write tables, charts and a page about the games into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let file = &self.games.file;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let (mut games, mut legal, mut problems, mut report) = (0, 0, Vec::new(), None);
        let (mut warnings, mut all_warnings) = (Warnings::default(), Vec::new());
        let readings = self.games.read(|entry| {
            games += 1;
            match &entry.checked {
                Ok(_) => legal += 1,
                Err(problem) if self.json => problems.push(as_json(entry.number, problem)),
                Err(Problem { line, ply, message }) => out.line(printable(&format!(
                    "{}:{line}: game {}, ply {ply}: {message}",
                    file.display(),
                    entry.number
                ))),
            }
            if let (Some(_), false, Some(reading), Ok(game)) =
                (self.games.game, self.json, &entry.reading, &entry.checked)
            {
                out.wrapped("", &format!("Game {}: {}", entry.number, super::analyse::title(entry, reading, game)?));
                out.line(format_args!("{}\n", recorded::moves_table(entry, reading)));
            }
            if self.json {
                all_warnings.extend(entry.warnings.iter().map(|warning| as_json(entry.number, warning)));
            } else {
                warnings.add(entry);
            }
            if report.is_none() {
                report = self.out.as_ref().map(|folder| RecordedFolder::create(folder, file)).transpose()?;
            }
            report.iter_mut().try_for_each(|report| report.add(entry))
        })?;
        let page = report.map(|report| report.finish(&name, &Progress::new(out, "games"))).transpose()?;
        if self.json {
            let variants = readings.to_json();
            out.line(inline_json(
                &json!({ "games": games, "legal": legal, "problems": problems, "variants": variants, "warnings": all_warnings }),
            ));
        } else {
            warnings.lines(&file.to_string_lossy()).iter().for_each(|warning| out.warn(warning));
            readings.sentences().for_each(|sentence| out.wrapped("", &sentence));
            out.line(format_args!("{}, {} legal.", counted(games, "game"), grouped(legal)));
            page.iter().for_each(|page| out.wrapped("Report: ", &page.to_string_lossy()));
        }
        Ok(if legal == games { Status::Done } else { Status::Failed })
    }
}

pub fn as_json(game: u64, Problem { line, ply, message }: &Problem) -> serde_json::Value {
    json!({ "game": game, "ply": ply, "message": message, "line": line })
}
