//! `games.csv` and `games.pdn`, made a batch of games at a time.

use super::csv_file::{Rows, name_cell, name_cells};
use crate::game::archive::Style;
use crate::game::board::Side;
use crate::game::history::Termination;
use crate::game::notation::pdn::Writer;
use crate::lab::plan::Plan;
use crate::lab::record::Record;
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::text::Named;

const GAMES_PER_TASK: usize = 512;

pub fn games_header() -> Result<Vec<u8>> {
    Rows::headed("game,variant,pair,first,second,winner,termination,plies,first_colour,opening,opening_plies")?
        .into_bytes()
}

pub struct GameLists<'a> {
    plan: &'a Plan,
    /// By variant.
    styles: Vec<Style>,
}

/// The next part of each file.
pub struct Part {
    pub csv: Vec<u8>,
    pub pdn: Vec<u8>,
}

/// Adds the row of `games.csv` for a game in which `first` moved first.
pub fn add_game_row(rows: &mut Rows, record: &Record, first: Side) -> Result<()> {
    let game = (record.game, name_cell(&record.variant), record.pair);
    let players = name_cells([&record.first, &record.second]);
    let ending = (record.winner, record.termination, record.plies);
    rows.add((game, players, ending, first, record.opening, record.opening_plies))
}

impl<'a> GameLists<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, styles: plan.spec.variants.iter().map(Style::of).collect() }
    }

    pub fn render(&self, records: &[Record]) -> Result<Vec<Part>> {
        parallel::map(&Vec::from_iter(records.chunks(GAMES_PER_TASK)), |records| self.part(records))
    }

    fn part(&self, records: &[Record]) -> Result<Part> {
        let (mut rows, mut pdn) = (Rows::new(), Writer::default());
        for record in records.iter().filter(|record| self.plan.is_listed(self.plan.pairing_of(record.game))) {
            let style = &self.styles[self.plan.pairing_of(record.game).variant];
            let first = style.opener(record.fen.as_deref());
            add_game_row(&mut rows, record, first)?;
            pdn.tag("Event", &self.plan.spec.name);
            pdn.tag("Round", itoa::Buffer::new().format(record.game));
            Side::BOTH
                .iter()
                .for_each(|&side| pdn.tag(side.title(), if side == first { &record.first } else { &record.second }));
            pdn.tag("Termination", record.termination.name());
            let winner = [Some(first), Some(!first), None][record.winner as usize];
            let result = (record.termination != Termination::Unplayable).then_some(winner);
            style.write(&mut pdn, record.fen.as_deref(), &record.moves, result);
        }
        Ok(Part { csv: rows.into_bytes()?, pdn: pdn.into_text().into_bytes() })
    }
}
