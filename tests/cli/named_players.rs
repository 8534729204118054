//! `child`, `casual`, `club` and `master`.

use crate::sandbox::{RANDOM, Sandbox, contains_all, number, tournament};

const SMALL: &str = "extends = 'brazilian'\nboard.size = 6";
const CHILD: (&str, &str) = ("child", "kind = 'child'");
const CLUB: (&str, &str) = ("club", "kind = 'club'");
const CASUAL: (&str, &str) = ("casual", "kind = 'casual'");

#[test]
fn a_child_beats_random_moves_and_loses_to_a_casual_player() {
    for agents in [[CHILD, RANDOM], [CASUAL, CHILD]] {
        let header = "variants = ['english', 'international', 'giant-huffing', 'giant-pool']; games = 30";
        let sandbox = Sandbox::with("t.toml", tournament(header, &agents));
        sandbox.ok("run t.toml --out out");
        sandbox.rows("out/pairings.csv").iter().for_each(|row| assert!(number(row, "score") >= 0.7, "{row:?}"));
    }
}

#[test]
fn club_trains_once_and_plays_the_same_games_everywhere() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 60", &[CLUB, CASUAL]));
    let served = sandbox.fed("hub small.toml --agent club", "hub\ninit\nlevel infinite\ngo think\n");
    contains_all(&served, &["info training=", "ready", "done move="]);
    assert!(!sandbox.exits(0, "run t.toml --out cached --jobs 1").1.contains("Training"));
    std::fs::remove_dir_all(sandbox.path("reports/cache")).unwrap();
    contains_all(&sandbox.exits(0, "run t.toml --out fresh --jobs 3").1, &["Training for small"]);
    sandbox.assert_same_files("cached", "fresh");
    assert!(number(&sandbox.rows("fresh/pairings.csv")[0], "score_low") > 0.5);
    contains_all(&sandbox.fed("play small.toml --agent club --side black", ""), &["White plays"]);
}

#[test]
fn club_and_master_need_no_training_for_the_lounge_and_garden_games() {
    let ids =
        "'international', 'nigerian', 'lounge-english', 'giant', 'giant-flying-kings', 'giant-huffing', 'giant-pool'";
    let sandbox = Sandbox::with("t.toml", tournament(&format!("variants = [{ids}]; games = 10"), &[CLUB, CASUAL]));
    assert_eq!(sandbox.exits(0, "run t.toml --out out").1.matches("weights").count(), 0);
    sandbox.rows("out/pairings.csv").iter().for_each(|row| assert!(number(row, "score") >= 0.8, "{row:?}"));
    contains_all(&sandbox.fed("play nigerian --agent master --side black", ""), &["White plays"]);
    assert!(!sandbox.path("reports/cache").exists());
}

#[test]
fn a_named_player_takes_no_budget() {
    Sandbox::new().refuses("play english --agent master --nodes 5", &["nodes"]);
}
