//! A picture for each switch: a position in which its value shows.

use super::{Diagram, Examples};
use crate::game::board::{Side, Wide, Word};
use crate::game::config::Variant;
use crate::game::notation::fen;
use crate::game::rules::{Rules, Switch, Switches};

/// What `switch` means with the value that it has in `switches`. `rules` are those, if they are valid.
pub fn picture(switch: &Switch, switches: &Switches, rules: Option<&Rules>) -> Option<Diagram> {
    let examples = Examples(switches);
    let (setting, position): (&[&str], &str) = match switch.key {
        "board.first" => return rules.map(|rules| Diagram::of_moves(rules, rules.start())),
        _ if switch.role().is_setup() => return rules.map(Diagram::start),
        "men.steps" => return examples.steps(false),
        "men.line_moves" => return examples.line_move(),
        "men.captures" | "capture.orthogonal" => return examples.jumps(false),
        "kings.steps" => return examples.steps(true),
        "kings.captures" => return examples.jumps(true),
        "men.capture_backward" | "men.first_jump_backward" => (&[], "W:Wd4:Bc3"),
        "men.capture_kings" => (&[], "W:Wc3:BKd4"),
        "kings.flying" | "draw.king_moves" | "draw.repetitions" => (&[], "W:WKb2:BKd6"),
        "kings.landing" => (&["board.size=8", "capture.maximum=false"], "W:WKa1:Bc3,Kf4"),
        "kings.max_run" | "draw.no_capture_moves" => (&["kings.flying=false"], "W:WKc3,e1:Bb6,Kf6"),
        "capture.compulsory" => (&[], "W:Wc3:Bd4"),
        "capture.huffing" => (&[], "W:Wa1:Bd4,b6:Xd4"),
        "capture.must_huff" => (&["capture.huffing=true"], "W:Wa1:Bd4,b6:Xd4"),
        "capture.maximum" => (&[], "W:Wc1:Bb2,d2,d4"),
        "capture.must_continue" => (&["capture.maximum=false"], "W:Wa1:Bb2,d4"),
        "capture.prefer" => (&["capture.maximum=false", "kings.landing=adjacent"], "W:Wa3,Kf2:BKb4,e3"),
        "capture.removal" => (&["board.size=8"], "W:WKa1:Bc3,f4,f2,b4"),
        "capture.reverse" => (&["capture.removal=immediate", "kings.landing=adjacent"], "W:WKc3:Bd4,b2"),
        "crowning.mid_chain" => (&[], "W:Wb4:Bc5,e5"),
        "crowning.pool" | "win.goal" => (&[], "W:Wc5:Ba3"),
        "draw.blocked" => (&[], "W:Wa3:Bb4,c5"),
        "draw.endgames" | "draw.material_lead" => (&[], "B:WKa1,Kc1,Ke1:BKb6"),
        "win.min_pieces" => (&[], "W:Wc1:Bb6,d6,f6"),
        _ => return None,
    };
    let overrides: Vec<String> = ["board.size=6"].iter().chain(setting).map(|&text| text.into()).collect();
    let mut shown = Variant::from_switches("", Switches::default()).ok()?.switches_with(&overrides).ok()?;
    (switch.copy)(&mut shown, switches);
    shown.win.min_pieces = shown.win.min_pieces.min(2);
    let rules = Rules::new(shown, None).ok()?;
    let mut position = fen::parse_on(rules.geometry(), position, Side::White).ok()?;
    if !rules.capture.huffing {
        position.marks = Wide::EMPTY;
    }
    Some(Diagram::of_moves(&rules, position))
}
