//! `games.csv` and `games.pdn`, written in one pass over the journal.

use rayon::prelude::*;

use crate::analysis::{Summariser, Summary};
use crate::board::{Side, Wide};
use crate::error::Result;
use crate::files::Replacement;
use crate::notation::pdn::Writer;
use crate::report::csv_file::{Rows, name_cell};
use crate::text::Named;
use crate::tournament::{Fixtures, Folder, Plan, Record, Winner};

const HEADER: &str = "game,variant,pair,first,second,winner,termination,plies,first_colour,opening,opening_plies";
const GAMES_PER_TASK: usize = 512;

/// Writes both files and summarises the games. `also` sees each batch of them, in order.
pub fn write_games(folder: &Folder, mut also: impl FnMut(&[Record]) -> Result<()> + Send) -> Result<Summary> {
    let (plan, fixtures) = (folder.plan(), folder.plan().fixtures());
    let mut csv = Replacement::create(&folder.path.join("games.csv"))?;
    let mut pdn = Replacement::create(&folder.path.join("games.pdn"))?;
    csv.append(&Rows::headed(HEADER)?.into_bytes()?)?;
    let mut summariser = Summariser::new(plan);
    folder.read_games(|records| {
        let summarise = || records.iter().try_for_each(|record| summariser.add(record)).and_then(|()| also(records));
        let write = || {
            let texts: Vec<_> = records
                .par_chunks(GAMES_PER_TASK)
                .map(|chunk| render(plan, &fixtures, chunk))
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

fn render(plan: &Plan, fixtures: &Fixtures, records: &[Record]) -> Result<(Vec<u8>, String)> {
    let (mut rows, mut pdn) = (Rows::new(), Writer::default());
    let mut digits = [itoa::Buffer::new(); 5];
    for record in records {
        let rules = &plan.variants[fixtures.matchups[fixtures.unit_of(record.game).matchup].variant].rules;
        let usual_first = rules.start::<Wide>().turn;
        let first =
            record.fen.as_ref().map_or(usual_first, |fen| if fen.starts_with('W') { Side::White } else { Side::Black });
        let [game, pair, plies, opening, opening_plies] = &mut digits;
        let game = game.format(record.game);
        rows.add([
            game,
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
        ])?;

        let player = |side: Side| if side == first { &record.first } else { &record.second };
        // By custom the first figure of a result is that of the colour that starts a full game.
        let result = match record.winner {
            Winner::Draw => "1/2-1/2",
            winner if (winner == Winner::First) == (first == usual_first) => "1-0",
            _ => "0-1",
        };
        pdn.tag("Event", &plan.name);
        pdn.tag("Round", game);
        pdn.tag("White", player(Side::White));
        pdn.tag("Black", player(Side::Black));
        pdn.tag("Result", result);
        pdn.tag("Variant", &record.variant);
        record.fen.iter().for_each(|fen| pdn.tag("FEN", fen));
        pdn.tag("Termination", record.termination.name());
        pdn.moves(&record.moves, first != usual_first, result);
    }
    Ok((rows.into_bytes()?, pdn.into_text()))
}
