//! What the library's own calls run on.

pub use crate::host::disk::here;
