//! Gives each declared object a home: a variable, a stack slot or a global.

use phiscope_ir::{Flags, Global, Op, Span, Variable, VariableData};

use super::place::Place;
use super::types::{Lengths, MOST_IMPLIED_DIMENSIONS};
use super::{Home, Lowerer, Object, Signature};
use crate::c::symbols::{Role, Symbol};
use crate::c::syntax::{Declaration, Declarator, ExprKind, Storage};
use crate::c::types::{Kind, Length, Qualifiers, Type};

impl<'s> Lowerer<'s, '_> {
    /// The prelude's declarations have no span.
    pub(super) fn file_declaration(&mut self, declaration: &Declaration<'s>, span: Span) {
        self.declaration(declaration);
        self.module.declarations.extend((!span.is_empty()).then(|| declaration.text.clone()));
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration<'s>) {
        let (specifiers, storage) = (&declaration.specifiers, declaration.specifiers.storage);
        let base = self.base_type(specifiers);
        let declares_objects = declaration.declarators.iter().any(|it| it.parameters.is_none());
        let is_restated =
            matches!(storage, Storage::Typedef | Storage::Extern) || !declares_objects;
        let restated =
            if is_restated { Some(&declaration.text) } else { specifiers.definition.as_ref() };
        self.body.code.f.declarations.extend(restated.cloned());
        for declarator in &declaration.declarators {
            let ty = self.derive(base.clone(), declarator, Lengths::Evaluated);
            match (declarator.symbol, storage) {
                (None, _) => self.declare_function(declarator, ty, false),
                (Some(symbol), Storage::Typedef) => {
                    if let Kind::Record(record) = ty.kind
                        && self.records.0[record].spelling.ends_with('}')
                    {
                        self.records.0[record].spelling = declarator.name.text.into();
                    }
                    self.types.insert(symbol, ty);
                }
                (Some(symbol), Storage::Automatic) if self.body.is_function => {
                    self.local(symbol, ty, declarator)
                }
                (Some(symbol), _) => self.static_object(symbol, ty, declarator, storage),
            }
        }
    }

    pub(super) fn declare_function(
        &mut self,
        declarator: &Declarator<'s>,
        result: Type,
        is_defined: bool,
    ) {
        let (name, Some(written)) = (declarator.name, &declarator.parameters) else { return };
        if self.signatures.get(name.text).is_some_and(|known| known.is_defined) {
            if is_defined {
                self.complain(name.span, format!("`{}` is already defined", name.text));
            }
            return;
        }
        let parameters = written.list.iter().map(|it| self.type_of(it, Lengths::Ignored)).collect();
        let signature = Signature {
            result: result.unqualified(),
            parameters,
            is_open: written.is_open,
            is_defined,
        };
        self.signatures.insert(name.text, signature);
    }

    /// Objects of one name in different scopes are `i`, `i′` and `i″`.
    pub(super) fn unique_name(&mut self, name: &str) -> String {
        let mut unique = name.to_owned();
        while self.body.names.contains_key(&unique) {
            unique = match *self
                .body
                .names
                .entry(name.into())
                .and_modify(|count| *count += 1)
                .or_default()
            {
                2 => format!("{name}′"),
                3 => format!("{name}″"),
                count => format!("{name}′{}", count - 1),
            };
        }
        self.body.names.insert(unique.clone(), 1);
        unique
    }

    pub(super) fn variable(&mut self, name: &str, ty: &Type, span: Span) -> Variable {
        let f = &mut self.body.code.f;
        let (name, ty) = (f.add_text(name), self.records.lower(ty));
        f.variables.push(VariableData { name, ty, span, initial: None, slot: None })
    }

    /// Only a scalar whose address is never taken is a variable.
    pub(super) fn home(
        &mut self,
        name: &str,
        ty: &Type,
        span: Span,
        is_address_taken: bool,
    ) -> Home {
        if ty.is_scalar() && !is_address_taken && !ty.qualifiers.contains(Qualifiers::VOLATILE) {
            return Home::Variable(self.variable(name, ty, span), None);
        }
        let holds = ty.is_scalar().then(|| self.records.lower(ty));
        let slot = if let Some(size) = self.records.size(ty) {
            let slot = self.make(Op::Slot { size, holds }, Type::VOID.pointer(), span, &[]);
            self.body.code.hoist(slot.value);
            slot
        } else {
            let size = self.size_of(ty, span);
            let slot = self.make(Op::Slot { size: 1, holds }, Type::VOID.pointer(), span, &[&size]);
            self.body.code.emit(slot.value);
            // A row declares it, with its lengths in place of the marks.
            self.spelled(slot, &self.records.spell(ty, name, |_| "?".into()))
        };
        self.body.code.f[slot.value].name = self.body.code.f.add_text(name);
        Home::Slot(slot.value)
    }

    /// Makes a home, and the declaration that a printer needs for it.
    fn declared_home(&mut self, name: &str, ty: &Type, span: Span, is_address_taken: bool) -> Home {
        if self.records.size(ty).is_some() {
            self.body.code.f.declarations.push(self.spell(ty, name));
        }
        self.home(name, ty, span, is_address_taken)
    }

    pub(super) fn temporary(&mut self, ty: &Type, span: Span) -> Place {
        self.named_temporary("t", ty, span)
    }

    pub(super) fn named_temporary(&mut self, stem: &'static str, ty: &Type, span: Span) -> Place {
        let name = loop {
            let name = format!("{stem}{}", self.count(stem));
            if !self.symbol_names.contains(&name[..]) && !self.signatures.contains_key(&name[..]) {
                break name;
            }
        };
        let home = self.declared_home(&name, &ty.unqualified(), Span::default(), false);
        if let Home::Variable(variable, _) = home {
            self.body.temporaries.push(variable);
        }
        self.place_of(&Object { ty: ty.unqualified(), home, constant: None }, span)
    }

    fn local(&mut self, symbol: Symbol, ty: Type, declarator: &Declarator<'s>) {
        let (data, span) = (self.symbols[symbol], declarator.span);
        let name = self.unique_name(data.name);
        let Some(initializer) = &declarator.initializer else {
            let home = self.declared_home(&name, &ty, data.span, data.is_address_taken);
            if let Home::Variable(variable, _) = home
                && self.body.result.is_none()
                && !data.is_assigned
            {
                let is_unsigned = ty.is_integer() && !ty.is_signed();
                let flags = if is_unsigned { Flags::UNSIGNED } else { Flags::empty() };
                self.body.possible_inputs.push((variable, flags));
            }
            self.body.objects.insert(symbol, Object { ty, home, constant: None });
            return;
        };
        // An array may take its length from its initialiser, which then cannot mention it.
        let is_open = matches!(ty.kind, Kind::Array(_, Length::Unknown));
        let early = is_open.then(|| self.contents(ty.clone(), initializer));
        let ty = early.as_ref().map_or(ty, |contents| contents.ty.clone());
        let home = self.declared_home(&name, &ty, data.span, data.is_address_taken);
        let mut object = Object { ty: ty.clone(), home, constant: None };
        self.body.objects.insert(symbol, object.clone());
        let place = self.place_of(&object, data.span);
        if matches!(ty.kind, Kind::Array(..)) || matches!(*initializer.kind, ExprKind::List(..)) {
            let contents = early.unwrap_or_else(|| self.contents(ty, initializer));
            return self.fill(&place, contents, span);
        }
        let row = self.with_steps_after(|this| this.assign_to(&place, initializer, span));
        if let (Home::Variable(variable, only), Some(row), false) =
            (&mut object.home, row, data.is_assigned)
        {
            *only = Some(row);
            let value = self.body.code.f.operands(row)[0];
            let constant =
                self.constant_op(value).filter(|_| ty.qualifiers.contains(Qualifiers::CONST));
            self.body.constants.extend(constant.map(|constant| (*variable, constant)));
            self.body.objects.insert(symbol, object);
        }
    }

    fn static_object(
        &mut self,
        symbol: Symbol,
        mut ty: Type,
        declarator: &Declarator<'s>,
        storage: Storage,
    ) {
        let mut name = declarator.name.text.to_owned();
        let is_local = self.body.is_function && storage == Storage::Static;
        if is_local {
            name = self.unique_name(declarator.name.text);
            while self.global_places.contains_key(&name) {
                name = self.unique_name(declarator.name.text);
            }
        }
        let home =
            if declarator.span.is_empty() { Home::Nowhere } else { Home::Global(name.clone()) };
        let mut object = Object { ty: ty.clone(), home, constant: None };
        self.statics.insert(symbol, object.clone());
        let mut global = Global { name, ..Global::default() };
        let mut text = String::new();
        if let Some(initializer) = &declarator.initializer {
            let wanted = std::mem::replace(&mut self.body.wants_constant, true);
            let contents = self.contents(ty, initializer);
            global.contents = self.image(&contents).unwrap_or_else(|span| {
                self.complain(
                    span,
                    "expected a constant, as this is set before the program starts",
                );
                Vec::new()
            });
            let is_const = contents.ty.is_scalar() && contents.ty.qualifiers == Qualifiers::CONST;
            let only = contents.sole_value().filter(|_| is_const);
            object.constant = only.and_then(|value| self.constant_op(value));
            self.body.wants_constant = wanted;
            (ty, text) = (contents.ty.clone(), format!(" = {}", self.text_of(&contents)));
        }
        if is_local {
            self.body
                .code
                .f
                .declarations
                .push(format!("static {}{text}", self.spell(&ty, &global.name)));
        }
        let is_defined = storage != Storage::Extern || declarator.initializer.is_some();
        if is_defined && !declarator.span.is_empty() {
            let Some(size) = self.records.size(&ty) else {
                return self.complain(
                    declarator.span,
                    "expected an object whose size is known and constant",
                );
            };
            self.add_global(Global { size, ..global });
        }
        self.statics.insert(symbol, Object { ty, ..object });
    }

    /// A second declaration of a global may give its contents.
    pub(super) fn add_global(&mut self, global: Global) {
        let globals = &mut self.module.globals;
        let place = *self.global_places.entry(global.name.clone()).or_insert(globals.len());
        match globals.get_mut(place) {
            None => globals.push(global),
            Some(known) if known.contents.is_empty() => *known = global,
            Some(_) => {}
        }
    }

    /// Declares `symbol` if the program has not: as an `int`, or an array where it has subscripts.
    pub(super) fn object(&mut self, symbol: Symbol) -> Object {
        if let Some(object) = self.body.objects.get(&symbol).or(self.statics.get(&symbol)) {
            return object.clone();
        }
        let data = self.symbols[symbol];
        if self.signatures.get(data.name).is_some_and(|it| it.is_defined) && !data.is_assigned {
            self.complain(data.span, crate::c::outside("a function pointer"));
        } else if !self.body.is_lenient && data.role == Role::Undeclared {
            self.complain(data.span, format!("`{}` is not declared", data.name));
        }
        let ty = match data.stem {
            Some(stem) => self.object(stem).ty.decayed(),
            None if data.rank == 0 => Type::INT,
            None => {
                let mut row = Type::INT;
                for dimension in (2..=data.rank.min(MOST_IMPLIED_DIMENSIONS)).rev() {
                    let suffix =
                        if data.rank == 2 { "columns".into() } else { format!("size{dimension}") };
                    let length =
                        self.input(&format!("{}.{suffix}", data.name), Type::INT, data.span);
                    row = row.array(Length::Variable(length));
                }
                row.pointer()
            }
        };
        let name = self.unique_name(data.name);
        let home = self.home(&name, &ty, data.span, data.is_address_taken);
        if let Home::Variable(variable, _) = home {
            // Arrays of different names are different arrays.
            let is_array = data.is_indexed && !data.is_assigned;
            let flags = if is_array { Flags::NO_ALIAS } else { Flags::empty() };
            self.body.possible_inputs.push((variable, flags));
        }
        let object = Object { ty, home, constant: None };
        self.body.objects.insert(symbol, object.clone());
        object
    }

    fn input(&mut self, name: &str, ty: Type, span: Span) -> phiscope_ir::Value {
        let input = self.make(Op::Input, ty, span, &[]);
        let input = self.flagged(input, Flags::IMPLICIT).value;
        self.body.code.f[input].name = self.body.code.f.add_text(name);
        input
    }
}
