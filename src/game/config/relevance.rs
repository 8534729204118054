//! Which switches differ between two rule sets, and which of those cannot change a game.

use super::{SWITCHES, Switch};
use crate::game::board::Grid;
use crate::game::rules::{Goal, Removal, Switches};

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub switch: &'static Switch,
    /// Why the switch changes nothing, under either rule set or any mixture of the two.
    pub inert: Option<&'static str>,
}

pub fn differences(a: &Switches, b: &Switches) -> Vec<Difference> {
    let differs = |switch: &&Switch| (switch.value)(a) != (switch.value)(b);
    SWITCHES.iter().filter(differs).map(|switch| Difference { switch, inert: switch.inert_across([a, b]) }).collect()
}

impl Switch {
    /// Why this switch has no effect on play in any mixture of `sets`, if it has none.
    pub fn inert_across(&self, sets: [&Switches; 2]) -> Option<&'static str> {
        let all = |holds: fn(&Switches) -> bool| sets.into_iter().all(holds);
        let never_flying = all(|s| !s.kings.flying);
        let orthogonal = all(|s| s.board.grid == Grid::Orthogonal);
        let rows_of_men = all(|s| s.board.start.is_none());
        // With an odd width and an even height, one side has corner squares and the other has none.
        let sides_alike =
            orthogonal || all(|s| s.board.size[0].is_multiple_of(2) || !s.board.size[1].is_multiple_of(2));
        let reason = match self.key {
            "board.rows" | "board.empty_back_rows" | "board.first" if all(|s| s.board.start.is_some()) => {
                "board.start replaces it"
            }
            "board.first" if rows_of_men && sides_alike => "the two sides are alike, so it only swaps their colours",
            "board.long_diagonal" if orthogonal => "every square is played on",
            "board.long_diagonal" if rows_of_men => "a mirror image plays the same game",
            "kings.landing" | "capture.removal" | "capture.reverse" if never_flying => "it affects only flying kings",
            "capture.reverse" if all(|s| s.capture.removal == Removal::End) => "the jumped piece blocks the way back",
            "capture.orthogonal" if orthogonal => "the grid is orthogonal already",
            "men.capture_kings" | "kings.max_run" | "draw.king_moves" if all(|s| s.goal == Goal::FirstKing) => {
                "the first king ends the game"
            }
            _ => return None,
        };
        Some(reason)
    }

    /// Whether a summary of `switches` should state this one. It skips those that have no effect,
    /// and rare rules that are off.
    pub fn is_worth_stating(&self, switches: &Switches) -> bool {
        const RARE: [&str; 10] = [
            "board.empty_back_rows",
            "board.start",
            "men.capture_kings",
            "kings.max_run",
            "capture.huffing",
            "capture.prefer",
            "capture.reverse",
            "capture.orthogonal",
            "crowning.pool",
            "draw.no_capture_moves",
        ];
        match self.key {
            "board.first" => switches.board.start.is_none(),
            "board.long_diagonal" => switches.board.grid == Grid::Diagonal,
            key if RARE.contains(&key) && (self.value)(switches) == (self.value)(&Switches::default()) => false,
            _ => self.inert_across([switches, switches]).is_none(),
        }
    }
}
