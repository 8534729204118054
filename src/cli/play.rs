//! `draughtslab play`

use std::io::{BufRead, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::moves::board;
use super::options::{AgentOptions, Fen, VariantArg, named};
use super::output::Progress;
use super::session::folder_name;
use super::{Output, Status, analyse};
use crate::api::Game;
use crate::game::archive::Style;
use crate::game::board::{Side, Wide, Word};
use crate::game::config::Variant;
use crate::game::engine::Move;
use crate::game::notation::square::Spelling;
use crate::game::notation::{move_text, pdn};
use crate::host::files::{self, Replacement};
use crate::players::agents::{Agent, AgentSpec, Fault};
use crate::players::named::prepared;
use crate::players::review::{advise, review};
use crate::report;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::text::{listed, printable, shell_word};

/// Play a game in the terminal against an agent
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  draughtslab play nigerian --agent casual\n  draughtslab play giant-huffing --nodes 300 --oversight 0.2 --side white"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    #[command(flatten)]
    fen: Fen,
    /// Your colour, white or black [default: by lot]
    #[arg(long, value_parser = named::<Side>)]
    side: Option<Side>,
    /// The seed of the lot and the agent [default: the clock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Where to save the game [default: a new file under reports/games/]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    agent: AgentOptions,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let (variant, agent) = (self.variant.load()?, self.agent.spec()?);
        let game = self.fen.game(&variant)?;
        let usual = |number| Path::new("reports/games").join(format!("{}-{number}.pdn", folder_name(&variant.id)));
        let file = self.save.as_deref().map_or_else(|| SaveFile::first_free((1u64..).map(usual)), SaveFile::named)?;
        let clock = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64;
        let seed = Seed(self.seed.unwrap_or_else(clock));
        let side = self.side.unwrap_or(Side::BOTH[seed.named("lot").rng().below(2)]);
        let opponent = prepared(&agent, &variant, services, &Progress::new(out, "games"))?;
        let player = opponent.enter(&variant, &game.engine, services, &())?.player(&game.engine, seed);
        let chosen = if self.side.is_some() { "You play" } else { "The lot gives you" };
        let sides = format!("{chosen} {}, and {} starts.", side.title(), game.turn().title());
        out.wrapped("", &format!("{}, against {}. {sides}", variant.name, agent.describe()));
        let mut terminal = TerminalGame {
            out,
            services,
            opponent: player,
            file,
            variant,
            agent,
            game,
            side,
            played: Vec::new(),
            resigned: false,
            spelling: Spelling::default(),
        };
        terminal.play()?;
        if terminal.file.saved.is_some() {
            out.wrapped("Saved: ", &terminal.file.path.to_string_lossy());
        }
        if !terminal.played.is_empty() && (terminal.resigned || terminal.game.outcome().is_some()) {
            terminal.offer_analysis()?;
        }
        Ok(Status::Done)
    }
}

struct TerminalGame<'a> {
    out: &'a Output,
    services: &'a Services,
    variant: Variant,
    agent: AgentSpec,
    opponent: Box<dyn Agent<Wide>>,
    game: Game,
    /// The side that the person plays.
    side: Side,
    played: Vec<String>,
    resigned: bool,
    /// How the person wrote squares in their last move.
    spelling: Spelling,
    file: SaveFile,
}

