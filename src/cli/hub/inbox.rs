//! Commands that wait for their turn. A thread reads ahead, so that `stop` is heard behind any of them.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::time::Instant;

use crate::game::notation::hub_text::Line;

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Gives each line of standard input to `deliver`, until the input closes or that returns false.
pub fn read_lines(mut deliver: impl FnMut(String) -> bool) {
    let mut input = io::stdin().lock();
    loop {
        let mut bytes = Vec::new();
        let length = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).unwrap_or(0);
        if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            // The rest of the line must not pass for a command.
            let _ = input.skip_until(b'\n');
        }
        if length == 0 || !deliver(String::from_utf8_lossy(&bytes).into_owned()) {
            break;
        }
    }
}

#[derive(Default)]
pub struct Inbox {
    lines: VecDeque<String>,
    /// How many of the lines are `stop` or `quit`.
    stops: usize,
    pub closed_at: Option<Instant>,
}

impl Inbox {
    pub fn push(&mut self, line: String) {
        self.stops += usize::from(is_stop(&line));
        self.lines.push_back(line);
    }

    /// The next line, unless it must wait for the end of a search.
    pub fn pop(&mut self, is_searching: bool) -> Option<String> {
        const AFTER_SEARCH: [&str; 9] = ["hub", "init", "set-param", "new-game", "pos", "level", "go", "stop", "quit"];
        let line =
            self.lines.pop_front_if(|line| !is_searching || !AFTER_SEARCH.contains(&Line::parse(line).command))?;
        self.stops -= usize::from(is_stop(&line));
        Some(line)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn holds_a_stop(&self) -> bool {
        self.stops > 0
    }
}

fn is_stop(line: &str) -> bool {
    matches!(Line::parse(line).command, "stop" | "quit")
}
