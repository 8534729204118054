//! What a reader should know beside the answers.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};

use super::ComparisonReport;
use super::sentences::CORES;
use super::wording::{Shown, capitalised, described, terms, unstated, whom};
use crate::game::config::Variant;
use crate::game::history::Termination;
use crate::lab::aggregate::NO_GAMES;
use crate::lab::metric::{Metric, Pace};
use crate::lab::spec::Player;
use crate::lab::statistics::{Answer, CutShort, Difference, Subject};
use crate::players::agents::Rank;
use crate::support::stats::verdict::Verdict;
use crate::support::text::{counted, grouped, listed, round_time};

const NO_GAMES_YET: &str = "No game has been played to an end yet.";

/// What is left out for one reason.
#[derive(Default)]
struct Omitted<'a> {
    metrics: BTreeSet<Metric>,
    variants: Vec<&'a str>,
    /// As [`whom`] gives them.
    levels: Vec<String>,
}

/// A value for `--time` that leaves room over a forecast of `seconds` of one core.
fn time_flag(seconds: f64) -> String {
    let (amount, unit) = round_time(1.25 * seconds / CORES + 10.0);
    format!("--time {amount}{}", &unit[..1])
}

impl ComparisonReport<'_> {
    /// The flag with which the same command would probably settle the open questions of its own headline levels.
    pub fn flag_to_settle(&self) -> Option<String> {
        // The command settles those of its weaker levels too, so their time counts.
        self.comparison
            .seconds_to_settle(|level| self.comparison.is_headline(level) && level.is_asked && !self.is_sweep())?;
        self.comparison.seconds_to_settle(|level| level.is_asked).map(time_flag)
    }

    /// `command` is the one that was run, less its size. Nothing if all that is open hardly matters.
    pub fn how_to_settle(&self, command: &str) -> Option<String> {
        let mut places = iproduct!(&self.comparison.subjects, &self.comparison.levels);
        let flag = self.flag_to_settle().filter(|_| places.any(|(subject, level)| self.is_open(subject, level)))?;
        Some(format!("To settle the rest: {command} {flag}"))
    }

    /// Whether more games at `level` could still show something that matters.
    pub fn is_open(&self, subject: &Subject, level: &Player) -> bool {
        Metric::QUESTIONS.into_iter().any(|metric| subject.answer(&level.name, metric) == Some(Answer::Open))
    }

    /// What stands under the scorecard of `subject`.
    pub(super) fn footnotes(&self, subject: &Subject) -> Vec<String> {
        if subject.is_same_game() && self.findings.games == 0 {
            return vec!["No games were needed.".into()];
        }
        let is_blank = |&(level, metric): &(&Player, Metric)| subject.difference(&level.name, metric).is_none();
        let reason = |(level, metric): (&Player, Metric)| {
            let of = |id| self.comparison.cells.get(id, &level.name)?.omitted.get(&metric).copied();
            of(subject.id()).or(of(self.baseline())).unwrap_or(NO_GAMES)
        };
        let reasons = iproduct!(&self.comparison.levels, Metric::QUESTIONS)
            .filter(is_blank)
            .map(reason)
            .unique()
            .join(", or because ");
        let blanks = (!reasons.is_empty()).then(|| format!("Some figures are not measured, because {reasons}."));
        self.assumed_note(subject)
            .into_iter()
            .chain(blanks)
            .chain(self.unplayed_note())
            .chain([self.source_note()])
            .collect()
    }

    /// The assumed rules that the findings about `subject` rest on, for any player.
    pub(super) fn assumed_note(&self, subject: &Subject) -> Option<String> {
        let all = || self.comparison.levels.iter().flat_map(|level| subject.assumptions(&level.name));
        let clause = |variant: &Variant| {
            let own = || all().filter(|assumption| assumption.variant == variant.id);
            let keys = own().flat_map(|assumption| assumption.keys.iter().copied()).unique().collect_vec();
            let ended = match own().map(|assumption| assumption.games_ended).reduce(f64::max)? {
                0.0 => String::new(),
                share => format!(" (up to {} of its games end so)", Shown::of(Metric::DrawRate).value(share)),
            };
            Some(unstated(variant, &keys) + &ended)
        };
        // A point of a sweep has the source of the game that it was made from.
        let own = (!self.is_sweep()).then_some(&subject.variant);
        let clauses = own.into_iter().chain([&self.comparison.baseline]).filter_map(clause).join("; ");
        (!clauses.is_empty()).then(|| format!("This rests on assumed rules: {clauses}."))
    }

    pub(super) fn unplayed_note(&self) -> Option<String> {
        let names = self.comparison.unplayed.iter().map(|level| &level.name).collect_vec();
        let (who, flag) = (listed(&names, "and"), names.iter().join(","));
        (!names.is_empty()).then(|| {
            format!(
                "There was no time for {who} to learn these rules and play. To add that, run it with --players {flag}."
            )
        })
    }

    /// [`Self::caveat`] in brief.
    pub(super) fn source_note(&self) -> String {
        if self.findings.games == 0 {
            return NO_GAMES_YET.into();
        }
        let has_child = self.comparison.levels.iter().any(|level| level.rank() == Some(Rank::Child));
        let models = if has_child { " The child player is a guess, with no data behind it." } else { "" };
        let notes = self.comparison.levels.iter().filter_map(Player::note).map(|note| format!(" {note}")).join("");
        format!(
            "From {} between computer players, not people or perfect play.{models}{notes}",
            counted(self.findings.games, "game")
        )
    }

    pub(super) fn pace_note(&self) -> String {
        let Pace { seconds_a_ply, within_minutes } = self.findings.spec.pace;
        format!(
            "Minutes assume {seconds_a_ply} s a ply, and a game is finished in time if it ends within {within_minutes} minutes."
        )
    }

    pub fn caveat(&self) -> String {
        let levels = &self.comparison.levels;
        if levels.is_empty() {
            return NO_GAMES_YET.into();
        }
        let nodes: Vec<String> = levels.iter().filter_map(|level| level.nodes.map(grouped)).collect();
        let searchers = (!nodes.is_empty())
            .then(|| format!("programs that look at {} positions (nodes) a move", listed(nodes, "or")));
        let players =
            levels.iter().filter(|level| level.nodes.is_none()).map(|level| described(&level.name, &level.agent));
        let trainings = self
            .comparison
            .compared()
            .flat_map(|variant| levels.iter().filter_map(|level| self.comparison.cells.get(&variant.id, &level.name)));
        let luck = match trainings.map(|cell| cell.trainings).filter(|&trainings| trainings > 0).min() {
            Some(least) => format!(
                " The players were made afresh for every rule set at least {}, and the intervals count the luck of training{}.",
                counted(least.into(), "time"),
                if levels.iter().any(Player::is_fitted) { " and the doubt in a fit" } else { "" }
            ),
            None => String::new(),
        };
        format!(
            "These results come from {} between computer players: {}. They say nothing certain about people or perfect play.{luck}",
            counted(self.findings.games, "game"),
            listed(searchers.into_iter().chain(players), "and")
        )
    }

    /// Findings that turn round with strength, and draw rules that stop a forced win.
    pub fn take_care(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (subject, reversal) in self
            .comparison
            .subjects
            .iter()
            .flat_map(|subject| subject.reversals.iter().map(move |reversal| (subject, reversal)))
        {
            let side = |difference: &Difference| {
                let verb = if difference.judgement.verdict == Verdict::Unclear { "looks" } else { "is" };
                let direction = if difference.estimate.value > 0.0 { "higher" } else { "lower" };
                format!("{verb} {direction} {}", self.whom(&difference.level))
            };
            let reverses = if reversal.is_settled() { "reverses" } else { "may reverse" };
            let title = terms(reversal.weak.metric).0.to_lowercase();
            notes.push(format!(
                "A finding {reverses} with strength: in {}, the figure for {title} {}, and {}.",
                subject.id(),
                side(&reversal.weak),
                side(&reversal.strong)
            ));
        }
        for CutShort { variant, level, rule, share, example: (game, fen) } in &self.comparison.cut_short {
            let rule = match rule {
                Termination::Endgame => "an endgame rule (draw.endgames)",
                Termination::KingMoves => "the limit on king moves (draw.king_moves)",
                _ => "the limit on moves with no capture (draw.no_capture_moves)",
            };
            notes.push(format!(
                "In {variant}, {rule} cuts short a forced win: {}, it draws at least {} of games from a position that one side could win by force, given more moves. Game {game} is one: {fen}.",
                self.whom(level),
                Shown::of(Metric::DrawRate).value(share.max(0.001))
            ));
        }
        notes
    }

    /// A sentence for each reason why a metric has no figure.
    pub fn omissions(&self) -> Vec<String> {
        let mut reasons: BTreeMap<&str, Omitted> = BTreeMap::new();
        for (variant, level) in self
            .comparison
            .compared()
            .flat_map(|variant| self.comparison.levels.iter().map(move |level| (variant.id(), level)))
        {
            for (&metric, reason) in
                self.comparison.cells.get(variant, &level.name).into_iter().flat_map(|cell| &cell.omitted)
            {
                let Omitted { metrics, variants, levels } = reasons.entry(reason).or_default();
                metrics.insert(metric);
                variants.extend((!variants.contains(&variant)).then_some(variant));
                levels.extend(Some(whom(level)).filter(|whom| !levels.contains(whom)));
            }
        }
        let sentence = |(reason, Omitted { metrics, variants, levels }): (&str, Omitted)| {
            let titles = match metrics.len() {
                ..=3 => listed(metrics.iter().map(|&metric| terms(metric).0.to_lowercase()), "and"),
                _ => "most measures".into(),
            };
            let variants =
                if variants.len() > 3 { counted(variants.len() as u64, "rule set") } else { listed(variants, "and") };
            let levels = if levels.len() < self.comparison.levels.len() {
                format!(", {}", listed(levels, "or"))
            } else {
                String::new()
            };
            format!("Left out for {variants}{levels}: {titles}. {}.", capitalised(reason))
        };
        reasons.into_iter().map(sentence).collect()
    }

    /// What was left out of the attribution, and the interactions worth naming.
    pub fn attribution_notes(&self, subject: &Subject) -> Vec<String> {
        let Some(split) = &subject.split else { return Vec::new() };
        let mut notes = Vec::new();
        notes.push(match split.causes.len() {
            0 => "No switch that differs can matter, so any difference is chance.".into(),
            _ => format!("The differences are split among {}.", listed(&split.causes, "and")),
        });
        for change in &subject.changes {
            notes[0].extend(change.inert.map(|reason| format!(" {} is left out: {reason}.", change.switch.key)));
        }
        if split.sampled_orders > 0 {
            notes[0].push_str(&format!(
                " With so many switches, {} orders of changing them were sampled, and interactions are not estimated.",
                split.sampled_orders
            ));
        } else if split.avoids_invalid_rules {
            notes[0].push_str(" Some mixtures are not valid rules, so only the orders of changing the switches that avoid them count.");
        }
        for metric in Metric::MAIN {
            let notable = split.interactions.iter().filter(|pair| pair.is_notable && pair.metric == metric);
            if let Some(pair) = notable.max_by(|a, b| a.estimate.value.abs().total_cmp(&b.estimate.value.abs())) {
                let ([a, b], shown) = (&pair.causes, Shown::of(metric));
                notes.push(format!(
                    "{}: {a} and {b} interact. Together they add {} {} beyond their separate effects, {}.",
                    terms(metric).0,
                    shown.change_with_interval(pair.estimate),
                    shown.units[1],
                    self.whom(&pair.level)
                ));
            }
        }
        notes
    }
}
