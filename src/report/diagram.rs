//! Still pictures of a position and its moves, in the shapes and styles of `board.js`. The moves in
//! them always come from the engine.

use maud::{Markup, Render, html};

use crate::game::board::{DIRECTIONS, Geometry, Grid, LongDiagonal, Position, Side, Square, Wide, Word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::notation::fen;
use crate::game::rules::{Goal, Line, Rules, Step, Switch, Switches};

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
    /// Two moves to choose between, whose ends are named.
    choice: Option<[Vec<Square>; 2]>,
}

impl Diagram {
    pub fn start(rules: &Rules) -> Self {
        Self::still(rules, rules.start())
    }

    pub fn still(rules: &Rules, position: Position<Wide>) -> Self {
        let (geometry, none) = (rules.geometry().clone(), Wide::EMPTY);
        let routes = Vec::new();
        Self {
            geometry,
            position,
            routes,
            taken: none,
            crowned: none,
            returned: none,
            is_numbered: false,
            choice: None,
        }
    }

    /// With the routes of two moves, each in a colour of its own.
    pub fn of_choice(rules: &Rules, position: Position<Wide>, routes: [Vec<Square>; 2]) -> Self {
        Self { choice: Some(routes), ..Self::still(rules, position) }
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

    /// The second move lies under the first, and is broader, so that both show where they run together.
    fn choice(&self) -> Markup {
        let routes = self.choice.iter().flat_map(|[first, second]| [(second, "other"), (first, "ours")]);
        html! {
            @for (route, whose) in routes.clone() { g.choice.(whose) { (self.polyline(route)) } }
            @for (route, whose) in routes {
                @for &square in route.first().into_iter().chain(route.last()) {
                    (self.placed(square, html! {
                        g.choice.(whose).start[self.position.occupied().has(square)] {
                            circle r="15" {}
                            text y="7" { (self.geometry.number(square)) }
                        }
                    }))
                }
            }
        }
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
                @let is_tight = self.position.occupied().has(square);
                text.number.tight[is_tight] x="-19.5" y=(if is_tight { "-13.5" } else { "-10" }) { (self.geometry.number(square)) }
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
                (self.choice())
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

/// A position that shows what `switch` means with the value that it has in `switches`.
/// `rules` are those switches, if they are valid.
pub fn picture(switch: &Switch, switches: &Switches, rules: Option<&Rules>) -> Option<Diagram> {
    let examples = Examples(switches);
    let (setting, position): (&[&str], &str) = match switch.key {
        "board.first" => return rules.map(|rules| Diagram::of_moves(rules, rules.start())),
        _ if switch.role().is_setup() => return rules.map(Diagram::start),
        "men.steps" => return examples.steps(false),
        "men.line_moves" => return examples.line_move(),
        "men.captures" | "capture.orthogonal" => return examples.jumps(false),
        "kings.steps" => return examples.steps(true),
        "kings.captures" => return examples.jumps(true),
        "men.capture_backward" | "men.first_jump_backward" => (&[], "W:Wd4:Bc3"),
        "men.capture_kings" => (&[], "W:Wc3:BKd4"),
        "kings.flying" | "draw.king_moves" | "draw.repetitions" => (&[], "W:WKb2:BKd6"),
        "kings.landing" => (&["board.size=8", "capture.maximum=false"], "W:WKa1:Bc3,Kf4"),
        "kings.max_run" | "draw.no_capture_moves" => (&["kings.flying=false"], "W:WKc3,e1:Bb6,Kf6"),
        "capture.compulsory" => (&[], "W:Wc3:Bd4"),
        "capture.huffing" => (&[], "W:Wa1:Bd4,b6:Xd4"),
        "capture.must_huff" => (&["capture.huffing=true"], "W:Wa1:Bd4,b6:Xd4"),
        "capture.maximum" => (&[], "W:Wc1:Bb2,d2,d4"),
        "capture.must_continue" => (&["capture.maximum=false"], "W:Wa1:Bb2,d4"),
        "capture.prefer" => (&["capture.maximum=false", "kings.landing=adjacent"], "W:Wa3,Kf2:BKb4,e3"),
        "capture.removal" => (&["board.size=8"], "W:WKa1:Bc3,f4,f2,b4"),
        "capture.reverse" => (&["capture.removal=immediate", "kings.landing=adjacent"], "W:WKc3:Bd4,b2"),
        "crowning.mid_chain" => (&[], "W:Wb4:Bc5,e5"),
        "crowning.pool" | "win.goal" => (&[], "W:Wc5:Ba3"),
        "draw.blocked" => (&[], "W:Wa3:Bb4,c5"),
        "draw.endgames" | "draw.material_lead" => (&[], "B:WKa1,Kc1,Ke1:BKb6"),
        "win.min_pieces" => (&[], "W:Wc1:Bb6,d6,f6"),
        _ => return None,
    };
    let overrides: Vec<String> = ["board.size=6"].iter().chain(setting).map(|&text| text.into()).collect();
    let mut shown = Variant::from_switches("", Switches::default()).ok()?.switches_with(&overrides).ok()?;
    (switch.copy)(&mut shown, switches);
    shown.win.min_pieces = shown.win.min_pieces.min(2);
    let rules = Rules::new(shown, None).ok()?;
    let mut position = fen::parse_on(rules.geometry(), position, Side::White).ok()?;
    if !rules.capture.huffing {
        position.marks = Wide::EMPTY;
    }
    Some(Diagram::of_moves(&rules, position))
}

type Vector = (i32, i32);

/// Small positions that show how the pieces move under any rules.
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

    /// A man with a capture to make, in the ring of a piece that may be huffed.
    pub fn huff(&self) -> Option<Diagram> {
        let lines = self.0.directions().men_captures;
        let scene =
            if self.are_long(&lines) { Scene::new(self.0, 7, 5, false) } else { Scene::new(self.0, 5, 3, false) }?;
        let vectors = scene.vectors(|vector| vector.1 < 0 && lines.contains(&Line::of(vector)));
        let ahead = *vectors.iter().find(|&&vector| scene.square(vector, 2).is_some())?;
        let mut diagram = Diagram::of_moves(&scene.rules, scene.position(&[], &[scene.square(ahead, 1)]));
        diagram.position.marks = Wide::of(scene.square(ahead, 0));
        Some(diagram)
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
