//! A union-find forest, which says what is connected.

#[derive(Clone, Debug, Default)]
pub struct Forest {
    parents: Vec<u32>,
}

impl Forest {
    /// Each of `rows` rows on its own.
    pub fn new(rows: usize) -> Self {
        Self { parents: (0..rows as u32).collect() }
    }

    /// The lowest row of the set that `row` is in.
    pub fn root(&mut self, row: u32) -> usize {
        let mut row = row as usize;
        while self.parents[row] as usize != row {
            self.parents[row] = self.parents[self.parents[row] as usize];
            row = self.parents[row] as usize;
        }
        row
    }

    pub fn unite(&mut self, [a, b]: [u32; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
