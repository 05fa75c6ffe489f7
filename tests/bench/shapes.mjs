// Programs that grow in one way each.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { need } from "./tools.mjs";

const FOLDER = "target/shapes";

const each = (n, line) => Array.from({ length: n }, (_, i) => `${line(i)}\n`).join("");
const define = (body, name = "f") =>
  `int ${name}(int *p, int n) {\nint s = 0, t = 1;\n${body}return s + t;\n}\n`;
/** Jumps about in 0 to n, the same way in every run. */
const scattered = (i, n) => (Math.imul(i + 1, 2654435761) >>> 8) % n;

/** Each shape's size near the limits, and its C for a size. */
export const SHAPES = {
  chain: [45_000, (n) => define(each(n, (i) => `if (p[${i}]) return s; s += t;`))],
  switch: [
    90_000,
    (n) => define(`switch (n) {\n${each(n, (i) => `case ${i}: s += ${i}; break;`)}}\n`),
  ],
  nest: [
    1000,
    (n) => define(`${each(n, (i) => `for (int i${i} = 0; i${i} < n; i${i}++)`)}s += t;\n`),
  ],
  diamonds: [30_000, (n) => define(each(n, (i) => `if (p[${i}]) s += t; else t += s;`))],
  // Each block of one rail has the rest of the other in its frontier.
  ladder: [
    30_000,
    (n) =>
      define(each(n, (i) => `s++; if (p[${i}]) goto r${i};`) + each(n, (i) => `r${i}: t += s;`)),
  ],
  // They are all live from the first block to the last.
  variables: [
    45_000,
    (n) =>
      define(
        each(n, (i) => `int v${i} = 0;`) +
          each(n, (i) => `if (p[${i}]) v${i} = n;`) +
          each(n, (i) => `s += v${i};`),
      ),
  ],
  loops: [20_000, (n) => define(each(n, () => "for (int i = 0; i < n; i++) s += p[i];"))],
  tangle: [
    30_000,
    (n) => define(each(n, (i) => `l${i}: s += t; if (p[${i}]) goto l${scattered(i, n)};`)),
  ],
  block: [100_000, (n) => define(each(n, (i) => (i % 2 ? `s += p[${i}] * t;` : "t ^= s;")))],
  functions: [
    20_000,
    (n) => each(n, (i) => define("for (int i = 0; i < n; i++) s += p[i];\n", `f${i}`)),
  ],
};

/** Writes the shape as `c`, or as `ll` from clang at -O0. */
export function shapePath(name, n, extension) {
  const [stem, source] = [`${FOLDER}/${name}.${n}`, SHAPES[name][1](n)];
  if (!existsSync(`${stem}.ll`) || readFileSync(`${stem}.c`, "utf8") !== source) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(`${stem}.c`, source);
    const flags = ["-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];
    execFileSync(need("clang-22", "clang-22"), [...flags, `${stem}.c`, "-o", `${stem}.ll`]);
  }
  return `${stem}.${extension}`;
}
