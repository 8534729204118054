//! Loads a variant through its chain of `extends` and any overrides.

use std::path::PathBuf;
use std::sync::Arc;

use super::builtin::VARIANTS;
use super::document::{Document, with_suggestion};
use super::item::{Item, Table};
use super::source::Source;
use super::variant::{FORMAT, Variant};
use super::{assumed, switch};
use crate::game::notation::fen;
use crate::game::rules::{Contradiction, Rules, SWITCHES, Switch, Switches};
use crate::support::error::{Error, Location, Result};
use crate::support::filesystem::FilePath;
use crate::support::text::{canonical, closest, listed};

const MAX_EXTENDS_DEPTH: usize = 32;
const HEADER_KEYS: [&str; 6] = ["format", "name", "description", "source", "extends", "assumed"];

impl Variant {
    pub(crate) fn built_in(id: &str) -> Result<Self> {
        Self::resolve(id, &FilePath::default(), &[])
    }

    pub(crate) fn built_ins() -> impl Iterator<Item = Self> {
        VARIANTS.ids().into_iter().filter_map(|id| Self::built_in(id).ok())
    }

    /// Reads the text of a variant file, whose paths start from `folder`.
    pub(crate) fn from_text(id: &str, text: &str, folder: &FilePath) -> Result<Self> {
        let mut draft = Draft::new(id);
        draft.apply_file(&Source::text(id, text), folder, &mut Vec::new())?;
        draft.finish()
    }

    /// Loads `reference`, a path from `folder` or the id of a built-in, then applies `KEY=VALUE` overrides.
    pub(crate) fn resolve(reference: &str, folder: &FilePath, overrides: &[String]) -> Result<Self> {
        Found::locate(reference, folder, &[])?.load(overrides)
    }

    /// The game that `reference` extends, if it extends one.
    pub(crate) fn parent_of(reference: &str, folder: &FilePath) -> Result<Option<Self>> {
        let found = Found::locate(reference, folder, &[])?;
        Self::parent_after(&found.source, &found.folder, &[found.identity])
    }

    /// The same for the variant file `source`, whose paths start from `folder`.
    pub(crate) fn parent_in(source: &Source, folder: &FilePath) -> Result<Option<Self>> {
        Self::parent_after(source, folder, &[])
    }

    /// What the variant file `source` extends, as it is written there.
    pub(crate) fn reference_in(source: &Source) -> Result<Option<String>> {
        Document::read(source, |table| table.read("extends", |item| item.text().map(str::to_owned)))
    }

    /// Reads the variant file `source` on top of these rules, which stand for whatever it extends.
    pub(crate) fn extended_by(&self, id: &str, source: &Source) -> Result<Self> {
        Document::read(source, |table| {
            let mut draft = Draft { id: id.to_owned(), ..self.draft_with(&[])? };
            check_format(table)?;
            draft.apply_table(table, &[])?;
            draft.finish()
        })
    }

    fn parent_after(source: &Source, folder: &FilePath, lineage: &[PathBuf]) -> Result<Option<Self>> {
        Document::read(source, |table| {
            table.read("extends", |item| Found::locate(item.text()?, folder, lineage)?.load(&[]))
        })
    }

    pub(crate) fn with_overrides(&self, overrides: &[String]) -> Result<Self> {
        let Self { rules, assumed, .. } = self.draft_with(overrides)?.finish()?;
        Ok(Self { rules, assumed, ..self.clone() })
    }

    /// The switches after `overrides`, not checked against each other.
    pub(crate) fn switches_with(&self, overrides: &[String]) -> Result<Switches> {
        self.draft_with(overrides).map(|draft| draft.switches)
    }

    fn draft_with(&self, overrides: &[String]) -> Result<Draft> {
        let (switches, assumed) = (self.rules.switches().clone(), self.assumed.clone());
        let mut draft = Draft { switches, assumed, ..Draft::new(&self.id) };
        draft.apply_overrides(overrides).map(|()| draft)
    }

    /// Reads what `spelt_out` wrote.
    pub(crate) fn from_spelt_out(id: &str, text: &str) -> Result<Self> {
        Self::from_switches(id, Switches::baseline())?
            .with_overrides(&text.split(';').map(str::to_owned).collect::<Vec<_>>())
    }

    pub(crate) fn from_switches(id: &str, switches: Switches) -> Result<Self> {
        Draft { switches, ..Draft::new(id) }.finish()
    }

