//! The functions that a program may call without defining them.

use phiscope_ir::{Flags, Function, Type, Value};

use crate::format::{printf, show};
use crate::memory::Kind;
use crate::{Datum, Machine, Reason, strings};

/// Every cell of a Bril allocation takes this many bytes.
const BRIL_CELL: u128 = 8;

impl Machine<'_> {
    pub(crate) fn call_library(
        &mut self,
        name: &str,
        caller: &Function,
        call: Value,
        arguments: &[Datum],
    ) -> Result<Datum, Reason> {
        // An LLVM intrinsic's name goes on with its types.
        let short = name.strip_prefix("llvm.").and_then(|it| it.split('.').next()).unwrap_or(name);
        let ty = caller[call].ty;
        if let Some(number) = mathematics(short, arguments, ty) {
            return Ok(Datum::Float(ty.round(number)));
        }
        let before = self.output.len();
        let memory = &mut self.memory;
        let string = |datum: Datum| memory.string(datum.address()?, usize::MAX);
        let result: u128 = match (short, arguments) {
            ("print" | "bril print", _) => {
                let mut words = Vec::new();
                for (&value, &datum) in caller.operands(call)[1..].iter().zip(arguments) {
                    let data = &caller[value];
                    words.push(if caller.name_of(value).starts_with('"') {
                        string(datum)?
                    } else {
                        show(datum, data.ty, data.flags.contains(Flags::UNSIGNED))?.into_bytes()
                    });
                }
                self.output.extend(words.join(&b' '));
                self.output.push(b'\n');
                0
            }
            ("printf", &[format, ref rest @ ..]) | ("fprintf", &[_, format, ref rest @ ..]) => {
                printf(&string(format)?, rest, memory, &mut self.output)?;
                (self.output.len() - before) as u128
            }
            ("puts", &[text]) => {
                self.output.extend(string(text)?);
                self.output.push(b'\n');
                (self.output.len() - before) as u128
            }
            ("fputs", &[text, _]) => {
                self.output.extend(string(text)?);
                1
            }
            ("putchar", &[byte]) | ("putc" | "fputc", &[byte, _]) => {
                self.output.push(byte.int()? as u8);
                byte.int()? & 0xff
            }
            ("malloc", &[size]) => memory.allocate(size.int()?, Kind::Heap)?.into(),
            ("bril alloc", &[count]) => {
                memory.allocate(count.int()?.saturating_mul(BRIL_CELL), Kind::Heap)?.into()
            }
            ("calloc", &[count, size]) => {
                memory.allocate_zeroed(count.int()?.saturating_mul(size.int()?), Kind::Heap)?.into()
            }
            ("realloc", &[old, size]) => {
                let (old, new) = (old.address()?, memory.allocate(size.int()?, Kind::Heap)?);
                if old != 0 {
                    memory.copy(new, old, memory.remaining(old)?.min(size.address()?))?;
                    memory.free(old, Kind::Heap)?;
                }
                new.into()
            }
            ("free", [Datum::Int(0)]) => 0,
            ("free" | "bril free", &[address]) => {
                memory.free(address.address()?, Kind::Heap)?;
                0
            }
            ("memset", &[to, byte, size, ..]) => {
                memory.fill(to.address()?, byte.int()? as u8, size.address()?)?;
                to.int()?
            }
            ("memcpy" | "memmove", &[to, from, size, ..]) => {
                memory.copy(to.address()?, from.address()?, size.address()?)?;
                to.int()?
            }
            ("scanf" | "__isoc99_scanf" | "__isoc23_scanf", &[format, ref rest @ ..]) => {
                let format = string(format)?;
                self.scanf(&format, rest)? as u128
            }
            ("getchar", []) => self.take_byte().map_or(u128::MAX, u128::from),
            ("read", []) => self.read_integer().ok_or(Reason::NoInput)? as u128,
            // Knuth's generator for MMIX. No two C libraries agree on one.
            ("rand", []) => {
                self.random =
                    self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                (self.random >> 33).into()
            }
            ("srand", &[seed]) => std::mem::replace(&mut self.random, seed.address()?).into(),
            ("abs", &[number]) => (number.int()? as i32).unsigned_abs().into(),
            ("labs" | "llabs", &[number]) => (number.int()? as i64).unsigned_abs().into(),
            ("stacksave" | "stackrestore" | "fflush" | "time" | "clock", _) => 0,
            ("exit", &[status]) => return Err(Reason::Exit(status.int()? as i32)),
            ("abort" | "trap", _) => return Err(Reason::Abort),
            ("__assert_fail", _) => return Err(Reason::AssumptionFailed),
            _ => match strings::call(short, arguments, memory)? {
                Some(result) => result,
                None if self.options.skip_unknown_calls => return Ok(Datum::Undefined),
                None => return Err(Reason::UnknownFunction(name.into())),
            },
        };
        self.charge();
        if self.output.len() > self.options.memory {
            return Err(Reason::OutOfMemory);
        }
        Ok(ty.width().map_or(Datum::Undefined, |width| Datum::Int(width.wrap(result))))
    }
}

fn mathematics(name: &str, arguments: &[Datum], ty: Type) -> Option<f64> {
    use Datum::Float;
    // `sqrtf` is `sqrt` on floats.
    Some(match (name.strip_suffix('f').unwrap_or(name), arguments) {
        ("sqrt", &[Float(x)]) => x.sqrt(),
        ("fabs", &[Float(x)]) => x.abs(),
        ("floor", &[Float(x)]) => x.floor(),
        ("ceil", &[Float(x)]) => x.ceil(),
        ("round", &[Float(x)]) => x.round(),
        ("sin", &[Float(x)]) => x.sin(),
        ("cos", &[Float(x)]) => x.cos(),
        ("tan", &[Float(x)]) => x.tan(),
        ("asin", &[Float(x)]) => x.asin(),
        ("acos", &[Float(x)]) => x.acos(),
        ("atan", &[Float(x)]) => x.atan(),
        ("atan2", &[Float(x), Float(y)]) => x.atan2(y),
        ("tanh", &[Float(x)]) => x.tanh(),
        ("trunc", &[Float(x)]) => x.trunc(),
        ("cbrt", &[Float(x)]) => x.cbrt(),
        ("hypot", &[Float(x), Float(y)]) => x.hypot(y),
        ("log2", &[Float(x)]) => x.log2(),
        ("log10", &[Float(x)]) => x.log10(),
        ("exp", &[Float(x)]) => x.exp(),
        ("log", &[Float(x)]) => x.ln(),
        ("pow", &[Float(x), Float(y)]) => x.powf(y),
        ("fmod", &[Float(x), Float(y)]) => x % y,
        ("fmin" | "minnum", &[Float(x), Float(y)]) => x.min(y),
        ("fmax" | "maxnum", &[Float(x), Float(y)]) => x.max(y),
        ("fmuladd", &[Float(x), Float(y), Float(z)]) => ty.round(x * y) + z,
        _ => return None,
    })
}
