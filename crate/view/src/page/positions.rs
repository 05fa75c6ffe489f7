//! The core counts bytes, and the page counts UTF-16 code units.

use phiscope_ir::Span;
use serde::Serialize;

/// In UTF-16 code units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SourceRange {
    pub from: u32,
    pub to: u32,
}

/// Converts the positions of one text.
pub struct Positions {
    /// Where each character that is not ASCII ends. Between these, both counts grow alike.
    ends: Vec<Position>,
}

#[derive(Clone, Copy)]
struct Position {
    byte: u32,
    unit: u32,
}

impl Positions {
    pub fn new(source: &str) -> Positions {
        let mut ends = vec![Position { byte: 0, unit: 0 }];
        let mut surplus = 0;
        // This test is far quicker than decoding.
        let source = if source.is_ascii() { "" } else { source };
        for (start, c) in source.char_indices().filter(|(_, c)| !c.is_ascii()) {
            let byte = start + c.len_utf8();
            surplus += c.len_utf8() - c.len_utf16();
            ends.push(Position { byte: byte as u32, unit: (byte - surplus) as u32 });
        }
        Positions { ends }
    }

    pub fn range(&self, span: Span) -> SourceRange {
        SourceRange { from: self.unit(span.start), to: self.unit(span.end) }
    }

    /// The result may lie past the end of the text, or within a character: compare it with spans,
    /// and do not slice at it.
    pub fn byte(&self, unit: u32) -> u32 {
        let before = self.ends[self.ends.partition_point(|end| end.unit <= unit) - 1];
        before.byte.saturating_add(unit - before.unit)
    }

    fn unit(&self, byte: u32) -> u32 {
        let before = self.ends[self.ends.partition_point(|end| end.byte <= byte) - 1];
        before.unit + (byte - before.byte)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_boundary_converts_both_ways() {
        let source = "\u{feff}i₁ ← φ(é, 𝑥)\n😀z";
        let positions = Positions::new(source);
        for byte in (0..=source.len()).filter(|&byte| source.is_char_boundary(byte)) {
            let unit = source[..byte].encode_utf16().count() as u32;
            assert_eq!(positions.range((0..byte).into()), SourceRange { from: 0, to: unit });
            assert_eq!(positions.byte(unit), byte as u32);
        }
    }
}
