// Times the package's `analyze()` beside `opt`. See docs/benchmarks.md.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { analyze } from "../../dist/analyze.js";
import { MODULE_NAMES, modulePath } from "./modules.mjs";
import { median, opt, printTable, ratio, timed } from "./tools.mjs";

const ROUNDS = 7;
/** Enough for the engine to optimise the core. */
const WARM_UP = 3;

const FIRST_CALL = `
  const source = (await import("node:fs")).readFileSync(process.argv[1], "utf8");
  const start = performance.now();
  await (await import("./dist/analyze.js")).analyze(source);
  console.log(performance.now() - start);`;

async function measure(name) {
  const path = modulePath(name);
  const source = readFileSync(path, "utf8");
  const passes = ["-passes=mem2reg,print<scalar-evolution>", "-disable-output", path];
  const [ours, theirs] = [[], []];
  for (let round = 0; round < WARM_UP; round++) await analyze(source);
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await analyze(source);
    ours.push(performance.now() - start);
    theirs.push(timed(() => execFileSync(opt(), passes, { stdio: "ignore" })));
  }
  const first = Number(execFileSync("node", ["--input-type=module", "--eval", FIRST_CALL, path]));
  const [warm, rival] = [median(ours), median(theirs)];
  const size = (statSync(path).size / 1e6).toFixed(1);
  return [name, size, warm.toFixed(1), rival.toFixed(0), ratio(rival, warm), first.toFixed(0)];
}

const rows = [];
for (const name of MODULE_NAMES) rows.push(await measure(name));
printTable([["module", "MB", "ours ms", "opt ms", "ratio", "first call ms"], ...rows]);
