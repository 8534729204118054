//! The tags and square names of other programs: what we read, and what we write for them.

use crate::records::{legal, measured, problem, replayed};
use crate::sandbox::{GREEDY, RANDOM, Sandbox, contains_all, tournament};

#[test]
fn the_sites_numbers_and_names_are_known() {
    for (tag, moves, id) in [
        ("GameType \"96\"", "32-28", "breakthrough"),
        ("GameType \"97\"", "46-41", "frysk"),
        ("GameType \"98\"", "32-28", "antidraughts"),
        ("GameType \"99\"] [FEN \"W:W28:B1:H0:F1\"", "28-23", "international"),
        ("GameType \"32\"", "c3-d4", "english"),
        ("Variant \"American/English\"", "c3-d4 b6-c5", "english"),
        ("Variant \"American/English\"", "11-15 24-19", "english"),
        ("Variant \"Pool\"", "c3-d4 b6-c5", "american-pool"),
        ("Variant \"Anglo American\"", "c3-d4 b6-c5", "english"),
        ("Variant \"Zimbabwean pool checkers\"", "c3-d4 b6-c5", "american-pool"),
        ("Variant \"Dameo\"", "c3c4 c6c5", "dameo"),
        ("Variant \"Damme's draughts\"", "32-28", "damme"),
        ("Variant \"BRKTHRU\"", "32-28", "breakthrough"),
        ("Variant \"Frysk!\"", "46-41", "frysk"),
        ("Variant \"From Position\"", "32-28", "international"),
        ("Variant \"Standard\"] [GameType \"25\"", "c3-d4", "russian"),
        ("Variant \"Russian draughts\"", "c3-d4", "russian"),
        ("Variant \"Antidraughts\"] [GameType \"20\"", "32-28", "antidraughts"),
    ] {
        let read = &legal(format!("[{tag}] 1. {moves} *"), "", &[])["variants"][0];
        assert_eq!(read["variant"], id, "{tag}");
        contains_all(read["reason"].as_str().unwrap(), &["tag"]);
    }
    legal("[Variant \"English\"] 1. c3-d4 b6-c5 *", "", &["the side that starts"]);
}

#[test]
fn each_game_type_of_the_standard_is_its_built_in() {
    for (game_type, moves, id) in [
        ("20,W,10,10,N2,0", "32-28", "international"),
        ("21,B,8,8,N1,0", "11-15", "english"),
        ("22,W,8,8,N2,1", "21-17", "italian"),
        ("23,B,8,8,N1,0", "11-15", "american-pool"),
        ("23,W,8,8,A0,0", "c3-d4", "american-pool"),
        ("23,B,8,8,A1,1", "c3-d4", "jamaican"),
        ("23,W,8,8,A1,1", "c3-d4", "jamaican"),
        ("24,W,8,8,N1,1", "10-14", "spanish"),
        ("25,W,8,8,A0,0", "c3-d4", "russian"),
        ("26,W,8,8,A0,0", "c3-d4", "brazilian"),
        ("27,W,12,12,N2,0", "44-38", "canadian"),
        ("28,W,8,8,N1,1", "10-14", "portuguese"),
        ("29,W,8,8,A0,0", "c3-d4", "czech"),
        ("30,W,8,8,A0,0", "c3-c4", "turkish"),
        ("31,B,8,8,N2,0", "25-21", "thai"),
        ("40,W,10,10,N2,0", "32-28", "frisian"),
        ("41,W,10,8,A0,0", "c3-d4", "spantsiretti"),
        // Another board can make a built-in of its own.
        ("27,W,12,12,N2,1", "44-38", "sri-lankan"),
        ("20,W,14,14,N2,0", "58-51", "dumm"),
        ("20,W,12,12,N2,0", "44-38", "canadian"),
        ("20,W,8,8,A0,0", "c3-d4", "brazilian"),
        ("25,W,10,8,A0,0", "c3-d4", "spantsiretti"),
    ] {
        let read = legal(format!("[GameType \"{game_type}\"] 1. {moves} *"), "", &[]);
        assert_eq!(read["variants"][0]["variant"], id, "{game_type}");
    }
    let both = legal("[Variant \"Pool\"] [GameType \"23,B,8,8,A1,1\"] 1. c3-d4 *", "", &[]);
    assert_eq!(both["variants"][0]["variant"], "jamaican");
}

