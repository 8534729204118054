//! The running copies of outside engines, which games borrow.

use std::collections::HashSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::link::Link;
use super::{Outside, Protocol, dxp, hub, hub_text};
use crate::game::rules::Rules;
use crate::players::agents::Fault;
use crate::support::error::{Error, Result};

/// An engine that words each error anew would otherwise fill the terminal.
const MAX_WARNINGS: usize = 20;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The engine pools of one run. A Hub engine is set to its variant as it starts, so it has a pool for
/// each. A DXP engine has one for them all, since it may drop a connection when another arrives.
#[derive(Default)]
pub struct EnginePools {
    dxp: Mutex<Vec<DxpAgent>>,
    connecting: Arc<Mutex<()>>,
}

struct DxpAgent {
    name: String,
    protocol: Protocol,
    /// A failure is kept too, so that each variant does not wait for it again.
    pool: Result<Arc<EnginePool>>,
}

impl EnginePools {
    /// The pool of `agent` for `rules`, which the protocol may call by any of `names`.
    pub fn open(&self, agent: &str, outside: &Outside, rules: &Rules, names: &[String]) -> Result<Arc<EnginePool>> {
        if outside.is_dxp() && !names.iter().any(|name| name == "normal") {
            return Err(Error::input("DXP carries no rules, so it is only for the moves of international draughts")
                .help("use kind = \"hub\""));
        }
        hub_text::check_expressible(rules)?;
        let open = || EnginePool::open(outside, names, self.connecting.clone());
        let Protocol::Dxp { host, port, listen } = &outside.protocol else { return open() };
        let mut agents = lock(&self.dxp);
        if let Some(known) = agents.iter().find(|known| known.name == agent) {
            return known.pool.clone();
        }
        if let Some(other) = agents.iter().find(|other| !listen && other.protocol == outside.protocol) {
            return Err(Error::input(format!("the engine at {host}:{port} already plays as {}", other.name))
                .help("run an engine for each agent, each with its own `port`"));
        }
        let pool = open();
        agents.push(DxpAgent { name: agent.to_owned(), protocol: outside.protocol.clone(), pool: pool.clone() });
        pool
    }
}

pub struct EnginePool {
    pub(super) outside: Outside,
    /// What Hub may call the rules.
    names: Vec<String>,
    engines: Mutex<Engines>,
    released: Condvar,
    /// Held while a DXP engine starts, so that agents who listen on one port never get each other's.
    connecting: Arc<Mutex<()>>,
    warnings_given: Mutex<HashSet<String>>,
}

#[derive(Default)]
struct Engines {
    idle: Vec<Link>,
    in_games: usize,
}

impl EnginePool {
    /// Starts the engine once, so that one that cannot play is refused before any game.
    fn open(outside: &Outside, names: &[String], connecting: Arc<Mutex<()>>) -> Result<Arc<Self>> {
        let pool = Self {
            outside: outside.clone(),
            names: names.to_vec(),
            engines: Mutex::default(),
            released: Condvar::new(),
            connecting,
            warnings_given: Mutex::default(),
        };
        let link = pool.start().map_err(|fault| match fault {
            Fault::Error(error) => error,
            Fault::Forfeit(_, reason) => Error::input(format!("it did not start: {reason}"))
                .help("check its `command` and `dir`, and that it speaks this protocol"),
        })?;
        lock(&pool.engines).idle.push(link);
        Ok(Arc::new(pool))
    }

    pub(super) fn start(&self) -> std::result::Result<Link, Fault> {
        match &self.outside.protocol {
            Protocol::Hub(options) => hub::start(&self.outside, options, &self.names),
            Protocol::Dxp { host, port, listen } => {
                let _alone = lock(&self.connecting);
                dxp::start(&self.outside, (host, *port), *listen)
            }
        }
    }

    /// Waits for a place, of which DXP has one, and takes an idle engine if there is any.
    pub(super) fn acquire(&self) -> Option<Link> {
        let is_full = |engines: &mut Engines| self.outside.is_dxp() && engines.in_games > 0;
        let waited = self.released.wait_while(lock(&self.engines), is_full);
        let mut engines = waited.unwrap_or_else(PoisonError::into_inner);
        engines.in_games += 1;
        engines.idle.pop()
    }

    /// Gives up a place, with its engine if that is fit for another game.
    pub(super) fn release(&self, link: Option<Link>) {
        let mut engines = lock(&self.engines);
        engines.idle.extend(link);
        engines.in_games -= 1;
        self.released.notify_one();
    }

    /// Whether `warning` is still to be given. From now on it is not.
    pub(super) fn is_new_warning(&self, warning: &str) -> bool {
        let mut given = lock(&self.warnings_given);
        given.len() < MAX_WARNINGS && given.insert(warning.to_owned())
    }
}
