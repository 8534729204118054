//! `compare`, `sweep` and SPRT.

use crate::sandbox::{GREEDY, RANDOM, Row, SEARCHER, Sandbox, contains_all, number, tournament};

pub fn compared(arguments: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let text = sandbox.ok(&format!("{arguments} --out out"));
    sandbox.assert_no_nan("out");
    (sandbox, text)
}

pub fn find<'a>(rows: &'a [Row], wanted: &[(&str, &str)]) -> &'a Row {
    rows.iter()
        .find(|row| wanted.iter().all(|(column, value)| row[*column] == *value))
        .unwrap_or_else(|| panic!("no {wanted:?}"))
}

fn assert_effects_add_up(sandbox: &Sandbox) {
    let effects = sandbox.rows("out/attribution.csv");
    for difference in sandbox
        .rows("out/differences.csv")
        .iter()
        .filter(|row| ["draw_rate", "plies", "skill"].contains(&row["metric"].as_str()))
    {
        let parts = effects
            .iter()
            .filter(|effect| ["level", "metric"].iter().all(|column| effect[*column] == difference[*column]));
        let sum: f64 = parts.map(|effect| number(effect, "effect")).sum();
        assert!((sum - number(difference, "difference")).abs() < 1e-6, "{sum} for {difference:?}");
    }
}

#[test]
fn a_planted_effect_is_found_and_pinned_on_its_switch() {
    let (sandbox, text) = compared(
        "compare english --against english --set draw.king_moves=2 --set kings.max_run=200 --set board.long_diagonal=right \
         --levels 100 --games 300 --attribute",
    );
    assert_eq!(find(&sandbox.rows("out/differences.csv"), &[("metric", "draw_rate")])["verdict"], "higher");
    let effects = sandbox.rows("out/attribution.csv");
    let effect = |switch| find(&effects, &[("metric", "draw_rate"), ("switch", switch)]);
    assert!(number(effect("draw.king_moves"), "low") > 0.05);
    assert!(number(effect("kings.max_run"), "high") < number(effect("draw.king_moves"), "low"));
    contains_all(
        &text,
        &["has more draws at 100 nodes", "after 2 moves each", "more undecided games in 100", "perfect play"],
    );
    contains_all(&sandbox.read("out/report.html"), &["(draw.king_moves)", "board.long_diagonal is left out"]);
    assert_effects_add_up(&sandbox);

    let activity = sandbox.rows("out/switches.csv");
    let changed =
        |switch, column| number(find(&activity, &[("variant", "english-changed"), ("switch", switch)]), column);
    assert!(changed("draw.king_moves", "endings_changed") > 0.2);
    assert_eq!([changed("draw.king_moves", "games_changed"), changed("kings.max_run", "endings_changed")], [0.0, 0.0]);
}

#[test]
fn a_rule_is_used_only_in_games_with_a_move_that_needs_it() {
    let (sandbox, _) = compared("compare giant-huffing --against giant --players child --games 40");
    let activity = sandbox.rows("out/switches.csv");
    let share = |variant, column| number(find(&activity, &[("variant", variant)]), column);
    assert!(share("giant-huffing", "games_changed") > 0.95);
    assert!((0.01..0.6).contains(&share("giant-huffing", "games_used")));
    assert_eq!(share("giant", "games_used"), 0.0);
}

#[test]
fn ten_games_settle_nothing() {
    let (sandbox, _) = compared("compare nigerian --levels 50,100 --games 10 --attribute");
    let differences = sandbox.rows("out/differences.csv");
    for metric in ["draw_rate", "first_score"] {
        let row = find(&differences, &[("metric", metric)]);
        assert!(row["verdict"] == "unclear" && number(row, "games_needed") > 0.0, "{row:?}");
    }
    let draws = find(&differences, &[("metric", "draw_rate")]);
    assert!(number(draws, "high") - number(draws, "low") > 0.35);
    assert!(differences.iter().all(|row| row["metric"] != "skill"), "it had only six games");
    assert!(differences.iter().all(|row| row["metric"] != "king_value"), "a failed fit is no result");
    contains_all(
        &sandbox.read("out/report.html"),
        &["kings.landing", "draw.repetitions", "draw.endgames", "a king's worth", "too few or too one-sided"],
    );
    assert_effects_add_up(&sandbox);
    let before = sandbox.files("out");
    sandbox.ok("report out");
    assert!(sandbox.files("out") == before);
}

