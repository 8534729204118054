//! The `[compare]` table. People write `levels`, `attribute` and `endgames`; `run.toml` spells out the rest.

use toml::Value;

use super::{Plan, agent_file};
use crate::game::config::Item;
use crate::game::rules::{SWITCHES, Switch};
use crate::lab::study::design::{Attribution, Study, Sweep};
use crate::players::endgame::MAX_PIECES;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;
use crate::support::text::Named;

/// Makes `plan` the comparison that `item` describes.
pub fn read(item: &Item, folder: &FilePath, plan: Plan) -> Result<Plan> {
    let table = item.table()?;
    table.allow(&["levels", "attribute", "endgames", "weights", "subjects", "attributions", "sweep"], &[])?;
    let last = plan.variants.len() - 1;
    let levels = table.read("levels", |item| item.each(|level| level.integer(Study::LEVEL_RANGE)))?;
    let subjects = table.read("subjects", |item| index(item, last + 1))?.unwrap_or(last);
    let mut study =
        Study::new(levels.as_deref().unwrap_or(&Study::LEVELS), subjects).map_err(|error| error.at(item.location()))?;
    study.attributions =
        table.read("attributions", |item| item.each(|item| read_attribution(item, last + 1)))?.unwrap_or_default();
    study.weights = table.read("weights", |item| agent_file::read_weights(item, folder))?.unwrap_or_default();
    study.endgames = table.read("endgames", |item| item.integer(2..=MAX_PIECES))?.unwrap_or(0);
    study.sweep = table.read("sweep", read_sweep)?;
    if ![0, subjects].contains(&study.attributions.len())
        || study.sweep.as_ref().is_some_and(|sweep| sweep.points.len() != subjects)
    {
        return Err(item
            .error("[compare] does not match the list of variants")
            .help("restore the file that the run wrote"));
    }
    let plan = plan.with_study(study);
    match table.read("attribute", Item::flag)? {
        Some(true) => plan.attributed().map_err(|error| error.at(item.location())),
        _ => Ok(plan),
    }
}

/// An index below `count`.
fn index(item: &Item, count: usize) -> Result<usize> {
    match count.checked_sub(1) {
        Some(last) => item.integer(0..=last as u64).map(|index| index as usize),
        None => Err(item.error("this refers to an empty list")),
    }
}

fn switch_key(item: &Item) -> Result<String> {
    Ok(Switch::find(item.text()?).map_err(|error| error.at(item.location()))?.key.to_owned())
}

fn read_attribution(item: &Item, variants: usize) -> Result<Attribution> {
    let table = item.table()?;
    let list = |key| table.require(key, "the line that the run wrote");
    let causes = list("causes")?.each(|cause| cause.each(switch_key))?;
    let sets = list("coalitions")?.each(|set| set.integer(0..=u64::MAX))?;
    let played = list("variants")?.each(|variant| index(variant, variants))?;
    let orders = list("orders")?.each(|order| order.each(|cause| index(cause, causes.len())))?;
    if causes.len() > if orders.is_empty() { 12 } else { SWITCHES.len() } {
        return Err(item.error("this attribution has too many causes").help("restore the file that the run wrote"));
    }
    Ok(Attribution { causes, coalitions: sets.into_iter().zip(played).collect(), orders })
}

fn read_sweep(item: &Item) -> Result<Sweep> {
    let table = item.table()?;
    let get = |key| table.require(key, "the line that the run wrote");
    let values = get("values")?.each(|axis| axis.each(|value| value.text().map(str::to_owned)))?;
    let axes: Vec<(String, Vec<String>)> = get("keys")?.each(switch_key)?.into_iter().zip(values).collect();
    let point = |point: &Item| match point.list()? {
        places if places.len() == axes.len() && !axes.is_empty() => {
            places.iter().zip(&axes).map(|(place, (_, values))| index(place, values.len())).collect()
        }
        _ => Err(point.error("this point does not match the axes").help("restore the file that the run wrote")),
    };
    Ok(Sweep {
        points: get("points")?.each(point)?,
        axes,
        metric: get("metric")?.choice()?,
        best: get("best")?.choice()?,
    })
}

fn table<const N: usize>(entries: [(&str, Value); N]) -> toml::Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn numbers(numbers: impl IntoIterator<Item = usize>) -> Value {
    Value::Array(numbers.into_iter().map(|number| Value::Integer(number as i64)).collect())
}

fn nested(lists: &[Vec<usize>]) -> Value {
    Value::Array(lists.iter().map(|list| numbers(list.iter().copied())).collect())
}

pub fn write(study: &Study) -> toml::Table {
    let attribution = |attribution: &Attribution| {
        table([
            ("causes", attribution.causes.clone().into()),
            (
                "coalitions",
                Value::Array(attribution.coalitions.iter().map(|&(set, _)| Value::Integer(set as i64)).collect()),
            ),
            ("variants", numbers(attribution.coalitions.iter().map(|&(_, variant)| variant))),
            ("orders", nested(&attribution.orders)),
        ])
    };
    let mut written = table([
        ("levels", Value::Array(study.levels.iter().map(|&level| Value::Integer(level as i64)).collect())),
        ("subjects", Value::Integer(study.subjects as i64)),
        ("attributions", study.attributions.iter().map(attribution).collect::<Vec<_>>().into()),
    ]);
    written.extend(agent_file::write_weights(&study.weights).map(|weights| ("weights".into(), weights)));
    written.extend((study.endgames > 0).then(|| ("endgames".into(), study.endgames.into())));
    if let Some(sweep) = &study.sweep {
        let (keys, values): (Vec<String>, Vec<Vec<String>>) = sweep.axes.iter().cloned().unzip();
        let entries = [
            ("keys", keys.into()),
            ("values", values.into()),
            ("points", nested(&sweep.points)),
            ("metric", sweep.metric.name().into()),
            ("best", sweep.best.name().into()),
        ];
        written.insert("sweep".into(), table(entries).into());
    }
    written
}
