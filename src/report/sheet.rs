//! A rule sheet for the table: one page, with its words from the switches and its pictures from the engine.

use maud::{Markup, html};

use super::comparison::wording::capitalised;
use super::diagram::{Diagram, Examples};
use super::page::document;
use crate::game::board::{Grid, Side, Wide, Word};
use crate::game::config::Variant;
use crate::game::rules::{Goal, Rules, SWITCHES, Switch, differences};
use crate::support::text::{counted, printable, shortened};

/// In points. A sheet takes the first at which it fits.
const TYPE_SIZES: [f64; 6] = [10.0, 9.5, 9.0, 8.5, 8.0, 7.0];
/// In millimetres: what both A4 and Letter paper leave to the sections.
const ROOM_WIDTH: f64 = 188.0;
const ROOM_HEIGHT: f64 = 226.0;
/// In millimetres: the line of the footer that explains the mark on assumed rules.
const ASSUMED_NOTE_HEIGHT: f64 = 4.0;
const ASSUMED_NOTE: &str =
    "The source of this game does not state the rules marked as assumed. Agree on them before you play.";
/// More differences are only counted, since the rest of the sheet has them all.
const MOST_DIFFERENCES: usize = 8;
const STYLE: &str = concat!(include_str!("sheet.css"), include_str!("board.css"));

struct Section {
    title: String,
    sentences: Vec<String>,
    pictures: Vec<(&'static str, Option<Diagram>)>,
}

/// What the switches with these keys say, where they are worth stating. A key may also be a whole table.
/// Each clause comes with the key of its switch.
pub fn clauses(rules: &Rules, keys: &[&str]) -> Vec<(&'static str, String)> {
    let switches =
        keys.iter().flat_map(|&key| SWITCHES.iter().filter(move |switch| switch.key == key || switch.parts().0 == key));
    let mut clauses = Vec::new();
    for switch in switches.filter(|switch| switch.is_worth_stating(rules)) {
        clauses.extend(switch.words(rules).split("; ").map(|clause| (switch.key, clause.to_owned())));
    }
    clauses
}

fn stated(variant: &Variant, keys: &[&str]) -> Vec<String> {
    clauses(&variant.rules, keys).iter().map(|(key, clause)| variant.marked(&[key], &capitalised(clause))).collect()
}

fn set_up(variant: &Variant) -> Section {
    let rules = &*variant.rules;
    let start = rules.start::<Wide>();
    let pieces = match Side::BOTH.map(|side| u64::from(start.pieces(side).count())) {
        [white, black] if white == black => format!("Each side has {}, set out as shown", counted(white, "piece")),
        [white, black] => format!("White has {} and Black {black}, set out as shown", counted(white, "piece")),
    };
    let pieces = variant.marked(&["board.rows", "board.empty_back_rows", "board.start"], &pieces);
    let geometry = rules.geometry();
    let corner = (geometry.grid == Grid::Diagonal).then(|| {
        let shade = if geometry.square_at(0, geometry.height - 1).is_some() { "dark" } else { "light" };
        variant.marked(&["board.long_diagonal"], &format!("White has a {shade} square in the left-hand corner"))
    });
    let turns = format!("{} moves first, and then the players take turns", start.turn.title());
    let turns = variant.marked(&["board.first"], &turns);
    let sentences =
        stated(variant, &["board.size", "board.grid"]).into_iter().chain(corner).chain([pieces, turns]).collect();
    Section { title: "Set-up".into(), sentences, pictures: vec![("", Some(Diagram::start(rules)))] }
}

fn moving(variant: &Variant, has_kings: bool) -> Section {
    let rules = &*variant.rules;
    let (examples, mut sentences) = (Examples(rules), stated(variant, &["men.steps", "men.line_moves"]));
    sentences.insert(1, "A man's step is one square, and never backward".into());
    let mut pictures = vec![("A man", examples.steps(false))];
    pictures.extend(rules.men.line_moves.then(|| ("A line move", examples.line_move())));
    if has_kings {
        sentences.extend(stated(variant, &["kings.steps", "kings.flying", "kings.max_run"]));
        pictures.push(("A king", examples.steps(true)));
    }
    Section { title: "Moving".into(), sentences, pictures }
}

fn capturing(variant: &Variant, has_kings: bool) -> Section {
    let rules = &*variant.rules;
    let examples = Examples(rules);
    let jumper = if has_kings && rules.kings.flying { "A man" } else { "It" };
    let may_stop = Switch::find("capture.must_continue").is_ok_and(|switch| switch.is_worth_stating(rules));
    let extent =
        if may_stop { String::new() } else { variant.marked(&["capture.must_continue"], ", for as long as it can") };
    let mut sentences =
        vec![format!("A piece jumps one enemy at a time{extent}. {jumper} lands on the free square right behind")];
    sentences.extend(stated(
        variant,
        &["men.captures", "men.capture_backward", "men.first_jump_backward", "men.capture_kings"],
    ));
    sentences.extend(stated(variant, if has_kings { &["kings.captures", "kings.landing"] } else { &[] }));
    if rules.capture.huffing {
        let huffing = "If you could capture and do not, your opponent may huff: take a piece that should have captured off the board, and then move";
        sentences.push(variant.marked(&["capture.compulsory", "capture.huffing"], huffing));
    }
    let is_told = |key: &&str| rules.capture.huffing && ["capture.compulsory", "capture.huffing"].contains(key);
    let keys = SWITCHES.iter().map(|switch| switch.key).filter(|key| key.starts_with("capture.") && !is_told(key));
    sentences.extend(stated(variant, &keys.collect::<Vec<_>>()));
    let mut pictures = vec![("A man", examples.jumps(false))];
    let free_choice = if may_stop { "Either way, or stop short" } else { "Either way" };
    let choice = |(diagram, is_free)| (if is_free { free_choice } else { "Two, not one" }, Some(diagram));
    pictures.extend(examples.choice().map(choice));
    pictures.extend(has_kings.then(|| ("A king", examples.jumps(true))));
    Section { title: "Capturing".into(), sentences, pictures }
}

fn crowning(variant: &Variant) -> Section {
    let rules = &*variant.rules;
    let mut sentences = vec!["A man that ends its move on the far row becomes a king".to_owned()];
    sentences.extend(stated(variant, &["crowning"]));
    if rules.crowning.pool {
        let placing = "The player who crowns puts it on a free square of the opponent's back row";
        sentences.push(variant.marked(&["crowning.pool"], placing));
    }
    Section { title: "Crowning".into(), sentences, pictures: vec![("", Examples(rules).crowning())] }
}

fn ending(variant: &Variant) -> Section {
    // A draw rule that is off is nothing that players need to know.
    let draw = &variant.rules.draw;
    let off = [("draw.king_moves", draw.king_moves == 0), ("draw.endgames", draw.endgames.is_empty())];
    let keys =
        SWITCHES.iter().map(|switch| switch.key).filter(|&key| key.starts_with("draw.") && !off.contains(&(key, true)));
    let sentences = stated(variant, &["win"].into_iter().chain(keys).collect::<Vec<_>>());
    Section { title: "The end".into(), sentences, pictures: Vec::new() }
}

fn changes(variant: &Variant, base: &Variant) -> Section {
    let rules = &*variant.rules;
    let all = differences(&base.rules, rules)
        .into_iter()
        .filter(|change| change.inert.is_none() || change.switch.role().is_setup());
    let words = |switch: &Switch| match switch.key {
        "board.start" => "The pieces start as shown above".into(),
        "draw.endgames" if !rules.draw.endgames.is_empty() => "Other endings are drawn, as above".into(),
        _ => capitalised(&switch.words(rules)),
    };
    let mut sentences: Vec<String> =
        all.map(|change| variant.marked(&[change.switch.key], &words(change.switch))).collect();
    if sentences.len() > MOST_DIFFERENCES {
        let others = sentences.drain(MOST_DIFFERENCES - 1..).count();
        sentences.push(format!("{others} more rules differ: read the whole sheet"));
    }
    Section { title: format!("If you know {}", shortened(&base.name, 60)), sentences, pictures: Vec::new() }
}

impl Section {
    /// In millimetres, by the measures of sheet.css and with a wide typeface.
    fn height(&self, points: f64, is_large: bool) -> f64 {
        let (em, picture) = (points * 25.4 / 72.0, if is_large { 36.0 } else { 26.0 });
        let pictures = self.pictures.iter().filter(|(_, diagram)| diagram.is_some()).count() as f64;
        let letters_a_line = (ROOM_WIDTH - 8.5 - pictures * (picture + 2.5)) / (0.56 * em);
        let lines: f64 = self.sentences.iter().map(|sentence| (sentence.len() as f64 / letters_a_line).ceil()).sum();
        let text = 6.1 + lines * 1.32 * em;
        4.7 + if pictures > 0.0 { text.max(picture + 2.0) } else { text }
    }

