//! The loop that runs instructions, with its explicit stack of frames.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, EdgeKind, Function, Intrinsic, Language, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::compute::compute;
use crate::memory::Memory;
use crate::{Datum, Observer, Options, Reason, Stop};

/// The state of a program. Its memory and output last from one call to the next.
pub struct Machine<'m> {
    /// What the program has printed.
    pub output: Vec<u8>,
    /// What it reads with `scanf`, `getchar` and `read`. It is empty unless it is set.
    pub input: Box<dyn Iterator<Item = u8>>,
    /// A byte of the input that has been looked at, and not yet taken.
    pub(crate) lookahead: Option<u8>,
    pub(crate) random: u64,
    pub(crate) options: Options,
    pub(crate) memory: Memory,
    pub(crate) steps_left: u64,
    pub(crate) module: &'m Module,
    /// These two are filled on first use, so that a machine is cheap to make.
    functions: FxHashMap<&'m str, &'m Function>,
    pub(crate) globals: FxHashMap<&'m str, u64>,
    /// The frames that wait for a call to return.
    callers: Vec<Frame<'m>>,
    /// For each frame, a datum per value and then one per variable.
    registers: Vec<Datum>,
    /// The stack objects of all frames.
    pub(crate) slots: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Frame<'m> {
    function: &'m Function,
    block: Block,
    /// The index in `block` of the instruction that is running.
    position: usize,
    first_register: usize,
    first_slot: usize,
}

