//! Finds the rules of games whose tags do not give them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Reading;
use super::reading::Fit;
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::notation::pdn::RawGame;
use crate::support::error::{Error, Result};
use crate::support::text::listed;

/// A game that goes wrong within this many plies may be of another variant than the rest of its file.
const START: usize = 2;
/// A game with fewer plies is legal under too many rules to show which variant it is.
const CONVINCING: usize = 6;

struct Candidate {
    reading: Reading,
    /// Rules that excuse a missed capture would fit a faulty record better than its own, so they are only named.
    may_be_taken: bool,
}

/// The built-ins, ranked by how well they fit a file.
pub struct Guesser {
    /// The best fit first.
    candidates: Vec<Candidate>,
    best: Arc<Reading>,
}

impl Guesser {
    pub fn new(sample: &[&RawGame]) -> Result<Self> {
        let has_huffs = sample.iter().flat_map(|game| game.moves()).any(|text| text.starts_with('^'));
        let mut ranked = Vec::new();
        for id in VARIANTS.ids() {
            let reading = Reading::guessed(Variant::built_in(id)?, String::new());
            let rules = &reading.variant.rules;
            let may_be_taken = (has_huffs || !rules.captures_can_be_missed()) && rules.men.first_jump_backward;
            let fit = sample.iter().fold(Fit::default(), |sum, game| sum + reading.fit(game));
            ranked.push((fit, Candidate { reading, may_be_taken }));
        }
        ranked.sort_by_key(|&(fit, _)| Reverse(fit));
        let fits: Vec<(Fit, &Candidate)> = ranked.iter().map(|(fit, candidate)| (*fit, candidate)).collect();
        let best = choice(&fits).ok_or_else(|| Error::input("no built-in can be tried on these games"))?;
        Ok(Self { candidates: ranked.into_iter().map(|(_, candidate)| candidate).collect(), best })
    }

    /// A file is taken to hold one variant, or an illegal game would pass as a legal one of laxer
    /// rules. Only a game that goes wrong from its start is tried under others.
    pub fn reading_of(&self, game: &RawGame) -> Arc<Reading> {
        let fit = self.best.fit(game);
        let is_other_variant = fit.legal_games == 0 && fit.legal_plies < START && game.moves().count() >= CONVINCING;
        let own = is_other_variant.then(|| {
            let fits = self.candidates.iter().map(|candidate| (candidate.reading.fit(game), candidate));
            let mut legal: Vec<_> = fits.filter(|(fit, _)| fit.legal_games == 1).collect();
            legal.sort_by_key(|&(fit, _)| Reverse(fit));
            choice(&legal)
        });
        own.flatten().unwrap_or_else(|| self.best.clone())
    }
}

/// The first of `ranked` that may be taken, with a reason that names all that fit at least as well.
fn choice(ranked: &[(Fit, &Candidate)]) -> Option<Arc<Reading>> {
    let &(best, taken) = ranked.iter().find(|(_, candidate)| candidate.may_be_taken)?;
    let (mut equals, mut laxer) = (Vec::new(), Vec::new());
    for (fit, Candidate { reading, .. }) in ranked.iter().filter(|(fit, _)| *fit >= best) {
        if fit.legal_games > best.legal_games {
            laxer.push(reading.variant.id());
        } else if reading.variant.id != taken.reading.variant.id {
            equals.push(reading.variant.id());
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
    Some(Arc::new(Reading::guessed(taken.reading.variant.clone(), reason)))
}
