//! What blocks, loops, variables and values are called, and the picks that stand for them.

use std::cell::LazyCell;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use phiscope_analysis::{Loop, Uses};
use phiscope_figure as figure;
use phiscope_ir::{Block, Function, Language, Op, Type, Value, Variable};
use phiscope_transform::spell::Folded;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Listing, Name};
use crate::page::{Font, Prose, Run};

const MAX_NAME: usize = 32;
/// What stands between the parts of a pick that is of several things.
pub const PICKS: char = '\n';

pub struct Names {
    /// Blocks go by the source's labels, and not by `B0`, `B1` and so on.
    pub keeps_labels: bool,
    counts_from_one: bool,
    variables: PrimaryMap<Variable, String>,
    taken_by_variables: FxHashSet<String>,
    /// The numbered values that go by their source name, with a subscript if several share it.
    aliases: SecondaryMap<Value, Option<Option<u32>>>,
    /// The `3` of `t3`, for each unnamed value that has a row of its own.
    temporaries: SecondaryMap<Value, u32>,
}

/// What the reader has clicked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picked {
    Block(Block),
    Loop(Loop),
    Value(Value),
    Variable(Variable),
}

impl Picked {
    /// In SSA form a variable stands for its most telling version: a loop's φ, if it has one.
    pub fn versioned(self, listing: &Listing) -> Picked {
        let Picked::Variable(variable) = self else { return self };
        let (f, loops) = (&listing.function, &listing.loops);
        let rank = |&version: &Value| {
            let id = f[version].block.expand().and_then(|block| loops.innermost(block));
            let is_in_header = id.is_some_and(|id| f[version].block == loops[id].header.into());
            (!(is_in_header && matches!(f[version].op, Op::Phi(_))), id.is_none())
        };
        let versions = listing.definitions(Name::Variable(variable)).into_iter();
        versions.min_by_key(rank).map_or(self, Picked::Value)
    }

    /// The block that it is, heads or stands in.
    pub fn block(self, listing: &Listing) -> Option<Block> {
        match self {
            Picked::Block(block) => Some(block),
            Picked::Loop(id) => Some(listing.loops[id].header),
            Picked::Value(value) => listing.function[value].block.expand(),
            Picked::Variable(_) => None,
        }
    }
}

impl Names {
    pub fn new(f: &Function, uses: &Uses, folded: &Folded, counts_from_one: bool) -> Names {
        let looks_like_ours =
            |block| f.block_name(block).strip_prefix(['B', 'b']).is_some_and(is_number);
        let keeps_labels = matches!(f.language, Language::Tac | Language::Bril)
            || f.blocks.keys().any(looks_like_ours);
        let variables = variable_names(f);
        let taken_by_variables: FxHashSet<String> = variables.values().cloned().collect();
        let mut namesakes = FxHashMap::<&str, Vec<Value>>::default();
        for value in f.params.iter().copied().chain(f.instructions()) {
            let name = &f[f.source_names[value]];
            if !name.is_empty() && is_number(f.name_of(value)) && !taken_by_variables.contains(name)
            {
                namesakes.entry(name).or_default().push(value);
            }
        }
        let mut aliases = SecondaryMap::new();
        for values in namesakes.values() {
            for (subscript, &value) in (0..).zip(values) {
                aliases[value] = Some((values.len() > 1).then_some(subscript));
            }
        }
        let is_temporary = |&value: &Value| {
            let is_version = f.versions[value].is_some() || matches!(f[value].op, Op::Set(_));
            !folded[value]
                && !uses.of(value).is_empty()
                && !is_version
                && f.name_of(value).is_empty()
        };
        let mut temporaries = SecondaryMap::new();
        let named = LazyCell::new(|| {
            let names = f.values.keys().map(|value| f.name_of(value));
            FxHashSet::from_iter(names.filter(|name| name.starts_with('t')))
        });
        let is_free =
            |name: String| !taken_by_variables.contains(&name) && !named.contains(&name[..]);
        let numbers = (1..).filter(|number| is_free(format!("t{number}")));
        f.instructions().filter(is_temporary).zip(numbers).for_each(|(v, n)| temporaries[v] = n);
        Names { keeps_labels, counts_from_one, variables, taken_by_variables, aliases, temporaries }
    }
}

/// Variables of one name in different scopes are `i`, `i′` and `i″`.
fn variable_names(f: &Function) -> PrimaryMap<Variable, String> {
    let mut seen = FxHashMap::<String, usize>::default();
    let unique = |variable: Variable| {
        let name = &f[f[variable].name];
        // Clang keeps parameter `n` in the slot `n.addr`.
        let name = name.strip_suffix(".addr").unwrap_or(name);
        let name = if is_number(name) { format!("%{name}") } else { shorten(name) };
        let count = seen.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        match ["", "′", "″"].get(*count) {
            Some(primes) => name + primes,
            None => format!("{name}′{count}"),
        }
    };
    f.variables.keys().map(unique).collect()
}