impl TerminalGame<'_> {
    fn play(&mut self) -> Result<()> {
        let mut lines = std::io::stdin().lock().split(b'\n').map_while(|line| line.ok());
        let (mut redraw, mut has_helped) = (true, false);
        while !self.resigned {
            if self.game.outcome().is_none() && self.game.turn() != self.side {
                let Game { engine, history, legal, .. } = &mut self.game;
                let choice = self.opponent.choose(engine, history, legal).map_err(Fault::into_error)?;
                self.make(self.game.legal[choice])?;
                continue;
            }
            if redraw {
                self.draw();
            }
            if let Some(outcome) = self.game.outcome() {
                self.out.line(format_args!("The game is over. {}.", outcome.in_words(self.game.engine.rules())));
                break;
            }
            if !std::mem::replace(&mut has_helped, true) {
                self.help();
            }
            self.out.prompt(&format!("{} to move> ", self.side.title()));
            let line = lines.next().map_or("quit".into(), |line| String::from_utf8_lossy(&line).trim().to_lowercase());
            if matches!(line.as_str(), "quit" | "q" | "exit") {
                break;
            }
            redraw = self.obey(&line)?;
        }
        Ok(())
    }

    /// Carries out what the person typed. Returns whether the position has changed.
    fn obey(&mut self, line: &str) -> Result<bool> {
        let plies = self.played.len();
        match line {
            "" | "help" | "?" => self.help(),
            "moves" => {
                self.out.wrapped("", &self.game.moves().iter().map(ToString::to_string).collect::<Vec<_>>().join("  "))
            }
            "hint" => {
                let advice = advise(&self.game.engine, &mut self.game.history, &self.game.legal, self.services)?;
                self.out.line(format_args!("Try {}{}.", advice.mv, self.as_typed(&self.game.read(&advice.mv)?)));
                let line = (!advice.line.is_empty()).then(|| format!(" Play might go on {}.", advice.line.join(" ")));
                self.out.wrapped("", &(report::advice::reason(advice.reason) + &line.unwrap_or_default()));
            }
            "undo" if plies < 2 => self.out.line("You have no move to take back."),
            "undo" => {
                self.out.line("Your last move and the reply are taken back.");
                self.played.truncate(plies - 2);
                self.game.rewind(plies - 2)?;
                self.save()?;
            }
            "resign" => {
                self.resigned = true;
                self.out.line(format_args!("You resign: {} wins.", (!self.side).title()));
                self.save()?;
            }
            _ => match self.game.read(line) {
                Ok(mv) => {
                    self.spelling = Spelling::of(self.spelling.numbering, line);
                    self.make(mv)?
                }
                Err(error) => self.out.line(printable(error.message())),
            },
        }
        Ok(self.played.len() != plies)
    }

    /// Only a person is asked, since a script expects the program to end with the game.
    fn offer_analysis(&self) -> Result<()> {
        let file = shell_word(&self.file.path.to_string_lossy());
        self.out.line(format_args!("To see the mistakes: draughtslab analyse {file}"));
        if !std::io::stdin().is_terminal() {
            return Ok(());
        }
        self.out.prompt("Analyse the game now? [y/N] ");
        let answer = std::io::stdin().lines().next().and_then(|line| line.ok()).unwrap_or_default();
        if answer.trim().to_lowercase().starts_with('y') {
            let (engine, history) = (&self.game.engine, &self.game.history);
            let moves: Vec<_> = (0..history.plies()).map_while(|ply| history.move_at(engine, ply)).collect();
            let game = (history.position_at(0), &moves[..]);
            let found = review(&self.variant, game, self.services, &Progress::new(self.out, "steps"))?;
            analyse::print(self.out, &found);
            self.out.wrapped("", &report::review::measure());
        }
        Ok(())
    }

    /// The examples are legal here, whatever the board.
    fn help(&self) {
        let (geometry, legal) = (self.game.engine.geometry(), &self.game.legal);
        let is_simple = |mv: &&Move<Wide>| mv.taken.is_empty() && mv.returned.is_none();
        let names = Spelling { algebraic: true, ..Spelling::default() };
        let by_name = |mv: &Move<Wide>| [mv.from, mv.to].map(|at| names.name(geometry, at)).join("-");
        let examples =
            legal.first().map(|mv| self.game.text(mv)).into_iter().chain(legal.iter().rfind(is_simple).map(by_name));
        self.out.line(format_args!(
            "Type a move, such as {}, or one of: moves, hint, undo, resign, quit, help.",
            listed(examples, "or")
        ));
    }

    /// The move by its squares' names, for a person who types those.
    fn as_typed(&self, mv: &Move<Wide>) -> String {
        let named = move_text::few(&self.game.engine, self.game.history.position(), &[*mv], self.spelling);
        if self.spelling.algebraic { format!(" ({named})") } else { String::new() }
    }

    fn make(&mut self, mv: Move<Wide>) -> Result<()> {
        let (geometry, mover, text) = (self.game.engine.geometry(), self.game.turn(), self.game.text(&mv));
        let huff =
            mv.huffed.map(|square| format!(", huffing the piece on {}", geometry.number(square))).unwrap_or_default();
        let gift = mv
            .returned
            .map(|square| format!(", and gives {} a man back on {}", (!mover).title(), geometry.number(square)))
            .unwrap_or_default();
        self.out.line(format_args!("{} plays {text}{}{huff}{gift}.", mover.title(), self.as_typed(&mv)));
        self.game.push(&mv)?;
        self.played.push(text);
        self.save()
    }

    fn draw(&self) {
        let (position, legal) = (self.game.history.position(), &self.game.legal);
        let movable = Wide::of(legal.iter().filter(|mv| mv.huffed.is_none()).map(|mv| mv.from));
        self.out.line(format_args!("\n{}", board(self.game.engine.geometry(), position, movable)));
        if let Some(mv) = legal.iter().find(|mv| mv.huffed.is_some()) {
            self.out.line(format_args!("You may huff a starred piece before you move, as in {}.", self.game.text(mv)));
        }
        if let Some(mv) = legal.iter().find(|mv| mv.returned.is_some()) {
            self.out.line(format_args!(
                "Crowning gives your opponent a man back. Name its square after @, as in {}.",
                self.game.text(mv)
            ));
        }
    }

    /// The file is written after every move, so that nothing is lost however the program ends.
    fn save(&mut self) -> Result<()> {
        let (start, usual) = (self.game.history.position_at(0), self.variant.rules.start::<Wide>());
        let winner =
            if self.resigned { Some(Some(!self.side)) } else { self.game.outcome().map(|outcome| outcome.winner()) };

        let mut text = pdn::Writer::default();
        text.tag("Event", "A game in the terminal");
        Side::BOTH.iter().for_each(|&side| {
            text.tag(side.title(), &if side == self.side { "You".into() } else { self.agent.describe() })
        });
        let fen = (*start != usual).then(|| start.fen(self.game.engine.geometry()));
        Style::of(&self.variant).write(&mut text, fen.as_deref(), &self.played.join(" "), &[], winner);
        self.file.save(text.into_text())
    }
}

