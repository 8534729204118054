//! Weights files of format 1, which identify their rules only by a fingerprint of the switches as they were written.
//!
//! The rules are recovered by trying likely ones until the fingerprint matches. Since format 1, the default drawn
//! endings have been corrected, and some built-ins that borrowed their draw rules have been given their own. So each
//! candidate is also tried with the draw rules that it may have inherited then.

use crate::game::config::Variant;
use crate::game::rules::{Rules, Switches, fingerprint};

/// The built-in rules that have the `stored` fingerprint.
pub fn built_in_rules(stored: u64) -> Option<Switches> {
    find(stored, built_ins())
}

/// The rules that have the `stored` fingerprint, if they differ from `rules` only in draws or by a mirrored board.
pub fn rules_like(stored: u64, rules: &Rules) -> Option<Switches> {
    let boards = [rules.switches().clone(), rules.resolved().clone(), rules.resolved().mirrored()];
    let draws = [rules.switches().clone(), rules.resolved().clone()].into_iter().chain(built_ins());
    find(stored, draws.flat_map(|draws| boards.each_ref().map(|board| board.with_draws_of(&draws))))
}

fn built_ins() -> impl Iterator<Item = Switches> {
    Variant::built_ins().map(|known| known.rules.switches().clone())
}

fn find(stored: u64, candidates: impl Iterator<Item = Switches>) -> Option<Switches> {
    let (international, russian) = (Switches::baseline(), Variant::built_in("russian").ok()?.rules);
    for candidate in candidates {
        for king_moves in [candidate.draw.king_moves, international.draw.king_moves] {
            for endgames in [&candidate.draw.endgames, &international.draw.endgames, &russian.draw.endgames] {
                let mut switches = candidate.clone();
                switches.draw.king_moves = king_moves;
                switches.draw.endgames = endgames.clone();
                if fingerprint(&switches) == stored {
                    return Some(switches);
                }
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::filesystem::FilePath;

    #[test]
    fn built_ins_are_found_under_the_draw_rules_that_they_had() {
        /// From `tests/frozen/format-1-runs/killer.eval`.
        const KILLER: u64 = 7_653_812_223_985_285_648;
        assert_eq!(built_in_rules(fingerprint(&Switches::baseline())), Some(Switches::baseline()));
        let rules_of = |id| rules_like(KILLER, &Variant::built_in(id).unwrap().rules);
        assert!(rules_of("killer").is_some() && rules_of("killer") == built_in_rules(KILLER));
        assert_eq!(rules_of("international"), None);
    }

    #[test]
    fn a_file_that_relies_on_a_corrected_default_is_found() {
        let then = Variant::from_spelt_out("", "board.size = 8; draw.king_moves = 7").unwrap().rules;
        for head in ["", "extends = 'international'"] {
            let text = format!("{head}\nboard.size = 8\ndraw.king_moves = 7");
            let today = Variant::from_text("mine", &text, &FilePath::default()).unwrap().rules;
            assert_ne!(today, then);
            assert_eq!(rules_like(fingerprint(then.switches()), &today).as_ref(), Some(then.switches()));
        }
    }
}
