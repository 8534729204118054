//! Still pictures of a position and its moves, in the shapes and styles of `board.js`. The moves in
//! them always come from the engine.

mod lessons;
mod questions;

pub use lessons::Examples;
pub use questions::picture;

use maud::{Markup, Render, html};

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

    /// The picture as an `svg` element, which needs `board.css`.
    pub fn svg(&self) -> String {
        self.render().into_string()
    }

    /// Moves `shapes` to the middle of `square`.
    fn placed(&self, square: Square, shapes: Markup) -> Markup {
        let (x, y) = self.centre(square);
        html! { @if !shapes.0.is_empty() { g transform={ "translate(" (x) " " (y) ")" } { (shapes) } } }
    }

    fn field(&self, square: Square) -> Markup {
        let (column, row) = self.geometry.cell(square);
        let is_pale = self.geometry.grid == Grid::Orthogonal && (column + row) % 2 == 0;
        html! { rect.field.pale[is_pale] x="-20" y="-20" width="40" height="40" {} }
    }

    fn polyline(&self, route: &[Square]) -> Markup {
        let points = route.iter().map(|&square| self.centre(square)).map(|(x, y)| format!("{x},{y}"));
        html! { polyline.route points=(Vec::from_iter(points).join(" ")) {} }
    }

    fn shapes_on(&self, square: Square) -> Markup {
        html! {
            @if let Some((side, is_king)) = self.position.piece_at(square) {
                g class=(side) { (piece(is_king)) }
            } @else if self.crowned.has(square) {
                g class={ (self.position.turn) " ghost" } { (piece(true)) }
            } @else if self.routes.iter().any(|route| route.last() == Some(&square)) {
                circle.route-end r="7" {}
            }
            @if self.taken.has(square) { path.taken-mark d="M-8 -8 L8 8 M8 -8 L-8 8" {} }
            @if self.position.marks.has(square) { circle.huffable-mark r="17.5" {} }
            @if self.returned.has(square) {
                circle.badge cx="10" cy="10" r="8.5" {}
                path.returned-mark d="M5 10 H15 M10 5 V15" {}
            }
            @if self.is_numbered {
                @let is_on_black = self.position.pieces(Side::Black).has(square);
                text.number.on-black[is_on_black] x="-19" y="-9" { (self.geometry.number(square)) }
            }
        }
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

impl Render for Diagram {
    fn render(&self) -> Markup {
        let (width, height) = (SIDE * self.geometry.width, SIDE * self.geometry.height);
        html! {
            svg.board viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(self.words()) {
                @for square in self.geometry.squares() { (self.placed(*square, self.field(*square))) }
                @for route in &self.routes { (self.polyline(route)) }
                @for square in self.geometry.squares() { (self.placed(*square, self.shapes_on(*square))) }
            }
        }
    }
}

fn piece(is_king: bool) -> Markup {
    html! {
        circle.shadow cy="2" r="15" {}
        circle.disc r="15" {}
        @if is_king { path.crown d=(CROWN) {} } @else { circle.groove r="9.5" {} }
    }
}
