//! A rule sheet for the table, from which a child can play. Its pictures come from the engine.

pub mod wording;

use maud::{Markup, html};

use super::comparison::wording::capitalised;
use super::diagram::{Diagram, Examples};
use super::page::document;
use crate::game::config::Variant;
use crate::game::rules::{Goal, Line, Rules, Step, Switch, differences};
use crate::support::text::{printable, shortened};
use wording::Rule;

const ASSUMED_NOTE: &str =
    "The source of this game does not state the rules marked as assumed. Agree on them before you play.";
/// More differences are only counted, since the rest of the sheet has them all.
const MOST_DIFFERENCES: usize = 8;
const STYLE: &str = concat!(include_str!("../board.css"), include_str!("sheet.css"));

/// A diagram and its caption.
type Picture = (&'static str, Option<Diagram>);

fn moving_pictures(rules: &Rules) -> Vec<Picture> {
    let examples = Examples(rules);
    let line_move = rules.men.line_moves.then(|| ("Over a line of men", examples.line_move()));
    let king = wording::has_kings(rules).then(|| ("A king", examples.steps(true)));
    [Some(("A man", examples.steps(false))), line_move, king].into_iter().flatten().collect()
}

fn capturing_pictures(rules: &Rules) -> Vec<Picture> {
    let examples = Examples(rules);
    let free_choice = if wording::may_stop(rules) { "Either way, or stop short" } else { "Either way" };
    let choice =
        examples.choice().map(|(diagram, is_free)| (if is_free { free_choice } else { "Two, not one" }, Some(diagram)));
    let king = wording::has_kings(rules).then(|| ("A king", examples.jumps(true)));
    let huff = rules.capture.huffing.then(|| ("Miss this jump, and the man may be huffed", examples.huff()));
    [Some(("A man", examples.jumps(false))), king, choice, huff].into_iter().flatten().collect()
}

fn legend(rules: &Rules) -> String {
    let crown = if rules.win.goal == Goal::FirstKing {
        "A faint crown is where a man wins."
    } else {
        "A piece with a crown is a king."
    };
    let marks = [
        Some(
            "In the pictures, White moves up the page. A dot is where a move may end, and a cross is a piece that it takes.",
        ),
        Some(crown),
        rules.capture.huffing.then_some("A dashed ring is a piece that may be huffed."),
        rules.crowning.pool.then_some("A plus (+) is a square on which a captured man may come back."),
    ];
    marks.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// What a player of `base` must learn.
fn changes(variant: &Variant, base: &Variant) -> Vec<Rule> {
    let rules = &*variant.rules;
    let all = differences(&base.rules, rules).into_iter();
    let words = |switch: &Switch| match switch.key {
        "board.start" => "The pieces start as shown above".into(),
        "draw.endgames" if !rules.draw.endgames.is_empty() => "Other endings are drawn, as above".into(),
        "capture.maximum" if !rules.capture.prefer.is_empty() => "Captures have another priority, as above".into(),
        "board.grid" => {
            let (steps, captures) = (&rules.directions().men_steps, &rules.directions().men_captures);
            let grid = capitalised(&switch.words(rules));
            format!("{grid}. A man moves {}, and captures {}", Step::words(steps), Line::words(captures))
        }
        "draw.king_moves" if rules.draw.king_moves == 0 => "There is no limit on moves by kings alone".into(),
        "crowning.mid_chain" => wording::far_row_in_a_capture(rules).into(),
        _ => capitalised(&switch.words(rules)),
    };
    let mut changes: Vec<Rule> = all
        .filter(|change| change.inert.is_none() || change.switch.role().is_setup())
        .map(|change| Rule::new(&[change.switch.key], words(change.switch)))
        .collect();
    if changes.len() > MOST_DIFFERENCES {
        let others = changes.drain(MOST_DIFFERENCES - 1..).count();
        changes.push(Rule::new(&[], format!("{others} more rules differ: read the whole sheet")));
    }
    changes
}

fn section(variant: &Variant, title: &str, rules: &[Rule], pictures: Vec<Picture>) -> Markup {
    html! {
        section {
            div {
                h2 { (printable(title)) }
                ul { @for Rule { keys, text } in rules { li { (printable(&variant.marked(keys, text))) "." } } }
            }
            div.pictures {
                @for (caption, diagram) in pictures {
                    @if let Some(diagram) = diagram {
                        figure { (diagram) @if !caption.is_empty() { figcaption { (caption) } } }
                    }
                }
            }
        }
    }
}

/// The sheet for `variant`, with what differs from the game that it is based on, if it has one.
pub fn sheet(variant: &Variant, base: Option<&Variant>) -> String {
    let (name, rules) = (shortened(&variant.name, 80), &*variant.rules);
    let known =
        base.map(|base| (shortened(&base.name, 60), changes(variant, base))).filter(|(_, changes)| !changes.is_empty());
    let body = html! {
        body {
            header {
                h1 { (printable(&name)) }
                p { (printable(&shortened(&variant.description, 160))) }
                p.legend { (legend(rules)) @if !variant.assumed.is_empty() { " " (ASSUMED_NOTE) } }
            }
            main {
                (section(variant, "Set-up", &wording::set_up(rules), vec![("", Some(Diagram::start(rules)))]))
                (section(variant, "Moving", &wording::moving(rules), moving_pictures(rules)))
                (section(variant, "Capturing", &wording::capturing(rules), capturing_pictures(rules)))
                (section(variant, "Crowning", &wording::crowning(rules), vec![("Onto the far row", Examples(rules).crowning())]))
                (section(variant, "The end", &wording::ending(rules), Vec::new()))
                @if let Some((base, changes)) = &known { (section(variant, &format!("If you know {base}"), changes, Vec::new())) }
            }
        }
    };
    document(&name, STYLE, body)
}
