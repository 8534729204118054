//! Metrics in the words and units that a draughts player would use.

use crate::game::config::Variant;
use crate::game::rules::Switch;
use crate::lab::metric::{Metric, Unit};
use crate::lab::spec::Player;
use crate::players::agents::{AgentSpec, Kind, Strategy};
use crate::report::format::signed;
use crate::support::stats::Estimate;
use crate::support::text::{Named, fixed, grouped, listed, shortened};

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whom a sentence describes.
pub fn whom(level: &Player) -> String {
    match (level.nodes, &level.agent.strategy) {
        (Some(nodes), _) => format!("at {} nodes a move", grouped(nodes)),
        (None, Strategy::Named(rank)) if level.name == rank.name() => format!("for {rank} players"),
        (None, _) => format!("for the agent {}", level.name),
    }
}

/// The same for several, such as "for child and club players".
pub fn whom_all(levels: &[&Player]) -> String {
    let is_named = |level: &Player| level.rank().is_some_and(|rank| level.name == rank.name());
    let (named, others): (Vec<&Player>, Vec<&Player>) = levels.iter().partition(|level| is_named(level));
    let names = listed(named.iter().map(|level| &level.name), "and");
    let named = (!named.is_empty()).then(|| format!("for {names} players"));
    listed(named.into_iter().chain(others.into_iter().map(whom)), "and")
}

/// `text` as a sentence.
pub fn sentence(text: &str) -> String {
    format!("{}.", capitalised(text))
}

/// A player's name, and what it is.
pub fn described(name: &str, agent: &AgentSpec) -> String {
    match agent.kind() {
        Kind::Child => format!("{name} (a guess at a child's slips, with no data behind it)"),
        Kind::Casual => format!("{name} (a model fitted to online amateurs)"),
        Kind::Human => format!("{name} (a model of people's play)"),
        Kind::Club | Kind::Master => format!("{name} (a trained program)"),
        _ => format!("{name} ({})", agent.describe()),
    }
}

/// A level in a table or a chart.
pub fn label(level: &Player) -> String {
    level.nodes.map_or_else(|| shortened(&level.name, 24), |nodes| format!("{} nodes", grouped(nodes)))
}

/// For a report whose every figure comes from `variant` or from small changes to it.
pub fn assumed_rules_of(variant: &Variant) -> Option<String> {
    let keys: Vec<&str> = variant.assumed.iter().map(String::as_str).collect();
    (!keys.is_empty()).then(|| format!("These figures rest on assumed rules: {}.", unstated(variant, &keys)))
}

/// That the source of `variant` does not state the switches with these `keys`, as a clause.
pub fn unstated(variant: &Variant, keys: &[&str]) -> String {
    let switches = keys.iter().filter_map(|key| Switch::find(key).ok());
    let (draws, others): (Vec<&Switch>, Vec<&Switch>) = switches.partition(|switch| switch.parts().0 == "draw");
    let others = others.into_iter().map(|switch| format!("that {}", switch.words(&variant.rules)));
    let gaps = (!draws.is_empty()).then(|| "when a game is drawn".to_owned()).into_iter().chain(others);
    format!("the source of {} does not say {}", variant.name, listed(gaps, "or"))
}

/// A place in a ranking.
pub fn ranked(rank: u64, is_tied: bool) -> String {
    format!("{}{}", grouped(rank), if is_tied { " (tie)" } else { "" })
}

