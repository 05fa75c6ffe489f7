//! The tree that the parser makes. Statements may nest deep, and so may the lists of an initialiser
//! and the fields of a struct. The rest may be walked recursively, as far as an [`ExprKind::Part`].

use cranelift_entity::PrimaryMap;
use phiscope_ir::{Op, Span};
use typed_arena::Arena;

use super::lexer::Token;
use super::symbols::{Symbol, SymbolData};
use super::types::{Qualifiers, Type};

/// Owns the tree, so that dropping it takes no recursion.
#[derive(Default)]
pub struct Nodes<'s> {
    pub statements: Arena<StatementKind<'s>>,
    pub exprs: Arena<ExprKind<'s>>,
}

pub struct Unit<'s> {
    pub symbols: PrimaryMap<Symbol, SymbolData<'s>>,
    pub items: Vec<Item<'s>>,
}

pub enum Item<'s> {
    Function(Box<Definition<'s>>),
    /// A declaration, or a bare statement.
    Statement(Statement<'s>),
}

pub struct Definition<'s> {
    pub span: Span,
    /// It has one declarator.
    pub header: Declaration<'s>,
    pub body: Vec<Statement<'s>>,
    pub closing_brace: Span,
    /// The names of the file's scope that it mentions.
    pub outer_names: Vec<&'s str>,
}

#[derive(Clone, Copy, Default)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub struct Declaration<'s> {
    pub specifiers: Specifiers<'s>,
    pub declarators: Vec<Declarator<'s>>,
    /// On one line, with macros expanded.
    pub text: String,
}

pub struct Specifiers<'s> {
    pub base: Base<'s>,
    pub qualifiers: Qualifiers,
    pub storage: Storage,
    /// The text of the struct, union or enum that they define, if they do.
    pub definition: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Automatic,
    Static,
    Extern,
    Typedef,
}

pub enum Base<'s> {
    /// As in `main()` or `f(n)`.
    Unstated,
    Basic(Type),
    Typedef(Symbol),
    Record {
        tag: Symbol,
        is_union: bool,
        fields: Option<Vec<Declaration<'s>>>,
    },
    Enum {
        tag: Symbol,
        constants: Option<Vec<(Symbol, Option<Expr<'s>>)>>,
    },
}

#[derive(Default)]
pub struct Declarator<'s> {
    /// Its text is empty in a cast, and may be for a parameter.
    pub name: Name<'s>,
    pub symbol: Option<Symbol>,
    /// What is done to the base type, in order.
    pub derivations: Vec<Derivation<'s>>,
    /// A function has them. It returns the type that the derivations make.
    pub parameters: Option<Parameters<'s>>,
    pub initializer: Option<Expr<'s>>,
    /// From the name to the end of the initialiser.
    pub span: Span,
}

pub enum Derivation<'s> {
    Pointer(Qualifiers),
    Array(Option<Expr<'s>>, Qualifiers),
}

#[derive(Default)]
pub struct Parameters<'s> {
    pub list: Vec<Typed<'s>>,
    /// There may be more, as after `...` or in `()`.
    pub is_open: bool,
}

/// A parameter, or the type in a cast.
pub struct Typed<'s> {
    pub specifiers: Specifiers<'s>,
    pub declarator: Declarator<'s>,
}

#[derive(Clone, Copy)]
pub struct Statement<'s> {
    pub kind: &'s StatementKind<'s>,
    pub span: Span,
}

