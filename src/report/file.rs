//! One file of a report.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path within the report's folder. Never a name that a user chose.
    pub name: String,
    pub content: Vec<u8>,
}

impl File {
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: content.into() }
    }
}
