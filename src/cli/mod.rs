//! The command line: one file a command, and the only user of clap, indicatif and the terminal.

mod agent_options;
mod bench;
mod check;
mod compare;
mod diff;
mod moves;
mod options;
mod output;
mod perft;
mod play;
mod replay;
mod report;
mod run;
mod session;
mod show;
mod sweep;
mod variants;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;
use output::Output;

/// A laboratory for draughts rules.
#[derive(Parser)]
#[command(name = "draughtslab", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress and no warnings
    #[arg(long, short, global = true)]
    quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  draughtslab compare nigerian --attribute
  draughtslab run house-rules
  draughtslab show nigerian
  draughtslab moves english --set kings.flying=true

Exit status: 0 done, 1 the work failed, 2 bad input or usage, 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Report(report::Args),
    Variants(variants::Args),
    Show(show::Args),
    Diff(diff::Args),
    Check(check::Args),
    Moves(moves::Args),
    Perft(perft::Args),
    Replay(replay::Args),
    Play(play::Args),
    Bench(bench::Args),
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
    fn run(self, out: &Output) -> Result<Status> {
        match self {
            Self::Run(args) => args.run(out),
            Self::Compare(args) => args.run(out),
            Self::Sweep(args) => args.run(out),
            Self::Report(args) => args.run(out),
            Self::Variants(args) => args.run(out),
            Self::Show(args) => args.run(out),
            Self::Diff(args) => args.run(out),
            Self::Check(args) => args.run(out),
            Self::Moves(args) => args.run(out),
            Self::Replay(args) => args.run(out),
            Self::Play(args) => args.run(out),
            Self::Bench(args) => args.run(out),
            Self::Perft(args) => args.run(out),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = Output::new(cli.quiet);
    let status = cli.command.run(&out).and_then(|status| out.finish().map(|()| status)).unwrap_or_else(|error| {
        out.error(&error);
        if error.is_bad_input() { Status::BadInput } else { Status::Failed }
    });
    ExitCode::from(status as u8)
}
