//! One tag: `[Name "value"]`, or what people write for it.

const QUOTES: [char; 10] = ['"', '\'', '“', '”', '„', '‘', '’', '‚', '«', '»'];

pub struct TagPair {
    pub name: String,
    pub value: String,
    /// The bytes that it takes up.
    pub length: usize,
    /// Whether it is written as the standard asks.
    pub is_standard: bool,
}

impl TagPair {
    /// The tag at the start of `text` by the standard's grammar, which lets it run over lines.
    pub fn standard(text: &str) -> Option<Self> {
        let (name, rest) = named(text)?;
        let quoted = rest.strip_prefix('"')?;
        let mut escaped = false;
        let end = quoted.find(|c| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        })?;
        let after = quoted[end + 1..].trim_start().strip_prefix(']')?;
        Some(Self::new(name, &quoted[..end], text.len() - after.len(), true))
    }

    /// A tag in other quotes, or with inner quotes left bare. It ends at a quote that the bracket follows.
    pub fn quoted(line: &str) -> Option<Self> {
        let (name, rest) = named(line)?;
        let quoted = rest.strip_prefix(QUOTES)?;
        quoted.match_indices(QUOTES).find_map(|(end, quote)| {
            let after = quoted[end + quote.len()..].trim_start().strip_prefix(']')?;
            Some(Self::new(name, &quoted[..end], line.len() - after.len(), false))
        })
    }

    /// A tag that lacks a quote or its bracket. One with no quote at all needs its capital.
    pub fn broken(line: &str) -> Option<Self> {
        let (name, rest) = named(line)?;
        let (value, after) = rest.split_once(']').unwrap_or((rest, ""));
        let is_tag = rest.starts_with(QUOTES) || name.starts_with(|c: char| c.is_ascii_uppercase());
        is_tag.then(|| Self::new(name, value.trim().trim_matches(QUOTES), line.len() - after.len(), false))
    }

    /// Whether a name and a quote follow the bracket at the start of `line`.
    pub fn is_opened(line: &str) -> bool {
        named(line).is_some_and(|(_, rest)| rest.starts_with(QUOTES))
    }

    fn new(name: &str, escaped: &str, length: usize, is_standard: bool) -> Self {
        let (mut value, mut chars) = (String::new(), escaped.chars().peekable());
        while let Some(c) = chars.next() {
            let unescaped = chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\'));
            value.push(unescaped.unwrap_or(if c == '\n' { ' ' } else { c }));
        }
        Self { name: name.to_owned(), value, length, is_standard }
    }
}

/// The name after the bracket, and what follows it.
fn named(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inner.split_at(inner.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    (!name.is_empty()).then(|| (name, rest.trim_start_matches([':', '=']).trim_start()))
}
