//! Small positions that show how the pieces move under any rules.

use super::Diagram;
use crate::game::board::{DIRECTIONS, Grid, LongDiagonal, Position, Side, Square, Wide, Word};
use crate::game::engine::{Engine, MoveList};
use crate::game::rules::{Goal, Line, Rules, Step, Switches};

type Vector = (i32, i32);

pub struct Examples<'a>(pub &'a Switches);

/// The same moves on a small square board, with one white piece to make them.
struct Scene {
    rules: Rules,
    /// Its column and row.
    at: Vector,
    is_king: bool,
}

impl Scene {
    /// The piece stands in `row` from the top, as near to the middle as it can.
    fn new(switches: &Switches, side: i32, row: i32, is_king: bool) -> Option<Self> {
        let mut small = switches.clone();
        let board = &mut small.board;
        (board.size, board.start, board.rows, board.empty_back_rows) = ([side as u32; 2], None, Some(1), 0);
        (board.long_diagonal, small.win.goal, small.win.min_pieces) = (LongDiagonal::Left, Goal::LastMove, 1);
        let rules = Rules::new(small, None).ok()?;
        let column =
            (side / 2..).find(|&column| rules.geometry().square_at(column, row).is_some() || column >= side)?;
        Some(Self { rules, at: (column, row), is_king })
    }

    fn square(&self, (columns, rows): Vector, steps: i32) -> Option<Square> {
        self.rules.geometry().square_at(self.at.0 + steps * columns, self.at.1 + steps * rows)
    }

    /// The piece, with these men of its own and of the enemy's.
    fn position(&self, friends: &[Option<Square>], enemies: &[Option<Square>]) -> Position<Wide> {
        let (piece, of) = (Wide::of(self.square((0, 0), 0)), |squares: &[Option<Square>]| {
            Wide::of(squares.iter().flatten().copied())
        });
        Position::new(piece | of(friends), of(enemies), if self.is_king { piece } else { Wide::EMPTY }, Side::White)
    }

    /// The directions that pass `test`, forward ones first.
    fn vectors(&self, test: impl Fn(Vector) -> bool) -> Vec<Vector> {
        let mut vectors: Vec<Vector> =
            (0..DIRECTIONS).map(|way| self.rules.geometry().vector(way)).filter(|&vector| test(vector)).collect();
        vectors.sort_by_key(|&(columns, rows)| (rows.signum(), -columns));
        vectors
    }
}

