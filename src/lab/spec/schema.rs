//! The JSON Schemas of the files that people write. A tournament's is derived from the types that it is read into,
//! and its reader checks each value against it. A variant's comes from the declarations of the switches.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::game::config::assumed::assumable_names;
use crate::game::config::builtin::VARIANTS;
use crate::game::config::{Item, Table};
use crate::game::rules::{Domain, Material, SWITCHES, Switch, Switches};
use crate::support::error::Result;
use crate::support::text::Named;

pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Reads `table` as a `T`, less the keys that take several shapes, which have readers of their own.
/// `outer` are the keys that belong at the top of the file.
pub fn read<T: JsonSchema + DeserializeOwned>(table: &Table, outer: &[&str]) -> Result<T> {
    let values = checked_table(table, &of::<T>(), outer)?;
    values.try_into().map_err(|cause: toml::de::Error| table.error(cause.message()))
}

fn checked_table(table: &Table, schema: &Value, outer: &[&str]) -> Result<toml::Table> {
    table.allow(&keys(schema), outer)?;
    let mut values = toml::Table::new();
    for (key, item) in table.entries() {
        values.extend(checked(item, &schema["properties"][key])?.map(|value| (key.to_owned(), value)));
    }
    Ok(values)
}

/// The value of `item`, or an error that suggests one which fits `schema`.
fn checked(item: &Item, schema: &Value) -> Result<Option<toml::Value>> {
    let example = toml::Value::try_from(&schema["examples"][0]);
    let item = example.map_or_else(|_| item.clone(), |example| item.usually(example));
    let (low, high) = (&schema["minimum"], &schema["maximum"]);
    Ok(Some(match type_of(schema) {
        Some("boolean") => item.flag()?.into(),
        Some("integer") => item.integer(low.as_i64().unwrap_or(0)..=high.as_i64().unwrap_or(i64::MAX))?.into(),
        Some("number") => item.number(low.as_f64().unwrap_or(0.0)..=high.as_f64().unwrap_or(f64::MAX))?.into(),
        Some("string") => match schema["enum"].as_array() {
            Some(names) => item.name_among(&names.iter().filter_map(Value::as_str).collect::<Vec<_>>())?.into(),
            None => item.text()?.into(),
        },
        Some("array") if matches!(type_of(&schema["items"]), Some("integer" | "string")) => {
            item.each(|entry| checked(entry, &schema["items"]))?.into_iter().flatten().collect::<Vec<_>>().into()
        }
        Some("object") if schema["properties"].is_object() => checked_table(&item.table()?, schema, &[])?.into(),
        _ => return Ok(None),
    }))
}

/// An optional key has "null" as its second type.
fn type_of(schema: &Value) -> Option<&str> {
    schema["type"].as_str().or(schema["type"][0].as_str())
}

/// The keys that the schema of a table allows.
pub fn keys(table: &Value) -> Vec<&str> {
    table["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect()
}

fn table(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn whole(least: u32) -> Value {
    json!({ "type": "integer", "minimum": least })
}

fn typed(name: &str) -> Value {
    json!({ "type": name })
}

fn variant_name() -> Value {
    json!({ "anyOf": [{ "enum": VARIANTS.ids() }, typed("string")] })
}

fn switch(switch: &Switch) -> Value {
    let (defaults, side) = (Switches::default(), json!({ "type": "integer", "minimum": 4, "maximum": 16 }));
    let mut schema = match &switch.domain {
        Domain::Flag => typed("boolean"),
        Domain::Count(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        Domain::Occurrences(most) => json!({ "type": "integer", "minimum": 0, "maximum": most, "not": { "const": 1 } }),
        Domain::Choice(names) => json!({ "enum": names() }),
        Domain::Choices(names) => list(json!({ "enum": names() })),
        Domain::Set(names) => {
            json!({ "type": "array", "items": { "enum": names() }, "minItems": 1, "uniqueItems": true })
        }
        Domain::Size => json!({ "anyOf": [side, { "type": "array", "items": side, "minItems": 2, "maxItems": 2 }] }),
        Domain::Position => typed("string"),
        Domain::Endgames => {
            let keys = json!({
                "material": { "enum": Material::names() }, "pieces": whole(1), "min_pieces": whole(1), "min_kings": whole(1),
                "long_diagonal": typed("boolean"), "starts_on_diagonal": typed("boolean"),
                "restart": typed("boolean"), "restarts_king_moves": typed("boolean"), "moves": whole(0),
            });
            list(table(keys, &["moves"]))
        }
    };
    schema["title"] = switch.meaning.question.into();
    schema["description"] =
        format!("Unless a parent says otherwise, {} ({}).", switch.words(&defaults), switch.assignment(&defaults))
            .into();
    schema
}

pub fn variant() -> Value {
    let mut keys = json!({ "format": whole(1), "name": typed("string"), "description": typed("string"), "source": typed("string"), "extends": variant_name() });
    keys["assumed"] = list(json!({ "enum": assumable_names() }));
    keys["assumed"]["description"] = "The switches, or tables of them, whose values the source does not state.".into();
    for entry in &SWITCHES {
        let (group, leaf) = entry.parts();
        if keys[group].is_null() {
            keys[group] = table(json!({}), &[]);
        }
        keys[group]["properties"][leaf] = switch(entry);
    }
    table(keys, &[])
}

/// A tournament's variants, each by its name or written in place.
pub fn variants(_: &mut SchemaGenerator) -> Schema {
    let mut in_place = variant();
    in_place["properties"]["id"] = typed("string");
    json_schema!({ "type": "array", "items": { "anyOf": [variant_name(), in_place] } })
}

/// One path, or a list of `T`.
pub fn path_or_list<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [typed("string"), generator.subschema_for::<Vec<T>>()] })
}
