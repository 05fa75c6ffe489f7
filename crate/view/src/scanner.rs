//! The words and signs of a line of mathematics that the reader types: an answer or an assumption.

use phiscope_ir::Predicate;

use crate::listing::shorten;
use crate::prose::RAISED;

/// Each spelling comes before those that it starts with.
const RELATIONS: [(&str, Predicate); 10] = [
    ("==", Predicate::Eq),
    ("!=", Predicate::Ne),
    ("<=", Predicate::Sle),
    (">=", Predicate::Sge),
    ("=", Predicate::Eq),
    ("≠", Predicate::Ne),
    ("≤", Predicate::Sle),
    ("≥", Predicate::Sge),
    ("<", Predicate::Slt),
    (">", Predicate::Sgt),
];

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() && !RAISED.contains(c) || "_.′″'’$".contains(c)
}

pub struct Scanner<'a> {
    /// It starts with no space.
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { rest: text.trim() }
    }

    /// A word must end there too.
    pub fn is_at(&self, spelling: &str) -> bool {
        let is_word = spelling.chars().all(|c| c.is_ascii_alphabetic());
        self.rest.strip_prefix(spelling).is_some_and(|it| !(is_word && it.starts_with(is_in_name)))
    }

    /// Passes `start`, which the rest starts with.
    pub fn skip(&mut self, start: &str) {
        self.rest = self.rest[start.len()..].trim_start();
    }

    pub fn eat(&mut self, spelling: &str) -> bool {
        self.is_at(spelling).then(|| self.skip(spelling)).is_some()
    }

    pub fn eat_any(&mut self, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.eat(spelling))
    }

    pub fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let taken = &self.rest[..self.rest.find(|c| !test(c)).unwrap_or(self.rest.len())];
        self.skip(taken);
        taken
    }

    /// The comparison that comes next, with its spelling.
    pub fn relation(&self) -> Option<(&'static str, Predicate)> {
        RELATIONS.into_iter().find(|it| self.is_at(it.0))
    }

    pub fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("Expected {what} at the end."),
            rest => format!("Expected {what} at “{}”.", shorten(rest)),
        }
    }

    pub fn expect(&mut self, spelling: &str) -> Result<(), String> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("“{spelling}”"))) }
    }
}
