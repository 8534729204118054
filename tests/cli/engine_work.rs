//! What an engine's author sees of it: its limits and reports, its log, its use of time, and `check`.
#![cfg(unix)]

use serde_json::Value;

use crate::sandbox::{RANDOM, SEARCHER, Sandbox, contains_all, number, tournament};

/// Plays the first legal move, with `FIELDS` after it.
const TEMPLATE: &str = r#"
while read -r line; do
    case $line in *'"type":"turn"'*)
        rest=${line#*'"moves":["'}; move=${rest%%'"'*}; echo thinking >&2; echo "{\"move\": \"$move\"FIELDS}" ;;
    esac
done"#;
const REPORT: &str = r#", \"score\": -35, \"depth\": 3, \"nodes\": 70, \"line\": [\"$move\"]"#;

fn engine(fields: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::with("agent.sh", TEMPLATE.replace("FIELDS", fields));
    let keys = format!("kind = 'json'; command = ['sh', 'agent.sh']; {keys}");
    sandbox.write("mine.toml", keys.replace("; ", "\n"));
    sandbox.write("t.toml", tournament("variants = ['english']; games = 2", &[("mine", &keys), RANDOM]));
    sandbox
}

/// The messages of one type that the log shows were sent.
fn sent(log: &str, kind: &str) -> Vec<Value> {
    let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line.split_once(" > ")?.1).ok());
    messages.filter(|message| message["type"] == kind).collect()
}

#[test]
fn limits_and_options_go_in_and_reports_come_out() {
    let sandbox = engine(REPORT, "nodes = 500; depth = 4; options = { width = 2, style = 'bold' }");
    assert!(!sandbox.exits(0, "run t.toml --out out --jobs 1 --log").1.contains("warning"));
    let log = sandbox.read("out/logs/mine-1.log");
    assert_eq!(sent(&log, "rules")[0]["options"], serde_json::json!({ "width": 2, "style": "bold" }));
    assert!(sent(&log, "turn").iter().all(|turn| turn["nodes"] == 500 && turn["depth"] == 4));
    contains_all(&log, &["# game 1", "# game 2", "! thinking", "< {\"move\""]);

    contains_all(&sandbox.read("out/games.pdn"), &["{-0.35/3 n=70 pv="]);
    contains_all(&sandbox.ok("replay out/games.pdn"), &["2 legal"]);
    sandbox.ok("export out --out plies.csv");
    for ply in sandbox.rows("plies.csv") {
        let expected = if ply["agent"] == "mine" { ["-35", "3", "", "70", &ply["move"]] } else { [""; 5] };
        assert_eq!(["eval", "depth", "ms", "nodes", "line"].map(|column| &*ply[column]), expected);
    }
    sandbox.ok("run t.toml --out again --jobs 2");
    assert_eq!(sandbox.read("again/games.jsonl"), sandbox.read("out/games.jsonl"));
}

#[test]
fn an_engine_that_leaves_its_clock_unused_is_called_out() {
    let sandbox = engine("", "base_ms = 3600000; increment_ms = 1000");
    contains_all(&sandbox.exits(0, "run t.toml --out out --jobs 1 --log").1, &["mine hardly used its time"]);
    let turns = sent(&sandbox.read("out/logs/mine-1.log"), "turn");
    assert!(turns[0]["time_ms"] == 3_600_000 && turns[0]["increment_ms"] == 1000 && turns[1]["time_ms"] != 3_600_000);
    assert!(number(&sandbox.rows("out/agents.csv")[0], "time_share") < 0.2);
    sandbox.ok("export out --out plies.csv");
    assert!(sandbox.rows("plies.csv").iter().all(|ply| ply["ms"].is_empty() == (ply["agent"] == "random")));
}

