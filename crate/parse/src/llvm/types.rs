//! LLVM's types: their members and their sizes.

use cranelift_entity::{PrimaryMap, entity_impl};
use phiscope_ir::Type;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layout::Layout;

/// Types that nest deeper are a fault, or if they do so through names, have no known size.
pub const DEEPEST: u32 = crate::DEEPEST as u32 + 1;

/// Equal ids mean equal types. All pointers of one address space are equal, as in LLVM 15 and later.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Shape<'a> {
    Void,
    Int(u32),
    Pointer(u32),
    /// The keyword and the width.
    Float(&'a str, u32),
    Array(u64, TypeId),
    Vector {
        count: u32,
        element: TypeId,
        scalable: bool,
    },
    Struct {
        fields: SmallVec<[TypeId; 4]>,
        packed: bool,
    },
    /// Holds the type of the result.
    Function(TypeId),
    Named(&'a str),
    /// `token`, `metadata`, a target's own type and the like.
    Sizeless(&'a str),
}

impl TypeId {
    /// The type of a value whose definition is missing or does not give it away.
    pub const UNKNOWN: TypeId = TypeId(0);
    pub const VOID: TypeId = TypeId(1);
    pub const BOOL: TypeId = TypeId(2);
    pub const BYTE: TypeId = TypeId(3);
    pub const I16: TypeId = TypeId(4);
    pub const I32: TypeId = TypeId(5);
    pub const I64: TypeId = TypeId(6);
    pub const POINTER: TypeId = TypeId(7);
    pub const METADATA: TypeId = TypeId(8);
    pub const TOKEN: TypeId = TypeId(9);
}

/// The shapes of the constants above, in their order.
const COMMON: [Shape; 10] = [
    Shape::Sizeless("?"),
    Shape::Void,
    Shape::Int(1),
    Shape::Int(8),
    Shape::Int(16),
    Shape::Int(32),
    Shape::Int(64),
    Shape::Pointer(0),
    Shape::Sizeless("metadata"),
    Shape::Sizeless("token"),
];

/// In bytes, padded as an element of an array.
#[derive(Clone, Copy)]
struct Size {
    bytes: u64,
    align: u64,
}

struct Entry<'a> {
    shape: Shape<'a>,
    lowered: Type,
    /// What a name stands for, if the source says. Any other type stands for itself.
    body: TypeId,
    /// Filled in when first asked for, as are the offsets of a struct's fields.
    size: Option<Option<Size>>,
    offsets: Vec<u64>,
}

pub struct Types<'a> {
    pub layout: Layout,
    entries: PrimaryMap<TypeId, Entry<'a>>,
    ids: FxHashMap<Shape<'a>, TypeId>,
}

