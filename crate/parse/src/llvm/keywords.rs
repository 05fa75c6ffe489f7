//! The words that begin an instruction, a constant or a top-level item.

use phiscope_ir::{BinaryOp, CastOp, Flags, FloatOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Binary(BinaryOp),
    Float(FloatOp),
    Cast(CastOp),
    /// A cast that may change the bits in ways that only the target knows.
    AddressCast,
    PtrToAddr,
    ICmp,
    FCmp,
    Select,
    Phi,
    Freeze,
    Alloca,
    Load,
    Store,
    GetElementPtr,
    Fence,
    CmpXchg,
    AtomicRmw,
    VaArg,
    ExtractValue,
    InsertValue,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    Call,
    /// `tail` and its kin, which `call` follows.
    TailCall,
    LandingPad,
    FuncletPad,
    Terminator(Terminator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminator {
    Ret,
    Br,
    Switch,
    IndirectBr,
    Invoke,
    CallBr,
    Resume,
    CatchSwitch,
    CatchRet,
    CleanupRet,
    Unreachable,
}

impl Opcode {
    pub fn named(word: &str) -> Option<Opcode> {
        use Terminator::*;
        Some(match word {
            "load" => Opcode::Load,
            "store" => Opcode::Store,
            "getelementptr" => Opcode::GetElementPtr,
            "call" => Opcode::Call,
            "tail" | "musttail" | "notail" => Opcode::TailCall,
            "icmp" => Opcode::ICmp,
            "fcmp" => Opcode::FCmp,
            "phi" => Opcode::Phi,
            "select" => Opcode::Select,
            "alloca" => Opcode::Alloca,
            "freeze" => Opcode::Freeze,
            "add" => Opcode::Binary(BinaryOp::Add),
            "sub" => Opcode::Binary(BinaryOp::Sub),
            "mul" => Opcode::Binary(BinaryOp::Mul),
            "udiv" => Opcode::Binary(BinaryOp::UDiv),
            "sdiv" => Opcode::Binary(BinaryOp::SDiv),
            "urem" => Opcode::Binary(BinaryOp::URem),
            "srem" => Opcode::Binary(BinaryOp::SRem),
            "shl" => Opcode::Binary(BinaryOp::Shl),
            "lshr" => Opcode::Binary(BinaryOp::LShr),
            "ashr" => Opcode::Binary(BinaryOp::AShr),
            "and" => Opcode::Binary(BinaryOp::And),
            "or" => Opcode::Binary(BinaryOp::Or),
            "xor" => Opcode::Binary(BinaryOp::Xor),
            "fadd" => Opcode::Float(FloatOp::Add),
            "fsub" => Opcode::Float(FloatOp::Sub),
            "fmul" => Opcode::Float(FloatOp::Mul),
            "fdiv" => Opcode::Float(FloatOp::Div),
            "frem" => Opcode::Float(FloatOp::Rem),
            "fneg" => Opcode::Float(FloatOp::Neg),
            "trunc" => Opcode::Cast(CastOp::Trunc),
            "zext" => Opcode::Cast(CastOp::ZExt),
            "sext" => Opcode::Cast(CastOp::SExt),
            "ptrtoint" => Opcode::Cast(CastOp::PtrToInt),
            "inttoptr" => Opcode::Cast(CastOp::IntToPtr),
            "bitcast" => Opcode::Cast(CastOp::Bitcast),
            "fptrunc" | "fpext" => Opcode::Cast(CastOp::FloatResize),
            "fptosi" => Opcode::Cast(CastOp::FloatToSigned),
            "fptoui" => Opcode::Cast(CastOp::FloatToUnsigned),
            "sitofp" => Opcode::Cast(CastOp::SignedToFloat),
            "uitofp" => Opcode::Cast(CastOp::UnsignedToFloat),
            "addrspacecast" => Opcode::AddressCast,
            "ptrtoaddr" => Opcode::PtrToAddr,
            "fence" => Opcode::Fence,
            "cmpxchg" => Opcode::CmpXchg,
            "atomicrmw" => Opcode::AtomicRmw,
            "va_arg" => Opcode::VaArg,
            "extractvalue" => Opcode::ExtractValue,
            "insertvalue" => Opcode::InsertValue,
            "extractelement" => Opcode::ExtractElement,
            "insertelement" => Opcode::InsertElement,
            "shufflevector" => Opcode::ShuffleVector,
            "landingpad" => Opcode::LandingPad,
            "catchpad" | "cleanuppad" => Opcode::FuncletPad,
            "br" => Opcode::Terminator(Br),
            "ret" => Opcode::Terminator(Ret),
            "switch" => Opcode::Terminator(Switch),
            "indirectbr" => Opcode::Terminator(IndirectBr),
            "invoke" => Opcode::Terminator(Invoke),
            "callbr" => Opcode::Terminator(CallBr),
            "resume" => Opcode::Terminator(Resume),
            "catchswitch" => Opcode::Terminator(CatchSwitch),
            "catchret" => Opcode::Terminator(CatchRet),
            "cleanupret" => Opcode::Terminator(CleanupRet),
            "unreachable" => Opcode::Terminator(Unreachable),
            _ => return None,
        })
    }

    /// Whether some version of LLVM has a constant expression of this name.
    pub fn builds_constants(self) -> bool {
        use Opcode::*;
        matches!(self, Binary(_) | Float(_) | Cast(_) | AddressCast | PtrToAddr | GetElementPtr)
            || matches!(self, ICmp | FCmp | Select | ExtractValue | InsertValue)
            || matches!(self, ExtractElement | InsertElement | ShuffleVector)
    }

    /// The flags that may follow this opcode.
    pub fn flags(self) -> Flags {
        use BinaryOp::*;
        match self {
            Opcode::Binary(Add | Sub | Mul | Shl) | Opcode::Cast(CastOp::Trunc) => {
                Flags::NSW | Flags::NUW
            }
            Opcode::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Opcode::Binary(Or) => Flags::DISJOINT,
            Opcode::Cast(CastOp::ZExt | CastOp::UnsignedToFloat) => Flags::NNEG,
            Opcode::ICmp => Flags::SAME_SIGN,
            Opcode::GetElementPtr => Flags::IN_BOUNDS | Flags::NUSW | Flags::NUW,
            Opcode::Load | Opcode::Store | Opcode::CmpXchg | Opcode::AtomicRmw => {
                Flags::VOLATILE | Flags::ATOMIC
            }
            _ => Flags::empty(),
        }
    }
}

/// The flag that `word` spells. It is empty for those that change nothing that we model.
pub fn flag(word: &str) -> Option<Flags> {
    Some(match word {
        "nsw" => Flags::NSW,
        "nuw" => Flags::NUW,
        "inbounds" => Flags::IN_BOUNDS | Flags::NUSW,
        "nusw" => Flags::NUSW,
        "exact" => Flags::EXACT,
        "disjoint" => Flags::DISJOINT,
        "nneg" => Flags::NNEG,
        "samesign" => Flags::SAME_SIGN,
        "volatile" => Flags::VOLATILE,
        "atomic" => Flags::ATOMIC,
        "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc" | "weak"
        | "inalloca" | "swifterror" => Flags::empty(),
        _ => return None,
    })
}

pub fn begins_item(word: &str) -> bool {
    matches!(word, "define" | "declare" | "attributes" | "source_filename" | "module" | "deplibs")
}

/// Whether `word` begins a constant that is no expression.
pub fn begins_constant(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer")
        || matches!(word, "c" | "splat" | "blockaddress" | "ptrauth" | "asm")
        || matches!(word, "dso_local_equivalent" | "no_cfi")
        || word.starts_with("u0x")
        || word.starts_with("s0x")
}
