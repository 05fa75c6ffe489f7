//! Globals and stack objects, and the instructions that address, load and store them.

use phiscope_ir::{Content, Flags, Function, Language, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::compute::{broken, spoiled, width};
use crate::memory::Kind;
use crate::{Datum, Machine, Reason};

impl Machine<'_> {
    /// The address of a global.
    pub fn global(&mut self, name: &str) -> Result<u64, Reason> {
        if self.globals.is_empty() {
            self.create_globals()?;
        }
        self.globals.get(name).copied().ok_or_else(|| Reason::UnknownGlobal(name.into()))
    }

    fn create_globals(&mut self) -> Result<(), Reason> {
        let mut addresses = FxHashMap::default();
        for global in &self.module.globals {
            let address = self.memory.allocate_zeroed(global.size.into(), Kind::Global)?;
            addresses.insert(&global.name[..], address);
        }
        for global in &self.module.globals {
            let start = addresses[&global.name[..]];
            for (offset, content) in &global.contents {
                let at = start.wrapping_add(*offset);
                match content {
                    Content::Bytes(bytes) => self.memory.store_bytes(at, bytes)?,
                    Content::Address(name, past) => {
                        let target = addresses.get(&name[..]).map_or(Datum::Undefined, |base| {
                            Datum::Int(base.wrapping_add_signed(*past).into())
                        });
                        self.memory.store(at, target, Type::POINTER)?;
                    }
                }
            }
            if global.constant {
                self.memory.make_constant(start)?;
            }
        }
        self.globals = addresses;
        // They were there before the run.
        self.memory.take_work();
        Ok(())
    }

    pub(crate) fn access(
        &mut self,
        function: &Function,
        instruction: Value,
        operands: &[Datum],
    ) -> Result<Datum, Reason> {
        let data = &function[instruction];
        let type_of = |index: usize| function[function.operands(instruction)[index]].ty;
        match (data.op, operands) {
            (Op::Slot { .. } | Op::Address, _) if width(data.ty)?.bits() != 64 => {
                Err(Reason::Unsupported)
            }
            (Op::Slot { size, .. }, _) => {
                let count = operands.first().map_or(Ok(1), |count| count.int())?;
                let size = count.saturating_mul(size.into());
                let address = self.memory.allocate(size, Kind::Stack)?;
                self.slots.push(address);
                self.charge();
                Ok(Datum::Int(address.into()))
            }
            (Op::Address, [base, pairs @ ..]) => {
                if let Some(datum) = spoiled(operands) {
                    return Ok(datum);
                }
                let signed = |at| Ok(width(type_of(at))?.signed(Datum::int(operands[at])?));
                let mut offset = 0i128;
                for at in (1..pairs.len()).step_by(2) {
                    offset = offset.wrapping_add(signed(at)?.wrapping_mul(signed(at + 1)?));
                }
                let base = base.address()?;
                if data.flags.contains(Flags::IN_BOUNDS)
                    && offset != 0
                    && let Err(reason) = self.memory.check_step(base, offset)
                {
                    return broken(data.flags, reason);
                }
                Ok(Datum::Int(base.wrapping_add(offset as u64).into()))
            }
            (Op::Load, [address]) => match data.ty {
                Type::Other(size) if function.language != Language::Llvm => {
                    let copy = self.memory.allocate(size.into(), Kind::Heap)?;
                    self.memory.copy(copy, address.address()?, size.into())?;
                    Ok(Datum::Struct(copy))
                }
                ty => self.memory.load(address.address()?, ty),
            },
            (Op::Store, &[datum, address]) => {
                match (datum, type_of(0)) {
                    (Datum::Struct(copy), Type::Other(size)) => {
                        self.memory.copy(address.address()?, copy, size.into())?;
                        self.memory.free(copy, Kind::Heap)?;
                        self.charge();
                    }
                    (_, ty) => self.memory.store(address.address()?, datum, ty)?,
                }
                Ok(datum)
            }
            _ => Err(Reason::Unsupported),
        }
    }

    /// C's array of variable length is gone by the time that its declaration runs again.
    pub(crate) fn end_life(&mut self, array: Datum) {
        if let Ok(address) = array.address()
            && let Some(place) = self.slots.iter().rposition(|&slot| slot == address)
        {
            _ = self.memory.free(self.slots.remove(place), Kind::Stack);
        }
    }

    pub(crate) fn free_slots(&mut self, first: usize) {
        for slot in self.slots.drain(first..) {
            // Nothing else can free a stack object, so this cannot fail.
            _ = self.memory.free(slot, Kind::Stack);
        }
    }
}
