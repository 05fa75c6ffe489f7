// Decodes the .lzma format, which no browser does. It trusts its input: that is the build's own.
// The format is Igor Pavlov's.

const HEADER = 13;
/** Where each family of probabilities starts. A family of lengths or literals holds several trees. */
const IS_MATCH = 0;
const IS_REPEAT = IS_MATCH + 12 * 16;
const IS_OLDER = IS_REPEAT + 12;
const IS_LONG = IS_OLDER + 12 * 3;
const SLOTS = IS_LONG + 12 * 16;
const NEAR = SLOTS + 4 * 64;
const ALIGNED = NEAR + 128;
const LENGTHS = ALIGNED + 16;
const REPEAT_LENGTHS = LENGTHS + 514;
const LITERALS = REPEAT_LENGTHS + 514;

/** The range decoder. Each probability is that of a 0, in 2048ths, and adapts as it is used. */
class Bits {
  /** The range, the code and the next byte's index. Engines would box numbers this large in fields. */
  private readonly state = Int32Array.of(-1, 0, HEADER + 5);
  private readonly chances: Uint16Array;

  constructor(
    private readonly input: Uint8Array,
    chances: number,
  ) {
    this.chances = new Uint16Array(chances).fill(1024);
    this.state[1] = new DataView(input.buffer, input.byteOffset).getInt32(HEADER + 1);
  }

  bit(index: number): number {
    return this.tree(index - 1, 1);
  }

  /**
   * A number of `count` bits, the highest first. After a match, the byte that would have continued
   * it is a `guide` to the bits of a literal, until one differs. Masks stand in for branches, which
   * no processor could predict.
   */
  tree(start: number, count: number, guide = -1): number {
    const { state, chances, input } = this;
    let range = state[0] as number;
    let code = state[1] as number;
    let agrees = guide < 0 ? 0 : 0x100;
    let node = 1;
    while (node >> count === 0) {
      guide <<= 1;
      const index = start + agrees + (guide & agrees) + node;
      const chance = chances[index] as number;
      const bound = Math.imul(range >>> 11, chance);
      const isZero = (+(code >>> 0 >= bound >>> 0) - 1) | 0;
      range = (bound & isZero) | ((range - bound) & ~isZero);
      code = (code - (bound & ~isZero)) | 0;
      chances[index] = chance - ((chance - (2017 & isZero)) >> 5);
      node = 2 * node + 1 + isZero;
      agrees &= guide ^ isZero;
      if (range >>> 24 === 0) {
        range <<= 8;
        code = (code << 8) | (input[(state[2] as number)++] as number);
      }
    }
    state[0] = range;
    state[1] = code;
    return node - (1 << count);
  }

  /** Likewise, the lowest first. */
  reversedTree(start: number, count: number): number {
    let value = 0;
    for (let bits = this.tree(start, count); count > 0; count--, bits >>= 1) {
      value = 2 * value + (bits & 1);
    }
    return value;
  }

  /** Bits that are as likely 0 as 1. */
  plain(count: number): number {
    const { state, input } = this;
    let range = state[0] as number;
    let code = state[1] as number;
    let value = 0;
    for (; count > 0; count--) {
      range >>>= 1;
      const bit = +(code >>> 0 >= range);
      code = (code - (range & -bit)) | 0;
      value = 2 * value + bit;
      if (range >>> 24 === 0) {
        range <<= 8;
        code = (code << 8) | (input[(state[2] as number)++] as number);
      }
    }
    state[0] = range;
    state[1] = code;
    return value;
  }
}

function matchLength(bits: Bits, start: number, phase: number): number {
  if (!bits.bit(start)) return 2 + bits.tree(start + 2 + 8 * phase, 3);
  if (!bits.bit(start + 1)) return 10 + bits.tree(start + 130 + 8 * phase, 3);
  return 18 + bits.tree(start + 258, 8);
}

function matchDistance(bits: Bits, length: number): number {
  const slot = bits.tree(SLOTS + 64 * Math.min(length - 2, 3), 6);
  if (slot < 4) return 1 + slot;
  const count = (slot >> 1) - 1;
  const base = (2 | (slot & 1)) << count;
  if (slot < 14) return 1 + base + bits.reversedTree(NEAR + base - slot, count);
  return 1 + base + 16 * bits.plain(count - 4) + bits.reversedTree(ALIGNED, 4);
}

/** The header must give the size, and the usual properties: lc = 3, lp = 0 and pb = 2. */
export function unlzma(input: Uint8Array): Uint8Array<ArrayBuffer> {
  const output = new Uint8Array(new DataView(input.buffer, input.byteOffset).getUint32(5, true));
  const bits = new Bits(input, LITERALS + 8 * 0x300);
  /** The last four, newest first. */
  const distances = Int32Array.of(1, 1, 1, 1);
  // Sums up the last few packets. Below 7, the last was a literal.
  let history = 0;

  for (let at = 0; at < output.length; ) {
    const phase = at & 3;
    let distance = distances[0] as number;
    if (!bits.bit(IS_MATCH + 16 * history + phase)) {
      const start = LITERALS + 0x300 * (at > 0 ? (output[at - 1] as number) >> 5 : 0);
      output[at] = bits.tree(start, 8, history < 7 ? -1 : (output[at - distance] as number));
      at++;
      history = history < 4 ? 0 : history - (history < 10 ? 3 : 6);
      continue;
    }

    let [length, age] = [1, 0];
    if (bits.bit(IS_REPEAT + history)) {
      while (age < 3 && bits.bit(IS_OLDER + 12 * age + history)) age++;
      distance = distances[age] as number;
      const isLong = age > 0 || bits.bit(IS_LONG + 16 * history + phase);
      if (isLong) length = matchLength(bits, REPEAT_LENGTHS, phase);
      history = history >= 7 ? 11 : isLong ? 8 : 9;
    } else {
      age = 3;
      length = matchLength(bits, LENGTHS, phase);
      distance = matchDistance(bits, length);
      history = history >= 7 ? 10 : 7;
    }
    for (; age > 0; age--) distances[age] = distances[age - 1] as number;
    distances[0] = distance;
    for (; length > 0; length--, at++) output[at] = output[at - distance] as number;
  }
  return output;
}
