//! Plays an engine over DamExchange, as the side that asks for each game.

use std::io;
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::link::Link;
use super::log::Log;
use super::process::Process;
use super::transport::Transport;
use super::{Answer, DEFAULT_TIMEOUT};
use crate::game::board::{Geometry, Position, Word};
use crate::game::engine::Engine;
use crate::game::history::{History, Termination};
use crate::game::notation::hub_text::{move_numbers, position_text};
use crate::players::agents::outside::{HUNDREDTH_MS, MINUTE_MS, Outside, dxp_time_ms, dxp_time_unit_ms};
use crate::players::agents::{Clock, Fault, SearchInfo, Timer};
use crate::support::cancel::Cancel;
use crate::support::error::Error;

/// GAMEEND, with no reason given, and another game welcome.
const GAME_END: &str = "E00";
/// The least time that an engine with this clock is known to understand.
pub fn least_time(clock: Clock) -> Duration {
    Duration::from_millis(dxp_time_unit_ms(clock.base_ms))
}

pub fn start(outside: &Outside, address: (&str, u16), listen: bool, log: Log, cancel: &Cancel) -> Result<Link, Fault> {
    let reason = |cause: io::Error| format!("no connection at {}:{}: {cause}", address.0, address.1);
    let lost = |cause| Fault::Forfeit(Termination::Crash, reason(cause));
    // A port that another program holds is not the engine's fault.
    let refused = |cause| {
        Error::input(format!("cannot listen at {}:{}: {cause}", address.0, address.1))
            .help("give it a `port` that is free, and a `host` that is this machine")
    };
    let bind = || TcpListener::bind(address).and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
    let listener = listen.then(bind).transpose().map_err(refused)?;
    let mut process =
        (!outside.command.is_empty()).then(|| Process::spawn(outside, Stdio::null(), &log)).transpose()?;
    let socket = match wait_for_connection(address, listener, process.as_mut(), cancel) {
        Ok(socket) => socket,
        Err(cause) => {
            cancel.check()?;
            let mut parts = vec![reason(cause)];
            parts.extend(process.into_iter().flat_map(|process| process.post_mortem(false)));
            return Err(Fault::Forfeit(Termination::Crash, parts.join("; ")));
        }
    };
    socket.set_nonblocking(false).and_then(|()| socket.set_nodelay(true)).map_err(lost)?;
    let transport = Transport::new(socket.try_clone().map_err(lost)?, socket.try_clone().map_err(lost)?)?;
    let mut link = Link::new(transport, 0, log, cancel);
    (link.socket, link.process) = (Some(socket), process);
    Ok(link)
}

fn wait_for_connection(
    address: (&str, u16),
    listener: Option<TcpListener>,
    mut process: Option<&mut Process>,
    cancel: &Cancel,
) -> io::Result<TcpStream> {
    // An engine that has just been started, or must be started by hand, needs a while.
    let deadline =
        Instant::now() + if listener.is_some() || process.is_some() { DEFAULT_TIMEOUT } else { Duration::from_secs(2) };
    loop {
        let attempt = match &listener {
            Some(listener) => listener.accept().map(|(socket, _)| socket).map_err(|cause| match cause.kind() {
                io::ErrorKind::WouldBlock => io::Error::other("it never connected"),
                _ => cause,
            }),
            None => connect(address),
        };
        // A launcher may exit with success, and leave the engine running.
        let status = process.as_mut().and_then(|process| process.exit_status(Duration::ZERO));
        let has_failed = status.is_some_and(|status| !status.success());
        if attempt.is_ok() || has_failed || cancel.is_requested() || Instant::now() > deadline {
            return attempt;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn connect(address: (&str, u16)) -> io::Result<TcpStream> {
    let attempt = |last: io::Result<TcpStream>, address| {
        last.or_else(|_| TcpStream::connect_timeout(&address, Duration::from_secs(1)))
    };
    address.to_socket_addrs()?.fold(Err(io::ErrorKind::NotFound.into()), attempt)
}

/// The next message of one of these `kinds`. Chat is noted, and taking moves back is declined.
fn wait_for(link: &mut Link, kinds: &[char], expected: &str) -> Result<String, Fault> {
    loop {
        match link.receive(expected)? {
            message if message.starts_with(kinds) => return Ok(message),
            message if message.starts_with('B') => link.send("K1"),
            message if message.starts_with('C') => link.note_remark(&message[1..]),
            _ => {}
        }
    }
}

/// Starts a game from `position`, with the engine to move and with what is left on its clock.
pub fn begin_game<W: Word>(
    link: &mut Link,
    geometry: &Geometry,
    position: &Position<W>,
    timer: Option<Timer>,
) -> Result<(), Fault> {
    let position = position_text(geometry, position).replace('b', "z").replace('B', "Z");
    let time = timer.map(|timer| timer.left.max(least_time(timer.clock)));
    let minutes = match time.map_or(MINUTE_MS, |time| dxp_time_ms(time.as_millis() as u64)) {
        ms @ ..MINUTE_MS => format!(".{:02}", ms / HUNDREDTH_MS),
        ms => format!("{:03}", ms / MINUTE_MS),
    };
    let moves = timer.and_then(|timer| timer.moves_to_go()).unwrap_or(0);
    link.send(format!("R01{:<32}{}{minutes}{moves:03}B{position}", "draughtslab", &position[..1]));
    match wait_for(link, &['A'], "GAMEACC")?.ends_with('0') {
        true => Ok(()),
        false => Err(Error::input("the DXP engine declined the game")
            .help("check that it accepts this clock, and a set position")
            .into()),
    }
}

/// Sends the opponent's last move.
pub fn prompt<W: Word>(link: &mut Link, engine: &Engine<W>, history: &History<W>) {
    if let Some(mv) = history.move_at(engine, history.plies().wrapping_sub(1)) {
        let mut numbers = move_numbers(engine.geometry(), &mv);
        numbers.insert(2, mv.taken.count() as u16);
        link.send(format!("M0000{}", numbers.iter().map(|number| format!("{number:02}")).collect::<String>()));
    }
}

pub(super) fn answer(link: &mut Link) -> Result<Answer, Fault> {
    let message = wait_for(link, &['M', 'E'], "MOVE")?;
    if message.starts_with('M') {
        return Ok(Answer::Move { text: dxp_move(&message), as_sent: message, info: SearchInfo::default() });
    }
    link.send(GAME_END);
    Ok(if message.starts_with("E1") { Answer::Resigned } else { Answer::Stopped })
}

/// A MOVE message in Hub's notation. After the time come the start, the end, the number of victims, and the victims.
pub fn dxp_move(message: &str) -> String {
    let after_time = message.trim_end().as_bytes().get(5..).unwrap_or_default();
    let squares = after_time.chunks(2).enumerate().filter(|&(place, _)| place != 2);
    squares.map(|(_, digits)| String::from_utf8_lossy(digits)).collect::<Vec<_>>().join("x")
}

pub fn end_game(link: &mut Link) -> Result<(), Fault> {
    link.allow(Duration::from_secs(2));
    link.send(GAME_END);
    wait_for(link, &['E'], "GAMEEND").map(drop)
}
