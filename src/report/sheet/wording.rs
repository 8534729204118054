//! The rules as a sheet tells them: to someone who has never played, and with nothing left to guess.

use crate::game::board::{Grid, Side, Wide, Word};
use crate::game::rules::{Goal, Landing, Line, MidChain, Removal, Rules, SWITCHES, Step, Switch};
use crate::report::comparison::wording::capitalised;
use crate::support::text::counted;

/// A sentence without its full stop, and the switches whose values it tells.
pub struct Rule {
    pub keys: Vec<&'static str>,
    pub text: String,
}

impl Rule {
    pub(super) fn new(keys: &[&'static str], text: impl Into<String>) -> Self {
        Self { keys: keys.into(), text: text.into() }
    }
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

/// The switches' own words, where those are plain enough.
fn stated(rules: &Rules, keys: &[&str]) -> Vec<Rule> {
    clauses(rules, keys).into_iter().map(|(key, clause)| Rule::new(&[key], capitalised(&clause))).collect()
}

pub(super) fn has_kings(rules: &Rules) -> bool {
    rules.win.goal != Goal::FirstKing
}

/// Whether a king can ever jump. Where the first one wins, that is only in the capture that crowns it.
fn has_jumping_kings(rules: &Rules) -> bool {
    has_kings(rules) || rules.crowning.mid_chain == MidChain::Continue
}

pub(super) fn may_stop(rules: &Rules) -> bool {
    Switch::find("capture.must_continue").is_ok_and(|switch| switch.is_worth_stating(rules))
}

pub fn set_up(rules: &Rules) -> Vec<Rule> {
    let (start, geometry) = (rules.start::<Wide>(), rules.geometry());
    let pieces = match Side::BOTH.map(|side| u64::from(start.pieces(side).count())) {
        [white, black] if white == black => format!("Each side has {}", counted(white, "piece")),
        [white, black] => format!("White has {} and Black {black}", counted(white, "piece")),
    };
    let mut told = stated(rules, &["board.size", "board.grid"]);
    if geometry.grid == Grid::Diagonal {
        let shade = if geometry.square_at(0, geometry.height - 1).is_some() { "dark" } else { "light" };
        told.push(Rule::new(&["board.long_diagonal"], format!("White has a {shade} square in the left-hand corner")));
    }
    let pieces = format!("{pieces}, set out as shown. A plain piece is called a man");
    told.push(Rule::new(&["board.rows", "board.empty_back_rows", "board.start"], pieces));
    let turns = format!("{} moves first. Then the players take turns to move one piece", start.turn.title());
    told.push(Rule::new(&["board.first"], turns));
    told
}

pub fn moving(rules: &Rules) -> Vec<Rule> {
    let directions = rules.directions();
    let steps = Step::words(&directions.men_steps);
    let mut told = vec![Rule::new(
        &["men.steps"],
        format!("A man moves one square {steps}, to a free square. It never steps backward"),
    )];
    told.push(Rule::new(&["men.line_moves"], match rules.men.line_moves {
        true => format!("A man may also go {steps} over an unbroken line of its own men (not kings), to the free square right behind them"),
        false => "No piece passes over one of its own side".into(),
    }));
    if has_kings(rules) {
        let reach = if rules.kings.flying { "over any number of free squares" } else { "one square" };
        let lines = Line::words(&directions.king_steps);
        told.push(Rule::new(
            &["kings.steps", "kings.flying"],
            format!("A king moves {reach} {lines}, backward as well as forward"),
        ));
        if let moves @ 1.. = rules.kings.max_run {
            let limit = counted(moves.into(), "move");
            told.push(Rule::new(
                &["kings.max_run"],
                format!(
                    "While you have a man, you may make at most {limit} in a row with the same king, unless it captures"
                ),
            ));
        }
    }
    let lines = [&directions.men_captures, &directions.king_steps, &directions.king_captures];
    let runs_straight =
        directions.men_steps != [Step::Diagonal] || lines.iter().any(|lines| lines.contains(&Line::Straight));
    if rules.board.grid == Grid::Diagonal && runs_straight {
        told.push(Rule::new(
            &[],
            "Along a row or a column only the dark squares count, so the next square is two away",
        ));
    }
    told
}

pub fn capturing(rules: &Rules) -> Vec<Rule> {
    let jump =
        "To capture, jump over one enemy piece that is next to yours, and land on the free square right behind it";
    let removal = match rules.capture.removal {
        _ if !rules.kings.flying || !has_jumping_kings(rules) => "A piece that you jump comes off the board",
        Removal::End => {
            "The pieces that you jump come off the board when your move is over. Until then they stay in the way, and cannot be jumped again"
        }
        Removal::Immediate => "A piece that you jump comes off the board at once, so it no longer blocks the way",
    };
    let mut told = vec![Rule::new(&[], jump), Rule::new(&["capture.removal"], removal)];
    told.extend(men_captures(rules).into_iter().chain(king_captures(rules)).chain(chains(rules)).chain(duties(rules)));
    told
}

fn men_captures(rules: &Rules) -> Vec<Rule> {
    let ways = match (rules.men.capture_backward, rules.men.first_jump_backward) {
        (false, _) => "but never backward",
        (true, true) => "backward as well as forward",
        (true, false) => "but the first jump of its move may not go backward. Later jumps may",
    };
    let keys = ["men.captures", "capture.orthogonal", "men.capture_backward", "men.first_jump_backward"];
    let mut told =
        vec![Rule::new(&keys, format!("A man captures {}, {ways}", Line::words(&rules.directions().men_captures)))];
    let victims = if rules.men.capture_kings { "A man may capture a king" } else { "A man may never capture a king" };
    told.extend(has_kings(rules).then(|| Rule::new(&["men.capture_kings"], victims)));
    told
}

fn king_captures(rules: &Rules) -> Vec<Rule> {
    if !has_jumping_kings(rules) {
        return Vec::new();
    }
    let lines = Line::words(&rules.directions().king_captures);
    let reach = if rules.kings.flying {
        "from any distance if the squares between are free"
    } else {
        "a piece that is next to it"
    };
    let captures = format!("A king captures {lines}, backward as well as forward. It jumps {reach}");
    let must_go_on = "If it can jump again from some of those squares, it must choose one of them";
    let landing = match rules.kings.landing {
        Landing::Adjacent => "A king too lands right behind the piece that it jumps".into(),
        Landing::Any => "A king lands on any free square behind that piece, up to the next piece in the line. It need not choose a square from which it can jump again".into(),
        other => format!("A king lands on any free square behind that piece, up to the next piece in the line. {must_go_on}{}", match other {
            Landing::AdjacentAfterKing => ". If the last piece that it takes is a king, it stops right behind that king",
            Landing::AdjacentLast => ". After its last jump it stops right behind the piece that it took",
            _ => "",
        }),
    };
    let landing = rules.kings.flying.then(|| Rule::new(&["kings.landing"], landing));
    [Rule::new(&["kings.captures", "kings.flying"], captures)].into_iter().chain(landing).collect()
}

fn chains(rules: &Rules) -> Vec<Rule> {
    let extent = match may_stop(rules) {
        true => "If the same piece can jump again, it may do so in the same turn, and it may stop after any jump",
        false => "If the same piece can jump again, it goes on in the same turn, for as long as it can",
    };
    let has_room = rules.capture.removal == Removal::Immediate && rules.kings.flying && has_jumping_kings(rules);
    let turns = match rules.capture.reverse && has_room {
        true => "Between jumps it may change direction, and a king may even turn straight back",
        false => "Between jumps it may change direction, but it may not turn straight back",
    };
    vec![Rule::new(&["capture.must_continue"], extent), Rule::new(&["capture.reverse"], turns)]
}

/// What a player must capture, and what follows if it is missed.
fn duties(rules: &Rules) -> Vec<Rule> {
    let capture = &rules.capture;
    let most = capture.maximum.then_some("takes the most pieces");
    let priorities: Vec<&str> =
        most.into_iter().chain(capture.prefer.iter().map(|preference| preference.words())).collect();
    let choice = match priorities.split_first() {
        None => "If you have several captures, you may choose any of them".into(),
        Some((first, rest)) => {
            let ties: String =
                rest.iter().map(|next| format!(". If that leaves a choice, choose the one that {next}")).collect();
            format!("If you have several captures, you must choose the one that {first}{ties}")
        }
    };
    let duty = match (capture.compulsory, capture.huffing) {
        (true, true) => "If you can capture, you must, or you risk a huff",
        (true, false) => "If you can capture, you must",
        (false, _) => "You never have to capture",
    };
    let mut told =
        vec![Rule::new(&["capture.compulsory"], duty), Rule::new(&["capture.maximum", "capture.prefer"], choice)];
    if capture.huffing {
        let slip = if priorities.is_empty() {
            "you capture nothing when you could"
        } else {
            "you miss a capture, or choose the wrong one"
        };
        let may = if capture.must_huff { "must" } else { "may" };
        let huff = format!(
            "If {slip}, your move stands. Your opponent {may} then huff: take one piece that should have captured off the board, even if it has just moved, and then move"
        );
        told.push(Rule::new(&["capture.huffing", "capture.must_huff"], huff));
    }
    told
}

pub(super) fn far_row_in_a_capture(rules: &Rules) -> &'static str {
    let can_jump_on = rules.men.capture_backward || rules.directions().men_captures.contains(&Line::Straight);
    match rules.crowning.mid_chain {
        MidChain::Pass if can_jump_on => {
            "A man that only touches the far row during a capture, and jumps on, stays a man"
        }
        MidChain::Pass | MidChain::Stop => "A man that jumps onto the far row becomes a king, and its move ends there",
        MidChain::Continue => {
            "A man that jumps onto the far row becomes a king at once, and goes on capturing as a king"
        }
    }
}

pub fn crowning(rules: &Rules) -> Vec<Rule> {
    let marking =
        if has_kings(rules) { ". Put a second piece on top of it, or turn it over, to show that" } else { "" };
    let mut told = vec![
        Rule::new(&[], format!("A man that ends its move on the far row becomes a king{marking}")),
        Rule::new(&["crowning.mid_chain"], far_row_in_a_capture(rules)),
    ];
    let pool = "When you get a king, you must give back one of the pieces that you have captured, if you have any. \
        Put it, as a man, on any free square of your opponent's back row. If none is free, nothing comes back";
    told.extend(rules.crowning.pool.then(|| Rule::new(&["crowning.pool"], pool)));
    told
}

pub fn ending(rules: &Rules) -> Vec<Rule> {
    let (few, is_giveaway) = (rules.win.min_pieces, rules.win.goal == Goal::Giveaway);
    let taken = match (is_giveaway, few) {
        (false, 1) => "You win when you have taken all your opponent's pieces".into(),
        (false, _) => format!("You win when your opponent has fewer than {few} pieces left"),
        (true, 1) => "You win when you have lost all your pieces".into(),
        (true, _) => format!("You win when you have fewer than {few} pieces left"),
    };
    let blocked = match (rules.draw.blocked, is_giveaway) {
        (true, _) => "If a player has pieces but cannot move, the game is a draw",
        (false, false) => "You also win when your opponent has pieces but cannot move",
        (false, true) => "You also win when you have pieces but cannot move",
    };
    let first_king = (!has_kings(rules)).then(|| Rule::new(&["win.goal"], "The first player to get a king wins"));
    let mut told = Vec::from_iter(first_king);
    told.push(Rule::new(&["win.goal", "win.min_pieces"], taken));
    told.push(Rule::new(if rules.draw.blocked { &["draw.blocked"] } else { &["win.goal"] }, blocked));
    // A draw rule that is off is nothing that players need to know.
    let draw = &rules.draw;
    let counts = [
        ("draw.king_moves", draw.king_moves > 0),
        ("draw.no_capture_moves", true),
        ("draw.endgames", !draw.endgames.is_empty()),
        ("draw.material_lead", true),
    ];
    if let times @ 1.. = draw.repetitions {
        let repeated = format!("The same position {times} times, with the same player to move, is a draw");
        told.push(Rule::new(&["draw.repetitions"], repeated));
    }
    told.extend(counts.into_iter().filter(|&(_, is_on)| is_on).flat_map(|(key, _)| stated(rules, &[key])));
    told
}
