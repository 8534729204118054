//! Whether weights that were learned under one set of rules serve under another.

use super::weights::Weights;
use crate::game::board::LongDiagonal;
use crate::game::config::Variant;
use crate::game::rules::Rules;
use crate::migrate;

/// How weights apply to rules that have the same moves as their own, or the mirror image of those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transfer {
    pub has_other_draws: bool,
    pub is_across_mirror: bool,
}

/// Weights of format 2 are numbered for the usual board, so a mirrored one must be turned over to use them.
pub fn is_mirrored(rules: &Rules) -> bool {
    rules.resolved().board.long_diagonal == LongDiagonal::Right
}

impl Weights {
    /// How they apply to `rules`, or `None` if they were learned under other moves.
    pub fn transfer_to(&self, rules: &Rules) -> Option<Transfer> {
        if self.rules == rules.fingerprint {
            return Some(Transfer::default());
        }
        let source = match self.switches.as_str() {
            "" => Variant::from_switches("", migrate::weights::rules_like(self.rules, rules)?).ok()?,
            _ => self.source()?,
        };
        let (theirs, ours) = (source.rules.resolved(), rules.resolved());
        let with_their_draws = ours.with_draws_of(theirs);
        let is_across_mirror = ours.board.start.is_none() && with_their_draws.mirrored() == *theirs;
        (is_across_mirror || with_their_draws == *theirs)
            .then(|| Transfer { has_other_draws: with_their_draws != *ours, is_across_mirror })
    }

    /// The rules that they were learned under, if those are known.
    pub fn source(&self) -> Option<Variant> {
        match self.switches.as_str() {
            "" => Variant::from_switches(&self.variant, migrate::weights::built_in_rules(self.rules)?).ok(),
            switches => Variant::from_spelt_out(&self.variant, switches).ok(),
        }
    }

    /// Whether their features are numbered as on the mirror image of the board of `rules`.
    pub fn are_numbered_in_mirror(&self, rules: &Rules) -> bool {
        if !self.switches.is_empty() {
            return is_mirrored(rules);
        }
        let by_source = || self.source().is_some_and(|source| is_mirrored(&source.rules) != is_mirrored(rules));
        self.transfer_to(rules).map_or_else(by_source, |transfer| transfer.is_across_mirror)
    }
}
