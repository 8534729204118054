//! What one game contributes to each metric, and the sums of that over many games.

use std::collections::BTreeMap;

use crate::game::board::{Position, Wide, Word};
use crate::game::engine::{Engine, General, Move, MoveList};
use crate::game::history::{History, Termination};
use crate::game::notation::move_text;
use crate::game::rules::Goal;
use crate::lab::adjudication::adjudicate;
use crate::lab::metric::{Metric, Pace, Unit};
use crate::lab::record::{Record, Winner};
use crate::support::error::Result;
use crate::support::stats::exchange_rate::{self, Observation};
use crate::support::stats::{Block, BlockedSample, Figure};

/// Calls `visit` before each move of `record`, with the game so far, the legal moves and the move
/// played. Returns the finished game.
pub fn replay<W: Word>(
    engine: &Engine<W>,
    record: &Record,
    mut visit: impl FnMut(&History<W>, &[Move<W>], &Move<W>) -> Result<()>,
) -> Result<History<W>> {
    let start = record.start(engine.rules())?.cast();
    let (mut history, mut legal) = (History::new(engine, start), MoveList::default());
    for text in record.moves.split_ascii_whitespace() {
        let mv = move_text::parse_stored(engine, history.position(), &mut legal, text)
            .map_err(|error| error.context(format!("game {}", record.game)))?;
        visit(&history, &legal, &mv)?;
        history.push(engine, &mv);
    }
    Ok(history)
}

/// A metric that is a ratio of totals, and one game's part of both.
pub type Ratio = (Metric, f64, f64);

#[derive(Default)]
pub struct Features {
    pub ratios: Vec<Ratio>,
    /// The result and the length, had the game been adjudicated.
    pub called: Vec<Ratio>,
    /// The first player's lead in men and kings, each time that the material settled with a king about.
    pub balances: Vec<Observation>,
    /// If a rule that counts moves drew the game, the position from which it counted. Later play knew
    /// that the draw was coming, and so shows nothing.
    pub counted_out: Option<Position<Wide>>,
}

fn per_game(metric: Metric, value: f64) -> Ratio {
    (metric, value, 1.0)
}

fn share(metric: Metric, happened: bool) -> Ratio {
    per_game(metric, f64::from(u8::from(happened)))
}

fn ending(winner: Winner, plies: usize) -> Vec<Ratio> {
    vec![
        share(Metric::DecisiveRate, winner != Winner::Draw),
        per_game(Metric::FirstScore, winner.half_points(0) as f64 / 2.0),
        per_game(Metric::Plies, plies as f64),
    ]
}

impl Features {
    /// Of a game that was open to adjudication.
    pub fn of_adjudicated(record: &Record) -> Self {
        Self { called: ending(record.winner, record.plies as usize), ..Self::default() }
    }

    /// Replays `record`, and returns the finished game too. `also` sees each move as [`replay`] shows it.
    pub fn of<W: Word>(
        engine: &Engine<W>,
        record: &Record,
        pace: Pace,
        mut also: impl FnMut(&History<W>, &[Move<W>], &Move<W>),
    ) -> Result<(Self, History<W>)> {
        let (mut called, mut count_began, mut plies_left) = (None, 0, 0);
        let (mut choices, mut forced, mut turns) = (0.0, 0.0, 0.0);
        let history = replay(engine, record, |history, legal, mv| {
            also(history, legal, mv);
            // A draw counter that has not simply run down by one has started again.
            if history.counters().plies_left() + 1 != plies_left {
                count_began = history.plies();
            }
            plies_left = history.counters().plies_left();
            if history.plies() >= record.opening_plies as usize {
                choices += legal.len() as f64;
                forced += f64::from(u8::from(legal.len() == 1));
                turns += 1.0;
                if let Some(call) = adjudicate(engine.rules(), history).filter(|_| called.is_none()) {
                    called =
                        Some(ending(Winner::by_colour(call.winner(), history.position_at(0).turn), history.plies()));
                }
            }
            Ok(())
        })?;
        let (plies, score) = (history.plies(), record.winner.half_points(0) as f64 / 2.0);
        let material = settled_material(engine, &history);
        // Kings count as two men under every rule set, so that a lead means the same in each.
        let sense = if engine.rules().win.goal == Goal::Giveaway { -1 } else { 1 };
        let leads = material.iter().map(|[men, kings, _]| sense * (men + 2 * kings).signum());
        let mut leaders: Vec<i32> = leads.filter(|&lead| lead != 0).collect();
        leaders.dedup();
        let came_back =
            record.winner != Winner::Draw && leaders.contains(&if record.winner == Winner::First { -1 } else { 1 });

        let minutes = plies as f64 * pace.seconds_a_ply / 60.0;
        let pieces_at = |ply| f64::from(history.position_at(ply).occupied().count());
        // A metric that is a mean over games or turns needs only a line here.
        let mut ratios = vec![
            share(Metric::DrawRate, record.is_rule_draw()),
            per_game(if record.winner == Winner::Draw { Metric::DrawnPlies } else { Metric::WonPlies }, plies as f64),
            share(Metric::FinishRate, record.termination != Termination::PlyCap && minutes <= pace.within_minutes),
            (Metric::Branching, choices, turns),
            (Metric::ForcedShare, forced, turns),
            per_game(Metric::LeadChanges, leaders.len().saturating_sub(1) as f64),
            share(Metric::ComebackRate, came_back),
            per_game(Metric::PiecesAt40, pieces_at(40)),
            per_game(Metric::PiecesAt80, pieces_at(80)),
            share(Metric::DrawRepetition, record.termination == Termination::Repetition),
            share(Metric::DrawEndgame, record.termination == Termination::Endgame),
            share(Metric::DrawKingMoves, record.termination == Termination::KingMoves),
            share(Metric::DrawNoCapture, record.termination == Termination::NoCapture),
            share(Metric::DrawStalemate, record.termination == Termination::Stalemate),
            share(Metric::WonOnMaterial, record.termination == Termination::Material),
            share(Metric::PlyCapRate, record.termination == Termination::PlyCap),
        ];
        ratios.extend(ending(record.winner, plies));
        let opening_turns = f64::from(record.opening_plies);
        ratios.extend(record.opening_choices.map(|choices| (Metric::OpeningVariety, choices.into(), opening_turns)));
        if let Some(first_king) = (0..=plies).find(|&ply| history.position_at(ply).kings.any()) {
            ratios.extend([
                per_game(Metric::FirstKingPly, first_king as f64),
                per_game(Metric::EndgamePlies, (plies - first_king) as f64),
            ]);
        }
        let with_kings = material.iter().filter(|[.., kings_about]| *kings_about > 0);
        let small = |lead: i32| lead.clamp(-100, 100) as i8;
        let counters = [Termination::Endgame, Termination::KingMoves, Termination::NoCapture];
        let features = Self {
            ratios,
            called: called.unwrap_or_else(|| ending(record.winner, plies)),
            counted_out: counters
                .contains(&record.termination)
                .then(|| history.position_at(if plies_left == 1 { count_began } else { plies }).cast()),
            balances: with_kings.map(|&[men, kings, _]| ([small(men), small(kings)], score as f32)).collect(),
        };
        Ok((features, history))
    }
}