#[test]
fn a_mirrored_game_may_be_named_as_on_the_usual_board() {
    for id in ["spanish", "portuguese", "italian"] {
        let moves = "1. g3-f4 d6-e5 2. f4xd6 c7xe5 *";
        let read = legal(format!("[Variant \"{id}\"] {moves}"), "", &["mirrored"]);
        assert_eq!(read["variants"][0]["variant"], id);
        legal(moves, &format!("--variant {id}"), &["mirrored"]);
    }
    legal("[Variant \"Jamaican\"] 1. c3-d4 b6-c5 *", "", &["as is the custom"]);
}

#[test]
fn a_guess_names_every_built_in_that_fits_as_well() {
    let reasons = |pdn: &str, status| {
        let read = replayed(pdn, status, "");
        let line = |found: &serde_json::Value| format!("{} {}", found["variant"], found["reason"]);
        read["variants"].as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    let english = "1. 11-15 22-18 2. 15x22 25x18 3. 8-11 29-25 *\n";
    let all =
        ["\"english\"", "lounge-english", "giant-huffing", "american-pool", "suicide", "kingscourt", "old-french"];
    contains_all(&reasons(english, 0)[0], &all);
    assert!(!reasons(english, 0)[0].contains("russian"));

    // A game that is unlike the rest of its file, and one that comes after the sample.
    contains_all(&reasons(&("1. 32-28 19-23 2. 28x19 14x23 *\n".repeat(3) + english), 0)[1], &all);
    contains_all(&reasons(&("[GameType \"20\"] 1. 32-28 *\n".repeat(200) + "1. 11-15 22-18 *"), 0)[1], &all);

    contains_all(
        &reasons("1. 11-15 22-18 2. 8-11 *", 1)[0],
        &["more games are legal under giant-huffing or old-french"],
    );
    contains_all(&reasons("1. 1-99 *", 1)[0], &["none fits"]);
}

#[test]
fn tags_that_are_passed_over_are_warned_of() {
    legal("[Variant \"Lasca\"] 1. 32-28 *", "", &["\"Lasca\" is not known"]);
    legal("[Variant \"Russian\"] [GameType \"20\"] 1. c3-d4 *", "", &["does not go with"]);
    legal("[GameType \"20,W,10,10,N1,0\"] 1. 32-28 *", "", &["not as the tags declare"]);
}

#[test]
fn a_chain_may_be_written_leg_by_leg() {
    for between in [" ", ",", " 2. "] {
        let game = format!(
            "[Variant \"American/English\"] [P1 \"A\"] [P2 \"B\"] [FEN \"W:Wa1:Bb2,d4,h8\"] \
             1. a1xc3{between}c3xe5 h8-g7 1-0"
        );
        legal(&game, "", &["leg by leg"]);
        let columns = ["first", "first_colour", "winner", "plies"];
        assert_eq!(measured(&game, "", &columns), ["A white first 2"]);
        assert_eq!(measured(&game, "--variant english", &columns), ["A black first 2"]);
    }
    contains_all(&problem("[GameType \"25\"] [FEN \"W:Wa1:Bb2,d4,h8\"] a1xc3 h8-g7 *", ""), &["go on: a1xc3xe5"]);
}

#[test]
fn the_legs_of_a_chain_need_no_capture_sign() {
    for moves in ["b4b6,b6d6 g7g6", "b4-b6 b6-d6 g7-g6", "b4b6,b6d6 g7g6 2. d6d7 g6g5 3. d7d8K"] {
        let game = format!("[Variant \"Dameo\"] [FEN \"W:Wb4:Bb5,c6,g7:H0:F1\"] 1. {moves} 1-0");
        legal(&game, "", &["leg by leg"]);
        assert_eq!(measured(&game, "", &["plies"]), [if moves.ends_with('K') { "5" } else { "2" }]);
    }
    legal("[Variant \"Dameo\"] [FEN \"W:Wb4:Bb5,b7,h5\"]\nb4b6,b6b8K h5h4 *", "", &["leg by leg"]);
    legal("[GameType \"31\"] [FEN \"B:W23,14,2:B27\"] 27-18 18-9 *", "", &["leg by leg"]);
    assert_eq!(replayed("[Variant \"Dameo\"] 1. c3c4,c4c5 *", 1, "")["problems"][0]["ply"], 2);
}

#[test]
fn spanish_and_thai_may_be_numbered_from_whites_side() {
    legal("1. 10-14 23-19 *", "--variant spanish", &["from White's side"]);
    legal("[Variant \"spanish\"] 1. 10-14 23-19 *", "", &["from White's side"]);
    legal("1. 25-21 5-9 *", "--variant thai", &["from White's side"]);
    legal("1. 23-19 10-14 *", "--variant spanish", &[]);
    legal("1. 10-14 * [FEN \"W:W10:B23\"] *", "--variant spanish", &["from White's side"; 2]);
    contains_all(&problem("[FEN \"W:W1:B20\"] *", ""), &["crowning row"]);
    contains_all(&problem("1. 22-18 *", "--variant english"), &["Black is to move"]);
}

#[test]
fn messages_use_the_files_own_notation() {
    for (game, flags, message) in [
        ("[GameType \"25\"] 1. c3-d4 f6-e5 2. a3-b4", "", "a capture is due: d4xf6"),
        ("[GameType \"25\"] 1. d4-e5", "", "no piece on d4"),
        ("[GameType \"25\"] 1. b2-c3", "", "square c3 is occupied"),
        ("[GameType \"25\"] [FEN \"W:Wb8:Bh6\"]", "", "man on square b8"),
        ("[GameType \"24\"] 1. 10-14 23-19 2. 9-13", "", "a capture is due: 14x23"),
        ("1. 10-14 23-19 2. 9-13", "--variant spanish", "a capture is due: 14x23"),
        ("[Variant \"American/English\"] 1. c3-d4 a3-b4", "--variant english", "a3 is White's, and Black"),
    ] {
        contains_all(&problem(game, flags), &[message]);
    }
}

#[test]
fn what_we_write_tells_other_programs_the_board_and_the_start() {
    let cases = [
        ("'frysk'", Some("40,W,10,10,N2,0"), Some("W:W46,47,48,49,50:B1,2,3,4,5")),
        ("'sri-lankan'", Some("27,W,12,12,N2,1"), None),
        ("'jamaican'", Some("23,B,8,8,A1,1"), None),
        ("'portuguese'", Some("28,W,8,8,N2,1"), None),
        ("'dumm'", Some("20,W,14,14,N2,0"), None),
        ("'antidraughts'", Some("98,W,10,10,N2,0"), None),
        ("'breakthrough'", Some("96,W,10,10,N2,0"), None),
        ("'brazilian'", Some("26,W,8,8,A0,0"), None),
        ("'turkish'", Some("30,W,8,8,A0,0"), None),
        ("'nigerian'", None, None),
        ("'giant-huffing'", None, None),
        (
            "{ id = 'thin', extends = 'russian', board.rows = 1 }",
            Some("25,W,8,8,N2,0"),
            Some("W:W29,30,31,32:B1,2,3,4"),
        ),
        ("{ id = 'duel', extends = 'killer', board.start = 'B:W46:B5' }", None, Some("B:W46:B5")),
    ];
    for (variant, game_type, fen) in cases {
        let header = format!("variants = [{variant}]; games = 2; opening_plies = 0");
        let sandbox = Sandbox::with("t.toml", tournament(&header, &[RANDOM, GREEDY]));
        sandbox.ok("run t.toml --out out");
        let games = sandbox.read("out/games.pdn");
        let tag = |name: &str| games.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("\"]"));
        assert_eq!((tag("[GameType \""), tag("[FEN \"")), (game_type, fen), "{variant}");
        legal(&games, "", &[]);
        if game_type.is_some() {
            let is_standard = |line: &&str| !line.starts_with("[Variant") && !line.starts_with("[Rules");
            legal(games.lines().filter(is_standard).collect::<Vec<_>>().join("\n"), "", &[]);
        }
    }
}
