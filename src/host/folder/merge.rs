//! Joins the shares of a run into one folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::outputs::CONFIRMATION;
use super::{Folder, Growth};
use crate::lab::plan::Shard;
use crate::lab::play::Store;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::{counted, grouped, listed};

/// How many missing shards a message names.
const MAX_NAMED: usize = 100;

/// Copies the games of `sources` into `out`. Nothing is written unless they make up the whole run.
pub fn merge(sources: &[PathBuf], out: &Path, overwrite: bool, cancel: &Cancel) -> Result<Folder> {
    let is_replaced = |source: &PathBuf| {
        [out, &out.join(CONFIRMATION)].iter().any(|ours| same_file::is_same_file(source, ours).unwrap_or(false))
    };
    if sources.iter().any(is_replaced) {
        return Err(Error::input(format!("{} is both a share and the result", out.display()))
            .help("choose a new folder with --out"));
    }
    let mut manifest = survey(sources, cancel)?;
    manifest.shard = None;
    let mut merged = Folder::prepare_for(out, manifest, overwrite, Growth::Refused, cancel)?;
    merged.begin()?;
    for source in sources {
        Folder::open(source, cancel)?.experiment.store().read(&mut |records| {
            for record in records {
                if merged.experiment.store().checksum(record.game).is_some_and(|stored| stored != record.check) {
                    return Err(conflict(record.game, source, out));
                }
                merged.experiment.take(record.clone())?;
            }
            Ok(())
        })?;
    }
    merged.experiment.store_mut().flush()?;
    Ok(merged)
}

fn conflict(game: u64, a: &Path, b: &Path) -> Error {
    let message = format!("game {game} conflicts: it is not the same in {} and {}", a.display(), b.display());
    Error::input(message)
        .help("games under a time limit differ each time they are played, so give one folder for each share")
}

/// Checks that `sources` are one run, agree with each other, and lack nothing. Returns their plan.
fn survey(sources: &[PathBuf], cancel: &Cancel) -> Result<Manifest> {
    let mut first: Option<Manifest> = None;
    // By game, its checksum and the source that had it first.
    let mut games: HashMap<u64, (u32, u32)> = HashMap::new();
    let (mut finished, mut unfinished) = (HashSet::new(), Vec::new());
    for (index, path) in (0..).zip(sources) {
        let folder = Folder::open(path, cancel)?;
        let first = first.get_or_insert_with(|| folder.manifest.clone());
        if let Some(mismatch) = first.mismatch_as_share(&folder.manifest) {
            let message = format!("{} is not the same run as {}: {mismatch}", path.display(), sources[0].display());
            return Err(Error::input(message).help("play every share with the same file, flags and version"));
        }
        first
            .check_programs(&folder.manifest, path)
            .map_err(|error| error.help("play every share with the same program, and merge again"))?;
        for (game, checksum) in folder.experiment.store().checksums() {
            let &mut (earlier, source) = games.entry(game).or_insert((checksum, index));
            if earlier != checksum {
                return Err(conflict(game, &sources[source as usize], path));
            }
        }
        match folder.experiment.progress().left() {
            0 => drop(finished.insert(folder.manifest.shard)),
            left => {
                unfinished.push((folder.manifest.shard, format!("{} lacks {}", path.display(), counted(left, "game"))))
            }
        }
    }
    let manifest = first.ok_or_else(|| Error::input("there is nothing to merge"))?;
    let shards = || finished.iter().chain(unfinished.iter().map(|(shard, _)| shard));
    let count = shards().flatten().map(|shard| shard.count).max().unwrap_or(1);
    let is_whole = |count| (1..=count).all(|index| finished.contains(&Some(Shard { index, count })));
    if finished.contains(&None) || shards().flatten().any(|shard| shard.index == 1 && is_whole(shard.count)) {
        return Ok(manifest);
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
