//! The rules once more, square by square and with no thought for speed, to check the engine against.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};

use super::random_rules::Rules;

/// The row from the top, then the column, so that squares sort by their numbers.
pub type Square = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub white: bool,
    pub king: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    pub pieces: BTreeMap<Square, Piece>,
    pub white_to_move: bool,
    marks: BTreeSet<Square>,
    /// For Black and for White, the king that last moved quietly, and how many times running.
    runs: [Option<(Square, u32)>; 2],
}

/// A move, without its path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub after: Board,
    ends: Option<(Square, Square)>,
    huffed: Option<Square>,
    pub took: bool,
    pub by_king: bool,
}

#[derive(Clone)]
struct Path {
    from: Square,
    at: Square,
    king: bool,
    victims: Vec<Square>,
    heading: (i32, i32),
}

pub struct Referee<'a> {
    pub rules: &'a Rules,
    /// Jumps left before it gives up on a position.
    pub patience: Cell<u32>,
}

impl Referee<'_> {
    fn playable(&self, (row, column): Square) -> bool {
        let r = self.rules;
        let from_corner = if r.mirrored { r.width - 1 - column } else { column };
        (0..r.height).contains(&row)
            && (0..r.width).contains(&column)
            && (r.orthogonal_grid || (from_corner + r.height - 1 - row) % 2 == 0)
    }

    pub fn squares(&self) -> Vec<Square> {
        iproduct!(0..self.rules.height, 0..self.rules.width).filter(|&at| self.playable(at)).collect()
    }

    pub fn far_row(&self, white: bool) -> i32 {
        if white { 0 } else { self.rules.height - 1 }
    }

    pub fn start(&self) -> Board {
        let piece = |at: Square| {
            let white =
                [true, false].into_iter().find(|&white| (at.0 - self.far_row(!white)).abs() < self.rules.rows)?;
            Some((at, Piece { white, king: false }))
        };
        Board {
            pieces: self.squares().into_iter().filter_map(piece).collect(),
            white_to_move: !self.rules.black_first,
            ..Board::default()
        }
    }

    pub fn fen(&self, board: &Board) -> String {
        let squares = self.squares();
        let number = |at: &Square| (squares.binary_search(at).unwrap() + 1).to_string();
        let side = |white: bool| {
            let own = board.pieces.iter().filter(|(_, piece)| piece.white == white);
            own.map(|(at, piece)| if piece.king { format!("K{}", number(at)) } else { number(at) }).join(",")
        };
        let marks = board.marks.iter().map(number).join(",");
        format!(
            "{}:W{}:B{}{}{marks}",
            if board.white_to_move { "W" } else { "B" },
            side(true),
            side(false),
            if marks.is_empty() { "" } else { ":X" }
        )
    }

    fn headings(&self, white: bool, king: bool, may_go_back: bool, capturing: bool) -> Vec<(i32, i32)> {
        let (rules, directions) = (self.rules, &self.rules.directions);
        let mut names = match (king, capturing) {
            (false, false) => directions.men_steps.clone(),
            (false, true) => directions.men_captures.clone(),
            (true, false) => directions.king_steps.clone(),
            (true, true) => directions.king_captures.clone(),
        };
        if names.is_empty() {
            names.push(if rules.orthogonal_grid { "straight" } else { "diagonal" });
        }
        if capturing && rules.orthogonal_captures && !names.contains(&"straight") {
            names.push("straight");
        }
        let far = if rules.orthogonal_grid { 1 } else { 2 };
        let headings = |name| match name {
            "diagonal" => vec![(1, 1), (1, -1), (-1, 1), (-1, -1)],
            "forward" => vec![(far, 0), (-far, 0)],
            "sideways" => vec![(0, far), (0, -far)],
            _ => vec![(0, far), (0, -far), (far, 0), (-far, 0)],
        };
        let all = names.into_iter().flat_map(headings);
        all.filter(|&(rows, _)| king || may_go_back || if white { rows <= 0 } else { rows >= 0 }).collect()
    }

    fn has_enough(&self, board: &Board, white: bool) -> bool {
        board.pieces.values().filter(|piece| piece.white == white).count() >= self.rules.min_pieces
    }

    fn line(&self, from: Square, heading: (i32, i32)) -> Vec<Square> {
        (1..).map(|n| (from.0 + n * heading.0, from.1 + n * heading.1)).take_while(|&at| self.playable(at)).collect()
    }

    /// Every way to finish `path` with one jump or more.
    fn continuations(&self, board: &Board, path: &Path) -> Vec<Path> {
        let (rules, white) = (self.rules, board.white_to_move);
        let free = |at: &Square| {
            *at == path.from || !board.pieces.contains_key(at) || (rules.immediate && path.victims.contains(at))
        };
        let flies = path.king && rules.flying;
        let mut finished = Vec::new();
        let may_go_back = rules.backward && !(path.victims.is_empty() && rules.directions.first_jump_not_backward);
        for heading in self.headings(white, path.king, may_go_back, true) {
            let line = self.line(path.at, heading);
            let Some(gap) = line.iter().position(|at| !free(at)).filter(|&gap| flies || gap == 0) else { continue };
            let victim = board.pieces[&line[gap]];
            if victim.white == white
                || path.victims.contains(&line[gap])
                || (victim.king && !path.king && !rules.men_take_kings)
                || (!rules.reverse && heading == (-path.heading.0, -path.heading.1))
                || self.patience.replace(self.patience.get().saturating_sub(1)) == 0
            {
                continue;
            }
            let reach = if flies && rules.landing != "adjacent" { usize::MAX } else { 1 };
            // Each landing, with whether the chain can go on from it.
            let (mut onward, mut stops) = (Vec::new(), Vec::new());
            for &at in line[gap + 1..].iter().take_while(|at| free(at)).take(reach) {
                let arrives = !path.king && at.0 == self.far_row(white);
                let king = path.king || (arrives && rules.mid_chain != "pass");
                let next =
                    Path { from: path.from, at, king, victims: [&path.victims[..], &[line[gap]]].concat(), heading };
                let more =
                    if arrives && rules.mid_chain == "stop" { Vec::new() } else { self.continuations(board, &next) };
                stops.push((next, !more.is_empty()));
                onward.extend(more);
            }
            let halts = rules.landing == "adjacent-last" || (rules.landing == "adjacent-after-king" && victim.king);
            if halts && (rules.may_stop || onward.is_empty()) {
                stops.truncate(1);
            } else if rules.landing != "any" && !onward.is_empty() {
                stops.retain(|&(_, goes_on)| goes_on);
            }
            stops.retain(|&(_, goes_on)| rules.may_stop || !goes_on);
            finished.extend(onward.into_iter().chain(stops.into_iter().map(|(stop, _)| stop)));
        }
        finished
    }

    fn preferred(&self, board: &Board, mut captures: Vec<Path>) -> Vec<Path> {
        for filter in self.rules.maximum.then_some(&"maximum").into_iter().chain(&self.rules.prefer) {
            let merit = |path: &Path| -> Vec<i64> {
                let kings: Vec<i64> = path.victims.iter().map(|at| board.pieces[at].king.into()).collect();
                match *filter {
                    "maximum" => vec![kings.len() as i64],
                    "with-king" => vec![board.pieces[&path.from].king.into()],
                    "most-kings" => vec![kings.iter().sum()],
                    "most-value" => vec![kings.iter().map(|king| 1000 + 999 * king).sum()],
                    _ => (0..).zip(kings).filter(|&(_, king)| king == 1).map(|(place, _)| -place).collect(),
                }
            };
            let best = captures.iter().map(merit).max();
            captures.retain(|path| Some(merit(path)) == best);
        }
        captures
    }

    fn quiet_moves(&self, board: &Board, start: &Path) -> Vec<Path> {
        let run = board.runs[usize::from(board.white_to_move)];
        if run.is_some_and(|(at, length)| at == start.from && length >= self.rules.max_run) {
            return Vec::new();
        }
        let reach = if start.king && self.rules.flying { usize::MAX } else { 1 };
        let passes = |at: &Square| {
            let own_man = Piece { white: board.white_to_move, king: false };
            self.rules.directions.line_moves && !start.king && board.pieces.get(at) == Some(&own_man)
        };
        let along = |heading| {
            let beyond_the_line = self.line(start.from, heading).into_iter().skip_while(passes);
            beyond_the_line.take_while(|at| !board.pieces.contains_key(at)).take(reach)
        };
        self.headings(board.white_to_move, start.king, false, false)
            .into_iter()
            .flat_map(along)
            .map(|at| Path { at, ..start.clone() })
            .collect()
    }

    /// The moves of a board on which any huff has been made.
    fn plain_steps(&self, board: &Board, huffed: Option<Square>) -> Vec<Step> {
        let own = board.pieces.iter().filter(|(_, piece)| piece.white == board.white_to_move);
        let starts: Vec<Path> = own
            .map(|(&at, piece)| Path { from: at, at, king: piece.king, victims: Vec::new(), heading: (0, 0) })
            .collect();
        let quiet: Vec<Path> = starts.iter().flat_map(|start| self.quiet_moves(board, start)).collect();
        let captures: Vec<Path> = starts.iter().flat_map(|start| self.continuations(board, start)).collect();
        let mut legal = self.preferred(board, captures.clone());
        let offenders: BTreeSet<Square> = legal.iter().map(|path| path.from).collect();
        if legal.is_empty() || !self.rules.compulsory {
            legal.extend(quiet.clone());
        }
        let mut steps: Vec<Step> = legal.iter().flat_map(|path| self.made(board, path, huffed)).collect();
        if self.rules.huffing {
            let allowed: BTreeSet<Step> = steps.iter().cloned().collect();
            for path in quiet.iter().chain(&captures) {
                for mut lapse in self.made(board, path, huffed).into_iter().filter(|step| !allowed.contains(step)) {
                    lapse.after.marks =
                        offenders.iter().map(|&at| if at == path.from { path.at } else { at }).collect();
                    steps.push(lapse);
                }
            }
        }
        steps
    }

    /// What `path` leads to: one step, or one for each square where a man may return.
    fn made(&self, board: &Board, path: &Path, huffed: Option<Square>) -> Vec<Step> {
        let white = board.white_to_move;
        let mut after = Board { white_to_move: !white, marks: BTreeSet::new(), ..board.clone() };
        let by_king = after.pieces.remove(&path.from).unwrap().king;
        after.pieces.retain(|at, _| !path.victims.contains(at));
        let king = path.king || path.at.0 == self.far_row(white);
        after.pieces.insert(path.at, Piece { white, king });
        let run = board.runs[usize::from(white)].filter(|&(at, _)| at == path.from).map_or(0, |(_, length)| length);
        after.runs[usize::from(white)] =
            (by_king && path.victims.is_empty() && self.rules.max_run > 0).then_some((path.at, run + 1));
        let step = Step {
            ends: Some((path.from, path.at)),
            huffed,
            took: huffed.is_some() || !path.victims.is_empty(),
            by_king,
            after,
        };
        let enemies = |board: &Board| board.pieces.values().filter(|piece| piece.white != white).count();
        let mut returns = Vec::new();
        if self.rules.pool
            && king
            && !by_king
            && (self.rules.min_pieces..enemies(&self.start())).contains(&enemies(&step.after))
        {
            for at in self
                .squares()
                .into_iter()
                .filter(|at| at.0 == self.far_row(white) && !step.after.pieces.contains_key(at))
            {
                let mut returned = step.clone();
                returned.after.pieces.insert(at, Piece { white: !white, king: false });
                returns.push(returned);
            }
        }
        let mut steps = if returns.is_empty() { vec![step] } else { returns };
        for Step { after, .. } in &mut steps {
            for side in [false, true] {
                let has_men = after.pieces.values().any(|&piece| piece == Piece { white: side, king: false });
                after.runs[usize::from(side)]
                    .take_if(|(at, _)| !has_men || after.pieces.get(at) != Some(&Piece { white: side, king: true }));
            }
        }
        steps
    }

    pub fn steps(&self, board: &Board) -> BTreeSet<Step> {
        let is_won = self.rules.goal == "first-king" && board.pieces.values().any(|piece| piece.king);
        if is_won || !self.has_enough(board, board.white_to_move) {
            return BTreeSet::new();
        }
        let mut steps = self.plain_steps(board, None);
        for &at in &board.marks {
            let mut huffed = Board { marks: BTreeSet::new(), ..board.clone() };
            huffed.pieces.remove(&at);
            if self.has_enough(&huffed, !board.white_to_move) {
                steps.extend(self.plain_steps(&huffed, Some(at)));
            } else {
                huffed.white_to_move ^= true;
                steps.push(Step { after: huffed, ends: None, huffed: Some(at), took: true, by_king: false });
            }
        }
        if self.rules.must_huff && steps.iter().any(|step| step.huffed.is_some()) {
            steps.retain(|step| step.huffed.is_some());
        }
        steps.into_iter().collect()
    }

    /// Whether White has won, if anyone has, and the termination, once `played` from `start` ends the game.
    pub fn outcome(&self, start: &Board, played: &[Step], has_moves: bool) -> Option<(Option<bool>, &'static str)> {
        let boards: Vec<&Board> = [start].into_iter().chain(played.iter().map(|step| &step.after)).collect();
        let (now, rules) = (boards[played.len()], self.rules);
        if rules.goal == "first-king" && now.pieces.values().any(|piece| piece.king) {
            return Some((Some(!now.white_to_move), "first-king"));
        }
        if !has_moves {
            let has_pieces = self.has_enough(now, now.white_to_move);
            if has_pieces && rules.blocked_draws {
                return Some((None, "stalemate"));
            }
            return Some((
                Some(now.white_to_move == (rules.goal == "giveaway")),
                if has_pieces { "blocked" } else { "captured" },
            ));
        }
        let same = |board: &&&Board| {
            (&board.pieces, &board.marks, board.white_to_move) == (&now.pieces, &now.marks, now.white_to_move)
        };
        let fits = |board: &Board, most: usize| {
            let kings = |white: bool| {
                board.pieces.values().filter(|piece| piece.white == white).map(|piece| piece.king).collect::<Vec<_>>()
            };
            [true, false]
                .into_iter()
                .any(|white| kings(white) == [true] && kings(!white).len() <= most && kings(!white).contains(&true))
        };
        let lasted = |moves: usize, holds: fn(&Step) -> bool| {
            moves > 0 && played.iter().rev().take_while(|step| holds(step)).count() >= 2 * moves
        };
        let draws = [
            ("repetition", rules.repetitions > 0 && boards.iter().filter(same).count() >= rules.repetitions),
            (
                "endgame",
                rules.endgames.iter().any(|&(most, moves)| {
                    boards.iter().rev().take_while(|board| fits(board, most)).count() > 2 * moves
                }),
            ),
            ("king-moves", lasted(rules.king_moves, |step| step.by_king && !step.took)),
            ("no-capture", lasted(rules.no_capture_moves, |step| !step.took)),
        ];
        let (name, _) = draws.into_iter().find(|&(_, applies)| applies)?;
        let worth = |white: bool| -> usize {
            now.pieces.values().filter(|piece| piece.white == white).map(|piece| if piece.king { 2 } else { 1 }).sum()
        };
        let leads = |&white: &bool| rules.material_lead > 0 && worth(white) >= worth(!white) + rules.material_lead;
        Some(match [true, false].into_iter().find(leads) {
            Some(white) => (Some(white != (rules.goal == "giveaway")), "material"),
            None => (None, name),
        })
    }
}
