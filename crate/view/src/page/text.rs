//! Styled text. It is never markup, so that a name from the source stays text.

use serde::Serialize;

/// The page sets a `φ` in the italic of mathematics, in any run.
#[cfg_attr(feature = "typescript", tsify::declare)]
pub type Prose = Vec<Run>;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Run {
    pub text: String,
    pub font: Font,
    pub tone: Tone,
    /// The colour of a recurrence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superscript: Option<String>,
    /// Makes it a link that picks this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pick: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Font {
    #[default]
    Text,
    Code,
    /// Upright mathematics: numbers, operators, "max".
    Maths,
    /// Italic mathematics.
    Variable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Muted,
    /// A name that this step made: boxed, on yellow.
    Fresh,
    /// Preceded by the shape of its series.
    Marked,
    /// A verdict, preceded by a tick or a cross.
    Holds,
    Fails,
}

impl Run {
    pub fn new(font: Font, text: impl Into<String>) -> Run {
        Run { text: text.into(), font, ..Run::default() }
    }

    pub fn tone(self, tone: Tone) -> Run {
        Run { tone, ..self }
    }

    pub fn series(self, series: u8) -> Run {
        Run { series: Some(series), ..self }
    }

    pub fn subscript(self, subscript: impl Into<String>) -> Run {
        Run { subscript: Some(subscript.into()), ..self }
    }
}
