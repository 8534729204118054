//! The command line: one file a command, and the only user of clap, indicatif and the terminal.

mod analyse;
mod bench;
mod book;
mod check;
mod compare;
mod design;
mod diff;
mod export;
mod fit;
mod handicap;
mod help;
mod hub;
mod live;
mod merge;
mod moves;
mod new;
mod options;
mod output;
mod perft;
mod play;
mod rate;
mod replay;
mod report;
mod run;
mod schema;
mod session;
mod show;
mod signals;
mod solve;
mod sweep;
mod train;
mod variants;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::host::engines::process;
use crate::host::system;
use crate::support::error::Result;
use crate::support::services::Services;
use output::Output;

/// A laboratory for draughts rules.
#[derive(Parser)]
#[command(name = "draughtslab", version, max_term_width = help::WIDTH, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress and no warnings
    #[arg(long, short, global = true)]
    quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  draughtslab compare nigerian --players casual --time 1m
  draughtslab design giant --want \"minutes<10\" --players child
  draughtslab run house-rules
  draughtslab show nigerian
  draughtslab moves english --set kings.flying=true

`draughtslab COMMAND --help` lists the options of a command.
The exit status is 0 when done, 1 if the work failed, 2 for bad input and 130 after Ctrl-C.";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Design(design::Args),
    Handicap(handicap::Args),
    Report(report::Args),
    Merge(merge::Args),
    Export(export::Args),
    Rate(rate::Args),
    Fit(fit::Args),
    Book(book::Args),
    Variants(variants::Args),
    Show(show::Args),
    Diff(diff::Args),
    Check(check::Args),
    New(new::Args),
    Moves(moves::Args),
    Perft(perft::Args),
    Replay(replay::Args),
    Analyse(analyse::Args),
    Play(play::Args),
    Train(train::Args),
    Solve(solve::Args),
    Hub(hub::Args),
    Bench(bench::Args),
    Schema(schema::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(draughtslab completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Ends an outside engine if the process that started it is killed
    #[command(hide = true)]
    Watchdog,
}

/// How a command ended, other than with an error that is still to be shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Command {
    fn run(self, out: &Output, services: &Services) -> Result<Status> {
        match self {
            Self::Run(args) => args.run(out, services),
            Self::Compare(args) => args.run(out, services),
            Self::Sweep(args) => args.run(out, services),
            Self::Design(args) => args.run(out, services),
            Self::Handicap(args) => args.run(out, services),
            Self::Report(args) => args.run(out, services),
            Self::Variants(args) => args.run(out),
            Self::Show(args) => args.run(out),
            Self::Diff(args) => args.run(out),
            Self::Check(args) => args.run(out, services),
            Self::Rate(args) => args.run(out),
            Self::Fit(args) => args.run(out, services),
            Self::Book(args) => args.run(out, services),
            Self::Moves(args) => args.run(out),
            Self::Replay(args) => args.run(out),
            Self::Analyse(args) => args.run(out, services),
            Self::Play(args) => args.run(out, services),
            Self::Bench(args) => args.run(out, services),
            Self::Train(args) => args.run(out, services),
            Self::Merge(args) => args.run(out, services),
            Self::Export(args) => args.run(out, services),
            Self::New(args) => args.run(out),
            Self::Solve(args) => args.run(out, services),
            Self::Hub(args) => args.run(out, services),
            Self::Schema(args) => args.run(out),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "draughtslab", &mut script);
                out.line(String::from_utf8_lossy(&script));
                Ok(Status::Done)
            }
            Self::Watchdog => {
                process::watch();
                Ok(Status::Done)
            }
            Self::Perft(args) => args.run(out),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Ok(program) = std::env::current_exe() {
        process::WATCHDOG.get_or_init(|| program);
    }
    let (out, warnings) = (Output::new(cli.quiet), Output::new(cli.quiet));
    let services = system::services(move |warning| warnings.warn(warning));
    let status =
        cli.command.run(&out, &services).and_then(|status| out.finish().map(|()| status)).unwrap_or_else(|error| {
            out.error(&error);
            if services.cancel.is_requested() {
                Status::Interrupted
            } else if error.is_bad_input() {
                Status::BadInput
            } else {
                Status::Failed
            }
        });
    ExitCode::from(status as u8)
}
