//! Feeds every reader a few seeded manglings of good input. `tests/fuzz/run` searches much further.

use super::readers::READERS;
use crate::support::rng::{Rng, Seed};

const ROUNDS: usize = 200;

const WORDS: [&str; 24] = [
    "0",
    "-1",
    "1",
    "16",
    "255",
    "65536",
    "4294967296",
    "9223372036854775807",
    "1e999",
    "nan",
    "[]",
    "{}",
    "\"\"",
    "\n",
    "é",
    "\u{feff}",
    "\0",
    "K",
    "x",
    "-",
    "^",
    "@",
    "=",
    "\"",
];

fn mangle(seed: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..=rng.below(4) {
        let from = rng.below(bytes.len() + 1);
        let digits = bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let to = (from + [0, 1, digits, rng.below(30)][rng.below(4)]).min(bytes.len());
        let other = &seed[rng.below(seed.len())..];
        let patch = match rng.below(5) {
            0 => Vec::new(),
            1 => vec![rng.bits() as u8],
            2 => other[..rng.below(other.len().min(40))].to_vec(),
            _ => WORDS[rng.below(WORDS.len())].into(),
        };
        bytes.splice(from..to, patch);
    }
    bytes
}

#[test]
fn no_reader_panics() {
    for reader in &READERS {
        let (name, seeds, mut rng, mut refused) = (reader.name, (reader.seeds)(), Seed(0).rng(), 0);
        seeds.iter().for_each(|seed| (reader.read)(seed).unwrap_or_else(|error| panic!("a seed of {name}: {error}")));
        for seed in seeds.iter().cycle().take(ROUNDS) {
            let input = mangle(seed, &mut rng);
            let outcome = std::panic::catch_unwind(|| (reader.read)(&input).is_err());
            refused +=
                usize::from(outcome.unwrap_or_else(|_| panic!("{name} on {:?}", String::from_utf8_lossy(&input))));
        }
        assert!(refused > 0, "{name} accepts anything");
    }
}
