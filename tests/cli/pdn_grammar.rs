//! PDN 3.0's reading grammar and tag rules, and the slips that people make in them.

use serde_json::json;

use crate::records::{legal, measured, problem, replayed};
use crate::sandbox::{GREEDY, RANDOM, Sandbox, contains_all, tournament};

fn international(text: &str) -> String {
    format!("[GameType \"20\"]\n{text}")
}

#[test]
fn what_the_grammar_allows_needs_no_warning() {
    for text in [
        "1.32-28!?19-23(!?)2.28x19$1 14:23",
        "01. 32 - 28 01. ... 19- 23 02. 28 x 19 {[%clk 1:05:23]} 14x23 % to the end of the line",
        "32-28 {a comment that quotes\n[Event \"another game\"]\n} 19-23 28x19 14x23",
        "[Event\n\"over\ntwo lines\"\n] [Site \"a \\\"] b\"] 1. 32-28 19-23 2. 28x19 14x23",
        "[FEN \"?\"] [Variant \"?\"] [PlyCount \"4\"] 1. 32-28 19-23 2. 28x19 14x23",
        "/FEN \"W:W31-50:B1-20\"/ 1. 32-28 19-23 (18-23 38-32 (37-32? 23-29!) 12-18) 28x19 14x23",
    ] {
        let game = international(&format!("{text}\n1-1"));
        legal(&game, "", &[]);
        assert_eq!(measured(&game, "", &["plies", "winner"]), ["4 draw"], "{text}");
    }
}

#[test]
fn games_are_told_apart() {
    let games = |text: &str, warnings: &[&str]| legal(text, "", warnings)["games"].clone();
    assert_eq!(games("1.32-28 19-23*1.33-29 0-0 1.31-26 1/2 - 1/2 32-28", &[]), 4);
    assert_eq!(games("1. 32-28* 19-23 *", &["read as a mark"]), 1);
    assert_eq!(games("1. 32-28 19-23\n\n1. 33-29 *", &["move 1 comes again"]), 2);
    let titled = "Club games (2005), rounds 1-3\n*****\n[Event \"x\"]\n1. 32-28 *\nRound 2\n1. 33-29 *\nThe end";
    assert_eq!(games(titled, &["`Club games", "`*****`", "`Round 2`", "`The end`"]), 2);
    assert_eq!(replayed("1. nonsense 19-23 *\n1. e4 e5 1-0", 1, "")["games"], 2);
}

#[test]
fn tags_are_read_in_any_quotes() {
    for [open, close] in [["'", "'"], ["„", "“"], ["“", "”"], ["«", "»"], ["", ""], ["\"", ""]] {
        let game = format!("[White {open}O'Neil{close}]\n[GameType {open}26{close}]\n1. c3-d4 2-0");
        legal(&game, "", &["not written as"]);
        assert_eq!(measured(&game, "", &["variant", "first"]), ["brazilian O'Neil"]);
    }
    legal(international("[FEN \"W:W28:B1\"] [FEN \"W:W29:B1\"] 28-23 *"), "", &["two FEN tags"]);
    legal(international("[PlyCount \"2\"] 32-28 [good] *"), "", &["square brackets", "PlyCount is 2"]);
    contains_all(&problem("[GameType \"20,W,10,10,N2,7\"] *", ""), &["of the form"]);
}

#[test]
fn a_wrong_separator_is_not_a_wrong_move() {
    let result = legal("[GameType \"21\"] 1. 10x14 23-19 *", "", &["10x14 captures nothing"]);
    assert_eq!((&result["warnings"][0]["game"], &result["warnings"][0]["ply"]), (&json!(1), &json!(1)));
    legal(international("3228 19−23 28-19 *"), "", &["looks like", "four digits", "read as a capture"]);
    legal("[GameType \"31\"] [FEN \"W:W10:B15,32\"] 10-19 *", "", &[]);
    contains_all(&problem(&international("32-28 19-23 37x32 *"), ""), &["37x32 is illegal"]);
}

#[test]
fn results_are_read_as_meant() {
    let moves = "1. 32-28 19-23";
    for (result, winner, warnings) in [
        ("4-6", "second", &["not a standard PDN result"][..]),
        ("10-0", "first", &["not a standard PDN result"]),
        ("5-5", "draw", &["not a standard PDN result"]),
        ("2–0", "first", &["looks like"]),
        ("½-½", "draw", &[]),
        ("1+ - 1-", "draw", &[]),
        ("1/2 - 1 1/2", "draw", &[]),
        ("1.01-0.99", "draw", &[]),
    ] {
        let game = international(&format!("[Result \"{result}\"]\n{moves} {result}\n\n")).repeat(2);
        legal(&game, "", &[warnings, warnings].concat());
        assert_eq!(measured(&game, "", &["plies", "winner"]), vec![format!("2 {winner}"); 2], "{result}");
    }
    legal(international("[Result \"1-0\"] 32-28 2-0"), "", &[]);
    legal(international("[Result \"adjourned\"] 32-28 *"), "", &["not a score"]);
}

#[test]
fn results_are_compared_with_each_other_and_with_the_board() {
    legal(international("[Result \"0-2\"] 1. 32-28 2-0"), "", &["the results disagree"]);
    legal("[FEN \"W:W28:B23\"] 1. 28x19 0-2", "", &["contradicts the result 0-2"]);
    legal("[FEN \"W:W28:B23\"] 1. 28x19 2-0", "", &[]);
    legal("[GameType \"98\"] [FEN \"W:W28:B23\"] 1. 28x19 2-0", "", &["the board shows a win for Black"]);
}

