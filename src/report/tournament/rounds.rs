//! The rounds of a Swiss tournament or a knockout, in every form.

use itertools::Itertools;
use serde_json::{Value, json};

use super::TournamentReport;
use crate::lab::schedule::{Course, Decision, Match, Placing};
use crate::lab::spec::SWISS;
use crate::report::chart::{Bracket, Chart, Entrant};
use crate::report::csv_file::{Rows, name_cell, name_cells};
use crate::report::format::percent;
use crate::report::ratings::{dashed, points};
use crate::report::{File, Table};
use crate::support::error::Result;
use crate::support::text::{counted, fixed, listed};

pub const SWISS_NOTE: &str = "A match is worth one point, and so is a bye. Ties are broken by Buchholz, the sum of the opponents' \
    points, then by Sonneborn–Berger, which weights those by the result against each, and then by the score in games.";

impl<'a> TournamentReport<'a> {
    pub(super) fn courses(&self) -> &'a [Course] {
        self.found.map_or(&[], |found| &found.courses)
    }

    pub(super) fn is_swiss(&self) -> bool {
        self.spec.tournament().is_some_and(|tournament| tournament.schedule == SWISS)
    }

    fn name(&self, player: usize) -> &'a str {
        &self.spec.players[player].name
    }

    /// Who won, in a sentence.
    pub(super) fn champion(&self, course: &Course) -> String {
        match (&course.table[..], course.matches.last()) {
            ([first, second, ..], _) => self.swiss_champion(course, first, second),
            (_, Some(last)) if course.is_over => {
                let (winner, loser, tally) = match last.opponent.filter(|&opponent| last.winner() == Some(opponent)) {
                    Some(opponent) => (opponent, last.player, last.tally.reversed()),
                    None => (last.player, last.opponent.unwrap_or(last.player), last.tally),
                };
                let how = match last.decision {
                    Decision::Seed => ", as the higher seed",
                    Decision::Tiebreak => ", after a tie-break",
                    _ => "",
                };
                let [won, lost] = [tally, tally.reversed()].map(|tally| points(tally.points()));
                format!("{} won the final against {} by {won} to {lost}{how}.", self.name(winner), self.name(loser))
            }
            _ => format!("The knockout is in round {}, and has no winner yet.", course.rounds()),
        }
    }

    fn swiss_champion(&self, course: &Course, first: &Placing, second: &Placing) -> String {
        let rounds = counted(course.rounds().into(), "round");
        let tied =
            course.table[1..].iter().filter(|other| other.points == first.points).map(|other| self.name(other.player));
        let margin = match second.points == first.points {
            true => format!("ahead of {} only on tie-breaks", listed(tied, "and")),
            false => format!("ahead of {} with {}", self.name(second.player), points(second.points)),
        };
        format!(
            "{} {} with {} from {rounds}, {margin}.",
            self.name(first.player),
            if course.is_over { "won" } else { "leads" },
            points(first.points) + if first.points > 1.0 { " points" } else { " point" },
        )
    }

    pub(super) fn swiss_table(&self, course: &Course) -> Table {
        let mut table = Table::new(&["Agent", ">Points", ">Buchholz", ">Sonneborn–Berger", ">Score in games", ">Byes"]);
        for placing in &course.table {
            let figures = [placing.points, placing.buchholz, placing.sonneborn_berger].map(points);
            let rest = [percent(placing.score), placing.byes.to_string()];
            table.row([self.name(placing.player).to_owned()].into_iter().chain(figures).chain(rest));
        }
        table
    }

    pub(super) fn matches_table(&self, course: &Course) -> Table {
        let tally = if self.has_series() { ">Series won–tied–lost" } else { ">Won–drawn–lost" };
        let mut table = Table::new(&["Round", "Agent", "Opponent", tally, "Winner"]);
        for played in &course.matches {
            let winner = match (played.winner().map(|winner| self.name(winner)), played.decision) {
                (None, _) => if played.verdict.is_some() { "tied" } else { "not decided yet" }.into(),
                (Some(name), Decision::Seed) => format!("{name}, as the higher seed"),
                (Some(name), Decision::Tiebreak) => format!("{name}, after a tie-break"),
                (Some(name), _) => name.to_owned(),
            };
            let against = played.opponent.map(|opponent| [self.name(opponent).to_owned(), dashed(played.tally)]);
            let [opponent, tally] = against.unwrap_or(["(bye)".into(), String::new()]);
            table.row([self.round_name(played.round), self.name(played.player).to_owned(), opponent, tally, winner]);
        }
        table
    }

    fn round_name(&self, round: u32) -> String {
        let rounds = self.spec.players.len().next_power_of_two().ilog2();
        let name = ["Final", "Semi-final", "Quarter-final"].get(rounds.wrapping_sub(round) as usize);
        name.filter(|_| !self.is_swiss()).map_or_else(|| format!("Round {round}"), |&name| name.into())
    }

    pub(super) fn bracket_chart(&self) -> Chart {
        let entrants = |played: &Match| {
            [(Some(played.player), played.tally), (played.opponent, played.tally.reversed())].map(|(player, tally)| {
                Entrant {
                    name: player.map_or("(bye)".into(), |player| format!("{}. {}", player + 1, self.name(player))),
                    points: if tally.games() > 0 { points(tally.points()) } else { String::new() },
                    has_won: player.is_some() && player == played.winner(),
                }
            })
        };
        let bracket = |course: &Course| {
            let rounds = course.matches.chunk_by(|a, b| a.round == b.round);
            let rounds =
                rounds.map(|matches| (self.round_name(matches[0].round), matches.iter().map(entrants).collect()));
            Bracket { title: course.variant.clone(), rounds: rounds.collect() }
        };
        let caption = "Each agent has its seed before its name, and after it its points, with those of any tie-break. The winner of a match is green.";
        Chart::new("bracket", "The bracket", caption, self.courses().iter().map(bracket).collect_vec())
    }

    /// Each match with its variant, and the names of its agent, its opponent and its winner.
    fn matches(&self) -> impl Iterator<Item = (&'a str, &'a Match, [Option<&'a str>; 3])> {
        let all = self
            .courses()
            .iter()
            .flat_map(|course| course.matches.iter().map(|played| (course.variant.as_str(), played)));
        all.map(|(variant, played)| {
            (
                variant,
                played,
                [Some(played.player), played.opponent, played.winner()].map(|player| Some(self.name(player?))),
            )
        })
    }

    pub(super) fn matches_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,round,agent,opponent,winner,wins,draws,losses,decided_by")?;
        for (variant, Match { round, tally, verdict, decision, .. }, names) in self.matches() {
            let (names, results) =
                (name_cells(names.map(Option::unwrap_or_default)), [tally.wins, tally.draws, tally.losses]);
            rows.add((name_cell(variant), round, names, results, verdict.map(|_| decision)))?;
        }
        rows.named("matches.csv")
    }

    pub(super) fn matches_json(&self) -> Value {
        let row = |(variant, played, [agent, opponent, winner]): (&str, &Match, [Option<&str>; 3])| {
            json!({
                "variant": variant, "round": played.round, "agent": agent, "opponent": opponent, "winner": winner,
                "wins": played.tally.wins, "draws": played.tally.draws, "losses": played.tally.losses,
                "decided_by": played.verdict.map(|_| played.decision),
            })
        };
        self.matches().map(row).collect()
    }

    /// Each line of each Swiss table, with its variant and its rank.
    fn placings(&self) -> impl Iterator<Item = (&'a str, u32, &'a Placing)> {
        self.courses()
            .iter()
            .flat_map(|course| (1..).zip(&course.table).map(|(rank, placing)| (course.variant.as_str(), rank, placing)))
    }

    pub(super) fn swiss_csv(&self) -> Result<File> {
        let mut rows = Rows::headed("variant,rank,agent,points,buchholz,sonneborn_berger,score,byes")?;
        for (variant, rank, placing) in self.placings() {
            let figures = [placing.points, placing.buchholz, placing.sonneborn_berger];
            rows.add((
                name_cell(variant),
                rank,
                name_cell(self.name(placing.player)),
                figures,
                fixed(placing.score, 6),
                placing.byes,
            ))?;
        }
        rows.named("swiss.csv")
    }

    pub(super) fn swiss_json(&self) -> Value {
        let row = |(variant, rank, placing): (&str, u32, &Placing)| {
            json!({
                "variant": variant, "rank": rank, "agent": self.name(placing.player), "points": placing.points,
                "buchholz": placing.buchholz, "sonneborn_berger": placing.sonneborn_berger, "score": placing.score,
                "byes": placing.byes,
            })
        };
        self.placings().map(row).collect()
    }
}
