//! What a design has found so far.

use std::collections::BTreeMap;

use super::brief::Brief;
use super::candidate::Candidate;
use super::confirmation::Confirmed;
use super::flaw::Flaw;
use super::heat::Kind;
use super::standing::Standing;
use super::want::Meets;
use crate::lab::study::design::Level;
use crate::lab::study::findings::{Cell, Failure};
use crate::support::stats::Estimate;

pub(super) const MOST_DESIGNS: usize = 3;

#[derive(Clone, Debug)]
pub struct DesignFindings {
    pub brief: Brief,
    /// The cheaper player that weeded the candidates out, if there was one.
    pub screener: Option<Level>,
    /// The unchanged game, as the chosen players play it.
    pub unchanged: Option<Cell>,
    /// Best first.
    pub designs: Vec<Recommendation>,
    /// Every candidate that played, as it stood before the fresh games, with the last stage that it reached by then.
    pub tried: Vec<(Standing, Kind)>,
    /// Those that would have met the goals but for a flaw.
    pub refused: Vec<(Candidate, Flaw)>,
    /// By id, those that could not be measured.
    pub skipped: BTreeMap<String, Failure>,
    /// Those that changed nothing in the games that they were tried on.
    pub unfelt: Vec<Candidate>,
    /// Of each kind of stage.
    pub games: BTreeMap<Kind, u64>,
}

impl DesignFindings {
    pub fn has_forfeits(&self) -> bool {
        self.skipped.values().any(|&failure| failure == Failure::Forfeit)
    }
}

#[derive(Clone, Debug)]
pub struct Recommendation {
    pub candidate: Candidate,
    /// Nothing if it has had no fresh games yet.
    pub confirmed: Option<Confirmed>,
}

impl Recommendation {
    pub fn meets(&self) -> Meets {
        self.confirmed.as_ref().map_or(Meets::Unclear, Confirmed::meets)
    }

    /// For the goal at `index` in the brief.
    pub fn figure(&self, index: usize) -> (Meets, Option<Estimate>) {
        self.confirmed.as_ref().map_or((Meets::Unclear, None), |confirmed| confirmed.figures[index])
    }
}
