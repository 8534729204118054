//! Run folders in formats 1 and 2, which both say `format = 1`. They are read as plans of today's kind and never
//! rewritten, and their games keep their numbers.
//!
//! A sweep kept its fresh games in `confirmation/`. A design or a handicap had a `brief.toml`, and a run for each
//! step under `stages/`. The games of such parts are numbered one part after another.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::game::config::Variant;
use crate::host::files;
use crate::host::journal::{JOURNAL, Journal};
use crate::host::lock::LOCK;
use crate::host::manifest::{FIRST_LINE, MANIFEST, Manifest, deserialize, digest, edited, read_table};
use crate::lab::metric::{Metric, Pace};
use crate::lab::openings::book::Book;
use crate::lab::plan::{Batch, MAX_GAMES, Opponent, Pairing, Plan, Sizing, Stage};
use crate::lab::record::{MemoryStore, Record, Store};
use crate::lab::schedule::with_fixed_games;
use crate::lab::spec::{Attribution, Best, Goals, Grid, Player, Seats, Size, Spec, Task, Tournament, stored_variants};
use crate::players::agents::learned::Weights;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::stats::sprt::{Model, Sprt};

const BRIEF: &str = "brief.toml";
const USUAL_ROUNDS: u64 = 768;
const EVEN_OPENINGS: &str = "An earlier draughtslab played these games from openings that were chosen to be even, which hides \
    any edge that the start gives. The same command with a new --out measures the game from its start.";
const ONE_TRAINING: &str = "Each rule set was trained only once, and these intervals leave out the luck of that, so do not trust \
    their verdicts. The same command with a new --out counts it.";

#[derive(Deserialize)]
struct OldRun {
    #[serde(flatten)]
    manifest: Manifest,
    name: String,
    seed: u64,
    games: Option<u64>,
    best_of: Option<u64>,
    series: Option<u64>,
    seats: Option<Seats>,
    opening_plies: Option<u32>,
    max_plies: u32,
    #[serde(default)]
    openings: Vec<Book>,
    sprt: Option<OldSprt>,
    #[serde(default)]
    schedule: String,
    #[serde(default)]
    agents: Vec<Player>,
    compare: Option<OldComparison>,
    #[serde(default)]
    amendments: Amendments,
    #[serde(with = "stored_variants")]
    variants: Vec<Variant>,
}

#[derive(Deserialize)]
struct OldSprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    model: Model,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldComparison {
    levels: Vec<u64>,
    players: Vec<Player>,
    subjects: usize,
    attributions: Vec<OldAttribution>,
    /// For each player, one round in how many had its self-play, and its games for skill. Format 1 lacks this.
    strides: Option<Vec<[u64; 2]>>,
    replicates: Option<u32>,
    usual_size: bool,
    training_games: Option<u64>,
    weights: Vec<OldWeights>,
    endgames: u32,
    sweep: Option<OldSweep>,
}

#[derive(Deserialize)]
struct OldAttribution {
    causes: Vec<Vec<String>>,
    coalitions: Vec<u64>,
    variants: Vec<usize>,
    orders: Vec<Vec<usize>>,
}

#[derive(Deserialize)]
struct OldWeights {
    digest: u64,
}

#[derive(Deserialize)]
struct OldSweep {
    keys: Vec<String>,
    values: Vec<Vec<String>>,
    points: Vec<Vec<usize>>,
    metric: Metric,
    best: Best,
}

/// What a comparison had gained since it began.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Amendments {
    pace: Option<f64>,
    within: Option<f64>,
    adaptive: bool,
    levels: Vec<OldLevel>,
    /// The variant, the player, the purpose, the training and the pairs.
    batches: Vec<(usize, usize, String, u32, u64)>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OldLevel {
    Nodes(u64),
    Agent(Box<Player>),
}

