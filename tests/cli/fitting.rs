//! `fit`, and the players that it writes.

use serde_json::Value;

use crate::sandbox::{RANDOM, Sandbox, contains_all, number, tournament};

const KNOWN: [(&str, f64); 7] = [
    ("lapse", 0.3),
    ("noise", 0.12),
    ("habit", 0.6),
    ("misses_plain", 0.08),
    ("oversight", 0.05),
    ("resigns", 0.05),
    ("agrees", 0.02),
];

/// A member of the family in `known.toml`, and its games against itself as Ada and Bo in `games.pdn`.
fn games_of_known(variant: &str, games: u32) -> Sandbox {
    let values = KNOWN.map(|(key, value)| format!("{key} = {value}\n")).concat();
    let sandbox = Sandbox::with("known.toml", format!("kind = 'human'\njudgement = 'rough'\ndepth = 2\n{values}"));
    let agents = [("Ada", "file = 'known.toml'"), ("Bo", "file = 'known.toml'")];
    sandbox.write("t.toml", tournament(&format!("variants = ['{variant}']; games = {games}"), &agents));
    sandbox.ok("run t.toml --out played");
    sandbox.write("games.pdn", sandbox.read("played/games.pdn"));
    sandbox
}

#[test]
fn a_known_player_is_found_again_and_plays_other_rules() {
    let sandbox = games_of_known("giant-huffing", 60);
    let endings: Vec<String> =
        sandbox.rows("played/games.csv").iter().map(|game| game["termination"].clone()).collect();
    assert!(["resigned", "agreed"].iter().all(|how| endings.iter().any(|ending| ending == how)));
    let fit: Value = serde_json::from_str(&sandbox.ok("fit games.pdn --out found.toml --json")).unwrap();
    assert!(
        fit["games"] == 59 && fit["parameters"]["judgement"] == "rough" && fit["parameters"]["depth"] == 2,
        "{fit}"
    );
    for (key, value) in KNOWN {
        let [low, high] = [0, 1].map(|end| fit["intervals"][key][end].as_f64().unwrap());
        assert!((low..=high).contains(&value) && high - low < 2.0 * value, "{key} in {fit}");
    }
    assert!(fit["match"].as_f64() > fit["search_match"].as_f64() && fit["resembles"] != false, "{fit}");
    contains_all(&sandbox.read("found.html"), &["capture backward (a guess)", "Mistakes in the middle game", "<svg"]);

    let agents = [("found", "file = 'found.toml'"), ("known", "file = 'known.toml'")];
    sandbox.write("t.toml", tournament("variants = ['russian']; games = 600", &agents));
    sandbox.ok("run t.toml --out match");
    assert!((0.42..=0.58).contains(&number(&sandbox.rows("match/pairings.csv")[0], "score")));
    sandbox.ok("compare russian --against english --players found.toml --games 40 --out compared");
    assert!(sandbox.rows("compared/metrics.csv").iter().all(|row| row["trainings"] == "5"));
    contains_all(
        &sandbox.read("compared/report.html"),
        &["the doubt in a fit", "About found: It was fitted to 59 games", "so that is a guess"],
    );
    contains_all(&sandbox.fed("play turkish --agent found.toml --side black", ""), &["White plays"]);

    sandbox.write("found.toml", sandbox.read("found.toml") + "# Mine.");
    sandbox.refuses("fit games.pdn --out found.toml", &["never replaced"]);
}

#[test]
fn a_player_who_is_unlike_the_people_is_called_so_first() {
    let sandbox = games_of_known("english", 40);
    let resigned = "[Termination \"resigned\"]";
    let games = sandbox.read("games.pdn").replacen(resigned, "[WhiteTitle \"BOT\"]", 1);
    sandbox.write("games.pdn", games.replacen(resigned, "[Termination \"Time forfeit\"]", 1));
    sandbox.write("random.toml", RANDOM.1);
    let report = sandbox.ok("fit games.pdn --name ada --beside random.toml");
    assert!(report.starts_with("The player random does not resemble the people in mistakes"), "{report}");
    contains_all(
        &report,
        &["games of english by ada", "1 game in which a bot played", "1 game lost on time", "Opening theory"],
    );
}

#[test]
fn a_comparison_fits_a_player_to_a_file_of_games() {
    let sandbox = games_of_known("english", 12);
    sandbox.write("club.pdn", sandbox.read("games.pdn"));
    let command = "compare russian --against english --players club.pdn --games 20 --jobs 2 --out out";
    contains_all(&sandbox.ok(command), &["About club-members: It was fitted to", "Fewer than 30 games"]);
    assert!(sandbox.rows("out/metrics.csv").iter().any(|row| row["level"] == "club-members"));
    let metrics = sandbox.read("out/metrics.csv");
    sandbox.ok("report out");
    assert_eq!(sandbox.read("out/metrics.csv"), metrics);
}

#[test]
fn what_cannot_be_fitted_is_refused_with_the_reason() {
    let sandbox = games_of_known("english", 8);
    sandbox.refuses("fit games.pdn --out p.toml", &["at least 10 games", "only 8 games"]);
    sandbox.refuses("fit games.pdn games.pdn --out p.toml", &["named twice", "only 8 games"]);
    sandbox.refuses("fit games.pdn --name Adda --out p.toml", &["played none", "`Ada`"]);
    sandbox.refuses("fit games.pdn --out p.pdn", &["end it in .toml"]);
    sandbox.write("results.pdn", "[White \"A\"]\n[Black \"B\"]\n1-0\n\n".repeat(30));
    sandbox.refuses("fit results.pdn --out p.toml", &["30 games with too few moves"]);
    assert!(!sandbox.path("p.toml").exists());
    sandbox.write("p.toml", "kind = 'human'\nnoise = 0.5\nintervals = { noise = [0.1, 0.2] }");
    sandbox.refuses("check p.toml", &["interval of `noise`", "value of 0.5"]);
}

#[test]
fn nobody_resigns_for_giving_odds() {
    let odds = "variants = [{ id = 'odds', extends = 'english', board.start = 'B:W25-32:B1-12' }]; games = 20; schedule = 'self-play'";
    let sandbox = Sandbox::with("t.toml", tournament(odds, &[("quitter", "kind = 'human'; resigns = 1")]));
    sandbox.ok("run t.toml --out out");
    assert!(sandbox.rows("out/games.csv").iter().all(|game| game["termination"] != "resigned"));
}
