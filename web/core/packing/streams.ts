// Sorts the code of a WebAssembly module into streams of opcodes, locals, offsets and so on. Like then
// stands beside like, and compresses better. The bytes before a byte decide its stream, so any bytes
// can be joined again, and those that are misread cost only size.

const [OPCODE, LOCAL, ALIGNMENT, OFFSET, CONSTANT, WIDE, CALLEE, LABEL] = [0, 1, 2, 3, 4, 5, 6, 7];
const STREAMS = 8;
const HEADER = 4 * (STREAMS + 1);

/** The stream of the byte that follows `byte` of `stream`, at `256 * stream + byte`. */
const FOLLOWING = Uint8Array.from({ length: 256 * STREAMS }, (_, index) => {
  const [stream, byte] = [index >> 8, index & 0xff];
  if (stream === OPCODE) return firstOperand(byte);
  // Operands are in LEB128, where the top bit says that more follows.
  if (byte >= 0x80) return stream;
  return stream === ALIGNMENT ? OFFSET : OPCODE;
});

function firstOperand(opcode: number): number {
  if (opcode === 0x0c || opcode === 0x0d) return LABEL;
  if (opcode === 0x10) return CALLEE;
  if (opcode >= 0x20 && opcode <= 0x22) return LOCAL;
  if (opcode >= 0x28 && opcode <= 0x3e) return ALIGNMENT;
  if (opcode === 0x41) return CONSTANT;
  return opcode === 0x42 ? WIDE : OPCODE;
}

/** `module`, with the bytes of `from` to `to` sorted, after a header that says where they are. */
export function split(module: Uint8Array, from: number, to: number): Uint8Array {
  const streams = Array.from({ length: STREAMS }, (): number[] => []);
  let stream = OPCODE;
  for (const byte of module.subarray(from, to)) {
    streams[stream]?.push(byte);
    stream = FOLLOWING[256 * stream + byte] as number;
  }
  const result = new Uint8Array(HEADER + module.length);
  const bounds = new Int32Array(result.buffer, 0, STREAMS + 1).fill(to);
  result.set(module, HEADER);
  let start = from;
  for (const [index, bytes] of streams.entries()) {
    bounds[index] = start;
    result.set(bytes, HEADER + start);
    start += bytes.length;
  }
  return result;
}

/** Undoes `split`. */
export function join({ buffer }: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const next = new Int32Array(buffer.slice(0, HEADER));
  const streams = new Uint8Array(buffer, HEADER);
  const module = streams.slice();
  const to = next[STREAMS] as number;
  for (let at = next[0] as number, stream = OPCODE; at < to; at++) {
    const byte = streams[(next[stream] as number)++] as number;
    module[at] = byte;
    stream = FOLLOWING[256 * stream + byte] as number;
  }
  return module;
}
