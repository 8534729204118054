//! Whatever an error tells the user to write is accepted, and is what was meant.

use draughtslab::Variant;
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Values that are wrong for most keys, in most of the ways that people get one wrong.
#[rustfmt::skip]
const SLIPS: [&str; 38] = [
    "0", "1", "7", "-1", "08", "99", "2.5", "20.000", "20,000", "0,05", "1e400", "nan", "99999999999999999999", "10k", "5%",
    "'7'", "'1'", "''", "8x8", "99x99", "yes", "off", "true", "maybe", "“adjacent”", "\"open", "with-kin", "\"C:\\users\"",
    "[]", "[8]", "[1, 99]", "[8, 8, 8]", "['a', 2]", "[with-king, most-king]", "{ a = 1 }", "{ pieces = 3, moves = -1 }",
    "2026-01-01", "[\n0,\n'x',\n]",
];

/// A file in which the entry `key = value` stands between `before` and `after`.
struct Place {
    before: String,
    key: String,
    after: String,
}

impl Place {
    fn new(before: &str, key: &str, after: &str) -> Self {
        let other_lines = |text: &str| -> String {
            text.split_inclusive('\n').filter(|line| !line.starts_with(&format!("{key} ="))).collect()
        };
        Self { before: other_lines(before), key: key.into(), after: other_lines(after) }
    }

    fn with(&self, entry: &str) -> String {
        format!("{}{entry}{}", self.before, self.after)
    }
}

fn keys(schema: &Value) -> Vec<String> {
    schema["properties"].as_object().unwrap().keys().cloned().collect()
}

fn schema(kind: &str) -> Value {
    serde_json::from_str(&Sandbox::new().ok(&format!("schema {kind}"))).unwrap()
}

/// Checks all `files` at once. Returns the error of each that is refused.
fn errors(files: &[String]) -> Vec<Option<String>> {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..files.len()).map(|index| format!("f{index}.toml")).collect();
    names.iter().zip(files).for_each(|(name, text)| sandbox.write(name, text));
    let output = sandbox.command("check").args(&names).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let mut errors = stderr.strip_prefix("error: ").unwrap_or_default().split("\nerror: ").map(str::to_owned);
    let is_ok = |name: &String| stdout.contains(&format!("{name}: ok"));
    names.iter().map(|name| (!is_ok(name)).then(|| errors.next().unwrap())).collect()
}

fn help(error: &str) -> &str {
    error.split_once("\n  help: ").map_or("", |(_, help)| help.trim_end())
}

/// Tries every slip at every place, follows the advice, and sees the file accepted.
fn assert_fixes_are_accepted(places: &[Place]) {
    let cases: Vec<(&Place, &str)> = places.iter().flat_map(|place| SLIPS.map(|slip| (place, slip))).collect();
    let faulty: Vec<String> =
        cases.iter().map(|(place, slip)| place.with(&format!("{} = {slip}", place.key))).collect();
    let (mut advice, mut fixed) = (Vec::new(), Vec::new());
    for ((place, slip), error) in cases.iter().zip(errors(&faulty)) {
        let entry = match error.as_deref().map(help) {
            Some("remove the line to get the default") => "",
            Some(help) if help.starts_with(&format!("write {} = ", place.key)) => &help["write ".len()..],
            _ => continue,
        };
        advice.push(format!("{} = {slip} → {entry}", place.key));
        fixed.push(place.with(entry));
    }
    assert!(fixed.len() > cases.len() / 2, "only {} fixes for {} slips", fixed.len(), cases.len());
    let refused = advice.iter().zip(errors(&fixed)).filter_map(|(advice, error)| Some(format!("{advice}: {}", error?)));
    assert_eq!(refused.collect::<Vec<_>>().join("\n"), "");
}

/// Every switch, as its table and its key there.
fn switches() -> Vec<(String, String)> {
    let schema = schema("variant");
    let tables = schema["properties"].as_object().unwrap().iter().filter(|(_, table)| table["type"] == "object");
    tables.flat_map(|(name, table)| keys(table).into_iter().map(|key| (name.clone(), key))).collect()
}

#[test]
fn fixes_for_a_variant_file_are_accepted() {
    let schema = schema("variant");
    let mut places: Vec<Place> = keys(&schema).iter().map(|key| Place::new("", key, "")).collect();
    for (table, key) in switches() {
        places.push(Place::new(&format!("[{table}]\n"), &key, " # a comment"));
        places.push(Place::new("extends = 'turkish'\n", &format!("{table}.{key}"), ""));
    }
    for key in keys(&schema["properties"]["draw"]["properties"]["endgames"]["items"]) {
        places.push(Place::new("[[draw.endgames]]\npieces = 3\nmoves = 5\n", &key, ""));
    }
    assert_fixes_are_accepted(&places);
}

