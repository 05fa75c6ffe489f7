//! Statements become blocks and edges.

use phiscope_ir::{self as ir, Block, EdgeKind, Flags, Op, Reading, Span};
use rustc_hash::FxHashSet;

use super::condition::Targets;
use super::{Lowerer, Operand};
use crate::c::syntax::{Expr, Loop, Name, Statement, StatementKind, Storage};
use crate::c::types::Type;

/// The labels of one switch.
pub struct Cases {
    value: Operand,
    default: Option<Block>,
    edges: Vec<(Block, EdgeKind)>,
    seen: FxHashSet<i64>,
}

/// `declared` is where the statement declares variables.
fn outline(kind: &StatementKind, declared: impl Iterator<Item = Span>) -> ir::StatementKind {
    use ir::StatementKind as Kind;
    let span = |expr: &Option<Expr>| expr.as_ref().map(|expr| expr.span).unwrap_or_default();
    match kind {
        StatementKind::Loop(repeated) if repeated.keyword == "do" => Kind::DoLoop,
        StatementKind::Loop(repeated) => Kind::Loop {
            start: repeated.start.as_ref().map(|start| start.span).unwrap_or_default(),
            test: span(&repeated.condition),
            step: span(&repeated.step),
        },
        StatementKind::Declaration(declaration) => {
            let variables = declared.filter(|span| !span.is_empty()).count();
            let defines_a_type = declaration.specifiers.definition.is_some();
            match variables == declaration.declarators.len() && !defines_a_type {
                true => Kind::Variables,
                false => Kind::Declaration {
                    is_static: declaration.specifiers.storage == Storage::Static,
                },
            }
        }
        StatementKind::Block(_) => Kind::Block,
        StatementKind::Switch(..) => Kind::Switch,
        StatementKind::Break => Kind::Break,
        StatementKind::Continue => Kind::Continue,
        StatementKind::Label(_) => Kind::Label,
        StatementKind::Case(_) => Kind::Case,
        StatementKind::Goto(_) | StatementKind::Return(_) => Kind::Leave,
        _ => Kind::Other,
    }
}

/// What is left to do, once what comes after it on the stack is done.
enum Task<'s> {
    Statements(&'s [Statement<'s>]),
    /// Fills in the entry at this place, for a statement that began with so many variables.
    Outline(&'s StatementKind<'s>, usize, usize),
    /// The rest of a chain of `else if`, and the block that follows it.
    Arms(&'s [(Expr<'s>, Statement<'s>)], &'s Option<Statement<'s>>, Option<Block>),
    Jump(Block),
    Start(Block),
    /// Restores where `break` and `continue` lead.
    Targets(Option<Block>, Option<Block>),
    Latch(&'s Loop<'s>, LoopBlocks),
    /// Ends the switch of the first block at the second, and restores the cases around it.
    CloseSwitch(Block, Block, Option<Cases>),
}

#[derive(Clone, Copy)]
struct LoopBlocks {
    test: Block,
    body: Block,
    step: Block,
    end: Block,
}

