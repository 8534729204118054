//! The `draughtslab` command.

fn main() -> std::process::ExitCode {
    draughtslab::cli::main()
}
