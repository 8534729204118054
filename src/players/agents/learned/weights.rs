//! A weights file: one line of JSON, then each feature's two weights as little-endian 16-bit integers.

use std::fmt::Display;
use std::sync::Arc;

use serde::Deserialize;

use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::rng::Seed;

const KIND: &str = "draughtslab weights";
const FORMAT: u32 = 1;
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// The id of the variant that they were trained for, to name it in messages.
    pub variant: String,
    /// The fingerprint of its rules.
    pub rules: u64,
    /// Tells these weights from any others.
    pub digest: u64,
    pub table: Arc<[[i16; 2]]>,
}

fn bytes(table: &[[i16; 2]]) -> Vec<u8> {
    table.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()).collect()
}

impl Weights {
    pub fn new(variant: &str, rules: u64, table: Arc<[[i16; 2]]>) -> Self {
        Self { variant: variant.to_owned(), rules, digest: Seed(rules).with_bytes(&bytes(&table)).0 >> 1, table }
    }

    /// Stands for the weights of a stored run, which needs only to tell them from others.
    pub fn placeholder(digest: u64) -> Self {
        Self { variant: String::new(), rules: 0, digest, table: Arc::new([]) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let header = serde_json::json!({
            "kind": KIND, "format": FORMAT, "variant": self.variant, "rules": self.rules, "digest": self.digest,
        });
        [format!("{header}\n").into_bytes(), bytes(&self.table)].concat()
    }

    /// Whether a file that starts with `line` is a weights file, whole or not.
    #[cfg(feature = "cli")]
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
        let pair = |&[a, b, c, d]: &[u8; 4]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])];
        let table = parts.next().unwrap_or_default().as_chunks().0.iter().map(pair).collect();
        let weights = Self::new(&header.variant, header.rules, table);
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
