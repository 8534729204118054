//! `draughtslab solve`

use serde_json::json;

use super::options::{Fen, Jobs, VariantArg};
use super::output::Progress;
use super::signals::catch_interrupts;
use super::{Output, Status};
use crate::game::board::{Position, Wide, Word, with_word};
use crate::game::engine::Engine;
use crate::game::notation::{fen, move_text};
use crate::lab::statistics::endings::{Ending, endings as solved_endings};
use crate::players::endgame::{self, Tables, Value};
use crate::report::endings;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::{counted, grouped};

/// Solve endgames exactly
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  draughtslab solve english --pieces 4\n  draughtslab solve international --pieces 3 --fen W:W23:B5,6"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// The most pieces on the board, both sides together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(endgame::MAX_PIECES)))]
    pieces: u32,
    #[command(flatten)]
    fen: Fen,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Refuse tables that need more memory than this
    #[arg(long, value_name = "MB", default_value_t = endgame::DEFAULT_MEMORY_MB)]
    memory_mb: u64,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let rules = &*self.variant.load()?.rules;
        let position = self.fen.fen.as_ref().map(|text| fen::parse(rules, text)).transpose()?;
        let pieces = position.map_or(self.pieces, |position| position.occupied().count());
        let least = rules.win.min_pieces;
        if self.pieces < 2 * least {
            let pieces = counted(self.pieces.into(), "piece");
            let error = Error::input(format!("no game goes on with {pieces}: each side needs {least}"));
            return Err(error.help(format!("give --pieces {} or more", 2 * least)));
        }
        if pieces > self.pieces || position.is_some_and(|position| rules.is_wiped_out(position.enemy)) {
            let error =
                Error::input(format!("--fen has {}, and is not in the tables", counted(pieces.into(), "piece")));
            let each = if least == 1 { "a piece".into() } else { format!("{least} pieces") };
            return Err(error.help(format!("give each side {each}, and --pieces at least their number")));
        }
        let (entries, megabytes) = endgame::requirements(rules, pieces, self.memory_mb, services)?;
        out.note(&format!(
            "The tables have {} entries, and need {} MB of memory.",
            grouped(entries),
            grouped(megabytes)
        ));
        self.jobs.start()?;
        catch_interrupts(&services.cancel);
        let progress = Progress::new(out, "entries");
        progress.started(0, entries);
        let Some(position) = position else {
            let endings =
                solved_endings(rules, pieces, self.memory_mb, services, move |entries| progress.advanced(entries))?;
            self.print_endings(out, &endings);
            return Ok(Status::Done);
        };
        let tables = with_word!(rules.geometry(), W => Tables::build(&Engine::<W>::new(rules), pieces, self.memory_mb, services, move |entries| progress.advanced(entries))?);
        self.print_position(out, &Engine::new(rules), &tables, position);
        Ok(Status::Done)
    }

    fn print_endings(&self, out: &Output, endings: &[Ending]) {
        if !self.json {
            out.line(format_args!("{}\n", endings::table(endings)));
            return out.wrapped("", endings::CAVEAT);
        }
        let entry = |ending: &Ending| {
            let ([white, black], [wins, draws, losses]) =
                (ending.slice.map(|force| json!({ "men": force.men, "kings": force.kings })), ending.results);
            let (plies, fen) = ending.longest.clone().unzip();
            json!({ "white": white, "black": black, "wins": wins, "draws": draws, "losses": losses, "longest_plies": plies, "longest_fen": fen, "cut_short": ending.is_cut_short })
        };
        out.line(endings.iter().map(entry).collect::<serde_json::Value>());
    }

    fn print_position(&self, out: &Output, engine: &Engine<Wide>, tables: &Tables, mut position: Position<Wide>) {
        let (value, turn) = (tables.probe(engine.rules(), &position).unwrap_or(Value::Draw), position.turn.title());
        let (moves, cut) = tables.best_line(engine, position);
        let text = |mv| {
            let text = move_text::text(engine, &position, mv);
            position = engine.play(&position, mv);
            text
        };
        let line: Vec<String> = moves.iter().map(text).collect();
        if self.json {
            return out.line(
                json!({ "result": value.name(), "plies": value.plies(), "line": line, "cut_short": cut.is_some() }),
            );
        }
        match value {
            Value::Draw => out.line("A draw with best play."),
            _ => out
                .wrapped("", &format!("A {} for {turn} in {} plies: {}", value.name(), value.plies(), line.join(" "))),
        }
        let warning =
            cut.map(|outcome| format!(" Under these rules this line ends sooner, in {outcome}.")).unwrap_or_default();
        out.line(format_args!("The tables ignore the draw counters.{warning}"));
    }
}
