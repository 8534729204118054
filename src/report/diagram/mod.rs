//! Still pictures of a position and its moves, in the shapes and styles of `board.js`. The moves in
//! them always come from the engine.

mod lessons;
mod questions;

pub use lessons::Lessons;
pub use questions::picture;

use std::fmt::Write;

use crate::game::board::{Geometry, Grid, Position, Side, Square, Wide, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::rules::Rules;

const SIDE: i32 = 40;
const CROWN: &str = "M-8 5.5 L-9.5 -4.5 L-4 -0.5 L0 -7.5 L4 -0.5 L9.5 -4.5 L8 5.5 Z";

pub struct Diagram {
    geometry: Geometry,
    position: Position<Wide>,
    routes: Vec<Vec<Square>>,
    taken: Wide,
    /// Where a man would become a king.
    crowned: Wide,
    /// Where a man may come back from the pool.
    returned: Wide,
    is_numbered: bool,
}

impl Diagram {
    pub fn start(rules: &Rules) -> Self {
        Self::still(rules, rules.start())
    }

    pub fn still(rules: &Rules, position: Position<Wide>) -> Self {
        let (geometry, none) = (rules.geometry().clone(), Wide::EMPTY);
        Self { geometry, position, routes: Vec::new(), taken: none, crowned: none, returned: none, is_numbered: false }
    }

    /// With every legal move of `position` that invites no huff.
    pub fn of_moves(rules: &Rules, position: Position<Wide>) -> Self {
        let mut diagram = Self::still(rules, position);
        diagram.add_moves(&Engine::new(rules), &position, |_| true);
        diagram
    }

    /// Adds those legal moves of `position` that invite no huff and are `wanted`.
    fn add_moves(&mut self, engine: &Engine<Wide>, position: &Position<Wide>, wanted: impl Fn(&Move<Wide>) -> bool) {
        let mut moves = MoveList::default();
        engine.generate(position, &mut moves);
        for mv in moves.iter().filter(|mv| mv.marks.is_empty() && !mv.is_huff_alone() && wanted(mv)) {
            self.routes.push(engine.route(position, mv));
            self.taken |= mv.victims();
            self.crowned |= Wide::of(engine.crowns(position, mv).then_some(mv.to));
            self.returned |= Wide::of(mv.returned);
        }
    }

    pub fn numbered(self) -> Self {
        Self { is_numbered: true, ..self }
    }

    fn centre(&self, square: Square) -> (i32, i32) {
        let (column, row) = self.geometry.cell(square);
        (SIDE * column + SIDE / 2, SIDE * row + SIDE / 2)
    }

    /// It holds nothing that a user wrote, and needs `board.css`.
    pub fn svg(&self) -> String {
        let (geometry, mut layers) = (&self.geometry, [const { String::new() }; 3]);
        let [fields, routes, pieces] = &mut layers;
        // Writing to a string cannot fail.
        let put = |layer: &mut String, square: Square, shapes: &str| {
            let (x, y) = self.centre(square);
            let _ = write!(layer, "<g transform=\"translate({x} {y})\">{shapes}</g>");
        };
        for &square in geometry.squares() {
            let (column, row) = geometry.cell(square);
            let shade = if geometry.grid == Grid::Orthogonal && (column + row) % 2 == 0 { " pale" } else { "" };
            put(
                fields,
                square,
                &format!("<rect class=\"field{shade}\" x=\"-20\" y=\"-20\" width=\"40\" height=\"40\"/>"),
            );
            let shapes = self.shapes_on(square);
            if !shapes.is_empty() {
                put(pieces, square, &shapes);
            }
        }
        for route in &self.routes {
            let points: Vec<String> =
                route.iter().map(|&square| self.centre(square)).map(|(x, y)| format!("{x},{y}")).collect();
            *routes += &format!("<polyline class=\"route\" points=\"{}\"/>", points.join(" "));
        }
        let (width, height) = (SIDE * geometry.width, SIDE * geometry.height);
        format!(
            "<svg class=\"board\" viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\">{}</svg>",
            self.words(),
            layers.concat()
        )
    }

    fn shapes_on(&self, square: Square) -> String {
        let mut shapes = match self.position.piece_at(square) {
            Some((side, is_king)) => piece(side, is_king, ""),
            None if self.crowned.has(square) => piece(self.position.turn, true, " ghost"),
            None if self.routes.iter().any(|route| route.last() == Some(&square)) => {
                "<circle class=\"route-end\" r=\"7\"/>".into()
            }
            None => String::new(),
        };
        let marks = [
            (self.taken, "<path class=\"taken-mark\" d=\"M-8 -8 L8 8 M8 -8 L-8 8\"/>"),
            (self.position.marks, "<circle class=\"huffable-mark\" r=\"17.5\"/>"),
            (
                self.returned,
                "<circle class=\"badge\" cx=\"10\" cy=\"10\" r=\"8.5\"/><path class=\"returned-mark\" d=\"M5 10 H15 M10 5 V15\"/>",
            ),
        ];
        shapes.extend(marks.into_iter().filter(|(squares, _)| squares.has(square)).map(|(_, mark)| mark));
        if self.is_numbered {
            let class = if self.position.pieces(Side::Black).has(square) { "number on-black" } else { "number" };
            shapes += &format!("<text class=\"{class}\" x=\"-19\" y=\"-9\">{}</text>", self.geometry.number(square));
        }
        shapes
    }

    fn words(&self) -> String {
        let [white, black] = Side::BOTH.map(|side| self.position.pieces(side).count());
        let moves =
            if self.routes.is_empty() { String::new() } else { format!(", and {} legal moves", self.routes.len()) };
        format!(
            "A board {} by {}, with {white} white and {black} black pieces{moves}",
            self.geometry.width, self.geometry.height
        )
    }
}

fn piece(side: Side, is_king: bool, class: &str) -> String {
    let top = if is_king {
        format!("<path class=\"crown\" d=\"{CROWN}\"/>")
    } else {
        "<circle class=\"groove\" r=\"9.5\"/>".into()
    };
    format!(
        "<g class=\"{side}{class}\"><circle class=\"shadow\" cy=\"2\" r=\"15\"/><circle class=\"disc\" r=\"15\"/>{top}</g>"
    )
}
