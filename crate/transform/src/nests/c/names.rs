//! Finds C for the parameters of a nest, to be evaluated just before it.

use phiscope_analysis::affine::Affine;
use phiscope_analysis::algebra::{EXACT, Expr, Node, Operator};
use phiscope_analysis::nest::{Atom, Monomial};
use phiscope_analysis::{Dominators, Evolutions, Sign};
use phiscope_ir::{BinaryOp, Flags, Op, Span, StatementKind, Value, Variable};

use super::arithmetic::{Binding, Integer, Term};
use super::written::{Source, WrittenLoop, stem};

pub struct Namer<'a> {
    pub source: Source<'a>,
    pub dominators: &'a Dominators,
    pub evolutions: &'a Evolutions,
    /// The outermost loop that is rewritten.
    pub root: &'a WrittenLoop,
    /// The names that have been made up.
    pub taken: Vec<String>,
    /// Text that saves a value for later, with the name that it goes by and its place in the source.
    pub captures: Vec<(String, u32, String)>,
    /// The same as statements to stand just before the nest.
    pub saved: Vec<(String, String)>,
}

/// Whether `text` has `name` as a whole word.
pub fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

impl Namer<'_> {
    /// The first of `wishes` that the file does not have, or else the last with a number.
    pub fn fresh(&mut self, wishes: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", wishes[wishes.len() - 1]));
        let mut names = wishes.iter().map(|&wish| wish.to_owned()).chain(numbered);
        let is_free =
            |name: &String| !mentions(self.source.text, name) && !self.taken.contains(name);
        let name = names.find(is_free).unwrap_or_default();
        self.taken.push(name.clone());
        name
    }

    pub fn integer(&self, value: Value) -> Option<Integer> {
        Integer::of(self.source.f, value)
    }

    pub fn parameter(&mut self, monomial: &Monomial) -> Option<Term> {
        let mut product: Option<Term> = None;
        for atom in monomial.atoms() {
            let Atom::Value(e, sign) = atom else { return None };
            let term = self.value(e, sign)?;
            product = Some(product.map_or(Some(term.clone()), |it| it.binary("*", &term))?);
        }
        product
    }

    /// The algebra bounds the depth.
    fn value(&mut self, e: Expr, sign: Sign) -> Option<Term> {
        if self.evolutions.algebra.width(e) == EXACT {
            return self.exact(e);
        }
        let (text, binding, ty) = (self.in_head(e).or_else(|| self.by_variable(e)))
            .or_else(|| self.in_start(e))
            .or_else(|| self.captured(e))?;
        let wanted = Integer { is_unsigned: sign == Sign::Unsigned, ..ty };
        let range = self.evolutions.algebra.range(e, sign).meet(wanted.range())?;
        let term = Term::new(text, binding, ty, range);
        Some(if ty.range().contains(range) { term } else { term.cast(wanted, range) })
    }

    /// An integer of mathematics such as `(n + 1) / 2`, from its parts.
    fn exact(&mut self, e: Expr) -> Option<Term> {
        let algebra = &self.evolutions.algebra;
        let number = |bits| i64::try_from(EXACT.signed(bits)).ok().filter(|&it| it > i64::MIN);
        match *algebra.node(e) {
            Node::Const(bits) => number(bits).map(Term::number),
            Node::Extend(sign, inner) => self.value(inner, sign),
            Node::Sum(constant, ref terms) => {
                let coefficients = terms.iter().map(|it| number(it.1)).collect::<Option<_>>()?;
                let names = Vec::from_iter(terms.iter().map(|it| self.exact(it.0)));
                Term::of(&Affine::new(coefficients, number(constant)?), &names)
            }
            Node::Product(ref factors) => {
                let first = self.exact(*factors.first()?)?;
                factors[1..].iter().try_fold(first, |all, &it| all.binary("*", &self.exact(it)?))
            }
            Node::Binary(op @ (Operator::SMax | Operator::SMin), a, b) => {
                Term::extreme(op.is_max(), &self.exact(a)?, &self.exact(b)?)
            }
            Node::Binary(op, a, b) => {
                let (a, by) = (self.exact(a)?, self.exact(b)?.as_number().filter(|&it| it > 0)?);
                match op {
                    Operator::SDiv | Operator::UDiv => a.binary("/", &Term::number(by)),
                    Operator::CeilDiv => {
                        a.binary("+", &Term::number(by - 1))?.binary("/", &Term::number(by))
                    }
                    Operator::AShr | Operator::LShr => a.shifted(by),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn is_assigned_in(&self, span: Span, variable: Variable) -> bool {
        let source = self.source;
        source.declared(span).any(|it| it == variable)
            || source.f[variable].span.is_empty()
            || source.instructions(span).any(|it| source.assigned(it) == Some(variable))
    }

    /// Whether the text at the span of `value` is that value, and not a macro that makes more.
    fn has_own_text(&self, value: Value) -> bool {
        let (f, span) = (self.source.f, self.source.f[value].span);
        let shares_it = |it: Value| {
            let is_implied = matches!(f[it].op, Op::Address | Op::Branch)
                || f[it].flags.contains(Flags::IMPLICIT);
            it != value && f[it].span == span && !is_implied
        };
        let is_written = !span.is_empty() && !f[value].flags.contains(Flags::IMPLICIT);
        is_written && !self.source.instructions(span).any(shares_it)
    }

    /// As the nest writes it, if that may be evaluated before the nest.
    fn in_head(&self, e: Expr) -> Option<(String, Binding, Integer)> {
        let (source, f) = (self.source, self.source.f);
        let nest = source.span(self.root.statement);
        let always_runs =
            |it: Value| f[it].block.expand() == Some(source.loops[self.root.id].header);
        // `p->columns` is as safe as the `p->rows` that the outermost test reads.
        let record = |address: Value| match (f[address].op, f.operands(address)) {
            (Op::Address, &[base, ..])
                if source.slice(f[address].span).contains("->")
                    && f.operands(address)[1..].iter().all(|&it| f.int(it).is_some()) =>
            {
                f.variable_read(base)
            }
            _ => None,
        };
        let is_sibling = |address: Value| {
            let mut read = source
                .instructions(self.root.test)
                .filter(|&it| always_runs(it) && f[it].op == Op::Load);
            record(address).is_some()
                && read.any(|load| record(f.operands(load)[0]) == record(address))
        };
        let is_safe = |it: Value| match (f[it].op, f.operands(it)) {
            _ if f.variable_read(it).is_some_and(|it| self.is_assigned_in(nest, it)) => false,
            (Op::Copy | Op::Cast(_), _) => true,
            (Op::Load, _) if !source.loops.defines(f, self.root.id, it) => false,
            (Op::Load, &[address]) if matches!(f[address].op, Op::Global | Op::Slot { .. }) => {
                !nest.holds(f[address].span) || f[address].op == Op::Global
            }
            (
                Op::Binary(BinaryOp::SDiv | BinaryOp::UDiv | BinaryOp::SRem | BinaryOp::URem),
                &[_, by],
            ) if matches!(f[by].op, Op::Int(1..)) => true,
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), _)
                if !f[it].flags.contains(Flags::NSW) =>
            {
                true
            }
            (Op::Load, &[address]) if is_sibling(address) => true,
            (Op::Load | Op::Address | Op::Binary(_) | Op::Intrinsic(_), _) => {
                always_runs(it) || is_sibling(it)
            }
            _ => false,
        };
        let global = |load: Value| match (f[load].op, f.operands(load)) {
            (Op::Load, &[address]) if f[address].op == Op::Global => {
                Some((f.name_of(address), f[load].ty))
            }
            _ => None,
        };
        let is_it = |&it: &Value| match *self.evolutions.algebra.node(e) {
            Node::Steady(load, _) => {
                it == load || global(it).is_some() && global(it) == global(load)
            }
            _ => self.evolutions.of(it) == Some(e),
        };
        source.instructions(nest).filter(is_it).filter(|&it| is_safe(it)).find_map(|it| {
            let (span, ty) = (f[it].span, self.integer(it)?);
            if let Some(variable) = f.variable_read(it) {
                return Some((source.name(variable).into(), Binding::Tight, ty));
            }
            let binding = if f[it].op == Op::Load && !source.slice(span).starts_with('*') {
                Binding::Tight
            } else {
                Binding::Loose
            };
            let is_whole = self.has_own_text(it) && source.instructions(span).all(is_safe);
            is_whole.then(|| (source.slice(span).into(), binding, ty))
        })
    }

    /// Part of the outermost loop's start, which the nest may change, and so is evaluated once.
    fn in_start(&mut self, e: Expr) -> Option<(String, Binding, Integer)> {
        let (source, root) = (self.source, self.root);
        let is_it = |&it: &Value| {
            self.evolutions.of(it) == Some(e)
                && self.comes_first(it)
                && self.has_own_text(it)
                && source.instructions(source.f[it].span).all(|it| source.assigned(it).is_none())
        };
        let value = source.instructions(root.start).find(is_it)?;
        let ty = self.integer(value).filter(|_| source.only_assigns(root.start, root.index))?;
        let name = self.fresh(&[&format!("{}0", source.name(root.index))]);
        let text = source.slice(source.f[value].span);
        self.saved.push((name.clone(), format!("{} {name} = {text};", ty.name())));
        Some((name, Binding::Tight, ty))
    }

    /// A variable that never holds anything else, and that is in scope.
    fn by_variable(&self, e: Expr) -> Option<(String, Binding, Integer)> {
        let (source, f) = (self.source, self.source.f);
        let nest = source.span(self.root.statement);
        let values = f.params.iter().copied().chain(f.instructions());
        let holders = values.filter(|&it| self.evolutions.of(it) == Some(e));
        holders.filter_map(|it| Some(f.versions[it]?.0)).find_map(|variable| {
            let sets = f.instructions().filter(|&it| source.assigned(it) == Some(variable));
            let [only] = Vec::from_iter(sets.chain(f[variable].initial))[..] else { return None };
            let (name, declared) = (source.name(variable), f[variable].span);
            let is_scope = |kind| matches!(kind, StatementKind::Block | StatementKind::Loop { .. });
            let mut scopes =
                f.statements.iter().filter(|it| is_scope(it.kind) && it.span.holds(declared));
            let is_slot =
                |it: Value| matches!(f[it].op, Op::Slot { .. }) && stem(f.name_of(it)) == name;
            let is_right = self.evolutions.of(only) == Some(e)
                && self.comes_first(only)
                && scopes.all(|scope| scope.span.holds(nest))
                && f.variables.keys().all(|other| other == variable || source.name(other) != name)
                && !f.instructions().any(is_slot)
                && !source.may_be_hidden(variable, nest);
            Some((name.into(), Binding::Tight, self.integer(only).filter(|_| is_right)?))
        })
    }

    /// Whether `value` is defined on every way to the nest, and not in it.
    fn comes_first(&self, value: Value) -> bool {
        let (loops, header) = (self.source.loops, self.source.loops[self.root.id].header);
        self.source.f[value].block.expand().is_none_or(|block| {
            self.dominators.dominates(block, header) && loops.innermost(block).is_none()
        })
    }

    /// Has the source save the value where it computes it, as in `m = (n0 = n) - 1`.
    fn captured(&mut self, e: Expr) -> Option<(String, Binding, Integer)> {
        let (source, f) = (self.source, self.source.f);
        let top = f.statements.first()?.span.start;
        let is_operand = |value: Value| {
            let span = f[value].span;
            let before = source.text[..span.start as usize].trim_end_matches([' ', '(']);
            let after = source.text[span.end as usize..].trim_start_matches([' ', ')']);
            let is_assigned = after
                .trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^', '<', '>'])
                .starts_with('=');
            let steps = ["++", "--"].iter().any(|it| before.ends_with(it) || after.starts_with(it));
            span.start > top
                && span.end <= source.span(self.root.statement).start
                && !matches!(f[value].op, Op::Set(_) | Op::Phi(_))
                && self.has_own_text(value)
                && !is_assigned
                && !steps
        };
        let is_it = |&it: &Value| self.evolutions.of(it) == Some(e) && self.comes_first(it);
        let param = f.params.iter().copied().find(is_it);
        let value = param.or_else(|| f.instructions().filter(is_it).find(|&it| is_operand(it)))?;
        let (ty, span) = (self.integer(value)?, f[value].span);
        let own = f.variable_read(value).map_or(f.name_of(value), |it| source.name(it));
        let name = self.fresh(&[&format!("{}0", if own.is_empty() { "p" } else { own })]);
        let mut insert = |at, text| self.captures.push((name.clone(), at, text));
        if param.is_some() {
            insert(top, format!("{} {name} = {own};\n", ty.name()));
        } else {
            insert(top, format!("{} {name};\n", ty.name()));
            insert(span.start, format!("({name} = "));
            insert(span.end, ")".into());
        }
        Some((name, Binding::Tight, ty))
    }
}
