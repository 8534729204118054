//! The scorecard: the four questions as rows and the players as columns, in the units that people use.

use maud::{Markup, Render, html};

use super::ComparisonReport;
use super::sentences::question;
use super::wording::{Shown, label};
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::{Answer, Difference, Subject};
use crate::report::Table;
use crate::report::format::signed;
use crate::support::stats::{Estimate, elo};
use crate::support::text::{fixed, printable};

/// The figure that people read for the metric of a question: draws, moves by each side, or a score.
pub fn in_plain_units(question: Metric, value: f64) -> f64 {
    match question {
        Metric::DecisiveRate => 1.0 - value,
        Metric::Plies => value / 2.0,
        Metric::Skill => elo::to_score(value),
        _ => value,
    }
}

pub fn plain_figure(question: Metric, value: f64) -> String {
    let plain = in_plain_units(question, value);
    if question == Metric::Plies { fixed(plain, 0) } else { Shown::of(Metric::DrawRate).value(plain) }
}

/// The same for a table that shows no intervals, where a score is blank unless it is known to about 15 points.
pub fn plain_figure_if_known(question: Metric, figure: Estimate) -> String {
    const WIDEST: f64 = 0.3;
    let width = in_plain_units(question, figure.high) - in_plain_units(question, figure.low);
    let is_score = matches!(question, Metric::FirstScore | Metric::Skill);
    if is_score && width > WIDEST { String::new() } else { plain_figure(question, figure.value) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Up,
    Down,
    SlightlyUp,
    SlightlyDown,
    Same,
    Near,
    Open,
}

impl Mark {
    /// Its sign, and its class on a page.
    fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Up => ("▲", "sure"),
            Self::Down => ("▼", "sure"),
            Self::SlightlyUp => ("△", "slight"),
            Self::SlightlyDown => ("▽", "slight"),
            Self::Same => ("=", "same"),
            Self::Near => ("≈", "same"),
            Self::Open => ("?", "open"),
        }
    }
}

struct Score {
    /// The subject's and the baseline's: each as text, and as a part of the longest bar.
    figures: Option<[(String, f64); 2]>,
    minutes: Option<String>,
    mark: Mark,
    verdict: &'static str,
    /// How large the difference may be.
    bounds: String,
}

struct Row {
    question: &'static str,
    /// What the figures are, in a few words and then in full.
    measure: [String; 2],
    scores: Vec<Score>,
}

pub struct Scorecard {
    /// The subject's and the baseline's.
    names: [String; 2],
    players: Vec<String>,
    rows: Vec<Row>,
}

fn verdict(question: Metric, answer: Answer, has_capped: bool) -> &'static str {
    let [yes, slightly, slightly_opposite, opposite] = match question {
        Metric::DecisiveRate if has_capped => ["fewer undecided", "slightly fewer", "slightly more", "more undecided"],
        Metric::DecisiveRate => ["fewer draws", "slightly fewer", "slightly more", "more draws"],
        Metric::FirstScore => ["fairer", "slightly fairer", "slightly less fair", "less fair"],
        Metric::Plies => ["shorter", "slightly shorter", "slightly longer", "longer"],
        _ => ["more skill", "slightly more", "slightly less", "less skill"],
    };
    match answer {
        Answer::Yes => yes,
        Answer::Slightly => slightly,
        Answer::SlightlyOpposite => slightly_opposite,
        Answer::Opposite => opposite,
        Answer::Same => "about the same",
        Answer::HardlyMatters => "hardly matters",
        Answer::EdgeMoves => "the edge shifts",
        Answer::Open => "not settled",
    }
}

/// The ends of the joint interval as changes of the plain figure, lowest first and rounded outward.
fn ends(difference: &Difference) -> [f64; 2] {
    let (metric, usual, joint) = (difference.metric, difference.baseline.value, difference.judgement.joint);
    let factor = if metric == Metric::Plies { 1.0 } else { 100.0 };
    let [a, b] = [joint.low, joint.high]
        .map(|end| factor * (in_plain_units(metric, usual + end) - in_plain_units(metric, usual)));
    [a.min(b).floor(), a.max(b).ceil()]
}

