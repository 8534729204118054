//! Directions, line moves and the other ways to end, in every command that has to know them.

use crate::sandbox::{Sandbox, tournament};

#[test]
fn an_illegal_move_is_blamed_on_the_switch_that_forbids_it() {
    let cases = [
        ("international 32-22", "men.steps"),
        ("international 37-28", "men.line_moves"),
        ("croda 57-33", "men.line_moves"),
        ("croda --fen W:WK57:B8 57-50", "kings.steps"),
        ("dameo --fen W:W36:B27,8 36x18", "men.captures"),
        ("dameo --fen W:WK36:B27,8 36x18", "kings.captures"),
        ("stockholm --fen W:W28:B33,1 28x39", "men.first_jump_backward"),
        ("damme --fen W:WK46:B37,1 46x28", "kings.landing"),
        ("malaysian --fen W:W56:B1,49:X1 56-50", "capture.must_huff"),
    ];
    for (arguments, key) in cases {
        Sandbox::new().refuses(&format!("moves {arguments}"), &[&format!("({key} = ")]);
    }
}

#[test]
fn rules_that_cannot_be_played_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("show turkish --set men.steps=[sideways]", &["no way forward"]);
    sandbox.refuses("show turkish --set kings.captures=[]", &["is empty"]);
    sandbox.refuses("show english --set capture.must_huff=true", &["huffing is off"]);
    sandbox.refuses("show english --set win.min_pieces=13", &["only 12 pieces"]);
    sandbox.refuses("solve english --pieces 3 --set draw.material_lead=1", &["draw.material_lead"]);
    sandbox.refuses("solve english --pieces 3 --set win.min_pieces=2", &["--pieces 4"]);
}

#[test]
fn two_ways_of_writing_the_same_directions_are_the_same_rules() {
    let lists =
        "men.captures = ['straight', 'diagonal']\nkings.captures = ['diagonal', 'straight']\nmen.steps = ['diagonal']";
    let sandbox = Sandbox::with("v.toml", format!("extends = 'frisian'\ncapture.orthogonal = false\n{lists}"));
    assert!(sandbox.ok("diff frisian v.toml").contains("the same rules"));
    assert!(!sandbox.ok("diff international turkish").contains("men.steps"));
}

#[test]
fn directions_in_a_written_out_file_still_follow_its_grid() {
    let sandbox = Sandbox::new();
    sandbox.write("v.toml", sandbox.ok("show english --toml"));
    let perft = |variant| {
        sandbox.ok(&format!("perft {variant} 3 --set board.grid=orthogonal")).lines().last().map(String::from)
    };
    assert_eq!(perft("v.toml"), perft("english"));
}

#[test]
fn a_file_comes_before_a_built_in_of_its_name_and_a_folder_does_not() {
    let sandbox = Sandbox::new();
    for id in ["german", "russian"] {
        sandbox.write(id, format!("name = 'My own'\nextends = '{id}'"));
        assert!(sandbox.ok(&format!("show {id}")).contains("My own"));
    }
    sandbox.ok("compare dumm --levels 2 --games 2 --out dameo");
    assert!(sandbox.ok("show dameo").contains("Freeling"));
}

/// The moves and the termination of each game that a searcher plays against itself from `start`.
fn self_play(rules: &str, start: &str, nodes: u32) -> Vec<(String, String)> {
    let header = format!(
        "variants = [{{ id = 'v', {rules}, board.start = '{start}' }}]; schedule = 'self-play'; games = 20; opening_plies = 0"
    );
    let sandbox =
        Sandbox::with("t.toml", tournament(&header, &[("a", &format!("kind = 'alphabeta'; nodes = {nodes}"))]));
    sandbox.ok("run t.toml --out out");
    let journal = sandbox.read("out/games.jsonl");
    let games = journal.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    games.map(|game| ["moves", "termination"].map(|key| game[key].as_str().unwrap().to_owned()).into()).collect()
}

#[test]
fn the_side_that_is_ahead_runs_the_counter_down() {
    // White's four men could each advance, and so restart the count, at any time.
    let (rules, start) = ("draw = { repetitions = 0, endgames = [], king_moves = 10", "W:WK46,47,48,49,50:BK1");
    let shortest =
        |games: Vec<(String, String)>| games.iter().filter(|(moves, _)| moves.split(' ').count() <= 20).count();
    let with_lead = self_play(&format!("{rules}, material_lead = 2 }}"), start, 1000);
    assert!(with_lead.iter().all(|(_, termination)| ["material", "captured"].contains(&termination.as_str())));
    assert_eq!(shortest(with_lead), 20);
    assert!(shortest(self_play(&format!("{rules} }}"), start, 1000)) < 10);
}

#[test]
fn the_search_does_not_stalemate_when_that_only_draws() {
    // 46-41 leaves Black no move.
    let opens_by_blocking = |rules| {
        self_play(rules, "W:W46,47,K5:B36", 1000)
            .iter()
            .filter(|(moves, _)| moves == "46-41" || moves == "5-41")
            .count()
    };
    assert_eq!(opens_by_blocking("draw.blocked = false"), 20);
    assert_eq!(opens_by_blocking("draw.blocked = true"), 0);
}

#[test]
fn tables_know_stalemates_line_moves_and_the_fewest_pieces() {
    let solved = |arguments: &str| {
        let result: serde_json::Value =
            serde_json::from_str(&Sandbox::new().ok(&format!("solve {arguments} --json"))).unwrap();
        (result["result"].as_str().unwrap().to_owned(), result["plies"].as_u64().unwrap())
    };
    let blocked = "international --pieces 3 --fen B:W41,47:B36";
    assert_eq!(solved(blocked), ("loss".into(), 0));
    assert_eq!(solved(&format!("{blocked} --set draw.blocked=true")), ("draw".into(), 0));
    let race = "croda --set board.size=6 --set win.goal=first-king --pieces 3 --fen W:W13,7:B24";
    assert_eq!(solved(&format!("{race} --set men.line_moves=true")), ("win".into(), 1));
    let capture = "english --set board.size=6 --set win.min_pieces=2 --pieces 4 --fen W:W11,18:B8,3";
    assert_eq!(solved(capture), ("win".into(), 1));
}

#[test]
fn every_kind_of_player_learns_or_plays_the_new_rules_and_attribution_splits_them() {
    let sandbox = Sandbox::with("a.toml", "extends = 'croda'\nboard.size = 6\nboard.rows = 1");
    sandbox
        .write("b.toml", "extends = 'a.toml'\nmen.line_moves = true\nmen.steps = ['diagonal']\ndraw.material_lead = 1");
    sandbox.ok("train b.toml --games 200 --out b.eval");
    sandbox.ok("compare b.toml --against a.toml --players child,casual --games 16 --attribute --out out");
    let causes = sandbox.read("out/attribution.csv");
    assert!(["men.line_moves", "men.steps", "draw.material_lead"].iter().all(|key| causes.contains(key)), "{causes}");
}
