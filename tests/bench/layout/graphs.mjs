// The graphs of the benchmarks' functions, from the layout in WebAssembly.
import { readFileSync } from "node:fs";
import { Graphs, initSync } from "../../../target/bench/layout/core.js";
import { modulePath } from "../modules.mjs";

/** Large graphs, in C and C++, with and without optimisation. */
export const LARGE = {
  least: 300,
  modules: ["image.O2", "vorbis.O0", "vorbis.O2", "text.O0", "text.O2", "locale.O2"],
};

initSync({ module: readFileSync("target/bench/layout/core_bg.wasm") });

/** Each function of at least `least` blocks. Its `layOut` works until the next is asked for. */
export function* graphs({ least, modules }) {
  for (const module of modules) {
    const path = modulePath(`${module}.ll`);
    const source = new Graphs(readFileSync(path, "utf8"));
    const functions = JSON.parse(source.functions());
    const smallest = functions.toSorted((a, b) => a.blocks - b.blocks)[0].name;
    for (const [index, { name, blocks }] of functions.entries()) {
      if (blocks < least) continue;
      source.choose(index);
      const layOut = () => source.layOut();
      layOut();
      yield { module, path, name, smallest, layOut, ...JSON.parse(source.drawing()) };
    }
    source.free();
  }
}

/** For a table. A mangled name is known by its last identifier before the parameters. */
export function title({ module, name }) {
  const inner = /E(\d+)(?=[a-z_A-Z])/.exec(name.startsWith("_Z") ? name : "");
  const short = inner ? name.substr(inner.index + inner[0].length, inner[1]) : name;
  return `${module} ${short}`.slice(0, 38);
}