impl Frame<'_> {
    /// Whether it is the one that an observer watches.
    fn is_first(&self) -> bool {
        self.first_register == 0
    }

    fn instruction(&self) -> Option<Value> {
        self.function[self.block].instructions.get(self.position).copied()
    }

    fn register(&self, value: Value) -> usize {
        self.first_register + value.index()
    }

    fn variable(&self, variable: phiscope_ir::Variable) -> usize {
        self.first_register + self.function.values.len() + variable.index()
    }
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, options: Options) -> Machine<'m> {
        let (output, functions, globals, callers, registers, slots) = Default::default();
        let (memory, steps_left) = (Memory::new(options.memory), 0);
        Machine {
            output,
            input: Box::new(std::iter::empty()),
            lookahead: None,
            random: 1,
            options,
            memory,
            steps_left,
            module,
            functions,
            globals,
            callers,
            registers,
            slots,
        }
    }

    /// By the last call.
    pub fn steps_taken(&self) -> u64 {
        self.options.steps - self.steps_left
    }

    pub(crate) fn charge(&mut self) {
        self.steps_left = self.steps_left.saturating_sub(self.memory.take_work());
    }

    /// Reads a scalar from memory, as a load would.
    pub fn load(&self, address: Datum, ty: Type) -> Result<Datum, Reason> {
        self.memory.load(address.address()?, ty)
    }

    /// Runs `function`, which need not be the module's own copy, with a datum for each of its
    /// [`inputs`](Function::inputs).
    pub fn call(
        &mut self,
        function: &'m Function,
        arguments: &[Datum],
        observer: &mut dyn Observer,
    ) -> Result<Datum, Stop> {
        self.steps_left = self.options.steps;
        self.callers.clear();
        self.registers.clear();
        self.free_slots(0);
        self.memory.take_work();
        let mut frame = self.new_frame(function);
        let started = self.enter(&frame, function.inputs(), arguments, observer);
        started.and_then(|()| self.run(&mut frame, observer)).map_err(|reason| {
            let (function, instruction) = (frame.function, frame.instruction());
            let span = instruction.map_or(function[frame.block].span, |at| function[at].span);
            Stop { reason, function: function.name.clone(), instruction, span }
        })
    }

    fn run(&mut self, frame: &mut Frame<'m>, observer: &mut dyn Observer) -> Result<Datum, Reason> {
        let mut operands = Vec::new();
        loop {
            let function = frame.function;
            let instruction = frame.instruction().ok_or(Reason::Unread)?;
            let data = &function[instruction];
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Reason::OutOfSteps)?;
            if function.is_marker(instruction) {
                frame.position += 1;
                continue;
            }
            operands.clear();
            let is_call = data.op == Op::Call;
            for &operand in function.operands(instruction).iter().skip(is_call.into()) {
                operands.push(self.read(frame, operand)?);
            }
            let result = match (data.op, &operands[..]) {
                (Op::Jump | Op::Branch | Op::Switch | Op::Choose, _) => {
                    let edge = choose_edge(frame, data.op, &operands, observer)?;
                    self.take(frame, edge, &mut operands, observer)?;
                    continue;
                }
                (Op::Call, _) => match self.callee(function, instruction)? {
                    Ok(callee) => {
                        let new = self.new_frame(callee);
                        self.enter(&new, callee.params.iter().copied(), &operands, observer)?;
                        self.callers.push(std::mem::replace(frame, new));
                        continue;
                    }
                    Err(name) => {
                        let result = self.call_library(name, function, instruction, &operands)?;
                        observer.printed(self.output.len());
                        result
                    }
                },
                (Op::Return, _) => {
                    let result = operands.first().copied().unwrap_or(Datum::Undefined);
                    self.registers.truncate(frame.first_register);
                    self.free_slots(frame.first_slot);
                    let Some(caller) = self.callers.pop() else { return Ok(result) };
                    *frame = caller;
                    result
                }
                (Op::Get(variable), _) => self.registers[frame.variable(variable)],
                (Op::Set(variable), &[datum]) => {
                    self.registers[frame.variable(variable)] = datum;
                    datum
                }
                (Op::Slot { .. }, [_]) if function.language != Language::Llvm => {
                    self.end_life(self.registers[frame.register(instruction)]);
                    self.access(function, instruction, &operands)?
                }
                (Op::Slot { .. } | Op::Address | Op::Load | Op::Store, _) => {
                    self.access(function, instruction, &operands)?
                }
                (Op::Intrinsic(Intrinsic::Assume), &[condition, ..]) => match condition.int()? {
                    0 => return Err(Reason::AssumptionFailed),
                    _ => Datum::Undefined,
                },
                (Op::Unreachable, _) => return Err(Reason::Unreachable),
                (Op::Unread, _) => return Err(Reason::Unread),
                (Op::Other, _) if function.language == Language::Llvm => {
                    return Err(Reason::Unsupported);
                }
                (Op::Other, _) if data.ty == Type::Void => Datum::Undefined,
                (Op::Other, _) => return Err(Reason::Undetermined),
                _ => compute(function, instruction, &operands)?,
            };
            self.finish(frame, result, &mut operands, observer)?;
        }
    }

    /// Gives the running instruction its result, and moves on.
    #[inline]
    fn finish(
        &mut self,
        frame: &mut Frame<'m>,
        result: Datum,
        scratch: &mut Vec<Datum>,
        observer: &mut dyn Observer,
    ) -> Result<(), Reason> {
        let instruction = frame.instruction().ok_or(Reason::Unread)?;
        self.registers[frame.register(instruction)] = result;
        if frame.is_first() {
            observer.value(instruction, result);
        }
        let block = &frame.function[frame.block];
        if frame.position + 1 == block.instructions.len()
            && let Some(&edge) = block.succs.first()
            && frame.function[edge].kind == EdgeKind::Normal
        {
            return self.take(frame, edge, scratch, observer);
        }
        frame.position += 1;
        Ok(())
    }

    fn new_frame(&self, function: &'m Function) -> Frame<'m> {
        let (first_register, first_slot) = (self.registers.len(), self.slots.len());
        Frame { function, block: Block::ENTRY, position: 0, first_register, first_slot }
    }

    fn enter(
        &mut self,
        frame: &Frame<'m>,
        inputs: impl Iterator<Item = Value>,
        arguments: &[Datum],
        observer: &mut dyn Observer,
    ) -> Result<(), Reason> {
        let function = frame.function;
        let end = frame.first_register + function.values.len() + function.variables.len();
        if frame.first_register > self.options.memory / size_of::<Datum>() {
            return Err(Reason::TooDeep);
        }
        self.registers.resize(end, Datum::Undefined);
        let mut arguments = arguments.iter();
        for input in inputs {
            let datum = match (*arguments.next().ok_or(Reason::WrongArguments)?, function[input].ty)
            {
                (Datum::Int(bits), ty) => {
                    Datum::Int(ty.width().ok_or(Reason::WrongArguments)?.wrap(bits))
                }
                (datum, _) => datum,
            };
            self.registers[frame.register(input)] = datum;
            if frame.is_first() {
                observer.value(input, datum);
            }
        }
        for (variable, data) in &function.variables {
            if let Some(initial) = data.initial {
                self.registers[frame.variable(variable)] = self.read(frame, initial)?;
            }
        }
        Ok(())
    }

    /// Follows `edge`. Its target's phis all read their operands before any is written.
    fn take(
        &mut self,
        frame: &mut Frame<'m>,
        edge: Edge,
        incoming: &mut Vec<Datum>,
        observer: &mut dyn Observer,
    ) -> Result<(), Reason> {
        let (function, block) = (frame.function, frame.function[edge].to);
        if frame.is_first() {
            observer.edge(edge);
        }
        incoming.clear();
        if function.phis(block).next().is_some() {
            let index = function[block].preds.iter().position(|&pred| pred == edge);
            for phi in function.phis(block) {
                let operand = index.and_then(|index| function.operands(phi).get(index));
                incoming.push(self.read(frame, *operand.ok_or(Reason::Unread)?)?);
            }
        }
        for (phi, &datum) in function.phis(block).zip(incoming.iter()) {
            self.registers[frame.register(phi)] = datum;
            if frame.is_first() {
                observer.value(phi, datum);
            }
        }
        (frame.block, frame.position) = (block, incoming.len());
        Ok(())
    }

    #[inline]
    fn read(&mut self, frame: &Frame<'m>, value: Value) -> Result<Datum, Reason> {
        let function = frame.function;
        Ok(match function[value].op {
            Op::Constant if let [global, offset] = *function.operands(value) => {
                let offset = function.int(offset).ok_or(Reason::Unsupported)? as u64;
                Datum::Int(self.global(function.name_of(global))?.wrapping_add(offset).into())
            }
            Op::Int(_) | Op::Constant => {
                Datum::Int(function.int(value).ok_or(Reason::Unsupported)?)
            }
            Op::Float(number) => Datum::Float(function[value].ty.round(number)),
            Op::Global => Datum::Int(self.global(function.name_of(value))?.into()),
            _ => self.registers[frame.register(value)],
        })
    }

    /// The function that `call` calls, or its name if the module does not define it.
    fn callee(
        &mut self,
        caller: &'m Function,
        call: Value,
    ) -> Result<Result<&'m Function, &'m str>, Reason> {
        let callee = caller.operands(call).first().filter(|&&it| caller[it].op == Op::Global);
        let name = caller.name_of(*callee.ok_or(Reason::Unsupported)?);
        if self.functions.is_empty() {
            self.functions.extend(self.module.functions.iter().map(|it| (&it.name[..], it)));
        }
        Ok(self.functions.get(name).copied().ok_or(name))
    }
}

fn choose_edge(
    frame: &Frame,
    op: Op,
    operands: &[Datum],
    observer: &mut dyn Observer,
) -> Result<Edge, Reason> {
    let function = frame.function;
    let edges = &function[frame.block].succs;
    let index = match (op, operands) {
        (Op::Branch, [condition]) => usize::from(condition.int()? == 0),
        (Op::Switch, [value]) => {
            let value = Some(value.int()?);
            let is_case = |&edge: &Edge| match function[edge].kind {
                EdgeKind::Case(case) => function.int(case) == value,
                _ => false,
            };
            edges.iter().position(is_case).unwrap_or(0)
        }
        (Op::Choose, _) if edges.len() > 1 => {
            let chosen = frame.is_first().then(|| observer.choose(frame.block));
            chosen.flatten().ok_or(Reason::Undetermined)?
        }
        _ => 0,
    };
    edges.get(index).copied().ok_or(Reason::Unread)
}
