// Times `phiscope analyze --json` beside `opt`. See docs/benchmarks.md.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { say } from "../../scripts/shell.mjs";
import { MODULE_NAMES, modulePath } from "./modules.mjs";
import { need, opt, phiscope, printTable } from "./tools.mjs";

const ROUNDS = 5;
const RESULTS = "target/bench/hyperfine.json";

const [hyperfine, gnuTime] = [need("hyperfine", "hyperfine"), need("time", "time")];
const [theirs, ours] = [opt(), phiscope()];

/** Each command's median in milliseconds. They take turns, so that a busy moment hits them all. */
function medians(commands) {
  const flags = ["--shell=none", "--warmup=1", "--runs=3", "--export-json", RESULTS];
  const samples = commands.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    execFileSync(hyperfine, [...flags, ...commands], { stdio: "pipe" });
    const { results } = JSON.parse(readFileSync(RESULTS, "utf8"));
    for (const [index, { times }] of results.entries()) samples[index].push(...times);
  }
  return samples.map((times) => 1000 * times.sort((a, b) => a - b)[times.length >> 1]);
}

function peakMegabytes(command) {
  spawnSync(gnuTime, ["-f", "%M", "-o", RESULTS, ...command.split(" ")], { stdio: "ignore" });
  return (Number(readFileSync(RESULTS, "utf8")) / 1024).toFixed(0);
}

function measure(name) {
  const path = modulePath(name);
  const analyze = `${ours} analyze --json ${path}`;
  const evolutions = `${theirs} -passes=mem2reg,print<scalar-evolution> -disable-output ${path}`;
  const promotion = `${theirs} -passes=mem2reg -disable-output ${path}`;
  const oneThread = `env RAYON_NUM_THREADS=1 ${analyze}`;
  const [all, one, full, bare] = medians([analyze, oneThread, evolutions, promotion]);
  const ratio = (slow, fast) => `${(slow / fast).toFixed(1)}x`;
  return [
    name,
    (statSync(path).size / 1e6).toFixed(1),
    all.toFixed(1),
    full.toFixed(0),
    ratio(full, all),
    ratio(full, one),
    ratio(bare, all),
    peakMegabytes(analyze),
    peakMegabytes(evolutions),
  ];
}

say("Timing the command line");
const version = execFileSync(theirs, ["--version"], { encoding: "utf8" }).match(/version (\S+)/)[1];
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, LLVM ${version}\n`);
printTable([
  ["", "size", "ours", "opt", "", "on one", "against", "ours", "opt"],
  ["module", "MB", "ms", "ms", "ratio", "thread", "mem2reg", "MB", "MB"],
  ...MODULE_NAMES.map(measure),
]);
