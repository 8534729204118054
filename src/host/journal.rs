//! `games.jsonl`: games are appended as they end, which is nearly always in order. If not, the end of the run sorts them.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use same_file::Handle;

use super::files::Replacement;
use super::lock::{self, Lock};
use crate::lab::record::{Record, Store, Stored};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Location, Result};
use crate::support::text::shortened;

pub const JOURNAL: &str = "games.jsonl";
/// Longer than any game's line, so that a file of rubbish cannot fill the memory.
const MAX_LINE_BYTES: u64 = 1 << 24;
/// A power cut loses at most this much work.
const SYNC_INTERVAL: Duration = Duration::from_secs(30);
/// About a hundred games.
const MAX_WAITING_BYTES: usize = 1 << 16;
/// About how much of the journal a reader holds at once.
const BATCH_BYTES: usize = 1 << 22;

/// Where a game's line is.
#[derive(Clone, Copy)]
struct Slot {
    offset: u64,
    length: u32,
    game: Stored,
    checksum: u32,
}

pub struct Journal {
    path: PathBuf,
    /// Opened on the first append, so that a read-only folder can still be read.
    writer: Option<(File, Instant)>,
    /// The last lines, which are not in the file yet.
    waiting: Vec<u8>,
    /// By game number. A shard has few of its run's numbers.
    slots: BTreeMap<u32, Slot>,
    /// The end of the last whole line.
    end: u64,
    fingerprint: u64,
    /// That of the run's folder.
    lock: Option<Arc<Lock>>,
    /// The file that the slots describe, once there is one.
    identity: Option<Handle>,
}

impl Journal {
    /// A journal with no games, for the run with this `fingerprint`. It does not look at the file.
    pub fn empty(path: &Path, fingerprint: u64, lock: Option<Arc<Lock>>) -> Self {
        let (waiting, slots) = Default::default();
        Self { path: path.to_owned(), writer: None, waiting, slots, end: 0, fingerprint, lock, identity: None }
    }

    /// Adds the games of the file, if there is one. A torn last line is left out; any other damage is an error.
    pub fn load(mut self, last_game: u64, cancel: &Cancel) -> Result<Self> {
        let path = &self.path.clone();
        let failed = |cause| Error::io("read", path, cause);
        let mut reader = match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(self),
            file => BufReader::with_capacity(1 << 18, file.map_err(failed)?),
        };
        self.identity = Handle::from_path(path).ok();
        let mut line = Vec::new();
        for number in 1.. {
            cancel.check()?;
            line.clear();
            (&mut reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(failed)?;
            if !line.ends_with(b"\n") && (line.len() as u64) < MAX_LINE_BYTES {
                break;
            }
            self.admit(&line, last_game).map_err(|error| {
                let text = shortened(String::from_utf8_lossy(&line).trim_end(), 100);
                let location = Location { origin: path.display().to_string(), line: Some((number, text)) };
                error
                    .context("the journal is damaged")
                    .at(location)
                    .help("delete that line; running the same command then plays its game again")
            })?;
        }
        Ok(self)
    }

    /// Fails if the folder or the file is not the one that was opened.
    fn check_in_place(&self) -> Result<()> {
        let is_same_file = |ours: &Handle| Handle::from_path(&self.path).is_ok_and(|found| found == *ours);
        if self.lock.as_ref().is_none_or(|lock| lock.is_in_place()) && self.identity.as_ref().is_none_or(is_same_file) {
            return Ok(());
        }
        Err(lock::displaced(&self.path))
    }

    fn admit(&mut self, line: &[u8], last_game: u64) -> Result<()> {
        if line.trim_ascii().is_empty() {
            self.end += line.len() as u64;
            return Ok(());
        }
        let record = parse(line)?;
        if record.check != record.checksum(self.fingerprint) || !(1..=last_game).contains(&record.game) {
            return Err(Error::input(format!("game {} has been altered, or comes from another run", record.game)));
        }
        match self.slot(record.game).map(|slot| slot.checksum) {
            None => self.index(&record, line.len()),
            Some(earlier) if earlier == record.check => self.end += line.len() as u64,
            Some(_) => return Err(Error::input(format!("game {} is there twice, with different moves", record.game))),
        }
        Ok(())
    }

    fn index(&mut self, record: &Record, length: usize) {
        let slot = Slot { offset: self.end, length: length as u32, game: Stored::of(record), checksum: record.check };
        self.slots.insert(record.game as u32, slot);
        self.end += length as u64;
    }

    fn slot(&self, game: u64) -> Option<Slot> {
        self.slots.get(&(game as u32)).copied()
    }

    fn write_at(&mut self, offset: u64) -> io::Result<()> {
        let (file, synced) = match &mut self.writer {
            Some(writer) => writer,
            None => {
                let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(&self.path)?;
                self.identity = Some(Handle::from_file(file.try_clone()?)?);
                file.set_len(offset)?;
                file.seek(SeekFrom::End(0))?;
                self.writer.insert((file, Instant::now()))
            }
        };
        file.write_all(&self.waiting)?;
        if synced.elapsed() > SYNC_INTERVAL {
            file.sync_data()?;
            *synced = Instant::now();
        }
        Ok(())
    }

