//! The exact endings that change their result between two rule sets.

use crate::game::config::Variant;
use crate::lab::analysis::{Ending, endings};
use crate::players::endgame::DEFAULT_MEMORY_MB;
use crate::support::error::Result;
use crate::support::services::Services;

#[derive(Clone, Debug)]
pub struct ExactEndings {
    pub pieces: u32,
    /// The baseline first.
    pub variants: Vec<Solved>,
}

#[derive(Clone, Debug)]
pub struct Solved {
    pub variant: String,
    /// Or why these rules have no tables.
    pub endings: std::result::Result<Vec<Ending>, String>,
    /// For a subject, if the baseline has tables too: the materials whose usual result differs, the baseline's first.
    pub changes: Option<Vec<[Ending; 2]>>,
}

impl ExactEndings {
    pub(super) fn solve(compared: &[Variant], pieces: u32, services: &Services) -> Result<Self> {
        let mut variants: Vec<Solved> = Vec::new();
        for variant in compared {
            let endings = match endings(&variant.rules, pieces, DEFAULT_MEMORY_MB, services, |_| {}) {
                Err(error) if error.is_bad_input() => Err(error.message().to_owned()),
                solved => Ok(solved?),
            };
            let baseline = variants.first().and_then(|baseline| baseline.endings.as_ref().ok());
            let changes = baseline.zip(endings.as_ref().ok()).map(|(baseline, subject)| changes(baseline, subject));
            variants.push(Solved { variant: variant.id.clone(), endings, changes });
        }
        Ok(Self { pieces, variants })
    }
}

fn changes(baseline: &[Ending], subject: &[Ending]) -> Vec<[Ending; 2]> {
    let change = |ours: &Ending| {
        let theirs = baseline.iter().find(|theirs| theirs.slice == ours.slice && theirs.usual().0 != ours.usual().0)?;
        Some([theirs.clone(), ours.clone()])
    };
    subject.iter().filter_map(change).collect()
}