#[test]
fn a_warning_about_a_result_says_who_won() {
    let english = |text: &str| format!("[GameType \"21\"] {text}");
    legal(english("[Result \"0-1\"] 1. 11-15 1-0"), "", &["1-0 is taken, which is a win for Black"]);
    legal(english("[Result \"6-4\"] 1. 11-15 6-4"), "", &["read as a win for Black"]);
    legal(
        english("[FEN \"B:W18:B15\"] 1. 15x22 0-1"),
        "",
        &["a win for Black and contradicts the result 0-1, which is still taken as a win for White"],
    );
}

#[test]
fn setups_change_the_position() {
    let broken = international("1. 32-28 /FEN \"B:W28,31-36,38-50:B1-20\"/ 1... 20-25 2. 42-37 2-0");
    legal(&broken, "", &["a setup changes"]);
    assert_eq!(measured(&format!("{broken}\n{}", international("32-28 2-0")), "", &["game"]), ["2"]);
    legal(international("32-28/FEN \"W::\"/37-32 *"), "", &["a setup changes"]);
    assert_eq!(measured(&international("/FEN \"B:W28:B1\"/ 1-6 0-2"), "", &["first_colour"]), ["black"]);
    contains_all(&problem(&international("32-28 /FEN \"W:W46:B1\"/ 28-23 *"), ""), &["no piece on 28"]);
    contains_all(&problem(&international("32-28 /FEN \"W:W46:B1\" 46-41 *"), ""), &["never closed"]);
}

#[test]
fn unrecorded_moves_end_what_can_be_checked() {
    legal(international("1. 32-28 - 2. - - 1-1"), "", &["not recorded"]);
    contains_all(&problem(&international("1. 32-28 - 2. 37-32 *"), ""), &["not recorded"]);
}

#[test]
fn a_fen_may_leave_things_out() {
    legal(international("[FEN \"?:W28:B1\"] 1-6 *"), "", &[]);
    legal(international("[FEN \"?:W28:B1\"] *"), "", &["White's is assumed"]);
    legal(international("[FEN \"W:W28.\"] *"), "", &["no list"]);
    legal(international("[FEN \"W:W28:B1:W29\"] 29-23 *"), "", &["several lists"]);
}

#[test]
fn an_illegal_variation_is_only_a_warning() {
    let result = legal(international("1. 32-28 19-23\n(1... 18-23 2. 38-32 (2. 38-27)) 2. 28x19 *"), "", &["38-27"]);
    assert_eq!((&result["warnings"][0]["line"], &result["warnings"][0]["ply"]), (&json!(3), &json!(2)));
    legal(international("(33-29) 32-28 (31-26 *) (19-23 28x19) (/FEN \"W:W46:B1\"/ 46-41) 18-23 *"), "", &[]);
}

#[test]
fn every_encoding_of_variant_files_is_read() {
    let game = "[White \"Zoë\"]\r\n[GameType \"21\"]\r\n1. 11-15 *";
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let marked: Vec<u8> = format!("\u{feff}{game}").encode_utf16().flat_map(bytes).collect();
        let sandbox = Sandbox::with("unmarked.pdn", &marked[2..]);
        sandbox.refuses("replay unmarked.pdn", &["UTF-16 without a byte-order mark", "save it as UTF-8"]);
        assert_eq!(legal(marked, "", &[])["variants"][0]["reason"], "by the GameType tag");
    }
    let typed = "[Event „Turnier“]\n[Result \"2–0\"]\n1. 32–28 2–0";
    legal(encoding_rs::WINDOWS_1252.encode(typed).0, "", &["not written as", "not UTF-8", "looks like"]);
}

#[test]
fn the_terminal_shows_a_repeated_warning_once() {
    let sandbox = Sandbox::with("games.pdn", "[GameType \"21\"]\n1. 10x14 *\n".repeat(3));
    let warning = "games.pdn:2: game 1, ply 1: 10x14 captures nothing, and is read as a plain move";
    assert_eq!(sandbox.exits(0, "replay games.pdn").1, format!("warning: {warning} (and in 2 more games)\n"));
    assert_eq!(sandbox.exits(0, "replay games.pdn --quiet").1, "");
}

#[test]
fn openings_are_read_as_leniently_and_with_the_same_warnings() {
    let run = |book: &str, keys: &str| {
        let sandbox = Sandbox::with("book.pdn", book);
        sandbox.write("t.toml", tournament(&format!("openings = 'book.pdn'; {keys}"), &[RANDOM, GREEDY]));
        let warnings = [sandbox.exits(0, "check t.toml").1, sandbox.exits(0, "run t.toml --out out").1];
        (warnings, sandbox.read("out/games.pdn"))
    };
    let (warnings, games) = run("[GameType \"21\"] 1. 10x14 23-19 *", "variants = ['english']");
    warnings.iter().for_each(|warning| contains_all(warning, &["book.pdn:1: game 1, ply 1: 10x14 captures nothing"]));
    contains_all(&games, &["1. 10-14 23-19"]);

    let (_, games) = run("[Variant \"American/English\"] 1. c3-d4 b6-c5 *", "variants = ['english']");
    contains_all(&games, &["1. 11-15 24-19"]);

    // The capture's meaning shows only after the opening.
    let book = "[FEN \"B:WK4:B13,20,32,37,K45\"] 1... 45-50 2. 4x15 37-41 2-0";
    contains_all(&run(book, "variants = ['international']; opening_plies = 2").1, &["4x27x38x15"]);
}