impl<'s> Task<'s> {
    fn of(statement: &'s Statement<'s>) -> Self {
        Task::Statements(std::slice::from_ref(statement))
    }
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn statement(&mut self, statement: &Statement<'s>) {
        let tasks = &mut Vec::new();
        self.begin_statement(statement, tasks);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Statements([]) => {}
                Task::Statements([first, rest @ ..]) => {
                    tasks.push(Task::Statements(rest));
                    self.begin_statement(first, tasks);
                }
                Task::Outline(kind, place, variables) => {
                    let f = &mut self.body.code.f;
                    let declared = f.variables.values().skip(variables).map(|it| it.span);
                    f.statements[place].kind = outline(kind, declared);
                    f.statements[place].inner = (f.statements.len() - place - 1) as u32;
                }
                Task::Arms([(test, arm), rest @ ..], otherwise, end) => {
                    let [then, other, own_end] = self.parts("if", ["then", "else", "end"]);
                    let end = end.unwrap_or(own_end);
                    self.is_muted = false;
                    self.test(test, then, other);
                    self.body.code.start(then);
                    tasks.push(Task::Arms(rest, otherwise, Some(end)));
                    tasks.extend([Task::Start(other), Task::Jump(end), Task::of(arm)]);
                }
                Task::Arms([], otherwise, end) => {
                    tasks.extend(end.map(Task::Start));
                    tasks.push(Task::Statements(otherwise.as_slice()));
                }
                Task::Jump(to) => self.body.code.jump(to, Span::default()),
                Task::Start(block) => self.body.code.start(block),
                Task::Targets(end, step) => {
                    (self.body.break_target, self.body.continue_target) = (end, step)
                }
                Task::Latch(repeated, blocks) => self.latch(repeated, blocks),
                Task::CloseSwitch(block, end, outer) => {
                    if let Some(cases) = std::mem::replace(&mut self.body.cases, outer) {
                        self.close_switch(block, cases, end);
                    }
                }
            }
        }
    }

    fn begin_statement(&mut self, statement: &Statement<'s>, tasks: &mut Vec<Task<'s>>) {
        let span = statement.span;
        let f = &mut self.body.code.f;
        tasks.push(Task::Outline(statement.kind, f.statements.len(), f.variables.len()));
        f.statements.push(ir::Statement { kind: ir::StatementKind::Other, span, inner: 0 });
        self.is_muted = false;
        match statement.kind {
            StatementKind::Expr(expr) => self.discard(expr),
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Block(inner) => tasks.push(Task::Statements(inner)),
            StatementKind::If(arms, otherwise) => tasks.push(Task::Arms(arms, otherwise, None)),
            StatementKind::Loop(repeated) => self.repetition(repeated, tasks),
            StatementKind::Switch(value, body) => self.switch(value, body, tasks),
            StatementKind::Case(value) => self.case(value.as_ref(), span),
            StatementKind::Label(name) => self.start_label(*name, true),
            StatementKind::Goto(name) => {
                let target = self.label(*name);
                self.body.code.jump(target, span);
            }
            StatementKind::Break => self.leave(self.body.break_target, "a loop or a switch", span),
            StatementKind::Continue => self.leave(self.body.continue_target, "a loop", span),
            StatementKind::Return(value) => self.give_back(value.as_ref(), span),
            StatementKind::Line(line) => self.line(line, span),
            StatementKind::Faulty => {
                // It may have held any jump or assignment.
                self.body.code.f.reading = Reading::EdgesMissing;
                self.row(Op::Unread, span, &[]);
            }
        }
    }

    pub(super) fn label(&mut self, name: Name<'s>) -> Block {
        let code = &mut self.body.code;
        self.body.labels.entry(name.text).or_insert_with(|| (code.add(""), name)).0
    }

    /// A line's number does not name its block, and starts one only if a jump leads there.
    pub(super) fn start_label(&mut self, name: Name<'s>, names_block: bool) {
        let block = self.label(name);
        let draft = &mut self.body.code.blocks[block];
        if draft.is_started {
            return self.complain(name.span, format!("there is already a label `{}`", name.text));
        } else if names_block {
            (draft.name, draft.label) = (name.text.into(), Some(name.span));
        }
        self.body.code.start(block);
    }

    fn leave(&mut self, target: Option<Block>, around: &str, span: Span) {
        match target {
            Some(target) => self.body.code.jump(target, span),
            None => self.complain(span, format!("expected this inside {around}")),
        }
    }

    fn give_back(&mut self, value: Option<&Expr<'s>>, span: Span) {
        let value = value.map(|value| self.in_order(|this| this.value(value)));
        let value = match (value, self.body.result.clone()) {
            (Some(value), Some(Type::VOID) | None) if value.ty == Type::VOID => {
                self.evaluate_only(value);
                None
            }
            (Some(value), Some(Type::VOID)) => {
                Some(self.fault(value.span, "a `void` function returns no value"))
            }
            (Some(value), Some(ty)) => Some(self.convert(value, &ty)),
            (value, _) => value,
        };
        let row = self.make(Op::Return, Type::VOID, span, value.as_ref().as_slice()).value;
        let is_unsigned = value.is_some_and(|value| value.ty.is_integer() && !value.ty.is_signed());
        self.body.code.f[row].flags.set(phiscope_ir::Flags::UNSIGNED, is_unsigned);
        self.body.code.end(row, Vec::new());
    }

    fn repetition(&mut self, repeated: &'s Loop<'s>, tasks: &mut Vec<Task<'s>>) {
        repeated.start.iter().for_each(|start| self.statement(start));
        let [test, body, step, end] = match repeated.keyword {
            "do" => self.parts("do", ["test", "body", "test", "end"]),
            "for" => self.parts("for", ["head", "body", "step", "end"]),
            _ => self.parts("while", ["head", "body", "step", "end"]),
        };
        let blocks = LoopBlocks { test, body, step, end };
        if repeated.keyword != "do" {
            self.loop_test(repeated, blocks);
        }
        self.body.code.start(body);
        let outer = Task::Targets(
            self.body.break_target.replace(end),
            self.body.continue_target.replace(step),
        );
        tasks.extend([Task::Latch(repeated, blocks), outer, Task::of(&repeated.body)]);
    }

    fn loop_test(&mut self, repeated: &Loop<'s>, LoopBlocks { test, body, end, .. }: LoopBlocks) {
        let (header, flag) = if repeated.keyword == "do" {
            (body, Flags::BOTTOM_TEST)
        } else {
            (test, Flags::TOP_TEST)
        };
        self.body.code.start(test);
        (self.is_muted, self.body.saw_constant_test) = (false, false);
        if let Some(condition) = &repeated.condition {
            let first = self.body.code.f.values.len();
            self.condition(condition, Targets { yes: body, no: end, word: "while" });
            let added = self.body.code.f.values.values_mut().skip(first);
            added.filter(|value| value.op == Op::Branch).for_each(|branch| branch.flags |= flag);
            // C11 6.8.5: a loop whose condition is not a constant may be assumed to end.
            self.body.code.blocks[header].must_progress = !self.body.saw_constant_test;
        }
    }

    fn latch(&mut self, repeated: &Loop<'s>, blocks: LoopBlocks) {
        self.body.code.start(blocks.step);
        if repeated.keyword == "do" {
            self.loop_test(repeated, blocks);
        } else {
            repeated.step.iter().for_each(|step| self.discard(step));
            self.body.code.jump(blocks.test, Span::default());
        }
        self.body.code.start(blocks.end);
    }

    /// Ends the block with a switch that has no edges yet.
    pub(super) fn open_switch(&mut self, value: &Expr<'s>) -> (Block, Cases) {
        let value = self.in_order(|this| this.value(value));
        let value = if value.ty.is_integer() {
            self.promote(value)
        } else {
            self.mistyped(&value, "an integer")
        };
        let row = self.make(Op::Switch, Type::VOID, value.span, &[&value]).value;
        let cases = Cases { value, default: None, edges: Vec::new(), seen: FxHashSet::default() };
        (self.body.code.end(row, Vec::new()), cases)
    }

    /// Gives its constant, or `None` for the default.
    pub(super) fn add_case(
        &mut self,
        cases: &mut Cases,
        value: Option<&Expr<'s>>,
        to: Block,
        span: Span,
    ) -> Option<i64> {
        let number = value.map(|value| self.constant_integer(value, &cases.value.ty));
        match number {
            None if cases.default.replace(to).is_none() => {}
            Some(number) if cases.seen.insert(number) => {
                let constant = self.make(Op::Int(number), cases.value.ty.clone(), span, &[]);
                let spelling = value.map_or("", |value| self.short_spelling(value));
                cases.edges.push((to, EdgeKind::Case(self.spelled(constant, spelling).value)));
            }
            _ => self.complain(span, "the switch already has this case"),
        }
        number
    }

    /// Of a literal or an enumerator.
    fn short_spelling(&self, expr: &Expr<'s>) -> &'s str {
        match *expr.kind {
            crate::c::syntax::ExprKind::Literal(_, _, text) => text,
            _ => expr
                .symbol()
                .filter(|it| self.statics.contains_key(it))
                .map_or("", |it| self.symbols[it].name),
        }
    }

    pub(super) fn close_switch(&mut self, block: Block, mut cases: Cases, end: Block) {
        cases.edges.insert(0, (cases.default.unwrap_or(end), EdgeKind::Default));
        self.body.code.blocks[block].exits = cases.edges;
        self.body.code.start(end);
    }

    fn switch(&mut self, value: &Expr<'s>, body: &'s Statement<'s>, tasks: &mut Vec<Task<'s>>) {
        let ((block, cases), [end]) = (self.open_switch(value), self.parts("switch", ["end"]));
        tasks.extend([
            Task::CloseSwitch(block, end, self.body.cases.replace(cases)),
            Task::Targets(self.body.break_target.replace(end), self.body.continue_target),
            Task::of(body),
        ]);
    }

    fn case(&mut self, value: Option<&Expr<'s>>, span: Span) {
        let Some(mut cases) = self.body.cases.take() else {
            return self.complain(span, "expected this inside a switch");
        };
        let block = self.body.code.add("");
        self.body.code.blocks[block].name = match self.add_case(&mut cases, value, block, span) {
            Some(number) => format!("case.{number}").replace('-', "minus"),
            None => "default".into(),
        };
        self.body.cases = Some(cases);
        self.body.code.start(block);
    }
}
