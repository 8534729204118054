//! All that is known about older file formats. Readers call it as they open a file.

pub mod weights;
