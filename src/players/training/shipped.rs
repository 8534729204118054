//! The evaluations that are embedded in the binary, and which of them is nearest to a rule set.
//! `variants/evaluations/train` makes them.

use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use flate2::read::GzDecoder;

use crate::game::config::Variant;
use crate::game::rules::{Difference, Goal, Role, Rules, differences};
use crate::players::agents::learned::Weights;
use crate::support::filesystem::FilePath;

/// Pairs each variant's id with its compressed weights file.
macro_rules! packed {
    ($($id:literal),+ $(,)?) => {
        &[$(($id, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/variants/evaluations/", $id, ".eval.gz")))),+]
    };
}

/// Of two that are equally near, the earlier is taken, so those that trained longest come first.
#[rustfmt::skip]
const PACKED: &[(&str, &[u8])] = packed!(
    "international", "nigerian", "killer", "short-kings", "frisian", "breakthrough", "antidraughts",
    "english", "russian", "giant-flying-kings", "giant-huffing", "giant-pool", "suicide", "poddavki",
    "turkish", "dameo",
);

/// The one variant here that is no built-in.
const SHORT_KINGS: (&str, &str) = ("short-kings", include_str!("../../../variants/evaluations/short-kings.toml"));

static SHIPPED: LazyLock<Vec<Shipped>> = LazyLock::new(|| {
    let entry = |&(id, packed)| {
        let variant = match SHORT_KINGS {
            (own_id, text) if id == own_id => Variant::from_text(id, text, &FilePath::default()),
            _ => Variant::built_in(id),
        };
        Some(Shipped { variant: variant.ok()?, packed, weights: OnceLock::new() })
    };
    PACKED.iter().filter_map(entry).collect()
});

/// The switches that change what most positions are worth. One of them counts for as much as several others.
const MAJOR_SWITCHES: [&str; 10] = [
    "men.steps",
    "men.line_moves",
    "men.captures",
    "men.capture_backward",
    "kings.steps",
    "kings.captures",
    "capture.compulsory",
    "capture.huffing",
    "crowning.pool",
    "win.goal",
];
const MAJOR_DISTANCE: u32 = 4;
/// An evaluation sees the board from the mover's side, and is turned over for a mirrored board.
const SYMMETRIES: [&str; 2] = ["board.first", "board.long_diagonal"];

pub struct Shipped {
    pub variant: Variant,
    packed: &'static [u8],
    weights: OnceLock<Option<Weights>>,
}

impl Shipped {
    /// Nothing if none is related.
    pub fn nearest(rules: &Rules) -> Option<&'static Self> {
        let relatives = SHIPPED.iter().filter(|shipped| shipped.is_related(rules));
        relatives.min_by_key(|shipped| shipped.distance(rules))
    }

    pub fn exists_for(rules: &Rules) -> bool {
        SHIPPED.iter().any(|shipped| shipped.is_related(rules))
    }

    /// An evaluation is tied to its board. It does not adapt to the opposite goal either, or to kings of another
    /// range: its searches keep confirming its old beliefs about the endings.
    fn is_related(&self, rules: &Rules) -> bool {
        let kind = |rules: &Rules| (rules.board.size, rules.board.grid, rules.win.goal == Goal::Giveaway);
        let has_same_kings = self.variant.rules.kings.flying == rules.kings.flying || rules.win.goal == Goal::FirstKing;
        kind(&self.variant.rules) == kind(rules) && has_same_kings
    }

    /// Whether it was trained on the same moves from the same start, so that it needs no adapting.
    pub fn is_for(&self, rules: &Rules) -> bool {
        self.distance(rules) == 0
    }

    fn distance(&self, rules: &Rules) -> u32 {
        let weight = |Difference { switch, inert }: Difference| match switch.key {
            _ if inert.is_some() || switch.role() == Role::Draws => 0,
            key if SYMMETRIES.contains(&key) => 0,
            key if MAJOR_SWITCHES.contains(&key) => MAJOR_DISTANCE,
            _ => 1,
        };
        differences(&self.variant.rules, rules).into_iter().map(weight).sum()
    }

    /// They are unpacked on first use.
    pub fn weights(&self) -> Option<&Weights> {
        let unpack = || {
            let mut content = Vec::new();
            GzDecoder::new(self.packed).read_to_end(&mut content).ok()?;
            Weights::from_bytes(&content, &self.variant.id).ok()
        };
        self.weights.get_or_init(unpack).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::board::{Word, with_word};
    use crate::game::engine::Engine;
    use crate::game::rules::SWITCHES;
    use crate::players::agents::{Evaluator, Searcher, Terms};
    use crate::players::training::TRAINING_VERSION;
    use crate::players::training::self_play::SelfPlay;
    use crate::support::rng::Seed;
    use crate::support::services::Services;

    /// At equal nodes against the hand-written evaluation.
    fn elo<W: Word>(weights: &Weights, rules: &Rules) -> f64 {
        let engine = Engine::<W>::new(rules);
        let learned = Searcher { weights: vec![weights.clone()], ..Searcher::default() }.evaluator(&engine).unwrap();
        let self_play = SelfPlay { engine: &engine, services: &Services::default(), seed: Seed(1) };
        let points = self_play.test_match([&learned, &Evaluator::new(&engine, &Terms::default())], 20).unwrap();
        crate::support::stats::elo::estimate(&points).value
    }

    #[test]
    fn each_is_for_todays_rules_of_its_variant_and_still_plays_them_well() {
        assert_eq!(SHIPPED.len(), PACKED.len());
        for shipped in SHIPPED.iter() {
            let (Variant { id, rules, .. }, weights) = (&shipped.variant, shipped.weights().unwrap());
            assert_eq!(weights.rules, rules.fingerprint, "the rules of {id} have changed, so train it again");
            let elo = with_word!(rules.geometry(), W => elo::<W>(weights, rules));
            assert!(elo > 150.0, "{id} is only {elo} Elo above the hand-written evaluation");
        }
        assert!(PACKED.iter().map(|(_, packed)| packed.len()).sum::<usize>() < 2_000_000);
    }

    #[test]
    fn the_recipe_is_for_this_training_and_makes_each_of_them() {
        let recipe = include_str!("../../../variants/evaluations/train");
        assert!(recipe.contains(&format!("version {TRAINING_VERSION} of the training")), "train them again");
        assert!(PACKED.iter().all(|(id, _)| recipe.contains(&format!("\ntrain {id}"))));
    }

    #[test]
    fn the_nearest_shares_the_switches_that_matter_most() {
        let nearest = |id: &str, changes: &[&str]| {
            let changes: Vec<String> = changes.iter().map(|change| change.to_string()).collect();
            let rules = Variant::built_in(id).unwrap().with_overrides(&changes).unwrap().rules;
            Shipped::nearest(&rules).map(|shipped| (shipped.variant.id(), shipped.is_for(&rules)))
        };
        assert_eq!(nearest("giant", &[]), Some(("english", true)));
        assert_eq!(nearest("lounge-english", &["board.long_diagonal=right"]), Some(("english", true)));
        assert_eq!(nearest("stockholm", &[]), Some(("international", false)));
        assert_eq!(nearest("nigerian", &["kings.flying=false"]), Some(("short-kings", false)));
        assert_eq!(nearest("gothic", &[]), None);
        assert_eq!(nearest("international", &["draw.material_lead=1"]), Some(("international", false)));
        assert_eq!(nearest("international", &["men.capture_backward=false"]), Some(("nigerian", false)));
        assert_eq!(nearest("spanish", &[]), Some(("giant-flying-kings", false)));
        assert_eq!(nearest("italian", &["win.goal=giveaway"]), Some(("suicide", false)));
        assert_eq!(nearest("canadian", &[]), None);
        assert_eq!(nearest("turkish", &["win.goal=giveaway"]), None);
        assert!(MAJOR_SWITCHES.iter().chain(&SYMMETRIES).all(|key| SWITCHES.iter().any(|switch| switch.key == *key)));
    }
}
