//! Drives an engine over the Hub protocol.

use super::link::Link;
use super::{Answer, DEFAULT_TIMEOUT, reported};
use crate::game::board::Word;
use crate::game::engine::Engine;
use crate::game::history::History;
use crate::game::notation::hub_text::{Line, move_text, position_text, quoted};
use crate::players::agents::{Fault, Limits, MAN, SearchInfo, Timer};
use crate::support::error::Error;
use crate::support::text::{listed, shortened};

fn wait_for(link: &mut Link, command: &str, mut overhear: impl FnMut(&Line)) -> Result<String, Fault> {
    /// A named player that is still training says so, and gets more time that many times at most.
    const MAX_RENEWALS: u32 = 500;
    let (expected, mut renewals) = (format!("`{command}`"), 0);
    loop {
        let text = link.receive(&expected)?;
        let line = Line::parse(&text);
        if line.command == command {
            return Ok(text);
        }
        if line.command == "error" {
            link.note_remark(error_message(&text));
        }
        if command == "wait" && line.get("training").is_some() && renewals < MAX_RENEWALS {
            renewals += 1;
            link.allow(DEFAULT_TIMEOUT);
        }
        overhear(&line);
    }
}

/// What an `error` line says. Some engines leave out the argument's name, or its quotes.
fn error_message(text: &str) -> &str {
    let arguments = text.trim().trim_start_matches("error").trim_start();
    let message = arguments.strip_prefix("message=").unwrap_or(arguments).trim_matches('"');
    if message.is_empty() { text } else { message }
}

/// Sets a new engine to the variant that goes by one of `names`.
pub fn initialise(link: &mut Link, options: &[(String, String)], names: &[String]) -> Result<(), Fault> {
    link.allow(DEFAULT_TIMEOUT);
    link.send("hub");
    let mut declared = None;
    wait_for(link, "wait", |line| {
        if line.command == "param" && line.get("name") == Some("variant") {
            declared = line.get("values").or(line.get("value")).map(str::to_owned);
        }
    })?;
    // An engine that names no variants plays international draughts. A user who sets one knows best.
    if options.iter().all(|(name, _)| name != "variant") {
        let offered: Vec<&str> = declared.as_deref().unwrap_or("normal").split(' ').collect();
        let Some(name) = names.iter().find(|name| offered.contains(&name.as_str())) else {
            let offered = shortened(&listed(offered, "and"), 200);
            let error = Error::input(format!("it cannot play these rules: it offers {offered}"));
            return Err(error.help("start the engine for these rules or leave it out; if it knows them by another name, set `variant` in `options`").into());
        };
        declared.iter().for_each(|_| link.send(format!("set-param name=variant value={name}")));
    }
    options
        .iter()
        .for_each(|(name, value)| link.send(format!("set-param name={} value={}", quoted(name), quoted(value))));
    link.send("init");
    wait_for(link, "ready", |_| {}).map(drop)
}

/// Waits until the engine has cleared its tables, since that is not thinking time.
pub fn begin_game(link: &mut Link) -> Result<(), Fault> {
    link.send("new-game\nping");
    wait_for(link, "pong", |_| {}).map(drop)
}

/// Asks for a move.
pub fn prompt<W: Word>(
    link: &mut Link,
    engine: &Engine<W>,
    history: &History<W>,
    limits: &Limits,
    timer: Option<Timer>,
) {
    // The last moves go too, so that the engine can see repetitions and runs.
    let recent_moves = history.recent_moves(engine);
    let position = position_text(engine.geometry(), history.position_at(history.plies() - recent_moves.len()));
    let moves: Vec<String> = recent_moves.iter().map(|mv| move_text(engine.geometry(), mv)).collect();
    let played = if moves.is_empty() { String::new() } else { format!(" moves=\"{}\"", moves.join(" ")) };
    link.send(format!("pos pos={position}{played}"));
    let seconds = |ms: u64| ms as f64 / 1000.0;
    let clock = timer.map(|timer| {
        let moves = timer.moves_to_go().map(|moves| format!("moves={moves} ")).unwrap_or_default();
        format!("{moves}time={:.3} inc={}", timer.left.as_secs_f64(), seconds(timer.clock.increment_ms))
    });
    let levels = [
        limits.depth.map(|depth| format!("depth={depth}")),
        limits.nodes.map(|nodes| format!("nodes={nodes}")),
        limits.move_ms.map(|ms| format!("move-time={}", seconds(ms))),
        clock,
    ];
    link.send(format!("level {}\ngo think", levels.into_iter().flatten().collect::<Vec<_>>().join(" ")));
}

pub(super) fn answer(link: &mut Link) -> Result<Answer, Fault> {
    let mut info = SearchInfo::default();
    let as_sent = wait_for(link, "done", |line| {
        if line.command == "info" {
            update(&mut info, line);
        }
    })?;
    Ok(Answer::Move { text: Line::parse(&as_sent).get("move").unwrap_or_default().to_owned(), as_sent, info })
}

/// An `info` line replaces the figures that it gives. Hub's scores are in men.
fn update(info: &mut SearchInfo, line: &Line) {
    let number = |name| line.get(name)?.parse::<f64>().ok().filter(|number| number.is_finite());
    info.score = number("score").map(|men| reported::score(men * f64::from(MAN))).or(info.score);
    info.depth = number("depth").map(|depth| depth as u32).or(info.depth);
    info.nodes = number("nodes").map(reported::nodes).or(info.nodes);
    if let Some(moves) = line.get("pv") {
        moves.clone_into(&mut info.line);
    }
}
