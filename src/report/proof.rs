//! What a proof has shown, in words and as JSON.

use std::cmp::Ordering;

use serde_json::{Value, json};

use super::format::{interval, merged, percent_with_interval};
use super::{Block, Table};
use crate::game::board::{Position, Side, Wide};
use crate::game::engine::{Engine, Move};
use crate::game::notation::move_text;
use crate::players::audit::Audit;
use crate::players::solver::{Bounds, Size, Solution, Stop, result_name};
use crate::support::text::{counted, grouped};

pub struct ProofReport<'a> {
    pub engine: &'a Engine<Wide>,
    pub root: Position<Wide>,
    pub solution: &'a Solution<Wide>,
    /// With the games in each seat.
    pub audits: (&'a [Audit], u64),
    /// Whether the user stopped the search, and not its time limit.
    pub is_interrupted: bool,
}

/// `line` as text, from `position`.
pub fn line_text(engine: &Engine<Wide>, mut position: Position<Wide>, line: &[Move<Wide>]) -> Vec<String> {
    let text = |mv| {
        let text = move_text::text(engine, &position, mv);
        position = engine.play(&position, mv);
        text
    };
    line.iter().map(text).collect()
}

/// Completes "with perfect play, …".
pub fn outcome_words(result: Ordering, length: Option<String>, winners: [&str; 2]) -> String {
    let length = length.map(|length| format!(" in {length}"));
    match result {
        Ordering::Equal => "the game is a draw".into(),
        _ => format!("{} wins{}", winners[usize::from(result.is_lt())], length.unwrap_or_default()),
    }
}

/// What is known for `mover`, short of the whole result.
fn partly(bounds: Bounds, mover: Side) -> Option<String> {
    let (cannot_lose, cannot_win) = (bounds.at_least.is_ge(), bounds.at_most.is_le());
    let verb = if cannot_lose { "can force at least a draw" } else { "cannot force a win" };
    (cannot_lose || cannot_win).then(|| format!("{} {verb}", mover.title()))
}

