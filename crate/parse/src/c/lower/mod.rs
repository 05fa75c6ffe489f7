//! From the tree to IR.
//!
//! An expression is lowered in two parts, as in CIL (Necula, McPeak, Rahul and Weimer, 2002). Its
//! assignments and branches are emitted at once, as rows of their own. The rest stays pending until
//! the row that uses it is emitted, so every row reads like a statement, and what must outlive a
//! row goes into a variable `t1`. C leaves the order of evaluation open wherever this changes it.
//!
//! A tall expression goes in [`parts`], so that recursion over a tree or a row is bounded.
//!
//! A fault yields an [`Op::Unread`] of type `int`, and lowering goes on.

mod call;
mod condition;
mod constant;
mod conversion;
mod declaration;
mod expression;
mod function;
mod initializer;
mod notation;
mod operator;
mod parts;
mod place;
mod statement;
mod types;

use cranelift_entity::PrimaryMap;
use phiscope_ir::{Block, Flags, Language, Module, Op, Reading, Span, Value, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{Symbol, SymbolData};
use super::syntax::{Item, Name, Statement, StatementKind, Unit};
use super::types::{Records, Type};
use crate::drafts::Drafts;
use crate::faults::Faults;

/// A value with its C type, and the text that it comes from.
#[derive(Clone)]
struct Operand {
    value: Value,
    ty: Type,
    span: Span,
}

/// What a name stands for.
#[derive(Clone)]
struct Object {
    ty: Type,
    home: Home,
    /// The value of an enumerator, or of a `const` scalar.
    constant: Option<Op>,
}

#[derive(Clone)]
enum Home {
    /// With its only value, if nothing assigns it again.
    Variable(Variable, Option<Value>),
    Slot(Value),
    Global(String),
    /// An enumerator, or a constant of the library.
    Nowhere,
}

#[derive(Clone)]
struct Signature {
    result: Type,
    parameters: Vec<Type>,
    is_open: bool,
    is_defined: bool,
}

/// The state of the function in hand. The file's scope has one too, for its constants.
#[derive(Default)]
struct Body<'s> {
    code: Drafts,
    is_function: bool,
    /// Undeclared names are variables and inputs.
    is_lenient: bool,
    /// `None` if any type will do.
    result: Option<Type>,
    objects: FxHashMap<Symbol, Object>,
    globals: FxHashMap<String, Value>,
    constants: FxHashMap<Variable, Op>,
    /// The variables that are inputs if some path reads them before it sets them.
    possible_inputs: Vec<(Variable, Flags)>,
    /// How many objects have had each name.
    names: FxHashMap<String, usize>,
    temporaries: Vec<Variable>,
    counts: FxHashMap<&'static str, usize>,
    labels: FxHashMap<&'s str, (Block, Name<'s>)>,
    break_target: Option<Block>,
    continue_target: Option<Block>,
    cases: Option<statement::Cases>,
    /// Where postfix steps may wait for the end of the statement, those that do.
    deferred: Option<Vec<(Variable, Value)>>,
    wants_constant: bool,
    parts: parts::Parts<'s>,
    /// A condition has had a constant part.
    saw_constant_test: bool,
    params: Vec<place::Place>,
    phis: Vec<(Value, Vec<Option<Name<'s>>>)>,
}

struct Lowerer<'s, 'a> {
    symbols: &'a PrimaryMap<Symbol, SymbolData<'s>>,
    symbol_names: FxHashSet<&'s str>,
    faults: &'a mut Faults,
    /// The statement in hand has had its message.
    is_muted: bool,
    module: Module,
    records: Records<'s>,
    /// Of typedefs and tags.
    types: FxHashMap<Symbol, Type>,
    /// What outlives a function.
    statics: FxHashMap<Symbol, Object>,
    global_places: FxHashMap<String, usize>,
    signatures: FxHashMap<&'s str, Signature>,
    body: Body<'s>,
}

