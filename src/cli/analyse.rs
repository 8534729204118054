//! `draughtslab analyse`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::options::{GameFile, Jobs};
use super::output::Progress;
use super::{Output, Status};
use crate::game::archive::{Entry, Problem, Reading, Recorded, Warnings};
use crate::game::board::Side;
use crate::game::history::Termination;
use crate::game::notation::square::{self, Spelling};
use crate::host::archive_folders::ReviewFolder;
use crate::players::review::{Mistake, Review, review};
use crate::report::advice::sentence;
use crate::report::review::{self as report, Reviewed};
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::text::{Named, counted, inline_json, printable, shortened};

/// Mark the mistakes in recorded games, each with a better move
#[derive(clap::Args)]
#[command(after_help = "An illegal game is left out, and makes the exit status 1.

Examples:
  draughtslab analyse club.pdn
  draughtslab analyse reports/match --game 17
  draughtslab analyse club.pdn --variant russian --out reports/club-mistakes")]
pub struct Args {
    #[command(flatten)]
    games: GameFile,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a table and a page, with a graph of each game's course, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let file = &self.games.file;
        let (mut games, mut problems, mut warnings, mut folder) = (Vec::new(), Vec::new(), Warnings::default(), None);
        let mut left_out = Vec::new();
        self.jobs.start()?;
        let readings = self.games.read(|entry| {
            if folder.is_none() {
                folder = self.out.as_ref().map(|folder| ReviewFolder::create(folder, file)).transpose()?;
            }
            warnings.add(entry);
            match (&entry.checked, &entry.reading) {
                (Ok(game), Some(reading)) => {
                    let game = reviewed(out, services, entry, reading, game)?;
                    if !self.json {
                        out.wrapped("", &game.heading());
                        print(out, &game.review);
                    }
                    games.push(game);
                }
                (Err(problem @ Problem { line, ply, message }), _) => {
                    let sentence =
                        format!("Game {} is left out, because of line {line}, ply {ply}: {message}.", entry.number);
                    if !self.json {
                        out.wrapped("", &printable(&sentence));
                    }
                    left_out.push(sentence);
                    problems.push(super::replay::as_json(entry.number, problem));
                }
                (Ok(_), None) => {}
            }
            Ok(())
        })?;
        warnings.lines(&file.to_string_lossy()).iter().for_each(|warning| out.warn(warning));
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let files = || report::files(&name, &games, &readings, &left_out);
        let page = folder.map(|folder| folder.write(&files()?, &Progress::new(out, "games"))).transpose()?;
        let mistakes: Vec<Value> = games
            .iter()
            .flat_map(|game| game.review.mistakes.iter().map(|mistake| as_json(game.number, mistake)))
            .collect();
        if self.json {
            let variants = readings.to_json();
            out.line(inline_json(
                &json!({ "games": games.len(), "mistakes": mistakes, "problems": problems, "variants": variants }),
            ));
        } else {
            readings.sentences().for_each(|sentence| out.wrapped("", &sentence));
            let (mistakes, games) = (counted(mistakes.len() as u64, "mistake"), counted(games.len() as u64, "game"));
            out.wrapped("", &format!("{mistakes} in {games}. {}", report::measure()));
            page.iter().for_each(|page| out.wrapped("Report: ", &page.to_string_lossy()));
        }
        Ok(if problems.is_empty() { Status::Done } else { Status::Failed })
    }
}

pub fn print(out: &Output, review: &Review) {
    review.mistakes.iter().for_each(|mistake| out.wrapped("- ", &sentence(mistake)));
    if review.mistakes.is_empty() {
        out.line("No mistakes were found.");
    }
}

fn reviewed(out: &Output, services: &Services, entry: &Entry, reading: &Reading, game: &Recorded) -> Result<Reviewed> {
    let mut review = review(&reading.variant, (&game.start, &game.moves), services, &Progress::new(out, "steps"))?;
    let spelling = Spelling::of(game.numbering, entry.raw.moves().next().unwrap_or_default());
    let names = spelling.names(reading.engine.geometry());
    for Mistake { side, played, refutation, better, line, .. } in &mut review.mistakes {
        *side = game.numbering.colour(*side);
        for text in [played, better].into_iter().chain(refutation).chain(line) {
            *text = square::renamed(text, &names);
        }
    }
    if game.numbering.colours_swapped {
        review.course.iter_mut().for_each(|score| *score = 1.0 - *score);
    }
    Ok(Reviewed { number: entry.number, title: title(entry, reading, game)?, review })
}

/// Who played, and how it ended.
pub fn title(entry: &Entry, reading: &Reading, game: &Recorded) -> Result<String> {
    let [white, black] = Side::BOTH.map(|side| {
        let name = entry.player(game.numbering.colour(side)).filter(|name| !matches!(*name, "" | "?"));
        name.map_or(side.title().into(), |name| format!("{} ({})", shortened(&printable(name), 40), side.title()))
    });
    let extent = if game.is_whole { "" } else { ", up to the first gap in its moves" };
    let how = entry.raw.tag("Termination").and_then(|(how, _)| Termination::from_name(how));
    let ruling = how.filter(|&how| how.is_forfeit() || how == Termination::Adjudicated).map(|how| format!(" ({how})"));
    let result = result_in_words(entry, game)? + &ruling.unwrap_or_default();
    Ok(format!("{white} against {black}, {result}, read as {}{extent}", reading.variant.id))
}

/// A bare `1-0` would mislead, since it is a win for Black where Black starts.
fn result_in_words(entry: &Entry, game: &Recorded) -> Result<String> {
    let is_double_forfeit = entry.raw.result().is_some_and(|(score, ..)| score.half_points().is_none());
    Ok(match entry.outcome()?.map(|outcome| (outcome.winner(), outcome.termination())) {
        _ if is_double_forfeit => "lost by both".into(),
        Some((Some(side), _)) => format!("won by {}", game.numbering.colour(side).title()),
        Some((None, Termination::PlyCap)) => "stopped at the ply cap".into(),
        Some((None, _)) => "drawn".into(),
        None => "with no result".into(),
    })
}

fn as_json(game: u64, Mistake { ply, side, played, refutation, better, line, loss, .. }: &Mistake) -> Value {
    json!({
        "game": game, "ply": ply, "side": side.title().to_lowercase(), "move": played, "better": better,
        "loss": (loss * 1000.0).round() / 1000.0, "line": line, "refutation": refutation,
    })
}
