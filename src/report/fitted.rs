//! The report of `fit`: the player's file, and the people beside their model.

use itertools::{Itertools, MinMaxResult};
use serde_json::{Map, Value, json};

use super::chart::{Axis, Chart, Group, Interval, Intervals, palette};
use super::format::{merged, percent, percent_with_interval};
use super::page::Page;
use super::ratings::named_interval;
use super::{Block, JSON_FORMAT, Table};
use crate::lab::resemblance::{Likeness, Nearness, Resemblance, Trait};
use crate::players::agents::human::{Judgement, Model, Parameter};
use crate::players::fitting::Fit;
use crate::players::fitting::selection::{FEWEST_GAMES, Selection, USEFUL_GAMES};
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::text::{Named, counted, fixed, inline_toml, listed};

const MISTAKE_NOTE: &str = "A mistake costs a tenth of the expected score or more, by a short search. Each share is of the \
    unforced moves in games that were still open. Ranges are 95% intervals.";

pub struct FitReport<'a> {
    /// The player's name.
    pub name: &'a str,
    pub selection: &'a Selection,
    /// `None` for a player that was only set beside the games.
    pub fit: Option<&'a Fit>,
    pub resemblances: &'a [Resemblance],
}

fn meaning(parameter: Parameter) -> &'static str {
    match parameter {
        Parameter::Lapse => "the chance of looking one ply less far, and then of one less again",
        Parameter::Noise => "how loosely it chooses, in men: a move that seems this much worse is a third as likely",
        Parameter::Habit => "the liking for moving the same piece again, and towards the middle",
        Parameter::MissesPlain => "the chance of overlooking a plain capture that a move allows",
        Parameter::MissesBackward => "the same for a man's capture backward",
        Parameter::MissesDistant => "the same for a king's capture from afar",
        Parameter::Oversight => "the chance of missing a capture of its own, where that is allowed",
        Parameter::Resigns => "the chance of resigning, in each turn when a man or more behind",
        Parameter::Agrees => "the chance of offering a draw, in each turn of a level ending",
    }
}

fn explained(fit: &Fit, parameter: Parameter) -> String {
    format!("{}{}", meaning(parameter), if fit.guessed.contains(&parameter) { " (a guess)" } else { "" })
}

/// What people do at the rate that `parameter` gives.
fn behaviour(parameter: Parameter) -> &'static str {
    match parameter {
        Parameter::MissesBackward => "would overlook a man's capture backward",
        Parameter::MissesDistant => "would overlook a king's capture from afar",
        Parameter::Oversight => "would miss a capture of their own if that were allowed",
        Parameter::Resigns => "resign",
        Parameter::Agrees => "agree draws",
        _ => "would overlook a capture",
    }
}

fn judgement_in_words(judgement: Judgement) -> &'static str {
    match judgement {
        Judgement::Rough => "it judges positions by simple rules of thumb",
        Judgement::Borrowed => "it judges positions as in the nearest common game",
        Judgement::Trained => "it learns to judge positions under any rules, as club does",
    }
}

const DEPTH_MEANING: &str = "the most quiet plies that it looks ahead";

fn title(measure: Trait) -> &'static str {
    match measure {
        Trait::OpeningMistakes => "Mistakes in the opening",
        Trait::MiddleMistakes => "Mistakes in the middle game",
        Trait::EndingMistakes => "Mistakes in the ending",
        Trait::Plies => "Moves by each side",
        Trait::Draws => "Games drawn",
    }
}

/// The figure and the ends of its interval, in the units that people read.
fn scaled(measure: Trait, figure: Estimate) -> [f64; 3] {
    figure.value_and_ends().map(|number| number * if measure == Trait::Plies { 0.5 } else { 100.0 })
}

fn brief(measure: Trait, figure: Estimate) -> String {
    if measure == Trait::Plies { fixed(figure.value / 2.0, 0) } else { percent(figure.value) }
}

fn full(measure: Trait, figure: Estimate) -> String {
    let [moves, low, high] = scaled(measure, figure).map(|number| fixed(number, 0));
    if measure == Trait::Plies { format!("{moves} ({low} to {high})") } else { percent_with_interval(figure) }
}

