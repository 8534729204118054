//! Opens a PDN file. Nothing else in the archive knows of paths.

use std::fs::File;
use std::path::Path;

use super::judge::{Entry, read_from, unreadable};
use crate::game::config::Variant;
use crate::support::error::Result;

/// As [`read_from`], for the file at `path`.
pub fn read(
    path: &Path,
    forced: Option<&Variant>,
    plies: Option<usize>,
    each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let name = path.to_string_lossy();
    read_from(File::open(path).map_err(|cause| unreadable(&name, &cause))?, &name, forced, plies, each)
}
