//! The `define` or `declare` line of a function.

use phiscope_ir::Span;

use super::attributes::{Attributes, Groups};
use super::demangled::Naming;
use super::keywords::begins_item;
use super::lexer::{Kind, Lexer, Token};
use super::syntax::Result;
use super::types::{TypeId, Types};

pub struct Parameter<'a> {
    pub name: Option<Token<'a>>,
    pub ty: TypeId,
    pub attributes: Attributes,
}

pub struct Header<'a> {
    pub name: &'a str,
    pub result: TypeId,
    pub parameters: Vec<Parameter<'a>>,
    pub attributes: Attributes,
    pub span: Span,
}

impl<'a> Header<'a> {
    /// Reads through the `{` of a definition, or to the end of a declaration.
    pub fn read(lexer: &mut Lexer<'a>, types: &mut Types<'a>, groups: &Groups) -> Result<Self> {
        lexer.or_demangled(|lexer| {
            let keyword = lexer.take();
            skip_attachments(lexer)?;
            let mut attributes = lexer.value_attributes()?;
            let result = types.read(lexer)?;
            let name = lexer.global(Naming::Function)?.text;
            let parameters = parameters(lexer, types)?;
            let defines = keyword.is("define");
            attributes |= lexer.function_attributes(groups, defines)?;
            while ["prefix", "prologue", "personality"].iter().any(|word| lexer.eat_word(word)) {
                types.read(lexer)?;
                lexer.skip_constant()?;
            }
            let next = lexer.token;
            if defines {
                skip_attachments(lexer)?;
                lexer.expect(b'{')?;
            } else if !(next.starts_line || next.kind == Kind::End || begins_item(next.text)) {
                return lexer.expected("an attribute or the end of the line");
            }
            let span = lexer.since(keyword.span.start);
            Ok(Header { name, result, parameters, attributes, span })
        })
    }
}

fn parameters<'a>(lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Result<Vec<Parameter<'a>>> {
    let mut parameters = Vec::new();
    lexer.expect(b'(')?;
    let mut goes_on = !lexer.eat(b')');
    while goes_on {
        if !lexer.eat_word("...") {
            let (ty, attributes) = (types.read(lexer)?, lexer.value_attributes()?);
            let name = (lexer.token.kind == Kind::Local).then(|| lexer.take());
            parameters.push(Parameter { name, ty, attributes });
        }
        goes_on = lexer.list_goes_on(b')')?;
    }
    Ok(parameters)
}

/// Skips pairs such as `!dbg !7`.
fn skip_attachments(lexer: &mut Lexer) -> Result<()> {
    while lexer.token.kind == Kind::Metadata && !lexer.at_item() {
        lexer.skip_metadata()?;
    }
    Ok(())
}
