//! Each rule that differs: what it says, how often it comes into play, what it causes, and a position that shows it.

use itertools::Itertools;
use maud::{Markup, html};

use super::ComparisonReport;
use super::wording::{Shown, sentence, whom};
use crate::game::rules::{Role, Switch};
use crate::lab::aggregate::Activity;
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::{Example, Solution, Subject};
use crate::players::review::Reason;
use crate::report::advice;
use crate::report::diagram::{self, Diagram};
use crate::support::text::{counted, fixed, listed, printable};

/// The effects that are told, in this order.
const EFFECTS: [Metric; 8] = [
    Metric::DecisiveRate,
    Metric::Plies,
    Metric::FirstScore,
    Metric::FirstKingPly,
    Metric::Skill,
    Metric::EndgamePlies,
    Metric::KingValue,
    Metric::Branching,
];
const MOST_EFFECTS: usize = 3;
/// The baseline's rule is quoted too, if it takes no more letters than these.
const LONGEST_OTHER_RULE: usize = 90;

/// A `change` of `metric` as something that a rule does.
fn effect_in_words(metric: Metric, change: f64) -> String {
    let pick = |higher, lower| if change > 0.0 { higher } else { lower };
    let (size, moves) = (Shown::of(metric).bare(change.abs()), counted((change.abs() / 2.0).round() as u64, "move"));
    match metric {
        Metric::DecisiveRate => format!("gives {size} {} undecided games in 100", pick("fewer", "more")),
        Metric::Plies => format!("makes games {moves} {}", pick("longer", "shorter")),
        Metric::FirstScore => format!("{} the first player's score by {size} points", pick("raises", "lowers")),
        Metric::FirstKingPly => format!("makes the first king come {moves} {}", pick("later", "sooner")),
        Metric::EndgamePlies => format!("makes endings {moves} {}", pick("longer", "shorter")),
        Metric::KingValue => format!("{} a king's worth by {size} men", pick("raises", "lowers")),
        Metric::Branching => format!("gives {} {} legal moves a turn", fixed(change.abs(), 1), pick("more", "fewer")),
        _ => format!("rewards skill {}", pick("more", "less")),
    }
}

/// A share of games over the players: "12% of games", or "3% of games for child to 12% for club".
fn span<'a>(activities: impl Iterator<Item = &'a Activity>, share: impl Fn(&Activity) -> f64) -> Option<String> {
    /// Shares that lie closer than this are told without their players.
    const CLOSE: f64 = 0.15;
    let (least, most) = activities.minmax_by(|a, b| share(a).total_cmp(&share(b))).into_option()?;
    let [low, high] = [least, most].map(|found| Shown::of(Metric::DrawRate).value(share(found)));
    Some(match share(most) - share(least) {
        _ if low == high => format!("{low} of games"),
        ..CLOSE => format!("{low} to {high} of games"),
        _ => format!("{low} ({}) to {high} ({}) of games", least.level, most.level),
    })
}

