//! The rules once more, square by square and as plainly as they can be put. It shares only the switches with the
//! engine. The tests check the engine against it, and the solver checks its proofs with it.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::iproduct;

use super::board::{Grid, LongDiagonal};
use super::rules::{self, EndgameRule, Goal, Landing, Material, MidChain, Preference, Removal, Switches};
use crate::support::text::Named;

/// The row from the top, then the column, so that squares sort by their numbers.
pub type Square = (i32, i32);
/// The rows and columns of one step.
type Heading = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub white: bool,
    pub king: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    pub pieces: BTreeMap<Square, Piece>,
    pub white_to_move: bool,
    pub marks: BTreeSet<Square>,
    /// For Black and for White, the king that last moved quietly, and how many times running.
    pub runs: [Option<(Square, u32)>; 2],
}

/// A move, without its path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub after: Board,
    pub ends: Option<(Square, Square)>,
    huffed: Option<(Square, Piece)>,
    pub took: bool,
    pub took_a_man: bool,
    pub by_king: bool,
}

#[derive(Clone)]
struct Path {
    from: Square,
    at: Square,
    king: bool,
    victims: Vec<Square>,
    heading: Heading,
}

impl Board {
    pub fn side(&self, white: bool) -> impl Iterator<Item = (Square, Piece)> {
        self.pieces.iter().filter(move |(_, piece)| piece.white == white).map(|(&at, &piece)| (at, piece))
    }
}

pub struct Referee<'a> {
    pub rules: &'a Switches,
    width: i32,
    height: i32,
    /// For men and then kings, the headings of their steps and then of their captures.
    headings: [[Vec<Heading>; 2]; 2],
    /// The pieces that Black and White start with, which is all that the pool can bring them back to.
    full_strength: [usize; 2],
    /// Jumps left before it gives up on a position.
    pub patience: Cell<u32>,
}

fn headings(rules: &Switches, king: bool, capturing: bool) -> Vec<Heading> {
    fn names<T: Named>(list: &Option<Vec<T>>) -> Vec<&'static str> {
        list.iter().flatten().map(|way| way.name()).collect()
    }
    let mut names = match (king, capturing) {
        (false, false) => names::<rules::Step>(&rules.men.steps),
        (false, true) => names(&rules.men.captures),
        (true, false) => names(&rules.kings.steps),
        (true, true) => names(&rules.kings.captures),
    };
    let uses_every_square = rules.board.grid == Grid::Orthogonal;
    if names.is_empty() {
        names.push(if uses_every_square { "straight" } else { "diagonal" });
    }
    if capturing && rules.capture.orthogonal && !names.contains(&"straight") {
        names.push("straight");
    }
    let far = if uses_every_square { 1 } else { 2 };
    let headings = |name| match name {
        "diagonal" => vec![(1, 1), (1, -1), (-1, 1), (-1, -1)],
        "forward" => vec![(far, 0), (-far, 0)],
        "sideways" => vec![(0, far), (0, -far)],
        _ => vec![(0, far), (0, -far), (far, 0), (-far, 0)],
    };
    names.into_iter().flat_map(headings).collect()
}

impl<'a> Referee<'a> {
    /// `start` is the start of a whole game.
    pub fn new(rules: &'a Switches, start: &Board) -> Self {
        let [width, height] = rules.board.size.map(|side| side as i32);
        let headings = [false, true].map(|king| [false, true].map(|capturing| headings(rules, king, capturing)));
        let full_strength = [false, true].map(|white| start.side(white).count());
        Self { rules, width, height, headings, full_strength, patience: Cell::new(u32::MAX) }
    }

