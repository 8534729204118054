//! Every reader of outside input, with good input to start from. A reader may refuse, but must not panic.
//! The tests in `fuzz` mangle that input blindly, and `tests/fuzz` does so with coverage guidance.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use crate::browser::Shell;
use crate::game::archive;
use crate::game::config::{Source, Variant};
use crate::game::notation::hub_text;
use crate::host::engines::dxp_move;
use crate::host::folder::Folder;
use crate::host::manifest::Manifest;
use crate::lab::plan::Plan;
use crate::lab::record::Record;
use crate::lab::schedule::with_fixed_games;
use crate::lab::tournament_file;
use crate::players::agents::learned::{Parameters, Weights};
use crate::report;
use crate::support::error::{Error, Result};
use crate::support::filesystem::{FilePath, Filesystem};
use crate::support::services::Services;

/// One kind of input.
pub struct Reader {
    /// What `tests/fuzz/run` calls it.
    pub name: &'static str,
    /// Input that it accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Reads the input, and uses what it has read.
    pub read: fn(&[u8]) -> Result<()>,
}

/// All of them.
pub const READERS: [Reader; 16] = [
    Reader { name: "variant", seeds: variant_seeds, read: variant },
    Reader { name: "overrides", seeds: override_seeds, read: overrides },
    Reader { name: "tournament", seeds: tournament_seeds, read: tournament },
    Reader { name: "player", seeds: player_seeds, read: player },
    Reader { name: "openings", seeds: opening_seeds, read: openings },
    Reader { name: "brief", seeds: brief_seeds, read: |input| stored_files(&[("brief.toml", input)]) },
    Reader { name: "position", seeds: position_seeds, read: position },
    Reader { name: "pdn", seeds: pdn_seeds, read: |input| games(input, None) },
    Reader { name: "pdn-of-known-rules", seeds: known_pdn_seeds, read: pdn_of_known_rules },
    Reader { name: "protocols", seeds: protocol_seeds, read: protocols },
    Reader { name: "browser", seeds: browser_seeds, read: browser },
    Reader { name: "results", seeds: results_seeds, read: results },
    Reader { name: "weights", seeds: weights_seeds, read: |input| Weights::from_bytes(input, "").map(drop) },
    Reader { name: "journal", seeds: journal_seeds, read: journal },
    Reader { name: "game", seeds: game_seeds, read: game },
    Reader { name: "stored-plan", seeds: stored_plan_seeds, read: |input| stored_run(input, b"") },
];

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Has the input under the stem `input`, so that no mangled path leads to a real file.
#[derive(Debug)]
struct OneFile;

impl Filesystem for OneFile {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        if self.exists(path) {
            Ok(Box::new(Cursor::new(INPUT.with_borrow(Vec::clone))))
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn exists(&self, path: &Path) -> bool {
        path.file_stem().is_some_and(|stem| stem == "input")
    }

    fn is_file(&self, path: &Path) -> bool {
        self.exists(path)
    }

    fn identity(&self, _: &Path) -> PathBuf {
        "input".into()
    }
}

fn folder_with(input: &[u8]) -> FilePath {
    INPUT.set(input.to_vec());
    FilePath { filesystem: Some(&OneFile), path: PathBuf::new() }
}

fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)).expect(name)
}

fn texts<const N: usize>(texts: [&str; N]) -> Vec<Vec<u8>> {
    texts.map(Vec::from).into()
}

/// Rules that were accepted can be played, and are written so that they read back the same.
fn try_out(variant: &Variant) -> Result<()> {
    let again = Variant::from_text("", &variant.to_toml(), &FilePath::default()).expect("written rules are valid");
    assert_eq!(again.rules.fingerprint, variant.rules.fingerprint);
    let mut game = variant.start()?;
    for _ in 0..8 {
        game.moves().pop().iter().try_for_each(|mv| game.make(mv))?;
    }
    Ok(())
}

