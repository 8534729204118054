//! The keys of an agent of the kind `human`. One that is left out has the value of `casual`.

use crate::game::config::{Item, Table};
use crate::players::agents::human::{CASUAL, Judgement, MAX_DEPTH, Model, Parameter};
use crate::support::error::Result;
use crate::support::text::Named;

pub const KEYS: [&str; 13] = [
    "judgement",
    "depth",
    "lapse",
    "noise",
    "habit",
    "misses_plain",
    "misses_backward",
    "misses_distant",
    "oversight",
    "resigns",
    "agrees",
    "intervals",
    "note",
];

pub fn read(table: &Table) -> Result<Model> {
    let mut model = CASUAL.clone();
    let judgement = table.read("judgement", |item| item.name_among(&Judgement::names()).map(Judgement::from_name))?;
    model.judgement = judgement.flatten().unwrap_or(model.judgement);
    model.depth = table.read("depth", |item| item.integer(1..=MAX_DEPTH))?.unwrap_or(model.depth);
    for &parameter in Parameter::ALL {
        let read = |item: &Item| item.usually(CASUAL[parameter]).number(parameter.range());
        model[parameter] = table.read(parameter.name(), read)?.unwrap_or(model[parameter]);
    }
    model.note = table.read("note", |item| item.text().map(str::to_owned))?.unwrap_or_default();
    if let Some(intervals) = table.read("intervals", |item| item.usually("{}").table())? {
        intervals.allow(&Parameter::names(), &[])?;
        for &parameter in Parameter::ALL {
            let ends = intervals.read(parameter.name(), |item| read_interval(item, parameter, model[parameter]))?;
            model.intervals.extend(ends.map(|ends| (parameter, ends)));
        }
    }
    Ok(model)
}

fn read_interval(item: &Item, parameter: Parameter, value: f64) -> Result<[f64; 2]> {
    match item.each(|end| end.number(parameter.range())).as_deref() {
        Ok(&[low, high]) if (low..=high).contains(&value) => Ok([low, high]),
        _ => Err(item
            .error(format!("the interval of `{parameter}` must be [low, high], and hold its value of {value}"))
            .help("remove this line if you have set the value yourself")),
    }
}

pub fn write(model: &Model) -> toml::Table {
    let mut table = toml::Table::new();
    table.insert("judgement".into(), model.judgement.name().into());
    table.insert("depth".into(), model.depth.into());
    table.extend(Parameter::ALL.iter().map(|&parameter| (parameter.to_string(), model[parameter].into())));
    table.extend((!model.note.is_empty()).then(|| ("note".into(), model.note.as_str().into())));
    let intervals = model.intervals.iter().map(|(parameter, ends)| (parameter.to_string(), ends.to_vec().into()));
    table.insert("intervals".into(), toml::Table::from_iter(intervals).into());
    table
}
