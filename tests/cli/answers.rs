//! What a comparison measures, and whether its words are true to its figures.

use serde_json::Value;

use crate::laboratory::{compared, find};
use crate::sandbox::{GREEDY, RANDOM, Sandbox, contains_all, number, tournament};

const ENDLESS: &str = "extends = 'english'\nboard.size = 6\ndraw = { king_moves = 0, repetitions = 0, endgames = [] }";
const SMALL: &str = "extends = 'english'\nboard.size = 6";

#[test]
fn games_that_never_end_are_not_decisive_and_win_no_sweep() {
    let sandbox = Sandbox::with("endless.toml", ENDLESS);
    sandbox.write("small.toml", SMALL);
    let text = sandbox.ok("compare endless.toml --against small.toml --levels 30 --games 100 --out out");
    let differences = sandbox.rows("out/differences.csv");
    assert_eq!(find(&differences, &[("metric", "draw_rate")])["verdict"], "lower");
    assert_ne!(find(&differences, &[("metric", "decisive_rate")])["verdict"], "higher");
    assert!(!text.contains("fewer"), "{text}");
    contains_all(&text, &["games not won"]);
    contains_all(&sandbox.read("out/report.html"), &["never end", "count as undecided"]);

    // With no limit, none is drawn by a rule, and the cap stops games that a long limit would let end.
    sandbox.write("t.toml", ENDLESS);
    let text = sandbox.ok("sweep t.toml --vary draw.king_moves=0,1000 --vary win.goal=last-move,first-king --levels 30 --games 40 --out grid");
    let ranking = sandbox.rows("grid/sweep.csv");
    assert!(ranking.iter().all(|row| number(row, "estimate") == 0.0));
    assert!(
        ranking[..2].iter().all(|row| row["win.goal"] == "first-king") && number(&ranking[3], "ply_cap_rate") > 0.1
    );
    contains_all(&text, &["no single winner", "counting those that never end"]);
}

#[test]
fn fairness_is_measured_from_the_real_start() {
    // White crowns first by force, and any opening that kept the game even would throw that away.
    let sandbox = Sandbox::with(
        "race.toml",
        "extends = 'english'\nwin.goal = 'first-king'\nboard.start = 'W:W13,29,30,31,32:B4,8'",
    );
    let text = sandbox.ok("compare race.toml --against english --levels 400 --games 60 --out out");
    let score = find(&sandbox.rows("out/metrics.csv"), &[("variant", "race"), ("metric", "first_score")]).clone();
    assert!(number(&score, "estimate") == 1.0 && number(&score, "low") > 0.9, "{score:?}");
    contains_all(&text, &["Fairer? less fair", "a less fair start at 400 nodes a move"]);
}

#[test]
fn the_same_rules_get_the_same_answer_under_any_name() {
    let sandbox = Sandbox::with("a.toml", "extends = 'russian'");
    sandbox.write("b.toml", sandbox.ok("show russian --toml"));
    let text =
        sandbox.ok("compare a.toml b.toml english --against brazilian --levels 20 --games 12 --attribute --out out");
    for table in ["metrics", "differences", "attribution"] {
        let file = sandbox.read(&format!("out/{table}.csv"));
        let rows = |id: &str| file.lines().filter_map(|line| line.strip_prefix(id)).collect::<Vec<_>>();
        assert!(rows("a,").len() > 10 && rows("a,") == rows("b,"), "{table}");
    }
    assert!(!sandbox.read("out/games.csv").contains(",b~"), "b shares the mixtures of a");
    contains_all(&text, &["The candidates at 20 nodes a move, most decisive first"]);
}

#[test]
fn rules_that_seldom_differ_are_told_apart_by_shared_luck() {
    let (sandbox, _) = compared("compare english --against english --set draw.king_moves=39 --levels 40 --games 200");
    let width = |table: &str| {
        let row = find(&sandbox.rows(table), &[("metric", "first_score")]).clone();
        number(&row, "high") - number(&row, "low")
    };
    assert!(width("out/differences.csv") < 0.6 * width("out/metrics.csv"));
}

