//! Starts the outside engines of a run.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::json::{JsonAgent, rules_line};
use super::player::OutsideAgent;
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
    /// By the agent's name and the variant's id, so that play which comes in steps starts each engine once.
    launched: Mutex<HashMap<(String, String), Arc<Make>>>,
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
    pub fn new(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), launched: Mutex::default(), dxp: Mutex::default(), connecting: Arc::default() }
    }

    fn start(&self, agent: &str, outside: &Outside, variant: &Variant) -> Result<Arc<Make>> {
        if outside.protocol == Protocol::Json {
            let pool = EnginePool::open(outside, &[], self.connecting.clone(), &self.cancel)?;
            let rules: Arc<str> = rules_line(variant).into();
            return Ok(Arc::new(move |_, seed| Box::new(JsonAgent::new(&pool, rules.clone(), seed))));
        }
        let pool = self.open(agent, outside, &variant.rules, &variant.hub_names())?;
        Ok(Arc::new(move |_, _| Box::new(OutsideAgent::new(&pool))))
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