    /// Reads a table that holds an `id` and the keys of a variant file.
    pub(crate) fn from_table(table: &Table, folder: &FilePath) -> Result<Self> {
        let mut draft = Draft::new(table.require("id", "id = \"mine\"")?.text()?);
        draft.apply_ancestors(table, folder, &mut Vec::new())?;
        draft.apply_table(table, &["id"])?;
        draft.finish()
    }
}

/// Refuses a file written for a later release.
pub fn check_format(table: &Table) -> Result<()> {
    match table.get("format") {
        Some(item) if item.integer(1..=u32::MAX)? > FORMAT => {
            Err(item.error(format!("this file's format is newer than format {FORMAT}")).help("upgrade draughtslab"))
        }
        _ => Ok(()),
    }
}

/// A variant file, built in or on disk.
struct Found {
    id: String,
    source: Source,
    folder: FilePath,
    /// The same for every spelling of the same file, so that a cycle shows.
    identity: PathBuf,
}

impl Found {
    fn load(&self, overrides: &[String]) -> Result<Variant> {
        let mut draft = Draft::new(&self.id);
        draft.apply_file(&self.source, &self.folder, &mut vec![self.identity.clone()])?;
        draft.apply_overrides(overrides)?;
        draft.finish()
    }

    /// A file called `reference` comes before a built-in of that name. The exception is a file that is in
    /// `lineage`, the chain being loaded, so that a file called `russian` can extend the built-in `russian`.
    fn locate(reference: &str, folder: &FilePath, lineage: &[PathBuf]) -> Result<Self> {
        let path = folder.join(reference);
        let is_file = path.is_file() && !lineage.contains(&path.identity());
        if let Some((id, text)) = VARIANTS.find(reference).filter(|_| !is_file) {
            let source = Source::text(format!("built-in {id}"), text);
            return Ok(Self { id: id.to_owned(), source, folder: FilePath::default(), identity: id.into() });
        }
        if path.is_bare_name() {
            let described = VARIANTS.described_as(reference);
            let help = match closest(reference, &VARIANTS.ids()) {
                _ if folder.join(format!("{reference}.toml")).exists() => format!("did you mean `{reference}.toml`?"),
                Some(id) => format!("did you mean `{id}`?"),
                None if (1..=5).contains(&described.len()) => {
                    format!("did you mean {}?", listed(described.iter().map(|id| format!("`{id}`")), "or"))
                }
                None => "`draughtslab variants` lists the built-ins; a file is named by its path".into(),
            };
            return Err(Error::input(format!("`{reference}` is neither a built-in variant nor a file")).help(help));
        }
        Ok(Self { source: Source::read(&path)?, id: path.stem(), folder: path.folder(), identity: path.identity() })
    }
}

/// Switches as set so far, not yet checked against each other.
#[derive(Clone, Default)]
struct Draft {
    id: String,
    name: String,
    description: String,
    source: String,
    assumed: Vec<String>,
    switches: Switches,
    /// Where keys were set, oldest first.
    settings: Vec<(&'static str, Location)>,
}

impl Draft {
    fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    /// Applies a file's ancestors, then the file. `lineage` holds the files that led here.
    fn apply_file(&mut self, source: &Source, folder: &FilePath, lineage: &mut Vec<PathBuf>) -> Result<()> {
        let descendants = lineage.clone();
        let applied = Document::parse(source).and_then(|document| self.apply_root(&document.root()?, folder, lineage));
        let accepts = |table: &Table| {
            let mut trial = Self::new(&self.id);
            trial.apply_root(table, folder, &mut descendants.clone())?;
            trial.finish().map(drop)
        };
        applied.map_err(|error| with_suggestion(source, error, accepts))
    }

    fn apply_root(&mut self, table: &Table, folder: &FilePath, lineage: &mut Vec<PathBuf>) -> Result<()> {
        self.apply_ancestors(table, folder, lineage)?;
        self.apply_table(table, &[])
    }

    fn apply_ancestors(&mut self, table: &Table, folder: &FilePath, lineage: &mut Vec<PathBuf>) -> Result<()> {
        check_format(table)?;
        if let Some(item) = table.get("extends") {
            let parent = Found::locate(item.text()?, folder, lineage).map_err(|error| error.at(item.location()))?;
            let repeats = lineage.contains(&parent.identity);
            lineage.push(parent.identity.clone());
            if repeats {
                let names: Vec<_> =
                    lineage.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
                let message = format!("`extends` goes round in a cycle: {}", names.join(" → "));
                return Err(item.error(message).help("make one of these files extend a built-in variant"));
            }
            if lineage.len() > MAX_EXTENDS_DEPTH {
                let message = format!("`extends` goes deeper than the limit of {MAX_EXTENDS_DEPTH} files");
                return Err(item.error(message).help("`draughtslab show FILE --toml` flattens a chain into one file"));
            }
            self.apply_file(&parent.source, &parent.folder, lineage)?;
        }
        Ok(())
    }

