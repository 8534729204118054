//! `games.csv` and `games.pdn`, written in one pass over the journal.

use rayon::prelude::*;

use crate::game::archive::Style;
use crate::game::board::Side;
use crate::game::notation::pdn::Writer;
use crate::host::files::Replacement;
use crate::lab::analysis::{Summariser, Summary};
use crate::lab::tournament::{Fixtures, Folder, Plan, Record};
use crate::report::csv_file::{Rows, name_cell};
use crate::support::error::Result;
use crate::support::text::Named;

pub const GAMES_HEADER: &str =
    "game,variant,pair,first,second,winner,termination,plies,first_colour,opening,opening_plies";
const GAMES_PER_TASK: usize = 512;

/// Writes both files and summarises the games. `also` sees each batch of them, in order.
pub fn write_games(folder: &Folder, mut also: impl FnMut(&[Record]) -> Result<()> + Send) -> Result<Summary> {
    let (plan, fixtures) = (folder.plan(), folder.plan().fixtures());
    let mut csv = Replacement::create(&folder.path.join("games.csv"))?;
    let mut pdn = Replacement::create(&folder.path.join("games.pdn"))?;
    csv.append(&Rows::headed(GAMES_HEADER)?.into_bytes()?)?;
    let styles: Vec<Style> = plan.variants.iter().map(Style::of).collect();
    let mut summariser = Summariser::new(plan);
    folder.read_games(|records| {
        let summarise = || records.iter().try_for_each(|record| summariser.add(record)).and_then(|()| also(records));
        let write = || {
            let texts: Vec<_> = records
                .par_chunks(GAMES_PER_TASK)
                .map(|chunk| render(plan, &fixtures, &styles, chunk))
                .collect::<Result<_>>()?;
            texts.iter().try_for_each(|(rows, games)| csv.append(rows).and_then(|()| pdn.append(games.as_bytes())))
        };
        let (summarised, written) = rayon::join(summarise, write);
        summarised.and(written)
    })?;
    csv.commit()?;
    pdn.commit()?;
    Ok(summariser.finish())
}

/// Adds the row of `games.csv` for a game in which `first` moved first.
pub fn add_game_row(rows: &mut Rows, record: &Record, first: Side) -> Result<()> {
    let [game, pair, plies, opening, opening_plies] = &mut [itoa::Buffer::new(); 5];
    rows.add([
        game.format(record.game),
        &name_cell(&record.variant),
        pair.format(record.pair),
        &name_cell(&record.first),
        &name_cell(&record.second),
        record.winner.name(),
        record.termination.name(),
        plies.format(record.plies),
        first.name(),
        opening.format(record.opening),
        opening_plies.format(record.opening_plies),
    ])
}

/// The CSV rows and the PDN of some games. `styles` has one for each variant.
fn render(plan: &Plan, fixtures: &Fixtures, styles: &[Style], records: &[Record]) -> Result<(Vec<u8>, String)> {
    let (mut rows, mut pdn) = (Rows::new(), Writer::default());
    for record in records {
        let style = &styles[fixtures.matchups[fixtures.unit_of(record.game).matchup].variant];
        let first = style.opener(record.fen.as_deref());
        add_game_row(&mut rows, record, first)?;
        pdn.tag("Event", &plan.name);
        pdn.tag("Round", itoa::Buffer::new().format(record.game));
        Side::BOTH
            .iter()
            .for_each(|&side| pdn.tag(side.title(), if side == first { &record.first } else { &record.second }));
        pdn.tag("Termination", record.termination.name());
        style.write(
            &mut pdn,
            record.fen.as_deref(),
            &record.moves,
            Some([Some(first), Some(!first), None][record.winner as usize]),
        );
    }
    Ok((rows.into_bytes()?, pdn.into_text()))
}
