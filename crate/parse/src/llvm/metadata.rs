//! The two things we learn from metadata: what variables are called, and which loops must end.

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexer, Token};
use super::syntax::Result;

/// A loop's properties and a variable's name are short. Only so many bytes of a node are kept, as
/// it is read once for each mention.
const LONGEST: usize = 512;

/// Both tables go by the text of a node's number.
#[derive(Default)]
pub struct Nodes<'a> {
    variable_names: FxHashMap<&'a str, &'a str>,
    /// What follows the `!{`.
    lists: FxHashMap<&'a str, &'a str>,
}

impl<'a> Nodes<'a> {
    /// Takes note of a line such as `!7 = !{...}`.
    pub fn add(&mut self, line: &'a str) {
        let Some(equals) = line.bytes().position(|byte| byte == b'=') else { return };
        let (number, node) = (line[1..equals].trim_end(), line[equals + 1..].trim_start());
        let node = node.strip_prefix("distinct").map_or(node, str::trim_start);
        let node = &node[..node.floor_char_boundary(LONGEST)];
        if let Some(list) = node.strip_prefix("!{") {
            self.lists.insert(number, list);
        } else if let Some(fields) = node.strip_prefix("!DILocalVariable(")
            && let Some((before, rest)) = fields.split_once('"')
            && before.trim_end().ends_with("name:")
            && let Some((name, _)) = rest.split_once('"')
        {
            self.variable_names.insert(number, name);
        }
    }

    pub fn variable_name(&self, node: &str) -> Option<&'a str> {
        self.variable_names.get(node).copied()
    }

    /// Whether the `!llvm.loop` node lists `llvm.loop.mustprogress`.
    pub fn must_progress(&self, node: &str) -> bool {
        let properties = self.lists.get(node).map_or("", |list| list).split([',', '}']);
        properties
            .filter_map(|property| self.lists.get(property.trim().strip_prefix('!')?))
            .any(|list| list.trim_start().starts_with("!\"llvm.loop.mustprogress\""))
    }
}

impl<'a> Lexer<'a> {
    /// Skips `!7`, `!"text"`, `!{...}` or `!DIExpression(...)`, and returns its first token.
    pub fn skip_metadata(&mut self) -> Result<Token<'a>> {
        let token = self.expect_kind(Kind::Metadata, "metadata")?;
        if self.at(b'(') || (token.text.is_empty() && self.at(b'{')) {
            self.skip_brackets()?;
        } else if token.text.is_empty() {
            self.expect_kind(Kind::String, "metadata after `!`")?;
        }
        Ok(token)
    }
}