#[test]
fn each_answer_names_its_players_and_the_interval_that_it_used() {
    let (sandbox, text) =
        compared("compare english --against english --set kings.flying=true --levels 20,60 --players child --games 80");
    let page = sandbox.read("out/report.html");
    contains_all(
        &text,
        &["English draughts as changed", "move and capture from any distance", "child 20 nodes 60 nodes"],
    );
    contains_all(&page, &["at 60 nodes a move.", "for child players.", "The truth lies between"]);
    assert!(!page.contains("--time") && !page.contains("settle it"), "a page has no forecasts");
    contains_all(
        &text,
        &[
            "draughtslab compare english --against english --set 'kings.flying=true' --levels '20,60' --players child --out out --time",
        ],
    );
    for row in sandbox.rows("out/differences.csv") {
        let excludes_zero = number(&row, "joint_low") > 0.0 || number(&row, "joint_high") < 0.0;
        assert!(row["verdict"] == "same" || excludes_zero == (row["verdict"] != "unclear"), "{row:?}");
        if row["metric"] == "plies" {
            let [low, high] = ["joint_low", "joint_high"].map(|end| number(&row, end));
            if low.abs().min(high.abs()) > 0.5 {
                contains_all(&page, &[&format!("({low:+.0} to {high:+.0})")]);
            }
        }
    }
    // The chart of lengths has the figures of the answer, and that of strength has the real results.
    let plies =
        find(&sandbox.rows("out/metrics.csv"), &[("variant", "english"), ("level", "60"), ("metric", "plies")]).clone();
    contains_all(&sandbox.read("out/charts/lengths.svg"), &[&format!("{:.0}", number(&plies, "estimate"))]);
    contains_all(&sandbox.read("out/charts/strength.svg"), &["American Checker Federation"]);
}

#[test]
fn minutes_follow_the_pace_with_no_more_games() {
    let (sandbox, _) = compared("compare russian --against english --levels 20 --games 30 --pace 3 --within 4");
    let check = |pace: f64| {
        let (metrics, games) = (sandbox.rows("out/metrics.csv"), sandbox.rows("out/games.csv"));
        let figure = |metric| number(find(&metrics, &[("variant", "russian"), ("metric", metric)]), "estimate");
        let own = games.iter().filter(|game| game["variant"] == "russian" && game["first"] == game["second"]);
        let in_time = own.filter(|game| number(game, "plies") * pace <= 240.0).count();
        assert!((figure("minutes") - figure("plies") * pace / 60.0).abs() < 1e-6);
        assert!((figure("finish_rate") - in_time as f64 / 30.0).abs() < 1e-6);
        assert!((2.0..9.0).contains(&figure("opening_variety")));
        (in_time, sandbox.read("out/games.jsonl"))
    };
    let (in_time, journal) = check(3.0);
    sandbox.ok("compare russian --against english --levels 20 --games 30 --pace 5 --within 4 --out out");
    let slower = check(5.0);
    assert!(slower.0 < in_time && slower.1 == journal);
}

#[test]
fn a_metric_that_makes_no_sense_is_left_out_with_its_reason() {
    let (sandbox, _) = compared("compare english --against english --set win.goal=first-king --levels 20 --games 10");
    assert!(
        sandbox
            .rows("out/metrics.csv")
            .iter()
            .all(|row| row["variant"] == "english" || row["metric"] != "endgame_plies")
    );
    contains_all(&sandbox.read("out/report.html"), &["endgame length", "The first king ends the game"]);
    let (_, text) =
        compared("sweep english --vary win.goal=last-move,first-king --metric endgame_plies --levels 20 --games 10");
    contains_all(&text, &["win.goal=first-king is left out", "the first king ends the game"]);
}

