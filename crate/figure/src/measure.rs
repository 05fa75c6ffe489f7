//! The sizes of text and of what holds it. They come from character counts, because a
//! worker or a hidden slide cannot measure anything.

use std::borrow::Cow;

use crate::{Arc, Card, Note, Region, Room, Row, Run, Style};

pub const STRIP_HEIGHT: i32 = 21;
pub const ROW_HEIGHT: i32 = 21;
const ROW_PADDING: i32 = 3;
/// Left of a row's text, for its marker.
pub const GUTTER: i32 = 22;
pub const CARD_PADDING: i32 = 10;
pub const MAX_CARD_WIDTH: i32 = 480;
const DISC_ROOM: i32 = 20;
/// From a card to the chips, labels and notes beside it.
pub const ASIDE_GAP: i32 = 20;
pub const CHIP_PADDING: i32 = 7;
/// From a region's left border to its chip.
pub const CHIP_INSET: i32 = 14;
pub const MAX_CHIP_TEXT: i32 = 230;
/// A count and its conditions. A region grows to hold them.
pub const MAX_CAPTION: i32 = 520;
pub const MAX_EDGE_LABEL: i32 = 96;
pub const NOTE_PADDING: i32 = 10;
pub const MAX_NOTE_TEXT: i32 = 320;

/// The typeface and size of plain text. They must agree with the styles.
#[derive(Clone, Copy)]
pub struct Font {
    pub is_code: bool,
    size: f32,
}

pub const ROW_FONT: Font = Font { is_code: true, size: 14.5 };
pub const ARC_FONT: Font = Font { is_code: true, size: 12.5 };
pub const NOTE_FONT: Font = Font { is_code: false, size: 12.5 };
pub const LABEL_FONT: Font = Font { is_code: false, size: 12.0 };
pub const BOLD_FONT: Font = Font { is_code: false, size: 12.8 };
pub const SMALL_FONT: Font = Font { is_code: false, size: 11.0 };
const SUBSCRIPT_SCALE: f32 = 0.74;

impl Font {
    fn advance(self, c: char, style: Style) -> f32 {
        let (is_code, size) = match style {
            Style::Plain | Style::Muted => (self.is_code, self.size),
            Style::Phi => return 0.76 * self.size,
            Style::Slot => (false, SMALL_FONT.size),
            _ => (true, self.size),
        };
        size * match c {
            '\u{1100}'..='\u{115f}' | '\u{2e80}'..='\u{d7a3}' | '\u{f900}'..='\u{ff60}' => 1.2,
            '\u{1f300}'..='\u{1faff}' | '\u{20000}'.. => 1.2,
            _ if is_code => 0.6,
            'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' => 0.28,
            'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '/' => 0.38,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '→' => 0.92,
            'a'..='z' | '?' | '-' | '_' => 0.58,
            _ => 0.66,
        }
    }

    /// The space on each side of a run's text, inside its box.
    pub fn padding(style: Style) -> f32 {
        match style {
            Style::Slot => 6.0,
            _ => 0.0,
        }
    }

    pub fn run_width(self, run: &Run) -> f32 {
        let width = |text: &str| text.chars().map(|c| self.advance(c, run.style)).sum::<f32>();
        width(&run.text) + SUBSCRIPT_SCALE * width(&run.subscript) + 2.0 * Self::padding(run.style)
    }

    pub fn width(self, text: &[Run]) -> i32 {
        text.iter().map(|run| self.run_width(run)).sum::<f32>().ceil() as i32
    }

    pub fn plain_width(self, text: &str) -> i32 {
        text.chars().map(|c| self.advance(c, Style::Plain)).sum::<f32>().ceil() as i32
    }

