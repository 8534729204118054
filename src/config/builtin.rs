//! The variant files that are embedded in the binary.

use crate::text::canonical;

/// Pairs each id with the text of `$folder/<id>.toml`.
macro_rules! embedded {
    ($folder:literal: $($id:literal),+ $(,)?) => {
        &[$(($id, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $id, ".toml")))),+]
    };
}
pub(crate) use embedded;

/// Embedded files by id.
pub struct Catalogue(pub &'static [(&'static str, &'static str)]);

impl Catalogue {
    pub fn ids(&self) -> Vec<&'static str> {
        self.0.iter().map(|(id, _)| *id).collect()
    }

    /// The id as the catalogue spells it, and the file's text.
    pub fn find(&self, id: &str) -> Option<(&'static str, &'static str)> {
        let id = canonical(id);
        self.0.iter().copied().find(|(known, _)| *known == id)
    }
}

pub const VARIANTS: Catalogue = Catalogue(embedded!("variants":
    "international", "nigerian", "english", "lounge-english",
    "giant", "giant-flying-kings", "giant-huffing", "giant-pool",
    "brazilian", "russian", "spantsiretti", "american-pool", "canadian", "sri-lankan",
    "italian", "spanish", "czech", "thai", "turkish", "frisian", "frysk",
    "killer", "antidraughts", "breakthrough",
));
