//! The `[compare]` table. People write a few of its keys, and `run.toml` spells out the rest.

use toml::Value;

use super::{MAX_GAMES, Plan, agent_file, level_file};
use crate::game::config::{Item, Table};
use crate::game::rules::{SWITCHES, Switch};
use crate::lab::study::design::{Attribution, Level, Method, Pace, Strides, Study, Sweep};
use crate::players::endgame::MAX_PIECES;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;
use crate::support::text::Named;

const WRITTEN_BY_PEOPLE: [&str; 8] =
    ["levels", "players", "attribute", "endgames", "replicates", "pace", "within", "weights"];
const WRITTEN_BY_RUNS: [&str; 6] = ["subjects", "attributions", "sweep", "strides", "training_games", "usual_size"];
pub(super) const RESTORE: &str = "restore the file that the run wrote";

/// Makes `plan` the comparison that `item` describes.
pub fn read(item: &Item, folder: &FilePath, plan: Plan) -> Result<Plan> {
    let table = item.table()?;
    table.allow(&[&WRITTEN_BY_PEOPLE[..], &WRITTEN_BY_RUNS].concat(), &[])?;
    let last = plan.variants.len() - 1;
    let players =
        table.read("players", |item| item.usually("[\"club\"]").each(|player| level_file::read(player, folder)))?;
    let nodes = table.read("levels", |item| item.each(|level| level.integer(Level::NODES)))?;
    let nodes = nodes
        .unwrap_or_else(|| if players.as_ref().is_none_or(Vec::is_empty) { Study::LEVELS.into() } else { Vec::new() });
    let subjects = table.read("subjects", |item| index(item, last + 1))?;
    let mut study = Study::new(&nodes, players.unwrap_or_default(), subjects.unwrap_or(last))
        .map_err(|error| error.at(item.location()))?;
    match table.read("strides", |item| item.each(read_strides))? {
        Some(strides) => study.levels.iter_mut().zip(strides).for_each(|(level, strides)| level.strides = strides),
        None if subjects.is_some() => {
            study.method = Method::EvenOpenings;
            study.levels.iter_mut().for_each(|level| level.strides = Strides { whole: 1, skill: 1 });
        }
        None => {}
    }
    study.attributions =
        table.read("attributions", |item| item.each(|item| read_attribution(item, last + 1)))?.unwrap_or_default();
    study.weights = table.read("weights", |item| agent_file::read_weights(item, folder))?.unwrap_or_default();
    study.training_games = table.read("training_games", |item| item.integer(1..=MAX_GAMES))?;
    study.replicates =
        table.read("replicates", |item| item.integer(Study::REPLICATE_RANGE))?.unwrap_or(study.replicates);
    study.is_usual_size = table.read("usual_size", Item::flag)?.unwrap_or(false);
    study.endgames = table.read("endgames", |item| item.integer(2..=MAX_PIECES))?.unwrap_or(0);
    study.sweep = table.read("sweep", read_sweep)?;
    study.pace = read_pace(&table)?;
    if ![0, study.subjects].contains(&study.attributions.len())
        || study.sweep.as_ref().is_some_and(|sweep| sweep.points.len() != study.subjects)
    {
        return Err(item.error("[compare] does not match the list of variants").help(RESTORE));
    }
    let plan = plan.with_study(study);
    match table.read("attribute", Item::flag)? {
        Some(true) => plan.attributed().map_err(|error| error.at(item.location())),
        _ => Ok(plan),
    }
}

pub(super) fn read_pace(table: &Table) -> Result<Pace> {
    let (usual, number) = (Pace::default(), |key| table.read(key, |item| item.number(Pace::RANGE)));
    Ok(Pace {
        seconds_a_ply: number("pace")?.unwrap_or(usual.seconds_a_ply),
        within_minutes: number("within")?.unwrap_or(usual.within_minutes),
    })
}

fn read_strides(item: &Item) -> Result<Strides> {
    match item.each(|stride| stride.integer(0..=Strides::MAX))?[..] {
        [whole, skill] if [whole, skill].iter().all(|stride| stride.count_ones() <= 1) => Ok(Strides { whole, skill }),
        _ => Err(item.error("these are not two strides").help(RESTORE)),
    }
}

/// An index below `count`.
pub(super) fn index(item: &Item, count: usize) -> Result<usize> {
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
        return Err(item.error("this attribution has too many causes").help(RESTORE));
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
        _ => Err(point.error("this point does not match the axes").help(RESTORE)),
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
    let first_levels = &study.levels[..study.levels.len() - study.added_levels];
    let (nodes, players): (Vec<Value>, Vec<Value>) =
        first_levels.iter().map(level_file::write).partition(Value::is_integer);
    let mut written = table([
        ("levels", nodes.into()),
        ("subjects", Value::Integer(study.subjects as i64)),
        ("attributions", study.attributions.iter().map(attribution).collect::<Vec<_>>().into()),
    ]);
    if study.method == Method::RealStart {
        let strides = |level: &Level| numbers([level.strides.whole, level.strides.skill].map(|stride| stride as usize));
        written.extend(table([
            ("players", players.into()),
            ("strides", Value::Array(first_levels.iter().map(strides).collect())),
            ("replicates", study.replicates.into()),
            ("usual_size", study.is_usual_size.into()),
        ]));
        written.extend(study.training_games.map(|games| ("training_games".into(), Value::Integer(games as i64))));
    }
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
