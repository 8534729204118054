//! The directions in which pieces step and capture. Unless a switch lists them, they follow the grid.

use super::switches::Switches;
use crate::game::board::Grid;
use crate::support::text::{Named, listed, named_enum};

named_enum! {
    /// A way for a man to step.
    pub enum Step {
        Diagonal = "diagonal",
        Forward = "forward",
        Sideways = "sideways",
    }
}

named_enum! {
    /// The diagonals, or the rows and columns.
    pub enum Line {
        Diagonal = "diagonal",
        Straight = "straight",
    }
}

impl Step {
    /// The kind of a step across these columns and rows.
    pub fn of(vector: (i32, i32)) -> Self {
        match vector {
            (0, _) => Self::Forward,
            (_, 0) => Self::Sideways,
            _ => Self::Diagonal,
        }
    }

    pub(super) fn usual(grid: Grid) -> Vec<Self> {
        match grid {
            Grid::Diagonal => vec![Self::Diagonal],
            Grid::Orthogonal => vec![Self::Forward, Self::Sideways],
        }
    }

    pub fn words(steps: &[Self]) -> String {
        let words = |step: &Self| match step {
            Self::Diagonal => "diagonally forward",
            Self::Forward => "straight forward",
            Self::Sideways => "sideways",
        };
        listed(steps.iter().map(words).map(String::from), "or")
    }
}

impl Line {
    /// The kind of line that runs across these columns and rows.
    pub fn of((columns, rows): (i32, i32)) -> Self {
        if columns == 0 || rows == 0 { Self::Straight } else { Self::Diagonal }
    }

    pub fn usual(grid: Grid) -> Vec<Self> {
        vec![if grid == Grid::Diagonal { Self::Diagonal } else { Self::Straight }]
    }

    pub fn words(lines: &[Self]) -> &'static str {
        match lines {
            [Self::Diagonal] => "along diagonals",
            [Self::Straight] => "along rows and columns",
            _ => "along diagonals, rows and columns",
        }
    }
}

/// The directions that a rule set comes to, each list in its standard order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directions {
    pub men_steps: Vec<Step>,
    pub men_captures: Vec<Line>,
    pub king_steps: Vec<Line>,
    pub king_captures: Vec<Line>,
}

fn in_order<T: Named + PartialEq>(given: Option<&Vec<T>>, usual: Vec<T>, added: Option<T>) -> Vec<T> {
    let given = given.unwrap_or(&usual);
    T::ALL.iter().copied().filter(|item| given.contains(item) || added.as_ref() == Some(item)).collect()
}

impl Switches {
    pub fn directions(&self) -> Directions {
        let (grid, straight) = (self.board.grid, self.capture.orthogonal.then_some(Line::Straight));
        Directions {
            men_steps: in_order(self.men.steps.as_ref(), Step::usual(grid), None),
            men_captures: in_order(self.men.captures.as_ref(), Line::usual(grid), straight),
            king_steps: in_order(self.kings.steps.as_ref(), Line::usual(grid), None),
            king_captures: in_order(self.kings.captures.as_ref(), Line::usual(grid), straight),
        }
    }

    /// Whether some capture runs across the grid's own lines.
    pub fn captures_eight_ways(&self) -> bool {
        let (directions, usual) = (self.directions(), Line::usual(self.board.grid));
        directions.men_captures != usual || directions.king_captures != usual
    }

    /// Whether some quiet move is not one of the grid's own, or one of those is missing.
    pub fn has_unusual_steps(&self) -> bool {
        let (directions, grid) = (self.directions(), self.board.grid);
        self.men.line_moves || directions.men_steps != Step::usual(grid) || directions.king_steps != Line::usual(grid)
    }
}

/// Rewrites the directions so that they depend only on what they come to: with no list where the grid,
/// or `capture.orthogonal`, says the same.
pub fn restate(switches: &mut Switches) {
    let (directions, grid) = (switches.directions(), switches.board.grid);
    let if_unusual = |lines: Vec<Line>| Some(lines).filter(|lines| *lines != Line::usual(grid));
    switches.men.steps = Some(directions.men_steps).filter(|steps| *steps != Step::usual(grid));
    switches.kings.steps = if_unusual(directions.king_steps);
    let captures = [directions.men_captures, directions.king_captures];
    if grid == Grid::Diagonal && captures == [Line::ALL, Line::ALL] {
        (switches.capture.orthogonal, switches.men.captures, switches.kings.captures) = (true, None, None);
    } else {
        switches.capture.orthogonal &= captures == [Line::usual(grid), Line::usual(grid)];
        [switches.men.captures, switches.kings.captures] = captures.map(if_unusual);
    }
}
