//! Files as people save them, names that are only text, and limits.

use crate::sandbox::{GREEDY, RANDOM, Sandbox, contains_all, tournament};

#[test]
fn encodings_line_ends_and_letter_case_make_no_difference() {
    let text =
        "name = \"Règles d'Ọlá 规则\"\nextends = \"Giant_Flying_Kings\"\n[kings]\nlanding = \"Adjacent_After_King\"\n";
    let sandbox = Sandbox::with("plain/my rules.toml", text);
    let expected = sandbox.ok("show plain/my~rules.toml --toml");
    contains_all(&expected, &["Ọlá 规则", "landing = \"adjacent-after-king\""]);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        sandbox.write("Mes règles/my rules.toml", bytes);
        assert_eq!(sandbox.ok("show Mes~règles/my~rules.toml --toml"), expected);
    }
    sandbox.write("old.toml", b"\nname = \"R\xe8gles\"");
    sandbox.refuses("check old.toml", &["old.toml:2", "save it as UTF-8"]);
    sandbox.write("unmarked.toml", &utf16(u16::to_le_bytes)[2..]);
    sandbox.refuses("check unmarked.toml", &["UTF-16 without a byte-order mark", "save it as UTF-8"]);
}

#[test]
fn hostile_names_stay_text() {
    let long = "long name ".repeat(40);
    let names = [
        "</script><script>alert(1)</script>",
        "=cmd|' /c calc'!A1",
        "a,\"b\"\n[Event \"c\"]",
        "../../up",
        "\u{1b}[2J",
        &long,
    ];
    let agents = names.map(|name| (name, "kind = 'random'"));
    let header = "name = '<b>x</b>'; variants = [{ id = '../=<i>', extends = 'english' }]; games = 2";
    let sandbox = Sandbox::with("in/t.toml", tournament(header, &agents));
    let (stdout, stderr) = sandbox.exits(0, "run in/t.toml --out in/out");
    assert!(!(stdout + &stderr).contains('\u{1b}'));
    assert!(sandbox.files("").keys().all(|path| path.starts_with("in/out") || path.ends_with("t.toml")));
    for file in ["report.html", "charts/ratings.svg", "charts/head-to-head.svg"] {
        let markup = sandbox.read(&format!("in/out/{file}"));
        assert!(["<script>alert", "<b>", "<i>", "\u{1b}"].iter().all(|raw| !markup.contains(raw)), "{file}");
    }
    let standings = sandbox.rows("in/out/standings.csv");
    assert!(standings.len() == 6 && standings.iter().any(|row| row["agent"].starts_with("'=cmd")));
    contains_all(&sandbox.ok("replay in/out/games.pdn"), &["30 games, 30 legal"]);
}

#[test]
fn limits_are_refused_quickly_and_clearly() {
    let sandbox = Sandbox::with("big.toml", "#".repeat(2 << 20));
    sandbox.refuses("check big.toml", &["limit of 1 MiB"]);
    (0..40).for_each(|depth| sandbox.write(&format!("{depth}.toml"), format!("extends = '{}.toml'", depth + 1)));
    sandbox.refuses("check 0.toml", &["limit of 32"]);
    sandbox.write("deep.toml", format!("name = {}", "[".repeat(100_000)));
    sandbox.refuses("check deep.toml", &["deep.toml:1"]);
    sandbox.write("deep.pdn", "(".repeat(100_000));
    contains_all(&sandbox.exits(1, "replay deep.pdn").0, &["limit of 1000"]);
    sandbox.write("t.toml", tournament("variants = ['english']", &[RANDOM; 101]));
    sandbox.refuses("check t.toml", &["1 to 100"]);
    sandbox.write("t.toml", tournament("variants = ['english']", &[RANDOM, GREEDY]));
    sandbox.refuses("run t.toml --games 200000000", &["limit is 100,000,000"]);
    let values = (1..=40).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
    sandbox.refuses(
        &format!("sweep english --vary draw.king_moves={values} --vary kings.max_run={values}"),
        &["more than 1000 points"],
    );
}

#[test]
fn an_astronomical_number_of_captures_is_refused_and_never_cut_short() {
    let lattice: Vec<String> =
        (1..14).step_by(2).flat_map(|row| (0..7).map(move |column| (8 * row + column + 2).to_string())).collect();
    let rules = format!("nigerian --set board.size=16 --fen W:WK1:B{}", lattice.join(","));
    Sandbox::new().refuses(&format!("moves {rules} --json"), &["too many different captures"]);
    Sandbox::new()
        .refuses(&format!("perft {} 2", rules.replace("--fen W:", "--fen B:")), &["too many different captures"]);
}

#[test]
fn starter_files_work_and_schemas_know_every_switch() {
    let sandbox = Sandbox::new();
    sandbox.write("piped.toml", sandbox.ok("new"));
    sandbox.ok("new tournament club/t.toml");
    sandbox.ok("check piped.toml club/t.toml");
    sandbox.refuses("new tournament club/t.toml", &["exists already"]);
    assert_eq!(sandbox.read("club/tournament.schema.json"), sandbox.ok("schema tournament"));

    let schema: serde_json::Value = sandbox.ok("schema variant").parse().unwrap();
    for (group, keys) in sandbox.ok("show russian --toml").parse::<toml::Table>().unwrap() {
        let known = &schema["properties"][&group];
        assert!(
            known.is_object()
                && keys.as_table().into_iter().flatten().all(|(key, _)| known["properties"][key].is_object()),
            "{group}"
        );
    }
    contains_all(&sandbox.ok("completions bash"), &["--attribute"]);
    assert_eq!(sandbox.exits(0, "run club/t.toml --games 2 --set draw.king_moves=1 --quiet").1, "");
}