impl<'a> Types<'a> {
    pub fn new(layout: Layout) -> Types<'a> {
        let mut types = Types { layout, entries: PrimaryMap::new(), ids: FxHashMap::default() };
        for shape in COMMON {
            types.intern(shape);
        }
        types
    }

    pub fn intern(&mut self, shape: Shape<'a>) -> TypeId {
        if let Some(&id) = self.ids.get(&shape) {
            return id;
        }
        let id = self.entries.next_key();
        let lowered = match shape {
            Shape::Void => Type::Void,
            Shape::Int(bits) => Type::Int(bits),
            Shape::Pointer(space) => Type::Pointer { bits: self.layout.pointer(space).bits, space },
            Shape::Float("float", _) => Type::Float,
            Shape::Float("double", _) => Type::Double,
            _ => Type::Other(id.0),
        };
        self.ids.insert(shape.clone(), id);
        self.entries.push(Entry { shape, lowered, body: id, size: None, offsets: Vec::new() })
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        if bits == 64 { TypeId::I64 } else { self.intern(Shape::Int(bits)) }
    }

    pub fn pointer(&mut self, space: u32) -> TypeId {
        if space == 0 { TypeId::POINTER } else { self.intern(Shape::Pointer(space)) }
    }

    pub fn lower(&self, id: TypeId) -> Type {
        self.entries[id].lowered
    }

    /// It is [`Shape::Named`] only where the definition is opaque or missing.
    pub fn shape(&self, id: TypeId) -> &Shape<'a> {
        &self.entries[self.entries[id].body].shape
    }

    /// The element of a vector, or the type itself.
    pub fn scalar(&self, id: TypeId) -> &Shape<'a> {
        match self.shape(id) {
            Shape::Vector { element, .. } => self.shape(*element),
            shape => shape,
        }
    }

    /// A vector of `element` as long as `model`, or `element` itself if `model` is no vector.
    pub fn as_many(&mut self, element: TypeId, model: TypeId) -> TypeId {
        match *self.shape(model) {
            Shape::Vector { count, scalable, .. } => {
                self.intern(Shape::Vector { count, element, scalable })
            }
            _ => element,
        }
    }

    /// The type of a member, or `None` if there is no such member.
    pub fn member(&self, id: TypeId, index: usize) -> Option<TypeId> {
        match self.shape(id) {
            Shape::Struct { fields, .. } => fields.get(index).copied(),
            Shape::Array(_, element) | Shape::Vector { element, .. } => Some(*element),
            Shape::Named(_) => Some(TypeId::UNKNOWN),
            _ => (id == TypeId::UNKNOWN).then_some(id),
        }
    }

    /// A named struct is a type of its own. Any other name is another spelling of its body.
    pub fn give_name(&mut self, name: &'a str, body: TypeId) {
        if let Shape::Struct { .. } = self.entries[body].shape {
            let id = self.intern(Shape::Named(name));
            self.entries[id].body = body;
        } else {
            self.ids.insert(Shape::Named(name), body);
        }
    }

    /// The width of a number, a pointer or a vector of fixed length.
    pub fn bits(&self, id: TypeId) -> Option<u64> {
        let each = match *self.scalar(id) {
            Shape::Int(bits) | Shape::Float(_, bits) => u64::from(bits),
            Shape::Pointer(space) => self.layout.pointer(space).bits.into(),
            _ => return None,
        };
        match *self.shape(id) {
            Shape::Vector { count, scalable, .. } => (!scalable).then(|| each * u64::from(count)),
            _ => Some(each),
        }
    }

    /// The width of a pointer whose arithmetic is as wide as itself.
    pub fn index_width(&self, id: TypeId) -> Option<u32> {
        let Type::Pointer { bits, space } = self.lower(id) else { return None };
        (self.layout.is_known && self.layout.pointer(space).index_bits == bits)
            .then_some(bits.into())
    }

    /// The bytes from one element of an array of `id` to the next.
    pub fn stride(&mut self, id: TypeId) -> Option<u64> {
        Some(self.size(id, DEEPEST)?.bytes)
    }

    pub fn field_offset(&mut self, id: TypeId, index: usize) -> Option<u64> {
        self.size(id, DEEPEST)?;
        self.entries[self.entries[id].body].offsets.get(index).copied()
    }

    fn size(&mut self, id: TypeId, room: u32) -> Option<Size> {
        let id = self.entries[id].body;
        if self.entries[id].size.is_none() {
            self.entries[id].size = Some(self.measure(id, room.checked_sub(1)?));
        }
        self.entries[id].size.flatten()
    }

    fn measure(&mut self, id: TypeId, room: u32) -> Option<Size> {
        let bits = self.bits(id);
        let align = match self.shape(id).clone() {
            Shape::Int(_) => self.layout.int_align(bits?),
            Shape::Float(..) => self.layout.align(b'f', bits?),
            Shape::Vector { .. } => self.layout.align(b'v', bits?),
            Shape::Pointer(space) => self.layout.pointer(space).align,
            Shape::Array(count, element) => {
                let Size { bytes, align } = self.size(element, room)?;
                return Some(Size { bytes: bytes.checked_mul(count)?, align });
            }
            Shape::Struct { fields, packed } => {
                let (mut end, mut align) =
                    (0u64, if packed { 1 } else { self.layout.aggregate_align });
                for field in fields {
                    let size = self.size(field, room)?;
                    let field_align = if packed { 1 } else { size.align };
                    let offset = end.checked_next_multiple_of(field_align)?;
                    self.entries[id].offsets.push(offset);
                    (end, align) = (offset.checked_add(size.bytes)?, align.max(field_align));
                }
                return Some(Size { bytes: end.checked_next_multiple_of(align)?, align });
            }
            _ => return None,
        };
        Some(Size { bytes: bits?.div_ceil(8).next_multiple_of(align), align })
    }

    /// The type as a message shows it, with the members of an aggregate left out.
    pub fn describe(&self, id: TypeId) -> String {
        let plain = |id: TypeId| match self.entries[id].shape {
            Shape::Void => "void".into(),
            Shape::Int(bits) => format!("i{bits}"),
            Shape::Pointer(0) => "ptr".into(),
            Shape::Pointer(space) => format!("ptr addrspace({space})"),
            Shape::Float(word, _) | Shape::Sizeless(word) => word.into(),
            Shape::Named(name) => format!("%{name}"),
            Shape::Struct { .. } => "{…}".into(),
            _ => "…".to_string(),
        };
        match self.entries[id].shape {
            Shape::Array(count, element) => format!("[{count} x {}]", plain(element)),
            Shape::Vector { count, element, scalable } => {
                format!("<{}{count} x {}>", if scalable { "vscale x " } else { "" }, plain(element))
            }
            Shape::Function(result) => format!("{} (…)", plain(result)),
            _ => plain(id),
        }
    }
}