    fn playable(&self, (row, column): Square) -> bool {
        let board = &self.rules.board;
        let from_corner = if board.long_diagonal == LongDiagonal::Right { self.width - 1 - column } else { column };
        (0..self.height).contains(&row)
            && (0..self.width).contains(&column)
            && (board.grid == Grid::Orthogonal || (from_corner + self.height - 1 - row) % 2 == 0)
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> {
        iproduct!(0..self.height, 0..self.width).filter(|&at| self.playable(at))
    }

    pub fn far_row(&self, white: bool) -> i32 {
        if white { 0 } else { self.height - 1 }
    }

    fn headings(&self, white: bool, king: bool, may_go_back: bool, capturing: bool) -> impl Iterator<Item = Heading> {
        let all = self.headings[usize::from(king)][usize::from(capturing)].iter().copied();
        all.filter(move |&(rows, _)| king || may_go_back || if white { rows <= 0 } else { rows >= 0 })
    }

    fn has_enough(&self, board: &Board, white: bool) -> bool {
        board.side(white).count() >= self.rules.win.min_pieces as usize
    }

    fn line(&self, from: Square, heading: Heading) -> impl Iterator<Item = Square> {
        (1..).map(move |n| (from.0 + n * heading.0, from.1 + n * heading.1)).take_while(|&at| self.playable(at))
    }

    /// Every way to finish `path` with one jump or more.
    fn continuations(&self, board: &Board, path: &Path) -> Vec<Path> {
        let (rules, white) = (self.rules, board.white_to_move);
        let is_gone = |at: &Square| rules.capture.removal == Removal::Immediate && path.victims.contains(at);
        let free = |at: &Square| *at == path.from || !board.pieces.contains_key(at) || is_gone(at);
        let (flies, landing, mid_chain) =
            (path.king && rules.kings.flying, rules.kings.landing, rules.crowning.mid_chain);
        let mut finished = Vec::new();
        let may_go_back = rules.men.capture_backward && (rules.men.first_jump_backward || !path.victims.is_empty());
        for heading in self.headings(white, path.king, may_go_back, true) {
            let sight = if flies { usize::MAX } else { 1 };
            let Some(over) = self.line(path.at, heading).take(sight).find(|at| !free(at)) else { continue };
            let victim = board.pieces[&over];
            if victim.white == white
                || path.victims.contains(&over)
                || (victim.king && !path.king && !rules.men.capture_kings)
                || (!rules.capture.reverse && heading == (-path.heading.0, -path.heading.1))
                || self.patience.replace(self.patience.get().saturating_sub(1)) == 0
            {
                continue;
            }
            let reach = if flies && landing != Landing::Adjacent { usize::MAX } else { 1 };
            // Each landing, with whether the chain can go on from it.
            let (mut onward, mut stops) = (Vec::new(), Vec::new());
            for at in self.line(over, heading).take_while(free).take(reach) {
                let arrives = !path.king && at.0 == self.far_row(white);
                let king = path.king || (arrives && mid_chain != MidChain::Pass);
                let next = Path { from: path.from, at, king, victims: [&path.victims[..], &[over]].concat(), heading };
                let more =
                    if arrives && mid_chain == MidChain::Stop { Vec::new() } else { self.continuations(board, &next) };
                stops.push((next, !more.is_empty()));
                onward.extend(more);
            }
            let halts = landing == Landing::AdjacentLast || (landing == Landing::AdjacentAfterKing && victim.king);
            if halts && (!rules.capture.must_continue || onward.is_empty()) {
                stops.truncate(1);
            } else if landing != Landing::Any && !onward.is_empty() {
                stops.retain(|&(_, goes_on)| goes_on);
            }
            stops.retain(|&(_, goes_on)| !rules.capture.must_continue || !goes_on);
            finished.extend(onward.into_iter().chain(stops.into_iter().map(|(stop, _)| stop)));
        }
        finished
    }

    fn preferred(&self, board: &Board, mut captures: Vec<Path>) -> Vec<Path> {
        let longest = captures.iter().map(|path| path.victims.len()).max();
        captures.retain(|path| !self.rules.capture.maximum || Some(path.victims.len()) == longest);
        for preference in &self.rules.capture.prefer {
            let merit = |path: &Path| -> Vec<i64> {
                let kings = path.victims.iter().map(|at| i64::from(board.pieces[at].king));
                match preference {
                    Preference::WithKing => vec![board.pieces[&path.from].king.into()],
                    Preference::MostKings => vec![kings.sum()],
                    Preference::MostValue => vec![kings.map(|king| 1000 + 999 * king).sum()],
                    Preference::EarliestKing => {
                        (0..).zip(kings).filter(|&(_, king)| king == 1).map(|(place, _)| -place).collect()
                    }
                }
            };
            let best = captures.iter().map(merit).max();
            captures.retain(|path| Some(merit(path)) == best);
        }
        captures
    }

    fn quiet_moves(&self, board: &Board, start: &Path) -> Vec<Path> {
        let run = board.runs[usize::from(board.white_to_move)];
        if run.is_some_and(|(at, length)| at == start.from && length >= self.rules.kings.max_run) {
            return Vec::new();
        }
        let reach = if start.king && self.rules.kings.flying { usize::MAX } else { 1 };
        let passes = |at: &Square| {
            let own_man = Piece { white: board.white_to_move, king: false };
            self.rules.men.line_moves && !start.king && board.pieces.get(at) == Some(&own_man)
        };
        let along = |heading| {
            let beyond_the_line = self.line(start.from, heading).skip_while(passes);
            beyond_the_line.take_while(|at| !board.pieces.contains_key(at)).take(reach)
        };
        self.headings(board.white_to_move, start.king, false, false)
            .flat_map(along)
            .map(|at| Path { at, ..start.clone() })
            .collect()
    }

    /// The moves of a board on which any huff has been made.
    fn plain_steps(&self, board: &Board, huffed: Option<(Square, Piece)>) -> Vec<Step> {
        let own = board.pieces.iter().filter(|(_, piece)| piece.white == board.white_to_move);
        let starts: Vec<Path> = own
            .map(|(&at, piece)| Path { from: at, at, king: piece.king, victims: Vec::new(), heading: (0, 0) })
            .collect();
        let quiet: Vec<Path> = starts.iter().flat_map(|start| self.quiet_moves(board, start)).collect();
        let captures: Vec<Path> = starts.iter().flat_map(|start| self.continuations(board, start)).collect();
        let mut legal = self.preferred(board, captures.clone());
        let offenders: BTreeSet<Square> = legal.iter().map(|path| path.from).collect();
        if legal.is_empty() || !self.rules.capture.compulsory {
            legal.extend_from_slice(&quiet);
        }
        let mut steps: Vec<Step> = legal.iter().flat_map(|path| self.made(board, path, huffed)).collect();
        if self.rules.capture.huffing && !captures.is_empty() {
            let allowed = steps.clone();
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
    fn made(&self, board: &Board, path: &Path, huffed: Option<(Square, Piece)>) -> Vec<Step> {
        let white = board.white_to_move;
        let mut after = Board { white_to_move: !white, marks: BTreeSet::new(), ..board.clone() };
        let by_king = after.pieces.remove(&path.from).is_some_and(|piece| piece.king);
        for at in &path.victims {
            after.pieces.remove(at);
        }
        let king = path.king || path.at.0 == self.far_row(white);
        after.pieces.insert(path.at, Piece { white, king });
        let run = board.runs[usize::from(white)].filter(|&(at, _)| at == path.from).map_or(0, |(_, length)| length);
        after.runs[usize::from(white)] =
            (by_king && path.victims.is_empty() && self.rules.kings.max_run > 0).then_some((path.at, run + 1));
        let step = Step {
            ends: Some((path.from, path.at)),
            huffed,
            took: huffed.is_some() || !path.victims.is_empty(),
            took_a_man: huffed.is_some_and(|(_, piece)| !piece.king)
                || path.victims.iter().any(|at| !board.pieces[at].king),
            by_king,
            after,
        };
        let with_some_in_the_pool = self.rules.win.min_pieces as usize..self.full_strength[usize::from(!white)];
        let mut returns = Vec::new();
        if self.rules.crowning.pool
            && king
            && !by_king
            && with_some_in_the_pool.contains(&step.after.side(!white).count())
        {
            for at in self.squares().filter(|at| at.0 == self.far_row(white) && !step.after.pieces.contains_key(at)) {
                let mut returned = step.clone();
                returned.after.pieces.insert(at, Piece { white: !white, king: false });
                returns.push(returned);
            }
        }
        let mut steps = if returns.is_empty() { vec![step] } else { returns };
        for Step { after, .. } in &mut steps {
            for side in [false, true] {
                let has_men = || after.pieces.values().any(|&piece| piece == Piece { white: side, king: false });
                after.runs[usize::from(side)]
                    .take_if(|(at, _)| !has_men() || after.pieces.get(at) != Some(&Piece { white: side, king: true }));
            }
        }
        steps
    }

    /// Every legal move. One that can be made by two paths comes twice.
    pub fn steps(&self, board: &Board) -> Vec<Step> {
        let is_won = self.rules.win.goal == Goal::FirstKing && board.pieces.values().any(|piece| piece.king);
        if is_won || !self.has_enough(board, board.white_to_move) {
            return Vec::new();
        }
        let mut steps = self.plain_steps(board, None);
        for &at in &board.marks {
            let mut huffed = Board { marks: BTreeSet::new(), ..board.clone() };
            let Some(piece) = huffed.pieces.remove(&at) else { continue };
            if self.has_enough(&huffed, !board.white_to_move) {
                steps.extend(self.plain_steps(&huffed, Some((at, piece))));
            } else {
                huffed.white_to_move ^= true;
                steps.push(Step {
                    after: huffed,
                    ends: None,
                    huffed: Some((at, piece)),
                    took: true,
                    took_a_man: !piece.king,
                    by_king: false,
                });
            }
        }
        if self.rules.capture.must_huff && steps.iter().any(|step| step.huffed.is_some()) {
            steps.retain(|step| step.huffed.is_some());
        }
        steps
    }

    /// Whether White has won, if anyone has, and the termination, on a board that has no move.
    pub fn ending(&self, board: &Board) -> (Option<bool>, &'static str) {
        let (rules, has_pieces) = (self.rules, self.has_enough(board, board.white_to_move));
        // The side that moved last comes first, for a board that was set up with a king of each colour.
        let mut sides = [!board.white_to_move, board.white_to_move].into_iter();
        let crowned = sides.find(|&white| board.side(white).any(|(_, piece)| piece.king));
        if rules.win.goal == Goal::FirstKing && crowned.is_some() {
            return (crowned, "first-king");
        }
        if has_pieces && rules.draw.blocked {
            return (None, "stalemate");
        }
        let white_wins = board.white_to_move == (rules.win.goal == Goal::Giveaway);
        (Some(white_wins), if has_pieces { "blocked" } else { "captured" })
    }

    /// Whether White wins, if anyone does, when a draw rule ends the game on `board`.
    pub fn winner_on_material(&self, board: &Board) -> Option<bool> {
        let lead = self.rules.draw.material_lead;
        let worth = |white: bool| -> u32 { board.side(white).map(|(_, piece)| if piece.king { 2 } else { 1 }).sum() };
        let leader = [true, false].into_iter().find(|&white| lead > 0 && worth(white) >= worth(!white) + lead)?;
        Some(leader != (self.rules.win.goal == Goal::Giveaway))
    }

    fn is_on_a_long_diagonal(&self, at: Square) -> bool {
        let mut corners = iproduct!([0, self.height - 1], [0, self.width - 1]).filter(|&corner| self.playable(corner));
        self.rules.board.grid == Grid::Diagonal
            && corners.any(|corner| corner.0.abs_diff(at.0) == corner.1.abs_diff(at.1))
    }

    /// Whether `board` is the kind of ending that `rule` counts the moves of.
    pub fn fits(&self, rule: &EndgameRule, board: &Board) -> bool {
        let counts = |white: bool| {
            (board.side(white).count() as u32, board.side(white).filter(|(_, piece)| piece.king).count() as u32)
        };
        let is_within = |(pieces, kings): (u32, u32)| {
            pieces >= rule.min_pieces && rule.pieces.is_none_or(|most| pieces <= most) && kings >= rule.min_kings
        };
        let holds_the_diagonal = |white: bool| {
            board.pieces.iter().all(|(&at, piece)| self.is_on_a_long_diagonal(at) == (piece.white == white))
        };
        let is_alone = |white: bool| {
            counts(white) == (1, 1) && is_within(counts(!white)) && (!rule.long_diagonal || holds_the_diagonal(white))
        };
        let (white, black) = (counts(true), counts(false));
        let (both_have_kings, all) = (white.1 > 0 && black.1 > 0, (white.0 + black.0, white.1 + black.1));
        match rule.material {
            Material::LoneKing => both_have_kings && (is_alone(true) || is_alone(false)),
            Material::BothKings => both_have_kings && is_within(all),
            Material::Any => is_within(all),
        }
    }

    /// Whether the count of `rule` may start on a board that fits it.
    pub fn may_start(&self, rule: &EndgameRule, board: &Board) -> bool {
        let holds = |white: bool| {
            board.side(!white).count() <= 1
                && board.side(white).any(|(at, piece)| piece.king && self.is_on_a_long_diagonal(at))
        };
        !rule.starts_on_diagonal || holds(true) || holds(false)
    }
}
