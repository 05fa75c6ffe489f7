// The programs that are compared, and the table that they are compared in.
import { fail, run, say, which } from "../../scripts/shell.mjs";

/** `opt-22`, or the program that $OPT names. */
export function opt() {
  return process.env.OPT ?? need("opt-22", "llvm-22");
}

export function need(program, debianPackage) {
  return which(program) ?? fail(`This needs ${program}, from Debian's package ${debianPackage}.`);
}

export function phiscope() {
  say("Building the command line");
  run("cargo", ["build", "--release", "--package", "phiscope"]);
  return "target/release/phiscope";
}

/** The first column is aligned left, and the others right. */
export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((it) => `${it[column]}`.length)));
  const pad = (cell, column) => `${cell}`[column ? "padStart" : "padEnd"](widths[column]);
  for (const row of rows) console.log(row.map(pad).join("  ").trimEnd());
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const ratio = (slow, fast) => `${(slow / fast).toFixed(1)}x`;

/** The milliseconds that `work` takes. */
export function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}