impl ProofReport<'_> {
    pub fn blocks(&self) -> Vec<Block> {
        let (solution, mover) = (self.solution, self.root.turn);
        let winners = [mover.title(), (!mover).title()];
        let verdict = match (solution.result.exact(), partly(solution.result, mover)) {
            (Some(result), _) if solution.moves.is_empty() => {
                format!("No move is left to play: {}.", outcome_words(result, None, winners))
            }
            (Some(result), _) => {
                let length =
                    solution.plies.map(|plies| format!("{plies} {}", if plies == 1 { "ply" } else { "plies" }));
                format!("Proved: with perfect play, {}.", outcome_words(result, length, winners))
            }
            (None, Some(known)) => format!("The result is not proved. It is proved that {known}."),
            (None, None) => "The result is not proved.".into(),
        };
        let mut blocks = vec![Block::Paragraph(format!("{} is to move. {verdict}", mover.title()))];
        if !solution.line.is_empty() {
            let kind = if solution.plies.is_some() { "A best line" } else { "A line that keeps this result" };
            blocks.push(Block::Paragraph(format!(
                "{kind}: {}",
                line_text(self.engine, self.root, &solution.line).join(" ")
            )));
        }
        if solution.moves.iter().any(|&(_, bounds)| bounds != Bounds::UNKNOWN) {
            blocks.push(Block::Table(self.moves_table()));
        }
        blocks.push(Block::List(self.notes()));
        if let ([_, ..], games) = self.audits {
            let heading = format!(
                "How often each player threw that result away, in {} in each seat against a perfect opponent, with \
                 95% intervals:",
                counted(games, "game")
            );
            blocks.extend([Block::Paragraph(heading), Block::Table(self.audit_table())]);
        }
        blocks
    }

    fn moves_table(&self) -> Table {
        let mut table = Table::new(&["First move", &format!("Result for {}", self.root.turn.title())]);
        for (mv, bounds) in &self.solution.moves {
            let result = match (bounds.exact(), bounds.at_least, bounds.at_most) {
                (Some(_), ..) => bounds.name(),
                (None, Ordering::Equal, _) => "not proved: a draw or a win",
                (None, _, Ordering::Equal) => "not proved: a draw or a loss",
                _ => "not proved",
            };
            table.row([move_text::text(self.engine, &self.root, mv), result.into()]);
        }
        table
    }

    fn notes(&self) -> Vec<String> {
        let Solution { positions, checked, stop, .. } = *self.solution;
        let counted_all =
            positions.filter(|&all| all > 1).map(|all| format!("Play can reach {} positions.", grouped(all)));
        let checked = (checked > 0).then(|| {
            let what = if stop.is_some() { "what has been proved so far" } else { "the proof" };
            format!("A separate checker has verified {what}, which covers {}.", counted(checked, "position"))
        });
        let stop = stop.map(|stop| match stop {
            Stop::Cancelled => "The search was stopped before the end. The same command goes on from what was finished. If it gets no further, give it a longer --time.",
            Stop::Memory => "The search ran out of memory. Run it again with a higher --memory-mb to go on from there.",
            Stop::Counters => {
                "What is not proved depends on exactly when a draw rule ends the game, which the search cannot follow."
            }
        });
        counted_all.into_iter().chain(checked).chain(stop.map(String::from)).collect()
    }

    fn audit_table(&self) -> Table {
        let mover = self.root.turn;
        let [first, second] = [mover, !mover].map(|side| format!(">As {}", side.title()));
        let mut table = Table::new(&["Player", &first, &second]);
        for audit in self.audits.0 {
            let shares = audit.thrown_away.map(|share| share.map_or("lost anyway".into(), percent_with_interval));
            table.row([audit.player.clone()].into_iter().chain(shares));
        }
        table
    }

    pub fn json(&self) -> Value {
        let solution = self.solution;
        let known = |bounds: Bounds| json!({ "result": bounds.name(), "at_least": result_name(bounds.at_least), "at_most": result_name(bounds.at_most) });
        let first_move = |(mv, bounds): &(Move<Wide>, Bounds)| {
            merged([json!({ "move": move_text::text(self.engine, &self.root, mv) }), known(*bounds)])
        };
        let audit = |audit: &Audit| {
            let [first, second] = audit.thrown_away.map(|share| share.map(|share| interval("share", share)));
            json!({ "player": audit.player, "games": self.audits.1, "first": first, "second": second })
        };
        let stopped = solution.stop.map(|stop| match stop {
            Stop::Cancelled if self.is_interrupted => "interrupt",
            Stop::Cancelled => "time",
            Stop::Memory => "memory",
            Stop::Counters => "draw-rules",
        });
        let rest = json!({
            "turn": self.root.turn,
            "plies": solution.plies,
            "line": line_text(self.engine, self.root, &solution.line),
            "moves": solution.moves.iter().map(first_move).collect::<Value>(),
            "positions": solution.positions,
            "checked": solution.checked,
            "stopped": stopped,
            "thrown_away": self.audits.0.iter().map(audit).collect::<Value>(),
        });
        merged([known(solution.result), rest])
    }
}

/// A large number by its first digits and its power of ten.
fn roughly(number: f64) -> String {
    let written = format!("{number:.1e}");
    if number < 1e6 { grouped(number.round() as u64) } else { written.replace('e', " × 10^") }
}

/// Sentences on how large a game is.
pub fn size_words(size: Size) -> Vec<String> {
    let positions = match size.reachable {
        Some(count) => format!("Play can reach {}.", counted(count, "position")),
        None => {
            format!("The pieces can be placed in {} ways, not all of which play can reach.", roughly(size.placements))
        }
    };
    let tree = size.tree_digits.map(|digits| {
        format!("The game tree has roughly 10^{digits:.0} games, as estimated from the choices in random games.")
    });
    [positions].into_iter().chain(tree).collect()
}
