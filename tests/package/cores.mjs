// The element's core is cut down after it is linked. It must still show just what the app's does.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

async function load(folder) {
  const core = await import(`../../${folder}/core.js`);
  core.initSync({ module: readFileSync(`${folder}/core_bg.wasm`) });
  return core;
}

/** The lessons and options that a panel offers. */
function choicesIn(value) {
  if (value?.choose) return [{ [value.choose.control]: value.choose.value }];
  return value && typeof value === "object" ? Object.values(value).flatMap(choicesIn) : [];
}

const cores = await Promise.all(["web/generated", "web/generated/small"].map(load));
const sources = ["public/examples", "tests/c", "tests/bril", "tests/notation", "tests/llvm/read"]
  .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
  .filter((path) => /\.(c|ll|bril|tac)$/.test(path));
let compared = 0;

for (const path of sources) {
  const workspaces = cores.map((core) => new core.Workspace(readFileSync(path, "utf8")));
  const both = (method, argument) => {
    const [fast, small] = workspaces.map((workspace) => workspace[method](argument));
    assert.deepEqual(small, fast, `${path}: ${method}(${JSON.stringify(argument)})`);
    compared++;
    return fast;
  };
  const show = (view, choices) => {
    const page = both("show", { function: 0, view, asWritten: false, choices });
    const steps = page.lesson?.steps ?? 0;
    for (let step = steps - 1; step >= 0; step -= Math.ceil(steps / 6)) both("step", step);
    return page;
  };
  for (const { id } of both("outline").views) {
    for (const choices of [{ mode: "predict" }, ...choicesIn(show(id, {}).panel)])
      show(id, choices);
  }
  for (const workspace of workspaces) workspace.free();
}
console.log(`The two cores agree on ${compared} answers about ${sources.length} sources.`);
