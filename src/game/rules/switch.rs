//! What follows from a switch's declaration.

use itertools::Itertools;

use super::declaration::{Declaration, Domain, Mixtures, Role, Stated, Value};
use super::switches::{SWITCHES, Switches};
use crate::game::board::Geometry;
use crate::support::error::{Error, Result};
use crate::support::text::{canonical, closest};

pub type Switch = Declaration<Switches>;

impl Switch {
    pub fn find(key: &str) -> Result<&'static Self> {
        SWITCHES
            .iter()
            .find(|switch| switch.key == key)
            .ok_or_else(|| Error::input(format!("unknown key `{key}`")).help(hint(key)))
    }

    /// The table and the key within it.
    pub fn parts(&self) -> (&'static str, &'static str) {
        self.key.split_once('.').unwrap_or_default()
    }

    pub fn role(&self) -> Role {
        self.meaning.role
    }

    /// `key = value`, as in a file.
    pub fn assignment(&self, switches: &Switches) -> String {
        format!("{} = {}", self.key, (self.value)(switches))
    }

    /// What this switch does in `switches`, as a clause.
    pub fn words(&self, switches: &Switches) -> String {
        (self.meaning.words)(switches)
    }

    /// The value that it would have in `switches` if no file set it.
    pub fn default_in(&self, switches: &Switches) -> Value {
        self.default_among(&Switches::default(), switches)
    }

    fn default_among(&self, defaults: &Switches, switches: &Switches) -> Value {
        let mut unset = switches.clone();
        (self.copy)(&mut unset, defaults);
        (self.value)(&unset)
    }

    pub fn is_changed(&self, switches: &Switches) -> bool {
        (self.value)(switches) != self.default_in(switches)
    }

    /// Whether the two set it differently. Two that leave it to follow other switches do not.
    pub fn is_set_apart(&self, [a, b]: [&Switches; 2]) -> bool {
        let mut changed = a.clone();
        (self.copy)(&mut changed, b);
        changed != *a
    }

    /// Whether it is a list of directions that `switches` leave to the grid.
    pub fn follows_the_grid(&self, switches: &Switches) -> bool {
        matches!(self.domain, Domain::Set(_)) && !self.is_set_apart([switches, &Switches::default()])
    }

    /// Each of its values if there are only a few, and otherwise its default. For a set, also the fullest.
    pub fn usual_values(&self, switches: &Switches) -> Vec<Value> {
        match self.domain {
            Domain::Flag => [true, false].map(Value::Flag).into(),
            Domain::Choice(names) => names().into_iter().map(Value::Choice).collect(),
            Domain::Set(names) => vec![Value::Choices(names()), self.default_in(switches)],
            _ => vec![self.default_in(switches)],
        }
    }

    /// The other values that are worth trying in `switches`. A list gains or loses one item.
    pub fn alternatives(&self, switches: &Switches) -> Vec<Value> {
        let current = (self.value)(switches);
        let mut values = match (&self.domain, &current) {
            (Domain::Count(_) | Domain::Occurrences(_), _) => {
                self.suggestions.iter().copied().map(Value::Count).collect()
            }
            (Domain::Choices(names), Value::Choices(chosen)) => toggled(&names(), chosen, false),
            (Domain::Set(names), Value::Choices(chosen)) => toggled(&names(), chosen, true),
            (Domain::Size, Value::Size(sides)) => {
                let sizes = [-4, -2, 2].map(|change| sides.map(|side| side.saturating_add_signed(change)));
                let is_allowed = |sides: &[u32; 2]| sides.iter().all(|side| Geometry::SIDES.contains(side));
                sizes.into_iter().filter(is_allowed).map(Value::Size).collect()
            }
            (Domain::Endgames, _) => vec![Value::Endgames(Vec::new()), self.default_in(switches)],
            (Domain::Position, _) => Vec::new(),
            _ => self.usual_values(switches),
        };
        values.retain(|value| *value != current);
        values
    }

    /// Why this switch has no effect on play in any mixture of `sets`, if it has none.
    pub fn inert_across(&self, sets: [&Switches; 2]) -> Option<&'static str> {
        (self.meaning.inert)(Mixtures(sets))
    }

    /// Whether a summary of `switches` should state this one.
    pub fn is_worth_stating(&self, switches: &Switches) -> bool {
        let matters = self.inert_across([switches, switches]).is_none();
        match self.meaning.stated {
            Stated::UnlessInert => matters,
            Stated::IfChanged => matters && self.is_changed(switches),
            Stated::If(applies) => applies(switches),
        }
    }
}

/// The overrides that turn [`Switches::baseline`] into `switches`, joined by semicolons. The size always
/// comes first. A switch that a later release adds does not change the text, as long as it is left alone.
pub fn spelt_out(switches: &Switches) -> String {
    let defaults = Switches::baseline();
    let is_needed = |switch: &&Switch| {
        matches!(switch.domain, Domain::Size) || (switch.value)(switches) != switch.default_among(&defaults, switches)
    };
    SWITCHES.iter().filter(is_needed).map(|switch| switch.assignment(switches)).join("; ")
}

/// `chosen` with each of `names` in turn taken out or added last. A set keeps the order of `names`, and an item.
fn toggled(names: &[&'static str], chosen: &[&'static str], is_set: bool) -> Vec<Value> {
    let toggle = |name: &&'static str| {
        let mut list: Vec<&str> = chosen.iter().copied().filter(|other| other != name).collect();
        list.extend((!chosen.contains(name)).then_some(*name));
        if is_set {
            list.sort_by_key(|item| names.iter().position(|name| name == item));
        }
        (!is_set || !list.is_empty()).then_some(Value::Choices(list))
    };
    names.iter().filter_map(toggle).collect()
}

fn hint(key: &str) -> String {
    let (table, leaf) = key.rsplit_once('.').unwrap_or(("", key));
    let parts = || SWITCHES.iter().map(Switch::parts);
    let in_table = parts().filter(|parts| parts.0 == table).map(|parts| parts.1).collect_vec();
    let everywhere = parts().map(|parts| parts.1).collect_vec();
    let exact = everywhere.iter().copied().find(|known| canonical(known) == canonical(leaf));
    let meant = exact.or_else(|| closest(leaf, &in_table)).or_else(|| closest(leaf, &everywhere));
    match SWITCHES.iter().find(|switch| Some(switch.parts().1) == meant) {
        Some(switch) if switch.parts().0 == table => format!("did you mean `{}`?", switch.key),
        Some(switch) => format!("did you mean `{}`? It goes under [{}]", switch.key, switch.parts().0),
        None => "`draughtslab show international --toml` lists every switch".into(),
    }
}
