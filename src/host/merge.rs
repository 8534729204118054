//! Joins the shares of a run into one folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::manifest::Manifest;
use crate::lab::plan::{Plan, Shard};
use crate::lab::record::{Record, Stored};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::{counted, grouped, listed};

/// How many missing shards a message names.
const MAX_NAMED: usize = 100;

/// Copies the games of `sources` into `out`. Nothing is written unless they make up the whole run.
pub fn merge(sources: &[PathBuf], out: &Path, overwrite: bool, cancel: &Cancel) -> Result<Folder> {
    if sources.iter().any(|source| same_file::is_same_file(source, out).unwrap_or(false)) {
        return Err(Error::input(format!("{} is both a share and the result", out.display()))
            .help("choose a new folder with --out"));
    }
    let (manifest, plan) = survey(sources, cancel)?;
    // An older sweep keeps its fresh games apart from its plan, so they are not copied.
    let is_older = manifest.older_text.is_some();
    let is_copied = |record: &&Record| !is_older || plan.is_listed(plan.pairing_of(record.game));
    let continued = |stored: Plan, merged: Plan| match stored.batches.starts_with(&merged.batches) {
        true => Ok(stored),
        false => {
            Err(Error::input(format!("{} holds a run with other games", out.display())).help("choose another --out"))
        }
    };
    let manifest = Manifest { shard: None, ..manifest };
    let mut merged = Folder::take(out, manifest, plan.clone(), overwrite, continued, cancel)?;
    merged.files.save(&merged.run.plan)?;
    for source in sources {
        Folder::open(source, cancel)?.run.store.read(&mut |records| {
            records.iter().filter(is_copied).try_for_each(|record| match merged.run.store.get(record.game) {
                None => merged.run.store.add(record.clone()),
                Some(stored) if stored == Stored::of(record) => Ok(()),
                Some(_) => Err(conflict(record.game, source, out)),
            })
        })?;
    }
    merged.run.store.flush()?;
    drop(merged);
    Folder::open(out, cancel)
}

fn conflict(game: u64, a: &Path, b: &Path) -> Error {
    let message = format!("game {game} conflicts: it is not the same in {} and {}", a.display(), b.display());
    Error::input(message)
        .help("games under a time limit differ each time they are played, so give one folder for each share")
}

/// Why `folder` is not a share of the run with that `manifest` and `plan`, if it is not.
fn mismatch(folder: &Folder, manifest: &Manifest, plan: &Plan) -> Option<String> {
    let (ours, other) = (&folder.run.plan, &folder.files.manifest);
    let has_other_games =
        ours.batches != plan.batches || ours.spec.players != plan.spec.players || ours.spec.pace != plan.spec.pace;
    (plan.spec.mismatch(&ours.spec))
        .or(has_other_games.then(|| "it has another number of games, other players or another pace".into()))
        .or((other.fingerprint != manifest.fingerprint).then(|| "it was begun by another release".into()))
}

/// Checks that `sources` are one run, agree with each other, and lack nothing. Returns their plan.
fn survey(sources: &[PathBuf], cancel: &Cancel) -> Result<(Manifest, Plan)> {
    let mut first: Option<(Manifest, Plan)> = None;
    // Each game, and the source that had it first.
    let mut games: HashMap<u64, (Stored, u32)> = HashMap::new();
    let (mut finished, mut unfinished) = (HashSet::new(), Vec::new());
    for (index, path) in (0..).zip(sources) {
        let folder = Folder::open(path, cancel)?;
        let (run, (manifest, plan)) =
            (&folder.run, first.get_or_insert_with(|| (folder.files.manifest.clone(), folder.run.plan.clone())));
        if run.plan.spec.is_search() {
            return Err(Error::input(format!("{} holds a design or a handicap, which has no shares", path.display())));
        }
        if let Some(mismatch) = mismatch(&folder, manifest, plan) {
            let message = format!("{} is not the same run as {}: {mismatch}", path.display(), sources[0].display());
            return Err(Error::input(message).help("play every share with the same commands, files and version"));
        }
        (manifest.check_programs(&folder.files.manifest, path))
            .map_err(|error| error.help("play every share with the same program, and merge again"))?;
        let numbers = run.plan.share(run.shard).flat_map(|round| run.plan.games(round));
        for (game, stored) in numbers.filter_map(|game| Some((game, run.store.get(game)?))) {
            let &mut (earlier, source) = games.entry(game).or_insert((stored, index));
            if earlier != stored {
                return Err(conflict(game, &sources[source as usize], path));
            }
        }
        match run.all_games_left() {
            0 => drop(finished.insert(run.shard)),
            left => unfinished.push((run.shard, format!("{} lacks {}", path.display(), counted(left, "game")))),
        }
    }
    let first = first.ok_or_else(|| Error::input("there is nothing to merge"))?;
    let shards = || finished.iter().chain(unfinished.iter().map(|(shard, _)| shard));
    let count = shards().flatten().map(|shard| shard.count).max().unwrap_or(1);
    let is_whole = |count| (1..=count).all(|index| finished.contains(&Some(Shard { index, count })));
    let has_every_game = games.len() as u64 == first.1.last_game();
    let has_every_share = shards().flatten().any(|shard| shard.index == 1 && is_whole(shard.count));
    if has_every_game || finished.contains(&None) || has_every_share {
        return Ok(first);
    }
    let given: HashSet<&Shard> = shards().flatten().collect();
    let absent = (1..=count).map(|index| Shard { index, count }).filter(|shard| !given.contains(shard));
    let mut absent: Vec<String> = absent.filter(|_| !given.is_empty()).map(|shard| shard.to_string()).collect();
    if absent.len() > MAX_NAMED {
        let others = absent.drain(MAX_NAMED..).count();
        absent.push(format!("{} more", grouped(others as u64)));
    }
    let missing = (!absent.is_empty())
        .then(|| format!("missing shard{} {}", if absent.len() == 1 { "" } else { "s" }, listed(absent, "and")));
    let short = unfinished
        .iter()
        .filter(|(shard, _)| !finished.contains(shard))
        .map(|(shard, lack)| shard.map_or(lack.clone(), |shard| format!("shard {shard} in {lack}")));
    let faults: Vec<String> = missing.into_iter().chain(short).collect();
    Err(Error::input(format!("the run is not complete: {}", faults.join("; ")))
        .help("run those shards, which resume where they stopped, and merge again"))
}
