// `node tests/bench/page.mjs SMALL LARGE` does in the app's core what the page does: it opens each
// file, then each lesson, and jumps to the last step. It prints the processor time and the memory.
import { readFileSync } from "node:fs";
import { initSync, Workspace } from "../../web/generated/core.js";

const SIGHT = { x: 0, y: 0, width: 1000, height: 800 };
const MORE = [
  ["dominators", { direction: "backward" }],
  ...["liveness", "why", "chains", "loop-closed", "leaving"].map((lesson) => ["ssa", { lesson }]),
];

function visit(source) {
  const seconds = {};
  const timed = (name, work) => {
    const start = process.cpuUsage();
    const result = work();
    const { user, system } = process.cpuUsage(start);
    seconds[name] = (user + system) / 1e6;
    return result;
  };
  const workspace = timed("opening", () => new Workspace(source));
  const { views, problems } = workspace.outline();
  if (problems.length > 0) throw new Error(problems[0].message);
  for (const [view, choices] of [...views.map(({ id }) => [id, {}]), ...MORE]) {
    timed(Object.values(choices)[0] ?? view, () => {
      const { lesson } = workspace.show({ function: 0, view, asWritten: false, choices });
      if (lesson) workspace.step(lesson.steps - 1, SIGHT);
    });
  }
  workspace.free();
  return seconds;
}

const { memory } = initSync({ module: readFileSync("web/generated/core_bg.wasm") });
const empty = memory.buffer.byteLength;
const measure = (path) => ({
  seconds: visit(readFileSync(path, "utf8")),
  megabytes: (memory.buffer.byteLength - empty) / 2 ** 20,
});
const [small, large] = process.argv.slice(2);
// So that the engine has compiled what it runs.
measure(small);
console.log(JSON.stringify([measure(small), measure(large)]));
