//! The comments of a variant file, so that a file which is written again can keep them.

use std::collections::BTreeMap;

use toml_parser::lexer::TokenKind;

use super::document::Document;
use super::item::Item;
use super::source::Source;
use crate::support::error::Result;

/// Lines of comment without their `#`, by the key of the switch that they stand beside or above. Those that belong
/// to no switch have the empty key.
pub type Comments = BTreeMap<String, Vec<String>>;

pub fn comments(source: &Source) -> Result<Comments> {
    let line_of = |item: &Item| item.location().line.map_or(0, |(number, _)| number);
    let keys = Document::read(source, |table| {
        let mut keys = BTreeMap::new();
        for (name, item) in table.entries() {
            match item.table() {
                Ok(table) => keys.extend(table.entries().map(|(leaf, item)| (line_of(item), format!("{name}.{leaf}")))),
                Err(_) => drop(keys.insert(line_of(item), String::new())),
            }
        }
        Ok(keys)
    })?;
    let (mut comments, mut line) = (Comments::new(), 1);
    for token in toml_parser::Source::new(source.content()).lex() {
        let text = &source.content()[token.span().start()..token.span().end()];
        if token.kind() == TokenKind::Comment {
            let key = keys.range(line..).next().map(|(_, key)| key.clone()).unwrap_or_default();
            comments.entry(key).or_default().push(text[1..].trim_end().to_owned());
        }
        line += text.matches('\n').count();
    }
    Ok(comments)
}
