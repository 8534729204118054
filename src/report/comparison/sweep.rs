//! The ranking, heat map and confirmation of a sweep.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::ComparisonReport;
use super::charts::interval;
use super::scorecard::plain_figure;
use super::tables::PLAIN_HEADINGS;
use super::wording::{Shown, capitalised, ranked, sentence, terms, titled};
use crate::game::rules::Switch;
use crate::lab::metric::Metric;
use crate::lab::spec::{Best, Grid};
use crate::lab::statistics::{Confirmation, MainEffect, Point, Ranking, Subject};
use crate::report::chart::{Axis, Cell, Chart, HeatMap, Intervals, Panel, palette};
use crate::report::csv_file::{Rows, columns, name_cell};
use crate::report::page::Page;
use crate::report::{Block, File, Table};
use crate::support::error::Result;
use crate::support::stats::verdict::Verdict;
use crate::support::text::{counted, fixed, grouped, listed, shell_word, shortened};

const TODAY: &str = "Today's game";

/// What the winner of a sweep "has".
fn superlative(grid: &Grid, counts_endless: bool) -> String {
    match (grid.metric, grid.best) {
        (Metric::DrawRate, Best::Lowest) if counts_endless => {
            "the fewest undecided games, counting those that never end".into()
        }
        (Metric::DrawRate, Best::Lowest) => "the fewest draws".into(),
        (Metric::FirstScore, Best::Even) => "the fairest start".into(),
        (Metric::Plies | Metric::Minutes, Best::Lowest) => "the shortest games".into(),
        (Metric::Plies | Metric::Minutes, Best::Highest) => "the longest games".into(),
        (metric, Best::Even) => format!("the most even figure for {}", terms(metric).0.to_lowercase()),
        (metric, best) => format!("the {best} figure for {}", terms(metric).0.to_lowercase()),
    }
}

/// A figure of the sweep's metric with its unit, and lengths in moves.
fn amount(metric: Metric, value: f64) -> String {
    match Shown::of(metric) {
        _ if metric == Metric::Plies => format!("{} moves", plain_figure(metric, value)),
        shown if shown.sign.is_empty() => format!("{} {}", shown.value(value), shown.units[0]),
        shown => shown.value(value),
    }
}

