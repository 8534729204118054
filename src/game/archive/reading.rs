//! A set of rules with the ways in which a file may name its squares, and the search for the best such reading
//! of games whose tags give no rules.

use std::cmp::Reverse;
use std::sync::Arc;

use derive_more::{Add, Sum};
use itertools::Itertools;

use super::check::{Checked, ReadOptions, Recorded, check, later};
use super::tags::{customary_numbering, is_mirrored_online};
use crate::game::board::{Grid, LongDiagonal, Side, Wide};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::engine::Engine;
use crate::game::notation::pdn::{RawGame, Remark};
use crate::game::notation::square::{Numbering, Spelling};
use crate::game::rules::Rules;
use crate::support::error::{Error, Result};
use crate::support::text::listed;

/// A game that goes wrong within this many plies may be of another variant than the rest of its file.
const START: usize = 2;
/// A game with fewer plies is legal under too many rules to show which variant it is.
const CONVINCING: usize = 6;

/// A numbering that is tried if the expected one fails.
#[derive(Clone, Copy)]
struct Fallback {
    numbering: Numbering,
    /// Whether it is only for games in algebraic notation.
    for_names: bool,
    warning: &'static str,
}

/// A set of rules, and how it was arrived at.
pub struct Reading {
    pub variant: Variant,
    pub engine: Engine<Wide>,
    pub reason: String,
    numbering: Numbering,
    fallbacks: Vec<Fallback>,
}

/// How well a reading suits some games. More is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Add, Sum)]
pub struct Fit {
    pub legal_games: usize,
    pub legal_plies: usize,
    /// The games that are legal with no leniency.
    pub exact_games: usize,
}

impl Reading {
    /// For rules that the user or the tags name. `declared` is the numbering that the tags give.
    pub(super) fn named(variant: Variant, declared: Option<Numbering>, reason: String) -> Self {
        let mut reading = Self::guessed(variant, reason);
        let usual = Numbering::default();
        if let Some(declared) = declared {
            reading.numbering = declared;
            reading.fallbacks.retain(|fallback| fallback.for_names);
            // Some sites declare one numbering and write the usual one.
            reading.fall_back(usual, false, "the squares are read as usual, not as the tags declare");
        }
        let board = reading.variant.rules.board.clone();
        if let Some(customary) = customary_numbering(&reading.variant).filter(|other| other.names_flipped != [false; 2])
        {
            let warning = "the squares are read as named from the side that starts, as is the custom in this game";
            reading.fall_back(customary, true, warning);
        }
        if board.grid == Grid::Diagonal && board.long_diagonal == LongDiagonal::Right {
            reading.allow_mirror_image();
        }
        if board.first == Side::Black {
            let warning = "the squares are read as named from the side that starts, which the file calls White";
            reading.fall_back(usual.turned(), true, warning);
        }
        reading
    }

    /// For a built-in that is tried on games that declare nothing.
    pub(super) fn guessed(variant: Variant, reason: String) -> Self {
        let (engine, usual) = (Engine::new(&variant.rules), Numbering::default());
        let mut reading = Self { engine, variant, reason, numbering: usual, fallbacks: Vec::new() };
        if let Some(customary) = customary_numbering(&reading.variant).filter(|other| other.names_flipped == [false; 2])
        {
            let warning = "the squares are read as numbered from White's side, as is the custom in this game";
            reading.fall_back(customary, false, warning);
        }
        if is_mirrored_online(&reading.variant) {
            reading.allow_mirror_image();
        }
        reading
    }

    /// Programs that have only the usual board play the games of a mirrored one on it.
    fn allow_mirror_image(&mut self) {
        let mirrored = Numbering { names_flipped: [true, false], ..Numbering::default() };
        self.fall_back(mirrored, true, "the squares are read as named on a mirrored board, where a1 is played on");
    }

    fn fall_back(&mut self, numbering: Numbering, for_names: bool, warning: &'static str) {
        if numbering != self.numbering && self.fallbacks.iter().all(|known| known.numbering != numbering) {
            self.fallbacks.push(Fallback { numbering, for_names, warning });
        }
    }

