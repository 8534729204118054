//! The JSON Schemas of the files that people write. The readers take their lists of keys from these, or from the
//! declarations that these are made from, so a schema cannot forbid a key that its reader accepts.

use serde_json::{Map, Value, json};

use super::{Seats, agent_file};
use crate::game::config::assumed::assumable_names;
use crate::game::config::builtin::VARIANTS;
use crate::game::rules::{Domain, Material, SWITCHES, Switch, Switches};
use crate::players::agents::{Kind, Rank, Term};
use crate::support::stats::sprt::Model;
use crate::support::text::Named;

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

fn choice<T: Named>() -> Value {
    json!({ "enum": T::names() })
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
                "material": choice::<Material>(), "pieces": whole(1), "min_pieces": whole(1), "min_kings": whole(1),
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

fn weights() -> Value {
    json!({ "anyOf": [typed("string"), list(typed("string"))] })
}

fn agent() -> Value {
    let key = |key: &str| match key {
        "oversight" => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        "eval" => table(Term::ALL.iter().map(|key| (key.to_string(), typed("integer"))).collect(), &[]),
        "weights" => weights(),
        "command" => list(typed("string")),
        "options" => typed("object"),
        "host" | "dir" => typed("string"),
        "listen" => typed("boolean"),
        _ => whole(0),
    };
    let kinds = || Kind::ALL.iter().filter(|&&kind| kind != Kind::Custom);
    let mut keys: Map<String, Value> =
        kinds().flat_map(|&kind| agent_file::keys(kind)).map(|&name| (name.to_owned(), key(name))).collect();
    keys.extend([
        ("name".into(), typed("string")),
        ("kind".into(), json!({ "enum": kinds().map(|kind| kind.name()).collect::<Vec<_>>() })),
    ]);
    table(keys.into(), &["kind"])
}

pub fn sprt() -> Value {
    let number = typed("number");
    let keys = json!({ "elo0": number, "elo1": number, "alpha": number, "beta": number, "model": choice::<Model>() });
    table(keys, &["elo0", "elo1"])
}

pub fn compare() -> Value {
    let player = json!({ "anyOf": [choice::<Rank>(), typed("string"), whole(2), agent()] });
    let keys = json!({
        "levels": list(whole(2)), "players": list(player), "attribute": typed("boolean"), "endgames": whole(2),
        "replicates": whole(2), "pace": typed("number"), "within": typed("number"),
        "weights": weights(), "training_games": whole(1),
    });
    table(keys, &[])
}

pub fn tournament(schedules: &[&str]) -> Value {
    let mut in_place = variant();
    in_place["properties"]["id"] = typed("string");
    let keys = json!({
        "format": whole(1), "name": typed("string"), "description": typed("string"), "seed": whole(0),
        "variants": list(json!({ "anyOf": [variant_name(), in_place] })),
        "schedule": { "enum": schedules }, "seats": choice::<Seats>(),
        "games": { "type": "integer", "minimum": 2, "multipleOf": 2, "description": "For each pairing in each variant." },
        "best_of": whole(1), "series": whole(1), "opening_plies": whole(0), "openings": { "anyOf": [typed("string"), list(list(typed("string")))] },
        "max_plies": whole(1),
        "agents": list(agent()),
        "sprt": sprt(),
        "compare": compare(),
    });
    table(keys, &["variants"])
}