/// The parts of a name in hand-written SSA: `x1`, `x_1` or `x.1`, and in Bril only the last.
fn written_version(f: &Function, value: Value) -> Option<(&str, u32)> {
    let name = f.name_of(value);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let subscript =
        name[stem.len()..].parse::<u32>().ok().filter(|it| it.to_string() == name[stem.len()..])?;
    let stem = match f.language {
        _ if matches!(f[value].op, Op::Global | Op::Slot { .. }) => return None,
        Language::Tac => stem.strip_suffix(['_', '.']).unwrap_or(stem),
        Language::Bril => stem.strip_suffix('.')?,
        Language::C | Language::Llvm => return None,
    };
    (!stem.is_empty()).then_some((stem, subscript))
}

fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// Keeps both ends, as generated names differ at the last.
pub fn shorten(name: &str) -> String {
    let length = name.chars().count();
    if length <= MAX_NAME {
        return name.to_owned();
    }
    let (head, tail) = (name.chars().take(MAX_NAME - 11), name.chars().skip(length - 10));
    head.chain(['…']).chain(tail).collect()
}

impl Listing {
    pub fn label(&self, block: Block) -> String {
        let name = self.function.block_name(block);
        if self.names.keeps_labels && !name.is_empty() { shorten(name) } else { block.to_string() }
    }

    /// What the source calls `block`, if its label does not say.
    pub fn title(&self, block: Block) -> String {
        match self.function.block_name(block) {
            _ if self.names.keeps_labels => String::new(),
            name if is_number(name) => format!("%{name}"),
            name => shorten(name),
        }
    }

    pub fn block(&self, block: Block) -> Run {
        let pick = Some(format!("block:{}", self.function.block_name(block)));
        Run { pick, ..Run::new(Font::Text, self.label(block)) }
    }

    pub fn loop_name(&self, id: Loop) -> Run {
        let pick = Some(format!("loop:{}", self.function.block_name(self.loops[id].header)));
        // Textbooks call their labels L1 and L2.
        let stem = if self.function.language == Language::Tac { "Loop " } else { "L" };
        Run { pick, ..Run::new(Font::Text, format!("{stem}{}", id.index() + 1)) }
    }

    pub fn variable(&self, variable: Variable) -> Run {
        let name = &self.names.variables[variable];
        Run { pick: Some(format!("variable:{name}")), ..Run::new(Font::Code, name) }
    }

    /// `i₂`, `%7`, `42` or `⊥`. The read of a variable goes by the version that it reads, what is
    /// only assigned by the version that it becomes, and any other folded value by its expression.
    /// A parameter does not take a slot's number, which would tell the reader nothing.
    pub fn value(&self, value: Value) -> Run {
        let f = &self.function;
        match self.uses.of(value) {
            _ if self.is_read(value) || !self.has_name(value) => {
                self.name_prose(self.name_read(value))
            }
            [only]
                if let Op::Set(variable) = f[only.user].op
                    && self.variable_of(value).is_none()
                    && !(f[value].op == Op::Param && is_number(&f[f[variable].name])) =>
            {
                self.name_prose(self.name(only.user))
            }
            _ if self.folded[value] => {
                let text = crate::prose::to_text(&self.expression(value));
                // C's rows show an address as the object that lies there.
                let is_as_object = matches!(f.language, Language::C | Language::Tac);
                match (f[value].op, f.spelling(value)) {
                    (Op::Copy, "*") => self.value(f.operands(value)[0]),
                    (Op::Address, "") if is_as_object => Run::new(Font::Code, format!("&{text}")),
                    _ => Run::new(Font::Code, text),
                }
            }
            _ => self.name_prose(self.name(value)),
        }
    }

    /// What the row that defines `value` calls it.
    pub fn own_name(&self, value: Value) -> Prose {
        vec![self.name_prose(self.name(value))]
    }

    /// For a panel or a sentence.
    pub fn name_prose(&self, name: Name) -> Run {
        let value = match name {
            Name::Variable(variable) => return self.variable(variable),
            Name::Value(value) => value,
        };
        let (text, subscript) = self.spelling(value);
        let subscript = subscript.map(|subscript| subscript.to_string());
        let pick = match self.is_temporary(value) {
            true => format!("code:{}", self.cite(value)),
            false => format!("value:{text}#{}", subscript.as_deref().unwrap_or_default()),
        };
        Run { subscript, pick: self.has_name(value).then_some(pick), ..Run::new(Font::Code, text) }
    }

    /// For a row of the graph.
    pub fn name_run(&self, name: Name) -> figure::Run {
        let (text, subscript) = match name {
            Name::Value(value) => self.spelling(value),
            Name::Variable(variable) => (self.names.variables[variable].clone(), None),
        };
        let subscript = subscript.map(|subscript| subscript.to_string()).unwrap_or_default();
        let is_constant = matches!(name, Name::Value(value) if !self.has_name(value));
        let name = (!is_constant).then(|| self.id(name));
        figure::Run { name, ..figure::Run::plain(text).with_subscript(subscript) }
    }

