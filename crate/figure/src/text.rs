//! Styled text.

/// A line of text.
pub type Text = Vec<Run>;

/// A stretch of text in one style.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub text: String,
    pub subscript: String,
    pub style: Style,
    /// Written as `data-name`, so that the page can light up every mention of a name.
    pub name: Option<u32>,
    /// Whether this mention defines the name; written as `data-def`.
    pub is_definition: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Code in a row or on an arc; prose in a note or a chip.
    #[default]
    Plain,
    /// Code, even in prose.
    Code,
    Keyword,
    /// The letter φ or π.
    Phi,
    Muted,
    /// What this step made, in a yellow box.
    Fresh,
    /// An operand that is still to come, in a dashed box.
    Slot,
    /// Bold, in the colour of the recurrence with this index.
    Colored(usize),
}

impl Run {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, ..Self::default() }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(text, Style::Plain)
    }

    pub fn with_subscript(self, subscript: impl Into<String>) -> Self {
        Self { subscript: subscript.into(), ..self }
    }

    pub fn defining(self, name: u32) -> Self {
        Self { is_definition: true, ..self.with_name(name) }
    }

    pub fn with_name(self, name: u32) -> Self {
        Self { name: Some(name), ..self }
    }
}
