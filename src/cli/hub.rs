//! `draughtslab hub`. It answers Hub commands in order, while the search runs on a thread of its own.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::options::{AgentOptions, VariantArg};
use super::output::Progress;
use super::{Output, Status};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::{History, MAX_PLIES};
use crate::game::notation::hub_text::{self, Line, quoted};
use crate::host::engines::{in_background, no_thread};
use crate::players::agents::{Agent, AgentSpec, Clock, Entrant, Fault, Limits, Strategy};
use crate::players::named::prepared;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Services;

/// Let other programs use an agent as an engine, over the Hub protocol
#[derive(clap::Args)]
#[command(
    after_help = "A `level` command replaces the limits of an alphabeta agent. The named players keep their own.\n\nExample:\n  draughtslab hub international --weights international.eval"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// The seed of the agent's tie-breaks
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    agent: AgentOptions,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let (variant, agent) = (self.variant.load()?, self.agent.spec()?);
        hub_text::check_expressible(&variant.rules)?;
        let agent = prepared(&agent, &variant, services, &heartbeat(out))?;
        with_word!(variant.rules.geometry(), W => serve::<W>(out, services, &variant, &agent, Seed(self.seed)))?;
        Ok(Status::Done)
    }
}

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

fn serve<W: Word>(out: &Output, services: &Services, variant: &Variant, agent: &AgentSpec, seed: Seed) -> Result<()> {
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
    in_background(move || {
        read_lines(|line| events.send(Event::Line(line)).is_ok());
        let _ = events.send(Event::Closed);
    })?;
    thread::scope(|scope| server.run(scope, &received));
    Ok(())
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
            let event = match self.time_to_stop(&inbox).map(|time| time.saturating_duration_since(Instant::now())) {
                Some(Duration::ZERO) => {
                    self.cancel.request();
                    events.recv().ok()
                }
                Some(time_left) => events.recv_timeout(time_left).ok(),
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
        } else if inbox.stops > 0 || (is_endless && !inbox.lines.is_empty()) {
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

fn read_position<W: Word>(engine: &Engine<W>, line: &Line) -> Result<History<W>> {
    let start =
        line.get("pos").map_or(Ok(engine.rules().start()), |text| hub_text::parse_position(engine.rules(), text))?;
    let (mut history, mut moves) = (History::new(engine, start.cast()), MoveList::default());
    for text in line.get("moves").unwrap_or_default().split_whitespace() {
        moves.clear();
        engine.generate(history.position(), &mut moves);
        let index =
            hub_text::find_move(engine.geometry(), &moves, text).filter(|_| history.plies() < MAX_PLIES as usize);
        history.push(engine, &moves[index.ok_or_else(|| Error::input(format!("the move {text} is illegal")))?]);
    }
    Ok(history)
}

/// The limits of a search, whose parts may come on several lines. With none, it has no end.
#[derive(Clone, Copy, Default)]
struct Level {
    nodes: Option<u64>,
    depth: Option<u64>,
    move_ms: Option<u64>,
    time_ms: Option<u64>,
    increment_ms: Option<u64>,
    moves: Option<u64>,
}

impl Level {
    /// This level, with what `line` sets.
    fn with(self, line: &Line) -> Result<Self> {
        let so_far = if line.get("infinite").is_some() { Self::default() } else { self };
        let number = |name: &str, scale: f64| {
            let Some(text) = line.get(name) else { return Ok(None) };
            let number = text.parse::<f64>().ok().filter(|number| !number.is_nan());
            let number = number.ok_or_else(|| Error::input(format!("{name} must be a number, not `{text}`")))?;
            Ok::<_, Error>(Some((number * scale).clamp(0.0, 1e12) as u64))
        };
        Ok(Self {
            nodes: number("nodes", 1.0)?.or(so_far.nodes),
            depth: number("depth", 1.0)?.or(so_far.depth),
            move_ms: number("move-time", 1000.0)?.or(so_far.move_ms),
            time_ms: number("time", 1000.0)?.or(so_far.time_ms),
            increment_ms: number("inc", 1000.0)?.or(so_far.increment_ms),
            moves: number("moves", 1.0)?.or(so_far.moves),
        })
    }

    fn limits(self) -> Limits {
        let clock =
            |base_ms| Clock { base_ms, increment_ms: self.increment_ms.unwrap_or(0), moves: self.moves.unwrap_or(0) };
        Limits {
            nodes: self.nodes,
            depth: self.depth.map(|depth| depth.clamp(1, Limits::MAX_DEPTH.into()) as u32),
            move_ms: self.move_ms,
            clock: self.time_ms.map(clock),
        }
    }
}

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Gives each line of standard input to `deliver`, until the input closes or that returns false.
fn read_lines(mut deliver: impl FnMut(String) -> bool) {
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

/// Commands that wait for their turn. A thread reads ahead, so that `stop` is heard behind any of them.
#[derive(Default)]
struct Inbox {
    lines: VecDeque<String>,
    /// How many of the lines are `stop` or `quit`.
    stops: usize,
    closed_at: Option<Instant>,
}

impl Inbox {
    fn push(&mut self, line: String) {
        self.stops += usize::from(is_stop(&line));
        self.lines.push_back(line);
    }

    /// The next line, unless it must wait for the end of a search.
    fn pop(&mut self, is_searching: bool) -> Option<String> {
        const AFTER_SEARCH: [&str; 9] = ["hub", "init", "set-param", "new-game", "pos", "level", "go", "stop", "quit"];
        let line =
            self.lines.pop_front_if(|line| !is_searching || !AFTER_SEARCH.contains(&Line::parse(line).command))?;
        self.stops -= usize::from(is_stop(&line));
        Some(line)
    }
}

fn is_stop(line: &str) -> bool {
    matches!(Line::parse(line).command, "stop" | "quit")
}

const GAMES_BETWEEN_LINES: u64 = 200;

/// Tells the other end that the engine is alive while a named player trains.
fn heartbeat(out: &Output) -> Progress<'_> {
    let (mut progress, total) = (Progress::new(out, "games"), AtomicU64::new(0));
    progress.listener = Some(Box::new(move |games| {
        let done = total.fetch_add(games, Ordering::Relaxed) + games;
        if done.is_multiple_of(GAMES_BETWEEN_LINES) {
            out.line(format_args!("info training={done}"));
        }
    }));
    progress
}
