//! The rows of `tests/data/statistics.csv`.

use std::collections::HashMap;

#[derive(Debug)]
pub struct Row {
    /// Single games or pairs, by the half points scored in them.
    pub counts: Vec<f64>,
    pub quantity: String,
    pub cells: HashMap<String, String>,
}

impl Row {
    pub fn number(&self, column: &str) -> f64 {
        self.cells[column].parse().unwrap()
    }

    pub fn check(&self, ours: f64) {
        let expected = self.number("expected");
        assert!((ours - expected).abs() <= (0.01 * expected.abs()).max(0.001), "{ours} for {self:?}");
    }
}

pub fn rows() -> Vec<Row> {
    let read = |cells: HashMap<String, String>| {
        let mut row = Row { counts: Vec::new(), quantity: cells["quantity"].clone(), cells };
        let n = |column| row.number(column);
        row.counts = if row.cells["wins"].is_empty() {
            vec![n("LL"), n("LD"), n("WL") + n("DD"), n("WD"), n("WW")]
        } else {
            vec![n("losses"), n("draws"), n("wins")]
        };
        row
    };
    csv::Reader::from_reader(&include_bytes!("../../../tests/data/statistics.csv")[..])
        .deserialize()
        .map(Result::unwrap)
        .map(read)
        .collect()
}
