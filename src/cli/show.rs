//! `draughtslab show`

use std::path::PathBuf;

use super::moves::board;
use super::options::VariantArg;
use super::{Output, Status};
use crate::game::board::{Wide, Word};
use crate::game::config::Variant;
use crate::game::config::switch::abridged;
use crate::host::outputs::write_file;
use crate::players::solver::Size;
use crate::report::proof::size_words;
use crate::report::sheet::sheet;
use crate::report::sheet::wording::clauses;
use crate::support::error::Result;
use crate::support::text::listed;

/// Give a variant's rules in plain words, with its board
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  draughtslab show nigerian\n  draughtslab show giant-huffing --sheet rules.html\n  draughtslab show english --set board.size=10 --toml > mine.toml"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Print every switch, as a variant file that stands alone
    #[arg(long)]
    toml: bool,
    /// Write a one-page rule sheet to print. Only an earlier sheet that nobody has edited is replaced
    #[arg(long, value_name = "FILE.html", conflicts_with = "toml")]
    sheet: Option<PathBuf>,
}

/// Each heading, and the tables of a variant file whose rules are listed under it.
const SECTIONS: [(&str, &[&str]); 4] = [
    ("Board", &["board"]),
    ("Pieces", &["men", "kings", "crowning"]),
    ("Captures", &["capture"]),
    ("End of the game", &["win", "draw"]),
];

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let mut variant = self.variant.load()?;
        if let Some(path) = &self.sheet {
            // The description and the name are those of the game before `--set` changed it.
            if self.variant.is_changed() {
                variant.name += ", with house rules";
                variant.description.clear();
            }
            write_file(path, "a rule sheet", "name", |file| {
                file.append(sheet(&variant, self.variant.based_on()?.as_ref()).as_bytes())
            })?;
            out.wrapped("", &format!("Wrote {}. Open it in a browser to print it.", path.display()));
            return Ok(Status::Done);
        }
        if self.toml {
            out.line(variant.to_toml().trim_end());
            return Ok(Status::Done);
        }
        let rules = &*variant.rules;
        out.wrapped("", &format!("{} ({})", variant.name, variant.id));
        if !variant.description.is_empty() {
            out.wrapped("", &variant.description);
        }
        credit(&variant, self.variant.is_changed()).iter().for_each(|(label, text)| out.wrapped(label, text));
        out.line(format_args!("\n{}", board(rules.geometry(), &rules.start(), Wide::EMPTY)));
        for (title, tables) in SECTIONS {
            out.line(format_args!("\n{title}"));
            for (key, clause) in clauses(rules, tables) {
                out.wrapped("  - ", &variant.marked(&[key], &clause));
            }
        }
        out.line("\nSize");
        size_words(Size::of(rules)).iter().for_each(|sentence| out.wrapped("  - ", sentence));
        Ok(Status::Done)
    }
}

/// Labelled lines that say which rules come from the source. `is_changed` means that `--set` was used.
fn credit(variant: &Variant, is_changed: bool) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    if !variant.source.is_empty() {
        let exceptions = [(!variant.assumed.is_empty(), "the assumed rules"), (is_changed, "your changes")];
        let exceptions: Vec<&str> =
            exceptions.iter().filter(|(applies, _)| *applies).map(|(_, words)| *words).collect();
        let except =
            if exceptions.is_empty() { String::new() } else { format!(", except for {}", listed(exceptions, "and")) };
        lines.push(("Source: ", format!("{}{except}", variant.source)));
    }
    if !variant.assumed.is_empty() {
        let name = |name: &str| if name.contains('.') { name.to_owned() } else { format!("all of [{name}]") };
        let names = listed(abridged(&variant.assumed).into_iter().map(name), "and");
        lines.push(("Assumed: ", format!("{names}, which the source does not state")));
    }
    lines
}
