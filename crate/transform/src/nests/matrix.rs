//! Unimodular matrices: the changes of basis that map the integer points onto themselves.

use std::fmt;

/// With these limits no minor comes near 2⁶³.
pub const MAX_DEPTH: usize = 6;
pub const MAX_ENTRY: i64 = 100;

/// Square, with a determinant of 1 or −1. Row k gives the new loop k from the old loops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix(Vec<Vec<i64>>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MatrixFault {
    NotANumber(String),
    NotSquare,
    TooDeep,
    TooLarge,
    Determinant(i64),
}

/// Loops count from 0, the outermost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elementary {
    Interchange(usize, usize),
    Reverse(usize),
    /// Adds `factor` times the loop `by` to the loop `target`.
    Skew {
        target: usize,
        by: usize,
        factor: i64,
    },
}

impl Matrix {
    pub fn identity(depth: usize) -> Matrix {
        Matrix((0..depth).map(|row| (0..depth).map(|at| i64::from(at == row)).collect()).collect())
    }

    pub fn new(rows: Vec<Vec<i64>>) -> Result<Matrix, MatrixFault> {
        if rows.is_empty() || rows.iter().any(|row| row.len() != rows.len()) {
            return Err(MatrixFault::NotSquare);
        }
        if rows.len() > MAX_DEPTH {
            return Err(MatrixFault::TooDeep);
        }
        if rows.iter().flatten().any(|entry| !(-MAX_ENTRY..=MAX_ENTRY).contains(entry)) {
            return Err(MatrixFault::TooLarge);
        }
        match determinant(&rows) {
            1 | -1 => Ok(Matrix(rows)),
            other => Err(MatrixFault::Determinant(other)),
        }
    }

    /// Reads `0 1; 1 0`, and also `[[0, 1], [1, 0]]` and a row on each line.
    pub fn parse(text: &str) -> Result<Matrix, MatrixFault> {
        let mut rows = Vec::new();
        for line in text.replace('−', "-").split([';', '\n', ']', ')']) {
            let mut row = Vec::new();
            let words = line.split(|c: char| c.is_whitespace() || ",[(".contains(c));
            for word in words.filter(|word| !word.is_empty()) {
                row.push(word.parse().map_err(|_| MatrixFault::NotANumber(word.into()))?);
            }
            rows.extend((!row.is_empty()).then_some(row));
        }
        Matrix::new(rows)
    }

    pub fn rows(&self) -> &[Vec<i64>] {
        &self.0
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn is_identity(&self) -> bool {
        *self == Matrix::identity(self.depth())
    }

    /// This transformation, and then `step` on the loops that it gives.
    pub fn then(&self, step: Elementary) -> Result<Matrix, MatrixFault> {
        let mut rows = self.0.clone();
        match step {
            Elementary::Interchange(a, b) => rows.swap(a, b),
            Elementary::Reverse(level) => rows[level].iter_mut().for_each(|it| *it = -*it),
            Elementary::Skew { target, by, factor } => {
                rows[target].iter_mut().zip(&self.0[by]).for_each(|(it, by)| *it += factor * by);
            }
        }
        Matrix::new(rows)
    }

    /// The transformation `first`, and then this one.
    pub fn after(&self, first: &Matrix) -> Result<Matrix, MatrixFault> {
        let entry = |row: &[i64], at: usize| row.iter().zip(&first.0).map(|(a, b)| a * b[at]).sum();
        let row = |row: &Vec<i64>| (0..self.depth()).map(|at| entry(row, at)).collect();
        Matrix::new(self.0.iter().map(row).collect())
    }

    /// The rows of the inverse, by Cramer's rule.
    pub fn inverse(&self) -> Vec<Vec<i64>> {
        let (sign, places) = (determinant(&self.0), 0..self.depth());
        let row = |row| places.clone().map(|at| sign * cofactor(&self.0, at, row)).collect();
        places.clone().map(row).collect()
    }

    /// The old loop that the new loop at `level` is, and 1 or −1 for its way.
    pub fn copied(&self, level: usize) -> Option<(usize, i64)> {
        let mut entries = self.0[level].iter().copied().enumerate().filter(|entry| entry.1 != 0);
        entries.next().filter(|_| entries.next().is_none())
    }
}

fn determinant(rows: &[Vec<i64>]) -> i64 {
    let Some(first) = rows.first() else { return 1 };
    let entries = first.iter().enumerate().filter(|entry| *entry.1 != 0);
    entries.map(|(column, entry)| entry * cofactor(rows, 0, column)).sum()
}

fn cofactor(rows: &[Vec<i64>], row: usize, column: usize) -> i64 {
    let mut minor = rows.to_vec();
    minor.remove(row);
    minor.iter_mut().for_each(|row| _ = row.remove(column));
    determinant(&minor) * if (row + column).is_multiple_of(2) { 1 } else { -1 }
}

/// As [`Matrix::parse`] reads it.
impl fmt::Display for Matrix {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut gap = "";
        for row in &self.0 {
            for entry in row {
                write!(out, "{gap}{entry}")?;
                gap = " ";
            }
            gap = "; ";
        }
        Ok(())
    }
}