/// Unless the tokens are `is_certain`, and the file's declarations sound, no function is whole.
pub fn lower(unit: &Unit, language: Language, is_certain: bool, faults: &mut Faults) -> Module {
    let mut this = Lowerer {
        symbols: &unit.symbols,
        symbol_names: unit.symbols.values().map(|symbol| symbol.name).collect(),
        faults,
        is_muted: false,
        module: Module { language, ..Module::default() },
        records: Records::default(),
        types: FxHashMap::default(),
        statics: FxHashMap::default(),
        global_places: FxHashMap::default(),
        signatures: FxHashMap::default(),
        body: Body {
            code: Drafts::new(Default::default()),
            wants_constant: true,
            ..Body::default()
        },
    };
    let first_local = first_local_declaration(&unit.items);
    let (mut bare, mut definitions) = (Vec::new(), Vec::new());
    for (place, item) in unit.items.iter().enumerate() {
        this.is_muted = false;
        match item {
            Item::Function(definition) => {
                definitions.push((definition, this.declare_definition(definition)))
            }
            Item::Statement(statement) => match statement.kind {
                StatementKind::Declaration(declaration)
                    if place < first_local || statement.span.is_empty() =>
                {
                    this.file_declaration(declaration, statement.span)
                }
                _ => bare.push(statement),
            },
        }
    }
    let is_certain = is_certain && this.body.code.f.reading == Reading::Whole;
    for (definition, result) in definitions {
        this.function(definition, result);
    }
    if bare.iter().any(|statement| does_something(statement)) {
        this.bare_statements(&bare);
    }
    if !is_certain {
        this.module.functions.iter_mut().for_each(|it| it.reading = Reading::EdgesMissing);
    }
    this.module.functions.sort_by_cached_key(|function| function.span.start);
    this.module
}

fn does_something(statement: &Statement) -> bool {
    match statement.kind {
        StatementKind::Faulty => false,
        StatementKind::Block(inner) => !inner.is_empty(),
        StatementKind::Declaration(declaration) => {
            !statement.span.is_empty()
                && declaration.declarators.iter().any(|it| it.initializer.is_some())
        }
        _ => true,
    }
}

/// Bare statements own the declarations that follow the last function.
fn first_local_declaration(items: &[Item]) -> usize {
    let last_function = items.iter().rposition(|item| matches!(item, Item::Function(_)));
    let is_bare = |item: &Item| match item {
        Item::Statement(Statement { kind: StatementKind::Declaration(_), .. })
            if last_function.is_some() =>
        {
            false
        }
        Item::Statement(statement) => does_something(statement),
        Item::Function(_) => false,
    };
    if items.iter().any(is_bare) { last_function.map_or(0, |last| last + 1) } else { items.len() }
}

impl Lowerer<'_, '_> {
    fn is_notation(&self) -> bool {
        self.module.language == Language::Tac
    }

    /// One fault is enough for a statement: the others tend to follow from it.
    fn complain(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.is_muted, true) {
            self.faults.add(span, message);
        }
        self.body.code.f.reading = Reading::EdgesMissing;
    }

    fn fault(&mut self, span: Span, message: impl Into<String>) -> Operand {
        self.complain(span, message);
        self.make(Op::Unread, Type::INT, span, &[])
    }

    /// A pending value.
    fn make(&mut self, op: Op, ty: Type, span: Span, operands: &[&Operand]) -> Operand {
        let code = &mut self.body.code;
        let value = code.f.add_value(op, self.records.lower(&ty), span);
        code.f.set_operands(value, operands.iter().map(|operand| (operand.value, operand.span)));
        code.f[value].flags.set(Flags::UNSIGNED, ty.is_integer() && !ty.is_signed());
        Operand { value, ty, span }
    }

    fn flagged(&mut self, operand: Operand, flags: Flags) -> Operand {
        self.body.code.f[operand.value].flags |= flags;
        operand
    }

    fn spelled(&mut self, operand: Operand, spelling: &str) -> Operand {
        let f = &mut self.body.code.f;
        f.spellings[operand.value] = f.add_text(spelling);
        operand
    }

    fn integer(&mut self, number: i64, ty: Type) -> Operand {
        self.make(Op::Int(number), ty, Span::default(), &[])
    }

    fn op(&self, operand: &Operand) -> Op {
        self.body.code.f[operand.value].op
    }

    /// Emits a row that has no result.
    fn row(&mut self, op: Op, span: Span, operands: &[&Operand]) -> Value {
        let row = self.make(op, Type::VOID, span, operands).value;
        self.body.code.emit(row);
        row
    }

    /// How many things of this kind the function has had, this one included.
    fn count(&mut self, kind: &'static str) -> usize {
        *self.body.counts.entry(kind).and_modify(|count| *count += 1).or_insert(1)
    }

    /// The declaration of `name` as C.
    fn spell(&self, ty: &Type, name: &str) -> String {
        let f = &self.body.code.f;
        self.records.spell(ty, name, |length| match f[length].op {
            Op::Set(variable) => f[f[variable].name].into(),
            _ => f.name_of(length).into(),
        })
    }
}