    /// Hands over the lines after that of `game` in order, many at a time.
    fn read_batches(&self, game: u64, mut each: impl FnMut(&[&[u8]]) -> Result<()>) -> Result<()> {
        let mut slots = self.slots.range(game as u32 + 1..).map(|(_, slot)| slot).peekable();
        if slots.peek().is_none() {
            return Ok(());
        }
        self.check_in_place()?;
        let failed = |cause| Error::io("read", &self.path, cause);
        let mut file = File::open(&self.path).map_err(failed)?;
        let (mut batch, mut bytes) = (Vec::new(), Vec::new());
        while slots.peek().is_some() {
            // Games end nearly in order, so one stretch of the file holds a long run of them.
            let (mut start, mut end) = (u64::MAX, 0);
            batch.clear();
            while let Some(slot) = slots
                .next_if(|slot| batch.is_empty() || end.max(slot.offset) - start.min(slot.offset) < BATCH_BYTES as u64)
            {
                (start, end) = (start.min(slot.offset), end.max(slot.offset + u64::from(slot.length)));
                batch.push(slot);
            }
            bytes.resize((end - start) as usize, 0);
            file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).map_err(failed)?;
            let lines: Vec<&[u8]> =
                batch.iter().map(|slot| &bytes[(slot.offset - start) as usize..][..slot.length as usize]).collect();
            each(&lines)?;
        }
        Ok(())
    }
}

impl Store for Journal {
    /// Rewrites the file in game order with nothing else in it, unless it is so already.
    fn sort(&mut self) -> Result<()> {
        self.flush()?;
        let in_order =
            self.slots.values().try_fold(0, |end, slot| (slot.offset == end).then(|| end + u64::from(slot.length)));
        if in_order.is_some() && in_order == self.path.metadata().ok().map(|file| file.len()) {
            return Ok(());
        }
        self.check_in_place()?;
        let mut sorted = Replacement::create(&self.path)?;
        self.read_batches(0, |lines| lines.iter().try_for_each(|line| sorted.append(line)))?;
        (self.writer, self.identity) = (None, None);
        sorted.commit_durably()?;
        self.identity = Handle::from_path(&self.path).ok();
        self.end = 0;
        for slot in self.slots.values_mut() {
            slot.offset = self.end;
            self.end += u64::from(slot.length);
        }
        Ok(())
    }

    fn get(&self, game: u64) -> Option<Stored> {
        self.slot(game).map(|slot| slot.game)
    }

    fn games(&self) -> u64 {
        self.slots.len() as u64
    }

    fn add(&mut self, mut record: Record) -> Result<()> {
        let start = self.waiting.len();
        record.check = record.checksum(self.fingerprint);
        serde_json::to_writer(&mut self.waiting, &record).map_err(|cause| Error::io("write", &self.path, cause))?;
        self.waiting.push(b'\n');
        self.index(&record, self.waiting.len() - start);
        if self.waiting.len() < MAX_WAITING_BYTES { Ok(()) } else { self.flush() }
    }

    /// Writes the lines that are waiting, or forgets their games if it cannot.
    fn flush(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let written = self.end - self.waiting.len() as u64;
        let advice = "the games so far are safe: the same command resumes";
        let result = self
            .check_in_place()
            .and_then(|()| self.write_at(written).map_err(|cause| Error::io("write", &self.path, cause).help(advice)));
        self.waiting.clear();
        result.inspect_err(|_| {
            // Part of the lines may be there. Opening the file again cuts it off.
            (self.writer, self.end) = (None, written);
            self.slots.retain(|_, slot| slot.offset < written);
        })
    }

    fn forget_after(&mut self, last_game: u64) {
        self.slots.split_off(&(last_game as u32 + 1));
    }

    fn read_after(&self, game: u64, each: &mut dyn FnMut(&[Record]) -> Result<()>) -> Result<()> {
        self.read_batches(game, |lines| each(&lines.par_iter().map(|line| parse(line)).collect::<Result<Vec<_>>>()?))
    }
}

fn parse(line: &[u8]) -> Result<Record<'_>> {
    let text = std::str::from_utf8(line).map_err(|_| Error::input("a line is not text"))?;
    serde_json::from_str(text)
        .map_err(|cause| Error::input(format!("a line is not a game record (at column {})", cause.column())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_that_cannot_be_written_are_forgotten_and_can_be_added_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("not yet/games.jsonl");
        let mut journal = Journal::empty(&path, 7, None);
        let text = br#"{"game":1,"variant":"v","pair":1,"first":"a","second":"b","winner":"draw",
            "termination":"ply-cap","plies":1,"opening":1,"opening_plies":0,"moves":"32-28","check":0}"#;
        let record = parse(text).unwrap();

        journal.add(record.clone()).unwrap();
        assert!(journal.flush().is_err());
        assert_eq!(journal.games(), 0);

        std::fs::create_dir(path.parent().unwrap()).unwrap();
        journal.add(record.clone()).and_then(|()| journal.flush()).unwrap();
        assert_eq!(parse(&std::fs::read(&path).unwrap()).unwrap(), Record { check: record.checksum(7), ..record });
    }
}
