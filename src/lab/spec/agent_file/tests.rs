use super::*;
use crate::game::config::{Document, Source};

fn read_lines(lines: &[String]) -> Result<AgentSpec> {
    let source = Source::text("agent.toml", lines.join("\n"));
    Document::read(&source, |table| read(table, &FilePath::default(), &[]))
}

fn lines(entry: &str) -> Vec<String> {
    entry.split("; ").map(str::to_owned).collect()
}

/// The help for an entry that is refused.
fn help(entry: &str) -> Option<String> {
    let error = read_lines(&lines(entry)).err()?.to_string();
    Some(error.split_once("help: ").unwrap_or_else(|| panic!("no help in {error}")).1.to_owned())
}

/// Does what `help` says, to the entry whose last line is at fault.
fn corrected(entry: &str, help: &str) -> Vec<String> {
    let mut lines = lines(entry);
    let named: Vec<&str> = help.split('`').skip(1).step_by(2).collect();
    match help.split_once(' ').unwrap() {
        ("add", line) => lines.push(line.to_owned()),
        ("write", line) => *lines.last_mut().unwrap() = line.trim_end_matches(", or false").to_owned(),
        ("remove", "the line to get the default") => drop(lines.pop()),
        ("remove", _) => lines.retain(|line| !named.contains(&line.split(' ').next().unwrap())),
        ("did", _) => {
            let line = lines.last_mut().unwrap();
            line.replace_range(..line.find(' ').unwrap(), named[0]);
        }
        _ => panic!("{entry}: {help}"),
    }
    lines
}

fn assert_fix_is_accepted(entry: &str, help: &str) {
    if let Err(error) = read_lines(&corrected(entry, help)) {
        panic!("{entry}\n{help}\n{error}");
    }
}

#[test]
fn the_fix_for_a_bad_value_of_any_key_is_accepted() {
    let values = ["-1", "0", "5000", "99999999999999", "1.5", "'7'", "'a b'", "''", "true", "[]", "[1]", "{}"];
    let mut fixes = 0;
    for kind in offered() {
        // Only the user knows the path that corrects `weights`.
        for key in keys(kind).iter().chain(&["name"]).filter(|&&key| key != "weights") {
            let mut start = format!("kind = '{kind}'");
            if takes(kind, "command") && *key != "command" {
                start += "; command = ['engine']";
            }
            if ["increment_ms", "moves"].contains(key) {
                start += "; base_ms = 60000";
            }
            for value in values.iter().filter(|&&value| (*key, value) != ("name", "''")) {
                let entry = format!("{start}; {key} = {value}");
                if let Some(help) = help(&entry) {
                    assert_fix_is_accepted(&entry, &help);
                    fixes += 1;
                }
            }
        }
    }
    assert!(fixes > 250, "{fixes}");
}

#[test]
fn each_fix_suits_the_other_keys() {
    let cases = [
        ("nodes = 5", "add kind = \"alphabeta\""),
        ("playouts = 5", "add kind = \"mcts\""),
        ("command = ['scan']", "add kind = \"hub\""),
        ("port = 5; kind = 'engine'", "write kind = \"dxp\""),
        ("nodes = 5; kind = 'minimax'", "write kind = \"alphabeta\""),
        ("kind = 'custon'", "write kind = \"alphabeta\""),
        ("kind = 'gredy'", "write kind = \"greedy\""),
        ("kind = 'hub'", "add command = "),
        ("kind = 'hub'; command = './scan hub'", "write command = [\"./scan\", \"hub\"]"),
        ("kind = 'alphabeta'; node = 5", "did you mean `nodes`?"),
        ("kind = 'alphabeta'; playouts = 5", "remove `playouts`"),
        ("kind = 'alphabeta'; increment_ms = 5", "add base_ms = 60000"),
        ("kind = 'alphabeta'; move_ms = 5; increment_ms = 5; moves = 5", "remove `increment_ms` and `moves`"),
        ("kind = 'alphabeta'; move_ms = 5; increment_ms = 5; base_ms = 5", "remove `move_ms`"),
        ("kind = 'dxp'; base_ms = 5000", "write base_ms = 4800"),
        ("kind = 'dxp'; dir = 'engine'", "remove `dir`"),
    ];
    for (entry, expected) in cases {
        let help = help(entry).unwrap();
        assert!(help.starts_with(expected), "{entry}: {help}");
        assert_fix_is_accepted(entry, &help);
    }
}

#[test]
fn an_unknown_key_is_answered_with_the_kinds_own_keys_once_each() {
    assert_eq!(help("kind = 'mcts'; node = 5").unwrap(), "choose from: name, kind, playouts, oversight");
    assert_eq!(help("zzz = 5").unwrap().matches("oversight").count(), 1);
}

#[test]
fn dir_is_written_only_if_it_is_set() {
    let written = |entry| write(&read_lines(&lines(entry)).unwrap()).to_string();
    let plain = "name = \"hub\"\nkind = \"hub\"\nmove_ms = 100\ncommand = [\"scan\"]\n";
    assert_eq!(written("kind = 'hub'; command = ['scan']"), plain);
    assert_eq!(written("kind = 'hub'; command = ['scan']; dir = 'a/b'"), format!("{plain}dir = \"a/b\"\n"));
}
