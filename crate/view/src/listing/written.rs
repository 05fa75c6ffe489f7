//! Instructions as the source spells them.

use phiscope_figure::{Run, Style};
use phiscope_ir::{Language, Op, Span, Value};

use super::{Listing, Name, Token};
use crate::Source;

/// The text, and after it the version that a promoted load reads or a store defines.
pub fn row(listing: &Listing, source: &Source, instruction: Value) -> Vec<Token> {
    let f = &listing.function;
    let named = |value, span| {
        let name = listing.has_name(value).then(|| match listing.folded[value] {
            true => listing.id(listing.name_read(value)),
            false => listing.id(Name::Value(value)),
        });
        Token::Fixed(Run { name, ..Run::plain(source.slice(span)) })
    };
    let (result, rest) = split_result(source, f[instruction].span);
    let mut tokens = Vec::new();
    if let Some(result) = result {
        tokens.extend([named(instruction, result), Token::text(" = ")]);
    }
    // In C the text of a branch is only its condition.
    match f[instruction].op {
        Op::Branch if f.language == Language::C => tokens.push(Token::text("if ")),
        Op::Switch if f.language == Language::C => tokens.push(Token::text("switch ")),
        _ => {}
    }
    tokens.extend(splice(listing, source, instruction, rest, named));
    let version = match f[instruction].op {
        Op::Set(_) if f.language != Language::Llvm && f.versions[instruction].is_none() => {
            return tokens;
        }
        Op::Set(_) => Token::Definition(instruction),
        _ if listing.is_read(instruction) => Token::Read(instruction),
        _ => return tokens,
    };
    tokens.extend([Token::Fixed(Run::new("  ; ", Style::Muted)), version]);
    tokens
}

/// The `%x` of `%x = …`, and what follows the sign up to the metadata.
pub fn split_result(source: &Source, span: Span) -> (Option<Span>, Span) {
    let (text, start) = (source.slice(span), span.start as usize);
    let end = start + text.rfind(", !dbg ").unwrap_or(text.trim_end_matches(';').len());
    match text[..end - start].split_once('=').filter(|_| text.starts_with('%')) {
        Some((name, rest)) => {
            let rest = end - rest.trim_start().len()..end;
            (Some((start..start + name.trim_end().len()).into()), rest.into())
        }
        None => (None, (start..end).into()),
    }
}

/// The text of `span` on one line, with a token in place of each operand that it mentions.
pub fn splice(
    listing: &Listing,
    source: &Source,
    user: Value,
    span: Span,
    operand: impl Fn(Value, Span) -> Token,
) -> Vec<Token> {
    let f = &listing.function;
    let (mut mentions, mut users) = (Vec::new(), vec![user]);
    while let Some(user) = users.pop() {
        for (mention, &value) in f.mentions(user).iter().zip(f.operands(user)) {
            match (listing.folded[value], listing.is_read(value)) {
                (true, false) => users.push(value),
                (true, true) if f.language != Language::Llvm => {
                    mentions.push((f[value].span, value))
                }
                _ => mentions.push((*mention, value)),
            }
        }
    }
    mentions.sort_unstable();
    let between = |start, end| Token::text(one_line(source.slice(Span { start, end })));
    let (mut tokens, mut at) = (Vec::new(), span.start);
    for (mention, value) in mentions {
        let is_inside = at <= mention.start && mention.end <= span.end && !mention.is_empty();
        if is_inside && listing.has_name(value) && !listing.is_read(user) {
            tokens.extend([between(at, mention.start), operand(value, mention)]);
            at = mention.end;
        }
    }
    tokens.push(between(at, span.end));
    tokens
}

fn one_line(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        if !c.is_whitespace() {
            line.push(c);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
    line
}