fn variant_seeds() -> Vec<Vec<u8>> {
    let files = ["format-1/every-switch.toml", "format-2-runs/every-switch.toml", "format-2-runs/variant.toml"];
    [files.map(frozen).into(), texts(["board = { size = [5, 7], grid = 'orthogonal', start = 'B:W30-33:BK1,8' }"])]
        .concat()
}

fn variant(input: &[u8]) -> Result<()> {
    try_out(&Variant::resolve("input.toml", &folder_with(input), &[])?)
}

fn override_seeds() -> Vec<Vec<u8>> {
    texts(["board.size=[6,8]\nmen.steps=['diagonal','forward']\nkings.landing=adjacent-last", "draw.material_lead=2"])
}

/// As `--set` and the browser's links give them.
fn overrides(input: &[u8]) -> Result<()> {
    let overrides: Vec<String> = String::from_utf8_lossy(input).lines().map(String::from).collect();
    try_out(&Variant::built_in("giant-huffing")?.with_overrides(&overrides)?)
}

/// A plan that was accepted numbers its games, and can be stored and read back.
fn plan(source: &Source, folder: &FilePath) -> Result<()> {
    let plan = with_fixed_games(Plan::new(tournament_file::read("fuzz", source, folder, &[], &[])?, Vec::new())?)?;
    for game in [1, plan.last_game()] {
        assert!(plan.fixture(game).pairing.variant < plan.spec.variants.len());
    }
    let stored = Manifest::new(&plan.spec, None).text(&plan).expect("a plan can be stored");
    let table = stored.parse().expect("a stored plan is TOML");
    let (manifest, again) = Manifest::read(table, Path::new("")).expect("a stored plan is valid");
    assert_eq!(manifest.text(&again)?, stored);
    Ok(())
}

fn tournament_seeds() -> Vec<Vec<u8>> {
    texts([
        include_str!("../../tournaments/best-of-3.toml"),
        "variants = ['thai']\nopenings = [['1-5']]\nsprt = { elo0 = 0, elo1 = 5.5 }\n\
         agents = [{ kind = 'mcts' }, { kind = 'dxp', base_ms = 600, moves = 9 }]",
        "variants = ['giant', { id = 'b', extends = 'thai' }]\ngames = 8\n\
         compare = { players = ['club'], levels = [9], attribute = true, replicates = 2, pace = 2.5, within = 9 }",
        "variants = ['croda']\nseats = 'fixed'\nquick_openings = false\nagents = [{ kind = 'child' }, { kind = 'greedy' }]",
    ])
}

fn tournament(input: &[u8]) -> Result<()> {
    plan(&Source::read(&folder_with(input).join("input.toml"))?, &FilePath::default())
}

fn player_seeds() -> Vec<Vec<u8>> {
    texts([
        "kind = 'alphabeta'\nnodes = 50\neval = { king = 200 }\nendgames = 2\noversight = 0.1",
        "kind = 'human'\ndepth = 2\nnoise = 0.2\nresigns = 0.1\nintervals = { noise = [0.1, 0.3] }",
        "kind = 'json'\ncommand = ['agent', '--fast']\nmove_ms = 10",
    ])
}

fn player(input: &[u8]) -> Result<()> {
    plan(&Source::text("", "variants = ['giant', 'thai']\ncompare.players = ['input.toml']"), &folder_with(input))
}

fn opening_seeds() -> Vec<Vec<u8>> {
    texts(["# Two positions\nW:W21-32:B1-12\n[FEN \"B:W22,K26:B1,Kb6\"] {a comment}\n"])
}

fn openings(input: &[u8]) -> Result<()> {
    let file = "variants = ['english']\nopenings = 'input.txt'\nagents = [{ kind = 'random' }, { kind = 'greedy' }]";
    plan(&Source::text("", file), &folder_with(input))
}

