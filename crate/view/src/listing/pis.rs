//! Extended SSA for the reader: the names that [`Pis`] adds become values, with rows of their own.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::pis::{Constraint, Site, inner, unread};
use phiscope_analysis::{Pis, Uses};
use phiscope_figure::{Run, Style};
use phiscope_ir::{
    BinaryOp, Block, CastOp, Edge, Flags, Language, Op, Predicate, Span, Value, Variable,
};
use rustc_hash::FxHashMap;

use super::{Line, Listing, Spelling, Token};
use crate::Source;
use crate::page::Prose;

fn bracketed(tokens: Vec<Token>) -> Vec<Token> {
    [Token::text("(")].into_iter().chain(tokens).chain([Token::text(")")]).collect()
}

impl Listing {
    /// Gives rows to a listing that has only names. The added values are in no block's
    /// instructions, so any other analysis must have been made before.
    pub fn with_pis(self, source: &Source, spelling: Spelling, pis: &Pis) -> Listing {
        let mut listing = self;
        // A loop's region shows its trips, which must be found while the function is as it was.
        listing.evolutions();
        listing.added = pis.clone();
        listing.add_values(pis);
        let mut added = SecondaryMap::<Block, Vec<Value>>::new();
        pis.placed()
            .for_each(|(value, name)| added[name.site.block(&listing.function)].push(value));
        listing.add_lines(source, |listing, block| {
            let mut lines = listing.spell(source, block, spelling);
            listing.insert_rows(pis, &added[block], &mut lines);
            lines
        });
        listing.number_versions();
        listing
    }

    fn add_values(&mut self, pis: &Pis) {
        let mut copies = FxHashMap::<Value, usize>::default();
        for (value, name) in pis.considered() {
            let (stem, subscript) = self.spelling(name.original);
            let f = &mut self.subject.function;
            let op = if name.constraint.is_some() { Op::Copy } else { Op::Phi(None) };
            f.add_value(op, f[name.original].ty, Span::default());
            f[value].flags = f[name.original].flags & Flags::UNSIGNED;
            f[value].block = name.site.block(f).into();
            f.set_operands(value, pis.operands(f, value).iter().map(|&it| (it, Span::default())));
            if name.skip.is_none() {
                let count =
                    copies.entry(name.original).and_modify(|count| *count += 1).or_default();
                let primes = ["′", "″", "‴"]
                    .get(*count)
                    .map_or_else(|| format!("′{}", *count + 1), |&it| it.into());
                let subscript = subscript.map_or(String::new(), |it| format!(".{it}"));
                f[value].name = f.add_text(&(stem + &primes + &subscript));
                f.versions[value] = f.versions[name.original];
            }
        }
        let f = &mut self.subject.function;
        for user in f.instructions().collect::<Vec<Value>>() {
            for (place, &name) in pis.operands(f, user).iter().enumerate() {
                let operand = f.operands(user)[place];
                if unread(f, operand) == operand {
                    f.operands_mut(user)[place] = name;
                }
            }
        }
        self.uses = Uses::new(f);
    }

    /// Pis on edges come first, as a phi may take them as operands.
    fn insert_rows(&self, pis: &Pis, added: &[Value], lines: &mut Vec<Line>) {
        let f = &self.function;
        let mut after = FxHashMap::<Option<Value>, Vec<Line>>::default();
        for (value, name) in added.iter().filter_map(|&value| Some((value, pis.get(value)?))) {
            let mut tokens = self.phi_row(value);
            if name.constraint.is_some() {
                let letter = Token::Fixed(Run::new("π", Style::Phi));
                tokens =
                    vec![Token::Definition(value), Token::text(" = "), letter, Token::text("(")];
                tokens.extend(self.constraint_tokens(value).into_iter().chain([Token::text(")")]));
            }
            if let Site::Edge(edge) = name.site
                && f[f[edge].to].preds.len() > 1
            {
                let from = format!(" from {}", self.label(f[edge].from));
                tokens.push(Token::Fixed(Run::new(from, Style::Muted)));
            }
            let assume = if let Site::Assumption(assume) = name.site { Some(assume) } else { None };
            after.entry(assume).or_default().push(Line { instruction: value, tokens });
        }
        for line in std::mem::replace(lines, after.remove(&None).unwrap_or_default()) {
            let following = after.remove(&Some(line.instruction)).unwrap_or_default();
            lines.extend([line].into_iter().chain(following));
        }
    }

    /// `i₁ + 2 < n₀`
    pub fn constraint(&self, pi: Value) -> Prose {
        self.prose(&self.constraint_tokens(pi))
    }

