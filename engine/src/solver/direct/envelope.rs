//! A symmetric system whose rows start near the diagonal, solved by LDLᵀ. Nothing fills in outside that envelope.

/// A pivot below this share of its diagonal belongs to a row that the others imply.
const DEPENDENT: f64 = 1e-14;

#[derive(Clone, Debug, Default)]
pub struct Envelope {
    /// The rows of L, each from its first column up to the diagonal.
    lower: Vec<f64>,
    rows: Vec<Row>,
    unknowns: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    first: usize,
    /// Where it starts in `lower`.
    start: usize,
    per_pivot: f64,
}

impl Envelope {
    pub fn clear(&mut self) {
        self.lower.clear();
        self.rows.clear();
        self.unknowns.clear();
    }

    /// Adds and eliminates an equation. `entry` gives its coefficients, from column `first` to the diagonal.
    #[inline]
    pub fn push(&mut self, first: usize, entry: impl Fn(usize) -> f64, mut right: f64) {
        let (index, start) = (self.rows.len(), self.lower.len());
        for (column, above) in self.rows.iter().enumerate().skip(first) {
            let shared = first.max(above.first);
            let (own, other) =
                (&self.lower[start + shared - first..], &self.lower[above.start + shared - above.first..]);
            let known: f64 = own.iter().zip(other).map(|(own, other)| own * other).sum();
            self.lower.push(entry(column) - known);
        }
        let diagonal = entry(index);
        let mut pivot = diagonal;
        for ((value, above), known) in
            self.lower[start..].iter_mut().zip(&self.rows[first..]).zip(&self.unknowns[first..])
        {
            let factor = *value * above.per_pivot;
            (pivot, right, *value) = (pivot - factor * *value, right - factor * known, factor);
        }
        self.rows.push(Row {
            first,
            start,
            per_pivot: if pivot > DEPENDENT * diagonal { 1.0 / pivot } else { 0.0 },
        });
        self.unknowns.push(right);
    }

    /// The unknowns, once all equations are in.
    pub fn solve(&mut self) -> &[f64] {
        self.unknowns.iter_mut().zip(&self.rows).for_each(|(value, row)| *value *= row.per_pivot);
        for (index, row) in self.rows.iter().enumerate().rev() {
            let known = self.unknowns[index];
            for (value, factor) in self.unknowns[row.first..index].iter_mut().zip(&self.lower[row.start..]) {
                *value -= factor * known;
            }
        }
        &self.unknowns
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_satisfies_a_system_with_a_ragged_envelope() {
        let mut random = fastrand::Rng::with_seed(1);
        let firsts: Vec<usize> = (0..40_usize).map(|row| row.saturating_sub(random.usize(..6))).collect();
        let entry = |a: usize, b: usize| match (a.max(b), a.min(b)) {
            (row, column) if column < firsts[row] => 0.0,
            (row, column) => {
                ((7 * row + 3 * column) % 5) as f64 - 2.0 + if row == column { 30.0 } else { 0.0 }
            }
        };
        let mut system = Envelope::default();
        (0..40).for_each(|row| system.push(firsts[row], |column| entry(row, column), row as f64));
        let unknowns = system.solve();
        for row in 0..40 {
            let sum: f64 = (0..40).map(|column| entry(row, column) * unknowns[column]).sum();
            assert!((sum - row as f64).abs() < 1e-12, "row {row} gives {sum}");
        }
    }
}