#[test]
fn a_draw_rule_that_cuts_short_a_forced_win_is_named() {
    let sandbox =
        Sandbox::with("hasty.toml", "extends = 'english'\nboard.start = 'W:WK29,K30:BK1'\ndraw.king_moves = 5");
    sandbox.write("patient.toml", "extends = 'hasty.toml'\ndraw.king_moves = 40");
    sandbox.ok("compare hasty.toml --against patient.toml --levels 20 --games 10 --out out");
    let text = sandbox.read("out/report.html");
    contains_all(
        &text,
        &["In hasty, the limit on king moves (draw.king_moves) cuts short a forced win", "W:WK29,K30:BK1"],
    );
    assert!(!text.contains("In patient, the limit"));
}

#[test]
fn json_has_the_figures_of_the_tables() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 6", &[RANDOM, GREEDY]));
    for (command, table, pointer, field) in [
        ("run t.toml", "standings", "/standings", "score"),
        ("compare russian --against english --levels 20 --games 10", "differences", "/differences", "joint_low"),
        ("sweep english --vary board.size=6,8 --levels 20 --games 10", "sweep", "/sweep/ranking", "estimate"),
    ] {
        let printed: Value = serde_json::from_str(&sandbox.ok(&format!("{command} --json --out {table}"))).unwrap();
        let (rows, listed) =
            (sandbox.rows(&format!("{table}/{table}.csv")), printed.pointer(pointer).unwrap().as_array().unwrap());
        assert!(printed["format"] == 1 && rows.len() == listed.len() && rows.len() > 1);
        for (row, object) in rows.iter().zip(listed) {
            assert!(
                object["variant"] == row["variant"].as_str()
                    && (object[field].as_f64().unwrap() - number(row, field)).abs() < 1e-5
            );
        }
    }
}

#[test]
fn an_export_has_a_row_for_each_ply_and_replaces_only_an_export() {
    let sandbox =
        Sandbox::with("t.toml", tournament("variants = ['giant-huffing', 'russian']; games = 2", &[RANDOM, GREEDY]));
    sandbox.ok("run t.toml --out out");
    (0..2).for_each(|_| drop(sandbox.ok("export out --out data/plies.csv")));
    let (plies, games) = (sandbox.rows("data/plies.csv"), sandbox.rows("out/games.csv"));
    assert_eq!(plies.len() as f64, games.iter().map(|game| number(game, "plies")).sum::<f64>());
    assert!(sandbox.read("data/plies.csv").starts_with("game,ply,side,agent,fen,move,legal_moves,"));
    assert_eq!([&plies[0]["agent"], &plies[1]["agent"]], [&games[0]["first"], &games[0]["second"]]);
    for row in plies.iter().step_by(17) {
        let listed = sandbox.ok(&format!("moves {} --json --fen {}", row["variant"], row["fen"]));
        assert!(listed.contains(&format!("\"{}\"", row["move"])), "{row:?}");
        assert_eq!(listed.matches("\"move\"").count() as f64, number(row, "legal_moves"));
    }
    sandbox.refuses("export out --out out/games.csv", &["not an export"]);
    sandbox.refuses("export nowhere --out more.csv", &["holds no run"]);
}

#[test]
fn a_finding_says_when_it_rests_on_assumed_rules() {
    let decisive = |arguments: &str| {
        let sandbox = Sandbox::with("stated.toml", "extends = 'english'\ncapture.removal = 'immediate'");
        let printed = sandbox.ok(&format!("compare {arguments} --levels 50 --games 60 --json"));
        serde_json::from_str::<serde_json::Value>(&printed).unwrap()["answers"][0].clone()
    };
    let garden = decisive("giant-flying-kings --against giant");
    contains_all(garden["text"].as_str().unwrap(), &["rests on assumed rules", "the source of giant does not state"]);
    assert!(garden["assumed"].as_array().unwrap().iter().any(|key| key == "draw.repetitions"), "{garden}");

    assert!(garden["assumed"].as_array().unwrap().iter().all(|key| key != "draw.blocked"), "{garden}");

    let stated = decisive("stated.toml --against stated.toml --set kings.flying=true");
    assert!(!stated["text"].as_str().unwrap().contains("assumed"), "{stated}");
    assert_eq!(stated["assumed"], serde_json::json!([]));
}
