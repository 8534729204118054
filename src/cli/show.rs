//! `draughtslab show`

use super::options::VariantArg;
use super::{Output, Status};
use crate::game::board::{Wide, Word};
use crate::game::notation::diagram;
use crate::game::rules::SWITCHES;
use crate::support::error::Result;

/// Give a variant's rules in plain words, with its board
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  draughtslab show nigerian\n  draughtslab show english --set board.size=10 --toml > mine.toml"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Print every switch, as a variant file that stands alone
    #[arg(long)]
    toml: bool,
}

const SECTIONS: [(&str, &[&str]); 4] = [
    ("Board", &["board"]),
    ("Pieces", &["men", "kings", "crowning"]),
    ("Captures", &["capture"]),
    ("End of the game", &["win", "draw"]),
];

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let variant = self.variant.load()?;
        if self.toml {
            out.line(variant.to_toml().trim_end());
            return Ok(Status::Done);
        }
        let rules = &*variant.rules;
        out.wrapped("", &format!("{} ({})", variant.name, variant.id));
        for (label, text) in [("", &variant.description), ("Source: ", &variant.source)] {
            if !text.is_empty() {
                out.wrapped(label, text);
            }
        }
        out.line(format_args!(
            "\n{}\n{}",
            diagram::draw(rules.geometry(), &rules.start(), Wide::EMPTY),
            diagram::legend(&rules.start(), Wide::EMPTY)
        ));
        for (title, tables) in SECTIONS {
            out.line(format_args!("\n{title}"));
            for switch in
                tables.iter().flat_map(|&table| SWITCHES.iter().filter(move |switch| switch.parts().0 == table))
            {
                if switch.is_worth_stating(rules) {
                    switch.words(rules).split("; ").for_each(|clause| out.wrapped("  - ", clause));
                }
            }
        }
        Ok(Status::Done)
    }
}
