// `npm run fuzz -- TARGET [MINUTES]`. See docs/fuzzing.md.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { buildCore } from "./build.mjs";
import { fail, output, run, say } from "./shell.mjs";

const TARGETS = ["llvm", "c", "tac", "bril", "bril-json", "place", "link"];
const COVERAGE = [
  "-Cpasses=sancov-module",
  "-Cllvm-args=-sanitizer-coverage-level=3",
  "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
  "-Cllvm-args=-sanitizer-coverage-pc-table",
];
const SEARCH = [
  "-max_len=2500",
  "-len_control=0",
  "-mutate_depth=3",
  "-timeout=60",
  // With so many edges to cover, these two would take half the time.
  "-entropic=0",
  "-use_counters=0",
];

/** Needs a core in web/generated/. */
export function openLinks({ links = Infinity, seconds = Infinity, seed = 1 }) {
  say("Opening mutated links");
  run("vite", ["build", "--config", "tests/fuzz/vite.config.mjs"]);
  run("node", ["target/fuzzing/link/fuzz.mjs", ...[links, seconds, seed].map(String)]);
}

function search(target, seconds) {
  const folder = `target/fuzzing/${target}`;
  rmSync(`${folder}/faults`, { recursive: true, force: true });
  mkdirSync(`${folder}/corpus`, { recursive: true });
  say(`Compiling with libFuzzer, and then fuzzing ${target}. Press Ctrl+C to stop early`);
  // With a --target, the flags leave build scripts and macros alone.
  const host = output("rustc", ["--print", "host-tuple"]);
  const build = ["-p", "phiscope-fuzz", "--features", "guided", "--example", "fuzz"];
  const how = ["--profile", "fuzz", "--target", host];
  const limits = [`-max_total_time=${seconds}`, `-artifact_prefix=${folder}/faults/`];
  run("cargo", ["run", ...build, ...how, "--", `${folder}/corpus`, ...SEARCH, ...limits], {
    RUSTFLAGS: COVERAGE.join(" "),
    FUZZ_TARGET: target,
    FUZZ_FOLDER: folder,
  });
  if (readdirSync(`${folder}/faults`).length > 0) fail(`There are faults in ${folder}/faults.`);
  say("No faults");
}

export function fuzz([target, minutes = "15"]) {
  const seconds = Math.ceil(Number(minutes) * 60);
  if (!TARGETS.includes(target) || !(seconds > 0))
    fail(`expected \`npm run fuzz -- TARGET [MINUTES]\`, with one of ${TARGETS.join(", ")}.`);
  if (target !== "link") return search(target, seconds);
  // This core checks for overflow.
  buildCore({ quick: true });
  openLinks({ seconds, seed: Date.now() % 2 ** 32 });
}