/// A metric's title and its definition.
pub fn terms(metric: Metric) -> (&'static str, &'static str) {
    match metric {
        Metric::DrawRate => ("Draws", "The share of games that are drawn, by a rule or by agreement."),
        Metric::DecisiveRate => {
            ("Games won", "The share of games that either side wins. One that never ends is not won.")
        }
        Metric::WonPlies => ("Length of a won game", "Plies in the games that either side wins."),
        Metric::DrawnPlies => ("Length of a drawn game", "Plies in the games that nobody wins."),
        Metric::Minutes => ("Playing time", "The minutes that a game takes, at the pace that this page states."),
        Metric::FinishRate => {
            ("Finished in time", "The share of games that end within the minutes that this page states.")
        }
        Metric::OpeningVariety => (
            "Sensible opening moves",
            "In an average turn of the opening, the moves that seem within a quarter of a man of the best.",
        ),
        Metric::FirstScore => {
            ("First player's score", "The points of whoever moves first, with a draw as a half. 50% is fair.")
        }
        Metric::Plies => ("Length", "Plies in a game. A ply is a move by one side."),
        Metric::Skill => (
            "Reward for skill",
            "The rating points (Elo) that a player gains by thinking twice as long, or by making half as many mistakes.",
        ),
        Metric::Branching => ("Moves to choose from", "The legal moves in an average position."),
        Metric::KingValue => ("A king's worth", "How many men raise the chance of winning as much as one king does."),
        Metric::ForcedShare => ("Forced moves", "The share of turns with only one legal move."),
        Metric::LeadChanges => {
            ("Lead changes", "How often the lead in material changes sides, with a king as two men.")
        }
        Metric::ComebackRate => ("Comebacks", "The share of games won by a side that had been behind in material."),
        Metric::FirstKingPly => ("First king", "The ply at which the first king appears, in the games that have one."),
        Metric::EndgamePlies => ("Endgame length", "The plies played after the first king appears."),
        Metric::PiecesAt40 => {
            ("Pieces at ply 40", "The pieces on the board after 40 plies, or at the end of a shorter game.")
        }
        Metric::PiecesAt80 => {
            ("Pieces at ply 80", "The pieces on the board after 80 plies, or at the end of a shorter game.")
        }
        Metric::DrawRepetition => ("Draws by repetition", "The share of games drawn by draw.repetitions."),
        Metric::DrawEndgame => ("Draws by an endgame rule", "The share of games drawn by draw.endgames."),
        Metric::DrawKingMoves => ("Draws by king moves", "The share of games drawn by draw.king_moves."),
        Metric::DrawNoCapture => ("Draws for want of a capture", "The share of games drawn by draw.no_capture_moves."),
        Metric::DrawStalemate => ("Draws by stalemate", "The share of games drawn by draw.blocked."),
        Metric::WonOnMaterial => ("Wins on material", "The share of games won by draw.material_lead."),
        Metric::PlyCapRate => ("Games cut off", "The share of games stopped at the safety cap, which no rule drew."),
    }
}

/// How a metric's values are shown.
pub struct Shown {
    pub factor: f64,
    decimals: usize,
    /// Follows a value directly.
    pub sign: &'static str,
    /// Names the unit of a value, and of a difference.
    pub units: [&'static str; 2],
}

impl Shown {
    pub fn of(metric: Metric) -> Self {
        let plain = |decimals, unit| Self { factor: 1.0, decimals, sign: "", units: [unit; 2] };
        match metric.unit() {
            Unit::Share => Self { factor: 100.0, decimals: 0, sign: "%", units: ["%", "percentage points"] },
            Unit::Plies => plain(0, "plies"),
            Unit::Minutes => plain(1, "minutes"),
            Unit::Elo => plain(0, "Elo"),
            Unit::Moves => plain(1, "moves"),
            Unit::Men => plain(2, "men"),
            Unit::Pieces => plain(1, "pieces"),
            Unit::PerGame => plain(2, "a game"),
        }
    }

    /// A share has a decimal more where rounding would turn "seldom" into "never" or "mostly" into "always".
    pub fn bare(&self, value: f64) -> String {
        let rounded = fixed(self.factor * value, self.decimals);
        let overstates = self.sign == "%" && matches!(rounded.as_str(), "0" | "100") && value.fract() != 0.0;
        if overstates { fixed((self.factor * value).clamp(0.1, 99.9), 1) } else { rounded }
    }

    pub fn value(&self, value: f64) -> String {
        self.bare(value) + self.sign
    }

    pub fn change(&self, value: f64) -> String {
        signed(self.factor * value, self.decimals)
    }

    pub fn value_with_interval(&self, estimate: Estimate) -> String {
        format!("{} ({} to {})", self.value(estimate.value), self.bare(estimate.low), self.bare(estimate.high))
    }

    pub fn change_with_interval(&self, estimate: Estimate) -> String {
        // An end that is rounded to zero would hide which side of it the interval lies on.
        let end = |end: f64| {
            let shows =
                |decimals: &usize| fixed(self.factor * end, *decimals).contains(|digit| ('1'..='9').contains(&digit));
            signed(self.factor * end, (self.decimals..self.decimals + 3).find(shows).unwrap_or(self.decimals))
        };
        format!("{} ({} to {})", self.change(estimate.value), end(estimate.low), end(estimate.high))
    }
}

/// A metric's title, with its unit unless its values carry that themselves.
pub fn titled(metric: Metric) -> String {
    match Shown::of(metric) {
        Shown { sign: "", units: [unit, _], .. } if !matches!(metric.unit(), Unit::Moves | Unit::Pieces) => {
            format!("{}, {unit}", terms(metric).0)
        }
        _ => terms(metric).0.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_reads_as_none_or_all_only_if_it_is() {
        let shares = [0.0, 0.0001, 0.002, 0.261, 0.997, 1.0].map(|share| Shown::of(Metric::DrawRate).value(share));
        assert_eq!(shares, ["0%", "0.1%", "0.2%", "26%", "99.7%", "100%"]);
    }
}