#[test]
fn a_report_that_cannot_be_used_is_named_and_costs_no_game() {
    let sandbox = engine(r#", \"eval\": 1, \"score\": \"high\", \"line\": [\"1-1\"]"#, "");
    let warnings = sandbox.exits(0, "run t.toml --out out").1;
    contains_all(&warnings, &["`eval`, which is ignored", "`score` is ignored", "not legal"]);
    assert!(!warnings.contains("forfeit"));
}

#[test]
fn check_says_what_an_engine_gets_wrong() {
    let unscored = engine(r#", \"depth\": 3, \"nodes\": 70"#, "depth = 3").ok("check mine.toml");
    contains_all(&unscored, &["keeps to the json protocol in international", "depth and nodes", "no score"]);
    contains_all(&engine(REPORT, "").exits(1, "check mine.toml").0, &["should be for the side that moves"]);
    let too_deep = engine(REPORT, "depth = 2").exits(1, "check mine.toml --variant english").0;
    contains_all(&too_deep, &["wrong:", "a depth of 3, and its limit is 2"]);
    let chatty = engine("", "");
    chatty.write("agent.sh", "echo hello; cat > /dev/null");
    contains_all(&chatty.exits(1, "check mine.toml").0, &["illegal-move", "belongs on standard error"]);

    let command = toml::Value::from(env!("CARGO_BIN_EXE_draughtslab"));
    let hub = format!("kind = 'hub'\ncommand = [{command}, 'hub', 'international']\nnodes = 50");
    contains_all(&Sandbox::with("hub.toml", hub).ok("check hub.toml"), &["keeps to the hub protocol"]);
}

#[test]
fn one_game_of_a_run_can_be_replayed_and_analysed() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 4", &[SEARCHER, RANDOM]));
    sandbox.ok("run t.toml --out out");
    let plies = number(&sandbox.rows("out/games.csv")[2], "plies");
    for source in ["out", "out/games.pdn"] {
        let shown = sandbox.ok(&format!("replay {source} --game 3"));
        contains_all(&shown, &["Game 3:", &format!(" {plies} "), "1 legal"]);
        sandbox.refuses(&format!("replay {source} --game 5"), &["no game 5", "number 4"]);
    }
    let found: Value = serde_json::from_str(&sandbox.ok("analyse out --game 3 --json")).unwrap();
    let mistakes = found["mistakes"].as_array().unwrap();
    assert!(found["games"] == 1 && !mistakes.is_empty() && mistakes.iter().all(|mistake| mistake["game"] == 3));
}

#[test]
fn a_log_gets_the_standings_while_the_games_go_on() {
    let sandbox = engine("", "");
    // It waits in its third game for the line about the first two.
    let waits = "case $line in *'\"type\":\"game\"'*) games=$((games + 1))
        while [ $games = 3 ] && ! grep -q LLR progress.txt; do sleep 0.05; done ;; esac\n    case $line in";
    sandbox.write("agent.sh", sandbox.read("agent.sh").replacen("case $line in", waits, 1));
    sandbox.write("t.toml", sandbox.read("t.toml") + "[sprt]\nelo0 = 0\nelo1 = 5");
    let progress = std::fs::File::create(sandbox.path("progress.txt")).unwrap();
    let mut run = sandbox.command("run t.toml --games 4 --jobs 1 --out out");
    assert!(run.stderr(progress).output().unwrap().status.success());
    contains_all(&sandbox.read("progress.txt"), &["2 games; mine against random", "Elo", "pairs [", "(-2.94, 2.94)"]);
    assert!(sandbox.path("out/charts/llr.svg").exists());
}

#[test]
fn shared_settings_add_to_an_agents_own_and_never_stand_in_for_a_named_player() {
    let sandbox = engine("", "");
    let shared = "variants = ['english']; games = 2; [each]; kind = 'json'; command = ['sh', 'agent.sh']; options = { a = 1, b = 1 }";
    sandbox.write("t.toml", tournament(shared, &[("new", "options = { b = 2 }"), RANDOM]));
    sandbox.ok("run t.toml --out out --log");
    assert_eq!(sent(&sandbox.read("out/logs/new-1.log"), "rules")[0]["options"], serde_json::json!({ "a": 1, "b": 2 }));
    sandbox.write("t.toml", tournament(shared, &[("new", ""), ("club", "")]));
    sandbox.refuses("check t.toml", &["only called club", "add kind = \"club\""]);
}
