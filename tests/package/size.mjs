// Holds dist/phiscope.js to its size. See docs/development.md.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { fail } from "../../scripts/shell.mjs";

/** The size that has been reached, with room for small additions. The aim is 400. */
const MOST_KB = 880;

const script = Math.ceil(gzipSync(readFileSync("dist/phiscope.js")).length / 1000);
const core = Math.ceil(readFileSync("web/generated/small/core_bg.wasm.lzma").length / 1000);
console.log(`dist/phiscope.js is ${script} kB gzipped, of which the core is ${core} kB.`);
if (script > MOST_KB) fail(`That is over the limit of ${MOST_KB} kB.`);