    fn apply_table(&mut self, table: &Table, also_known: &[&str]) -> Result<()> {
        for (text, key) in
            [(&mut self.name, "name"), (&mut self.description, "description"), (&mut self.source, "source")]
        {
            *text = table.read(key, Item::text)?.unwrap_or_default().to_owned();
        }
        for (name, item) in
            table.entries().filter(|(name, _)| !HEADER_KEYS.contains(name) && !also_known.contains(name))
        {
            if item.is_table() {
                item.table()?.entries().try_for_each(|(leaf, item)| self.apply(&format!("{name}.{leaf}"), item))?;
            } else if let Some(meant) =
                closest(name, &HEADER_KEYS).filter(|_| SWITCHES.iter().all(|switch| switch.parts().1 != name))
            {
                return Err(item.error(format!("unknown key `{name}`")).help(format!("did you mean `{meant}`?")));
            } else {
                self.apply(name, item)?;
            }
        }
        // This comes last, so that a file can assume a value that it sets itself.
        let listed = table.read("assumed", assumed::read)?.unwrap_or_default();
        self.assumed = assumed::union(&self.assumed, &listed);
        Ok(())
    }

    fn apply(&mut self, key: &str, item: &Item) -> Result<()> {
        let switch = Switch::find(key).map_err(|error| {
            let error = error.at(item.location());
            match HEADER_KEYS.iter().find(|header| key.ends_with(&format!(".{header}"))) {
                Some(header) => error.help(format!("move `{header}` to the top of the file, above the first [table]")),
                None => error,
            }
        })?;
        (switch.set)(&mut self.switches, switch::read(&item.renamed(key), &switch.domain)?);
        self.assumed.retain(|assumed| assumed != switch.key);
        self.settings.push((switch.key, item.location()));
        Ok(())
    }

    fn apply_overrides(&mut self, overrides: &[String]) -> Result<()> {
        for (index, assignment) in overrides.iter().enumerate() {
            let (key, source) = parse_override(assignment)?;
            let applied = self.apply_override(key, &source);
            let accepts = |table: &Table| {
                let mut trial = self.clone();
                trial.apply(key, table.require("value", "a value")?)?;
                for later in &overrides[index + 1..] {
                    let (key, source) = parse_override(later)?;
                    trial.apply_override(key, &source)?;
                }
                trial.finish().map(drop)
            };
            applied.map_err(|error| with_suggestion(&source, error, accepts))?;
        }
        Ok(())
    }

    fn apply_override(&mut self, key: &str, source: &Source) -> Result<()> {
        self.apply(key, Document::parse(source)?.root()?.require("value", "a value")?)
    }

    fn finish(self) -> Result<Variant> {
        let blame = |keys: &[&str], error: Error| match self.settings.iter().rfind(|(key, _)| keys.contains(key)) {
            Some((_, location)) => error.at(location.clone()),
            None => error,
        };
        let start = (self.switches.board.start.as_ref())
            .map(|text| fen::parse_on(&self.switches.geometry(), text, self.switches.board.first))
            .transpose()
            .map_err(|error| blame(&["board.start"], error))?;
        let rules =
            Rules::new(self.switches.clone(), start).map_err(|Contradiction { keys, error }| blame(keys, error))?;
        let Self { id, name, description, source, assumed, .. } = self;
        let name = if name.is_empty() { id.clone() } else { name };
        Ok(Variant { id, name, description, source, assumed, rules: Arc::new(rules) })
    }
}

/// The key of `KEY=VALUE`, and its value to be read.
fn parse_override(assignment: &str) -> Result<(&str, Source)> {
    let Some((key, value)) = assignment.split_once('=') else {
        return Err(Error::input(format!("`{assignment}` is not KEY=VALUE")).help("write it as --set board.size=8"));
    };
    Ok((key.trim(), Source::of_override(assignment, key.trim(), &as_toml(value.trim()))))
}

/// A command-line value as TOML: the shell has eaten its quotes, so bare words are text.
fn as_toml(value: &str) -> String {
    if value.parse::<toml::Value>().is_ok() {
        return value.to_owned();
    }
    match value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(items) if !items.contains(['[', '{']) => {
            format!("[{}]", items.split(',').map(|item| as_toml(item.trim())).collect::<Vec<_>>().join(", "))
        }
        _ if matches!(canonical(value).as_str(), "true" | "false") => canonical(value),
        _ => toml::Value::from(value).to_string(),
    }
}
