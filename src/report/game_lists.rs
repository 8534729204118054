//! `games.csv` and `games.pdn`, made a batch of games at a time.

use super::csv_file::{Rows, name_cell, name_cells};
use super::format::search_comment;
use crate::game::archive::Style;
use crate::game::board::Side;
use crate::game::history::Termination;
use crate::game::notation::pdn::Writer;
use crate::lab::plan::Plan;
use crate::lab::record::{Grounds, Record};
use crate::players::agents::SearchInfo;
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::text::Named;

const GAMES_PER_TASK: usize = 512;

const GAMES_HEADER: &str = "game,variant,pair,first,second,winner,termination,plies,first_colour,opening,opening_plies";

pub fn games_header() -> Result<Vec<u8>> {
    Rows::headed(GAMES_HEADER)?.into_bytes()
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

/// Adds the row of `games.csv` for a game in which `first` moved first, with `further` cells at its end.
pub fn add_game_row(rows: &mut Rows, record: &Record, first: Side, further: &[&str]) -> Result<()> {
    let game = (record.game, name_cell(&record.variant), record.pair);
    let players = name_cells([&record.first, &record.second]);
    let ending = (record.winner, record.termination, record.plies);
    rows.add((game, players, ending, first, record.opening, record.opening_plies, further))
}

/// The comment on a move, with the squares of its line named as `style` names them.
pub fn comment(info: SearchInfo, style: &Style) -> String {
    search_comment(&SearchInfo { line: style.renamed(&info.line).into_owned(), ..info })
}

impl<'a> GameLists<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, styles: plan.spec.variants.iter().map(Style::of).collect() }
    }

    /// Of a round and of the grounds of an adjudication, those that this run has columns for.
    fn further<'c>(&self, [round, grounds]: [&'c str; 2]) -> Vec<&'c str> {
        let spec = &self.plan.spec;
        [spec.has_rounds().then_some(round), spec.adjudication().map(|_| grounds)].into_iter().flatten().collect()
    }

    pub fn header(&self) -> Result<Vec<u8>> {
        Rows::headed(&[vec![GAMES_HEADER], self.further(["round", "adjudication"])].concat().join(","))?.into_bytes()
    }

    pub fn render(&self, records: &[Record]) -> Result<Vec<Part>> {
        parallel::map(&Vec::from_iter(records.chunks(GAMES_PER_TASK)), |records| self.part(records))
    }

    fn part(&self, records: &[Record]) -> Result<Part> {
        let (mut rows, mut pdn) = (Rows::new(), Writer::default());
        for record in records.iter().filter(|record| self.plan.is_listed(self.plan.pairing_of(record.game))) {
            let entry = self.plan.entries[self.plan.round_of(record.game).entry];
            let (style, mut digits) = (&self.styles[entry.pairing.variant], itoa::Buffer::new());
            let (first, grounds) = (style.opener(record.fen.as_deref()), record.adjudication.map(Grounds::name));
            let further = self.further([digits.format(entry.tournament_round), grounds.unwrap_or_default()]);
            add_game_row(&mut rows, record, first, &further)?;
            pdn.tag("Event", &self.plan.spec.name);
            pdn.tag("Round", itoa::Buffer::new().format(record.game));
            Side::BOTH
                .iter()
                .for_each(|&side| pdn.tag(side.title(), if side == first { &record.first } else { &record.second }));
            pdn.tag("Termination", record.termination.name());
            grounds.iter().for_each(|grounds| pdn.tag("Adjudication", grounds));
            let winner = [Some(first), Some(!first), None][record.winner as usize];
            let result = (record.termination != Termination::Unplayable).then_some(winner);
            let infos = record.search_infos().take_while(|_| !record.reports.is_empty());
            let comments: Vec<String> = infos.map(|info| comment(info, style)).collect();
            style.write(&mut pdn, record.fen.as_deref(), &record.moves, &comments, result);
        }
        Ok(Part { csv: rows.into_bytes()?, pdn: pdn.into_text().into_bytes() })
    }
}