impl ComparisonReport<'_> {
    pub(super) fn fill_sweep(&self, page: &mut Page) -> Result<()> {
        for ranking in &self.comparison.rankings {
            page.conclusion(&self.ranking_sentences(ranking).join(" "));
        }
        page.note(&self.sweep_notes().join(" "));
        for ranking in self.comparison.rankings.iter().filter(|ranking| !ranking.points.is_empty()) {
            page.heading(&format!("The ranking {}", self.whom(&ranking.level)));
            page.table(&self.ranking_table(ranking, usize::MAX));
        }
        page.note(
            "“Not won” is the share of games that are drawn or never end, “First player” is that player's score, and “Moves” \
             are by each side. “Better player” is the score of one who thinks twice as long or slips half as often. \
             A figure from too few games is blank.",
        );
        page.list(self.left_out());
        page.folded("Charts of the grid", |page| {
            for (number, ranking) in (1..).zip(&self.comparison.rankings) {
                page.subheading(&capitalised(&self.whom(&ranking.level)));
                for mut chart in [heat_map(ranking), self.ranking_chart(ranking)] {
                    chart.file.extend((number > 1).then(|| format!("-{number}")));
                    page.figure(chart);
                }
            }
        });
        page.folded(&format!("Each rule set against {}", self.name(&self.comparison.baseline)), |page| {
            for subject in &self.comparison.subjects {
                page.folded(subject.id(), |page| page.table(&self.differences_table(subject, true)));
            }
        });
        self.fill_appendix(page)
    }

    pub(super) fn sweep_digest(&self) -> Vec<Block> {
        const WIDEST_RULES: usize = 56;
        let of_player = |ranking| {
            [
                Block::Paragraph(self.ranking_sentences(ranking).join(" ")),
                Block::Table(self.ranking_table(ranking, WIDEST_RULES)),
            ]
        };
        let notes = Block::List([self.left_out(), self.sweep_notes()].concat());
        self.comparison.rankings.iter().flat_map(of_player).chain([notes]).collect()
    }

    /// The rules of a point in words: those of the varied switches in which it differs from today's game.
    fn point_in_words(&self, grid: &Grid, id: &str) -> String {
        let Some(subject) = self.subject(id).filter(|subject| !subject.is_same_game()) else { return TODAY.into() };
        let varied = grid.axes.iter().filter_map(|(key, _)| Switch::find(key).ok()).collect_vec();
        let differs = |switch: &&&Switch| subject.changes.iter().any(|change| change.switch.key == switch.key);
        let changed = varied.iter().filter(differs).copied().collect_vec();
        let told = if changed.is_empty() { varied } else { changed };
        capitalised(&told.into_iter().map(|switch| switch.words(&subject.variant.rules)).join("; "))
    }

    /// The same, to stand in a sentence.
    fn point_as_clause(&self, grid: &Grid, id: &str) -> String {
        match self.point_in_words(grid, id) {
            words if words == TODAY => "today's game".into(),
            words => format!("“{words}”"),
        }
    }

    fn ranking_sentences(&self, ranking: &Ranking) -> Vec<String> {
        let Ranking { grid, level, points, .. } = ranking;
        let whom = capitalised(&self.whom(level));
        let Some(winner) = points.first() else {
            return vec![format!(
                "No rule set has a figure for {} {}, so none is ranked.",
                terms(grid.metric).0.to_lowercase(),
                self.whom(level)
            )];
        };
        let counts_endless = points.iter().any(|point| point.capped > 0.0);
        let (best, figure) = (superlative(grid, counts_endless), amount(grid.metric, winner.estimate.value));
        let is_today = self.subject(&winner.variant).is_some_and(Subject::is_same_game);
        let today = self.comparison.figure(self.baseline(), level, grid.metric).filter(|_| !is_today);
        let today = today.map(|today| format!(", against {} in today's game", amount(grid.metric, today.value)));
        let (name, today) = (self.point_as_clause(grid, &winner.variant), today.unwrap_or_default());
        let tied = points.iter().filter(|point| point.rank == 1).count() as u64;
        let lead = match points.get(1).filter(|_| winner.is_tied) {
            None => format!("{whom}, {name} has {best}: {figure}{today}."),
            Some(second) => format!(
                "{whom} there is no single winner: {} tie for {best}, at {figure}{today}. {}",
                counted(tied, "rule set"),
                match winner.changes < second.changes {
                    true => sentence(&format!("{name} is listed first, since it changes least")),
                    false => "These games do not choose between them.".into(),
                }
            ),
        };
        [lead].into_iter().chain(self.check(ranking)).chain(self.what_does_the_work(ranking)).collect()
    }

    /// Nothing if only one switch was varied.
    fn what_does_the_work(&self, Ranking { grid, effects, .. }: &Ranking) -> Option<String> {
        let is_sure = |effect: &&MainEffect| effect.judgement.verdict.sign() != 0.0;
        let rule = |effect: &MainEffect| {
            let (switch, better) = (Switch::find(&grid.axes[effect.axis].0).ok()?, self.subject(&effect.points[1])?);
            Some(format!("“{}”", switch.words(&better.variant.rules)))
        };
        let worth = |effect: &MainEffect| {
            let size = amount(grid.metric, effect.judgement.joint.value.abs()).replace('%', " percentage points");
            Some(format!("{} is worth {size}", rule(effect)?))
        };
        let idle =
            effects.iter().filter(|effect| effect.judgement.verdict == Verdict::Same).filter_map(rule).collect_vec();
        let idle =
            if idle.is_empty() { String::new() } else { format!(", while {} hardly matters", listed(idle, "or")) };
        let sure = effects.iter().filter(is_sure).filter_map(worth).collect_vec();
        (grid.axes.len() > 1).then(|| match sure.len() {
            0 => "No one rule clearly does the work.".into(),
            1 => format!("One rule clearly does the work: {}{idle}.", sure[0]),
            _ => format!("On average, {}{idle}.", listed(sure, "and")),
        })
    }

    /// What the fresh games say of the winner.
    fn check(&self, Ranking { grid, points, leaders, .. }: &Ranking) -> Option<String> {
        let leaders = leaders.as_ref()?;
        let Some(Confirmation { games, winner, rival, lead }) = leaders.confirmation else {
            return Some(
                "The best of many figures flatters itself, and this one has not been checked on fresh games.".into(),
            );
        };
        let [winner, rival] = [winner, rival].map(|figure| amount(grid.metric, figure.value));
        let outcome = match lead {
            lead if lead.low > 0.0 => "That confirms the winner",
            lead if lead.high < 0.0 => "That overturns the ranking",
            _ if points[0].is_tied => "The two are too close to call",
            _ => "The two are too close to call, so either may be the best",
        };
        Some(format!(
            "On {} fresh games it had {winner}, against {rival} for the next best. {outcome}.",
            grouped(games)
        ))
    }

    fn sweep_notes(&self) -> Vec<String> {
        let today = format!("Today's game is {}.", self.name(&self.comparison.baseline));
        let strongest = self.comparison.rankings.iter().find_map(|ranking| Some((ranking, ranking.points.first()?)));
        let winner = strongest.and_then(|(ranking, point)| Some((ranking, point, self.subject(&point.variant)?)));
        let flags =
            winner.filter(|(.., subject)| !subject.is_same_game()).map(|(Ranking { grid, level, .. }, point, _)| {
                let flags = grid
                    .overrides(&point.place)
                    .iter()
                    .map(|setting| format!("--set {}", shell_word(setting)))
                    .join(" ");
                let which = if point.is_tied { "the first in the list" } else { "the winner" };
                format!("To play {which} {}, add {flags} to a command.", self.whom(level))
            });
        let is_paced =
            strongest.is_some_and(|(ranking, _)| matches!(ranking.grid.metric, Metric::Minutes | Metric::FinishRate));
        let assumed = winner.and_then(|(.., subject)| self.assumed_note(subject));
        let notes = [
            Some(today),
            flags,
            is_paced.then(|| self.pace_note()),
            assumed,
            self.unplayed_note(),
            Some(self.source_note()),
        ];
        notes.into_iter().flatten().collect()
    }

    /// Each point that some player's ranking lacks, with the reason.
    fn left_out(&self) -> Vec<String> {
        let points: BTreeSet<_> = self.comparison.rankings.iter().flat_map(|ranking| &ranking.left_out).collect();
        points.into_iter().map(|(point, reason)| format!("{point} is left out: {reason}.")).collect()
    }

    /// Beside the figure that ranks them, it has what each point does to the rest of the game. Today's game has a
    /// row even if it is no point of the grid. Where the words for some rules are over `widest`, settings stand in.
    fn ranking_table(&self, Ranking { grid, level, points, .. }: &Ranking, widest: usize) -> Table {
        let is_extra = !Metric::QUESTIONS.contains(&grid.metric) && grid.metric != Metric::DrawRate;
        let extra = is_extra.then(|| format!(">{}", titled(grid.metric)));
        let headings = [">Rank", "Rules"].into_iter().chain(extra.as_deref()).chain(PLAIN_HEADINGS);
        let mut table = Table::new(&headings.collect_vec());
        let words = |id: &str| self.point_in_words(grid, id);
        let fits = points.iter().all(|point| words(&point.variant).len() <= widest);
        let ranks = points.iter().map(|point| (ranked(point.rank as u64, point.is_tied), &*point.variant));
        let has_today = points.iter().any(|point| words(&point.variant) == TODAY);
        for (rank, id) in ranks.chain((!has_today && !points.is_empty()).then(|| (String::new(), self.baseline()))) {
            let rules =
                Some(words(id)).filter(|words| fits || words == TODAY).unwrap_or_else(|| shortened(id, 2 * widest));
            let figure = self.comparison.figure(id, level, grid.metric);
            let extra =
                is_extra.then(|| figure.map(|figure| Shown::of(grid.metric).value(figure.value)).unwrap_or_default());
            table.row([rank, rules].into_iter().chain(extra).chain(self.plain_cells(id, level)));
        }
        table
    }

    fn ranking_chart(&self, Ranking { grid, points, .. }: &Ranking) -> Chart {
        let row = |point: &Point| {
            let words = self.point_in_words(grid, &point.variant);
            let colour = if words == TODAY { palette::ORANGE } else { palette::BLUE };
            interval(words, grid.metric, point.estimate, colour)
        };
        let axis = Axis::new(titled(grid.metric), Shown::of(grid.metric).sign, &[]);
        let plot = Intervals::ungrouped(points.iter().map(row).collect(), axis, None);
        let caption = "The line through a dot is its own 95% interval. Only the fresh games can confirm a winner.";
        Chart::new("ranking", "The grid, best first", caption, plot)
    }
}

