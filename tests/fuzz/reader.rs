//! Hands libFuzzer's input to the reader that `READER` names, and puts that reader's seeds in the folder `CORPUS`.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use draughtslab::readers::{READERS, Reader};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = std::env::var("READER").unwrap_or_default();
    READERS.iter().find(|reader| reader.name == name).unwrap_or_else(|| {
        eprintln!("The readers are: {}", READERS.map(|reader| reader.name).join(" "));
        std::process::exit(2)
    })
});

fn sow() {
    let Some(corpus) = std::env::var_os("CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in (READER.seeds)().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| drop((READER.read)(input).map_err(|error| error.to_string())));
