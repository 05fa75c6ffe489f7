//! The panel beside the graph.

use serde::Serialize;

use super::{Prose, Quiz};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Panel {
    pub title: String,
    /// In place of the title, where the view has several lessons.
    pub menu: Option<Choice>,
    /// Beside the title.
    pub choice: Option<Choice>,
    /// In Predict mode, before the sections.
    pub quiz: Option<Quiz>,
    pub sections: Vec<Section>,
}

impl Panel {
    /// Whether a reader could make this choice in it. The error says what it has instead.
    pub fn accepts(&self, control: &str, value: &str) -> Result<(), String> {
        if control == super::FOLD {
            return Ok(());
        }
        let mut choices: Vec<&Choice> = self.menu.iter().chain(&self.choice).collect();
        let mut offered = Vec::new();
        for content in self.sections.iter().flat_map(|section| &section.contents) {
            let fields = match content {
                Content::Fields(fields) => &fields[..],
                Content::Product(product) => std::slice::from_ref(&product.matrix),
                Content::Choice(choice) => {
                    choices.push(choice);
                    continue;
                }
                _ => continue,
            };
            match fields.iter().find(|field| field.control == control) {
                Some(field) if field.problem.is_empty() => return Ok(()),
                Some(field) => return Err(format!("cannot take `{value}`. {}", field.problem)),
                None => offered.extend(fields.iter().map(|field| format!("{}=…", field.control))),
            }
        }
        for segment in choices.iter().flat_map(|choice| &choice.options) {
            if let Action::Choose { control, value } = &segment.action {
                offered.push(format!("{control}={value}"));
            }
        }
        let wanted = format!("{control}={value}");
        match offered.is_empty() {
            _ if offered.contains(&wanted) => Ok(()),
            true => Err("has nothing to choose".into()),
            false => Err(format!("has no `{wanted}`, only\n  {}", offered.join("\n  "))),
        }
    }
}

/// Segments side by side, or a menu where they are too many.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Choice {
    pub label: String,
    pub options: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Segment {
    pub label: Prose,
    pub selected: bool,
    pub action: Action,
}

/// What a click does to the request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Choose {
        control: String,
        value: String,
    },
    Pick(String),
    /// Puts a text in the editor, under this name.
    Open {
        name: String,
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Section {
    /// May be empty.
    pub title: String,
    /// A few muted words opposite the title.
    pub aside: String,
    pub contents: Vec<Content>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Content {
    /// A formula in large type.
    Headline(Prose),
    Paragraph(Prose),
    /// Drawn with a tick or a cross.
    Verdict {
        holds: bool,
        text: Prose,
    },
    /// A verdict in a box, under its title.
    Banner {
        holds: bool,
        title: String,
        text: Prose,
    },
    /// A button for each choice of one option, and a menu for each other. What they choose is about
    /// one function, as a field's value is.
    Commands(Vec<Choice>),
    Product(Product),
    Facts(Vec<Fact>),
    Choice(Choice),
    /// Numbers stand side by side, and other fields each on a line.
    Fields(Vec<Field>),
    /// A set or a queue, one box a member.
    Chips(Vec<Prose>),
    List(Vec<ListItem>),
    Table {
        head: Vec<Prose>,
        rows: Vec<TableRow>,
    },
    /// Numbered from 1, as the discs in the graph are.
    Derivation(Vec<Inference>),
    /// A whole `<svg>` element with its width and height. One that is too large scrolls, to keep the
    /// element that has `aria-current` in view. Its lines and clicks count as the graph's do.
    Svg(String),
    Stacks(Vec<Stack>),
    /// Lines keep their leading spaces. `current` counts from 0.
    Pseudocode {
        lines: Vec<Prose>,
        current: Option<u32>,
    },
}

impl Content {
    /// The text in it that may hold links.
    pub fn prose_mut(&mut self) -> Vec<&mut Prose> {
        match self {
            Content::Headline(text) | Content::Paragraph(text) | Content::Verdict { text, .. } => {
                vec![text]
            }
            Content::Facts(facts) => facts.iter_mut().map(|fact| &mut fact.value).collect(),
            Content::Chips(chips) => chips.iter_mut().collect(),
            Content::List(items) => {
                items.iter_mut().flat_map(|it| [&mut it.label, &mut it.detail]).collect()
            }
            Content::Table { rows, .. } => rows.iter_mut().flat_map(|row| &mut row.cells).collect(),
            Content::Stacks(stacks) => stacks
                .iter_mut()
                .flat_map(|it| it.entries.iter_mut().chain([&mut it.name]))
                .collect(),
            _ => Vec::new(),
        }
    }
}

/// A matrix to edit, and what it makes of a vector. The matrix comes back as a field's value does,
/// written `0 1; 1 0`, with `?` for an empty entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Product {
    pub matrix: Field,
    /// None, or the vector and its image, each with its caption.
    pub vectors: Vec<(String, Vec<String>)>,
    /// The image has the colour of a fault.
    pub is_broken: bool,
}

/// Something to type. It comes back among the request's choices under `control`, until the reader
/// turns to another function.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Field {
    pub control: String,
    pub label: String,
    pub value: String,
    /// Narrow, with arrows that count up and down.
    pub numeric: bool,
    /// An example to show while it is empty.
    pub placeholder: String,
    /// Why the value was not accepted. Empty if it was.
    pub problem: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Fact {
    pub label: String,
    pub value: Prose,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ListItem {
    pub label: Prose,
    /// Opposite the label, or under it where both do not fit.
    pub detail: Prose,
    /// How far it is indented.
    pub depth: u32,
    pub selected: bool,
    pub action: Option<Action>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TableRow {
    pub cells: Vec<Prose>,
    /// The row that the current step is about.
    pub current: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Inference {
    pub text: Prose,
    /// On a line of its own. May be empty.
    pub formula: Prose,
    /// The one that the current step is about. Those after it are muted.
    pub current: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Stack {
    pub name: Prose,
    /// Bottom first.
    pub entries: Vec<Prose>,
    /// What this step did to it, such as "just pushed". May be empty.
    pub note: String,
    /// Whether this step put its top entry there.
    pub fresh: bool,
}