fn bounds(difference: &Difference, mark: Mark) -> String {
    let (unit, [low, high]) = (if difference.metric == Metric::Plies { "move" } else { "point" }, ends(difference));
    match (mark, high.max(-low)) {
        _ if !difference.judgement.is_bounded => "too few games".into(),
        (_, 0.0) => String::new(),
        (Mark::Same | Mark::Near, 1.0) => format!("within 1 {unit}"),
        (Mark::Same | Mark::Near, reach) => format!("within {reach} {unit}s"),
        (Mark::SlightlyUp | Mark::SlightlyDown, 1.0) => format!("by 1 {unit} at most"),
        (Mark::SlightlyUp | Mark::SlightlyDown, reach) => format!("by {reach} {unit}s at most"),
        _ => format!("{} to {} {unit}s", signed(low, 0), signed(high, 0)),
    }
}

impl ComparisonReport<'_> {
    pub fn scorecard(&self, subject: &Subject) -> Scorecard {
        let levels = &self.comparison.levels;
        let longest =
            levels.iter().flat_map(|level| self.both(subject, level, Metric::Plies)).flatten().fold(1.0, f64::max);
        let row = |metric: Metric| Row {
            question: question(metric),
            measure: self.measure(subject, metric),
            scores: levels.iter().map(|level| self.score(subject, level, metric, longest)).collect(),
        };
        Scorecard {
            names: [&subject.variant, &self.comparison.baseline].map(|variant| self.name(variant).to_owned()),
            players: levels.iter().map(label).collect(),
            rows: Metric::QUESTIONS.map(row).into(),
        }
    }

    /// The subject's figure and the baseline's.
    pub(super) fn both(&self, subject: &Subject, level: &Player, metric: Metric) -> Option<[f64; 2]> {
        let figure = |id| Some(self.comparison.figure(id, &level.name, metric)?.value);
        Some([figure(subject.id())?, figure(self.baseline())?])
    }

    /// Whether enough games never ended that "drawn" would be the wrong word for those that nobody won.
    pub(super) fn has_capped(&self, subject: &Subject) -> bool {
        let shares = self.comparison.levels.iter().flat_map(|level| self.both(subject, level, Metric::PlyCapRate));
        shares.flatten().any(|share| share > 0.0)
    }

    fn measure(&self, subject: &Subject, question: Metric) -> [String; 2] {
        let slips = |level: &Player| level.agent.model().is_some();
        let better = match (self.comparison.levels.iter().all(slips), self.comparison.levels.iter().any(slips)) {
            (true, _) => "slips half as often",
            (false, true) => "slips half as often, or thinks twice as long",
            (false, false) => "thinks twice as long",
        };
        let pace = self.findings.spec.pace.seconds_a_ply;
        match question {
            Metric::DecisiveRate if self.has_capped(subject) => {
                ["games not won".into(), "Games that are drawn or never end".into()]
            }
            Metric::DecisiveRate => ["games drawn".into(), "Games drawn".into()],
            Metric::FirstScore => ["first player scores".into(), "The first player's score, where 50% is fair".into()],
            Metric::Plies => {
                ["moves by each side".into(), format!("Moves by each side, and minutes at {pace} seconds a turn")]
            }
            _ => ["better player scores".into(), format!("The score of a player who {better}")],
        }
    }

    /// `longest` is the greatest length on the card, in plies.
    fn score(&self, subject: &Subject, level: &Player, metric: Metric, longest: f64) -> Score {
        let bar = |value: f64| if metric == Metric::Plies { value / longest } else { in_plain_units(metric, value) };
        let figures =
            self.both(subject, level, metric).map(|both| both.map(|value| (plain_figure(metric, value), bar(value))));
        let minutes = self.both(subject, level, Metric::Minutes).filter(|_| metric == Metric::Plies).map(|both| {
            let [ours, theirs] = both.map(|minutes| Shown::of(Metric::Minutes).value(minutes));
            format!("{ours} v {theirs} min")
        });
        let Some((difference, answer)) =
            subject.difference(&level.name, metric).zip(subject.answer(&level.name, metric))
        else {
            return Score { figures, minutes, mark: Mark::Open, verdict: "not measured", bounds: String::new() };
        };
        let rises = (difference.estimate.value > 0.0) != (metric == Metric::DecisiveRate);
        let mark = match (answer, rises) {
            (Answer::Same, _) => Mark::Same,
            (Answer::HardlyMatters, _) => Mark::Near,
            (Answer::Open, _) => Mark::Open,
            (Answer::Slightly | Answer::SlightlyOpposite, true) => Mark::SlightlyUp,
            (Answer::Slightly | Answer::SlightlyOpposite, false) => Mark::SlightlyDown,
            (_, true) => Mark::Up,
            (_, false) => Mark::Down,
        };
        let verdict = match mark {
            Mark::Same if subject.is_same_game() => "the same",
            _ => verdict(metric, answer, self.has_capped(subject)),
        };
        Score { figures, minutes, mark, verdict, bounds: bounds(difference, mark) }
    }
}