/// The file in which a game is kept. No other running game can take its name.
struct SaveFile {
    path: PathBuf,
    /// Holds the name until the file exists.
    claim: Option<Replacement>,
    /// What was last written.
    saved: Option<String>,
}

impl SaveFile {
    fn named(path: &Path) -> Result<Self> {
        Self::claim(path)?.ok_or_else(|| {
            let fault = if files::is_taken(path) { "exists already" } else { "is in use by another game" };
            Error::input(format!("{} {fault}", path.display())).help("choose another --save")
        })
    }

    /// The first of `paths` that is free.
    fn first_free(mut paths: impl Iterator<Item = PathBuf>) -> Result<Self> {
        paths.find_map(|path| Self::claim(&path).transpose()).unwrap_or_else(|| Err(Error::failure("no name is free")))
    }

    fn claim(path: &Path) -> Result<Option<Self>> {
        if files::is_taken(path) {
            return Ok(None);
        }
        files::create_folder_of(path)?;
        let claim = Replacement::try_create(path)?.filter(|_| !files::is_taken(path));
        Ok(claim.map(|claim| Self { path: path.to_owned(), claim: Some(claim), saved: None }))
    }

    /// Replaces the last save. If somebody has changed or replaced that, the game moves to a new name.
    fn save(&mut self, text: String) -> Result<()> {
        let is_ours = match &self.saved {
            Some(saved) => std::fs::read_to_string(&self.path).is_ok_and(|found| found == *saved),
            None => !files::is_taken(&self.path),
        };
        if !is_ours {
            self.claim = None;
            *self = Self::first_free(files::numbered(&self.path.clone()))?;
        }
        let mut file = self.claim.take().map_or_else(|| Replacement::create(&self.path), Ok)?;
        file.append(text.as_bytes())?;
        file.commit()?;
        self.saved = Some(text);
        Ok(())
    }
}
