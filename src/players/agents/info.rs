//! What an agent reports about a move, and the text in which a game's record keeps that.

use std::fmt::Write;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchInfo {
    /// For the side that moved, in hundredths of a man.
    pub score: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Only under a time limit, so that all other games are the same byte for byte.
    pub time: Option<Duration>,
    /// The play that it expects, as legal moves with spaces between them.
    pub line: String,
}

impl SearchInfo {
    /// Appends `score,depth,nodes,microseconds,line` with no spaces, less the empty fields at its end.
    pub fn write(&self, out: &mut String) {
        let microseconds = self.time.map(|time| time.as_micros() as i64);
        let nodes = self.nodes.map(|nodes| nodes as i64);
        for number in [self.score.map(i64::from), self.depth.map(i64::from), nodes, microseconds] {
            // Writing to a string cannot fail.
            let _ = number.map(|number| write!(out, "{number}"));
            out.push(',');
        }
        out.extend(self.line.chars().map(|c| if c == ' ' { '_' } else { c }));
        out.truncate(out.trim_end_matches(',').len());
    }

    pub fn parse(text: &str) -> Self {
        let mut fields = text.split(',');
        let mut next = || fields.next().unwrap_or_default();
        Self {
            score: next().parse().ok(),
            depth: next().parse().ok(),
            nodes: next().parse().ok(),
            time: next().parse().ok().map(Duration::from_micros),
            line: next().replace('_', " "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_of_a_report_reads_back() {
        let time = Some(Duration::from_micros(1500));
        let whole = SearchInfo { score: Some(-35), depth: Some(9), nodes: Some(70), time, line: "1-6 ^5/9-4".into() };
        for (info, expected) in [
            (whole, "-35,9,70,1500,1-6_^5/9-4"),
            (SearchInfo { time, ..SearchInfo::default() }, ",,,1500"),
            (SearchInfo::default(), ""),
        ] {
            let mut text = String::new();
            info.write(&mut text);
            assert_eq!((text.as_str(), SearchInfo::parse(&text)), (expected, info));
        }
    }
}
