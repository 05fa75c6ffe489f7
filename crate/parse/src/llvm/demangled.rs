//! Finds the end of a name that Compiler Explorer has demangled and left without quotes.
//!
//! ```text
//! call void @std::vector<int, A>::push_back(int const&)(ptr %v, ptr @vtable for Shape)
//!            '------------- function name ------------'              '- data name --'
//! ```

use super::lexer::{Kind, Lexer, Result, Token, line_end};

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
            let line = &self.source[start..line_end(self.source, start)];
            let name = match naming {
                Naming::Function => function_name(line),
                Naming::Data => data_name(line),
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
}

/// The arguments are the last parentheses that follow a C++ signature. A Rust path has no
/// signature, and there they are the first that are not part of a type.
fn function_name(line: &str) -> Option<&str> {
    let (mut depth, mut open, mut first, mut last) = (0usize, 0, None, None);
    for (at, byte) in line.bytes().enumerate() {
        match (byte, depth) {
            (b';', 0) => break,
            (b'(', 0) => (open, depth) = (at, 1),
            (b'(', _) => depth += 1,
            (b')', 1) => {
                depth = 0;
                let (name, rest) = (&line[..open], &line[at + 1..]);
                if [")", " const", " volatile", "&", "]"].iter().any(|end| name.ends_with(end)) {
                    last = Some(name);
                } else if rest.is_empty() || rest.starts_with(' ') || rest.starts_with(", !") {
                    first = first.or(Some(name));
                }
            }
            (b')', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    last.or(first).filter(|name| looks_demangled(name))
}

/// The name runs to the first comma or closing bracket that is not its own.
fn data_name(line: &str) -> Option<&str> {
    let bytes = line.as_bytes();
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'<' | b'>' | b'-' | b',' if bytes[..at].ends_with(b"operator") => {
                at += bytes[at + 1..].iter().take_while(|b| b"<>=".contains(b)).count();
            }
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' if depth > 0 => depth -= 1,
            b')' | b']' | b'}' | b'>' | b',' | b';' if depth == 0 => break,
            b' ' if depth == 0 && bytes[at..].starts_with(b" to ") => break,
            _ => {}
        }
        at += 1;
    }
    Some(line[..at].trim_end()).filter(|name| looks_demangled(name))
}

/// Keeps a mere slip, such as a missing comma after a name, from passing as a name.
fn looks_demangled(name: &str) -> bool {
    ["::", "(", "<", "[abi:", " for "].iter().any(|mark| name.contains(mark))
        && !name.contains(" %")
}
