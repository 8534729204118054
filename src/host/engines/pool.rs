//! Starts the outside engines of a run, and keeps their running copies for games to borrow.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::json::{JsonAgent, rules_line};
use super::link::Link;
use super::log::{Log, Logs};
use super::player::OutsideAgent;
use super::{dxp, hub, lock};
use crate::game::config::Variant;
use crate::game::history::Termination;
use crate::game::notation::hub_text;
use crate::players::agents::outside::{Launcher, Outside, Protocol};
use crate::players::agents::{Fault, Make};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};

/// The engine pools of one run. A Hub engine is set to its variant as it starts, so it has a pool for
/// each. A DXP engine has one for them all, since it may drop a connection when another arrives.
pub struct EnginePools {
    shared: Shared,
    /// By the agent's name and the variant's id, so that play which comes in steps starts each engine once.
    launched: Mutex<HashMap<(String, String), Arc<Make>>>,
    dxp: Mutex<Vec<DxpAgent>>,
}

/// What all the pools of a run have in common.
#[derive(Clone)]
struct Shared {
    cancel: Cancel,
    logs: Option<Logs>,
    /// Held while a DXP engine starts, so that agents who listen on one port never get each other's.
    connecting: Arc<Mutex<()>>,
}

struct DxpAgent {
    name: String,
    protocol: Protocol,
    /// A failure is kept too, so that each variant does not wait for it again.
    pool: Result<Arc<EnginePool>>,
}

impl Launcher for EnginePools {
    fn launch(&self, agent: &str, outside: &Outside, variant: &Variant) -> Result<Arc<Make>> {
        let key = (agent.to_owned(), variant.id.clone());
        if let Some(known) = lock(&self.launched).get(&key) {
            return Ok(known.clone());
        }
        let make = self.start(agent, outside, variant)?;
        lock(&self.launched).insert(key, make.clone());
        Ok(make)
    }
}

impl EnginePools {
    pub fn new(cancel: &Cancel, logs: Option<Logs>) -> Self {
        let shared = Shared { cancel: cancel.clone(), logs, connecting: Arc::default() };
        Self { shared, launched: Mutex::default(), dxp: Mutex::default() }
    }

    fn start(&self, agent: &str, outside: &Outside, variant: &Variant) -> Result<Arc<Make>> {
        if let Protocol::Json(options) = &outside.protocol {
            let pool = EnginePool::open(agent, outside, &[], self.shared.clone())?;
            let rules: Arc<str> = rules_line(variant, options).into();
            return Ok(Arc::new(move |_, seed| Box::new(JsonAgent::new(&pool, rules.clone(), seed))));
        }
        let pool = self.open(agent, outside, variant)?;
        Ok(Arc::new(move |_, _| Box::new(OutsideAgent::new(&pool))))
    }

    /// The pool of a Hub or DXP `agent` for `variant`.
    fn open(&self, agent: &str, outside: &Outside, variant: &Variant) -> Result<Arc<EnginePool>> {
        let names = &variant.hub_names();
        if outside.is_dxp() && !names.iter().any(|name| name == "normal") {
            return Err(Error::input("DXP carries no rules, so it is only for the moves of international draughts")
                .help("use kind = \"hub\""));
        }
        hub_text::check_expressible(&variant.rules)?;
        let open = || EnginePool::open(agent, outside, names, self.shared.clone());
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

/// Without a limit, an engine whose error messages all differ would fill the terminal.
const MAX_WARNINGS: usize = 20;
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

pub struct EnginePool {
    agent: String,
    pub(super) outside: Outside,
    /// What Hub may call the rules.
    names: Vec<String>,
    engines: Mutex<Engines>,
    released: Condvar,
    shared: Shared,
    warnings_given: Mutex<HashSet<String>>,
}

#[derive(Default)]
struct Engines {
    idle: Vec<Link>,
    in_games: usize,
}

impl EnginePool {
    /// Starts the engine once, so that one that cannot play is refused before any game.
    fn open(agent: &str, outside: &Outside, names: &[String], shared: Shared) -> Result<Arc<Self>> {
        let pool = Self {
            agent: agent.to_owned(),
            outside: outside.clone(),
            names: names.to_vec(),
            engines: Mutex::default(),
            released: Condvar::new(),
            shared,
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

    fn start(&self) -> std::result::Result<Link, Fault> {
        let Shared { cancel, logs, connecting } = &self.shared;
        let log = logs.as_ref().map_or(Ok(Log::default()), |logs| logs.open(&self.agent))?;
        match &self.outside.protocol {
            Protocol::Hub(options) => {
                let link = Link::to_process(&self.outside, log, cancel)?;
                link.attempt(|link| hub::initialise(link, options, &self.names)).map(|(link, ())| link)
            }
            Protocol::Json(_) => Link::to_process(&self.outside, log, cancel),
            Protocol::Dxp { host, port, listen } => {
                let _alone = lock(connecting);
                dxp::start(&self.outside, (host, *port), *listen, log, cancel)
            }
        }
    }

    /// Runs `exchange` with the engine on `link`, or else with a new one.
    pub(super) fn attempt<T>(
        &self,
        link: Option<Link>,
        is_between_games: bool,
        exchange: impl Fn(&mut Link) -> std::result::Result<T, Fault>,
    ) -> std::result::Result<(Link, T), Fault> {
        match link.map(|link| link.attempt(&exchange)) {
            // An engine that left between games has done nothing wrong in this one.
            Some(Err(Fault::Forfeit(Termination::Crash, _))) if is_between_games => self.start()?.attempt(exchange),
            None => self.start()?.attempt(exchange),
            Some(result) => result,
        }
    }

    /// Takes an idle engine, if there is one. A DXP engine plays one game at a time, so this waits for its turn.
    pub(super) fn acquire(&self) -> Option<Link> {
        let is_full = |engines: &mut Engines| self.outside.is_dxp() && engines.in_games > 0;
        let waited = self.released.wait_while(lock(&self.engines), is_full);
        let mut engines = waited.unwrap_or_else(PoisonError::into_inner);
        engines.in_games += 1;
        engines.idle.pop()
    }

    /// Ends a game's use of the pool, and returns its engine if that is fit for another game.
    pub(super) fn release(&self, link: Option<Link>) {
        let mut engines = lock(&self.engines);
        engines.idle.extend(link);
        engines.in_games -= 1;
        self.released.notify_one();
    }

    /// Whether `warning` has not been shown yet. It is then recorded as shown.
    pub(super) fn is_new_warning(&self, warning: &str) -> bool {
        let mut given = lock(&self.warnings_given);
        given.len() < MAX_WARNINGS && given.insert(warning.to_owned())
    }
}

impl Drop for EnginePool {
    /// A JSON agent has yet to read its last result, and may want to save what it has learned.
    fn drop(&mut self) {
        if !self.outside.is_json() {
            return;
        }
        let (mut engines, deadline) = (lock(&self.engines), Instant::now() + TIME_TO_LEAVE);
        engines.idle.iter_mut().for_each(Link::hang_up);
        for process in engines.idle.iter_mut().filter_map(|link| link.process.as_mut()) {
            process.exit_status(deadline.saturating_duration_since(Instant::now()));
        }
    }
}