#[derive(Deserialize)]
struct Brief {
    seed: u64,
    variant: toml::Table,
    #[serde(flatten)]
    task: BriefTask,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum BriefTask {
    Design {
        #[serde(flatten)]
        goals: Goals,
        players: Box<Player>,
        pace: f64,
        within: f64,
    },
    Handicap {
        strong: Box<Player>,
        weak: Box<Player>,
    },
}

/// The run in `folder`, if it is in an older format.
pub fn read(folder: &Path) -> Result<Option<(Manifest, Plan)>> {
    let whole = if has_brief(folder) { Some(read_brief(&folder.join(BRIEF))?) } else { read_part(folder)? };
    let Some((manifest, mut plan)) = whole else { return Ok(None) };
    for (path, stage) in inner_parts(folder) {
        let Some((_, part)) = read_part(&path)? else { continue };
        append(&mut plan, &part, stage)?;
    }
    Ok(Some((manifest, plan)))
}

/// All the games of an older run that kept them in more than one journal.
pub fn scattered_games(folder: &Path, cancel: &Cancel) -> Result<Option<MemoryStore>> {
    let parts = inner_parts(folder);
    if parts.is_empty() || (!has_brief(folder) && read_part(folder)?.is_none()) {
        return Ok(None);
    }
    let (mut games, mut offset) = (MemoryStore::default(), 0);
    for path in [folder.to_owned()].into_iter().chain(parts.into_iter().map(|(path, _)| path)) {
        let Some((manifest, plan)) = read_part(&path)? else { continue };
        let journal = Journal::empty(&path.join(JOURNAL), manifest.fingerprint, None).load(plan.last_game(), cancel)?;
        let renumbered = |record: &Record| Record {
            game: offset + record.game,
            pair: offset / 2 + record.pair,
            ..record.to_static()
        };
        journal.read(&mut |records| records.iter().try_for_each(|record| games.add(renumbered(record))))?;
        offset += plan.last_game();
    }
    Ok(Some(games))
}

/// The files of an older run other than its own `run.toml` and journal.
pub fn scattered_files(folder: &Path) -> Vec<PathBuf> {
    let parts =
        inner_parts(folder).into_iter().flat_map(|(path, _)| [JOURNAL, LOCK, MANIFEST].map(|name| path.join(name)));
    parts.chain(has_brief(folder).then(|| folder.join(BRIEF))).collect()
}

fn has_brief(folder: &Path) -> bool {
    files::first_line(&folder.join(BRIEF)).is_some_and(|line| line.starts_with("# What `draughtslab "))
}

/// The folders of the runs within `folder`, in order.
fn inner_parts(folder: &Path) -> Vec<(PathBuf, Stage)> {
    let stages = std::fs::read_dir(folder.join("stages")).into_iter().flatten().flatten().filter(|_| has_brief(folder));
    let numbered = |entry: std::fs::DirEntry| {
        let file_name = entry.file_name();
        let (number, name) = file_name.to_str()?.split_once('-')?;
        let stage = if ["confirm", "ladder"].contains(&name) { Stage::Confirm } else { Stage::Main };
        Some((number.parse().ok()?, entry.path(), stage))
    };
    let mut parts: Vec<(u32, PathBuf, Stage)> = stages.filter_map(numbered).collect();
    parts.sort();
    let confirmation = folder.join("confirmation");
    if is_older_sweep(folder) {
        parts.push((0, confirmation, Stage::Confirm));
    }
    let is_run = |path: &Path| files::first_line(&path.join(MANIFEST)).is_some_and(|line| line.starts_with(FIRST_LINE));
    parts.into_iter().filter(|(_, path, _)| is_run(path)).map(|(_, path, stage)| (path, stage)).collect()
}

/// Whether `folder` has a `confirmation/` that is its own, and not some other run that the user put there.
fn is_older_sweep(folder: &Path) -> bool {
    let is_sweep = |table: toml::Table| table.get("compare").is_some_and(|compare| compare.get("sweep").is_some());
    folder.join("confirmation").is_dir() && read_table(&folder.join(MANIFEST)).is_ok_and(is_sweep)
}

/// These formats did not say which rules are assumed, but the built-in of the same name does.
fn with_assumptions(variant: Variant) -> Variant {
    match Variant::built_in(&variant.id) {
        Ok(built_in) => variant.with_assumptions_of(&built_in),
        Err(_) => variant,
    }
}

fn read_brief(path: &Path) -> Result<(Manifest, Plan)> {
    let Brief { seed, variant, task } = deserialize(read_table(path)?, path)?;
    let base = stored_variants::read(&variant)
        .map(with_assumptions)
        .map_err(|fault| Error::input(fault).context(path.display()))?;
    let spec = match task {
        BriefTask::Design { goals, players, pace, within } => {
            Spec { pace: Pace { seconds_a_ply: pace, within_minutes: within }, ..Spec::design(base, *players, goals) }
        }
        BriefTask::Handicap { strong, weak } => {
            Spec { cautions: vec![EVEN_OPENINGS.into()], ..Spec::handicap(base, *strong, *weak) }
        }
    };
    let manifest = Manifest { older_text: Some(String::new()), ..Manifest::new(&spec, None) };
    Ok((manifest, Plan::new(Spec { seed, ..spec }, Vec::new())?))
}

/// Appends the batches of `part` to `plan`, as games of `stage`.
fn append(plan: &mut Plan, part: &Plan, stage: Stage) -> Result<()> {
    let is_design = matches!(plan.spec.task, Task::Design(_));
    let enter = |variant: &Variant| match variant.id() {
        "no change" | "baseline" if is_design => 0,
        _ => plan.enter_variant(variant),
    };
    let variants: Vec<usize> = part.spec.variants.iter().map(enter).collect();
    let players: Vec<usize> = part.spec.players.iter().map(|player| plan.enter_player(player)).collect();
    let moved = |pairing: Pairing| Pairing {
        stage,
        variant: variants[pairing.variant],
        player: players[pairing.player],
        ..pairing
    };
    if is_design && stage == Stage::Confirm {
        let queue = (1..variants.len()).map(|variant| (moved(Pairing::new(variant, 0, Opponent::Itself)), 0));
        plan.push(Batch { sizing: Sizing::Adaptive, rounds: queue.collect(), forecast: None })?;
    }
    for batch in &part.batches {
        let rounds = batch.rounds.iter().map(|&(pairing, rounds)| (moved(pairing), rounds)).collect();
        plan.push(Batch { rounds, ..batch.clone() })?;
    }
    if plan.spec.is_consistent() { Ok(()) } else { Err(Error::input("the parts of this run do not belong together")) }
}

/// The `run.toml` of `folder`, if it is in an older format.
fn read_part(folder: &Path) -> Result<Option<(Manifest, Plan)>> {
    let path = folder.join(MANIFEST);
    let table = path.exists().then(|| read_table(&path)).transpose()?;
    let Some(table) = table.filter(|table| table.get("format") == Some(&1.into())) else { return Ok(None) };
    let run: OldRun = deserialize(table.clone(), &path)?;
    if !is_sealed(&table, &run.manifest) {
        return Err(edited(&path));
    }
    // A merge writes this text for the whole run.
    let mut whole = table;
    whole.retain(|key, _| key != "shard");
    let manifest = Manifest { older_text: Some(format!("{FIRST_LINE}\n{whole}")), ..run.manifest.clone() };
    Ok(Some((manifest, run.into_plan().map_err(|error| error.context(path.display()))?)))
}

/// The fingerprint covers the plan as it began, less its length, and a second seal covers what was added.
fn is_sealed(table: &toml::Table, manifest: &Manifest) -> bool {
    const UNSEALED: [&str; 8] = [
        "format",
        "agents_version",
        "fingerprint",
        "amendments_seal",
        "shard",
        "programs",
        "amendments",
        "quick_openings",
    ];
    let mut begun = table.clone();
    begun.retain(|key, _| !UNSEALED.contains(&key));
    let (key, one_round) = if table.contains_key("series") { ("series", 1) } else { ("games", 2) };
    begun.insert(key.into(), one_round.into());
    let quick = if table.get("quick_openings") == Some(&true.into()) { "quick_openings" } else { "" };
    let amendments = table.get("amendments").and_then(toml::Value::as_table).cloned().unwrap_or_default();
    let added = Some(format!("{quick}{amendments}")).filter(|added| !added.is_empty());
    let seal = added.map(|added| toml::Value::from(digest(manifest.fingerprint, &added) as i64));
    digest(manifest.agents_version.into(), &begun.to_string()) == manifest.fingerprint
        && table.get("amendments_seal") == seal.as_ref()
}

impl OldRun {
    fn into_plan(self) -> Result<Plan> {
        let rounds =
            self.series.or(self.games.map(|games| games / 2)).filter(|rounds| (1..=MAX_GAMES).contains(rounds));
        let rounds = rounds.ok_or_else(|| Error::input("its number of games is missing or out of range"))?;
        let sprt =
            self.sprt.map(|OldSprt { elo0, elo1, alpha, beta, model }| Sprt { elo: [elo0, elo1], alpha, beta, model });
        let task = Task::Tournament(Tournament { schedule: self.schedule, sprt, ..Tournament::default() });
        let has_even_openings = self.openings.is_empty() && self.opening_plies != Some(0);
        let spec = Spec {
            seed: self.seed,
            best_of: self.best_of,
            seats: self.seats.unwrap_or(Seats::Swapped),
            opening_plies: self.opening_plies,
            max_plies: self.max_plies,
            books: self.openings,
            fewest_games: 0,
            cautions: has_even_openings.then(|| EVEN_OPENINGS.into()).into_iter().collect(),
            ..Spec::new(
                task,
                self.name,
                self.variants.into_iter().map(with_assumptions).collect(),
                self.agents,
                Size::Rounds(rounds),
            )
        };
        match self.compare {
            Some(comparison) => comparison.into_plan(spec, self.amendments, rounds),
            None => with_fixed_games(Plan::new(spec, Vec::new())?),
        }
    }
}

impl OldComparison {
    fn into_plan(self, mut spec: Spec, amendments: Amendments, rounds: u64) -> Result<Plan> {
        let added = amendments.levels.into_iter().map(|level| match level {
            OldLevel::Nodes(nodes) => Player::of_nodes(nodes),
            OldLevel::Agent(player) => *player,
        });
        let weights: Vec<Weights> = self.weights.iter().map(|weights| Weights::placeholder(weights.digest)).collect();
        let first_players = self.levels.len() + self.players.len();
        let players = self.levels.into_iter().map(Player::of_nodes).chain(self.players).chain(added);
        spec.players = players.map(|player| player.with_evaluation(&weights, self.training_games)).collect();
        if self.strides.is_some() {
            spec.cautions.clear();
        } else {
            // Format 1 played a list of openings from both seats, as a book is played, and measured skill at half the budget.
            spec.books = vec![Book::new(); spec.variants.len()];
            spec.players.iter_mut().for_each(|player| player.skill_ratio = 2);
            spec.cautions.extend((!weights.is_empty()).then(|| ONE_TRAINING.into()));
        }
        let attribution = |OldAttribution { causes, coalitions, variants, orders }| Attribution {
            causes,
            coalitions: coalitions.into_iter().zip(variants).collect(),
            orders,
        };
        spec.task = match self.sweep {
            Some(OldSweep { keys, values, points, metric, best }) => {
                Task::Sweep(Grid { axes: keys.into_iter().zip(values).collect(), points, metric, best })
            }
            None => {
                let attributions = self.attributions.into_iter().map(attribution).collect();
                Task::Compare { subjects: self.subjects, attributions, endgames: self.endgames, atlas: false }
            }
        };
        spec.replicates = self.replicates.unwrap_or(spec.replicates);
        spec.pace.seconds_a_ply = amendments.pace.unwrap_or(spec.pace.seconds_a_ply);
        spec.pace.within_minutes = amendments.within.unwrap_or(spec.pace.within_minutes);
        spec.size = if amendments.adaptive { Size::Adaptive } else { spec.size };

        let mut plan = Plan::new(spec, Vec::new())?;
        let turns = turns(&plan.spec, &self.strides.unwrap_or(vec![[1, 1]; first_players]));
        let mut push = |sizing, rounds: Vec<_>| {
            if rounds.is_empty() { Ok(()) } else { plan.push(Batch { sizing, rounds, forecast: None }) }
        };
        let sizing = |round| if self.usual_size && round < USUAL_ROUNDS { Sizing::Usual } else { Sizing::Given };
        // A batch with no games gives the pairings their order, by which shards were dealt.
        push(sizing(0), turns.iter().map(|turn| (turn.pairing, 0)).collect())?;
        for round in 0..rounds {
            let due = turns.iter().filter(|turn| round % turn.stride == turn.phase);
            push(sizing(round), due.map(|turn| (turn.pairing, 1)).collect())?;
        }
        for (variant, player, purpose, replicate, pairs) in amendments.batches {
            let opponent = match purpose.as_str() {
                "skill" => Opponent::Weaker,
                "adjudicated" => Opponent::Adjudicated,
                _ => Opponent::Itself,
            };
            let pairing = Pairing { replicate, ..Pairing::new(variant, player, opponent) };
            push(if amendments.adaptive { Sizing::Adaptive } else { Sizing::Given }, vec![(pairing, pairs)])?;
        }
        Ok(plan)
    }
}

/// A pairing that played in each round whose number leaves `phase` when divided by `stride`.
struct Turn {
    pairing: Pairing,
    stride: u64,
    phase: u64,
}

fn turns(spec: &Spec, strides: &[[u64; 2]]) -> Vec<Turn> {
    let mixtures_each = (spec.variants.len() - 1 - spec.subjects()) / spec.subjects();
    let mut turns = Vec::new();
    for variant in 0..spec.variants.len() {
        let rarity =
            if variant <= spec.subjects() { 1 } else { (mixtures_each as u32 / 2).clamp(1, 8).next_power_of_two() };
        for (index, (player, &[whole, skill])) in spec.players.iter().zip(strides).enumerate() {
            let trainings = if player.trains() { (spec.replicates / rarity).max(2) } else { 1 };
            let kinds = [(Opponent::Itself, whole), (Opponent::Weaker, player.weaker().map_or(0, |_| skill))];
            for (opponent, stride) in kinds.into_iter().filter(|&(_, stride)| stride > 0) {
                let stride = stride.min(MAX_GAMES) * u64::from(rarity);
                turns.extend((0..trainings).map(|replicate| Turn {
                    pairing: Pairing { replicate, ..Pairing::new(variant, index, opponent) },
                    stride: stride * u64::from(trainings),
                    phase: stride * u64::from(replicate),
                }));
            }
        }
    }
    turns
}
