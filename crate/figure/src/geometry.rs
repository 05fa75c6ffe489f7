//! Points and rectangles, in whole pixels, with y growing downwards.

use std::ops::Add;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub(crate) fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// The least that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// Around a line, with room for its arrowhead.
    pub(crate) fn around(line: &[Point]) -> Self {
        let dot = |at: &Point| Self { x: at.x - 8, y: at.y - 8, width: 16, height: 16 };
        line.iter().map(dot).reduce(Self::union).unwrap_or_default()
    }

    pub(crate) fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }
}

/// The ends and the corners of an orthogonal line.
pub(crate) fn corners(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut line: Vec<Point> = Vec::new();
    for next in points {
        if let [.., a, b] = line[..]
            && (a.x == b.x && b.x == next.x || a.y == b.y && b.y == next.y)
        {
            line.pop();
        }
        if line.last() != Some(&next) {
            line.push(next);
        }
    }
    line
}
