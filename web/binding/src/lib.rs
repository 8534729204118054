//! draughtslab in WebAssembly, through its public API alone. A request and its answer are JSON, in one
//! buffer of the module's memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;

use draughtslab::{Comparison, Variant};
use serde::Deserialize;
use serde_json::json;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Deserialize)]
struct Request {
    baseline: String,
    variant: String,
    levels: Vec<u64>,
    games: u64,
}

/// Makes the buffer `length` bytes long, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with `{"files": {NAME: TEXT}}` or `{"error": TEXT}`. Returns its length.
#[unsafe(no_mangle)]
pub extern "C" fn compare() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let answer = match text_files(buffer) {
            Ok(files) => json!({ "files": files }),
            Err(error) => json!({ "error": error.to_string() }),
        };
        *buffer = answer.to_string().into_bytes();
        buffer.len()
    })
}

fn text_files(request: &[u8]) -> Result<BTreeMap<String, String>, Box<dyn Error>> {
    let Request { baseline, variant, levels, games } = serde_json::from_slice(request)?;
    let comparison = Comparison::new(Variant::load(&baseline)?, [Variant::load(&variant)?]);
    let files = comparison.levels(levels).games(games).run()?.files()?;
    Ok(files.into_iter().filter_map(|(name, bytes)| Some((name, String::from_utf8(bytes).ok()?))).collect())
}
