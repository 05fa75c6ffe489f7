//! Which declaration each name refers to, and how the program uses it.

use cranelift_entity::{PrimaryMap, entity_impl};
use phiscope_ir::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol);

/// Functions are not symbols: a call finds its function by name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Undeclared,
    Object,
    Typedef,
    /// Of a struct or union.
    Tag,
}

#[derive(Clone, Copy, Default)]
pub struct SymbolData<'s> {
    pub name: &'s str,
    /// Its declaration, or else its first mention.
    pub span: Span,
    pub role: Role,
    pub is_address_taken: bool,
    /// By more than its initialiser.
    pub is_assigned: bool,
    pub is_indexed: bool,
    /// The most subscripts that it is given. A star counts as one.
    pub rank: usize,
    /// `i.2` has the type of `i`.
    pub stem: Option<Symbol>,
}

/// A name, and whether it is a tag.
type Key<'s> = (&'s str, bool);
/// A symbol, and the depth of its scope.
type Binding = (Symbol, usize);

#[derive(Default)]
pub struct Symbols<'s> {
    pub table: PrimaryMap<Symbol, SymbolData<'s>>,
    visible: FxHashMap<Key<'s>, Binding>,
    /// For each scope inside the file's, what its declarations hide.
    scopes: Vec<Vec<(Key<'s>, Option<Binding>)>>,
    /// The undeclared names of the function being read, whatever their scope.
    pub undeclared: FxHashMap<&'s str, Symbol>,
    /// The names of the file's scope that it mentions.
    pub outer_names: Vec<&'s str>,
}

impl<'s> Symbols<'s> {
    pub fn enter(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn leave(&mut self) {
        for (key, hidden) in self.scopes.pop().into_iter().flatten().rev() {
            match hidden {
                Some(hidden) => self.visible.insert(key, hidden),
                None => self.visible.remove(&key),
            };
        }
    }

    pub fn declare(&mut self, name: &'s str, span: Span, role: Role) -> Symbol {
        let symbol = self.table.push(SymbolData { name, span, role, ..SymbolData::default() });
        self.reveal(symbol);
        symbol
    }

    /// Puts `symbol` in the innermost scope.
    pub fn reveal(&mut self, symbol: Symbol) {
        let key = (self.table[symbol].name, self.table[symbol].role == Role::Tag);
        let hidden = self.visible.insert(key, (symbol, self.scopes.len()));
        if let Some(scope) = self.scopes.last_mut() {
            scope.push((key, hidden));
        }
    }

    pub fn find(&self, name: &str, is_tag: bool) -> Option<Symbol> {
        self.visible.get(&(name, is_tag)).map(|&(symbol, _)| symbol)
    }

    pub fn find_innermost(&self, name: &str, is_tag: bool) -> Option<Symbol> {
        let &(symbol, depth) = self.visible.get(&(name, is_tag))?;
        (depth == self.scopes.len()).then_some(symbol)
    }

    pub fn is_in_file_scope(&self) -> bool {
        self.scopes.is_empty()
    }

    pub fn is_typedef(&self, name: &str) -> bool {
        self.find(name, false).is_some_and(|symbol| self.table[symbol].role == Role::Typedef)
    }

    pub fn mention(&mut self, name: &'s str, span: Span) -> Symbol {
        if let Some(&(symbol, depth)) = self.visible.get(&(name, false)) {
            self.outer_names.extend((depth == 0).then_some(name));
            return symbol;
        }
        let stem = name.split_once('.').map(|(stem, _)| self.mention(stem, span));
        let data = SymbolData { name, span, stem, ..SymbolData::default() };
        *self.undeclared.entry(name).or_insert_with(|| self.table.push(data))
    }

    pub fn note_subscripts(&mut self, symbol: Symbol, count: usize) {
        let symbol = self.table[symbol].stem.unwrap_or(symbol);
        self.table[symbol].rank = self.table[symbol].rank.max(count);
    }
}
