//! A question of Predict mode, and what came of the student's answer.

use serde::Serialize;

use super::Prose;

/// The answer is a text, which comes back as the choice `answer:KEY`. A `data-pick` of
/// `answer:WORD` puts that word in it, or takes it out. The choice `stage:KEY` asks for a `hint`, a
/// `check` or the `solution`, and the choice `question` turns to another key.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Quiz {
    pub key: String,
    pub prompt: Prose,
    /// What the question takes for granted, and how to answer it.
    pub help: Prose,
    /// The form of an answer, to show while there is none.
    pub placeholder: String,
    /// The answer is a set of words, and not one.
    pub takes_many: bool,
    /// Counts from 1.
    pub number: u32,
    pub count: u32,
    pub previous: Option<String>,
    pub next: Option<String>,
    pub reply: Option<Reply>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Reply {
    pub kind: ReplyKind,
    /// The answer itself, in a solution. It can be typed as it stands.
    pub answer: Prose,
    pub text: Prose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ReplyKind {
    Right,
    Wrong,
    /// It is not the answer, but nothing shows it to be false.
    Close,
    Unreadable,
    Hint,
    Solution,
}