/// Those of a design and a handicap in format 2.
fn brief_seeds() -> Vec<Vec<u8>> {
    vec![frozen("format-2-runs/design/brief.toml"), frozen("format-2-runs/handicap/brief.toml")]
}

fn position_seeds() -> Vec<Vec<u8>> {
    texts([
        "giant-huffing\nB:W22,K26,29-31:B1,18,Kb6:X22:H0:F1",
        "giant-huffing\nW:W22,30:B18,1\n30-26\n^22/18-22",
        "giant-pool\nW:W11,14,30:B7,10,20\n11x2@4",
        "dameo\nW:W44,52,60:B1\nd1-d4",
        "frisian\nW:WK46:B41,19,1\n46x10",
    ])
}

/// A built-in, a FEN and typed moves, one to a line.
fn position(input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.lines();
    let variant = Variant::built_in(lines.next().unwrap_or_default())?;
    let mut game = variant.start_from(lines.next().unwrap_or_default())?;
    lines.try_for_each(|mv| game.play(mv))?;
    assert_eq!(variant.start_from(&game.fen()).map(|again| again.fen()).ok(), Some(game.fen()));
    Ok(())
}

fn pdn_seeds() -> Vec<Vec<u8>> {
    let typed = texts([
        "[GameType \"25,W,8,8,A0,0\"]\n[FEN \"W:Wc3,Kf8:Bd6,h8\"]\n1. f8:b4 {x} (1... a1) $3 h8-g7! 1-0",
        "[Variant \"Frisian\"]\n1. 32-28 19-23 2. 28x19 *\n\n1. 11-15 23-19 1/2-1/2",
    ]);
    [["format-1/run/games.pdn", "format-2-runs/saved.pdn"].map(frozen).into(), typed].concat()
}

fn games(input: &[u8], rules: Option<&Variant>) -> Result<()> {
    let file = folder_with(input).join("input.pdn");
    archive::read(&file, rules, None, |entry| entry.checked.map(drop).map_err(|problem| Error::input(problem.message)))
}

fn known_pdn_seeds() -> Vec<Vec<u8>> {
    texts([
        "[Event \"A \\\"match\\\"\"]\n[Result \"0-1\"]\n1. 11-15 22-18?! {x} 2. 15x22 (2. 9-13 $3) 25x18 0-1\n% a note",
        "[FEN \"W:W22,30:B18,1\"]\n1. 30-26 ^22/18-22 *",
    ])
}

/// Far quicker, since no rules are guessed, and so it gets deeper into the grammar.
fn pdn_of_known_rules(input: &[u8]) -> Result<()> {
    games(input, Some(&Variant::built_in("giant-huffing")?))
}

fn protocol_seeds() -> Vec<Vec<u8>> {
    texts(["pos pos=Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww move=\"32-28\" flag", "M0012322800"])
}

/// A line of Hub, or a message of DamExchange.
fn protocols(input: &[u8]) -> Result<()> {
    let (game, text) = (Variant::built_in("international")?.start()?, String::from_utf8_lossy(input));
    let is_legal = |text: &str| hub_text::find_move(game.engine.geometry(), &game.legal, text).is_some();
    let line = hub_text::Line::parse(&text);
    let position = hub_text::parse_position(game.engine.rules(), line.get("pos").unwrap_or_default());
    let is_read = is_legal(&dxp_move(&text)) || (position.is_ok() && line.get("move").is_some_and(is_legal));
    is_read.then_some(()).ok_or_else(|| Error::input("there is no move"))
}

