//! A weights file: one line of JSON, then each feature's two weights as little-endian 16-bit integers.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::Replacement;
use crate::rng::Seed;

const KIND: &str = "draughtslab weights";
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 26;

#[derive(Serialize, Deserialize)]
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

    pub fn save(&self, path: &Path) -> Result<()> {
        let header = Header {
            kind: KIND.into(),
            format: FORMAT,
            variant: self.variant.clone(),
            rules: self.rules,
            digest: self.digest,
        };
        let header = serde_json::to_vec(&header).map_err(|cause| Error::io("write", path, cause))?;
        let mut file = Replacement::create_shared(path)?;
        file.append(&[header, b"\n".to_vec(), bytes(&self.table)].concat())?;
        file.commit_durably()
    }

    pub fn load(path: &Path) -> Result<Self> {
        let refuse = |fault: String| {
            Error::input(format!("{} {fault}", path.display()))
                .help("`draughtslab train VARIANT --out FILE` makes a weights file")
        };
        let mut content = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut content))
            .map_err(|cause| refuse(format!("cannot be read: {cause}")))?;
        let mut parts = content.splitn(2, |&byte| byte == b'\n');
        let header = parts
            .next()
            .and_then(|line| serde_json::from_slice::<Header>(line).ok())
            .filter(|header| header.kind == KIND);
        let header = header.ok_or_else(|| refuse("is not a weights file".into()))?;
        if header.format > FORMAT {
            return Err(refuse(format!("has format {}, which is newer than {FORMAT}", header.format))
                .help("upgrade draughtslab"));
        }
        let pair = |&[a, b, c, d]: &[u8; 4]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])];
        let weights = Self::new(
            &header.variant,
            header.rules,
            parts.next().unwrap_or_default().as_chunks().0.iter().map(pair).collect(),
        );
        if weights.digest == header.digest { Ok(weights) } else { Err(refuse("is damaged".into())) }
    }
}
