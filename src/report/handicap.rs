//! The report of a handicap.

use std::path::Path;

use serde_json::{Value, json};

use crate::game::board::{Wide, Word};
use crate::game::notation::diagram;
use crate::lab::run::Findings;
use crate::lab::schedule::handicap::{HandicapFindings, Odds, Rung, STRONG, TOLERANCE, men};
use crate::lab::spec::Meets;
use crate::report::chart::{Axis, Chart, Interval, Intervals, palette};
use crate::report::comparison::wording::{assumed_rules_of, capitalised, described};
use crate::report::csv_file::{self, Rows, columns};
use crate::report::diagram::Diagram;
use crate::report::format::{interval, merged, percent, percent_with_interval};
use crate::report::page::Page;
use crate::report::variant_file::variant_file;
use crate::report::{Block, CUT_OFF, File, Report, Table};
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::text::{counted, grouped, listed};

const VARIANT_FILE: &str = "handicap.toml";

pub struct HandicapReport<'a> {
    pub found: &'a HandicapFindings,
    pub findings: &'a Findings,
}

fn squares(odds: &Odds) -> Vec<u16> {
    odds.removed.iter().map(|&square| odds.variant.rules.geometry().number(square)).collect()
}

fn spaced_squares(odds: &Odds) -> String {
    squares(odds).iter().map(u16::to_string).collect::<Vec<_>>().join(" ")
}

fn is_even(Estimate { low, high, .. }: Estimate) -> Meets {
    match [0.5 - TOLERANCE, 0.5 + TOLERANCE] {
        [least, most] if least <= low && high <= most => Meets::Yes,
        [least, most] if high < least || most < low => Meets::No,
        _ => Meets::Unclear,
    }
}

impl HandicapReport<'_> {
    fn names(&self) -> [&str; 2] {
        [0, 1].map(|player| self.findings.spec.players[player].name.as_str())
    }

    fn first_mover(&self, odds: &Odds) -> &str {
        self.names()[usize::from(odds.first != STRONG)]
    }

    fn terms(&self, odds: &Odds) -> String {
        let ([strong, _], first) = (self.names(), self.first_mover(odds));
        let without = match odds.men() {
            0 => "with all its men".into(),
            count => format!("without {}, on {}", men(count), listed(squares(odds), "and")),
        };
        format!("{strong} has {} and starts {without}. {} moves first.", STRONG.title(), capitalised(first))
    }

    fn answer(&self) -> Vec<String> {
        if self.found.forfeits > 0 {
            return vec![format!(
                "There are no odds to give, since an agent forfeited {} of {}. Those games say nothing about its play, and the \
                 rest are no fair sample. Correct the agent, and start again with --force.",
                grouped(self.found.forfeits),
                counted(self.findings.games, "game")
            )];
        }
        let Some(best) = &self.found.best else { return vec!["No game has been played to an end yet.".into()] };
        let ([strong, weak], terms) = (self.names(), self.terms(best));
        let Some(results) = &self.found.confirmed else {
            return vec![format!("The best odds so far, not yet checked on fresh games: {terms}")];
        };
        let lead = match is_even(results.score) {
            Meets::Yes => "Even odds",
            Meets::Unclear => "The most even odds found",
            Meets::No => "No odds that were tried make these players even. The nearest",
        };
        let tally = results.tally;
        let evidence = format!(
            "On {}, {strong} scored {}: {} won, {} drawn and {} lost.",
            counted(tally.games(), "fresh game"),
            percent_with_interval(results.score),
            grouped(tally.wins),
            grouped(tally.draws),
            grouped(tally.losses)
        );
        let why = match is_even(results.score) {
            Meets::No if best.men() == 0 && results.score.value < 0.5 => {
                Some(format!("{} is the stronger of the two: swap --strong and --weak.", capitalised(weak)))
            }
            Meets::No if best.men() == self.found.most_men && results.score.value > 0.5 => {
                Some("No more men can be taken off.".into())
            }
            Meets::No => Some("One man more or fewer makes too large a difference between these two.".into()),
            _ => None,
        };
        [format!("{lead}: {terms}"), evidence].into_iter().chain(why).collect()
    }

    fn diagram(&self) -> Option<String> {
        let rules = &self.found.best.as_ref()?.variant.rules;
        Some(diagram::draw(rules.geometry(), &rules.start(), Wide::EMPTY))
    }

    fn is_best(&self, rung: &Rung) -> bool {
        self.found.best.as_ref().is_some_and(|best| best.variant.id == rung.odds.variant.id)
    }

    fn ladder_table(&self) -> Option<Table> {
        let score = format!(">Score of {}", self.names()[0]);
        let mut table = Table::new(&[">Men off", "Squares", "First move", &score, ">Games"]);
        for Rung { odds, results } in &self.found.ladder {
            let (first, games) = (self.first_mover(odds).to_owned(), grouped(results.tally.games()));
            table.row([
                odds.men().to_string(),
                spaced_squares(odds),
                first,
                percent_with_interval(results.score),
                games,
            ]);
        }
        (self.found.ladder.len() > 1).then_some(table)
    }

    fn ladder_chart(&self) -> Chart {
        let row = |rung: &Rung| {
            let label = format!("{} off", capitalised(&men(rung.odds.men())));
            let colour = if self.is_best(rung) { palette::VERMILION } else { palette::BLUE };
            let score = rung.results.score;
            Interval::new(label, score.value_and_ends().map(|share| 100.0 * share), percent(score.value), colour)
        };
        let axis = Axis::new(format!("Score of {}", self.names()[0]), "%", &[0.0, 100.0]);
        let plot = Intervals::ungrouped(self.found.ladder.iter().map(row).collect(), axis, Some(50.0));
        Chart::new("ladder", "Lighter and heavier odds", "The line through a dot is its 95% interval.", plot)
    }

    fn ladder_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("men_removed,squares,first,fen,score,low,high,games,wins,draws,losses,best")?;
        for rung @ Rung { odds, results } in &self.found.ladder {
            let terms = (odds.men(), spaced_squares(odds), odds.first, odds.fen());
            rows.add((terms, columns(results.score, 6), csv_file::results(results.tally), self.is_best(rung)))?;
        }
        rows.named("ladder.csv")
    }

    fn caveat(&self) -> String {
        let players = self.findings.spec.players.iter().map(|player| described(&player.name, &player.agent));
        format!(
            "This comes from {} between {}. People differ from these, so move a step along the ladder whenever one of them wins three games running.",
            counted(self.findings.games, "game"),
            listed(players, "and")
        )
    }

    fn notes(&self) -> Vec<String> {
        let cut_off = (!self.findings.is_complete && self.found.forfeits == 0).then(|| CUT_OFF.to_owned());
        cut_off.into_iter().chain(assumed_rules_of(&self.findings.spec.variants[0])).collect()
    }
}