fn browser_seeds() -> Vec<Vec<u8>> {
    let rules = r#"{"name":"Ours","base":"giant-huffing","changes":{"kings.flying":"true","board.rows":"2"},"assumed":["draw"]}"#;
    let game = format!(r#"{{"rules":{rules},"fen":"W:W22,30:B18,1","moves":["30-26"],"tags":[["Event","x"]]}}"#);
    let requests = [
        format!(r#"{{"op":"save","rules":{rules}}}"#),
        format!(r#"{{"op":"position","game":{game}}}"#),
        format!(r#"{{"op":"refusal","game":{game},"huffed":22,"path":[1,10]}}"#),
        format!(r#"{{"op":"reply","game":{game},"player":"child","seed":7}}"#),
        format!(r#"{{"op":"write-pdn","game":{game},"white":"Ada","black":"Bo"}}"#),
        format!(r#"{{"op":"read-pdn","rules":{rules},"bytes":[49,46,32,53,45,57,32,42]}}"#),
        r#"{"op":"load","files":[{"name":"a.toml","bytes":[110,97,109,101,61,39,97,39]}]}"#.into(),
    ];
    requests.map(Vec::from).into()
}

/// A request of the browser lab, whose rules and games come from links and from its storage.
fn browser(input: &[u8]) -> Result<()> {
    let answer: serde_json::Value = Shell::new(|_, _| {}).answer(input).parse().expect("an answer is JSON");
    answer["error"].as_str().map_or(Ok(()), |message| Err(Error::input(message)))
}

fn results_seeds() -> Vec<Vec<u8>> {
    texts(["white,black,result\nAda,Bo,1-0\nBo,Zoë,draw\n", "White;Black;Result\r\n\"Ada, B\";Bo;0,5\r\n"])
}

/// The CSV files that `rate` takes.
fn results(input: &[u8]) -> Result<()> {
    archive::results::read_csv(&folder_with(input).join("input.csv"), drop).map(drop)
}

fn weights_seeds() -> Vec<Vec<u8>> {
    let parameters = Parameters { table: [[1, -1]; 8].into(), rows: [[3; _]].into() };
    vec![Weights::new("tiny", &Variant::built_in("english").expect("it is built in").rules, parameters).to_bytes()]
}

const COMPARISON: &str = "format-2-runs/shard-1";

/// Works out the findings of a folder with these files, and puts them into words.
fn stored_files(files: &[(&str, &[u8])]) -> Result<()> {
    let (folder, services) = (tempfile::tempdir().expect("a scratch folder"), Services::default());
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).expect("a scratch file");
    }
    let findings = Folder::open(folder.path(), &services.cancel)?.run.findings(&services)?;
    report::of(&findings).digest(folder.path(), None);
    Ok(())
}

fn stored_run(plan: &[u8], journal: &[u8]) -> Result<()> {
    stored_files(&[("run.toml", plan), ("games.jsonl", journal)])
}

fn journal_seeds() -> Vec<Vec<u8>> {
    vec![frozen(&format!("{COMPARISON}/games.jsonl"))]
}

fn journal(input: &[u8]) -> Result<()> {
    stored_run(&frozen(&format!("{COMPARISON}/run.toml")), input)
}

fn game_seeds() -> Vec<Vec<u8>> {
    journal_seeds()[0].split(|&byte| byte == b'\n').take(4).map(Vec::from).collect()
}

/// A line of the journal with its checksum corrected, which would otherwise keep all damage from the analysis.
fn game(input: &[u8]) -> Result<()> {
    let plan = frozen(&format!("{COMPARISON}/run.toml"));
    let table: toml::Table = toml::from_slice(&plan).expect("a frozen plan is valid");
    let mut record: Record = serde_json::from_slice(input).map_err(|cause| Error::input(cause.to_string()))?;
    record.check = record.checksum(table["fingerprint"].as_integer().unwrap_or_default() as u64);
    stored_run(&plan, format!("{}\n", serde_json::json!(record)).as_bytes())
}

fn stored_plan_seeds() -> Vec<Vec<u8>> {
    let folders = ["grown", "timed", "trained", "sweep", "long", "seats"].map(|name| format!("format-2-runs/{name}"));
    folders
        .iter()
        .chain([&"format-1/comparison".to_owned()])
        .map(|folder| frozen(&format!("{folder}/run.toml")))
        .collect()
}
