//! Outside agents that speak lines of JSON. These are shell scripts.
#![cfg(unix)]

use serde_json::Value;

use crate::sandbox::{RANDOM, Sandbox, contains_all, tournament};

/// Plays the first legal move, and keeps all that it hears.
const FIRST_MOVE: &str = r#"
while read -r line; do
    printf '%s\n' "$line" >> heard.jsonl
    case $line in *'"type":"turn"'*) rest=${line#*'"moves":["'}; printf '{"move": "%s"}\n' "${rest%%'"'*}" ;; esac
done"#;
const AGENT: (&str, &str) = ("mine", "kind = 'json'; command = ['sh', 'agent.sh']");

#[test]
fn a_json_agent_plays_any_rules_and_hears_the_rules_the_seed_and_the_result() {
    let sandbox = Sandbox::with("agent.sh", FIRST_MOVE);
    sandbox.write("t.toml", tournament("variants = ['giant-huffing', 'giant-pool']; games = 4", &[AGENT, RANDOM]));
    assert!(!sandbox.exits(0, "run t.toml --out out --jobs 1").1.contains("forfeit"));
    let heard: Vec<Value> =
        sandbox.read("heard.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let of_type = |name: &str| heard.iter().filter(|line| line["type"] == name).collect::<Vec<_>>();
    assert!(heard.iter().all(|line| line["moves"].is_array() == (line["type"] == "turn")));
    assert!(of_type("rules").len() == 2 && of_type("rules")[0]["rules"]["capture"]["huffing"] == true);
    assert!(of_type("game").len() == 8 && of_type("game").iter().all(|line| line["seed"].is_u64()));
    assert_eq!(of_type("result").len(), 8);

    sandbox.ok("run t.toml --out again --jobs 3");
    sandbox.assert_same_files("out", "again");
    sandbox.write("mine.toml", AGENT.1.replace("; ", "\n"));
    contains_all(
        &sandbox.ok("compare giant-huffing --against giant --players mine.toml --games 10"),
        &["for the agent mine"],
    );
}

#[test]
fn a_json_agent_has_time_to_finish_once_its_input_ends() {
    let sandbox = Sandbox::with("agent.sh", format!("{FIRST_MOVE}\nsleep 0.1; echo saved > saved.txt"));
    sandbox.write("t.toml", tournament("variants = ['english']; games = 2", &[AGENT, RANDOM]));
    sandbox.ok("run t.toml --out out --jobs 1");
    assert_eq!(sandbox.read("saved.txt"), "saved\n");
}

#[test]
fn a_json_agent_that_misbehaves_loses_that_game_and_is_told_why() {
    for (script, termination, reason) in [
        (
            "while read -r line; do echo '{\"move\": \"1-1\"}'; done",
            "illegal-move",
            "but it sent `{\"move\": \"1-1\"}`",
        ),
        ("while read -r line; do echo '[1'; done", "illegal-move", "but it sent `[1`"),
        ("echo 'no such module' >&2; exit 3", "crash", "no such module"),
    ] {
        let sandbox = Sandbox::with("agent.sh", script);
        sandbox.write("t.toml", tournament("variants = ['english']; games = 2", &[AGENT, RANDOM]));
        contains_all(&sandbox.exits(0, "run t.toml --out out").1, &[reason]);
        assert!(sandbox.rows("out/games.csv").iter().all(|game| game["termination"] == termination));
        sandbox.write("mine.toml", AGENT.1.replace("; ", "\n"));
        contains_all(
            &sandbox.exits(0, "compare russian --players mine.toml --games 2 --out out --force").1,
            &["not a fair sample"],
        );
        assert!(sandbox.rows("out/metrics.csv").is_empty());
    }
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']", &[("mine", "kind = 'json'"), RANDOM]));
    sandbox.refuses("run t.toml", &["`command` is missing"]);
}

/// It exits in every game that goes beyond ply 30, so that only the short ones end.
fn quitter() -> Sandbox {
    let quits = "case $line in *'\"ply\":'[3-9][0-9]*) exit 1 ;; esac\n    case $line in";
    let sandbox = Sandbox::with("agent.sh", FIRST_MOVE.replace("case $line in", quits));
    sandbox.write("mine.toml", AGENT.1.replace("; ", "\n"));
    sandbox.write("small.toml", "extends = 'brazilian'\nboard.size = 6");
    sandbox
}

#[test]
fn no_verdict_rests_on_the_games_that_an_agent_did_not_forfeit() {
    let sandbox = quitter();
    let json = |command: &str| serde_json::from_str::<Value>(&sandbox.ok(&format!("{command} --json"))).unwrap();
    let compared =
        json("compare small.toml --against small.toml --set kings.flying=false --players mine.toml --games 60 --out c");
    let endings: Vec<bool> = sandbox.rows("c/games.csv").iter().map(|game| game["termination"] == "crash").collect();
    assert!(endings.contains(&true) && endings.contains(&false));
    assert!(compared["metrics"] == serde_json::json!([]) && compared["differences"] == serde_json::json!([]));
    contains_all(compared["answers"][2]["text"].as_str().unwrap(), &["Not measured", "forfeited"]);

    let swept = json("sweep small.toml --vary kings.flying=true,false --metric plies --players mine.toml --games 60");
    assert_eq!(swept["sweep"]["ranking"], serde_json::json!([]));

    let designed = json("design small.toml --want plies<30 --players mine.toml --allow kings");
    assert_eq!((&designed["meets"], &designed["designs"]), (&"unclear".into(), &serde_json::json!([])));
    contains_all(designed["answer"].as_str().unwrap(), &["no verdict", "forfeited"]);

    let odds = json("handicap small.toml --strong casual --weak mine.toml");
    assert_eq!((&odds["even"], &odds["fen"]), (&"unclear".into(), &Value::Null));
    contains_all(odds["answer"].as_str().unwrap(), &["forfeited"]);
}

#[test]
fn two_versions_of_an_engine_are_never_pooled() {
    let sandbox = quitter();
    sandbox.write("agent.sh", FIRST_MOVE);
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 4", &[AGENT, RANDOM]));
    let commands = [
        "run t.toml --out run",
        "compare small.toml --against small.toml --players mine.toml --games 2 --out compared",
        "design small.toml --want plies>1 --players mine.toml --out designed --time 3s",
    ];
    commands.iter().for_each(|command| drop(sandbox.ok(command)));
    sandbox.ok("run t.toml --shard 1/2 --out s1");
    let before = sandbox.files("run");

    sandbox.write("agent.sh", format!("{FIRST_MOVE}\n# The next version.\n"));
    for command in commands.into_iter().chain(["run t.toml --out run --games 8"]) {
        sandbox.refuses(command, &["another version of mine", "under another name"]);
    }
    assert!(sandbox.files("run") == before);
    sandbox.ok("run t.toml --shard 2/2 --out s2");
    sandbox.refuses("merge s1 s2 --out merged", &["another version of mine"]);
    sandbox.ok("run t.toml --out run --force");
}