impl Scorecard {
    /// Says whose figure is which in [`Self::table`].
    pub fn key(&self) -> String {
        format!("{} v {}:", self.names[0], self.names[1])
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(&[""]).with_columns(self.players.iter().cloned());
        for Row { question, measure: [measure, _], scores } in &self.rows {
            let verdict = |score: &Score| match score.mark {
                Mark::Near => score.bounds.clone(),
                _ => score.verdict.to_owned(),
            };
            let figures = |score: &Score| Some(score.figures.as_ref()?.each_ref().map(|(text, _)| &**text).join(" v "));
            table.row([question.to_string()].into_iter().chain(scores.iter().map(verdict)));
            let lines: [(&str, Vec<Option<String>>); 2] = [
                (measure, scores.iter().map(figures).collect()),
                ("playing time", scores.iter().map(|score| score.minutes.clone()).collect()),
            ];
            for (title, cells) in lines.into_iter().filter(|(_, cells)| cells.iter().any(Option::is_some)) {
                table.row([format!("  {title}")].into_iter().chain(cells.into_iter().map(Option::unwrap_or_default)));
            }
        }
        table
    }
}

impl Render for Score {
    fn render(&self) -> Markup {
        let (sign, class) = self.mark.look();
        html! {
            td {
                div.verdict.(class) { span aria-hidden="true" { (sign) " " } (self.verdict) }
                @for ((text, part), whose) in self.figures.iter().flatten().zip(["ours", "theirs"]) {
                    div.amount.(whose) { span { (text) } i { b style={ "width:" (fixed(100.0 * part, 0)) "%" } {} } }
                }
                @if let Some(minutes) = &self.minutes { small { (minutes) } }
                small { (self.bounds) }
            }
        }
    }
}

impl Render for Scorecard {
    fn render(&self) -> Markup {
        html! {
            div.scroll {
                table.scorecard {
                    caption {
                        @for (name, whose) in self.names.iter().zip(["ours", "theirs"]) {
                            span.key.(whose) { b {} (printable(name)) } " "
                        }
                    }
                    thead { tr { @for player in &self.players { th scope="col" { (printable(player)) } } } }
                    @for Row { question, measure: [_, measure], scores } in &self.rows {
                        tbody {
                            tr { th scope="rowgroup" colspan=(self.players.len()) { (question) " " small { (measure) } } }
                            tr { @for score in scores { (score) } }
                        }
                    }
                }
            }
        }
    }
}
