//! Directives and macros.

use std::ops::Range;

use phiscope_ir::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Kind, Token, join};
use super::outside;
use crate::DEEPEST;
use crate::faults::{Faults, Result, fault, too_deep};

/// How many tokens the macros of one file may produce, besides one for each that it has.
const MOST_TOKENS: usize = 1 << 22;

struct Macro<'s> {
    parameters: Option<Vec<&'s str>>,
    body: Vec<Token<'s>>,
    /// It stands for one literal, which rows show by this name.
    is_alias: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// A later `#elif` or `#else` may be.
    NotYet,
    Done,
}

#[derive(Default)]
struct Preprocessor<'s> {
    macros: FxHashMap<&'s str, Macro<'s>>,
    ever_defined: FxHashSet<&'s str>,
    definitions: Vec<String>,
    conditionals: Vec<(Branch, Token<'s>)>,
    most_tokens: usize,
    tokens_used: usize,
}

/// A use of a macro.
struct Call<'s> {
    name: Token<'s>,
    span: Span,
    /// The first ones, expanded.
    arguments: Vec<Vec<Token<'s>>>,
    /// Where the rest are in the list of tokens, the last first.
    written: Vec<Range<usize>>,
}

/// What a run of tokens is expanded for.
enum Purpose<'s> {
    /// It is the next argument, and its expansion starts at this place in the output.
    Argument(Call<'s>, usize),
    /// It stands for this macro, which is not expanded in it.
    Replacement(&'s str),
}

/// What an inner run is for, the rest of the run around it, and the replacements' length before it.
type Around<'s> = (Purpose<'s>, Range<usize>, usize);

pub struct Expansion {
    /// The `#define` of each name that rows show.
    pub definitions: Vec<String>,
    /// No fault leaves the meaning of the tokens in doubt.
    pub is_certain: bool,
}

/// Appends the program's tokens to `out`.
pub fn expand<'s>(
    tokens: &[Token<'s>],
    out: &mut Vec<Token<'s>>,
    faults: &mut Faults,
) -> Expansion {
    let is_directive = |token: &Token| token.starts_line && token.text == "#";
    let (mut this, mut rest, mut is_certain) = (Preprocessor::default(), tokens, true);
    this.most_tokens = MOST_TOKENS + tokens.len();
    while let Some(first) = rest.first() {
        let ends = |token: &Token| is_directive(token) || is_directive(first) && token.starts_line;
        let length = rest[1..].iter().position(ends).map_or(rest.len(), |at| at + 1);
        let (run, after) = rest.split_at(length);
        if is_directive(first) {
            // What a missing header declares is reported where it is used.
            is_certain &= faults.note(this.directive(run)).is_some() || run[1].text == "include";
        } else if this.is_on() && faults.note(this.replace(run, out)).is_none() {
            return Expansion { definitions: this.definitions, is_certain: false };
        }
        rest = after;
    }
    if let Some((_, token)) = this.conditionals.pop() {
        faults.add(token.span, "expected `#endif` for this");
    }
    Expansion { definitions: this.definitions, is_certain }
}

impl<'s> Preprocessor<'s> {
    fn is_on(&self) -> bool {
        self.conditionals.last().is_none_or(|&(branch, _)| branch == Branch::Taken)
    }

    fn directive(&mut self, line: &[Token<'s>]) -> Result<()> {
        let [hash, name, rest @ ..] = line else { return Ok(()) };
        let span = hash.span.to(line[line.len() - 1].span);
        match name.text {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                return self.conditional(*name, rest);
            }
            _ if !self.is_on() => {}
            "define" => return self.define(*name, rest),
            "undef" => rest.iter().for_each(|name| _ = self.macros.remove(name.text)),
            "include" => match join(rest) {
                header if header.starts_with('<') && header.ends_with(".h>") => {}
                header if is_standard(header.trim_matches('"')) => {}
                header => return fault(span, outside(&format!("the header {header}"))),
            },
            "pragma" if join(rest).starts_with("pack") => {
                return fault(span, outside("`#pragma pack`"));
            }
            "pragma" | "line" | "warning" => {}
            "error" => return fault(span, join(rest)),
            other => return fault(span, outside(&format!("`#{other}`"))),
        }
        Ok(())
    }