impl Report for HandicapReport<'_> {
    fn files(&self) -> Result<Vec<File>> {
        let (base, mut files) = (&self.findings.spec.variants[0], vec![self.ladder_csv()?]);
        let mut page = Page::new(&format!("Odds for {} in {}", self.names().join(" against "), base.name));
        page.conclusion(&self.answer().join(" "));
        page.warnings(&[self.notes(), self.findings.cautions.clone()].concat());
        if let Some(best) = &self.found.best {
            let seats = format!(
                "To check it, name this file in a tournament that lists {} first and has seats = \"fixed\".",
                self.names()[0]
            );
            let notes = [self.answer(), vec![seats]].concat();
            let text = variant_file(&format!("{} at odds", base.name), &notes, &best.variant, base)?;
            files.push(File::new(VARIANT_FILE, text));
            page.diagram(&Diagram::start(&best.variant.rules).numbered());
            page.note(&format!("The file is {VARIANT_FILE}."));
        }
        if let Some(table) = self.ladder_table() {
            page.heading("The ladder");
            page.figure(self.ladder_chart());
            page.table(&table);
        }
        page.paragraph(&self.caveat());
        Ok([files, page.files()?].concat())
    }

    fn digest(&self, folder: &Path, _: Option<&str>) -> Vec<Block> {
        let mut blocks = vec![Block::Paragraph(self.answer().join(" "))];
        blocks.extend(self.diagram().map(Block::Drawing));
        blocks.extend(self.ladder_table().map(Block::Table));
        blocks.extend([Block::List(self.notes()), Block::Paragraph(self.caveat())]);
        blocks.extend(
            self.found.best.as_ref().map(|_| Block::Heading(format!("Rules: {}", folder.join(VARIANT_FILE).display()))),
        );
        blocks
    }

    fn json(&self, _: Option<&str>) -> Value {
        let odds = |odds: Option<&Odds>, score: Option<Estimate>| {
            let terms = json!({
                "fen": odds.map(Odds::fen), "strong_side": STRONG, "first": odds.map(|odds| odds.first), "removed": odds.map(squares),
            });
            merged([terms, interval("score", score)])
        };
        let (found, score) = (self.found, self.found.confirmed.as_ref().map(|results| results.score));
        let rest = json!({
            "even": score.map_or(Meets::Unclear, is_even), "file": found.best.as_ref().map(|_| VARIANT_FILE),
            "ladder": found.ladder.iter().map(|rung| odds(Some(&rung.odds), Some(rung.results.score))).collect::<Value>(),
            "answer": self.answer().join(" "), "finished": self.findings.is_complete,
            "forfeits": found.forfeits,
        });
        merged([odds(found.best.as_ref(), score), rest])
    }
}
