//! `rate` and `book`, and gzipped files.

use std::collections::HashSet;
use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::Value;

use crate::sandbox::{GREEDY, RANDOM, SEARCHER, Sandbox, contains_all, number, tournament};

const WEEK: &str = "white,black,result\nAda,Bo,1-0\nBo,Ada,1/2-1/2\nBo,Zoë,1-0\nZoë,Ada,0-1\nAda,Zoë,0-1\n";

fn standings(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.ok(&format!("rate {arguments} --json"))).unwrap()["standings"].take()
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn results_give_the_same_ratings_however_they_were_saved() {
    let sandbox = Sandbox::with("week.csv", WEEK);
    let expected = standings(&sandbox, "week.csv");
    assert!(expected[0]["agent"] == "Ada" && expected[0]["wins"] == 2 && expected[0]["games"] == 4);
    let typed = "\u{feff}Week 3;;;\r\n;;;\r\nDate;White;Black;Result\r\n1;Ada;Bo;2-0\r\n1;bo ;ADA;½-½\r\n;;;\r\n\
                 2;Bo;Zoë;Bo\r\n2;Zoe\u{308};Ada.;0\r\n2;Ada;Zoë;black\r\n3;Ada;Bo;\r\n";
    let game = |row: &str| {
        let [white, black, result] = row.split(',').collect::<Vec<_>>()[..] else { panic!() };
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n\n")
    };
    let pdn: String = WEEK.lines().skip(1).map(game).collect();
    for (name, bytes) in [("typed.csv", typed.into()), ("w.pdn", pdn.clone().into()), ("w.pdn.gz", gzipped(&pdn))] {
        sandbox.write(name, bytes);
        assert_eq!(standings(&sandbox, name), expected, "{name}");
    }
    sandbox.write("dates.csv", WEEK.replace("1/2-1/2", "01-Jan"));
    sandbox.refuses("rate dates.csv", &["dates.csv:3", "into a date"]);
    sandbox.refuses("rate week.csv --anchor Adda=1500", &["Ada"]);
}

#[test]
fn ratings_are_those_at_which_everyone_scores_as_expected() {
    let sandbox = Sandbox::with("week.csv", WEEK);
    sandbox.ok("rate week.csv --anchor Bo=1500 --out out");
    let (players, pairings) = (sandbox.rows("out/standings.csv"), sandbox.rows("out/pairings.csv"));
    let elo = |name: &str| number(players.iter().find(|row| row["agent"] == name).unwrap(), "elo");
    assert_eq!(elo("Bo"), 1500.0);
    for player in &players {
        let name = &player["agent"];
        let expected = |pairing: &crate::sandbox::Row| {
            let pair = [&pairing["agent"], &pairing["opponent"]];
            let other = pair[usize::from(pair[0] == name)];
            pair.contains(&name)
                .then(|| number(pairing, "games") / (1.0 + 10f64.powf((elo(other) - elo(name)) / 400.0)))
        };
        let points = number(player, "wins") + number(player, "draws") / 2.0;
        assert!((pairings.iter().filter_map(expected).sum::<f64>() - points).abs() < 0.01);
    }
    assert!(sandbox.read("out/crosstable.csv").starts_with("agent,Ada,Bo,Zoë\nAda,,1.5,1.0\n"));
}

#[test]
fn a_run_is_rated_alike_from_its_folder_its_games_and_its_table() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 20", &[GREEDY, RANDOM]));
    sandbox.ok("run t.toml --out out");
    let own = &sandbox.rows("out/standings.csv")[0];
    for source in ["out", "out/games.pdn", "out/games.csv"] {
        let first = &standings(&sandbox, source)[0];
        assert!(first["agent"] == own["agent"] && (first["elo"].as_f64().unwrap() - number(own, "elo")).abs() < 0.1);
    }
    sandbox.write("t.toml", tournament("variants = ['russian']; games = 2", &[("greedy", SEARCHER.1), RANDOM]));
    sandbox.ok("run t.toml --out other");
    let (report, warnings) = sandbox.exits(0, "rate out out/games.pdn other");
    contains_all(&report, &["22 games among 2 players"]);
    contains_all(&warnings, &["the same games as out", "english and russian", "greedy has other settings"]);
    sandbox.refuses("rate out --out out", &["did not write"]);
}

#[test]
fn a_book_has_different_openings_and_plays_the_same_in_either_form() {
    let sandbox = Sandbox::new();
    for book in ["--out even.fen", "--out even.pdn", "--uneven --out uneven.fen"] {
        sandbox.ok(&format!("book russian --count 12 --plies 6 {book}"));
    }
    let (even, uneven) = (sandbox.read("even.fen"), sandbox.read("uneven.fen"));
    assert_eq!(even.lines().chain(uneven.lines()).collect::<HashSet<_>>().len(), 24);
    sandbox.write("even.pdn.gz", gzipped(&sandbox.read("even.pdn")));
    sandbox.write("even.fen.gz", gzipped(&even));
    for (book, first_ply) in [("even.pdn.gz", "7"), ("even.fen.gz", "1")] {
        let keys = format!("variants = ['russian']; openings = '{book}'; max_plies = 8");
        sandbox.write("t.toml", tournament(&keys, &[SEARCHER, RANDOM]));
        sandbox.ok("run t.toml --out out --force");
        sandbox.ok("export out --out plies.csv");
        let plies = sandbox.rows("plies.csv");
        let starts: HashSet<&str> =
            plies.iter().filter(|ply| ply["ply"] == first_ply).map(|ply| &*ply["fen"]).collect();
        assert_eq!(starts, even.lines().collect());
    }
    sandbox.write("cut.pdn.gz", &gzipped(&sandbox.read("even.pdn"))[..60]);
    sandbox.refuses("replay cut.pdn.gz", &["damaged or cut short"]);
    sandbox.refuses("book russian --count 100 --plies 1 --out few.fen", &["only about", "--count"]);
    sandbox.refuses("book russian --count 1 --out book.txt", &[".pdn or .fen"]);
}

#[test]
fn a_champions_board_may_go_by_points() {
    let sandbox = Sandbox::with("week.csv", format!("{WEEK}Emeka,Ada,1-0\n"));
    let leader = |flags| standings(&sandbox, &format!("week.csv --out out{flags}"))[0]["agent"].clone();
    assert_eq!([leader(""), leader(" --by-points --title Our~champions")], ["Emeka", "Ada"]);
    contains_all(&sandbox.read("out/report.html"), &["<h1>Our champions</h1>", "by points"]);
}
