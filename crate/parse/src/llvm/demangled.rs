//! Finds the end of a name that Compiler Explorer has demangled and left without quotes.
//!
//! ```text
//! call void @std::vector<int, A>::push_back(int const&)(ptr %v, ptr @vtable for Shape)
//!            '------------- function name ------------'              '- data name --'
//! br label %Shape::area() const.exit
//! ```

use phiscope_ir::Span;

use super::lexer::{Kind, Lexer, Token};
use super::syntax::Result;

#[derive(Clone, Copy)]
pub enum Naming {
    /// A list of arguments or parameters follows the name.
    Function,
    Data,
}

impl<'a> Lexer<'a> {
    pub fn global(&mut self, naming: Naming) -> Result<Token<'a>> {
        let mut token = self.token;
        if token.kind == Kind::Global && self.demangled && !token.quoted {
            let start = token.span.start as usize + 1;
            let name = match naming {
                Naming::Function => function_name(&self.source[start..]),
                Naming::Data => data_name(&self.source[start..]),
            };
            token.text = name.unwrap_or(token.text);
            token.span.end = (start + token.text.len()) as u32;
        }
        if token.kind != Kind::Global || (token.text.is_empty() && !token.quoted) {
            return self.expected("a name that starts with `@`");
        }
        self.seek(token.span.end as usize);
        Ok(token)
    }

    /// Takes the label that stands here, if one does.
    pub fn label(&mut self) -> Option<Token<'a>> {
        let Token { kind, span, starts_line, .. } = self.token;
        if kind == Kind::Label && !self.source[span.end as usize..].starts_with(':') {
            return Some(self.take());
        }
        let rest = &self.source[span.start as usize..];
        let name = starts_line.then(|| inlined_label(rest)).flatten();
        let Some(text) = name.filter(|name| rest[name.len()..].starts_with(':')) else {
            return (kind == Kind::Label).then(|| self.take());
        };
        let span = Span { start: span.start, end: span.start + text.len() as u32 + 1 };
        let label = Token { kind: Kind::Label, text, span, ..self.token };
        self.seek(span.end as usize);
        Some(label)
    }
}

/// The arguments are the last parentheses that follow a C++ signature. A Rust path has no
/// signature, and there they are the first that are not part of a type.
fn function_name(text: &str) -> Option<&str> {
    let (mut depth, mut open, mut first, mut last) = (0usize, 0, None, None);
    for (at, byte) in text.bytes().enumerate() {
        match (byte, depth) {
            (b';' | b'@', 0) | (b'\n' | b'\r', _) => break,
            (b'(', 0) => (open, depth) = (at, 1),
            (b'(', _) => depth += 1,
            (b')', 1) => {
                depth = 0;
                let (name, rest) = (&text[..open], &text[at + 1..]);
                if [")", " const", " volatile", "&", "]"].iter().any(|end| name.ends_with(end)) {
                    last = Some(name);
                } else if rest.is_empty()
                    || rest.starts_with([' ', '\n', '\r'])
                    || rest.starts_with(", !")
                {
                    first = first.or(Some(name));
                }
            }
            (b')', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    last.or(first).filter(|name| looks_demangled(name))
}

/// The words that may follow a name.
const SEQUELS: [&str; 9] = [
    " to ",
    " unwind ",
    " [",
    " syncscope(",
    " unordered",
    " monotonic",
    " acquire",
    " release",
    " seq_cst",
];

/// The name runs to the first comma or closing bracket that is not its own.
fn data_name(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let is_operator = || bytes[..at].ends_with(b"operator");
        match byte {
            b'<' | b'>' | b'-' | b',' | b'%' | b'=' if is_operator() => {
                at += rest[1..].iter().take_while(|b| b"<>=".contains(b)).count();
            }
            b'\n' | b'\r' | b'%' | b'@' => break,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            b')' | b']' | b'}' | b'>' | b',' | b';' | b'=' => break,
            b':' if rest.starts_with(b"::") => at += 1,
            b':' => break,
            b' ' if rest.starts_with(b" []") => {}
            b' ' if SEQUELS.iter().any(|word| rest.starts_with(word.as_bytes())) => break,
            _ => {}
        }
        at += 1;
    }
    Some(text[..at].trim_end()).filter(|name| depth == 0 && looks_demangled(name))
}

/// The inliner names the block after a call by its callee, and that name is demangled too.
pub fn inlined_label(text: &str) -> Option<&str> {
    data_name(text).filter(|name| name.contains(".exit"))
}

/// Keeps a mere slip, such as a missing comma after a name, from passing as a name.
fn looks_demangled(name: &str) -> bool {
    ["::", "(", "<", "[abi:", " for "].iter().any(|mark| name.contains(mark))
        && !name.contains(" %")
}
