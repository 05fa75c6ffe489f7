//! Reads assumptions such as `0 < n <= m - 1 && n % 2 == 0`. Conditions that a count states, such
//! as `n is even` or `n ≠ UINT_MAX`, can be typed as they stand.

use phiscope_analysis::Sign;
use phiscope_ir::Predicate;

use super::{Clause, Input, Side, Term};
use crate::evolution::naming::LIMITS;
use crate::listing::shorten;
use crate::scanner::Scanner;

const MAX_CLAUSES: usize = 12;
const MAX_NAMED: usize = 8;
/// Leaves room to add, in a type that is a little wider than any input.
const MAX_NUMBER: u128 = 1 << 64;

struct Parser<'a> {
    text: Scanner<'a>,
    inputs: &'a [Input],
}

pub(super) fn clauses(text: &str, inputs: &[Input]) -> Result<Vec<Clause>, String> {
    let (mut parser, mut clauses) = (Parser { text: Scanner::new(text), inputs }, Vec::new());
    while !parser.text.rest.is_empty() {
        parser.comparisons(&mut clauses)?;
        if !parser.text.eat_any(&["&&", ",", "and "]) && !parser.text.rest.is_empty() {
            return Err(parser.text.expected("“&&” or a comma"));
        }
    }
    Ok(clauses)
}

impl<'a> Parser<'a> {
    /// One comparison, or a row of them.
    fn comparisons(&mut self, clauses: &mut Vec<Clause>) -> Result<(), String> {
        let (mut left, before) = (self.side()?, clauses.len());
        for (words, predicate) in [("is even", Predicate::Eq), ("is odd", Predicate::Ne)] {
            if self.text.eat(words) {
                return push(clauses, multiple(left, 2, predicate)?);
            }
        }
        if self.text.eat("is a multiple of") {
            return push(clauses, multiple(left, self.number()?, Predicate::Eq)?);
        }
        while let Some((spelling, predicate)) = self.text.relation() {
            self.text.skip(spelling);
            let right = self.side()?;
            push(clauses, Clause(left, predicate, right.clone()))?;
            left = right;
        }
        match clauses.len() == before {
            true => Err(self.text.expected("a comparison such as “> 0”")),
            false => Ok(()),
        }
    }

    fn side(&mut self) -> Result<Side, String> {
        let mut side = match self.input()? {
            Some(input) if self.text.eat_any(&["%", "mod "]) => remainder(input, self.number()?)?,
            Some(input) => Side { term: Some(Term { input, modulus: None }), offset: 0 },
            None if self.word().is_empty() && !self.text.rest.starts_with(['-', '−']) => {
                return Err(self.text.expected("an input or a whole number"));
            }
            None => Side { term: None, offset: self.number()? },
        };
        while self.text.rest.starts_with(['+', '-', '−']) {
            self.text.eat("+");
            side.offset = in_range(side.offset + self.number()?)?;
        }
        Ok(side)
    }

    fn word(&self) -> &'a str {
        let is_part = |(at, c): &(usize, char)| {
            c.is_alphanumeric() || "_′.$…".contains(*c) || *at == 0 && *c == '%'
        };
        let end = self.text.rest.char_indices().find(|it| !is_part(it));
        &self.text.rest[..end.map_or(self.text.rest.len(), |(at, _)| at)]
    }

    /// It may have its subscript, or LLVM's sigil. `nᵤ` or `unsigned n` is read as unsigned.
    fn input(&mut self) -> Result<Option<Input>, String> {
        let has_prefix = self.text.eat_any(&["unsigned ", "(unsigned)"]);
        let word = self.word();
        let is_number = word.chars().next().is_none_or(|first| first.is_ascii_digit());
        if is_number || LIMITS.iter().any(|limit| limit.0 == word) {
            return Ok(None);
        }
        let name = word.trim_start_matches('%').trim_end_matches(['₀', 'ᵤ']);
        let Some(input) = self.inputs.iter().find(|it| it.name.trim_start_matches('%') == name)
        else {
            let names: Vec<&str> = self.inputs.iter().take(MAX_NAMED).map(|it| &*it.name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            let word = shorten(word);
            return Err(format!("“{word}” is not an integer input. This function has {known}."));
        };
        self.text.skip(word);
        let sign = if has_prefix || word.ends_with('ᵤ') { Sign::Unsigned } else { input.sign };
        Ok(Some(Input { sign, ..input.clone() }))
    }

    fn number(&mut self) -> Result<i128, String> {
        let sign = if self.text.eat_any(&["-", "−"]) { -1 } else { 1 };
        let word = self.word();
        let mut number = match (LIMITS.iter().find(|it| it.0 == word), word.strip_prefix("0x")) {
            (Some(&(_, limit)), _) => Some(limit),
            (_, Some(digits)) => i128::from_str_radix(digits, 16).ok(),
            _ => word.parse().ok(),
        }
        .ok_or_else(|| self.text.expected("a whole number"))?;
        self.text.skip(word);
        if self.text.eat("^") {
            let word = self.word();
            let exponent = word.parse().map_err(|_| self.text.expected("an exponent"))?;
            self.text.skip(word);
            number = number.saturating_pow(exponent);
        }
        Ok(sign * in_range(number)?)
    }
}

fn in_range(number: i128) -> Result<i128, String> {
    match number.unsigned_abs() <= MAX_NUMBER {
        true => Ok(number),
        false => Err("A number can have 64 bits at most.".into()),
    }
}

fn push(clauses: &mut Vec<Clause>, clause: Clause) -> Result<(), String> {
    if clause.0.term.is_none() && clause.2.term.is_none() {
        return Err("A comparison must name an input.".into());
    }
    clauses.push(clause);
    match clauses.len() <= MAX_CLAUSES {
        true => Ok(()),
        false => Err(format!("There can be {MAX_CLAUSES} comparisons at most.")),
    }
}

fn remainder(input: Input, modulus: i128) -> Result<Side, String> {
    let most = Term { input: input.clone(), modulus: None }.range().high;
    match (1..=most).contains(&modulus) {
        true => Ok(Side { term: Some(Term { input, modulus: Some(modulus) }), offset: 0 }),
        false => Err(format!("The divisor of {} must be from 1 to {most}.", input.name)),
    }
}

fn multiple(side: Side, of: i128, predicate: Predicate) -> Result<Clause, String> {
    let Side { term: Some(Term { input, modulus: None }), offset: 0 } = side else {
        return Err("Only an input on its own can be called even, odd or a multiple.".into());
    };
    Ok(Clause(remainder(input, of)?, predicate, Side { term: None, offset: 0 }))
}
