//! A long run judges the later openings of `random` and `greedy` by a quick search. The frozen shares end in such a pair.

use crate::promises::thawed;
use crate::sandbox::{Sandbox, contains_all};

const SHARE: &str = "run long.toml --shard 1300/1300";

/// Drops the last pair of the stored share, and expects the same games again.
fn assert_resumes(sandbox: &Sandbox) {
    let stored = sandbox.read("long/games.jsonl");
    sandbox.write("long/games.jsonl", stored.split_inclusive('\n').take(6).collect::<String>());
    sandbox.ok(&format!("{SHARE} --out long"));
    assert_eq!(sandbox.read("long/games.jsonl"), stored);
}

#[test]
fn a_run_of_format_1_keeps_its_openings_and_is_not_merged_with_quick_ones() {
    let sandbox = thawed("format-1-long-run");
    assert_resumes(&sandbox);
    contains_all(&sandbox.exits(0, &format!("{SHARE} --out long")).1, &["began with `quick_openings = false`"]);
    for (name, bytes) in thawed("format-2-runs").files("long") {
        sandbox.write(&format!("quick/{}", name.display()), bytes);
    }
    assert_ne!(sandbox.read("quick/games.jsonl"), sandbox.read("long/games.jsonl"));
    sandbox.refuses("merge long quick --out merged", &["quick_openings", "first release"]);
}

#[test]
fn a_quick_run_resumes_and_they_can_be_turned_off_for_a_new_one() {
    let sandbox = thawed("format-2-runs");
    assert_resumes(&sandbox);
    sandbox.write("long.toml", format!("quick_openings = false\n{}", sandbox.read("long.toml")));
    sandbox.refuses(&format!("{SHARE} --out long"), &["differs in `quick_openings`"]);
    sandbox.ok(&format!("{SHARE} --out thorough"));
    assert_eq!(sandbox.read("thorough/games.jsonl"), thawed("format-1-long-run").read("long/games.jsonl"));
}

#[test]
fn the_choice_of_openings_cannot_be_edited_in_a_stored_run() {
    for (format, line, edited) in [
        ("format-2-runs", "quick_openings = true\n", ""),
        ("format-2-runs", "quick_openings = true", "quick_openings = false"),
        ("format-1-long-run", "\nshard = ", "\nquick_openings = true\nshard = "),
    ] {
        let sandbox = thawed(format);
        sandbox.write("long/run.toml", sandbox.read("long/run.toml").replace(line, edited));
        sandbox.refuses(&format!("{SHARE} --out long"), &["has been edited"]);
    }
}