    fn conditional(&mut self, name: Token<'s>, test: &[Token<'s>]) -> Result<()> {
        let may_be_taken = match name.text {
            "if" | "ifdef" | "ifndef" => self.is_on(),
            _ => match self.conditionals.pop() {
                Some((before, _)) => before == Branch::NotYet,
                None => return fault(name.span, "expected `#if` before this"),
            },
        };
        let holds = match name.text {
            "endif" => return Ok(()),
            _ if !may_be_taken => Some(false),
            "else" => Some(true),
            "ifdef" => test.first().map(|name| self.macros.contains_key(name.text)),
            "ifndef" => test.first().map(|name| !self.macros.contains_key(name.text)),
            _ => self.holds(test),
        };
        let branch = match holds {
            Some(true) => Branch::Taken,
            _ if may_be_taken => Branch::NotYet,
            _ => Branch::Done,
        };
        self.conditionals.push((branch, name));
        let what = "a condition other than a number, a name or `defined`";
        holds.map_or_else(|| fault(name.span, outside(what)), |_| Ok(()))
    }

    fn holds(&self, test: &[Token]) -> Option<bool> {
        let words: Vec<_> =
            test.iter().map(|it| it.text).filter(|it| !matches!(*it, "(" | ")")).collect();
        let negations = words.iter().take_while(|&&word| word == "!").count();
        let holds = match words[negations..] {
            ["defined", name] => self.macros.contains_key(name),
            [word] => match self.macros.get(word).map(|it| &it.body[..]) {
                Some([number]) => number.text.parse::<u64>().ok()? != 0,
                Some(_) => return None,
                None if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    word.parse::<u64>().ok()? != 0
                }
                None => false,
            },
            _ => return None,
        };
        Some(holds == (negations % 2 == 0))
    }

    fn define(&mut self, keyword: Token<'s>, line: &[Token<'s>]) -> Result<()> {
        let Some((name, mut body)) = line.split_first().filter(|(name, _)| name.kind == Kind::Name)
        else {
            return fault(keyword.span, "expected a name after `#define`");
        };
        let mut parameters = None;
        if body.first().is_some_and(|open| open.text == "(" && !open.follows_space) {
            let Some(close) = body.iter().position(|token| token.text == ")") else {
                return fault(body[0].span, "expected `)` for this");
            };
            let names = body[1..close].iter().map(|token| token.text).filter(|&text| text != ",");
            (parameters, body) = (Some(names.collect()), &body[close + 1..]);
        }
        if let Some(token) = line.iter().find(|it| matches!(it.text, "#" | "##" | "__VA_ARGS__")) {
            return fault(token.span, outside(&format!("`{}` in a macro", token.text)));
        }
        let is_literal =
            matches!(body, [only] if matches!(only.kind, Kind::Number | Kind::Character));
        let is_alias = self.ever_defined.insert(name.text) && is_literal && parameters.is_none();
        self.definitions.extend(is_alias.then(|| format!("#define {}", join(line))));
        self.macros.insert(name.text, Macro { parameters, body: body.to_vec(), is_alias });
        Ok(())
    }

    fn replace(&mut self, run: &[Token<'s>], out: &mut Vec<Token<'s>>) -> Result<()> {
        let mut replacements = Vec::<Token>::new();
        let mut around = Vec::<Around>::new();
        let (mut active, mut rest) = (FxHashSet::default(), 0..run.len());
        loop {
            let mut call = if let Some(&name) = tokens_at(run, &replacements, &rest).first() {
                rest.start += 1;
                let is_spent = name.is_spent || active.contains(name.text);
                let found = self.macros.get(name.text).filter(|_| !is_spent);
                let is_called = || {
                    let next = tokens_at(run, &replacements, following(&rest, &around)).first();
                    next.is_some_and(|next| next.text == "(")
                };
                let Some(found) = found.filter(|it| it.parameters.is_none() || is_called()) else {
                    out.push(Token { is_spent, ..name });
                    continue;
                };
                // The arguments may come after the replacements that the name ends.
                while found.parameters.is_some()
                    && rest.is_empty()
                    && let Some((Purpose::Replacement(ended), outer, length)) = around.pop()
                {
                    active.remove(ended);
                    rest = outer;
                    replacements.truncate(length);
                }
                if around.len() == DEEPEST {
                    return fault(name.span, too_deep("macros"));
                }
                Call::read(found, name, tokens_at(run, &replacements, &rest), &mut rest)?
            } else {
                let Some((purpose, outer, length)) = around.pop() else { return Ok(()) };
                rest = outer;
                replacements.truncate(length);
                match purpose {
                    Purpose::Argument(mut call, start) => {
                        call.arguments.push(out.split_off(start));
                        call
                    }
                    Purpose::Replacement(name) => {
                        active.remove(name);
                        continue;
                    }
                }
            };
            let length = replacements.len();
            let (purpose, inner) = if let Some(argument) = call.written.pop() {
                (Purpose::Argument(call, out.len()), argument)
            } else {
                self.substitute(&call, &mut replacements)?;
                active.insert(call.name.text);
                (
                    Purpose::Replacement(call.name.text),
                    run.len() + length..run.len() + replacements.len(),
                )
            };
            around.push((purpose, std::mem::replace(&mut rest, inner), length));
        }
    }

    /// Appends the macro's body, with its arguments in place.
    fn substitute(&mut self, call: &Call<'s>, out: &mut Vec<Token<'s>>) -> Result<()> {
        let (found, span, start) = (&self.macros[call.name.text], call.span, out.len());
        let alias = found.is_alias.then_some(call.name.text);
        for &part in &found.body {
            let own = [Token { alias, ..part }];
            let place = found.parameters.iter().flatten().position(|&name| name == part.text);
            let tokens = place.map_or(&own[..], |place| &call.arguments[place]);
            self.tokens_used += tokens.len().max(1);
            if self.tokens_used > self.most_tokens {
                let most = self.most_tokens;
                return fault(span, format!("macros may expand to {most} tokens in all"));
            }
            let moved = |(index, it): (usize, &Token<'s>)| {
                let follows_space = index == 0 && part.follows_space || it.follows_space;
                Token { span, starts_line: false, follows_space, ..*it }
            };
            out.extend(tokens.iter().enumerate().map(moved));
        }
        if let Some(first) = out.get_mut(start) {
            (first.starts_line, first.follows_space) =
                (call.name.starts_line, call.name.follows_space);
        }
        Ok(())
    }
}

