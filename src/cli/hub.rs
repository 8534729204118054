//! `draughtslab hub`

use std::io::{BufRead, Read};
use std::thread::{self, ScopedJoinHandle};

use super::agent_options::AgentOptions;
use super::options::VariantArg;
use super::{Output, Status};
use crate::agents::outside::hub_text::{self, Line, quoted};
use crate::agents::{AgentSpec, Clock, Fault, Limits, Player, Strategy};
use crate::board::{Word, with_word};
use crate::config::Variant;
use crate::engine::{Engine, MoveList};
use crate::error::{Error, Result};
use crate::game::{History, MAX_PLIES};
use crate::interrupt;
use crate::rng::Seed;

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Serve an agent to other programs over the Hub protocol, on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "A `level` command replaces the limits of an alphabeta agent.\n\nExample:\n  draughtslab hub international --weights international.eval"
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
    pub fn run(self, out: &Output) -> Result<Status> {
        let (variant, agent) = (self.variant.load()?, self.agent.spec()?);
        hub_text::check_expressible(&variant.rules)?;
        with_word!(variant.rules.geometry(), W => serve::<W>(out, &variant, &agent, Seed(self.seed)))?;
        Ok(Status::Done)
    }
}

fn serve<W: Word>(out: &Output, variant: &Variant, agent: &AgentSpec, seed: Seed) -> Result<()> {
    let (engine, names) = (&Engine::<W>::new(&variant.rules), variant.hub_names());
    let entrant = agent.enter(engine, &names)?;
    let complain = |error: Error| out.line(format_args!("error message={}", quoted(error.message())));
    let mut history = Ok(History::new(engine, variant.rules.start()));
    let (mut player, mut limits, mut games) = (None, None, 0);
    let mut last_command = String::new();
    let mut input = std::io::stdin().lock();
    thread::scope(|scope| {
        // The search runs beside this loop, which must go on hearing `stop` and `ping`.
        let mut search: Option<ScopedJoinHandle<Box<dyn Player<W>>>> = None;
        loop {
            let mut bytes = Vec::new();
            let is_open =
                (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0);
            let text = String::from_utf8_lossy(&bytes);
            let line = Line::parse(&text);
            let is_endless = limits == Some(Limits::default()) && matches!(agent.strategy, Strategy::AlphaBeta(_));
            let awaits_search =
                ["hub", "init", "set-param", "new-game", "pos", "level", "go", "stop", "quit"].contains(&line.command);
            if awaits_search || !is_open {
                if matches!(line.command, "stop" | "quit") || is_endless {
                    interrupt::request();
                }
                player = search.take().and_then(|search| search.join().ok()).or(player.take());
                interrupt::clear();
            }
            match line.command {
                "hub" => {
                    out.line(format_args!(
                        "id name=draughtslab version={} author=\"The draughtslab authors\"",
                        env!("CARGO_PKG_VERSION")
                    ));
                    out.line(format_args!(
                        "param name=variant value={} type=enum values=\"{}\"\nwait",
                        names[0],
                        names.join(" ")
                    ));
                }
                "set-param"
                    if line.get("name") == Some("variant")
                        && !names.iter().any(|name| line.get("value") == Some(name)) =>
                {
                    complain(Error::input(format!("this engine was started for {}", variant.id)));
                }
                "init" => out.line("ready"),
                "ping" => out.line("pong"),
                "new-game" => (player, games) = (None, games + 1),
                "pos" => history = read_position(engine, &line).inspect_err(|error| complain(error.clone())),
                // The limits of one search may come on several lines.
                "level" => {
                    limits = Some(read_level(&line, limits.filter(|_| last_command == "level").unwrap_or_default()))
                }
                "go" => match history.clone() {
                    Ok(history) => {
                        let player = player.take().unwrap_or_else(|| entrant.player(engine, seed.with(games)));
                        search = Some(scope.spawn(move || think(out, engine, history, player, limits)));
                    }
                    Err(error) => complain(error),
                },
                command if command == "quit" || !is_open => break,
                _ => {}
            }
            last_command = line.command.to_owned();
        }
    });
    Ok(())
}

fn think<W: Word>(
    out: &Output,
    engine: &Engine<W>,
    mut history: History<W>,
    mut player: Box<dyn Player<W>>,
    limits: Option<Limits>,
) -> Box<dyn Player<W>> {
    limits.into_iter().for_each(|limits| player.set_limits(limits));
    let mut moves = MoveList::default();
    engine.generate(history.position(), &mut moves);
    match if moves.is_empty() {
        Err(Error::input("there is no legal move").into())
    } else {
        player.choose(engine, &mut history, &moves)
    } {
        Ok(index) => out.line(format_args!("done move={}", hub_text::move_text(engine.geometry(), &moves[index]))),
        Err(fault) => out.line(format_args!("error message={}\ndone", quoted(Fault::into_error(fault).message()))),
    }
    player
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

fn read_level(line: &Line, so_far: Limits) -> Limits {
    let number = |name: &str, scale: f64| {
        line.get(name)?.parse::<f64>().ok().map(|number| (number * scale).clamp(0.0, 1e12) as u64)
    };
    let clock = |base_ms| Clock {
        base_ms,
        increment_ms: number("inc", 1000.0).unwrap_or(0),
        moves: number("moves", 1.0).unwrap_or(0),
    };
    Limits {
        nodes: number("nodes", 1.0).or(so_far.nodes),
        depth: number("depth", 1.0).map(|depth| depth.clamp(1, Limits::MAX_DEPTH.into()) as u32).or(so_far.depth),
        move_ms: number("move-time", 1000.0).or(so_far.move_ms),
        clock: number("time", 1000.0).map(clock).or(so_far.clock),
    }
}
