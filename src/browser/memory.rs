//! A cache in memory. The page keeps its entries from one visit to the next, as hexadecimal text.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::support::services::Cache;

#[derive(Default)]
struct Entries {
    by_key: HashMap<String, Vec<u8>>,
    /// The keys that the page has not been given yet.
    news: Vec<String>,
}

#[derive(Default)]
pub struct Memory(Mutex<Entries>);

impl Memory {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns how many entries it has now. Weights carry their own digest, so damaged ones are made again.
    pub fn remember(&self, entries: Vec<(String, String)>) -> usize {
        let byte = |pair: &[u8]| u8::from_str_radix(std::str::from_utf8(pair).ok()?, 16).ok();
        let decoded = entries
            .into_iter()
            .filter_map(|(key, text)| Some((key, text.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?)));
        let mut entries = self.entries();
        entries.by_key.extend(decoded);
        entries.by_key.len()
    }

    pub fn take_news(&self) -> Vec<(String, String)> {
        let mut entries = self.entries();
        let news = std::mem::take(&mut entries.news);
        let encoded = |key: String| {
            let text = entries.by_key.get(&key)?.iter().map(|byte| format!("{byte:02x}")).collect();
            Some((key, text))
        };
        news.into_iter().filter_map(encoded).collect()
    }
}

impl Cache for Memory {
    fn load(&self, key: &str) -> Option<Vec<u8>> {
        self.entries().by_key.get(key).cloned()
    }

    fn save(&self, key: &str, content: &[u8]) {
        let mut entries = self.entries();
        entries.by_key.insert(key.to_owned(), content.to_vec());
        entries.news.push(key.to_owned());
    }
}
