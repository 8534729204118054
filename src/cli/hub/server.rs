//! Answers Hub commands in order, while the search runs on a thread of its own.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::inbox::{self, Inbox};
use super::request::{Level, read_position};
use crate::cli::Output;
use crate::game::board::Word;
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::game::notation::hub_text::{self, Line, quoted};
use crate::players::agents::{Agent, AgentSpec, Entrant, Fault, Limits, Strategy};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Services;

/// How long searches may go on once the input has closed, so that a short piped script gets real answers.
const CLOSING_TIME: Duration = Duration::from_millis(500);

enum Event<W> {
    Line(String),
    Closed,
    /// A search hands back its player, with the move's text.
    Searched(Box<dyn Agent<W>>, Result<String>),
}

struct Server<'a, W> {
    out: &'a Output,
    variant: &'a Variant,
    names: Vec<String>,
    engine: &'a Engine<W>,
    entrant: Entrant<W>,
    cancel: &'a Cancel,
    /// Whether `level` sets its limits.
    obeys_level: bool,
    seed: Seed,
    events: Sender<Event<W>>,
    games: u64,
    history: Result<History<W>>,
    /// With none, the agent keeps the limits of its flags.
    level: Option<Level>,
    follows_level: bool,
    /// `None` before a game's first search, and during any.
    player: Option<Box<dyn Agent<W>>>,
    is_searching: bool,
}

pub fn serve<W: Word>(
    out: &Output,
    services: &Services,
    variant: &Variant,
    agent: &AgentSpec,
    seed: Seed,
) -> Result<()> {
    let (engine, names) = (&Engine::<W>::new(&variant.rules), variant.hub_names());
    let (events, received) = mpsc::channel();
    let mut server = Server {
        out,
        variant,
        engine,
        entrant: agent.enter(variant, engine, services, &())?,
        cancel: &services.cancel,
        names,
        obeys_level: matches!(&agent.strategy, Strategy::AlphaBeta(searcher) if !searcher.varies_budget),
        seed,
        events: events.clone(),
        games: 0,
        history: Ok(History::new(engine, variant.rules.start())),
        level: None,
        follows_level: false,
        player: None,
        is_searching: false,
    };
    // It is never joined, since after `quit` it may be waiting for input for ever.
    let read = move || {
        inbox::read_lines(|line| events.send(Event::Line(line)).is_ok());
        let _ = events.send(Event::Closed);
    };
    thread::Builder::new().spawn(read).map_err(no_thread)?;
    thread::scope(|scope| server.run(scope, &received));
    Ok(())
}

fn no_thread(cause: std::io::Error) -> Error {
    Error::failure(format!("cannot start a thread: {cause}"))
}

impl<'a, W: Word> Server<'a, W> {
    fn run<'scope>(&mut self, scope: &'scope Scope<'scope, 'a>, events: &Receiver<Event<W>>) {
        let mut inbox = Inbox::default();
        loop {
            while let Some(text) = inbox.pop(self.is_searching) {
                let line = Line::parse(&text);
                if line.command == "quit" {
                    return;
                }
                self.obey(scope, &line);
            }
            if inbox.closed_at.is_some() && !self.is_searching {
                return;
            }
            let event = match self.time_to_stop(&inbox) {
                Some(time) if time > Instant::now() => {
                    events.recv_timeout(time.saturating_duration_since(Instant::now())).ok()
                }
                Some(_) => {
                    self.cancel.request();
                    events.recv().ok()
                }
                None => events.recv().ok(),
            };
            match event {
                Some(Event::Line(line)) => inbox.push(line),
                Some(Event::Closed) => inbox.closed_at = Some(Instant::now()),
                Some(Event::Searched(player, found)) => {
                    self.cancel.withdraw();
                    (self.player, self.is_searching) = (Some(player), false);
                    self.answer_go(found);
                }
                None => {}
            }
        }
    }

    /// When the search must be cut short, if there is one and it must.
    fn time_to_stop(&self, inbox: &Inbox) -> Option<Instant> {
        let is_endless = self.obeys_level && self.level.map(Level::limits) == Some(Limits::default());
        if !self.is_searching {
            None
        } else if inbox.holds_a_stop() || (is_endless && !inbox.is_empty()) {
            Some(Instant::now())
        } else {
            inbox.closed_at.map(|time| time + CLOSING_TIME)
        }
    }

    fn obey<'scope>(&mut self, scope: &'scope Scope<'scope, 'a>, line: &Line) {
        match line.command {
            "hub" => self.introduce(),
            "set-param" if line.get("name") == Some("variant") && !self.plays(line.get("value")) => {
                self.complain(&Error::input(format!("this engine was started for {}", self.variant.id)));
            }
            "init" => self.out.line("ready"),
            "ping" => self.out.line("pong"),
            "new-game" => (self.player, self.games) = (None, self.games + 1),
            "pos" => self.history = read_position(self.engine, line).inspect_err(|error| self.complain(error)),
            "level" => match self.level.filter(|_| self.follows_level).unwrap_or_default().with(line) {
                Ok(level) => self.level = Some(level),
                Err(error) => return self.complain(&error),
            },
            "go" => match self.start_search(scope) {
                Ok(()) => self.is_searching = true,
                Err(error) => self.answer_go(Err(error)),
            },
            _ => {}
        }
        self.follows_level = line.command == "level";
    }

    fn plays(&self, variant: Option<&str>) -> bool {
        self.names.iter().any(|name| variant == Some(name))
    }

    fn introduce(&self) {
        let (version, names) = (env!("CARGO_PKG_VERSION"), &self.names);
        self.out.line(format_args!("id name=draughtslab version={version} author=\"The draughtslab authors\""));
        self.out.line(format_args!("param name=variant value={} type=enum values=\"{}\"", names[0], names.join(" ")));
        self.out.line("wait");
    }

    fn start_search<'scope>(&mut self, scope: &'scope Scope<'scope, 'a>) -> Result<()> {
        let (engine, history, events) = (self.engine, self.history.clone()?, self.events.clone());
        let mut player = self.player.take().unwrap_or_else(|| self.entrant.player(engine, self.seed.with(self.games)));
        if let Some(level) = self.level {
            player.set_limits(level.limits());
        }
        let search = move || {
            let found = best_move(engine, history, &mut *player);
            let _ = events.send(Event::Searched(player, found));
        };
        thread::Builder::new().spawn_scoped(scope, search).map(drop).map_err(no_thread)
    }

    /// The other end waits for `done`, so it gets one even if there is no move.
    fn answer_go(&self, found: Result<String>) {
        match found {
            Ok(text) => self.out.line(format_args!("done move={text}")),
            Err(error) => {
                self.complain(&error);
                self.out.line("done");
            }
        }
    }

    fn complain(&self, error: &Error) {
        self.out.line(format_args!("error message={}", quoted(error.message())));
    }
}

fn best_move<W: Word>(engine: &Engine<W>, mut history: History<W>, player: &mut dyn Agent<W>) -> Result<String> {
    let mut moves = MoveList::default();
    engine.generate(history.position(), &mut moves);
    moves.check()?;
    if moves.is_empty() {
        return Err(Error::input("there is no legal move"));
    }
    let index = player.choose(engine, &mut history, &moves).map_err(Fault::into_error)?;
    Ok(hub_text::move_text(engine.geometry(), &moves[index]))
}
