//! The rule switches, and the checks that make a set of them playable.

mod checked;
mod choices;
mod declaration;
mod difference;
mod directions;
mod endgame;
mod relevance;
mod start;
mod switch;
mod switches;
mod value;

pub use checked::{Rules, fingerprint};
pub use choices::{Goal, Landing, MidChain, Preference, Removal};
pub use declaration::Role;
pub use difference::{Difference, differences, play_alike};
pub use directions::{Line, Step};
pub use endgame::{EndgameRule, MAX_ENDGAME_RULES, Material};
pub use start::Contradiction;
pub use switch::{Switch, spelt_out};
pub use switches::{MAX_DRAW_MOVES, SWITCH_COUNT, SWITCHES, Switches};
pub use value::{Domain, Value};