impl ComparisonReport<'_> {
    /// What `switch` says under `subject`, as a clause.
    pub(super) fn rule(&self, subject: &Subject, switch: &Switch) -> String {
        subject.variant.marked(&[switch.key], &switch.words(&subject.variant.rules))
    }

    /// Over the players, from the least to the most.
    fn frequency(&self, subject: &Subject, switch: &Switch) -> Option<String> {
        if switch.role().is_setup() {
            return Some("It applies to every game.".into());
        }
        let own = || {
            self.comparison.activity.iter().filter(|found| found.variant == subject.id() && found.switch == switch.key)
        };
        let in_play = |found: &Activity| found.games_changed.value.max(found.endings_changed.value);
        if own().map(in_play).reduce(f64::max)? == 0.0 {
            return Some("It never came into play.".into());
        }
        let how = if switch.role() == Role::Draws { "changes the ending of" } else { "comes into play in" };
        let is_seldom_used = own().all(|found| found.games_used.value < found.games_changed.value / 2.0)
            && own().any(|found| found.games_used.value > 0.0);
        let used = span(own(), |found| found.games_used.value).filter(|_| is_seldom_used);
        let used = used
            .map(|used| {
                format!(
                    ", and a move that would otherwise be illegal is played in {}",
                    used.trim_end_matches(" of games")
                )
            })
            .unwrap_or_default();
        Some(format!("It {how} {}{used}.", span(own(), in_play)?))
    }

    /// What `switch` is known to cause: by an attribution, or because nothing else differs.
    pub(super) fn consequences(&self, subject: &Subject, switch: &Switch) -> Option<String> {
        let is_alone = subject.real_changes().count() == 1;
        let change = |level: &Player, metric: Metric| {
            let difference = subject.difference(&level.name, metric)?;
            if is_alone {
                let is_news = difference.is_sure() && !difference.is_slight() && !Metric::QUESTIONS.contains(&metric);
                return is_news.then_some(difference.estimate.value);
            }
            let mut effects = subject.split.as_ref()?.effects_behind(difference);
            Some(effects.find(|effect| effect.is_notable && effect.keys == [switch.key])?.estimate.value)
        };
        let largest = |metric: Metric| {
            let changes = self.comparison.levels.iter().filter_map(|level| Some((level, change(level, metric)?)));
            let (level, change) = changes.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
            Some((whom(level), effect_in_words(metric, change)))
        };
        let effects = EFFECTS.into_iter().filter_map(largest).take(MOST_EFFECTS).collect_vec();
        let for_one_player = |whom: &String| {
            let own = effects.iter().filter(|(other, _)| other == whom).map(|(_, effect)| effect);
            sentence(&format!("{whom}, it {}", listed(own, "and")))
        };
        let told = effects.iter().map(|(whom, _)| whom).unique().map(for_one_player).join(" ");
        Some(told).filter(|told| !told.is_empty())
    }

    pub(super) fn rule_card(&self, subject: &Subject, switch: &Switch) -> Markup {
        let (baseline, rules) = (&self.comparison.baseline, &subject.variant.rules);
        let otherwise = Some(switch.words(&baseline.rules)).filter(|words| words.len() <= LONGEST_OTHER_RULE);
        let otherwise = otherwise.map(|words| format!("In {}, {words}.", self.name(baseline)));
        let facts =
            [self.frequency(subject, switch), self.consequences(subject, switch), otherwise].into_iter().flatten();
        let example =
            self.comparison.examples.iter().find(|found| found.variant == subject.id() && found.switch == switch.key);
        html! {
            article.rule {
                div.picture { @if let Some(picture) = diagram::picture(switch, rules, Some(rules)) { (picture) } }
                div.about {
                    h3 { (printable(&sentence(&self.rule(subject, switch)))) }
                    p { (printable(&Vec::from_iter(facts).join(" "))) }
                }
                @if let Some(example) = example { (example_card(subject, example)) }
            }
        }
    }
}

fn example_card(subject: &Subject, Example { position, solutions, .. }: &Example) -> Markup {
    let rules = &subject.variant.rules;
    let solved = |solution: &Solution| {
        let what = advice::move_in_words(rules.geometry(), position, &solution.mv);
        match solution.reason {
            // The same gain twice would read as if the rule made no difference.
            Reason::WinsPieces(_) if solutions[0].reason == solutions[1].reason => format!("{what}."),
            Reason::OnlyMove => format!("{} must {what}.", position.turn.title()),
            Reason::WinsGame => format!("{what}, which wins."),
            Reason::WinsPieces(pieces) => format!("{what}, which gains {} in the end.", counted(pieces, "piece")),
            Reason::Crowns => format!("{what}, which leads to a king."),
            Reason::OthersLose => format!("{what}, since every other move is much worse."),
            Reason::LeastHarm => format!("{what}, which loses least."),
            Reason::Position => format!("{what}."),
        }
    };
    html! {
        p.solutions {
            (position.turn.title()) " is to move in the game on the right. "
            b.ours { "With this rule:" } " " (solved(&solutions[0])) " "
            b.other { "Without it:" } " " (solved(&solutions[1]))
        }
        div.example tabindex="0" { (Diagram::of_choice(rules, *position, solutions.each_ref().map(|found| found.route.clone()))) }
    }
}