#[test]
fn invalid_mixtures_are_skipped_and_many_switches_are_sampled() {
    let sandbox = Sandbox::with("lax.toml", "extends = 'giant'\ncapture.compulsory = false");
    sandbox.ok("compare giant-huffing --against lax.toml --levels 30 --games 10 --attribute --out out");
    contains_all(&sandbox.read("out/report.html"), &["not valid rules"]);
    assert_effects_add_up(&sandbox);

    let (sandbox, _) = compared("compare italian --levels 20 --games 10 --attribute");
    contains_all(&sandbox.read("out/report.html"), &["were sampled"]);
    assert_effects_add_up(&sandbox);
}

#[test]
fn rules_that_differ_only_on_paper_raise_no_alarm() {
    let alarms = |seed: &u32| {
        let (sandbox, _) = compared(&format!(
            "compare english --against english --set board.long_diagonal=right --set kings.max_run=200 --levels 30,60 --games 60 --seed {seed}"
        ));
        sandbox.rows("out/differences.csv").iter().any(|row| row["verdict"] == "higher" || row["verdict"] == "lower")
    };
    assert!((1..=6).filter(alarms).count() <= 1);
}

#[test]
fn a_sweep_ranks_its_grid_and_confirms_the_winner() {
    let (sandbox, text) =
        compared("sweep english --vary board.size=6,[8,8] --vary board.rows=2,3 --metric plies --levels 50 --games 60");
    let ranking = sandbox.rows("out/sweep.csv");
    assert_eq!(ranking.len(), 3, "three rows do not fit on 6×6");
    assert!(ranking.is_sorted_by_key(|row| number(row, "estimate")) && ranking[0]["board.size"] == "6");
    assert_ne!(number(&ranking[0], "fresh"), number(&ranking[0], "estimate"));
    contains_all(&text, &["confirms the winner", "board.size=6 board.rows=3 is left out"]);
    contains_all(&sandbox.read("out/report.html"), &["board.size=6 board.rows=3 is left out"]);
    assert!(sandbox.path("out/charts/sweep.png").exists());
    sandbox.refuses("sweep english --vary kings.flying=true,maybe", &["true or false"]);
}

#[test]
fn a_sequential_test_stops_at_the_same_pair_at_any_number_of_jobs() {
    let header = |model: &str| {
        format!("variants = ['english']; games = 2000; sprt = {{ elo0 = 0, elo1 = 30, model = '{model}' }}")
    };
    let sandbox = Sandbox::with("gain.toml", tournament(&header("normalized"), &[SEARCHER, RANDOM]));
    contains_all(&sandbox.ok("run gain.toml --jobs 1 --out one"), &["in normalised Elo", "H1 accepted"]);
    sandbox.ok("run gain.toml --jobs 7 --out many");
    sandbox.assert_same_files("one", "many");
    assert!(sandbox.rows("one/games.csv").len() < 200);

    sandbox.write("loss.toml", tournament(&header("logistic"), &[GREEDY, SEARCHER]));
    contains_all(&sandbox.ok("run loss.toml"), &["in Elo", "H0 accepted"]);
}

#[test]
fn a_sweep_ranks_and_confirms_for_each_player() {
    let sandbox = Sandbox::new();
    let text =
        sandbox.ok("sweep english --vary board.size=4,6,8 --metric plies --players child,casual --games 20 --out out");
    let rows = sandbox.rows("out/sweep.csv");
    for player in ["child", "casual"] {
        let winner = find(&rows, &[("level", player), ("rank", "1")]);
        assert!(winner["variant"] == "board.size=4" && !winner["fresh"].is_empty(), "{winner:?}");
        contains_all(&text, &[&format!("For {player} players, “The board is 4×4” has the shortest games")]);
    }
    assert!(rows.len() == 6 && sandbox.path("out/charts/ranking-2.png").exists());
}

#[test]
fn an_exact_tie_is_stated_and_the_smaller_change_comes_first() {
    let sandbox = Sandbox::with("small.toml", "extends = 'english'\nboard.size = 6");
    let text = sandbox.ok("sweep small.toml --vary draw.no_capture_moves=900,0 --players child --games 20 --out out");
    contains_all(&text, &["no single winner", "Today's game is listed first, since it changes least"]);
    let rows = sandbox.rows("out/sweep.csv");
    assert!(rows[0]["variant"] == "draw.no_capture_moves=0" && rows.iter().all(|row| row["tied"] == "true"));
}
