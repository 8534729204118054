//! `run.toml`: the plan of a run, and the seal that ties it to its games.

use std::collections::BTreeMap;
use std::path::Path;

use crate::game::config::{Document, FORMAT, Item, Source, Variant};
use crate::host::disk;
use crate::host::engines::program_digest;
use crate::lab::plan::Setting;
use crate::lab::plan::{Length, Plan, Shard};
use crate::players::agents::{AGENTS_VERSION, Strategy};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

pub const MANIFEST: &str = "run.toml";
pub const FIRST_LINE: &str = "# The plan of this run, written by draughtslab.";
/// The keys that are not part of the plan as it began.
const OWN_KEYS: [&str; 8] =
    ["format", "agents_version", "fingerprint", "amendments_seal", "shard", "programs", AMENDMENTS, QUICK_OPENINGS];
/// A key of format 2, which is part of its seal.
const QUICK_OPENINGS: &str = "quick_openings";
const AMENDMENTS: &str = "amendments";
/// A plan may hold a book of openings, so it can be larger than a file that people write.
const MAX_BYTES: u64 = 1 << 28;

#[derive(Clone, Debug)]
pub struct Manifest {
    pub plan: Plan,
    pub shard: Option<Shard>,
    pub(super) agents_version: u32,
    /// Stands for the plan, its length apart, in the checksum of every game.
    pub(super) fingerprint: u64,
    /// The plan as the release that began the run wrote it, which is what the fingerprint covers.
    written: toml::Table,
    /// By agent, a digest of an outside engine's program when the run began.
    programs: BTreeMap<String, u64>,
    /// Whether what the plan has gained since it began is as the run wrote it.
    are_amendments_intact: bool,
    has_quick_openings: bool,
}

fn programs_of(plan: &Plan) -> BTreeMap<String, u64> {
    let programs = plan.agents.iter().filter_map(|agent| match &agent.strategy {
        Strategy::Outside(outside) => Some((agent.name.clone(), program_digest(outside)?)),
        _ => None,
    });
    programs.collect()
}

/// Amendments and quick openings say which game has which number, so they are sealed too. Nothing if there are neither.
fn seal_of_amendments(fingerprint: u64, amendments: &toml::Table, has_quick_openings: bool) -> Option<u64> {
    let sealed = format!("{}{amendments}", if has_quick_openings { QUICK_OPENINGS } else { "" });
    (!sealed.is_empty()).then(|| Seed(fingerprint).named(&sealed).0 >> 1)
}

fn with_length(mut plan: toml::Table, length: Length) -> toml::Table {
    let (key, count) = match length {
        Length::Pairs(pairs) => ("games", 2 * pairs),
        Length::Series { count, .. } => ("series", count),
    };
    plan.insert(key.into(), (count as i64).into());
    plan
}

impl Manifest {
    pub(super) fn new(plan: Plan, shard: Option<Shard>) -> Self {
        let mut manifest = Self {
            agents_version: AGENTS_VERSION,
            fingerprint: 0,
            written: plan.to_table(),
            programs: programs_of(&plan),
            are_amendments_intact: true,
            has_quick_openings: false,
            plan,
            shard,
        };
        manifest.fingerprint = manifest.seal();
        manifest
    }

    fn seal(&self) -> u64 {
        let timeless = with_length(self.written.clone(), self.plan.length.with_rounds(1));
        Seed(self.agents_version.into()).named(&timeless.to_string()).0 >> 1
    }

