//! The `[sprt]` table.

use crate::game::config::Item;
use crate::support::error::Result;
use crate::support::stats::sprt::{Model, Sprt};
use crate::support::text::Named;

const MAX_ELO: f64 = 200.0;
/// Between the two hypotheses, in Elo.
const USUAL_GAP: f64 = 10.0;
const USUAL_RISK: f64 = 0.05;

pub(super) fn read(item: &Item) -> Result<Sprt> {
    let table = item.table()?;
    table.allow(&["elo0", "elo1", "alpha", "beta", "model"], &[])?;
    let elo =
        |key, usual: f64| table.require(key, &format!("{key} = {usual}"))?.usually(usual).number(-MAX_ELO..=MAX_ELO);
    let given_elo1 = elo("elo1", USUAL_GAP).unwrap_or(USUAL_GAP);
    let elo0 = elo("elo0", if given_elo1 > 0.0 { 0.0 } else { (given_elo1 - USUAL_GAP).max(-MAX_ELO) })?;
    let elo1 = elo("elo1", (elo0 + USUAL_GAP).min(MAX_ELO))?;
    let risk = |key| {
        table.read(key, |item| item.usually(USUAL_RISK).number(0.0001..=0.4)).map(|risk| risk.unwrap_or(USUAL_RISK))
    };
    let model = table.read("model", Item::choice)?.unwrap_or(Model::Normalized);
    let sprt = Sprt { elo: [elo0, elo1], alpha: risk("alpha")?, beta: risk("beta")?, model };
    if sprt.elo[0] >= sprt.elo[1] {
        return Err(table
            .get("elo1")
            .unwrap_or(item)
            .error("`elo1` must be greater than `elo0`")
            .help("for a gain, try elo0 = 0 and elo1 = 10"));
    }
    Ok(sprt)
}

pub(super) fn write(sprt: &Sprt) -> toml::Table {
    let (Sprt { elo: [elo0, elo1], alpha, beta, .. }, model) = (*sprt, sprt.model.name());
    toml::toml! {
        elo0 = elo0
        elo1 = elo1
        alpha = alpha
        beta = beta
        model = model
    }
}