impl Examples<'_> {
    /// Whether these lines have long steps, which need a larger board.
    fn are_long(&self, lines: &[Line]) -> bool {
        self.0.board.grid == Grid::Diagonal && lines.contains(&Line::Straight)
    }

    /// Every quiet move of a piece in the open.
    pub fn steps(&self, is_king: bool) -> Option<Diagram> {
        let side = if is_king && self.0.kings.flying { 7 } else { 5 };
        // A man stands back, so that no step of it crowns.
        let scene = Scene::new(self.0, side, if is_king { side / 2 } else { 3 }, is_king)?;
        Some(Diagram::of_moves(&scene.rules, scene.position(&[], &[])))
    }

    /// An enemy man on each line of capture. The engine is asked about each on its own.
    pub fn jumps(&self, is_king: bool) -> Option<Diagram> {
        let directions = self.0.directions();
        let lines = if is_king { directions.king_captures } else { directions.men_captures };
        let flies = is_king && self.0.kings.flying;
        let side = if flies || self.are_long(&lines) { 9 } else { 7 };
        let scene = Scene::new(self.0, side, side / 2, is_king)?;
        let distance = |vector: Vector| if flies && scene.square(vector, 4).is_some() { 2 } else { 1 };
        let vectors = scene.vectors(|vector| lines.contains(&Line::of(vector)));
        let victims: Vec<Option<Square>> =
            vectors.into_iter().map(|vector| scene.square(vector, distance(vector))).collect();
        let (engine, mut diagram) =
            (Engine::new(&scene.rules), Diagram::still(&scene.rules, scene.position(&[], &victims)));
        for victim in victims {
            diagram.add_moves(&engine, &scene.position(&[], &[victim]), |mv| mv.taken.any());
        }
        (diagram.crowned, diagram.returned) = (Wide::EMPTY, Wide::EMPTY);
        Some(diagram)
    }

    /// A man that can take one piece or two.
    /// With it comes whether both are lawful.
    pub fn choice(&self) -> Option<(Diagram, bool)> {
        let lines = self.0.directions().men_captures;
        let side = if self.are_long(&lines) && lines.len() == 1 { 11 } else { 9 };
        let scene = Scene::new(self.0, side, if side == 9 { 6 } else { 9 }, false)?;
        let vectors = scene.vectors(|vector| vector.1 <= 0 && lines.contains(&Line::of(vector)));
        let long = *vectors.iter().find(|&&vector| scene.square(vector, 4).is_some())?;
        let short =
            *vectors.iter().rfind(|&&vector| vector != long && vector.0 <= 0 && scene.square(vector, 2).is_some())?;
        let position = scene.position(&[], &[scene.square(long, 1), scene.square(long, 3), scene.square(short, 1)]);
        let mut diagram = Diagram::still(&scene.rules, position);
        let (engine, mut moves) = (Engine::new(&scene.rules), MoveList::default());
        diagram.add_moves(&engine, &position, |mv| mv.taken.any());
        engine.generate(&position, &mut moves);
        Some((diagram, moves.iter().any(|mv| mv.taken.count() == 1 && mv.marks.is_empty())))
    }

    /// The last man of a line of three.
    pub fn line_move(&self) -> Option<Diagram> {
        let (scene, steps) = (Scene::new(self.0, 9, 8, false)?, self.0.directions().men_steps);
        let ahead = *scene.vectors(|vector| vector.1 < 0 && steps.contains(&Step::of(vector))).first()?;
        let position = scene.position(&[scene.square(ahead, 1), scene.square(ahead, 2)], &[]);
        let mut diagram = Diagram::still(&scene.rules, position);
        diagram.add_moves(&Engine::new(&scene.rules), &position, |mv| Some(mv.from) == scene.square(ahead, 0));
        Some(diagram)
    }

    /// A man that can step onto the far row.
    pub fn crowning(&self) -> Option<Diagram> {
        let from_row = |row| {
            let scene = Scene::new(self.0, 5, row, false)?;
            let (engine, position) =
                (Engine::new(&scene.rules), scene.position(&[], &[scene.rules.geometry().square_at(0, 2)]));
            let mut diagram = Diagram::still(&scene.rules, position);
            diagram.add_moves(&engine, &position, |mv| engine.crowns(&position, mv));
            (!diagram.routes.is_empty()).then_some(diagram)
        };
        from_row(1).or_else(|| from_row(2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;
    use crate::game::config::builtin::VARIANTS;

    fn moves(id: &str, example: impl Fn(Examples) -> Option<Diagram>) -> usize {
        example(Examples(&Variant::built_in(id).unwrap().rules)).unwrap_or_else(|| panic!("{id}")).routes.len()
    }

    #[test]
    fn the_pictures_follow_the_rules() {
        let ids = ["international", "english", "stockholm", "frisian", "turkish", "dameo", "gothic", "giant-huffing"];
        assert_eq!(ids.map(|id| moves(id, |examples| examples.steps(false))), [2, 2, 2, 2, 3, 3, 2, 2]);
        assert_eq!(ids.map(|id| moves(id, |examples| examples.jumps(false))), [4, 2, 2, 8, 3, 4, 5, 2]);
        assert_eq!(ids.map(|id| moves(id, |examples| Some(examples.choice()?.0))), [1, 2, 1, 1, 1, 1, 2, 2]);
        assert_eq!(moves("old-french", |examples| Some(examples.choice()?.0)), 3);
        let is_free = |id| Examples(&Variant::built_in(id).unwrap().rules).choice().unwrap().1;
        assert_eq!(["international", "english", "frisian", "giant-huffing"].map(is_free), [false, true, false, true]);
        assert_eq!(
            ["international", "thai", "english"].map(|id| moves(id, |examples| examples.jumps(true))),
            [8, 4, 4]
        );
        for id in VARIANTS.ids() {
            assert!(
                moves(id, |examples| examples.crowning()) > 0 && moves(id, |examples| Some(examples.choice()?.0)) > 0,
                "{id}"
            );
        }
    }
}
