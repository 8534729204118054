//! Variants as a program loads and changes them.

use super::host::here;
use crate::game::config::Variant;
use crate::support::error::Result;

impl Variant {
    /// Loads a built-in variant by its id, or a variant file by its path.
    pub fn load(id_or_path: &str) -> Result<Self> {
        Self::resolve(id_or_path, &here(), &[])
    }

    /// Reads the text of a variant file. A path in `extends` is taken from the current directory.
    pub fn from_toml(id: &str, text: &str) -> Result<Self> {
        Self::from_text(id, text, &here())
    }

    /// This variant with one switch changed. `value` is TOML, and text needs no quotes.
    pub fn set(&self, key: &str, value: &str) -> Result<Self> {
        self.with_overrides(&[format!("{key}={value}")])
    }
}
