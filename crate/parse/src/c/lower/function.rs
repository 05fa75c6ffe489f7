//! The start and the end of a function, and of the one that bare statements make.

use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Flags, Function, Op, Span, Variable};

use super::types::Lengths;
use super::{Body, Home, Lowerer, Object};
use crate::c::syntax::{Base, Definition, Statement, StatementKind, Typed};
use crate::c::types::{Qualifiers, Type};
use crate::drafts::Drafts;

impl<'s> Lowerer<'s, '_> {
    /// Gives the type of its result. Every signature is known before any body is lowered.
    pub(super) fn declare_definition(&mut self, definition: &Definition<'s>) -> Type {
        let base = self.base_type(&definition.header.specifiers);
        let declarator = &definition.header.declarators[0];
        let result = self.derive(base, declarator, Lengths::Evaluated).unqualified();
        self.declare_function(declarator, result.clone(), true);
        result
    }

    fn begin(&mut self, name: &str, span: Span, result: Option<Type>) {
        let mut f = Function::default();
        (f.name, f.span, f.language) = (name.into(), span, self.module.language);
        let is_lenient = result.is_none() || self.is_notation();
        self.body =
            Body { code: Drafts::new(f), is_function: true, is_lenient, result, ..Body::default() };
        self.is_muted = false;
    }

    pub(super) fn function(&mut self, definition: &Definition<'s>, result: Type) {
        let declarator = &definition.header.declarators[0];
        self.begin(declarator.name.text, definition.span, Some(result));
        // `f(n) { … }` is from a slide, where nothing is declared.
        self.body.is_lenient |= matches!(definition.header.specifiers.base, Base::Unstated);
        self.body.code.f.signature.clone_from(&definition.header.text);
        self.body.names.extend(definition.outer_names.iter().map(|&name| (name.into(), 1)));
        declarator.parameters.iter().flat_map(|it| &it.list).for_each(|it| self.parameter(it));
        self.finish(&definition.body.iter().collect::<Vec<_>>(), definition.closing_brace);
    }

    pub(super) fn bare_statements(&mut self, statements: &[&Statement<'s>]) {
        let span = statements[0].span.to(statements[statements.len() - 1].span);
        if self.signatures.get("main").is_some_and(|main| main.is_defined) {
            let stray = statements.iter().find(|it| {
                !matches!(it.kind, StatementKind::Declaration(_) | StatementKind::Faulty)
            });
            return self
                .faults
                .add(stray.map_or(span, |it| it.span), "expected this inside a function");
        }
        self.begin("main", span, None);
        self.finish(statements, Span::default());
    }

    fn parameter(&mut self, parameter: &Typed<'s>) {
        let (ty, name) = (self.type_of(parameter, Lengths::OfParameter), parameter.declarator.name);
        if self.records.size(&ty).is_none() {
            self.complain(parameter.declarator.span, "expected a parameter whose size is known");
        }
        let param = self.make(Op::Param, ty.clone(), name.span, &[]);
        let f = &mut self.body.code.f;
        f[param.value].name = f.add_text(name.text);
        f[param.value].flags.set(Flags::NO_ALIAS, ty.qualifiers.contains(Qualifiers::RESTRICT));
        f.params.push(param.value);
        let Some(symbol) = parameter.declarator.symbol else { return };
        let data = self.symbols[symbol];
        self.body.names.insert(name.text.into(), 1);
        let mut home = self.home(name.text, &ty, name.span, data.is_address_taken);
        match &mut home {
            Home::Variable(variable, only) => {
                self.body.code.f[*variable].initial = Some(param.value);
                *only = (!data.is_assigned).then_some(param.value);
            }
            &mut Home::Slot(slot) => {
                let operands = [(param.value, name.span), (slot, name.span)];
                let code = &mut self.body.code;
                let store = code.pending(Op::Store, Default::default(), name.span, &operands);
                code.f[store].flags = Flags::IMPLICIT | code.f[param.value].flags & Flags::UNSIGNED;
                code.hoist(store);
            }
            _ => {}
        }
        self.body.objects.insert(symbol, Object { ty, home, constant: None });
    }

    fn finish(&mut self, statements: &[&Statement<'s>], closing_brace: Span) {
        if self.is_notation() {
            self.lines(statements, closing_brace);
        } else {
            statements.iter().for_each(|statement| self.statement(statement));
        }
        self.fall_off(closing_brace);
        let mut missing: Vec<_> = self.body.labels.values().copied().collect();
        missing.retain(|&(block, _)| !self.body.code.blocks[block].is_started);
        missing.sort_by_cached_key(|&(block, _)| block);
        for (block, name) in missing {
            self.is_muted = false;
            self.complain(name.span, format!("there is no label `{}` in this function", name.text));
            self.body.code.start(block);
            self.body.code.end_implicitly(Op::Unread, Span::default(), &[]);
        }
        let Body { code, possible_inputs, temporaries, phis, .. } = std::mem::take(&mut self.body);
        let mut f = code.finish();
        let has_phis = !phis.is_empty();
        phis.into_iter().for_each(|(phi, labels)| self.order_operands(&mut f, phi, &labels));
        add_inputs(&mut f, possible_inputs);
        if has_phis {
            let is_value = |variable| temporaries.binary_search(&variable).is_err();
            crate::written_ssa::into_values(&mut f, is_value, self.faults);
        }
        self.module.functions.push(f);
    }

    /// Returns, if control gets here. Only C's `main` has a result then.
    pub(super) fn fall_off(&mut self, span: Span) {
        if self.body.code.current.is_some() {
            let is_main = self.body.code.f.name == "main" && self.body.result == Some(Type::INT);
            let zero = is_main.then(|| self.integer(0, Type::INT));
            let row = self.make(Op::Return, Type::VOID, span, zero.as_ref().as_slice());
            let row = self.flagged(row, Flags::IMPLICIT).value;
            self.body.code.end(row, Vec::new());
        }
    }
}

/// Gives an input to each candidate that some path reads before it sets it.
fn add_inputs(f: &mut Function, mut candidates: Vec<(Variable, Flags)>) {
    if candidates.is_empty() {
        return;
    }
    let mut reads = SecondaryMap::<Variable, Vec<Block>>::new();
    let mut sets = reads.clone();
    for (block, data) in &f.blocks {
        for &instruction in &data.instructions {
            match f[instruction].op {
                Op::Get(variable) if !sets[variable].ends_with(&[block]) => {
                    reads[variable].push(block)
                }
                Op::Set(variable) | Op::Phi(Some(variable)) => sets[variable].push(block),
                _ => {}
            }
        }
    }
    // In SSA form only a name that nothing assigns is an input, and a phi may read it.
    let phis = f.instructions().filter(|&it| matches!(f[it].op, Op::Phi(_)));
    let phi_operands: Vec<_> = phis.flat_map(|phi| f.operands(phi).to_vec()).collect();
    if !phi_operands.is_empty() {
        candidates.retain(|&(variable, _)| sets[variable].is_empty());
    }
    for operand in phi_operands {
        if let Op::Get(variable) = f[operand].op {
            reads[variable].push(Block::ENTRY);
        }
    }

    // Liveness flows backwards for 64 variables at a time, each a bit.
    for batch in candidates.chunks(64) {
        let (mut live, mut killed) =
            (SecondaryMap::<Block, u64>::new(), SecondaryMap::<Block, u64>::new());
        let mut pending = BinaryHeap::new();
        for (bit, &(variable, _)) in batch.iter().enumerate() {
            reads[variable].iter().for_each(|&block| live[block] |= 1 << bit);
            sets[variable].iter().for_each(|&block| killed[block] |= 1 << bit);
            pending.extend(&reads[variable]);
        }
        while let Some(block) = pending.pop() {
            for from in f.predecessors(block) {
                let fresh = live[block] & !killed[from] & !live[from];
                live[from] |= fresh;
                pending.extend((fresh != 0).then_some(from));
            }
        }
        let at_entry = live[Block::ENTRY];
        for (_, &(variable, flags)) in
            batch.iter().enumerate().filter(|it| at_entry >> it.0 & 1 == 1)
        {
            let input = f.add_value(Op::Input, f[variable].ty, f[variable].span);
            f[input].flags = flags;
            (f[input].name, f[variable].initial) = (f[variable].name, Some(input));
        }
    }
}