impl FitReport<'_> {
    /// Each trait under each rule set.
    fn likenesses(&self) -> impl Iterator<Item = (&Resemblance, &Likeness)> {
        self.resemblances.iter().flat_map(|found| found.likenesses.iter().map(move |likeness| (found, likeness)))
    }

    /// The rule sets that have any figure.
    fn shown(&self) -> impl Iterator<Item = &Resemblance> {
        self.resemblances.iter().filter(|found| !found.likenesses.is_empty())
    }

    /// The traits with that `nearness`, each with its two figures.
    fn listed_as(&self, nearness: Nearness) -> Option<String> {
        let phrase = |found: &Resemblance, &Likeness { measure, people, player }: &Likeness| {
            let rules =
                if self.selection.variants.len() > 1 { format!(" in {}", found.variant.id) } else { String::new() };
            format!(
                "{}{rules} ({} against their {})",
                title(measure).to_lowercase(),
                brief(measure, player),
                brief(measure, people)
            )
        };
        let phrases = self
            .likenesses()
            .filter(|(_, likeness)| likeness.nearness() == nearness)
            .map(|(found, likeness)| phrase(found, likeness));
        Some(listed(phrases, "and")).filter(|phrases| !phrases.is_empty())
    }

    /// `None` if the games leave it in doubt.
    pub fn resembles(&self) -> Option<bool> {
        let furthest = self.likenesses().map(|(_, likeness)| likeness.nearness()).max()?;
        (furthest != Nearness::MayDiffer).then_some(furthest == Nearness::Alike)
    }

    pub fn verdict(&self) -> String {
        let (player, doubtful) = (format!("The player {}", self.name), self.listed_as(Nearness::MayDiffer));
        match (self.listed_as(Nearness::Differs), doubtful) {
            (Some(sure), doubtful) => {
                let also = doubtful.map(|traits| format!(" It may also differ in {traits}.")).unwrap_or_default();
                format!("{player} does not resemble the people in {sure}.{also}")
            }
            (None, Some(traits)) => format!("{player} may differ from the people in {traits}."),
            (None, None) if self.resembles().is_some() => {
                format!("{player} resembles the people in every figure that their games show.")
            }
            (None, None) => format!(
                "No rule set has {FEWEST_GAMES} of these games, so nothing shows whether {} resembles the people.",
                self.name
            ),
        }
    }

    /// What the games could not show.
    fn doubts(&self, fit: &Fit) -> impl Iterator<Item = String> {
        let guessed = (!fit.guessed.is_empty()).then(|| {
            format!(
                "These games do not show how often the people {}, so that is a guess.",
                listed(fit.guessed.iter().map(|&key| behaviour(key)), "or")
            )
        });
        let few = (self.selection.games.len() < USEFUL_GAMES)
            .then(|| format!("Fewer than {USEFUL_GAMES} games give only a rough picture."));
        guessed.into_iter().chain(few)
    }

    /// The fitted player, with what the readers of a comparison should know about it.
    pub fn noted(&self, fit: &Fit) -> Model {
        let sentences = [format!("It was fitted to {}.", self.evidence()), self.verdict()];
        Model { note: sentences.into_iter().chain(self.doubts(fit)).join(" "), ..fit.model.clone() }
    }

    /// What the player rests on.
    fn evidence(&self) -> String {
        let Selection { name, games, variants, ratings, .. } = self.selection;
        let whose = name.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        let rated = match ratings.iter().minmax() {
            MinMaxResult::MinMax(lowest, highest) if lowest < highest => {
                format!(", with ratings from {lowest} to {highest}")
            }
            _ => String::new(),
        };
        format!(
            "{} of {}{whose}{rated}",
            counted(games.len() as u64, "game"),
            listed(variants.iter().map(|variant| &variant.id), "and")
        )
    }

    fn notes(&self) -> Vec<String> {
        let fitted = self.fit.map(|fit| {
            format!(
                "It was fitted to {} in {}. In games that were held out of the fit, it predicts {} of such moves. A program that always looks equally far predicts at most {}.",
                counted(fit.moves as u64, "unforced move"),
                self.evidence(),
                percent_with_interval(fit.matched),
                percent(fit.best_search.1.value)
            )
        });
        let source = fitted.unwrap_or_else(|| format!("The people played {}.", self.evidence()));
        [source, self.selection.omissions().join(" ")]
            .into_iter()
            .chain(self.fit.into_iter().flat_map(|fit| self.doubts(fit)))
            .collect()
    }

    fn tables(&self) -> impl Iterator<Item = (String, Table)> {
        self.shown().map(|found| {
            let mut table = Table::new(&["", ">People", ">Player", ""]);
            for likeness @ &Likeness { measure, people, player } in &found.likenesses {
                let mark = Some(likeness.nearness())
                    .filter(|&nearness| nearness != Nearness::Alike)
                    .map_or("", Nearness::name);
                table.row([title(measure).into(), full(measure, people), full(measure, player), mark.to_owned()]);
            }
            let heading = format!(
                "{}: {} of the people, and {} of the player against itself",
                found.variant.name,
                counted(found.games as u64, "game"),
                found.player_games
            );
            (heading, table)
        })
    }

    pub fn digest(&self) -> Vec<Block> {
        let tables = self.tables().flat_map(|(heading, table)| [Block::Heading(heading), Block::Table(table)]);
        let notes = [MISTAKE_NOTE.to_owned()].into_iter().chain(self.notes()).collect();
        [Block::Paragraph(self.verdict())].into_iter().chain(tables).chain([Block::List(notes)]).collect()
    }

    /// The keys of one agent, each with its meaning.
    pub fn player_file(&self, fit: &Fit) -> String {
        let model = self.noted(fit);
        let line =
            |key: &str, value: toml::Value, meaning: &str| format!("{:<26} # {meaning}\n", format!("{key} = {value}"));
        let values =
            Parameter::ALL.iter().map(|&key| line(key.name(), model[key].into(), &explained(fit, key))).join("");
        let intervals = model
            .intervals
            .iter()
            .map(|(key, ends)| format!("{key} = {}\n", toml::Value::from(ends.to_vec())))
            .join("");
        format!(
            "kind = \"human\"\nnote = {}\n{}{}{values}\n# The 95% intervals, whose doubt a comparison counts.\n[intervals]\n{intervals}",
            inline_toml(&model.note.as_str().into()),
            line("judgement", model.judgement.name().into(), judgement_in_words(model.judgement)),
            line("depth", model.depth.into(), DEPTH_MEANING),
        )
    }

    fn chart(found: &Resemblance) -> Chart {
        let group = |&Likeness { measure, people, player }: &Likeness| {
            let row = |label: &str, figure, colour| {
                Interval::new(label.into(), scaled(measure, figure), brief(measure, figure), colour)
            };
            let axis = Axis::new("", if measure == Trait::Plies { "" } else { "%" }, &[0.0]);
            let rows = vec![row("People", people, palette::ORANGE), row("Player", player, palette::BLUE)];
            Group { title: title(measure).into(), rows, axis: Some(axis) }
        };
        let plot = Intervals { groups: found.likenesses.iter().map(group).collect(), axis: None, reference: None };
        let title = format!("People and player in {}", found.variant.name);
        Chart::new(
            format!("resemblance-{}", found.variant.id),
            title,
            "Each dot is a figure, and its line is the 95% interval.",
            plot,
        )
    }

    /// One page, which needs no other file.
    pub fn page(&self, source: &str) -> Result<Vec<u8>> {
        let mut page = Page::new(&format!("{} beside the people", self.name)).made_from(source);
        page.conclusion(&self.verdict());
        page.list(self.notes());
        for (found, (heading, table)) in self.shown().zip(self.tables()) {
            page.subheading(&heading);
            page.table(&table);
            page.figure(Self::chart(found));
        }
        page.note(MISTAKE_NOTE);
        if let Some(fit @ Fit { model, .. }) = self.fit {
            let mut table = Table::new(&["Parameter", ">Value", ">95% interval", "Meaning"]);
            table
                .row(["judgement", model.judgement.name(), "", judgement_in_words(model.judgement)].map(str::to_owned));
            table.row(["depth", &model.depth.to_string(), "", DEPTH_MEANING].map(str::to_owned));
            for (&key, [low, high]) in &model.intervals {
                table.row([key.to_string(), model[key].to_string(), format!("{low} to {high}"), explained(fit, key)]);
            }
            page.heading("The player");
            page.table(&table);
        }
        Ok(page.files()?.pop().map(|page| page.content).unwrap_or_default())
    }

    pub fn json(&self, page: Option<&str>) -> Value {
        let row = |found: &Resemblance, likeness @ &Likeness { measure, people, player }: &Likeness| {
            let names = json!({ "variant": found.variant.id, "metric": measure, "nearness": likeness.nearness() });
            merged([names, named_interval("people", people), named_interval("player", player)])
        };
        let rows: Value = self.likenesses().map(|(found, likeness)| row(found, likeness)).collect();
        let fitted = self.fit.map_or(
            json!({}),
            |Fit { model, moves, matched, best_search: (depth, searched), gain, .. }| {
                let values: Map<_, _> =
                    Parameter::ALL.iter().map(|&key| (key.to_string(), model[key].into())).collect();
                let parameters = merged([json!({ "judgement": model.judgement, "depth": model.depth }), values.into()]);
                merged([
                    json!({ "moves": moves, "parameters": parameters, "intervals": model.intervals }),
                    named_interval("match", *matched),
                    json!({ "search_depth": depth, "search_match": searched.value }),
                    named_interval("gain", *gain),
                ])
            },
        );
        merged([
            json!({ "format": JSON_FORMAT, "games": self.selection.games.len() }),
            fitted,
            json!({ "resembles": self.resembles(), "resemblance": rows, "left_out": self.selection.omissions(), "report": page }),
        ])
    }
}
