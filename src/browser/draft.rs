//! Rules as the page holds them: a built-in, and the answers that differ from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::config::builtin::VARIANTS;
use crate::game::config::{Source, Variant};
use crate::report::sheet::sheet;
use crate::report::variant_file::file_extending;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;

#[derive(Clone, Deserialize, Serialize)]
pub struct Draft {
    /// Empty for the usual name.
    pub name: String,
    pub base: String,
    /// By key, a value in TOML.
    pub changes: BTreeMap<String, String>,
    /// The keys of the switches that are assumed, beyond those that `base` hands down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
}

impl Draft {
    /// `variant`, as changes to `parent` if that is a built-in.
    pub fn of(variant: &Variant, parent: Option<Variant>) -> Result<Self> {
        let base = parent.map_or_else(|| Variant::built_in("international"), Ok)?;
        let changes = variant
            .changes_from(&base)
            .into_iter()
            .map(|switch| (switch.key.into(), (switch.value)(&variant.rules).to_string()));
        let name = if variant.name == base.name { String::new() } else { variant.name.clone() };
        Ok(Self { name, changes: changes.collect(), assumed: variant.assumed_beyond(&base), base: base.id })
    }

    /// The rules that a recorded game declares. Its tags do not say what is assumed, so the built-in of that name does.
    pub fn of_record(variant: &Variant) -> Result<Self> {
        match Variant::built_in(&variant.id) {
            Ok(base) => Self::of(&variant.clone().with_assumptions_of(&base), Some(base)),
            Err(_) => Self::of(variant, None),
        }
    }

    /// Reads a variant file.
    pub fn load(name: &str, bytes: &[u8]) -> Result<Self> {
        let (source, nowhere) = (Source::from_bytes(name, bytes)?, &FilePath::default());
        Self::of(&Variant::from_text(name, source.content(), nowhere)?, Variant::parent_in(&source, nowhere)?)
    }

    pub fn base(&self) -> Result<Variant> {
        Variant::built_in(&self.base)
    }

    pub fn overrides(&self) -> Vec<String> {
        self.changes.iter().map(|(key, value)| format!("{key}={value}")).collect()
    }

    /// Its id is the stem of its file.
    pub fn variant(&self) -> Result<Variant> {
        let base = self.base()?;
        if self.changes.is_empty() && self.assumed.is_empty() && self.name.trim().is_empty() {
            return Ok(base);
        }
        let name = match self.name.trim() {
            "" => format!("{}, with house rules", base.name),
            name => name.to_owned(),
        };
        let words = self.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem =
            words.take(6).map(|word| word.to_lowercase().chars().take(20).collect()).collect::<Vec<String>>().join("-");
        let id = match VARIANTS.find(&stem) {
            _ if stem.is_empty() => "my-rules".into(),
            Some(_) => format!("my-{stem}"),
            None => stem,
        };
        Ok(Variant {
            id,
            name,
            description: String::new(),
            source: String::new(),
            ..base.with_overrides(&self.overrides())?.assuming(&self.assumed)?
        })
    }

    pub fn file(&self) -> Result<String> {
        let variant = self.variant()?;
        Ok(file_extending(&self.base()?, &variant.name, &[], &variant))
    }

    pub fn sheet(&self) -> Result<String> {
        let (variant, base) = (self.variant()?, self.base()?);
        let parent = if variant == base { Variant::parent_of(&self.base, &FilePath::default())? } else { Some(base) };
        Ok(sheet(&variant, parent.as_ref()))
    }
}
