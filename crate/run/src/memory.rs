//! Bounds-checked objects.
//!
//! An address is a plain number, so it can be stored, compared and converted. From the top, its
//! bits are the object's generation, its index, and an offset that starts half-way up its range,
//! so that stepping just outside an object does not land in another.

use std::cell::Cell;
use std::ops::Range;

use phiscope_ir::Type;

use crate::{Datum, Reason};

const OFFSET_BITS: u32 = 34;
const INDEX_BITS: u32 = 21;
const START: u64 = 1 << (OFFSET_BITS - 1);
/// How many bytes can be filled or copied in about the time of one instruction.
const BYTES_PER_STEP: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Stack,
    Heap,
    Global,
    Constant,
    Freed,
}

/// In order of how much a byte spoils a load.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Set,
    Undefined,
    Poison,
}

struct Object {
    kind: Kind,
    generation: u8,
    bytes: Vec<(u8, State)>,
}

#[derive(Default)]
pub struct Memory {
    objects: Vec<Object>,
    free: Vec<usize>,
    available: usize,
    /// In steps, since it was last taken.
    work: Cell<u64>,
}

/// The bytes that a scalar takes.
pub fn size_of(ty: Type) -> Result<usize, Reason> {
    match ty {
        Type::Float => Ok(4),
        Type::Double => Ok(8),
        _ => Ok(ty.width().ok_or(Reason::Unsupported)?.bits().div_ceil(8) as usize),
    }
}

impl Memory {
    pub fn new(available: usize) -> Memory {
        Memory { available, ..Memory::default() }
    }

    /// What the work on whole objects and strings counts for against the budget of steps. An object
    /// is paid for when it is freed, as only then can the work of making it be repeated.
    pub fn take_work(&self) -> u64 {
        self.work.take()
    }

    /// What an object of `size` bytes counts for.
    fn cost(size: usize) -> usize {
        size.saturating_add(std::mem::size_of::<Object>())
    }

    pub fn allocate(&mut self, size: u128, kind: Kind) -> Result<u64, Reason> {
        let size = u32::try_from(size).or(Err(Reason::OutOfMemory))? as usize;
        self.available = self.available.checked_sub(Self::cost(size)).ok_or(Reason::OutOfMemory)?;
        let index = self.free.pop().unwrap_or_else(|| {
            self.objects.push(Object { kind: Kind::Freed, generation: 0, bytes: Vec::new() });
            self.objects.len() - 1
        });
        if index >> INDEX_BITS != 0 {
            return Err(Reason::OutOfMemory);
        }
        let object = &mut self.objects[index];
        let generation = object.generation + 1;
        *object = Object { kind, generation, bytes: vec![(0, State::Undefined); size] };
        Ok((u64::from(generation) << INDEX_BITS | index as u64) << OFFSET_BITS | START)
    }

    pub fn allocate_zeroed(&mut self, size: u128, kind: Kind) -> Result<u64, Reason> {
        let address = self.allocate(size, kind)?;
        let (index, _) = self.locate(address)?;
        self.objects[index].bytes.fill((0, State::Set));
        Ok(address)
    }

    pub fn free(&mut self, address: u64, kind: Kind) -> Result<(), Reason> {
        let (index, offset) = self.locate(address)?;
        let object = &mut self.objects[index];
        if object.kind != kind || offset != 0 {
            return Err(Reason::InvalidFree);
        }
        let size = std::mem::take(&mut object.bytes).len();
        self.available += Self::cost(size);
        *self.work.get_mut() += size as u64 / BYTES_PER_STEP;
        object.kind = Kind::Freed;
        // An index whose generations are used up is retired, so a stale address never revives.
        if object.generation < u8::MAX {
            self.free.push(index);
        }
        Ok(())
    }

    pub fn make_constant(&mut self, address: u64) -> Result<(), Reason> {
        let (index, _) = self.locate(address)?;
        self.objects[index].kind = Kind::Constant;
        Ok(())
    }

    /// The live object that `address` belongs to, and the offset from its start.
    fn locate(&self, address: u64) -> Result<(usize, i64), Reason> {
        let id = address >> OFFSET_BITS;
        let index = (id % (1 << INDEX_BITS)) as usize;
        match self.objects.get(index) {
            _ if id == 0 => Err(Reason::NullPointer),
            Some(object)
                if object.kind != Kind::Freed && id >> INDEX_BITS == object.generation.into() =>
            {
                Ok((index, (address % (1 << OFFSET_BITS)) as i64 - START as i64))
            }
            _ => Err(Reason::Dangling),
        }
    }

