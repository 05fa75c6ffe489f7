// The npm package's `analyze()`, for browsers and Node. See docs/api.md.

import { reasonFor } from "../core/memory";
import { packed, unpack } from "../core/packing/fast";
import { inlined } from "../core/packing/inlined";
import type { FunctionReport, Options, Problem } from "../generated/core";
import init, { analyze as analyzeInCore } from "../generated/core";

export type { CountReport, FunctionReport, LoopReport, Options } from "../generated/core";

/** What `phiscope analyze --json` prints. */
export interface Report {
  functions: FunctionReport[];
}

/** A fault in the source. */
export interface Diagnostic {
  message: string;
  /** `source.slice(from, to)` is the text at fault. */
  from: number;
  to: number;
  /** Where `from` is. Both count from 1, and the column in UTF-16 code units. */
  line: number;
  column: number;
}

/** The source has faults. The message gives the first. */
export class SourceError extends Error {
  override readonly name: string = "SourceError";
  /** In source order. */
  readonly diagnostics: [Diagnostic, ...Diagnostic[]];
  /** The report on all that could be read. */
  readonly partial: Report;

  constructor(diagnostics: [Diagnostic, ...Diagnostic[]], partial: Report) {
    const [{ line, column, message }, ...rest] = diagnostics;
    super(`${line}:${column}: ${message}${rest.length > 0 ? ` (and ${rest.length} more)` : ""}`);
    this.diagnostics = diagnostics;
    this.partial = partial;
  }
}

const OPTIONS: string[] = [
  "language",
  "function",
  "promote",
  "assume",
  "dependences",
] satisfies (keyof Options)[];

let loaded: Promise<{ memory: WebAssembly.Memory }> | undefined;

/**
 * The blocks, loops, recurrences, trip counts and ranges of each function of `source`.
 * Rejects with a {@link SourceError} if the source has faults.
 */
export async function analyze(source: string, options: Options = {}): Promise<Report> {
  if (typeof source !== "string") {
    throw new TypeError('the source must be a string, such as readFile(path, "utf8") gives');
  }
  const isUnknown = (key: string): boolean => !OPTIONS.includes(key);
  if (!options || typeof options !== "object" || Object.keys(options).some(isUnknown)) {
    throw new TypeError(`the options must be an object with no keys but ${OPTIONS.join(", ")}`);
  }
  loaded ??= init({ module_or_path: unpack(inlined(packed)) });
  const { memory } = await loaded;
  let answer: Report & { problems: Problem[] };
  try {
    answer = JSON.parse(analyzeInCore(source, options));
  } catch (cause) {
    throw new Error(reasonFor(cause, memory), { cause });
  }
  const { problems, ...report } = answer;
  const [first, ...rest] = placed(source, problems);
  if (first) throw new SourceError([first, ...rest], report);
  return report;
}

/** `problems` are in source order, so the lines are counted once. */
function placed(source: string, problems: Problem[]): Diagnostic[] {
  const breaks = /\r\n?|\n/g;
  let [line, start] = [1, 0];
  return problems.map(({ message, range: { from, to } }) => {
    breaks.lastIndex = start;
    while (breaks.test(source) && breaks.lastIndex <= from) {
      [line, start] = [line + 1, breaks.lastIndex];
    }
    return { message, from, to, line, column: from - start + 1 };
  });
}
