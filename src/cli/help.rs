//! Puts the commands, and the options of the larger ones, under headings in `--help`.

use clap::{Arg, Command};

/// Each with its commands, the usual ones first.
const COMMAND_GROUPS: [(&str, &[&str]); 6] = [
    ("Study rules", &["compare", "sweep", "design", "handicap", "solve"]),
    ("Run tournaments", &["run", "report", "export", "rate", "book", "merge"]),
    ("Read and write rules", &["variants", "show", "diff", "new", "check", "moves"]),
    ("Play and review games", &["play", "replay", "analyse"]),
    ("Make players", &["fit", "train", "hub"]),
    ("Tools", &["perft", "bench", "schema", "completions"]),
];

/// An option that is in none of these is a usual one, and is listed first.
const OPTION_GROUPS: [(&str, &[&str]); 3] = [
    ("Other players", &["levels", "replicates", "train", "train_games"]),
    ("Further measures", &["endgames", "pace", "within"]),
    ("Running", &["seed", "jobs", "json", "force", "log", "shard"]),
];
/// A shorter list is easier to read whole.
const MOST_UNGROUPED_OPTIONS: usize = 7;
pub const WIDTH: usize = 100;

pub fn grouped(program: Command) -> Command {
    let commands = COMMAND_GROUPS.map(|(heading, names)| {
        let lines: String = names.iter().filter_map(|name| program.find_subcommand(name)).map(line).collect();
        format!("{}\n{lines}\n", styled_heading(&program, heading))
    });
    let options = styled_heading(&program, "Options");
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{options}\n{{options}}{{after-help}}",
        commands.concat()
    );
    program.help_template(template).mut_subcommands(|command| match command.get_arguments().count() {
        ..=MOST_UNGROUPED_OPTIONS => command,
        _ => command.mut_args(under_its_heading),
    })
}

fn styled_heading(program: &Command, heading: &str) -> String {
    let style = program.get_styles().get_header();
    format!("{style}{heading}:{style:#}")
}

fn line(command: &Command) -> String {
    let (name, about) = (format!("  {:<13}", command.get_name()), command.get_about().unwrap_or_default().to_string());
    let indent = " ".repeat(name.len());
    textwrap::fill(&about, textwrap::Options::new(WIDTH).initial_indent(&name).subsequent_indent(&indent)) + "\n"
}

fn under_its_heading(option: Arg) -> Arg {
    match OPTION_GROUPS.iter().find(|(_, names)| names.contains(&option.get_id().as_str())) {
        Some(&(heading, _)) if option.get_help_heading().is_none() => option.help_heading(heading),
        _ => option,
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let program = crate::cli::Cli::command();
        let shown = program.get_subcommands().filter(|command| !command.is_hide_set()).map(Command::get_name);
        let listed = COMMAND_GROUPS.iter().flat_map(|(_, names)| names.iter().copied());
        assert_eq!(shown.sorted().collect_vec(), listed.sorted().collect_vec());
    }
}
