//! `draughtslab book`

use std::path::PathBuf;

use itertools::{Itertools, MinMaxResult};

use super::options::{Jobs, VariantArg};
use super::output::Progress;
use super::{Output, Status};
use crate::game::archive::Style;
use crate::game::board::Wide;
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::notation::move_text;
use crate::game::notation::pdn::Writer;
use crate::host::outputs::write_file;
use crate::lab::openings::book::MAX_OPENINGS;
use crate::lab::openings::{Opening, suite};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::counted;

/// Write an opening suite for any rules, balanced or deliberately uneven
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab book english --count 500 --out english.pdn
  draughtslab book international --count 2000 --uneven --out uneven.fen")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// How many openings
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_OPENINGS as i64))]
    count: u32,
    /// The length of each [default: 6, and more if there are too few of those]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    plies: Option<u32>,
    /// Give one side a clear edge, so that strong engines draw fewer games
    #[arg(long)]
    uneven: bool,
    /// The file to write: moves if it ends in .pdn, and positions if it ends in .fen
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Another seed gives other openings
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let write = match self.out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pdn") => as_pdn,
            Some("fen") => as_fens,
            _ => {
                let message = format!("{} does not say which kind of book to write", self.out.display());
                return Err(Error::input(message).help("end its name in .pdn or .fen"));
            }
        };
        let variant = self.variant.load()?;
        self.jobs.start()?;
        let request =
            suite::Request { count: self.count as usize, plies: self.plies, is_uneven: self.uneven, seed: self.seed };
        let suite = suite::make(&variant, &request, services, &Progress::new(out, "openings"))?;
        write_file(&self.out, "a book", "--out", |file| file.append(write(&variant, &suite).as_bytes()))?;
        let plies = match suite.iter().map(|opening| opening.moves.len()).minmax() {
            MinMaxResult::MinMax(least, most) if least < most => format!("{least} to {most}"),
            _ => suite[0].moves.len().to_string(),
        };
        let (kind, range) =
            if self.uneven { ("uneven opening", suite::UNEVEN) } else { ("balanced opening", suite::BALANCED) };
        let [least, most] = [range.start(), range.end()].map(|score| (100.0 * score).round());
        let (openings, file) = (counted(self.count.into(), kind), self.out.display());
        out.wrapped("", &format!("Wrote {openings} of {plies} plies to {file}. In each, the side that is ahead may expect {least}% to {most}% of the points."));
        Ok(Status::Done)
    }
}

fn as_pdn(variant: &Variant, suite: &[Opening<Wide>]) -> String {
    let (engine, style, mut pdn) = (Engine::new(&variant.rules), Style::of(variant), Writer::default());
    for (number, opening) in (1..).zip(suite) {
        let history = opening.played(&engine);
        let mut moves =
            opening.moves.iter().enumerate().map(|(ply, mv)| move_text::text(&engine, history.position_at(ply), mv));
        pdn.tag("Event", &format!("Opening {number}"));
        style.write(&mut pdn, None, &moves.join(" "), &[], None);
    }
    pdn.into_text()
}

fn as_fens(variant: &Variant, suite: &[Opening<Wide>]) -> String {
    let engine = Engine::new(&variant.rules);
    suite.iter().map(|opening| opening.played(&engine).position().fen(engine.geometry()) + "\n").collect()
}
