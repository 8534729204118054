//! `draughtslab solve`

use std::time::{Duration, Instant};

use serde_json::json;

use super::options::{Fen, Jobs, VariantArg};
use super::output::Progress;
use super::session::time_limit;
use super::signals::catch_interrupts;
use super::{Output, Status};
use crate::game::board::{Position, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::notation::fen;
use crate::game::rules::Rules;
use crate::host::disk;
use crate::lab::spec::Player;
use crate::lab::statistics::endings::{Ending, endings as solved_endings};
use crate::players::agents::judges;
use crate::players::audit::audit;
use crate::players::endgame::{self, Detail, Scope, Tables, Value};
use crate::players::named::club_evaluator;
use crate::players::solver;
use crate::report::endings;
use crate::report::proof::{ProofReport, line_text};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::{counted, grouped};

/// Prove the result of a small game or of a position, or build endgame tables
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  draughtslab solve english --set board.size=6
  draughtslab solve russian --fen W:WK29,K31,K32:BK5 --time 1m
  draughtslab solve english --set board.size=6 --players casual,club
  draughtslab solve english --pieces 4")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    #[command(flatten)]
    fen: Fen,
    /// Stop after this long, such as 90s or 2h, and say what is known. The same command goes on from there
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time: Option<Duration>,
    /// The most memory to use
    #[arg(long, value_name = "MB", default_value_t = endgame::DEFAULT_MEMORY_MB)]
    memory_mb: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// Count how often these players throw the result away: child, casual, club, master, or a player's TOML file
    #[arg(long, value_name = "PLAYER,...", value_delimiter = ',', conflicts_with_all = ["fen", "pieces"], help_heading = "Testing players")]
    players: Vec<String>,
    /// The games of each player in each seat
    #[arg(long, value_name = "N", default_value_t = 200, requires = "players", help_heading = "Testing players")]
    #[arg(value_parser = clap::value_parser!(u64).range(2..=1_000_000))]
    games: u64,
    /// Solve every position with up to so many pieces, both sides together, and ignore the draw rules
    #[arg(long, value_name = "N", help_heading = "Endgame tables")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(endgame::MAX_PIECES)))]
    pieces: Option<u32>,
    /// Leave the distances out of the tables, which makes them an eighth of the size
    #[arg(long, requires = "pieces", help_heading = "Endgame tables")]
    results_only: bool,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let variant = self.variant.load()?;
        self.jobs.start()?;
        catch_interrupts(&services.cancel);
        let (began, time) = (Instant::now(), self.time.unwrap_or(Duration::MAX));
        let timed = Services { cancel: services.cancel.or_when(move || began.elapsed() >= time), ..services.clone() };
        let done = match self.pieces {
            Some(pieces) => self.build_tables(out, &variant.rules, pieces, &timed),
            None => self.prove(out, &variant, &timed, &services.cancel),
        };
        match done {
            Err(error) if error.is_interruption() && !services.cancel.is_requested() => {
                Err(Error::failure("the time ran out").help("what was finished is kept, so run the same command again"))
            }
            Ok(()) if services.cancel.is_requested() => Ok(Status::Interrupted),
            done => done.map(|()| Status::Done),
        }
    }

    fn prove(&self, out: &Output, variant: &Variant, services: &Services, interrupt: &Cancel) -> Result<()> {
        let (rules, game) = (&*variant.rules, self.fen.game(variant)?);
        let player = |reference: &String| Player::load(reference, &disk::here()).map(|player| player.agent);
        let players = self.players.iter().map(player).collect::<Result<Vec<_>>>()?;
        let (root, progress) = (*game.history.position(), Progress::open_ended(out, "positions searched"));
        if rules.is_wiped_out(root.enemy) {
            let error =
                Error::input(format!("--fen leaves {} too few pieces, so the game is over", (!root.turn).title()));
            return Err(error.help("give each side enough pieces to play on"));
        }
        let solution = with_word!(rules.geometry(), W => {
            let engine = Engine::<W>::new(rules);
            let judges = || club_evaluator(&engine, variant, services, &Progress::new(out, "games")).map(judges);
            solver::solve(&engine, root.cast(), self.memory_mb, judges, services, &progress)?.widened()
        });
        drop(progress);
        let audits = match solution.result.exact().filter(|_| !players.is_empty()) {
            Some(result) => audit(variant, result, &players, self.games, services, &Progress::new(out, "games")),
            None => Ok(Vec::new()),
        };
        if solution.result.exact().is_none() && !players.is_empty() {
            out.warn("the players were not tested, since the result is not proved");
        }
        // The proof is worth printing even if the players could not be tested.
        let (tested, is_interrupted) = ((audits.as_deref().unwrap_or_default(), self.games), interrupt.is_requested());
        let report = ProofReport { engine: &game.engine, root, solution: &solution, audits: tested, is_interrupted };
        if self.json {
            out.line(report.json())
        } else {
            out.blocks(&report.blocks())
        }
        audits.map(drop)
    }

    fn build_tables(&self, out: &Output, rules: &Rules, most: u32, services: &Services) -> Result<()> {
        let position = self.fen.fen.as_ref().map(|text| fen::parse(rules, text)).transpose()?;
        let pieces = position.map_or(most, |position| position.occupied().count());
        let least = rules.win.min_pieces;
        if most < 2 * least {
            let pieces = counted(most.into(), "piece");
            let error = Error::input(format!("no game goes on with {pieces}: each side needs {least}"));
            return Err(error.help(format!("give --pieces {} or more", 2 * least)));
        }
        if pieces > most || position.is_some_and(|position| rules.is_wiped_out(position.enemy)) {
            let error =
                Error::input(format!("--fen has {}, and is not in the tables", counted(pieces.into(), "piece")));
            let each = if least == 1 { "a piece".into() } else { format!("{least} pieces") };
            return Err(error.help(format!("give each side {each}, and --pieces at least their number")));
        }
        let detail = if self.results_only { Detail::Results } else { Detail::Distances };
        let scope = Scope { pieces, detail, limit_mb: self.memory_mb };
        let (entries, megabytes) = endgame::requirements(rules, scope, services)?;
        out.note(&format!(
            "The tables have {} entries, and need {} MB of memory.",
            grouped(entries),
            grouped(megabytes)
        ));
        let progress = Progress::new(out, "entries");
        progress.started(0, entries);
        let Some(position) = position else {
            let endings = solved_endings(rules, scope, services, move |entries| progress.advanced(entries))?;
            self.print_endings(out, &endings);
            return Ok(());
        };
        let tables = with_word!(rules.geometry(), W => Tables::build(&Engine::<W>::new(rules), scope, services, move |entries| progress.advanced(entries))?);
        self.print_position(out, &Engine::new(rules), &tables, position);
        Ok(())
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

    fn print_position(&self, out: &Output, engine: &Engine<Wide>, tables: &Tables, position: Position<Wide>) {
        let (value, turn) = (tables.probe(engine.rules(), &position).unwrap_or(Value::Draw), position.turn.title());
        let (moves, cut) = tables.best_line(engine, position);
        let line = line_text(engine, position, &moves);
        if self.results_only {
            return match self.json {
                true => out.line(json!({ "result": value.name() })),
                false => out.line(format_args!(
                    "A {} for {turn} with best play. The tables ignore the draw counters.",
                    value.name()
                )),
            };
        }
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
