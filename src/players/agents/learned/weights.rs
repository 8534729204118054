//! A weights file: one line of JSON, then little-endian 16-bit integers: each feature's two weights and,
//! from format 2, the rows of the network.

use std::fmt::Display;
use std::sync::Arc;

use serde::Deserialize;

use super::layout::Layout;
use super::network::{HIDDEN, Network};
use crate::game::board::Word;
use crate::game::rules::{Rules, spelt_out};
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
}

fn header(line: &[u8]) -> Option<Header> {
    serde_json::from_slice::<Header>(line).ok().filter(|header| header.kind == KIND)
}

fn refusal(name: &impl Display, fault: &str) -> Error {
    Error::input(format!("{name} {fault}")).help("`draughtslab train VARIANT --out FILE` makes a weights file")
}