    /// Whether it has no name but the one that a row may make up for it.
    fn is_temporary(&self, value: Value) -> bool {
        let f = &self.function;
        f[value].block.is_some() && f.versions[value].is_none() && f.name_of(value).is_empty()
    }

    /// What a link calls `value`, which may be only a part of a row.
    pub fn key(&self, value: Value) -> String {
        let name = self.value(value);
        match name.pick.as_ref().is_some_and(|pick| !pick.starts_with("code:")) {
            true => crate::prose::to_text(&[name]),
            false => self.cite(value),
        }
    }

    /// False for a constant.
    pub fn has_name(&self, value: Value) -> bool {
        let data = &self.function[value];
        data.block.is_some() || matches!(data.op, Op::Param | Op::Input)
    }

    pub(super) fn spelling(&self, value: Value) -> (String, Option<u32>) {
        let (f, names) = (&self.function, &self.names);
        if let Some((variable, version)) = f.versions[value] {
            let skips_zero = names.counts_from_one && f[variable].initial.is_none();
            return (names.variables[variable].clone(), Some(version + u32::from(skips_zero)));
        }
        if let Some(subscript) = names.aliases[value] {
            return (shorten(&f[f.source_names[value]]), subscript);
        }
        let (name, is_llvm) = (f.name_of(value), f.language == Language::Llvm);
        if let Some((stem, subscript)) = written_version(f, value)
            && !names.taken_by_variables.contains(stem)
        {
            return (shorten(stem), Some(subscript));
        }
        let text = match (f[value].op, f[value].ty) {
            (Op::Int(_) | Op::Float(_) | Op::Global | Op::Undef, _)
                if !f.spelling(value).is_empty() =>
            {
                f.spelling(value).into()
            }
            (Op::Int(number), Type::BOOL) => (number != 0).to_string(),
            (Op::Int(0), Type::Pointer { .. }) => "null".into(),
            (Op::Int(number), _) => number.to_string(),
            (Op::Float(number), Type::Float) => format!("{:?}", number as f32),
            (Op::Float(number), _) => format!("{number:?}"),
            (Op::Undef, _) if name.is_empty() => "⊥".into(),
            (Op::Global, _) if is_llvm => format!("@{}", shorten(name)),
            (Op::Constant, _) => shorten(name),
            _ if name.is_empty() => format!("t{}", names.temporaries[value]),
            _ if is_llvm && (is_number(name) || names.taken_by_variables.contains(name)) => {
                format!("%{}", shorten(name))
            }
            _ => shorten(name),
        };
        (text, None)
    }

    /// A pick goes by name, so that it outlasts an edit.
    pub fn resolve(&self, pick: &str) -> Option<Picked> {
        let f = &self.function;
        let block = |name| f.blocks.keys().find(|&block| f.block_name(block) == name);
        let is_it = |run: Run| run.pick.as_deref() == Some(pick);
        match pick.split_once(':') {
            Some(("block", name)) => block(name).map(Picked::Block),
            Some(("loop", name)) => self.loops.headed_by(block(name)?).map(Picked::Loop),
            Some(("variable", _)) => {
                f.variables.keys().find(|&v| is_it(self.variable(v))).map(Picked::Variable)
            }
            Some(("value", _)) => (f.values.keys())
                .find(|&value| !self.folded[value] && is_it(self.name_prose(Name::Value(value))))
                .map(Picked::Value),
            Some(("code", citation)) => self.cited(citation).map(Picked::Value),
            _ => self.called(pick),
        }
    }

    /// What a person means by a name as the figure shows it: `B3`, `for.head`, `L1`, `x1` or `x`.
    fn called(&self, name: &str) -> Option<Picked> {
        let f = &self.function;
        let digit = |c| "₀₁₂₃₄₅₆₇₈₉".chars().zip('0'..).find(|it| it.0 == c).map_or(c, |it| it.1);
        let name = &String::from_iter(name.strip_prefix('%').unwrap_or(name).chars().map(digit));
        let is_it = |run: Run| {
            run.text.trim_start_matches('%').to_owned() + &run.subscript.unwrap_or_default()
                == *name
        };
        let is_value = |&value: &Value| {
            self.has_name(value)
                && !self.folded[value]
                && is_it(self.name_prose(Name::Value(value)))
        };
        let is_block = |&block: &Block| f.block_name(block) == name || is_it(self.block(block));
        (f.blocks.keys().find(is_block).map(Picked::Block))
            .or_else(|| self.loops.ids().find(|&id| is_it(self.loop_name(id))).map(Picked::Loop))
            .or_else(|| f.variables.keys().find(|&v| is_it(self.variable(v))).map(Picked::Variable))
            .or_else(|| f.values.keys().find(is_value).map(Picked::Value))
    }
}
