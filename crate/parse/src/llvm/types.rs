//! LLVM's types: their syntax, their members and their sizes.

use cranelift_entity::{PrimaryMap, entity_impl};
use phiscope_ir::Type;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layout::Layout;
use super::lexer::{Kind, Lexer, Result, Token, fault};

/// Types that nest deeper are a fault, or if they do so through names, have no known size.
const DEEPEST: u32 = 100;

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
    const I16: TypeId = TypeId(4);
    pub const I32: TypeId = TypeId(5);
    const I64: TypeId = TypeId(6);
    const POINTER: TypeId = TypeId(7);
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

fn shape_of_word(word: &str) -> Option<Shape<'_>> {
    Some(match word {
        "ptr" => Shape::Pointer(0),
        "void" => Shape::Void,
        "half" | "bfloat" => Shape::Float(word, 16),
        "float" => Shape::Float(word, 32),
        "double" => Shape::Float(word, 64),
        "x86_fp80" => Shape::Float(word, 80),
        "fp128" | "ppc_fp128" => Shape::Float(word, 128),
        "label" | "token" | "metadata" | "x86_mmx" | "x86_amx" | "target" => Shape::Sizeless(word),
        _ => Shape::Int(word.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0)?),
    })
}

pub fn begins_type(token: &Token) -> bool {
    match token.kind {
        Kind::Word => shape_of_word(token.text).is_some(),
        kind => matches!(kind, Kind::Local | Kind::Mark(b'[' | b'{' | b'<')),
    }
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

    /// Reads `%name = type ...`.
    pub fn define(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        let name = Shape::Named(lexer.take().text);
        lexer.expect_word("type")?;
        if lexer.eat_word("opaque") {
            return Ok(());
        }
        let body = self.read(lexer)?;
        if let Shape::Struct { .. } = self.entries[body].shape {
            let id = self.intern(name);
            self.entries[id].body = body;
        } else {
            self.ids.insert(name, body);
        }
        Ok(())
    }

    pub fn read(&mut self, lexer: &mut Lexer<'a>) -> Result<TypeId> {
        self.read_within(lexer, DEEPEST)
    }

    fn read_within(&mut self, lexer: &mut Lexer<'a>, room: u32) -> Result<TypeId> {
        let Some(room) = room.checked_sub(1) else {
            return fault(lexer.token.span, format!("types nest more than {DEEPEST} deep here"));
        };
        let mut id = match lexer.token.kind {
            Kind::Word => self.read_word(lexer)?,
            _ => self.read_compound(lexer, room)?,
        };
        loop {
            id = match lexer.token.kind {
                Kind::Mark(b'*') => {
                    lexer.advance();
                    TypeId::POINTER
                }
                Kind::Mark(b'(') => {
                    lexer.skip_brackets()?;
                    self.intern(Shape::Function(id))
                }
                Kind::Word if lexer.token.text == "addrspace" => {
                    let space = self.address_space(lexer)?.unwrap_or(0);
                    if id != TypeId::POINTER {
                        lexer.expect(b'*')?;
                    }
                    self.pointer(space)
                }
                _ => return Ok(id),
            };
        }
    }

    fn read_word(&mut self, lexer: &mut Lexer<'a>) -> Result<TypeId> {
        let Token { text, span, .. } = lexer.token;
        let id = match text {
            "ptr" => TypeId::POINTER,
            "i32" => TypeId::I32,
            "i64" => TypeId::I64,
            "i16" => TypeId::I16,
            "i8" => TypeId::BYTE,
            "i1" => TypeId::BOOL,
            "target" => {
                lexer.advance();
                let text = &lexer.source[span.to(lexer.skip_brackets()?).range()];
                return Ok(self.intern(Shape::Sizeless(text)));
            }
            _ => match shape_of_word(text) {
                Some(shape) => self.intern(shape),
                None => return lexer.expected("a type"),
            },
        };
        lexer.advance();
        Ok(id)
    }

    fn read_compound(&mut self, lexer: &mut Lexer<'a>, room: u32) -> Result<TypeId> {
        let shape = if lexer.token.kind == Kind::Local {
            Shape::Named(lexer.take().text)
        } else if lexer.eat(b'[') {
            let (count, element) = self.read_elements(lexer, room, b']')?;
            Shape::Array(count, element)
        } else if lexer.eat(b'{') {
            Shape::Struct { fields: self.read_fields(lexer, room)?, packed: false }
        } else if !lexer.eat(b'<') {
            return lexer.expected("a type");
        } else if lexer.eat(b'{') {
            let fields = self.read_fields(lexer, room)?;
            lexer.expect(b'>')?;
            Shape::Struct { fields, packed: true }
        } else {
            let scalable = lexer.eat_word("vscale") && lexer.eat_word("x");
            let (count, element) = self.read_elements(lexer, room, b'>')?;
            Shape::Vector { count, element, scalable }
        };
        Ok(self.intern(shape))
    }

    fn read_elements<N: std::str::FromStr>(
        &mut self,
        lexer: &mut Lexer<'a>,
        room: u32,
        close: u8,
    ) -> Result<(N, TypeId)> {
        let count = lexer.number()?;
        lexer.expect_word("x")?;
        let element = self.read_within(lexer, room)?;
        lexer.expect(close)?;
        Ok((count, element))
    }

    fn read_fields(&mut self, lexer: &mut Lexer<'a>, room: u32) -> Result<SmallVec<[TypeId; 4]>> {
        let mut fields = SmallVec::new();
        let mut goes_on = !lexer.eat(b'}');
        while goes_on {
            fields.push(self.read_within(lexer, room)?);
            goes_on = lexer.list_goes_on(b'}')?;
        }
        Ok(fields)
    }

    /// Reads `addrspace(N)`, if it is there.
    pub fn address_space(&self, lexer: &mut Lexer<'a>) -> Result<Option<u32>> {
        if !lexer.eat_word("addrspace") {
            return Ok(None);
        }
        lexer.expect(b'(')?;
        let text = lexer.token.text;
        let space = match text {
            "A" if lexer.eat_kind(Kind::String) => self.layout.alloca_space,
            "G" if lexer.eat_kind(Kind::String) => self.layout.global_space,
            "P" if lexer.eat_kind(Kind::String) => self.layout.program_space,
            _ => lexer.number()?,
        };
        lexer.expect(b')')?;
        Ok(Some(space))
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
