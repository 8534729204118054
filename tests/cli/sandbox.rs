//! A scratch folder in which to run the binary.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub type Row = HashMap<String, String>;

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} in {row:?}"))
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, content);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// `line` is split at spaces, and `~` stands for a space within an argument.
    pub fn command(&self, line: &str) -> Command {
        // `.ci/platforms` names a build for another processor, with its emulator.
        let other = std::env::var("DRAUGHTSLAB_UNDER_TEST").ok().map(|words| shlex::split(&words).unwrap());
        let program = other.unwrap_or_else(|| vec![env!("CARGO_BIN_EXE_draughtslab").into()]);
        let mut command = Command::new(&program[0]);
        command.args(&program[1..]);
        command.args(line.split(' ').map(|argument| argument.replace('~', " "))).current_dir(self.0.path());
        command.env("DRAUGHTSLAB_CACHE", self.path("reports/cache"));
        command
    }

    /// Runs a command that must exit with `status`. Returns its standard output and error.
    pub fn exits(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: actual, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(actual.code(), Some(status), "{line}\n{stdout}\n{stderr}");
        (stdout, stderr)
    }

    /// Runs a command that reads `input` and must succeed.
    pub fn fed(&self, line: &str, input: &str) -> String {
        let mut child = self.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn ok(&self, line: &str) -> String {
        self.exits(0, line).0
    }

    /// Runs a command that must be refused as bad input, with all of `parts` in the message.
    pub fn refuses(&self, line: &str, parts: &[&str]) {
        contains_all(&self.exits(2, line).1, parts);
    }

    /// The bytes in a file, or 0 if there is none.
    pub fn size(&self, name: &str) -> u64 {
        self.path(name).metadata().map_or(0, |file| file.len())
    }

    /// Every file under `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(root, &path, files);
                } else {
                    files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        walk(&self.path(folder), &self.path(folder), &mut files);
        files
    }

    pub fn assert_same_files(&self, a: &str, b: &str) {
        let (a, b) = (self.files(a), self.files(b));
        assert_eq!(a.keys().collect::<Vec<_>>(), b.keys().collect::<Vec<_>>());
        a.iter().for_each(|(name, bytes)| assert!(*bytes == b[name], "{} differs", name.display()));
    }

    pub fn assert_no_nan(&self, folder: &str) {
        for (name, bytes) in
            self.files(folder).into_iter().filter(|(name, _)| name.extension().is_some_and(|kind| kind != "png"))
        {
            let text = String::from_utf8(bytes).unwrap();
            let odd = text.split(|c: char| !c.is_alphabetic()).find(|word| matches!(*word, "NaN" | "inf"));
            assert_eq!(odd, None, "in {}", name.display());
        }
    }
}

pub fn contains_all(text: &str, parts: &[&str]) {
    let unwrapped = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(unwrapped.contains(part), "no {part:?} in:\n{text}"));
}

/// A tournament file with `header` at the top and an agent for each name and its other keys.
pub fn tournament(header: &str, agents: &[(&str, &str)]) -> String {
    let agent = |(name, keys): &(&str, &str)| {
        format!("\n[[agents]]\nname = {}\n{}\n", toml::Value::from(*name), keys.replace("; ", "\n"))
    };
    header.replace("; ", "\n") + "\n" + &agents.iter().map(agent).collect::<String>()
}

pub const RANDOM: (&str, &str) = ("random", "kind = 'random'");
pub const GREEDY: (&str, &str) = ("greedy", "kind = 'greedy'");
pub const SEARCHER: (&str, &str) = ("searcher", "kind = 'alphabeta'; nodes = 100");

/// Waits for something that another process does. The limit only keeps a failure from hanging.
pub fn wait_until(condition: impl Fn() -> bool) {
    let met = (0..20_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        condition()
    });
    assert!(met, "it never happened");
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

/// The id of each file in a top-level `folder` of the repository.
pub fn repository_ids(folder: &str) -> Vec<String> {
    let paths =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(|file| file.unwrap().path());
    paths.filter(|path| path.is_file()).map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}
