//! The one page of a comparison, the defaults that lead to it, and its siblings for a sweep, a design and an atlas.

use serde_json::Value;

use crate::laboratory::{compared, find};
use crate::sandbox::{Sandbox, contains_all, number, repository_ids};

const SMALL: &str = "name = 'Small'\nextends = 'english'\nboard.size = 6";

/// What a reader sees before opening anything.
fn unfolded(sandbox: &Sandbox) -> String {
    let page = sandbox.read("out/report.html");
    page[page.find("<main>").unwrap()..page.find("<details>").unwrap_or(page.len())].to_owned()
}

#[test]
fn the_first_screen_has_names_words_and_a_position_for_the_rule() {
    let (sandbox, text) = compared("compare nigerian --players child,casual --games 60");
    let page = unfolded(&sandbox);
    for shown in [&text, &page] {
        contains_all(
            shown,
            &["Nigerian draughts", "International draughts", "More decisive?", "More skilful?", "casual"],
        );
        assert!(["plies", "Elo", "nodes", "capture_backward"].iter().all(|jargon| !shown.contains(jargon)), "{shown}");
    }
    contains_all(&page, &["Men cannot capture backward.", "It comes into play in", "With this rule:", "Without it:"]);
    assert!(text.lines().count() <= 30, "{text}");
    assert!(sandbox.read("out/charts/metrics.svg").contains("prefers-color-scheme:dark"));

    let examples = sandbox.rows("out/examples.csv");
    let example = find(&examples, &[("variant", "nigerian"), ("switch", "men.capture_backward")]);
    let is_legal = |rules: &str, column: &str| {
        let listed = sandbox.ok(&format!("moves {rules} --json --fen {}", example["fen"]));
        listed.contains(&format!("\"{}\"", example[column]))
    };
    assert!(is_legal("nigerian", "best") && is_legal("nigerian --set men.capture_backward=true", "best_otherwise"));
    assert_ne!(example["best"], example["best_otherwise"]);
}

#[test]
fn the_same_game_is_the_same_without_playing() {
    let (sandbox, text) = compared("compare english --against english --set board.long_diagonal=right");
    contains_all(&text, &["is the same game as English draughts", "a mirror image", "child casual club master"]);
    assert!(sandbox.rows("out/games.csv").is_empty() && !sandbox.path("reports/cache").exists());
    let differences = sandbox.rows("out/differences.csv");
    assert!(differences.len() >= 16 && differences.iter().all(|row| row["verdict"] == "same"));
    contains_all(&sandbox.ok("report out"), &["is the same game as"]);
}

#[test]
fn no_interval_leaves_the_possible_range() {
    let (sandbox, _) = compared("compare russian --against english --levels 20,300 --games 20 --attribute");
    let metrics = sandbox.rows("out/metrics.csv");
    for row in sandbox.rows("out/differences.csv") {
        let usual = number(find(&metrics, &[("level", &row["level"]), ("metric", &row["metric"])]), "estimate");
        let [lowest, highest] = match row["metric"].as_str() {
            "skill" => [-800.0, 800.0],
            "plies" => [0.0, 1000.0],
            share if share.ends_with("_rate") || share == "first_score" => [0.0, 1.0],
            _ => [0.0, f64::MAX],
        };
        let [low, high] = ["joint_low", "joint_high"].map(|end| usual + number(&row, end));
        assert!(low > lowest - 1e-6 && high < highest + 1e-6, "{row:?}");
    }
}

#[test]
fn a_figure_from_too_few_games_is_blank_and_has_no_rank() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let printed = sandbox.ok("compare russian italian --against english --levels 20 --games 8 --json --out out");
    let printed: Value = serde_json::from_str(&printed).unwrap();
    assert!(
        ["metrics", "ranking", "differences"].iter().all(|key| printed[key] == Value::Array(Vec::new())),
        "{printed}"
    );
    contains_all(&unfolded(&sandbox), &["too few games were played"]);
    contains_all(
        &sandbox.ok("sweep small.toml --vary kings.flying=true,false --levels 20 --games 8 --out grid"),
        &["none is ranked"],
    );
    assert!(sandbox.rows("grid/sweep.csv").is_empty());
}

#[test]
fn a_sure_difference_within_the_margin_is_slight() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let command =
        "compare small.toml --against small.toml --set draw.king_moves=12 --players child --games 2000 --out out";
    contains_all(&sandbox.ok(command), &["slightly shorter games"]);
    let printed: Value = serde_json::from_str(&sandbox.ok(&format!("{command} --json"))).unwrap();
    assert_eq!(printed["answers"][2]["answer"], "slightly");
}

