//! Starts the outside engines of a run.

use std::sync::{Arc, Mutex};

use super::player::OutsidePlayer;
use super::pool::{EnginePool, lock};
use crate::game::config::Variant;
use crate::game::notation::hub_text;
use crate::game::rules::Rules;
use crate::players::agents::Make;
use crate::players::agents::outside::{Launcher, Outside, Protocol};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};

/// The engine pools of one run. A Hub engine is set to its variant as it starts, so it has a pool for
/// each. A DXP engine has one for them all, since it may drop a connection when another arrives.
pub struct EnginePools {
    cancel: Cancel,
    dxp: Mutex<Vec<DxpAgent>>,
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
        let pool = self.open(agent, outside, &variant.rules, &variant.hub_names())?;
        Ok(Arc::new(move |_, _| Box::new(OutsidePlayer::new(&pool))))
    }
}

impl EnginePools {
    pub fn new(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), dxp: Mutex::default(), connecting: Arc::default() }
    }

    /// The pool of `agent` for `rules`, which the protocol may call by any of `names`.
    fn open(&self, agent: &str, outside: &Outside, rules: &Rules, names: &[String]) -> Result<Arc<EnginePool>> {
        if outside.is_dxp() && !names.iter().any(|name| name == "normal") {
            return Err(Error::input("DXP carries no rules, so it is only for the moves of international draughts")
                .help("use kind = \"hub\""));
        }
        hub_text::check_expressible(rules)?;
        let open = || EnginePool::open(outside, names, self.connecting.clone(), &self.cancel);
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