    pub fn constraint_tokens(&self, pi: Value) -> Vec<Token> {
        let (f, pis) = (&self.function, &self.added);
        let name = pis.get(pi).expect("a pi");
        let Constraint { compared, predicate, .. } = name.constraint.expect("a pi");
        let layers =
            std::iter::successors(Some(compared), |&it| inner(f, it).map(|it| pis.original(it)));
        let layers: Vec<Value> = layers.take_while(|&layer| layer != name.original).collect();
        let mut tokens = vec![Token::Use(f.operands(pi)[0])];
        let mut is_sum = false;
        for &layer in layers.iter().rev() {
            let offset = f.operands(layer).iter().rfind(|&&it| f.int(it).is_some());
            match (f[layer].op, offset) {
                (Op::Binary(op), Some(&offset)) => {
                    let sign = if op == BinaryOp::Add { " + " } else { " - " };
                    tokens.extend([Token::text(sign), Token::Use(offset)]);
                    is_sum = true;
                }
                (Op::Cast(op), _) if f.language == Language::Llvm => {
                    tokens
                        .insert(0, Token::text(if op == CastOp::SExt { "sext(" } else { "zext(" }));
                    tokens.push(Token::text(")"));
                }
                // `(unsigned char)c > 127` is not `c > 127`.
                _ if f.spelling(layer).starts_with('(') => {
                    if std::mem::take(&mut is_sum) {
                        tokens = bracketed(tokens);
                    }
                    tokens.insert(0, Token::text(f.spelling(layer)));
                }
                _ => {}
            }
        }
        let is_plain = predicate == predicate.with_sign(true)
            || f[compared].flags.contains(Flags::UNSIGNED) && layers.is_empty();
        let sign = Run::plain(format!(" {}", relation(predicate))).with_subscript(if is_plain {
            ""
        } else {
            "u"
        });
        tokens.extend([Token::Fixed(sign), Token::text(" ")]);
        tokens.extend(self.bound_tokens(pi));
        tokens
    }

    pub fn bound(&self, pi: Value) -> Prose {
        self.prose(&self.bound_tokens(pi))
    }

    /// The bound of `pi` as it is written, before any conversion that C implies.
    pub fn written_bound(&self, pi: Value) -> Value {
        let f = &self.function;
        let converted = |&value: &Value| {
            let is_cast = matches!(f[value].op, Op::Cast(_));
            (is_cast && f[value].flags.contains(Flags::IMPLICIT)).then(|| f.operands(value)[0])
        };
        let bound = f.operands(pi)[1];
        std::iter::successors(Some(bound), converted).last().unwrap_or(bound)
    }

    fn bound_tokens(&self, pi: Value) -> Vec<Token> {
        use BinaryOp::{And, Or, Xor};
        let (f, written) = (&self.function, self.written_bound(pi));
        let mut tokens = self.inline(f.operands(pi)[1]);
        let binds_loosely = matches!(
            f[written].op,
            Op::Binary(And | Or | Xor) | Op::Compare(_) | Op::FloatCompare(_) | Op::Select
        );
        if binds_loosely && self.folded[written] {
            tokens = bracketed(tokens);
        }
        let renamed = |token| match token {
            Token::Use(value) | Token::Read(value) => Token::Use(unread(f, value)),
            token => token,
        };
        tokens.into_iter().map(renamed).collect()
    }

    /// The edge of a pi that is named as that edge is left, as a phi of its block may take it.
    pub fn named_on(&self, pi: Value) -> Option<Edge> {
        let (f, Site::Edge(edge)) = (&self.function, self.added.get(pi)?.site) else { return None };
        (f[f[edge].to].preds.len() > 1 || f.phis(f[edge].to).next().is_some()).then_some(edge)
    }

    /// Each variable's versions count up in the order in which renaming comes to them.
    fn number_versions(&mut self) {
        let mut rows = Vec::from_iter(self.lines.values().flatten().map(|line| line.instruction));
        rows.sort_by_cached_key(|&value| {
            let (f, edge) = (&self.function, self.named_on(value));
            let block = edge.map(|edge| f[edge].from).or(f[value].block.expand());
            (block.and_then(|block| self.dominators.preorder(block)).unwrap_or(u32::MAX), edge)
        });
        let (f, pis) = (&mut self.subject.function, &self.added);
        let mut numbers = SecondaryMap::<Variable, Vec<u32>>::new();
        let mut highest = SecondaryMap::<Variable, u32>::new();
        for &(variable, number) in f.versions.values().flatten() {
            highest[variable] = highest[variable].max(number);
        }
        for &value in &rows {
            let Some((variable, number)) = f.versions[value] else { continue };
            highest[variable] += u32::from(pis.get(value).is_some());
            numbers[variable].push(if pis.get(value).is_some() {
                highest[variable]
            } else {
                number
            });
        }
        numbers.values_mut().for_each(|numbers| numbers.sort_unstable_by(|a, b| b.cmp(a)));
        for value in rows {
            if let Some((variable, number)) = &mut f.versions[value] {
                *number = numbers[*variable].pop().expect("a number for each row");
            }
        }
    }
}

pub fn relation(predicate: Predicate) -> &'static str {
    ["=", "≠", "<", "≤", ">", "≥", "<", "≤", ">", "≥"][predicate as usize]
}
