//! The page's game viewer.

use maud::{PreEscaped, html};
use serde_json::{Value, json};

use super::frames;
use super::page::Page;
use crate::game::board::Wide;
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::history::Outcome;
use crate::lab::aggregate::{Outcomes, replay};
use crate::lab::record::{Record, Winner};
use crate::support::error::Result;
use crate::support::text::{printable, shortened};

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

/// Adds a section that steps through `exhibits`, if there are any.
pub fn add<'a>(page: &mut Page, exhibits: impl Iterator<Item = Exhibit<'a>>) -> Result<()> {
    let shown = exhibits.filter(|exhibit| exhibit.record.plies <= MAX_PLIES).take(MAX_GAMES);
    let games: Vec<Value> = shown.map(game).collect::<Result<_>>()?;
    if games.is_empty() {
        return Ok(());
    }
    // HTML entities mean nothing in a script. With JSON's own escape for `<`, no name can close the element.
    let data = Value::from(games).to_string().replace('<', "\\u003c");
    // The two modules become one, which needs no import.
    let (_, viewer) = include_str!("viewer.js").split_once('\n').unwrap_or_default();
    page.heading("Watch some games");
    page.markup(html! {
        (PreEscaped(include_str!("viewer.html")))
        script type="application/json" id="games" { (PreEscaped(data)) }
        script type="module" { (PreEscaped(include_str!("board.js"))) (PreEscaped(viewer)) }
    });
    Ok(())
}

fn game(Exhibit { variant, title, record, moment }: Exhibit) -> Result<Value> {
    let engine = &Engine::<Wide>::new(&variant.rules);
    let mut frames = vec![frames::still(engine.geometry(), &record.start(&variant.rules)?)];
    let history = replay(engine, record, |history, _, mv| {
        frames.push(frames::after(engine, history.position(), mv));
        Ok(())
    })?;
    let (first, name) = (history.position_at(0).turn, |name: &str| shortened(&printable(name), 200));
    let outcome = match record.winner {
        Winner::Draw => Outcome::drawn(record.termination),
        winner => Outcome::won(if winner == Winner::First { first } else { !first }, record.termination),
    };
    Ok(json!({
        "title": format!("{}: {title}", name(&record.variant)),
        "players": format!("Game {}. {}: {}. {}: {}.", record.game, first.title(), name(&record.first), (!first).title(), name(&record.second)),
        "result": format!("{}.", outcome.in_words(&variant.rules)),
        "layout": frames::layout(engine.geometry()),
        "frames": frames,
        "moment": moment.map(|(ply, words)| json!({ "ply": ply, "words": words })),
    }))
}