    /// The text itself if it fits, and otherwise its start and an ellipsis.
    pub fn cut(self, text: &[Run], width: i32) -> Cow<'_, [Run]> {
        if self.width(text) <= width {
            return Cow::Borrowed(text);
        }
        let mut left = width as f32 - self.advance('…', Style::Plain);
        let mut kept = Vec::new();
        for run in text {
            if self.run_width(run) > left {
                left -= 2.0 * Self::padding(run.style);
                let fits = |c: &char| {
                    left -= self.advance(*c, run.style);
                    left >= 0.0
                };
                let text = run.text.chars().take_while(fits).collect();
                kept.push(Run { text, subscript: String::new(), ..*run });
                break;
            }
            left -= self.run_width(run);
            kept.push(run.clone());
        }
        kept.push(Run::plain("…"));
        Cow::Owned(kept)
    }
}

/// From a card's top to the top of a row.
pub fn row_top(row: usize) -> i32 {
    STRIP_HEIGHT + ROW_PADDING + ROW_HEIGHT * row as i32
}

pub fn row_middle(row: usize) -> i32 {
    row_top(row) + ROW_HEIGHT / 2
}

pub fn card_height(rows: usize) -> i32 {
    row_top(rows) + ROW_PADDING
}

pub fn label_width(label: &str) -> i32 {
    BOLD_FONT.plain_width(label).min(MAX_EDGE_LABEL)
}

impl Row {
    /// The width of a card that is not for this row's text.
    pub(crate) fn margins(&self) -> i32 {
        GUTTER + CARD_PADDING + if self.disc.is_some() { DISC_ROOM } else { 0 }
    }
}

impl Card {
    /// Where the title starts, and the width of the strip that is not for it.
    pub(crate) fn title_margins(&self) -> (i32, i32) {
        let start = CARD_PADDING + BOLD_FONT.plain_width(&self.label) + 5;
        (start, start + SMALL_FONT.plain_width(&self.detail) + 2 * CARD_PADDING + self.tick_room())
    }

    pub(crate) fn tick_room(&self) -> i32 {
        if self.tick.is_some() { 15 } else { 0 }
    }
}

impl Room {
    /// What the card needs as it is now, with the room that it already asks for.
    pub fn of(card: &Card) -> Self {
        // A long title is cut sooner than a row.
        let strip = card.title_margins().1 + LABEL_FONT.plain_width(&card.title).min(200);
        let rows = card.rows.iter().map(|row| row.margins() + ROW_FONT.width(&row.text));
        Self { width: rows.fold(strip, i32::max), rows: card.rows.len(), aside: 0 }.max(card.room)
    }

    /// Room for either.
    pub fn max(self, other: Self) -> Self {
        Self {
            width: self.width.max(other.width),
            rows: self.rows.max(other.rows),
            aside: self.aside.max(other.aside),
        }
    }
}

impl Note {
    /// The [`Room::aside`] that this note needs.
    pub fn width(&self) -> i32 {
        let text = self.lines.iter().map(|line| NOTE_FONT.width(line)).max().unwrap_or(0);
        ASIDE_GAP + text.min(MAX_NOTE_TEXT) + 2 * NOTE_PADDING
    }
}

impl Region {
    /// From the chip's left end to its detail.
    pub(crate) fn detail_start(&self) -> i32 {
        // A fallback typeface can be a pixel wider a letter, and `Loop 1` must not run into `5 trips`.
        let letters = self.label.chars().count() as i32;
        let gap = if letters == 0 || self.detail.is_empty() { 0 } else { 3 + letters };
        CHIP_PADDING + 1 + BOLD_FONT.plain_width(&self.label) + gap
    }

    pub(crate) fn chip_width(&self) -> i32 {
        self.detail_start() + LABEL_FONT.width(&self.detail).min(MAX_CAPTION) + CHIP_PADDING + 1
    }
}

impl Arc {
    /// The width of the chip around a chain or a step.
    pub(crate) fn chip_width(text: &[Run]) -> i32 {
        match ARC_FONT.width(text) {
            0 => 0,
            width => width.min(MAX_CHIP_TEXT) + 2 * CHIP_PADDING,
        }
    }
}
