//! The questions of the rules form, which follow from the switches' declarations.

use serde_json::{Value, json};

use super::draft::Draft;
use crate::game::board::Geometry;
use crate::game::config::Variant;
use crate::game::config::builtin::FAMILIES;
use crate::game::rules::{self, Domain, Line, Rules, SWITCHES, Switch, Switches};
use crate::report::comparison::wording::{capitalised, sentence};
use crate::report::diagram::{Diagram, picture};
use crate::support::error::{Error, Result};
use crate::support::text::Named;

pub fn catalogue() -> Result<Value> {
    let game = |id: &&str| Variant::built_in(id).map(|game| json!({ "id": game.id, "name": game.name }));
    let family = |(name, ids): &(&str, &[&str])| {
        Ok(json!({ "name": name, "games": ids.iter().map(game).collect::<Result<Value>>()? }))
    };
    FAMILIES.iter().map(family).collect()
}

/// Every question with its answer. Answers that contradict each other are shown as they were given.
pub fn form(draft: &Draft) -> Result<Value> {
    let (base, variant) = (draft.base()?, draft.variant());
    let is_readable = |text: &String| base.switches_with(std::slice::from_ref(text)).is_ok();
    let (readable, unreadable): (Vec<String>, Vec<String>) = draft.overrides().into_iter().partition(is_readable);
    let switches = base.switches_with(&readable)?;
    let rules = variant.as_ref().ok().map(|variant| &*variant.rules);
    let is_assumed = |key: &str| match &variant {
        Ok(variant) => variant.assumes(key),
        Err(_) => base.assumes(key) && !draft.changes.contains_key(key),
    };
    let ask = |switch: &Switch| question(switch, &switches, &base, rules, is_assumed(switch.key));
    Ok(json!({
        "name": variant.as_ref().map_or(&base.name, |variant| &variant.name),
        "base": { "name": base.name, "description": base.description, "source": base.source, "assumed": base.assumed },
        "start": rules.map(|rules| Diagram::start(rules).svg()),
        "fault": variant.as_ref().err().map(fault),
        "unreadable": unreadable.iter().filter_map(|text| Some(text.split_once('=')?.0)).collect::<Value>(),
        "questions": SWITCHES.iter().map(ask).collect::<Value>(),
    }))
}

fn fault(error: &Error) -> Value {
    let blames =
        |switch: &&Switch| error.place().is_some_and(|place| place.origin.contains(&format!("{}=", switch.key)));
    json!({ "key": SWITCHES.iter().find(blames).map(|switch| switch.key), "message": sentence(&without_keys(error.message())) })
}

/// `message` for someone who has seen the questions, and no variant file.
fn without_keys(message: &str) -> String {
    const NOUNS: [(&str, &str); 2] =
        [("board.start", "the set position"), ("win.min_pieces", "a player needs to play on")];
    let has_key = |text: &str| SWITCHES.iter().any(|switch| text.starts_with(switch.key));
    let quoted = |(index, part): (usize, &str)| {
        if index % 2 == 1 && has_key(part) { "this answer".into() } else { part.to_owned() }
    };
    let unquoted: String = message.split('`').enumerate().map(quoted).collect();
    let nouns = NOUNS.into_iter().chain(SWITCHES.iter().map(|switch| (switch.key, "this answer")));
    nouns.fold(unquoted, |text, (key, noun)| text.replace(key, noun))
}

fn question(switch: &Switch, switches: &Switches, base: &Variant, rules: Option<&Rules>, is_assumed: bool) -> Value {
    let (value, mut inherited) = ((switch.value)(switches), switches.clone());
    (switch.copy)(&mut inherited, &base.rules);
    json!({
        "key": switch.key, "question": switch.meaning.question, "value": value.to_string(),
        "inherited": (switch.value)(&inherited).to_string(), "words": capitalised(&switch.words(switches)),
        "isAssumed": is_assumed, "isStated": switch.is_worth_stating(switches), "inert": switch.inert_across([switches, switches]),
        "control": control(switch, switches, value), "picture": picture(switch, switches, rules).map(|diagram| diagram.svg()),
    })
}

fn control(switch: &Switch, switches: &Switches, value: rules::Value) -> Value {
    let words = |value: &rules::Value| {
        let mut changed = switches.clone();
        // The flag adds to the lists of captures, so it would mask the effect of a single item.
        changed.capture.orthogonal = false;
        (switch.set)(&mut changed, value.clone());
        capitalised(&switch.words(&changed))
    };
    let options = |values: Vec<rules::Value>| -> Value {
        values.iter().map(|value| json!({ "value": value.to_string(), "words": words(value) })).collect()
    };
    match (&switch.domain, value) {
        (Domain::Flag | Domain::Choice(_), _) => {
            json!({ "kind": "one", "options": options(switch.usual_values(switches)) })
        }
        (Domain::Count(range), _) => json!({ "kind": "count", "least": range.start(), "most": range.end() }),
        (Domain::Occurrences(most), _) => json!({ "kind": "count", "least": 0, "most": most }),
        (Domain::Choices(names) | Domain::Set(names), rules::Value::Choices(chosen)) => {
            let is_implied = |name: &str| {
                switches.capture.orthogonal && switch.parts().1 == "captures" && name == Line::Straight.name()
            };
            let item = |name: &'static str| json!({ "value": name, "words": words(&rules::Value::Choices(vec![name])), "isImplied": is_implied(name) });
            let is_ordered = matches!(switch.domain, Domain::Choices(_));
            json!({ "kind": "some", "options": names().into_iter().map(item).collect::<Value>(), "chosen": chosen, "isOrdered": is_ordered })
        }
        (_, rules::Value::Size(sides)) => {
            json!({ "kind": "size", "sides": sides, "least": Geometry::SIDES.start(), "most": Geometry::SIDES.end() })
        }
        (_, rules::Value::Position(fen)) => json!({ "kind": "position", "fen": fen }),
        (_, own) => {
            // A list of endgames is too intricate for a form, so it offers those of the built-ins.
            let known = Variant::built_ins().map(|known| (switch.value)(&known.rules));
            let mut values: Vec<rules::Value> = Vec::new();
            for value in known.chain([own]) {
                values.extend((!values.contains(&value)).then_some(value));
            }
            json!({ "kind": "menu", "options": options(values) })
        }
    }
}
