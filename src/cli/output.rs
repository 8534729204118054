//! Results go to standard output, and everything else to standard error. Neither can panic.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::lab::run::Findings;
use crate::report::{self, Block};
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::text::{inline_json, printable};

const WIDTH: usize = 100;

/// How findings are printed.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub is_json: bool,
    /// The command that made them, less its size, if the same would add to them.
    pub command: Option<&'a str>,
}

pub struct Output {
    quiet: bool,
    /// The first failure to write a result.
    failure: OnceLock<io::Error>,
}

impl Output {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, failure: OnceLock::new() }
    }

    /// Prints text that is safe for a terminal already.
    pub fn line(&self, text: impl Display) {
        // A reader that has left, as `head` does, has all that it wanted.
        if let Err(cause) = writeln!(io::stdout(), "{text}")
            && cause.kind() != io::ErrorKind::BrokenPipe
        {
            let _ = self.failure.set(cause);
        }
    }

    /// Prints text that an answer will follow on the same line.
    pub fn prompt(&self, text: &str) {
        // If this fails, so will the next line, which is then reported.
        let _ = write!(io::stdout(), "{text}").and_then(|()| io::stdout().flush());
    }

    /// Prints any text, wrapped, with `bullet` before its first line.
    pub fn wrapped(&self, bullet: &str, text: &str) {
        let indent = " ".repeat(bullet.chars().count());
        let width = if io::stdout().is_terminal() { textwrap::termwidth().min(WIDTH) } else { WIDTH };
        let options =
            textwrap::Options::new(width).initial_indent(bullet).subsequent_indent(&indent).break_words(false);
        self.line(textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)));
    }

    /// Prints what was found, and where its report is.
    pub fn findings(&self, findings: &Findings, folder: &Path, Style { is_json, command }: Style) {
        let page = folder.join("report.html").to_string_lossy().into_owned();
        if is_json {
            findings.warnings().for_each(|warning| self.warn(warning));
            return self.line(inline_json(&report::json(findings, &page, command)));
        }
        self.blocks(&report::of(findings).digest(folder, command));
        findings.warnings().for_each(|warning| self.warn(warning));
        self.line(format_args!("Report: {}", printable(&page)));
    }

    pub fn blocks(&self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Heading(text) | Block::Line(text) => self.line(printable(text)),
                Block::Paragraph(text) => {
                    self.wrapped("", text);
                    self.line("");
                }
                Block::Drawing(text) => self.line(format_args!("{text}\n")),
                Block::List(items) if items.is_empty() => {}
                Block::List(items) => {
                    items.iter().for_each(|item| self.wrapped("- ", item));
                    self.line("");
                }
                Block::Table(table) => self.line(format_args!("{table}\n")),
            }
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            let _ = writeln!(io::stderr(), "{}", printable(text));
        }
    }

    pub fn warn(&self, text: &str) {
        self.note(&format!("warning: {text}"));
    }

    pub fn error(&self, error: &Error) {
        let _ = writeln!(io::stderr(), "error: {error}");
    }

    pub fn finish(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::failure(format!("cannot write the output: {cause}"))))
    }
}

/// A progress bar, which is cleared away when dropped. It shows only on a terminal, and only once work has started.
pub struct Progress<'a> {
    out: &'a Output,
    bar: ProgressBar,
    template: String,
    /// The notes so far. A run repeats some steps, such as training, and says so once.
    said: Mutex<HashSet<String>>,
    /// Hears of each advance too.
    pub listener: Option<Box<dyn Fn(u64) + Send + Sync + 'a>>,
}

impl<'a> Progress<'a> {
    pub fn new(out: &'a Output, things: &str) -> Self {
        Self::of(out, format!("{{wide_bar}} {{human_pos}}/{{human_len}} {things}, {{elapsed}} gone, ETA {{eta}}"))
    }

    /// For work whose end cannot be foreseen.
    pub fn open_ended(out: &'a Output, things: &str) -> Self {
        Self::of(out, format!("{{spinner}} {{human_pos}} {things}, {{elapsed}} gone"))
    }

    fn of(out: &'a Output, template: String) -> Self {
        let bar = ProgressBar::hidden().with_style(bar_style(&template));
        Self { out, bar, template, said: Mutex::default(), listener: None }
    }

    pub fn has_terminal(&self) -> bool {
        !ProgressDrawTarget::stderr().is_hidden()
    }

    /// Keeps `lines` above the bar, in place of the last ones.
    pub fn show_above(&self, lines: String) {
        self.bar.set_style(bar_style(&format!("{{msg}}\n{}", self.template)));
        self.bar.set_message(lines);
    }
}

fn bar_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Observer for Progress<'_> {
    fn started(&self, done: u64, total: u64) {
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.reset_eta();
        if !self.out.quiet {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.enable_steady_tick(Duration::from_millis(250));
        }
    }

    fn advanced(&self, games: u64) {
        self.bar.inc(games);
        self.listener.iter().for_each(|listener| listener(games));
    }

    fn noted(&self, note: &str) {
        if self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(note.to_owned()) {
            self.bar.suspend(|| self.out.note(note));
        }
    }

    fn warned(&self, warning: &str) {
        self.bar.suspend(|| self.out.warn(warning));
    }
}