#[test]
fn fixes_for_a_tournament_file_are_accepted() {
    const VARIANTS: &str = "variants = ['english']\n";
    // The first agent's key is quoted, so that no place takes it for its own.
    const AGENTS: &str = "\n[[agents]]\n'kind' = 'greedy'\n[[agents]]\n";
    let (schema, two_agents) = (schema("tournament"), format!("{AGENTS}kind = 'random'\n"));
    let inner = |table: &str| keys(&schema["properties"][table]);
    let mut places = Vec::new();
    for key in keys(&schema) {
        let best_of = if key == "series" { "best_of = 3\n" } else { "" };
        places.push(Place::new(&format!("{VARIANTS}{best_of}"), &key, if key == "agents" { "" } else { &two_agents }));
    }
    for key in inner("sprt") {
        places.push(Place::new(&format!("{VARIANTS}[sprt]\nelo0 = -20\nelo1 = -5\n"), &key, &two_agents));
    }
    for key in inner("compare") {
        places.push(Place::new("variants = ['english', 'italian']\n[compare]\n", &key, ""));
    }
    let agent = &schema["properties"]["agents"]["items"];
    for key in keys(agent) {
        let others = match key.as_str() {
            "playouts" => "kind = 'mcts'\n",
            "host" | "port" | "listen" | "base_ms" => "kind = 'dxp'\n",
            "command" | "options" | "margin_ms" => "kind = 'hub'\ncommand = ['engine']\n",
            "increment_ms" | "moves" => "kind = 'alphabeta'\nbase_ms = 1000\n",
            "kind" => "",
            _ => "kind = 'alphabeta'\n",
        };
        places.push(Place::new(&format!("{VARIANTS}{AGENTS}{others}"), &key, ""));
    }
    for key in keys(&agent["properties"]["eval"]) {
        places.push(Place::new(&format!("{VARIANTS}{AGENTS}kind = 'alphabeta'\n"), &format!("eval.{key}"), ""));
    }
    assert_fixes_are_accepted(&places);
}

#[test]
fn fixes_for_an_override_are_accepted() {
    let (english, mut fixes) = (Variant::load("english").unwrap(), 0);
    for (table, key) in switches() {
        let key = format!("{table}.{key}");
        for error in SLIPS.iter().filter_map(|slip| english.set(&key, slip).err()).map(|error| error.to_string()) {
            let Some(advice) = help(&error).strip_prefix("write --set ") else { continue };
            let value = shlex::split(advice).unwrap().concat().replacen(&format!("{key}="), "", 1);
            assert!(english.set(&key, &value).is_ok(), "{error}");
            fixes += 1;
        }
    }
    assert!(fixes > 400, "{fixes}");
}

#[test]
fn a_fix_is_what_was_meant() {
    let in_agent =
        |line| format!("variants = ['english']\nschedule = 'self-play'\n[[agents]]\nkind = 'alphabeta'\n{line}");
    let in_sprt = |lines| in_agent(format!("[sprt]\n{lines}"));
    let cases = [
        ("[board]\nsize = 08".into(), "write size = 8"),
        ("[board]\nsize = 8x8".into(), "write size = 8"),
        ("[board]\nsize = 10x8 # wide".into(), "write size = [10, 8]"),
        ("[board]\nsize = [10, 80]".into(), "write size = [10, 16]"),
        ("[board]\nsize: 8".into(), "write size = 8"),
        ("[board]\nsize = 08\nfirst = black".into(), "write size = 8"),
        ("board.size = '8'".into(), "write board.size = 8"),
        ("[board]\nrows = 99".into(), "remove the line to get the default"),
        ("name = ‘It’s mine’".into(), "write name = \"It’s mine\""),
        ("name = 007".into(), "write name = \"007\""),
        ("[capture]\nprefer = 'with-kin'".into(), "write prefer = [\"with-king\"]"),
        ("[capture]\nprefer = ['with-king', 'most-king']".into(), "write prefer = ['with-king', \"most-kings\"]"),
        ("[kings]\nlanding = ['any']".into(), "write landing = 'any'"),
        ("[draw]\nking_moves = off".into(), "write king_moves = 0"),
        ("[draw]\nendgames = false".into(), "write endgames = []"),
        ("[draw]\nendgames = { pieces = 2, moves = 5 }".into(), "write endgames = [{ pieces = 2, moves = 5 }]"),
        (in_agent("nodes = 20.000".into()), "write nodes = 20000"),
        (in_agent("nodes = 1,000,000".into()), "write nodes = 1000000"),
        (in_agent("nodes = 10k".into()), "write nodes = 10000"),
        (in_agent("nodes = 0".into()), "remove the line to get the default"),
        (in_agent("move_ms = 0.5s".into()), "write move_ms = 500"),
        (in_agent("oversight = 30".into()), "write oversight = 0.3"),
        (format!("games = 7\n{}", in_agent(String::new())), "write games = 8"),
        (in_sprt("elo0 = 20"), "add elo1 = 30"),
        (in_sprt("elo0 = 0\nelo1 = 5\nalpha = 0"), "write alpha = 0.05"),
        (in_sprt("elo0 = 0\nelo1 = 5\nalpha = 0,1"), "write alpha = 0.1"),
        (in_sprt("elo0 = 0\nelo1 = 5\nbeta = 10%"), "write beta = 0.1"),
    ];
    let (files, expected): (Vec<String>, Vec<&str>) = cases.into_iter().unzip();
    assert_eq!(errors(&files).iter().map(|error| error.as_deref().map_or("ok", help)).collect::<Vec<_>>(), expected);
    Sandbox::new().refuses("show english --set board.size=8x8", &["write --set board.size=8"]);
}