    fn options(&self, numbering: Numbering, explained: bool, plies: Option<usize>) -> ReadOptions<'_> {
        ReadOptions { engine: &self.engine, numbering, dash_captures: self.variant.id == "thai", explained, plies }
    }

    /// The numberings to try on `game`, in order, each with the warning that it calls for.
    ///
    /// A bare position is legal under most numberings, and a mistyped one would pass under some other.
    /// So the only unusual one that it gets is `last_numbering`, from the last legal game with moves. That goes first.
    fn numberings(&self, game: &RawGame, last_numbering: Option<Numbering>) -> Vec<(Numbering, Option<&'static str>)> {
        let first_move = game.moves().next();
        let suits = |fallback: &&Fallback| match first_move {
            Some(text) => !fallback.for_names || Spelling::of(self.numbering, text).algebraic,
            None => fallback.numbering == Numbering::default() || Some(fallback.numbering) == last_numbering,
        };
        let others = self.fallbacks.iter().filter(suits).map(|fallback| (fallback.numbering, Some(fallback.warning)));
        let mut numberings: Vec<_> = [(self.numbering, None)].into_iter().chain(others).collect();
        if first_move.is_none() && game.tag("FEN").is_some() {
            numberings.sort_by_key(|&(numbering, _)| Some(numbering) != last_numbering);
        }
        numberings
    }

    /// Checks `game`, and keeps `last_numbering` up to date.
    pub(super) fn check(
        &self,
        game: &RawGame,
        plies: Option<usize>,
        last_numbering: &mut Option<Numbering>,
    ) -> Checked<Recorded> {
        let mut furthest: Option<Remark> = None;
        for (numbering, warning) in self.numberings(game, *last_numbering) {
            match check(self.options(numbering, true, plies), game) {
                Ok(mut recorded) => {
                    if !recorded.moves.is_empty() {
                        *last_numbering = Some(numbering);
                    }
                    recorded.warnings.splice(..0, warning.map(|warning| Remark::new(game.line, 0, warning)));
                    return Ok(recorded);
                }
                Err(problem) => furthest = furthest.into_iter().chain([problem]).reduce(later),
            }
        }
        Err(furthest.unwrap_or_else(|| Remark::new(game.line, 0, "illegal")))
    }

    pub(super) fn fit(&self, game: &RawGame) -> Fit {
        let fit =
            |(numbering, warning): (Numbering, Option<&str>)| match check(self.options(numbering, false, None), game) {
                Ok(game) => {
                    let is_exact = warning.is_none() && game.warnings.is_empty();
                    Fit { legal_games: 1, legal_plies: game.moves.len(), exact_games: usize::from(is_exact) }
                }
                Err(problem) => Fit { legal_plies: problem.ply.saturating_sub(1), ..Fit::default() },
            };
        self.numberings(game, None).into_iter().map(fit).max().unwrap_or_default()
    }
}

/// The built-ins, ranked by how well they fit a file.
pub struct Guesser {
    /// The best fit first.
    candidates: Vec<Reading>,
    has_huffs: bool,
    best: Arc<Reading>,
}

impl Guesser {
    pub fn new(sample: &[&RawGame]) -> Result<Self> {
        let has_huffs = sample.iter().flat_map(|game| game.moves()).any(|text| text.starts_with('^'));
        let mut ranked: Vec<(Fit, Reading)> = Vec::new();
        for id in VARIANTS.ids() {
            let reading = Reading::guessed(Variant::built_in(id)?, String::new());
            ranked.push((sample.iter().map(|game| reading.fit(game)).sum(), reading));
        }
        ranked.sort_by_key(|&(fit, _)| Reverse(fit));
        let fits = ranked.iter().map(|(fit, reading)| (*fit, &reading.variant)).collect_vec();
        let best = choice(&fits, has_huffs).ok_or_else(|| Error::input("no built-in can be tried on these games"))?;
        Ok(Self { candidates: ranked.into_iter().map(|(_, reading)| reading).collect(), has_huffs, best })
    }

    /// A file is taken to hold one variant, or an illegal game would pass as a legal one of laxer
    /// rules. Only a game that goes wrong from its start is tried under others.
    pub fn reading_of(&self, game: &RawGame) -> Arc<Reading> {
        let fit = self.best.fit(game);
        let is_other_variant = fit.legal_games == 0 && fit.legal_plies < START && game.moves().count() >= CONVINCING;
        let own = is_other_variant.then(|| {
            let fits = self.candidates.iter().map(|reading| (reading.fit(game), &reading.variant));
            let legal = fits.filter(|(fit, _)| fit.legal_games == 1).sorted_by_key(|&(fit, _)| Reverse(fit));
            choice(legal.as_slice(), self.has_huffs)
        });
        own.flatten().unwrap_or_else(|| self.best.clone())
    }
}

/// The first of `ranked` that may be taken, with a reason that names all that fit at least as well.
fn choice(ranked: &[(Fit, &Variant)], has_huffs: bool) -> Option<Arc<Reading>> {
    // Rules that excuse a missed capture would fit a faulty record better than its own, so they are only named.
    let may_be_taken = |rules: &Rules| (has_huffs || !rules.captures_can_be_missed()) && rules.men.first_jump_backward;
    let &(best, taken) = ranked.iter().find(|(_, variant)| may_be_taken(&variant.rules))?;
    let (mut equals, mut laxer) = (Vec::new(), Vec::new());
    for (fit, variant) in ranked.iter().filter(|(fit, _)| *fit >= best) {
        if fit.legal_games > best.legal_games {
            laxer.push(variant.id());
        } else if variant.id != taken.id {
            equals.push(variant.id());
        }
    }
    let mut reason = if best == Fit::default() {
        "the first built-in, since none fits".to_owned()
    } else if equals.is_empty() {
        "the built-in that fits best".to_owned()
    } else {
        format!("the first built-in that fits best; {} would do as well", listed(equals, "or"))
    };
    if !laxer.is_empty() {
        reason += &format!("; more games are legal under {}, where not every capture is due", listed(laxer, "or"));
    }
    Some(Arc::new(Reading::guessed(taken.clone(), reason)))
}
