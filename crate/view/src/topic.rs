//! What a view starts from: one function, and what the reader asked of it.

use std::cell::RefCell;

use phiscope_analysis::{Dominators, Pis};
use phiscope_ir::{Diagnostic, Function, Language, Module, Op};
use phiscope_transform::{Flavor, into_ssa, promote_slots};

use crate::choices;
use crate::listing::{Listing, Picked, Spelling};
use crate::page::{Action, Choice, Ignored, Request, Segment};
use crate::prose::plain;
use crate::{Source, Subject};

pub struct Topic<'a> {
    pub source: &'a Source,
    pub module: &'a Module,
    pub request: &'a Request,
    /// The faults within the function's text.
    pub problems: Vec<&'a Diagnostic>,
    /// Before renaming, with its stack slots promoted.
    pub function: Function,
    pub dominators: Dominators,
    /// The choices that were none of their options.
    pub ignored: RefCell<Vec<Ignored>>,
    /// The controls with a name in them, such as `input:n`, that the view has read.
    pub fields: RefCell<Vec<String>>,
}

/// One of several options, each with its id in a request and its label. The first is the default.
pub struct Control<T: 'static> {
    pub id: &'static str,
    pub label: &'static str,
    pub options: &'static [(&'static str, &'static str, T)],
}

pub const COUNTS_FROM_ONE: Control<bool> = Control {
    id: "subscripts",
    label: "Subscripts start at",
    options: &[("0", "0", false), ("1", "1", true)],
};

pub const UNSET_IS_UNDEFINED: Control<bool> = Control {
    id: "unset",
    label: "An unset variable is",
    options: &[("input", "an input", false), ("undefined", "⊥", true)],
};

impl<T: Copy> Control<T> {
    fn chosen(&self, topic: &Topic) -> usize {
        topic.among(self.id, self.options.iter().map(|option| option.0)).unwrap_or(0)
    }

    pub fn value(&self, topic: &Topic) -> T {
        self.options[self.chosen(topic)].2
    }

    pub fn choice(&self, topic: &Topic) -> Choice {
        let segment = |(index, &(value, label, _)): (usize, &(&str, &str, T))| Segment {
            label: plain(label),
            selected: index == self.chosen(topic),
            action: Action::Choose { control: self.id.into(), value: value.into() },
        };
        let options = self.options.iter().enumerate().map(segment).collect();
        Choice { label: self.label.into(), options }
    }
}

impl<'a> Topic<'a> {
    pub fn new(
        source: &'a Source,
        module: &'a Module,
        diagnostics: &'a [Diagnostic],
        request: &'a Request,
    ) -> Option<Topic<'a>> {
        let mut function = module.functions.get(request.function as usize)?.clone();
        let is_inside = |problem: &&Diagnostic| {
            (function.span.start..=function.span.end).contains(&problem.span.start)
        };
        let problems = diagnostics.iter().filter(is_inside).collect();
        let dominators = Dominators::new(&function);
        promote_slots(&mut function, &dominators);
        let (ignored, fields) = Default::default();
        let mut topic =
            Topic { source, module, request, problems, function, dominators, ignored, fields };
        if UNSET_IS_UNDEFINED.value(&topic) && topic.has_unset_variables() {
            let Function { variables, values, .. } = &mut topic.function;
            for variable in variables.values_mut() {
                variable.initial.take_if(|initial| values[*initial].op == Op::Input);
            }
        }
        Some(topic)
    }

    /// Whether the source reads variables that it neither declares nor sets.
    pub fn has_unset_variables(&self) -> bool {
        let f = &self.module.functions[self.request.function as usize];
        let mut initials = f.variables.values().filter_map(|variable| variable.initial);
        f.language != Language::Llvm && initials.any(|initial| f[initial].op == Op::Input)
    }

    /// What the reader last chose or typed under `control`.
    pub fn typed(&self, control: &str) -> Option<&'a str> {
        debug_assert!(choices::is_known(control), "{control} is not among the controls");
        let mut fields = self.fields.borrow_mut();
        if control.contains(':') && !fields.iter().any(|field| field == control) {
            fields.push(control.into());
        }
        self.request.choices.get(control).map(String::as_str)
    }

    /// Which of `options` the reader chose under `control`.
    pub fn among(
        &self,
        control: &str,
        options: impl IntoIterator<Item = impl Into<String>>,
    ) -> Option<usize> {
        let typed = self.typed(control)?;
        self.place_among(control, typed, options.into_iter().map(Into::into).collect())
    }

    fn place_among(&self, control: &str, typed: &str, options: Vec<String>) -> Option<usize> {
        let place = options.iter().position(|option| option == typed);
        let mut ignored = self.ignored.borrow_mut();
        if place.is_none() && ignored.iter().all(|it| it.control.as_deref() != Some(control)) {
            let options = Vec::from_iter(options.iter().map(|it| format!("{control}={it}")));
            let reason = choices::no_such("option", &format!("{control}={typed}"), &options);
            ignored.push(Ignored { control: Some(control.into()), reason });
        }
        place
    }

    pub fn picked(&self, listing: &Listing) -> Option<Picked> {
        listing.resolve(self.request.pick.as_deref()?)
    }

    /// The function as the source has it.
    pub fn with_variables(&self) -> Listing {
        self.listing(self.function.clone())
    }

    pub fn in_ssa(&self, flavor: Flavor) -> Listing {
        self.listing(self.renamed(flavor))
    }

    pub fn renamed(&self, flavor: Flavor) -> Function {
        let mut function = self.function.clone();
        into_ssa(&mut function, &self.dominators, flavor);
        function
    }

    /// `function` must have been made from this topic's.
    pub fn listing(&self, function: Function) -> Listing {
        let dominators = Dominators::new(&function);
        Listing::new(self.source, Subject::of(function, dominators), self.spelling())
    }

    /// In pruned SSA form.
    pub fn subject(&self) -> Subject {
        Subject::of(self.renamed(Flavor::Pruned), self.dominators.clone())
    }

    /// In pruned SSA form, and able to give its nests.
    pub fn with_nests(&self) -> Listing {
        Listing::new(self.source, self.subject().with_nests(true), self.spelling())
    }

    /// In extended SSA form. `pis` must be those of `subject`.
    pub fn with_pis(&self, subject: Subject, pis: &Pis) -> Listing {
        Listing::with_names(subject, self.spelling()).with_pis(self.source, self.spelling(), pis)
    }

    fn spelling(&self) -> Spelling {
        Spelling {
            as_written: self.request.as_written,
            counts_from_one: COUNTS_FROM_ONE.value(self),
            is_whole: false,
        }
    }
}
