//! A weights file: one line of JSON, then little-endian 16-bit integers: each feature's two weights and,
//! from format 2, the rows of the network. Weights also serve under other draw rules and on a mirrored board.

use std::fmt::Display;
use std::sync::Arc;

use serde::Deserialize;

use super::layout::{Layout, PHASES};
use super::network::{HIDDEN, Network, STAGES, stage};
use crate::game::board::{LongDiagonal, Word};
use crate::game::config::Variant;
use crate::game::rules::{Rules, spelt_out};
use crate::migrate;
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::rng::Seed;

const KIND: &str = "draughtslab weights";
const FORMAT: u32 = 2;
const MAX_BYTES: u64 = 1 << 26;

#[derive(Deserialize)]
struct Header {
    kind: String,
    format: u32,
    #[serde(default)]
    variant: String,
    #[serde(default)]
    rules: u64,
    #[serde(default)]
    digest: u64,
    #[serde(default)]
    switches: String,
    #[serde(default)]
    network_rows: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// The id of the variant that they were trained for, to name it in messages.
    pub variant: String,
    /// The fingerprint of its rules.
    pub rules: u64,
    /// Tells these weights from any others.
    pub digest: u64,
    /// Those rules spelt out. Empty in format 1.
    pub switches: String,
    pub parameters: Parameters,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters {
    /// For each feature, its weight on a full board and on an empty one.
    pub table: Arc<[[i16; 2]]>,
    /// Empty if there is no network.
    pub rows: Arc<[[i16; HIDDEN]]>,
}

impl Parameters {
    pub fn fit<W: Word>(&self, layout: &Layout<W>) -> bool {
        self.table.len() == layout.size() && [0, Network::rows(layout)].contains(&self.rows.len())
    }

    /// The same evaluation for a game with fewer pieces, whose full board is what this one sees as `phase`.
    pub fn starting_at(&self, phase: i32) -> Self {
        let blended = |&[full, empty]: &[i16; 2]| {
            [((i32::from(full) * phase + i32::from(empty) * (PHASES - phase)) / PHASES) as i16, empty]
        };
        let mut rows = self.rows.to_vec();
        if let Some(first_output) = rows.len().checked_sub(2 * STAGES) {
            for ours in 0..STAGES {
                let middle = (2 * ours as i32 + 1) * phase / (2 * STAGES as i32);
                let theirs = first_output + 2 * stage(middle);
                rows[first_output + 2 * ours..][..2].copy_from_slice(&self.rows[theirs..][..2]);
            }
        }
        Self { table: self.table.iter().map(blended).collect(), rows: rows.into() }
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.table
            .as_flattened()
            .iter()
            .chain(self.rows.as_flattened())
            .flat_map(|weight| weight.to_le_bytes())
            .collect()
    }

    fn from_bytes(bytes: &[u8], rows: usize) -> Self {
        let weights: Vec<i16> = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        let (table, rows) = weights.split_at(weights.len().saturating_sub(rows.saturating_mul(HIDDEN)));
        Self { table: table.as_chunks().0.into(), rows: rows.as_chunks().0.into() }
    }
}

impl Weights {
    pub fn new(variant: &str, rules: &Rules, parameters: Parameters) -> Self {
        Self::sealed(variant.to_owned(), rules.fingerprint, spelt_out(rules.resolved()), parameters)
    }

    fn sealed(variant: String, rules: u64, switches: String, parameters: Parameters) -> Self {
        let content = Seed(rules).with_bytes(&parameters.to_bytes());
        let digest =
            if switches.is_empty() { content } else { content.named(&switches).with(parameters.rows.len() as u64) };
        Self { variant, rules, digest: digest.0 >> 1, switches, parameters }
    }

    /// Stands for the weights of a stored run, which needs only to tell them from others.
    pub fn placeholder(digest: u64) -> Self {
        Self { variant: String::new(), rules: 0, digest, switches: String::new(), parameters: Parameters::default() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let header = serde_json::json!({
            "kind": KIND, "format": FORMAT, "variant": self.variant, "rules": self.rules, "digest": self.digest,
            "switches": self.switches, "network_rows": self.parameters.rows.len(),
        });
        [format!("{header}\n").into_bytes(), self.parameters.to_bytes()].concat()
    }

    /// Whether a file that starts with `line` is a weights file, whole or not.
    pub fn is_header(line: &str) -> bool {
        header(line.as_bytes()).is_some()
    }

    /// `name` is what messages call the file.
    pub fn from_bytes(content: &[u8], name: impl Display) -> Result<Self> {
        let mut parts = content.splitn(2, |&byte| byte == b'\n');
        let header = parts.next().and_then(header).ok_or_else(|| refusal(&name, "is not a weights file"))?;
        if header.format > FORMAT {
            let fault = format!("has format {}, which is newer than {FORMAT}", header.format);
            return Err(refusal(&name, &fault).help("upgrade draughtslab"));
        }
        let parameters = Parameters::from_bytes(parts.next().unwrap_or_default(), header.network_rows);
        let weights = Self::sealed(header.variant, header.rules, header.switches, parameters);
        if weights.digest == header.digest { Ok(weights) } else { Err(refusal(&name, "is damaged")) }
    }

    pub fn load(path: &FilePath) -> Result<Self> {
        let content = path.read(MAX_BYTES).map_err(|cause| refusal(path, &format!("cannot be read: {cause}")))?;
        Self::from_bytes(&content, path)
    }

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

fn header(line: &[u8]) -> Option<Header> {
    serde_json::from_slice::<Header>(line).ok().filter(|header| header.kind == KIND)
}

fn refusal(name: &impl Display, fault: &str) -> Error {
    Error::input(format!("{name} {fault}")).help(
        "`draughtslab train VARIANT --out FILE` makes a weights file, and in seconds with --from shipped --games 2800",
    )
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_with_fewer_pieces_starts_with_the_weights_of_that_later_phase() {
        let rows = (0..=2 * STAGES as i16).map(|row| [row; HIDDEN]).collect();
        let whole = Parameters { table: [[400, 0], [0, 80]].into(), rows };
        assert_eq!(whole.starting_at(PHASES), whole);
        let half = whole.starting_at(PHASES / 2);
        assert_eq!(*half.table, [[200, 0], [40, 80]]);
        assert_eq!(half.rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [0, 1, 2, 1, 2, 3, 4, 3, 4]);
    }
}
