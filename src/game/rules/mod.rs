//! The rule switches, and the checks that make a set of them playable.

mod checked;
mod choices;
mod declaration;
mod directions;
mod endgame;
mod switch;
mod switches;

pub use checked::{Contradiction, Difference, Rules, differences, fingerprint, play_alike};
pub use choices::{Goal, Landing, MidChain, Preference, Removal};
pub use declaration::{Domain, Role, Value};
pub use directions::{Line, Step};
pub use endgame::{EndgameRule, MAX_ENDGAME_RULES, Material};
pub use switch::{Switch, spelt_out};
pub use switches::{MAX_DRAW_MOVES, SWITCH_COUNT, SWITCHES, Switches};