    /// How many bytes its object has from `address` on.
    pub fn remaining(&self, address: u64) -> Result<u64, Reason> {
        let (index, range) = self.range(address, 0)?;
        Ok((self.objects[index].bytes.len() - range.start) as u64)
    }

    /// Checks that `base + offset` is inside the object of `base`, or just past its end.
    pub fn check_step(&self, base: u64, offset: i128) -> Result<(), Reason> {
        let (index, start) = self.locate(base)?;
        let size = self.objects[index].bytes.len() as i128;
        let inside = (0..=size).contains(&offset.saturating_add(start.into()));
        if inside { Ok(()) } else { Err(Reason::OutOfBounds) }
    }

    fn range(&self, address: u64, size: u64) -> Result<(usize, Range<usize>), Reason> {
        let (index, offset) = self.locate(address)?;
        let start = u64::try_from(offset).or(Err(Reason::OutOfBounds))?;
        let end = start.saturating_add(size);
        if end > self.objects[index].bytes.len() as u64 {
            return Err(Reason::OutOfBounds);
        }
        Ok((index, start as usize..end as usize))
    }

    fn read(&self, address: u64, size: u64) -> Result<&[(u8, State)], Reason> {
        let (index, range) = self.range(address, size)?;
        Ok(&self.objects[index].bytes[range])
    }

    fn write(&mut self, address: u64, size: u64) -> Result<&mut [(u8, State)], Reason> {
        let (index, range) = self.range(address, size)?;
        *self.work.get_mut() += size / BYTES_PER_STEP;
        match &mut self.objects[index] {
            Object { kind: Kind::Constant, .. } => Err(Reason::ReadOnly),
            object => Ok(&mut object.bytes[range]),
        }
    }

    pub fn load(&self, address: u64, ty: Type) -> Result<Datum, Reason> {
        let (mut bits, mut worst) = (0, State::Set);
        for &(byte, state) in self.read(address, size_of(ty)? as u64)?.iter().rev() {
            bits = bits << 8 | u128::from(byte);
            worst = worst.max(state);
        }
        Ok(match worst {
            State::Set => from_bits(bits, ty),
            State::Undefined => Datum::Undefined,
            State::Poison => Datum::Poison,
        })
    }

    pub fn store(&mut self, address: u64, datum: Datum, ty: Type) -> Result<(), Reason> {
        let (bits, state) = match datum {
            Datum::Undefined => (0, State::Undefined),
            Datum::Poison => (0, State::Poison),
            _ => (to_bits(datum, ty)?, State::Set),
        };
        let bytes = self.write(address, size_of(ty)? as u64)?;
        bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(old, byte)| *old = (byte, state));
        Ok(())
    }

    pub fn store_bytes(&mut self, address: u64, new: &[u8]) -> Result<(), Reason> {
        let bytes = self.write(address, new.len() as u64)?;
        bytes.iter_mut().zip(new).for_each(|(old, &byte)| *old = (byte, State::Set));
        Ok(())
    }

    pub fn fill(&mut self, address: u64, byte: u8, size: u64) -> Result<(), Reason> {
        if size > 0 {
            self.write(address, size)?.fill((byte, State::Set));
        }
        Ok(())
    }

    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Result<(), Reason> {
        if size > 0 {
            let bytes = self.read(from, size)?.to_vec();
            self.write(to, size)?.copy_from_slice(&bytes);
        }
        Ok(())
    }

    /// The bytes before the next zero, and no more than `limit` of them.
    pub fn string(&self, address: u64, limit: usize) -> Result<Vec<u8>, Reason> {
        let mut text = Vec::new();
        while text.len() < limit {
            match self.load(address + text.len() as u64, Type::Int(8))?.int()? {
                0 => break,
                byte => text.push(byte as u8),
            }
        }
        self.work.update(|work| work + text.len() as u64);
        Ok(text)
    }
}

pub fn to_bits(datum: Datum, ty: Type) -> Result<u128, Reason> {
    match ty {
        Type::Float => Ok((datum.float()? as f32).to_bits().into()),
        Type::Double => Ok(datum.float()?.to_bits().into()),
        _ => datum.int(),
    }
}

pub fn from_bits(bits: u128, ty: Type) -> Datum {
    match ty {
        Type::Float => Datum::Float(f32::from_bits(bits as u32).into()),
        Type::Double => Datum::Float(f64::from_bits(bits as u64)),
        _ => Datum::Int(ty.width().map_or(bits, |width| width.wrap(bits))),
    }
}
