//! The `target datalayout` string: how wide pointers are and how types are aligned.

#[derive(Clone, Copy)]
pub struct PointerLayout {
    pub bits: u16,
    /// The width of address arithmetic.
    pub index_bits: u16,
    pub align: u64,
}

/// Widths are in bits and alignments in bytes. In each list, later entries win.
pub struct Layout {
    pointers: Vec<(u32, PointerLayout)>,
    /// The letter `i`, `f` or `v`, a width and its alignment.
    aligns: Vec<(u8, u64, u64)>,
    /// Without this, no address is computed, as any size may be wrong.
    pub is_known: bool,
    pub is_big_endian: bool,
    pub aggregate_align: u64,
    pub program_space: u32,
    pub alloca_space: u32,
    pub global_space: u32,
}

/// What LLVM assumes of everything that the string leaves out.
const DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32";

/// Compiler Explorer and dumps leave the layout out, and their IR is nearly always for x86-64 or
/// AArch64, which agree on this.
pub const USUAL: &str = "i64:64-i128:128-f80:128";

/// Real layouts have about twenty parts, and each look-up goes through them all.
const MOST_PARTS: usize = 1000;

impl Layout {
    /// The layout, and the first part of `text` that could not be read.
    pub fn read(text: &str) -> (Layout, Option<&str>) {
        let mut layout = Layout {
            pointers: Vec::new(),
            aligns: Vec::new(),
            is_known: true,
            is_big_endian: false,
            aggregate_align: 1,
            program_space: 0,
            alloca_space: 0,
            global_space: 0,
        };
        let mut faulty = None;
        let parts = DEFAULTS.split('-').chain(text.split('-')).filter(|part| !part.is_empty());
        for (index, part) in parts.enumerate() {
            if index > MOST_PARTS || layout.set(part).is_none() {
                faulty = faulty.or(Some(part));
            }
        }
        (layout, faulty)
    }

    fn set(&mut self, part: &str) -> Option<()> {
        let mut fields = part.split(':');
        let head = fields.next()?.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let head = || if head.is_empty() { Some(0) } else { head.parse::<u32>().ok() };
        let mut field = || fields.next()?.parse::<u16>().ok();
        let bytes = |bits: u16| u64::from(bits / 8).max(1);
        match part.as_bytes()[0] {
            b'p' => {
                let (bits, align) = (field().filter(|&bits| bits > 0)?, bytes(field()?));
                let index_bits = field().and_then(|_preferred| field()).unwrap_or(bits);
                self.pointers.push((head()?, PointerLayout { bits, index_bits, align }));
            }
            letter @ (b'i' | b'f' | b'v') => {
                self.aligns.push((letter, head()?.into(), bytes(field()?)));
            }
            b'E' => self.is_big_endian = true,
            b'a' => self.aggregate_align = bytes(field()?),
            b'P' => self.program_space = head()?,
            b'A' => self.alloca_space = head()?,
            b'G' => self.global_space = head()?,
            _ => {}
        }
        Some(())
    }

    /// An address space that the string does not name is like space 0.
    pub fn pointer(&self, space: u32) -> PointerLayout {
        let named = |space| self.pointers.iter().rfind(|entry| entry.0 == space);
        named(space).or(named(0)).expect("the defaults name space 0").1
    }

    /// An integer is aligned like the next wider one that is named, or else like the widest.
    pub fn int_align(&self, bits: u64) -> u64 {
        let widths = self.aligns.iter().filter(|entry| entry.0 == b'i').map(|entry| entry.1);
        let like = widths.clone().filter(|&width| width >= bits).min().or(widths.max());
        self.align(b'i', like.unwrap_or(bits))
    }

    /// A float or a vector that is not named is aligned to its size, rounded up to a power of two.
    pub fn align(&self, letter: u8, bits: u64) -> u64 {
        let named = self.aligns.iter().rfind(|entry| (entry.0, entry.1) == (letter, bits));
        named.map_or(bits.div_ceil(8).next_power_of_two(), |entry| entry.2)
    }
}