/// The first player's lead in men and in kings, and the kings on the board, at each position where
/// neither side could capture. Taking each state once keeps long shuffles from outweighing the rest.
fn settled_material<W: Word>(engine: &Engine<W>, history: &History<W>) -> Vec<[i32; 3]> {
    let first = history.position_at(0).turn;
    let is_settled =
        |position: &&Position<W>| [**position, position.passed()].iter().all(|side| engine.is_calm(General, side));
    let mut settled: Vec<&Position<W>> =
        (0..history.plies()).map(|ply| history.position_at(ply)).filter(is_settled).collect();
    settled.dedup_by_key(|position| [position.pieces(first), position.pieces(!first), position.kings].map(Word::count));
    let material = |position: &Position<W>| {
        let lead = |among: W| {
            (position.pieces(first) & among).count() as i32 - (position.pieces(!first) & among).count() as i32
        };
        [lead(!position.kings), lead(position.kings), position.kings.count() as i32]
    };
    settled.into_iter().map(material).collect()
}

/// The metrics of a set of games.
#[derive(Default)]
pub struct Measures {
    samples: BTreeMap<Metric, BlockedSample>,
    /// By cluster.
    balances: Vec<Vec<Observation>>,
    balance_blocks: Vec<Block>,
}

impl Measures {
    /// Adds games that are taken as one observation, such as the two of one opening.
    pub fn add_cluster<'a>(&mut self, block: Block, ratios: impl Iterator<Item = &'a Ratio>, is_copy: bool) {
        let mut sums: BTreeMap<Metric, (f64, f64)> = BTreeMap::new();
        for &(metric, total, weight) in ratios.filter(|(.., weight)| *weight > 0.0) {
            let sum = sums.entry(metric).or_default();
            *sum = (sum.0 + total, sum.1 + weight);
        }
        for (metric, (total, weight)) in sums {
            self.samples.entry(metric).or_default().add(block, total, weight, is_copy);
        }
    }

    pub fn add_balances(&mut self, block: Block, cluster: Vec<Observation>) {
        self.balances.push(cluster);
        self.balance_blocks.push(block);
    }

    /// The games or turns over which `metric` is a mean.
    pub fn weight(&self, metric: Metric) -> f64 {
        self.samples.get(&metric).map_or(0.0, |blocked| blocked.sample.weight())
    }

    /// Nothing, if these games do not show it.
    pub fn figure(&self, metric: Metric) -> Option<Figure> {
        if metric == Metric::KingValue {
            let (estimate, influence) = exchange_rate::fit(&self.balances)?;
            return Some(Figure::new(estimate, self.balance_blocks.iter().copied().zip(influence)));
        }
        let blocked = self.samples.get(&metric)?;
        let estimate = match metric {
            // A share of hundreds of plies, which needs no padding as a share of two games does.
            Metric::ForcedShare => blocked.sample.average().within(0.0, 1.0),
            _ if metric.unit() == Unit::Share => blocked.sample.share(),
            _ => blocked.sample.average(),
        };
        Some(blocked.figure(estimate, 1.0))
    }
}
