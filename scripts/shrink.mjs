// `node scripts/shrink.mjs FILE.wasm` makes the element's core small, and packs it as FILE.wasm.lzma.
import { deepStrictEqual } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { compress } from "lzma1";
import { runnerImport } from "vite";
import { run } from "./shell.mjs";

/** The standard library's functions that never return. */
const PANICS = new RegExp(
  [
    /^core::panicking::/,
    /^std::panicking::begin_panic/,
    /^core::(option|result)::(unwrap|expect)_failed/,
    /^core::(slice|str)::.*_fail$/,
    /^core::cell::panic_/,
    /^alloc::.*::(handle_error|handle_alloc_error|capacity_overflow)$/,
    /^<alloc::.*::assert_failed$/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A panic still stops the core, but says nothing, so that no call needs to pass what it would say. */
function silencePanics(module) {
  for (const func of times(module.getNumFunctions(), (index) => module.getFunctionByIndex(index))) {
    const name = binaryen.getFunctionInfo(func).name.replace(/\[\w+\]/g, "");
    if (PANICS.test(name)) binaryen.Function.setBody(func, module.unreachable());
  }
}

/** Zeroes each `Location`, which is a path's address and length, a line and a column, and the paths. */
function withoutLocations(module) {
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegment(".rodata"));
  const [before, bytes] = [Buffer.from(data), Buffer.from(module.emitBinary())];
  const after = bytes.subarray(bytes.indexOf(before));
  for (let at = 0; at + 16 <= before.length; at += 4) {
    const start = before.readUInt32LE(at) - offset;
    const end = start + before.readUInt32LE(at + 4);
    if (start < 0 || end - start > 300) continue;
    if (!/^[^\0]*\/src\/[\w/.-]+\.rs\0$/.test(before.toString("utf8", start, end + 1))) continue;
    after.fill(0, at, at + 16).fill(0, start, end);
  }
  return bytes;
}

/** Where the code section starts and ends. */
function codeSection(bytes) {
  for (let at = 8; ; ) {
    const id = bytes[at++];
    let size = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = bytes[at++];
      size += (byte & 0x7f) << shift;
    }
    if (id === 10) return [at, at + size];
    at += size;
  }
}

const path = process.argv[2];
const module = binaryen.readBinary(readFileSync(path));
module.removeExport("analyze");
silencePanics(module);
binaryen.setDebugInfo(true);
writeFileSync(path, withoutLocations(module));

// Inlining every function that has one caller makes the file shorter, but it then compresses worse.
const inlining = "--one-caller-inline-max-function-size=20";
run("wasm-opt", [path, "-Oz", inlining, "--strip-debug", "--strip-producers", "-o", path]);

const [{ split, join }, { unlzma }] = await Promise.all(
  ["streams", "lzma"].map(async (name) => (await runnerImport(`/web/core/packing/${name}`)).module),
);
const wasm = new Uint8Array(readFileSync(path));
const packed = compress(split(wasm, ...codeSection(wasm)), 9);
deepStrictEqual(Buffer.compare(join(unlzma(packed)), wasm), 0, "the core unpacks as it was");
writeFileSync(`${path}.lzma`, packed);