/// Places count on from the run into the replacements that are open.
fn tokens_at<'a, 's>(
    run: &'a [Token<'s>],
    replacements: &'a [Token<'s>],
    places: &Range<usize>,
) -> &'a [Token<'s>] {
    match places.start.checked_sub(run.len()) {
        Some(start) => &replacements[start..start + places.len()],
        None => &run[places.clone()],
    }
}

/// Where the next token is. A replacement runs on into what follows it, but an argument does not.
fn following<'a>(rest: &'a Range<usize>, around: &'a [Around]) -> &'a Range<usize> {
    let outer = around.iter().rev().take_while(|it| matches!(it.0, Purpose::Replacement(_)));
    [rest].into_iter().chain(outer.map(|it| &it.1)).find(|it| !it.is_empty()).unwrap_or(rest)
}

impl<'s> Call<'s> {
    /// Takes `(a, b)`, if the macro needs that, off `rest`, which is where `tokens` are.
    fn read(
        found: &Macro,
        name: Token<'s>,
        tokens: &[Token<'s>],
        rest: &mut Range<usize>,
    ) -> Result<Call<'s>> {
        let (mut written, mut end, mut depth) = (Vec::new(), 0, 0);
        for (at, token) in tokens.iter().enumerate().take_while(|_| found.parameters.is_some()) {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            if depth == 0 || depth == 1 && token.text == "," {
                written.push(rest.start + end + 1..rest.start + at);
                end = at;
            }
            if depth == 0 {
                break;
            }
        }
        let length = if written.is_empty() { 0 } else { end + 1 };
        let last = tokens[..length].last().unwrap_or(&name);
        let span = Span { end: name.span.end.max(last.span.end), ..name.span };
        if depth != 0 {
            return fault(tokens[0].span, "expected `)` for this");
        } else if let Some(names) =
            found.parameters.as_ref().filter(|it| it.len().max(1) != written.len())
        {
            return fault(span, format!("expected {} arguments", names.len()));
        }
        rest.start += length;
        written.reverse();
        Ok(Call { name, span, arguments: Vec::new(), written })
    }
}

fn is_standard(header: &str) -> bool {
    let names = "assert ctype float limits math stdbool stddef stdint stdio stdlib string time";
    names.split(' ').any(|name| header.strip_suffix(".h") == Some(name))
}