pub fn sweep_csv(grid: &Grid, rankings: &[Ranking]) -> Result<File> {
    let mut rows = Rows::headed(&format!(
        "rank,variant,{},level,metric,estimate,low,high,games,fresh,fresh_low,fresh_high,ply_cap_rate,tied",
        grid.axes.iter().map(|(key, _)| key).join(",")
    ))?;
    for Ranking { level, points, leaders, .. } in rankings {
        let confirmation = leaders.as_ref().and_then(|leaders| leaders.confirmation);
        let mut fresh = confirmation.into_iter().flat_map(|fresh| [fresh.winner, fresh.rival]);
        for (rank, point) in (1u64..).zip(points) {
            let settings = grid.axes.iter().zip(&point.place).map(|((_, values), &value)| name_cell(&values[value]));
            let place = (rank, name_cell(&point.variant), Vec::from_iter(settings), name_cell(level), grid.metric);
            let figures = (columns(point.estimate, 6), point.games, columns(fresh.next(), 6));
            rows.add((place, figures, fixed(point.capped, 6), point.is_tied))?;
        }
    }
    rows.named("sweep.csv")
}

/// The first axis runs down and the second across. Any others make further panels.
fn heat_map(Ranking { grid, points, .. }: &Ranking) -> Chart {
    let shown = Shown::of(grid.metric);
    let (low, high) = points
        .iter()
        .map(|point| point.estimate.value)
        .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let ((row_axis, rows), across) = (grid.axes[0].clone(), grid.axes.get(1).cloned());
    let plane = if across.is_some() { 2 } else { 1 };
    let (column_axis, columns) = across.unwrap_or_else(|| (String::new(), vec![terms(grid.metric).0.into()]));
    let panel = |rest: &[usize]| {
        let cell = |row: usize, column: usize| {
            let place = [&[row, column][..plane], rest].concat();
            let value = points.iter().find(|point| point.place == place)?.estimate;
            Some(Cell { figure: shown.value(value.value), strength: (value.value - low) / (high - low).max(1e-9) })
        };
        let cells = |row: usize| (0..columns.len()).map(|column| cell(row, column)).collect();
        Panel {
            title: grid.overrides(&[&[0, 0][..plane], rest].concat())[plane..].join(" "),
            columns: columns.clone(),
            rows: rows.iter().enumerate().map(|(row, name)| (name.clone(), cells(row))).collect(),
        }
    };
    let panels =
        grid.points.iter().map(|point| &point[plane..]).collect::<BTreeSet<_>>().into_iter().map(panel).collect();
    let key = [0.0, 0.5, 1.0]
        .into_iter()
        .filter(|_| low <= high)
        .map(|strength| (shown.value(low + strength * (high - low)), strength))
        .collect();
    let (title, definition) = terms(grid.metric);
    let caption = format!("{definition} An empty cell is a point that was left out.");
    Chart::new("sweep", format!("{title} across the grid"), caption, HeatMap { row_axis, column_axis, panels, key })
}
