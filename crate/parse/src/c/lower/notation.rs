//! The notation's jumps, line numbers, bare graphs and hand-written phis and pis.

use phiscope_ir::{Block, EdgeKind, Function, Op, Reading, Span, Value};
use rustc_hash::FxHashMap;

use super::condition::Targets;
use super::place::At;
use super::{Lowerer, Operand};
use crate::c::syntax::{Expr, Line, Name, Statement, StatementKind};
use crate::c::types::Type;

fn as_line<'a, 's>(statement: &'a Statement<'s>) -> Option<&'a Line<'s>> {
    if let StatementKind::Line(line) = statement.kind { Some(line) } else { None }
}

fn is_number(name: &Name) -> bool {
    name.text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A block of a bare graph.
#[derive(Default)]
struct Node<'a, 's> {
    name: Name<'s>,
    statements: Vec<&'a Statement<'s>>,
    targets: Vec<Name<'s>>,
    /// Where it first has a line of its own, which decides the order.
    position: Option<usize>,
}

/// The first has no name, and holds the statements before any label.
fn nodes<'a, 's>(statements: &[&'a Statement<'s>]) -> Vec<Node<'a, 's>> {
    let mut nodes = vec![Node { position: Some(0), ..Node::default() }];
    let mut places = FxHashMap::default();
    let mut node = |nodes: &mut Vec<Node<'a, 's>>, name: Name<'s>, position: Option<usize>| {
        let place = *places.entry(name.text).or_insert(nodes.len());
        nodes.extend((place == nodes.len()).then(|| Node { name, ..Node::default() }));
        nodes[place].position = nodes[place].position.or(position);
        place
    };
    let mut current = 0;
    for (position, &statement) in (1..).zip(statements) {
        match (statement.kind, as_line(statement)) {
            (&StatementKind::Label(name), _) => current = node(&mut nodes, name, Some(position)),
            (_, Some(Line::Arrows(groups))) => {
                current = groups[0]
                    .first()
                    .map_or(current, |&name| node(&mut nodes, name, Some(position)));
                for pair in groups.windows(2) {
                    let sources =
                        pair[0].iter().map(|&name| node(&mut nodes, name, Some(position)));
                    let sources =
                        if pair[0].is_empty() { vec![current] } else { sources.collect() };
                    sources.into_iter().for_each(|source| nodes[source].targets.extend(&pair[1]));
                    pair[1].iter().for_each(|&name| _ = node(&mut nodes, name, None));
                }
            }
            _ => nodes[current].statements.push(statement),
        }
    }
    nodes.sort_by_cached_key(|node| node.position.unwrap_or(usize::MAX));
    nodes
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn lines(&mut self, statements: &[&Statement<'s>], closing_brace: Span) {
        if statements.iter().any(|it| matches!(as_line(it), Some(Line::Arrows(_)))) {
            return nodes(statements).iter().for_each(|node| self.node(node, closing_brace));
        }
        // `1:` names a block, unless every line has a number.
        let is_numbered =
            |it: &Statement| matches!(&it.kind, StatementKind::Label(name) if is_number(name));
        let numbers = statements.iter().filter(|it| is_numbered(it)).count();
        let others =
            statements.iter().filter(|it| !matches!(it.kind, StatementKind::Label(_))).count();
        for statement in statements {
            match *statement.kind {
                StatementKind::Label(name) if numbers >= others && is_number(&name) => {
                    self.start_label(name, false)
                }
                _ => self.statement(statement),
            }
        }
    }

    fn node(&mut self, node: &Node<'_, 's>, closing_brace: Span) {
        if !node.name.text.is_empty() {
            self.start_label(node.name, true);
        }
        let targets: Vec<Block> = node.targets.iter().map(|&name| self.label(name)).collect();
        if let ([body @ .., last], &[first, second]) = (&node.statements[..], &targets[..])
            && let Some(Line::If { test, is_negated, taken: None, .. }) = as_line(last)
        {
            body.iter().for_each(|statement| self.statement(statement));
            return if *is_negated {
                self.test(test, second, first)
            } else {
                self.test(test, first, second)
            };
        }
        node.statements.iter().for_each(|statement| self.statement(statement));
        match (self.body.code.current, &targets[..]) {
            (_, []) if node.name.text.is_empty() => {}
            (_, []) => self.fall_off(closing_brace),
            (None, _) => self
                .complain(node.targets[0].span, "this edge leaves a block that has already ended"),
            (_, [only]) => self.body.code.jump(*only, Span::default()),
            (_, several) => self.body.code.end_implicitly(Op::Choose, Span::default(), several),
        }
    }

    pub(super) fn line(&mut self, line: &Line<'s>, span: Span) {
        match line {
            Line::Number(number) => self.start_label(*number, false),
            Line::Goto(names) => {
                let edges = names.iter().map(|&name| (self.label(name), EdgeKind::Plain)).collect();
                let row = self.make(
                    if names.len() == 1 { Op::Jump } else { Op::Choose },
                    Type::VOID,
                    span,
                    &[],
                );
                let row = self.spelled(row, "goto");
                self.body.code.end(row.value, edges);
            }
            Line::If { test, is_negated, taken: Some(taken), otherwise } => {
                let (taken, next) = (self.label(*taken), self.body.code.add(""));
                let other = otherwise.map_or(next, |name| self.label(name));
                let (yes, no, word) =
                    if *is_negated { (other, taken, "ifFalse") } else { (taken, other, "if") };
                self.condition(test, Targets { yes, no, word });
                self.body.code.start(next);
            }
            Line::If { .. } => {
                self.complain(span, "expected `goto` here, or two edges out of this block")
            }
            Line::Switch(value, targets) => {
                let (block, mut cases) = self.open_switch(value);
                for (case, name) in targets {
                    let target = self.label(*name);
                    self.add_case(&mut cases, case.as_ref(), target, name.span);
                }
                let next = self.body.code.add("");
                self.close_switch(block, cases, next);
            }
            Line::Phi(target, operands) => self.phi(target, operands, span),
            Line::Pi { target, source, from } => {
                let (place, value) = (self.place(target), self.value(source));
                let (block, value) = (self.body.code.open(), self.convert(value, &place.ty));
                let start = self.body.code.length(block);
                self.write(&place, value, span);
                if let Some(from) = *from {
                    let rows = self.body.code.take_from(block, start);
                    let source = self.label(from);
                    self.body.code.blocks[source].parting.extend(rows);
                }
            }
            Line::Param(value) => {
                let value = self.in_order(|this| this.value(value));
                let place = self.named_temporary("param", &value.ty, span);
                self.write(&place, value, span);
                self.body.params.push(place);
            }
            // All others have been taken out, as the edges of their nodes.
            Line::Arrows(_) => self.complain(span, "expected no edge inside an `if` or a loop"),
        }
    }

    pub(super) fn call_with_params(
        &mut self,
        name: Name<'s>,
        count: Option<usize>,
        span: Span,
    ) -> Operand {
        let given = self.body.params.len();
        let Some(first) = given.checked_sub(count.unwrap_or(given)) else {
            return self.fault(
                span,
                format!("expected a `param` line for each argument, but found {given}"),
            );
        };
        let arguments =
            self.body.params.split_off(first).iter().map(|param| self.read(param)).collect();
        self.call_with(name, arguments, span)
    }

    fn phi(&mut self, target: &Expr<'s>, written: &[(Option<Name<'s>>, Expr<'s>)], span: Span) {
        let place = self.place(target);
        let At::Variable(variable) = place.at else {
            return self
                .complain(target.span, "expected a plain name whose address is never taken");
        };
        let mut operands = Vec::new();
        for (_, expr) in written {
            let value = self.unevaluated(|this| this.value(expr));
            let value = self.convert(value, &place.ty);
            let is_name = expr.symbol().is_some() && matches!(self.op(&value), Op::Get(_));
            if !is_name && !matches!(self.op(&value), Op::Int(_) | Op::Float(_) | Op::Undef) {
                self.complain(
                    expr.span,
                    "expected a constant, or a name of the same type as the φ",
                );
                operands.push(self.make(Op::Undef, place.ty.clone(), expr.span, &[]));
            } else {
                operands.push(value);
            }
        }
        let phi = self.make(
            Op::Phi(Some(variable)),
            place.ty.unqualified(),
            span,
            &operands.iter().collect::<Vec<_>>(),
        );
        self.body.code.emit(phi.value);
        self.body.phis.push((phi.value, written.iter().map(|&(label, _)| label).collect()));
    }

    /// Puts the operands of a hand-written phi in the order of its block's edges.
    pub(super) fn order_operands(&mut self, f: &mut Function, phi: Value, labels: &[Option<Name>]) {
        let Some(block) = f[phi].block.expand() else { return };
        let written: Vec<_> =
            f.operands(phi).iter().copied().zip(f.mentions(phi).iter().copied()).collect();
        let sources: Vec<&str> = f.predecessors(block).map(|from| f.block_name(from)).collect();
        let by_label: FxHashMap<_, _> = labels
            .iter()
            .zip(&written)
            .filter_map(|(label, &it)| Some(((*label)?.text, it)))
            .collect();
        let ordered = match by_label.len() {
            0 => Some(written).filter(|written| written.len() == sources.len()),
            _ if labels.len() > sources.len() => None,
            _ => sources.iter().map(|source| by_label.get(source).copied()).collect(),
        };
        let message = match ordered {
            _ if !f.phis(block).any(|it| it == phi) => {
                "expected this φ at the top of its block".into()
            }
            Some(ordered) => return f.set_operands(phi, ordered),
            None if sources.is_empty() => {
                "expected no φ here, as no edge leads to this block".into()
            }
            None if let Some(stranger) =
                labels.iter().flatten().find(|it| !sources.contains(&it.text)) =>
            {
                format!(
                    "expected a block before each `:`, one of {}, but found `{}`",
                    sources.join(", "),
                    stranger.text
                )
            }
            None => format!(
                "expected one operand for each edge into this block: from {}",
                sources.join(", ")
            ),
        };
        self.faults.add(f[phi].span, message);
        f.reading = f.reading.max(Reading::InstructionsMissing);
        let undefined = (f.add_value(Op::Undef, f[phi].ty, Span::default()), Span::default());
        let (Op::Phi(Some(variable)), is_misplaced) =
            (f[phi].op, !f.phis(block).any(|it| it == phi))
        else {
            return;
        };
        let count = if is_misplaced { 1 } else { f[block].preds.len() };
        f[phi].op = if is_misplaced { Op::Set(variable) } else { f[phi].op };
        f.set_operands(phi, vec![undefined; count]);
    }
}
