//! `draughtslab fit`

use std::path::{Path, PathBuf};

use super::options::{Jobs, names_of, read_games};
use super::output::Progress;
use super::{Output, Status};
use crate::game::archive::Readings;
use crate::game::config::Variant;
use crate::host::disk;
use crate::host::outputs::{Outputs, write_file};
use crate::host::runner::Runner;
use crate::lab::resemblance::{self, Resemblance};
use crate::lab::spec::Player;
use crate::players::agents::{AgentSpec, Rank, Strategy};
use crate::players::fitting::selection::Selection;
use crate::players::fitting::{self, Fit};
use crate::report::fitted::FitReport;
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::{Named, counted, inline_json};

/// Fit a player to people's recorded games, to play any rules as they would
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab fit members.pdn --out members.toml
  draughtslab fit 2025.pdn 2026.pdn --name Ada --out ada.toml
  draughtslab fit members.pdn --beside casual")]
pub struct Args {
    /// PDN files, which may be gzipped, or folders of runs
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The player file to write. Its report is written beside it, with the ending .html
    #[arg(long, value_name = "PLAYER.toml", required_unless_present = "beside")]
    out: Option<PathBuf>,
    /// The rules of every game [default: what its tags say, or else the built-in that fits]
    #[arg(long)]
    variant: Option<String>,
    /// Use only this person's play
    #[arg(long)]
    name: Option<String>,
    /// Fit a player that needs no training and is as fast as casual, though less like strong people
    #[arg(long)]
    quick: bool,
    /// Fit nothing, and set this player beside the people
    #[arg(long, value_name = "PLAYER", conflicts_with_all = ["out", "quick"])]
    beside: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

/// A player, and how it compares with the people of some games.
struct Study {
    selection: Selection,
    agent: AgentSpec,
    fit: Option<Fit>,
    resemblances: Vec<Resemblance>,
}

impl Study {
    fn beside(selection: Selection, agent: AgentSpec, out: &Output, services: &Services) -> Result<Self> {
        let resemblances = resemblance::measure(
            &selection,
            &agent,
            &Runner::new(services, false, None),
            &Progress::new(out, "games"),
        )?;
        Ok(Self { selection, agent, fit: None, resemblances })
    }

    fn fitted(selection: Selection, name: String, is_quick: bool, out: &Output, services: &Services) -> Result<Self> {
        out.note(&format!("Fitting {name} to {}.", counted(selection.games.len() as u64, "game")));
        let fit = fitting::fit(&selection, is_quick, services, &Progress::new(out, "games"))?;
        let agent = AgentSpec::new(name, Strategy::human(fit.model.clone()));
        Ok(Self { fit: Some(fit), ..Self::beside(selection, agent, out, services)? })
    }

    fn report(&self) -> FitReport<'_> {
        FitReport {
            name: &self.agent.name,
            selection: &self.selection,
            fit: self.fit.as_ref(),
            resemblances: &self.resemblances,
        }
    }
}

fn select(files: &[PathBuf], forced: Option<&Variant>, name: Option<&str>, out: &Output) -> Result<Selection> {
    let (mut selection, mut readings, mut read) = (Selection::of(name), Readings::default(), Vec::new());
    for file in files {
        let identity = disk::at(file).identity();
        if read.contains(&identity) {
            out.warn(&format!("{} is named twice, and counts once.", file.display()));
            continue;
        }
        read_games(
            file,
            forced,
            |_| true,
            |entry| {
                entry.reading.iter().for_each(|reading| readings.add(reading));
                selection.add(&entry)
            },
        )?;
        read.push(identity);
    }
    readings.sentences().for_each(|sentence| out.note(&sentence));
    selection.finish()
}

/// A named player, an agent's file, or a player fitted to a PDN file, as `flag` gives it.
pub fn player(flag: &str, reference: &str, jobs: &Jobs, out: &Output, services: &Services) -> Result<Player> {
    let (reference, path) = (reference.trim(), disk::at(reference.trim()));
    let fitted = || {
        let stem = disk::at(reference.trim_end_matches(".gz")).stem();
        // A club's own games must not pass for the named player `club`.
        let name = if Rank::from_name(&stem).is_some() { format!("{stem}-members") } else { stem };
        let study = Study::fitted(select(&[reference.into()], None, None, out)?, name, false, out, services)?;
        let noted = study.fit.as_ref().map(|fit| Strategy::human(study.report().noted(fit)));
        Ok(Player::of_agent(AgentSpec { strategy: noted.unwrap_or(study.agent.strategy), ..study.agent }))
    };
    let player = if path.has_extension("pdn") { jobs.within(fitted) } else { Player::load(reference, &disk::here()) };
    player.map_err(|error| error.context(flag))
}

fn page_beside(file: &Path) -> PathBuf {
    file.with_extension("html")
}

/// Refuses, before the work, a place where the player could not be written or read back.
fn check_room(file: &Path) -> Result<()> {
    if !file.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("toml")) {
        return Err(
            Error::input(format!("{} cannot be the name of a player's file", file.display())).help("end it in .toml")
        );
    }
    [file.to_owned(), page_beside(file)]
        .iter()
        .map(|path| Outputs::of_file(path))
        .try_for_each(|(outputs, name)| outputs.check_room([name]))
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        self.out.as_deref().map(check_room).transpose()?;
        self.jobs.start()?;
        let forced = self.variant.as_deref().map(Variant::load).transpose()?;
        let given = self
            .beside
            .as_deref()
            .map(|reference| player("--beside", reference, &self.jobs, out, services))
            .transpose()?;
        let selection = select(&self.files, forced.as_ref(), self.name.as_deref(), out)?;
        let study = match given {
            Some(player) => Study::beside(selection, player.agent, out, services)?,
            None => Study::fitted(
                selection,
                disk::at(self.out.clone().unwrap_or_default()).stem(),
                self.quick,
                out,
                services,
            )?,
        };
        let report = study.report();
        if let Some((file, fit)) = self.out.as_ref().zip(study.fit.as_ref()) {
            let source = names_of(&self.files);
            write_file(file, "a player", "--out", |file| file.append(report.player_file(fit).as_bytes()))?;
            write_file(&page_beside(file), "a report", "--out", |file| file.append(&report.page(&source)?))?;
        }
        let page = self.out.as_deref().map(|file| page_beside(file).to_string_lossy().into_owned());
        if self.json {
            out.line(inline_json(&report.json(page.as_deref())));
        } else {
            out.blocks(&report.digest());
            self.out.iter().for_each(|file| out.wrapped("Player: ", &file.to_string_lossy()));
            page.iter().for_each(|page| out.wrapped("Report: ", page));
        }
        Ok(Status::Done)
    }
}
