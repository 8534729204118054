//! The names of a rule set in the Hub protocol.

use super::builtin::VARIANTS;
use super::variant::Variant;
use crate::game::rules::{Difference, Role, differences};

impl Variant {
    /// What these rules may be called over the Hub protocol, which carries only a name: Scan's name
    /// for the same moves, a built-in's id, and last a name that only the very same rules have.
    pub(crate) fn hub_names(&self) -> Vec<String> {
        const SCAN: [(&str, &str); 5] = [
            ("normal", "international"),
            ("killer", "killer"),
            ("bt", "breakthrough"),
            ("frisian", "frisian"),
            ("losing", "antidraughts"),
        ];
        let moves_alike = |id: &str| {
            let is_harmless = |change: &Difference| matches!(change.switch.role(), Role::Start | Role::Draws);
            Self::built_in(id).is_ok_and(|other| differences(&other.rules, &self.rules).iter().all(is_harmless))
        };
        let own = VARIANTS.find(&self.id).map(|(id, _)| (id, id));
        let mut names: Vec<String> =
            SCAN.into_iter().chain(own).filter(|(_, id)| moves_alike(id)).map(|(name, _)| name.to_owned()).collect();
        names.push(format!("rules-{:016x}", self.rules.fingerprint));
        names.dedup();
        names
    }
}
