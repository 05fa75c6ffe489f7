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
    const chance = this.chances[index] as number;
    const bit = this.choose(Math.imul((this.state[0] as number) >>> 11, chance));
    this.chances[index] = chance + (((2048 - chance) >> 5) & (bit - 1)) - ((chance >> 5) & -bit);
    return bit;
  }

  /** A number of `count` bits, the highest first. */
  tree(start: number, count: number): number {
    let node = 1;
    while (node >> count === 0) node = 2 * node + this.bit(start + node);
    return node - (1 << count);
  }

  /** Likewise, the lowest first. */
  reversedTree(start: number, count: number): number {
    let value = 0;
    for (let place = 0, node = 1; place < count; place++) {
      const bit = this.bit(start + node);
      node = 2 * node + bit;
      value |= bit << place;
    }
    return value;
  }

  /** Bits that are as likely 0 as 1. */
  plain(count: number): number {
    let value = 0;
    for (let place = 0; place < count; place++) {
      const half = (this.state[0] as number) >>> 1;
      const bit = +((this.state[1] as number) >>> 0 >= half);
      this.narrow(half, (this.state[1] as number) - (half & -bit));
      value = 2 * value + bit;
    }
    return value;
  }

  private choose(bound: number): number {
    const range = this.state[0] as number;
    const code = this.state[1] as number;
    const bit = +(code >>> 0 >= bound >>> 0);
    this.narrow(bound ^ ((bound ^ (range - bound)) & -bit), (code - (bound & -bit)) | 0);
    return bit;
  }

  private narrow(range: number, code: number): void {
    const { state } = this;
    if (range >>> 24 === 0) {
      state[0] = range << 8;
      state[1] = (code << 8) | (this.input[(state[2] as number)++] as number);
    } else {
      state[0] = range;
      state[1] = code;
    }
  }
}

/** After a match, the byte that would have continued it guides the bits until one differs. */
function literal(bits: Bits, start: number, guide: number): number {
  let node = 1;
  for (let agrees = guide < 0 ? 0 : 0x100; node < 0x100; ) {
    guide <<= 1;
    const expected = guide & agrees;
    const bit = bits.bit(start + agrees + expected + node);
    node = 2 * node + bit;
    agrees &= expected ^ (bit - 1);
  }
  return node & 0xff;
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
      output[at] = literal(bits, start, history < 7 ? -1 : (output[at - distance] as number));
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