    fn html(&self, is_large: bool) -> Markup {
        html! {
            section {
                div {
                    h2 { (printable(&self.title)) }
                    ul { @for sentence in &self.sentences { li { (printable(sentence)) "." } } }
                }
                div.pictures.large[is_large] {
                    @for (caption, diagram) in &self.pictures {
                        @if let Some(diagram) = diagram {
                            figure { (diagram) @if !caption.is_empty() { figcaption { (caption) } } }
                        }
                    }
                }
            }
        }
    }
}

/// The page for `variant`, with what differs from the game that it is based on, if it has one.
pub fn sheet(variant: &Variant, base: Option<&Variant>) -> String {
    let has_kings = variant.rules.win.goal != Goal::FirstKing;
    let mut sections = vec![
        set_up(variant),
        moving(variant, has_kings),
        capturing(variant, has_kings),
        crowning(variant),
        ending(variant),
    ];
    sections.extend(base.map(|base| changes(variant, base)).filter(|changes| !changes.sentences.is_empty()));
    let height = |points: f64| -> f64 {
        sections.iter().enumerate().map(|(index, section)| section.height(points, index == 0)).sum()
    };
    let room = if variant.assumed.is_empty() { ROOM_HEIGHT } else { ROOM_HEIGHT - ASSUMED_NOTE_HEIGHT };
    let [.., smallest] = TYPE_SIZES;
    let points = TYPE_SIZES.into_iter().find(|&points| height(points) <= room).unwrap_or(smallest);
    let name = shortened(&variant.name, 80);
    let body = html! {
        body style={ "--type: " (points) "pt" } {
            header { h1 { (printable(&name)) } p { (printable(&shortened(&variant.description, 160))) } }
            main { @for (index, section) in sections.iter().enumerate() { (section.html(index == 0)) } }
            footer {
                "White moves up the page. A dot is where a move may end, and a cross is a piece that it takes. "
                "Made by draughtslab."
                @if !variant.assumed.is_empty() { br; (ASSUMED_NOTE) }
            }
        }
    };
    document(&name, STYLE, body)
}
