//! `design`, on boards small enough for a test.

use serde_json::Value;

use crate::sandbox::{Sandbox, contains_all, number, tournament};

const SMALL: &str = "extends = 'english'\nboard.size = 6";
const TEN_KEYS: &str = "men.capture_backward,men.capture_kings,men.line_moves,kings.flying,kings.max_run,\
    capture.maximum,capture.compulsory,capture.huffing,crowning.pool,draw.blocked";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.write("quick.toml", "kind = 'alphabeta'\nnodes = 30");
    sandbox
}

fn designed(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&format!("design small.toml --json --out out {arguments}"))).unwrap()
}

#[test]
fn the_one_switch_that_meets_a_goal_comes_first_and_holds_in_a_run_of_its_own() {
    let sandbox = sandbox();
    let found = designed(&sandbox, &format!("--want plies<40 --players quick.toml --allow {TEN_KEYS}"));
    assert_eq!(
        (&found["meets"], &found["designs"][0]["switches"][0]),
        (&"yes".into(), &"kings.flying = true".into()),
        "{found}"
    );
    let row = &sandbox.rows("out/designs.csv")[0];
    assert_eq!(
        ["rank", "file", "changes", "meets", "metric"].map(|column| &row[column]),
        ["1", "design-1.toml", "1", "yes", "plies"]
    );
    assert!(sandbox.ok("diff small.toml out/design-1.toml").starts_with("kings.flying: false → true"));

    let header = "variants = ['out/design-1.toml']; schedule = 'self-play'; games = 400; seed = 9";
    sandbox.write("t.toml", tournament(header, &[("a", "kind = 'alphabeta'; nodes = 30")]));
    sandbox.ok("run t.toml --out check");
    assert!(number(&sandbox.rows("check/variants.csv")[0], "plies") < 40.0);
}

#[test]
fn an_impossible_goal_is_not_reported_as_met() {
    let sandbox = sandbox();
    let found =
        designed(&sandbox, "--want plies<2 --want draw_rate>0.99 --players child --allow kings,men.capture_backward");
    assert_eq!(found["meets"], "no");
    contains_all(found["answer"].as_str().unwrap(), &["Nothing that was tried", "The nearest"]);
    assert!(sandbox.rows("out/designs.csv").iter().all(|row| row["meets"] == "no"));
}

#[test]
fn rules_that_already_do_are_left_alone() {
    let found = designed(&sandbox(), "--want plies>5 --players child");
    assert_eq!((&found["meets"], &found["designs"][0]["changes"]), (&"yes".into(), &0.into()));
}

#[test]
fn games_that_never_end_are_no_cure_for_draws_unless_asked_for() {
    let sandbox = sandbox();
    sandbox.write("small.toml", format!("{SMALL}\ndraw = {{ king_moves = 0 }}"));
    let arguments = "--want draw_rate<0.05 --players quick.toml --allow draw.repetitions";
    let found = designed(&sandbox, arguments);
    assert_eq!((&found["meets"], &found["refused"][0]["flaw"]), (&"no".into(), &"endless".into()), "{found}");
    let found = designed(&sandbox, &format!("{arguments} --allow-hollow --force"));
    assert_eq!((&found["meets"], &found["designs"][0]["switches"][0]), (&"yes".into(), &"draw.repetitions = 0".into()));
}

#[test]
fn a_design_is_the_same_on_any_threads_after_lost_games_and_from_its_folder() {
    let sandbox = sandbox();
    let command = "design small.toml --want plies<45 --players child --allow kings.flying,draw,board.rows";
    sandbox.ok(&format!("{command} --out whole --jobs 2"));
    sandbox.ok(&format!("{command} --out resumed --jobs 1"));
    sandbox.assert_same_files("whole", "resumed");

    let journal = "resumed/games.jsonl";
    sandbox.write(journal, sandbox.read(journal).lines().take(50).map(|line| format!("{line}\n")).collect::<String>());
    assert!(sandbox.ok("report resumed").contains("not finished"));
    sandbox.ok(&format!("{command} --out resumed"));
    sandbox.assert_same_files("whole", "resumed");
    sandbox.ok("report resumed");
    sandbox.assert_same_files("whole", "resumed");
}

#[test]
fn bad_goals_and_other_peoples_folders_are_refused() {
    let sandbox = sandbox();
    sandbox.refuses("design english --want draws<0.3", &["draw_rate"]);
    sandbox.refuses("design english --want draw_rate<35", &["35%"]);
    sandbox.refuses("design english --want draw_rate", &["in quotes"]);
    sandbox.refuses("design english --want plies<50 --allow kings.flyng", &["kings.flying"]);
    sandbox.refuses("design english --want plies<50 --allow kings.landing", &["none of the allowed switches"]);
    sandbox.write("mine/design-1.toml", "name = 'mine'");
    sandbox.refuses("design english --want plies<50 --out mine --force", &["design-1.toml"]);
    designed(&sandbox, "--want plies>5 --players child");
    sandbox.refuses("design small.toml --want plies>6 --players child --out out", &["`want`", "--force"]);
    sandbox.refuses("run out/design-1.toml", &["a variant, not a tournament", "variants = [\"design-1.toml\"]"]);
    sandbox.refuses("handicap small.toml --strong casual --weak child --out out", &["`design`"]);
    sandbox.refuses("compare small.toml --games 2 --out out", &["`design`", "--force"]);
    sandbox.refuses("merge out --out merged", &["no shares"]);
    contains_all(&sandbox.ok("export out --out plies.csv"), &["Wrote"]);
}

/// In this lattice, a flying king has more captures than can be listed.
#[test]
fn a_rule_set_that_cannot_be_played_is_skipped_and_named() {
    let lattice: Vec<String> =
        (3..14).step_by(2).flat_map(|row| (0..7).map(move |column| (8 * row + column + 2).to_string())).collect();
    let rules = format!(
        "extends = 'nigerian'\ndraw.no_capture_moves = 1\n[board]\nsize = 16\nstart = 'B:WK1:B{}'\n[kings]\nflying = false",
        lattice.join(",")
    );
    let sandbox = Sandbox::with("small.toml", rules);
    sandbox.write("random.toml", "kind = 'random'");
    let swept =
        sandbox.ok("sweep small.toml --vary kings.flying=true,false --players random.toml --games 10 --out swept");
    contains_all(&swept, &["kings.flying=true is left out", "too many captures"]);
    assert_eq!(sandbox.rows("swept/sweep.csv").len(), 1);
    sandbox.ok("replay swept/games.pdn");
    sandbox
        .refuses("compare small.toml --set kings.flying=true --against small.toml --levels 9 --games 2", &["too many"]);
}
