//! Holds the shape that `docs/architecture.md` describes, by reading the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each module may use only those before it.
const ORDER: &[&str] = &[
    "support",
    "game::board",
    "game::rules",
    "game::reference",
    "game::engine",
    "game::history",
    "game::notation",
    "game::config",
    "game::explain",
    "game::archive",
    "migrate::weights",
    "migrate::tournaments",
    "players::endgame",
    "players::solver",
    "players::agents",
    "players::training",
    "players::named",
    "players::audit",
    "players::review",
    "players::fitting",
    "lab::metric",
    "lab::openings",
    "lab::spec",
    "lab::plan",
    "lab::record",
    "lab::adjudication",
    "lab::play",
    "lab::aggregate",
    "lab::cost",
    "lab::budget",
    "lab::statistics",
    "lab::schedule",
    "lab::run",
    "lab::resemblance",
    "lab::tournament_file",
    "report",
    "host::lock",
    "host::files",
    "host::disk",
    "host::cache",
    "host::system",
    "host::engines",
    "host::runner",
    "host::outputs",
    "host::journal",
    "host::manifest",
    "migrate::runs",
    "host::folder",
    "host::merge",
    "host::archive_folders",
    "api",
    "cli",
    "browser",
];

/// What only the host and the shells may name.
const IMPURE: [&str; 11] = [
    "fs::",
    "std::net",
    "std::process",
    "std::thread",
    "env::",
    "Instant",
    "SystemTime",
    "stdout",
    "println!",
    "broadcast",
    "static mut",
];

/// Each module's path, and its code less comments and tests.
fn modules() -> BTreeMap<String, String> {
    fn walk(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            if stem == "tests" || stem == "published" {
                continue;
            } else if path.is_dir() {
                walk(&path, &format!("{prefix}{stem}::"), found);
            } else if path.extension().is_some_and(|kind| kind == "rs") && !prefix.is_empty() {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
                let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
                found.insert(format!("{prefix}{stem}").trim_end_matches("::mod").to_owned(), code);
            }
        }
    }
    let mut found = BTreeMap::new();
    walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut found);
    found
}

/// The paths that `code` names through `crate` or `super`. `module` is its own path.
fn named_paths(module: &str, code: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        let rest = &code[start..];
        let (path, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap());
        let mut absolute: Vec<&str> = module.split("::").collect();
        for segment in path.split("::") {
            match segment {
                "crate" => absolute.clear(),
                "super" => drop(absolute.pop()),
                name => absolute.push(name),
            }
        }
        let group = after.strip_prefix('{').map_or("", |group| group.split('}').next().unwrap());
        if !code[..start].ends_with("::") {
            paths.extend(group.split(',').map(|name| absolute.join("::") + name.trim()));
        }
    }
    paths
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn rank(path: &str) -> Option<usize> {
    ORDER.iter().position(|module| is_within(path, module))
}

#[test]
fn modules_depend_one_way() {
    let mut checked = 0;
    for (module, code) in
        modules().iter().filter(|(module, _)| !["game", "players", "lab", "host", "migrate"].contains(&module.as_str()))
    {
        let own = rank(module).unwrap_or_else(|| panic!("{module} has no place in the order"));
        for path in named_paths(module, code) {
            assert!(rank(&path).is_none_or(|used| used <= own), "{module} uses {path}");
            checked += usize::from(rank(&path).is_some());
        }
    }
    assert!(checked > 1000);
}

#[test]
fn the_files_of_the_agents_and_of_config_form_no_circle() {
    let modules = modules();
    for folder in ["players::agents", "game::config"] {
        let files: Vec<&String> = modules.keys().filter(|module| is_within(module, folder)).collect();
        let file_of =
            |path: &String| files.iter().copied().filter(|file| is_within(path, file)).max_by_key(|file| file.len());
        let imports = |file: &String| {
            // A folder's own file uses all that lie in it.
            let children = files.iter().copied().filter(|child| is_within(child, file));
            let named: Vec<&String> = named_paths(file, &modules[file]).iter().filter_map(file_of).collect();
            named.into_iter().chain(children).filter(|other| *other != file).collect::<BTreeSet<_>>()
        };
        let mut left: BTreeMap<&String, BTreeSet<&String>> = files.iter().map(|&file| (file, imports(file))).collect();
        while let Some(&leaf) =
            left.iter().find(|(_, uses)| uses.iter().all(|used| !left.contains_key(used))).map(|(file, _)| file)
        {
            left.remove(leaf);
        }
        assert!(left.is_empty(), "{left:#?}");
    }
}

#[test]
fn only_the_host_and_the_shells_reach_outside() {
    for (module, code) in modules().iter().filter(|(module, _)| rank(module) < rank("host::lock")) {
        // `cpu` reads one variable, which changes speed alone.
        let is_excused = |word: &str| module == "support::cpu" && word == "env::";
        let found = IMPURE.iter().find(|word| code.contains(**word) && !is_excused(word));
        assert_eq!(found, None, "in {module}");
        let has_state = |line: &str| {
            line.contains("static ") && ["Atomic", "Mutex", "Cell", "OnceLock"].iter().any(|kind| line.contains(kind))
        };
        assert!(!code.lines().any(has_state), "{module} has a global");
    }
}
