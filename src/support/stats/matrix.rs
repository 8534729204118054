//! Just enough linear algebra for Newton's method on a few dozen unknowns.

/// A symmetric positive-definite matrix, held as its Cholesky factor.
pub struct Factored(Vec<Vec<f64>>);

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Factored {
    /// Only the lower triangle of `matrix` is read.
    pub fn new(mut matrix: Vec<Vec<f64>>) -> Self {
        for row in 0..matrix.len() {
            for column in 0..=row {
                let rest = matrix[row][column] - dot(&matrix[row][..column], &matrix[column][..column]);
                matrix[row][column] =
                    if column == row { rest.max(1e-12).sqrt() } else { rest / matrix[column][column] };
            }
        }
        Self(matrix)
    }

    /// The `x` for which `matrix · x = target`.
    pub fn solve(&self, target: &[f64]) -> Vec<f64> {
        let (factor, mut x) = (&self.0, target.to_vec());
        for row in 0..x.len() {
            x[row] = (x[row] - dot(&factor[row][..row], &x[..row])) / factor[row][row];
        }
        for row in (0..x.len()).rev() {
            let later: f64 = (row + 1..x.len()).map(|below| factor[below][row] * x[below]).sum();
            x[row] = (x[row] - later) / factor[row][row];
        }
        x
    }
}
