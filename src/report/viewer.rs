//! The page's game viewer.

use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::format::men;
use super::frames;
use super::page::Page;
use crate::game::board::{Side, Wide};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::lab::aggregate::{Outcomes, replay};
use crate::lab::record::Record;
use crate::players::agents::SearchInfo;
use crate::support::error::Result;
use crate::support::text::{counted, listed, printable, shortened};

/// Enough for most runs, without making the page of a large sweep heavy.
const MAX_GAMES: usize = 96;
const MAX_PLIES: u32 = 2000;

/// A game to step through.
pub struct Exhibit<'a> {
    pub variant: &'a Variant,
    pub title: String,
    pub record: &'a Record<'a>,
    /// The ply at which it opens, and what to notice there.
    pub moment: Option<(u32, String)>,
}

/// The notable games of each variant.
pub fn highlights<'a>(
    variants: impl IntoIterator<Item = (&'a Variant, &'a Outcomes)>,
) -> impl Iterator<Item = Exhibit<'a>> {
    variants.into_iter().flat_map(|(variant, outcomes)| {
        let highlights = outcomes.highlights.iter();
        highlights.map(move |game| Exhibit { variant, title: game.title.clone(), record: &game.record, moment: None })
    })
}

pub const TITLE: &str = "Watch some games";

/// Adds a section with the [`viewer`] of `exhibits`, if there are any.
pub fn add<'a>(page: &mut Page, exhibits: impl Iterator<Item = Exhibit<'a>>) -> Result<()> {
    if let Some(viewer) = viewer(exhibits)? {
        page.heading(TITLE);
        page.markup(viewer);
    }
    Ok(())
}

/// A board that steps through `exhibits`, if there are any.
pub fn viewer<'a>(exhibits: impl Iterator<Item = Exhibit<'a>>) -> Result<Option<Markup>> {
    let shown = exhibits.filter(|exhibit| exhibit.record.plies <= MAX_PLIES).take(MAX_GAMES);
    let games: Vec<Value> = shown.map(game).collect::<Result<_>>()?;
    if games.is_empty() {
        return Ok(None);
    }
    // HTML entities mean nothing in a script. With JSON's own escape for `<`, no name can close the element.
    let data = Value::from(games).to_string().replace('<', "\\u003c");
    // The two modules become one, which needs no import.
    let (_, viewer) = include_str!("viewer.js").split_once('\n').unwrap_or_default();
    Ok(Some(html! {
        (PreEscaped(include_str!("viewer.html")))
        script type="application/json" id="games" { (PreEscaped(data)) }
        script type="module" { (PreEscaped(include_str!("board.js"))) (PreEscaped(viewer)) }
    }))
}

fn game(Exhibit { variant, title, record, moment }: Exhibit) -> Result<Value> {
    let engine = &Engine::<Wide>::new(&variant.rules);
    let mut frames = vec![frames::still(engine.geometry(), &record.start(&variant.rules)?)];
    let history = replay(engine, record, |history, _, mv| {
        frames.push(frames::after(engine, history.position(), mv));
        Ok(())
    })?;
    let (first, name) = (history.position_at(0).turn, |name: &str| shortened(&printable(name), 200));
    let outcome = record.outcome(first);
    // Scores are for the side that moved, and the graph has them all for White.
    let report = |(ply, info): (usize, SearchInfo)| {
        let sign = if history.position_at(ply).turn == Side::White { 1 } else { -1 };
        json!({ "score": info.score.map(|score| sign * score), "white": sign > 0, "words": search_in_words(&info) })
    };
    let reports: Value = record.search_infos().enumerate().filter(|_| !record.reports.is_empty()).map(report).collect();
    Ok(json!({
        "title": format!("{}: {title}", name(&record.variant)),
        "players": format!("Game {}. {}: {}. {}: {}.", record.game, first.title(), name(&record.first), (!first).title(), name(&record.second)),
        "result": format!("{}.", outcome.in_words(&variant.rules)),
        "layout": frames::layout(engine.geometry()),
        "frames": frames,
        "reports": reports,
        "moment": moment.map(|(ply, words)| json!({ "ply": ply, "words": words })),
    }))
}

fn search_in_words(SearchInfo { score, depth, nodes, time, line }: &SearchInfo) -> String {
    let parts = [
        score.map(|score| format!("{} for itself", men(score))),
        depth.map(|depth| format!("depth {depth}")),
        nodes.map(|nodes| counted(nodes, "node")),
        time.map(|time| format!("{} ms", time.as_millis())),
        (!line.is_empty()).then(|| format!("the line {line}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!("It reports {}.", listed(parts, "and")) }
}