#[test]
fn the_usual_budget_gives_the_same_files_on_any_threads_and_is_spent_once() {
    let sandbox = Sandbox::with("tiny.toml", "extends = 'english'\nboard.size = 4");
    let command = "compare tiny.toml --against tiny.toml --set win.goal=giveaway --players child";
    for jobs in [1, 3] {
        sandbox.ok(&format!("{command} --jobs {jobs} --out {jobs}"));
    }
    assert!(sandbox.read("1/run.toml").contains("size = \"adaptive\""));
    sandbox.ok(&format!("{command} --out 1"));
    sandbox.assert_same_files("1", "3");
}

#[test]
fn a_parent_that_is_not_the_baseline_is_offered() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let notes =
        |arguments: &str| sandbox.exits(0, &format!("compare {arguments} --levels 9 --games 2 --out out --force")).1;
    contains_all(&notes("small.toml"), &["based on English draughts", "--against english"]);
    assert!(["killer", "small.toml --against russian"].iter().all(|arguments| !notes(arguments).contains("based on")));
}

#[test]
fn a_sweep_says_which_rule_does_the_work_and_which_row_is_todays_game() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let grid = "--vary kings.flying=true,false --vary draw.no_capture_moves=0,900";
    sandbox.ok(&format!("sweep small.toml {grid} --metric plies --players child --games 200 --out out"));
    let page = unfolded(&sandbox);
    contains_all(
        &page,
        &["One rule clearly does the work: “kings move and capture from any distance”", "Today's game"],
    );
    assert!(!page[..page.find("</p>").unwrap()].contains("kings.flying"));
}

#[test]
fn a_sweep_leaves_a_score_from_a_handful_of_games_blank() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let scores_shown = |games: u32| {
        let sweep = "sweep small.toml --vary kings.flying=true,false --metric plies --players child";
        sandbox.ok(&format!("{sweep} --games {games} --out out --force"));
        let page = unfolded(&sandbox);
        page[page.find("<table").unwrap()..page.find("</table>").unwrap()].matches("%<").count()
    };
    // Each of two rows has its draws, and then the first player's score and the better player's.
    assert_eq!([64, 2000].map(scores_shown), [4, 6]);
}

#[test]
fn a_weaker_player_that_huffing_blinds_is_no_measure_of_skill() {
    let (sandbox, text) = compared("compare giant-huffing --against giant --players club --games 40 --replicates 1");
    let metrics = sandbox.rows("out/metrics.csv");
    let measured: Vec<_> = metrics.iter().filter(|row| row["metric"] == "skill").map(|row| &row["variant"]).collect();
    assert_eq!(measured, ["giant"]);
    contains_all(&text, &["with huffing, a version of this player that thinks less cannot look at every move"]);
}

#[test]
fn a_design_says_first_what_its_choice_does_to_the_draws() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let printed = sandbox
        .ok("design small.toml --want finish_rate>0.9 --within 5 --allow draw.king_moves --players child --json");
    let answer = serde_json::from_str::<Value>(&printed).unwrap()["answer"].to_string();
    contains_all(&answer, &["It also takes the share of draws from about"]);
}

#[test]
fn the_atlas_has_every_built_in_and_finds_each_game_its_neighbours() {
    let file: toml::Table = include_str!("../../tournaments/atlas.toml").parse().unwrap();
    let listed = file["variants"].as_array().unwrap();
    assert!(repository_ids("variants").iter().all(|id| listed.contains(&id.as_str().into())));

    let variants = "variants = ['english', 'international', 'italian', 'killer', 'suicide']";
    let sandbox =
        Sandbox::with("t.toml", format!("{variants}\ngames = 200\ncompare = {{ players = ['child'], atlas = true }}"));
    contains_all(&sandbox.ok("run t.toml --out out"), &["Among 5 games for child players", "Nearest neighbours"]);
    assert_eq!(find(&sandbox.rows("out/atlas.csv"), &[("variant", "killer")])["nearest"], "international");
    contains_all(&sandbox.read("out/charts/atlas.svg"), &["english", "italian", "killer", "suicide"]);
}

#[test]
#[ignore = "slow: it adapts ten evaluations"]
fn the_conclusion_tells_a_slight_change_that_goes_the_other_way() {
    let report = Sandbox::new().ok("run pool --out out");
    contains_all(report.split("\n\n").next().unwrap(), &["more draws for club", "but slightly fewer draws for casual"]);
}