    /// Reads the manifest of `folder`, which [`Self::check_seal`] has yet to vouch for.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        if !folder.join(MANIFEST).exists() {
            let error = Error::input(format!("{} holds no run: it has no {MANIFEST}", folder.display()));
            return Err(error.help("name a folder that `draughtslab run` wrote"));
        }
        let source = Source::read_up_to(&disk::at(folder.join(MANIFEST)), MAX_BYTES)?;
        let document = Document::parse(&source)?;
        let table = document.root()?;
        let number = |item: &Item| item.integer(0..=Plan::MAX_SEED);
        let required = |key| number(table.require(key, "the line that the run wrote")?);
        let programs =
            |item: &Item| item.table()?.entries().map(|(name, item)| Ok((name.into(), number(item)?))).collect();
        let mut written: toml::Table = source.content().parse().map_err(|_| table.error("this is not valid TOML"))?;
        let amendments = written.get(AMENDMENTS).and_then(toml::Value::as_table).cloned().unwrap_or_default();
        written.retain(|key, _| !OWN_KEYS.contains(&key));
        let (fingerprint, folder) = (required("fingerprint")?, &disk::at(folder));
        let mut plan =
            Plan::read(&table, Setting { id: "run", folder, overrides: &[], guests: &[], also_known: &OWN_KEYS })?;
        if let Some(item) = table.get(AMENDMENTS) {
            plan = plan.read_amendments(&item.table()?, folder)?;
        }
        let is_quick = table.read(QUICK_OPENINGS, Item::flag)? == Some(true);
        Ok(Self {
            has_quick_openings: is_quick,
            agents_version: required("agents_version")? as u32,
            fingerprint,
            plan,
            are_amendments_intact: table.read("amendments_seal", number)?
                == seal_of_amendments(fingerprint, &amendments, is_quick),
            shard: table.read("shard", |item| item.text()?.parse().map_err(|message: String| item.error(message)))?,
            programs: table.read("programs", programs)?.unwrap_or_default(),
            written,
        })
    }

    /// Refuses a plan that is no longer the one under which the games were played.
    pub(super) fn check_seal(&self, folder: &Path) -> Result<()> {
        if self.seal() == self.fingerprint && self.are_amendments_intact {
            return Ok(());
        }
        let message =
            format!("{} has been edited, so it no longer describes its games", folder.join(MANIFEST).display());
        Err(Error::input(message).help("undo the edit; to play another plan, edit your own file and use a new --out"))
    }

    pub(super) fn text(&self) -> String {
        let shard = self.shard.map(|shard| format!("shard = \"{shard}\"\n")).unwrap_or_default();
        let is_quick = self.has_quick_openings;
        let quick = if is_quick { format!("{QUICK_OPENINGS} = true\n") } else { String::new() };
        let programs: toml::Table =
            self.programs.iter().map(|(name, &digest)| (name.clone(), (digest as i64).into())).collect();
        let programs = if programs.is_empty() { String::new() } else { format!("\n[programs]\n{programs}") };
        let Self { agents_version, fingerprint, .. } = self;
        let amendments = self.plan.amendments();
        let seal = seal_of_amendments(*fingerprint, &amendments, is_quick);
        let seal = seal.map(|seal| format!("amendments_seal = {seal}\n")).unwrap_or_default();
        let amendments = match amendments.is_empty() {
            true => String::new(),
            false => format!("\n{}", toml::Table::from_iter([(AMENDMENTS.into(), amendments.into())])),
        };
        format!(
            "{FIRST_LINE} The reports are made from it and games.jsonl.\n\
             format = {FORMAT}\nagents_version = {agents_version}\nfingerprint = {fingerprint}\n{seal}{shard}{quick}{}{amendments}{programs}",
            with_length(self.written.clone(), self.plan.length)
        )
    }

    /// Makes this the continuation of `stored`, with which it has no mismatch.
    pub(super) fn continue_from(&mut self, stored: Self) {
        (self.fingerprint, self.written) = (stored.fingerprint, stored.written);
        self.programs.extend(stored.programs);
    }

    /// Takes on `plan`, which has the same games as before and more after them.
    pub(super) fn extend(&mut self, plan: Plan) {
        if plan.agents.len() > self.plan.agents.len() {
            for (name, digest) in programs_of(&plan) {
                self.programs.entry(name).or_insert(digest);
            }
        }
        self.plan = plan;
    }

    /// Refuses to pool the games of two versions of an outside engine. `place` has the other one's.
    pub(super) fn check_programs(&self, other: &Self, place: &Path) -> Result<()> {
        let differs =
            |(name, digest): &(&String, &u64)| other.programs.get(*name).is_some_and(|other| other != *digest);
        let Some((name, _)) = self.programs.iter().find(differs) else { return Ok(()) };
        let message = format!(
            "{} holds games of another version of {name}: its program, or a file that its command names, has changed",
            place.display()
        );
        Err(Error::input(message).help(
            "put that version back to go on. To test the new one, enter it under another name (a new `name` in a tournament, \
             with another --out, or a renamed player file in a comparison), or replace the run with --force",
        ))
    }

    /// Why `other` is not a share of the same run, if it is not.
    pub(super) fn mismatch_as_share(&self, other: &Self) -> Option<String> {
        let is_as_long = self.plan.length == other.plan.length && self.plan.amendments() == other.plan.amendments();
        let length = (!is_as_long).then(|| "it has another number of games, other players or another pace".into());
        let openings =
            (self.has_quick_openings != other.has_quick_openings).then(|| format!("it differs in `{QUICK_OPENINGS}`"));
        self.mismatch(other)
            .or(length)
            .or(openings)
            .or((self.fingerprint != other.fingerprint).then(|| "it was begun by another release".into()))
    }

    /// How the `wanted` run differs from this stored one in more than its length, amendments and shard, if it does.
    pub(super) fn mismatch(&self, wanted: &Self) -> Option<String> {
        if self.agents_version != wanted.agents_version {
            return Some("its games were played by another version of the agents, so it cannot go on, though `report` still reads it".into());
        }
        let is_same = |(stored, wanted): (&Variant, &Variant)| {
            stored.id == wanted.id && wanted.rules.fingerprint == stored.rules.fingerprint
        };
        let (ours, theirs) = (&self.plan.variants, &wanted.plan.variants);
        if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(is_same) {
            return Some("it differs in `variants`".into());
        }
        let [ours, theirs] = [self, wanted].map(|run| {
            Plan { length: run.plan.length.with_rounds(1), variants: Vec::new(), ..run.plan.clone() }.to_table()
        });
        let key = ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key))?;
        Some(format!("it differs in `{key}`"))
    }
}
