//! Plays an engine over DamExchange, as the side that asks for each game.

use std::io;
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::hub_text::{move_numbers, position_text};
use super::link::Link;
use super::process::Process;
use super::{Outside, PATIENCE};
use crate::agents::{Fault, Timer};
use crate::board::Word;
use crate::engine::Engine;
use crate::error::Error;
use crate::game::{History, Termination};
use crate::interrupt;

/// GAMEEND, with no reason given, and another game welcome.
const GAME_END: &str = "E00";

pub fn start(outside: &Outside, address: (&str, u16), listen: bool) -> Result<Link, Fault> {
    let lost = |cause: io::Error| {
        Fault::Forfeit(Termination::Crash, format!("no connection at {}:{}: {cause}", address.0, address.1))
    };
    let listener = listen
        .then(|| TcpListener::bind(address).and_then(|listener| listener.set_nonblocking(true).map(|()| listener)))
        .transpose()
        .map_err(lost)?;
    let process = (!outside.command.is_empty())
        .then(|| Process::spawn(&outside.command, &outside.folder, Stdio::null()))
        .transpose()?;
    // An engine that has just been started, or must be started by hand, needs a while.
    let deadline = Instant::now() + if listen || process.is_some() { PATIENCE } else { Duration::from_secs(2) };
    let socket = loop {
        match listener.as_ref().map_or_else(|| connect(address), |listener| listener.accept().map(|(socket, _)| socket))
        {
            Ok(socket) => break socket,
            Err(_) if interrupt::requested() => return Err(Error::interrupted().into()),
            Err(cause) if Instant::now() > deadline => return Err(lost(cause)),
            Err(_) => std::thread::sleep(Duration::from_millis(20)),
        }
    };
    socket.set_nonblocking(false).and_then(|()| socket.set_nodelay(true)).map_err(lost)?;
    let mut link = Link::new(socket.try_clone().map_err(lost)?, socket.try_clone().map_err(lost)?, 0)?;
    (link.socket, link.process) = (Some(socket), process);
    Ok(link)
}

fn connect(address: (&str, u16)) -> io::Result<TcpStream> {
    let attempt = |last: io::Result<TcpStream>, address| {
        last.or_else(|_| TcpStream::connect_timeout(&address, Duration::from_secs(1)))
    };
    address.to_socket_addrs()?.fold(Err(io::ErrorKind::NotFound.into()), attempt)
}

/// The next message of one of these `kinds`. Chat is skipped, and taking moves back is declined.
fn wait_for(link: &mut Link, kinds: &[char]) -> Result<String, Fault> {
    loop {
        match link.receive()? {
            message if message.starts_with(kinds) => return Ok(message),
            message if message.starts_with('B') => link.send("K1"),
            _ => {}
        }
    }
}

/// Starts a game from the current position, or else sends the move that led to it.
pub fn prompt<W: Word>(
    link: &mut Link,
    engine: &Engine<W>,
    history: &History<W>,
    is_new: bool,
    timer: Option<Timer>,
) -> Result<(), Fault> {
    if let Some(mv) = history.move_at(engine, history.plies().wrapping_sub(1)).filter(|_| !is_new) {
        let mut numbers = move_numbers(engine.geometry(), &mv);
        numbers.insert(2, mv.taken.count() as u16);
        link.send(format!("M0000{}", numbers.iter().map(|number| format!("{number:02}")).collect::<String>()));
        return Ok(());
    }
    let position = position_text(engine.geometry(), history.position()).replace('b', "z").replace('B', "Z");
    let (base_ms, moves) = timer.map_or((60_000, 0), |timer| (timer.clock.base_ms, timer.clock.moves));
    // The field is whole minutes, but some engines read hundredths there too.
    let minutes = if base_ms < 60_000 { format!(".{:02}", base_ms / 600) } else { format!("{:03}", base_ms / 60_000) };
    link.send(format!("R01{:<32}{}{minutes}{moves:03}B{position}", "draughtslab", &position[..1]));
    match wait_for(link, &['A'])?.ends_with('0') {
        true => Ok(()),
        false => Err(Error::input("the DXP engine declined the game")
            .help("check that it accepts this clock, and a set position")
            .into()),
    }
}

/// The engine's move in Hub's notation, or nothing if it stopped the game without giving it up, as
/// engines do when they claim a draw or reach the number of moves that their clock was set for.
pub fn answer(link: &mut Link) -> Result<Option<String>, Fault> {
    let message = wait_for(link, &['M', 'E'])?;
    if message.starts_with('M') {
        return Ok(Some(dxp_move(&message)));
    }
    link.send(GAME_END);
    if message.starts_with("E1") { Err(Fault::Forfeit(Termination::Resigned, "it gave up".into())) } else { Ok(None) }
}

/// A MOVE message in Hub's notation. After the time come the start, the end, the number of victims, and the victims.
pub fn dxp_move(message: &str) -> String {
    let fields = message
        .trim_end()
        .as_bytes()
        .get(5..)
        .unwrap_or_default()
        .chunks(2)
        .enumerate()
        .filter(|&(place, _)| place != 2);
    fields.map(|(_, digits)| String::from_utf8_lossy(digits)).collect::<Vec<_>>().join("x")
}

pub fn end_game(link: &mut Link) -> Result<(), Fault> {
    link.allow(Duration::from_secs(2));
    link.send(GAME_END);
    wait_for(link, &['E']).map(drop)
}