pub enum StatementKind<'s> {
    Expr(Expr<'s>),
    Declaration(Box<Declaration<'s>>),
    Block(Vec<Statement<'s>>),
    /// A chain of `else if`, and its last `else`.
    If(Vec<(Expr<'s>, Statement<'s>)>, Option<Statement<'s>>),
    Loop(Box<Loop<'s>>),
    Switch(Expr<'s>, Statement<'s>),
    /// `None` is the default.
    Case(Option<Expr<'s>>),
    Label(Name<'s>),
    Goto(Name<'s>),
    Break,
    Continue,
    Return(Option<Expr<'s>>),
    Line(Box<Line<'s>>),
    /// Text that could not be read.
    Faulty,
}

pub struct Loop<'s> {
    /// `for`, `while` or `do`.
    pub keyword: &'s str,
    pub start: Option<Statement<'s>>,
    pub condition: Option<Expr<'s>>,
    pub step: Option<Expr<'s>>,
    pub body: Statement<'s>,
}

/// What only the notation has.
pub enum Line<'s> {
    /// `(3)`, `3)` or `3.`
    Number(Name<'s>),
    /// With several targets, any one may be taken.
    Goto(Vec<Name<'s>>),
    /// `if test goto taken else otherwise`. In a bare graph the arrows give the targets.
    If {
        test: Expr<'s>,
        is_negated: bool,
        taken: Option<Name<'s>>,
        otherwise: Option<Name<'s>>,
    },
    Switch(Expr<'s>, Vec<(Option<Expr<'s>>, Name<'s>)>),
    Phi(Expr<'s>, Vec<(Option<Name<'s>>, Expr<'s>)>),
    /// `target = π(source …) from block`
    Pi {
        target: Expr<'s>,
        source: Expr<'s>,
        from: Option<Name<'s>>,
    },
    /// `A -> B, C -> D` has three groups. The first is empty if it is the block in hand.
    Arrows(Vec<Vec<Name<'s>>>),
    Param(Expr<'s>),
}

#[derive(Clone, Copy)]
pub struct Expr<'s> {
    pub kind: &'s ExprKind<'s>,
    pub span: Span,
    /// The longest way down, to a leaf or a part.
    pub height: u32,
}

pub enum ExprKind<'s> {
    Literal(Op, Type, &'s str),
    /// The bytes, and the text.
    String(Vec<u8>, String),
    Name(Symbol),
    /// `...`
    Unknown,
    /// `⊥`
    Undefined,
    Prefix(&'s str, Expr<'s>),
    /// `++` or `--`, as `+` or `-`.
    Step {
        sign: &'s str,
        target: Expr<'s>,
        is_postfix: bool,
    },
    Binary(&'s str, Expr<'s>, Expr<'s>),
    /// The sign is `+` for `+=`, and empty for `=`.
    Assign(&'s str, Expr<'s>, Expr<'s>),
    Conditional(Expr<'s>, Expr<'s>, Expr<'s>),
    Call(Name<'s>, Vec<Expr<'s>>),
    /// `call f, 2` takes the last two `param`s.
    CallWithParams(Name<'s>, Option<usize>),
    Index(Expr<'s>, Expr<'s>),
    Member {
        base: Expr<'s>,
        field: Name<'s>,
        is_arrow: bool,
    },
    /// With the text of `(type)`.
    Cast(Box<Typed<'s>>, String, Expr<'s>),
    SizeOfType(Box<Typed<'s>>),
    SizeOf(Expr<'s>),
    /// An initialiser in braces, and its text.
    List(Vec<ListItem<'s>>, &'s [Token<'s>]),
    /// A tall operand, which is lowered by itself.
    Part(Expr<'s>),
}

pub type ListItem<'s> = (Vec<Designator<'s>>, Expr<'s>);

pub enum Designator<'s> {
    Index(Expr<'s>),
    Field(Name<'s>),
}

impl<'s> ExprKind<'s> {
    /// Visits the expressions just below it, from left to right.
    pub fn operands(&self, visit: &mut dyn FnMut(&Expr<'s>)) {
        use ExprKind::*;
        if let Cast(ty, ..) | SizeOfType(ty) = self {
            for derivation in &ty.declarator.derivations {
                if let Derivation::Array(Some(length), _) = derivation {
                    visit(length);
                }
            }
        }
        match self {
            Prefix(_, only)
            | Step { target: only, .. }
            | Member { base: only, .. }
            | Cast(_, _, only)
            | SizeOf(only)
            | Part(only) => visit(only),
            Binary(_, left, right) | Assign(_, left, right) | Index(left, right) => {
                [left, right].into_iter().for_each(visit)
            }
            Conditional(test, yes, no) => [test, yes, no].into_iter().for_each(visit),
            Call(_, arguments) => arguments.iter().for_each(visit),
            List(items, _) => items.iter().for_each(|(_, item)| visit(item)),
            Literal(..) | String(..) | Name(_) | Unknown | Undefined | CallWithParams(..)
            | SizeOfType(_) => {}
        }
    }
}

impl Expr<'_> {
    pub fn symbol(&self) -> Option<Symbol> {
        if let ExprKind::Name(symbol) = *self.kind { Some(symbol) } else { None }
    }
}
