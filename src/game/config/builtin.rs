//! The variant files that are embedded in the binary.

use crate::support::text::canonical;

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

    /// The ids of those whose name or description has `word`.
    pub fn described_as(&self, word: &str) -> Vec<&'static str> {
        let describes = |line: &str| {
            (line.starts_with("name = ") || line.starts_with("description = "))
                && line.split(|c: char| !c.is_alphanumeric()).skip(1).any(|used| used.eq_ignore_ascii_case(word))
        };
        self.0.iter().filter(|(_, text)| !word.is_empty() && text.lines().any(describes)).map(|(id, _)| *id).collect()
    }
}

/// New ones go last: where several fit an untagged game equally well, the first is taken.
pub const VARIANTS: Catalogue = Catalogue(embedded!("variants":
    "international", "nigerian", "english", "lounge-english",
    "giant", "giant-flying-kings", "giant-huffing", "giant-pool",
    "brazilian", "russian", "spantsiretti", "american-pool", "canadian", "sri-lankan",
    "italian", "spanish", "czech", "thai", "turkish", "frisian", "frysk",
    "killer", "antidraughts", "breakthrough",
    "armenian", "croda", "dameo", "gothic", "stockholm", "damme", "ghanaian", "malaysian",
    "portuguese", "jamaican", "tanzanian", "german", "dumm", "poddavki", "suicide", "kingscourt", "old-french",
));

/// The same ids, as people would look for them.
pub const FAMILIES: [(&str, &[&str]); 9] = [
    ("International", &["international", "brazilian", "canadian", "sri-lankan", "dumm", "ghanaian"]),
    ("Against draws", &["killer", "damme", "stockholm"]),
    ("House rules", &["nigerian", "lounge-english", "giant", "giant-flying-kings", "giant-huffing", "giant-pool"]),
    ("Short kings", &["english", "italian", "old-french"]),
    ("Russian and pool", &["russian", "spantsiretti", "american-pool", "jamaican"]),
    ("Spanish", &["spanish", "portuguese", "czech", "german", "tanzanian", "thai", "malaysian"]),
    ("Frisian", &["frisian", "frysk"]),
    ("Every square", &["turkish", "armenian", "croda", "dameo", "gothic"]),
    ("Other goals", &["antidraughts", "poddavki", "suicide", "breakthrough", "kingscourt"]),
];
