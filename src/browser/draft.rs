//! Rules as the page holds them: a built-in, and the answers that differ from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::config::builtin::VARIANTS;
use crate::game::config::comments::{Comments, comments};
use crate::game::config::{Source, Variant};
use crate::game::rules::Switch;
use crate::report::sheet::sheet;
use crate::report::variant_file::{explanation, file_extending};
use crate::support::error::{Error, Result};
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
    /// These three come from a file that was loaded, and go into the one that is saved.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    source: String,
    #[serde(default, skip_serializing_if = "Comments::is_empty")]
    comments: Comments,
}

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    bytes: Vec<u8>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Loaded {
    Rules(Draft),
    /// The path of a file that the last one extends.
    Needs(String),
}

impl Draft {
    /// `variant`, as changes to `parent` if that is a built-in.
    pub fn of(variant: &Variant, parent: Option<Variant>) -> Result<Self> {
        let base = parent.map_or_else(|| Variant::built_in("international"), Ok)?;
        let changes = variant
            .changes_from(&base)
            .into_iter()
            .map(|switch| (switch.key.into(), (switch.value)(&variant.rules).to_string()));
        let own = |text: fn(&Variant) -> &String| {
            Some(text(variant).clone()).filter(|own| own != text(&base)).unwrap_or_default()
        };
        Ok(Self {
            name: own(|variant| &variant.name),
            description: own(|variant| &variant.description),
            source: own(|variant| &variant.source),
            changes: changes.collect(),
            assumed: variant.assumed_beyond(&base),
            comments: Comments::new(),
            base: base.id.clone(),
        })
    }

    /// The rules that a recorded game declares. Its tags do not say what is assumed, so the built-in of that name does.
    pub fn of_record(variant: &Variant) -> Result<Self> {
        match Variant::built_in(&variant.id) {
            Ok(base) => Self::of(&variant.clone().with_assumptions_of(&base), Some(base)),
            Err(_) => Self::of(variant, None),
        }
    }

    /// Reads a variant file, which the files that it extends follow in order.
    pub fn load(files: &[Upload]) -> Result<Loaded> {
        let read = |file: &Upload| {
            let stem = FilePath::default().join(&file.name).stem();
            Ok((stem, Source::from_bytes(&file.name, &file.bytes)?))
        };
        let (files, nowhere) = (files.iter().map(read).collect::<Result<Vec<_>>>()?, &FilePath::default());
        let ((id, eldest), heirs) = files.split_last().ok_or_else(|| Error::input("there is no file"))?;
        if let Some(path) = Variant::reference_in(eldest)?.filter(|path| !nowhere.join(path).is_bare_name()) {
            return Ok(Loaded::Needs(path));
        }
        let eldest_rules = Variant::from_text(id, eldest.content(), nowhere)?;
        let variant = heirs.iter().try_rfold(eldest_rules, |parent, (id, source)| parent.extended_by(id, source))?;
        let mut draft = Self::of(&variant, Variant::parent_in(eldest, nowhere)?)?;
        for (key, lines) in
            files.iter().map(|(_, source)| comments(source)).collect::<Result<Vec<_>>>()?.into_iter().flatten()
        {
            // Saving explains each switch afresh.
            let explained = Switch::find(&key).map(|switch| explanation(switch, &variant)).unwrap_or_default();
            let own = lines.strip_prefix(&explained[..]).unwrap_or(&lines);
            if !own.is_empty() {
                draft.comments.entry(key).or_default().extend_from_slice(own);
            }
        }
        Ok(Loaded::Rules(draft))
    }

    /// Whether it is its built-in and nothing more.
    pub fn is_built_in(&self) -> bool {
        self.changes.is_empty() && self.assumed.is_empty() && self.name.trim().is_empty()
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
        if self.is_built_in() {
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
            description: self.description.clone(),
            source: self.source.clone(),
            ..base.with_overrides(&self.overrides())?.assuming(&self.assumed)?
        })
    }

    pub fn file(&self) -> Result<String> {
        let variant = Variant { description: self.description.clone(), source: self.source.clone(), ..self.variant()? };
        Ok(file_extending(&self.base()?, &variant, &self.comments))
    }

    pub fn sheet(&self) -> Result<String> {
        let (variant, base) = (self.variant()?, self.base()?);
        let parent = if variant == base { Variant::parent_of(&self.base, &FilePath::default())? } else { Some(base) };
        Ok(sheet(&variant, parent.as_ref()))
    }
}
