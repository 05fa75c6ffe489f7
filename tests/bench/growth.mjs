// Measures how time and memory grow with the input. See docs/benchmarks.md. Arguments choose shapes,
// and `--full` takes the figure and the page to the full size too.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { say } from "../../scripts/shell.mjs";
import { SHAPES, shapePath } from "./shapes.mjs";
import { need, phiscope, printTable } from "./tools.mjs";

const USAGE = "target/bench/usage.txt";
const MOST_SECONDS = 300;

const [gnuTime, command] = [need("time", "time"), process.env.PHISCOPE ?? phiscope()];
const words = process.argv.slice(2);
const chosen = Object.keys(SHAPES).filter((name) => words.includes(name));

/** Processor time and peak resident memory, on one thread. Nothing if it fails. */
function use(args, path) {
  const script = `ulimit -t ${MOST_SECONDS}; exec "$@"`;
  const timed = [gnuTime, "-f", "%M", "-o", USAGE, command, ...args.split(" "), path];
  // The shell's `times` has milliseconds, which `time` lacks.
  const { status, stderr } = spawnSync(
    "bash",
    ["-c", `(${script}) 2>/dev/null; status=$?; times >&2; exit $status`, "-", ...timed],
    { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, RAYON_NUM_THREADS: "1" } },
  );
  if (status !== 0) return undefined;
  const parts = [...`${stderr}`.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  const seconds = parts.reduce((sum, [, minutes, rest]) => sum + 60 * minutes + Number(rest), 0);
  return { seconds, megabytes: Number(readFileSync(USAGE, "utf8")) / 1024 };
}

const ratio = (small, large) => `${(large / small).toFixed(0)}x`;

function cells(small, large) {
  if (!small || !large) return ["fails", "", "", ""];
  return [
    large.seconds.toFixed(2),
    ratio(small.seconds, large.seconds),
    large.megabytes.toFixed(0),
    ratio(small.megabytes, large.megabytes),
  ];
}

/** The whole visit, and the lesson that grows most among those that take a thirtieth of it. */
function page(paths) {
  // The optimising compiler's threads would count towards whatever runs meanwhile.
  const flags = ["--liftoff", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering"];
  const { status, stdout } = spawnSync("node", [...flags, "tests/bench/page.mjs", ...paths]);
  if (status !== 0) return [...cells(), ""];
  const [small, large] = JSON.parse(stdout);
  const whole = ({ seconds, megabytes }) => ({
    seconds: Object.values(seconds).reduce((sum, part) => sum + part),
    megabytes,
  });
  const growth = (name) => large.seconds[name] / small.seconds[name];
  const [worst] = Object.keys(large.seconds)
    .filter((name) => large.seconds[name] > whole(large).seconds / 30)
    .sort((a, b) => growth(b) - growth(a));
  return [...cells(whole(small), whole(large)), `${worst} ${ratio(1, growth(worst))}`];
}

const [text, pictures] = [[], []];
for (const name of chosen.length > 0 ? chosen : Object.keys(SHAPES)) {
  const full = SHAPES[name][0];
  const drawn = words.includes("--full") || name === "nest" ? full : full / 20;
  for (const extension of ["c", "ll"]) {
    const pair = (n) => [n / 10, n].map((size) => shapePath(name, size, extension));
    const grown = (args, n) => cells(...pair(n).map((path) => use(args, path)));
    const label = `${name}.${extension}`;
    text.push([label, full, ...grown("analyze --json", full), ...grown("ssa", full)]);
    pictures.push([label, drawn, ...grown("figure --editable -o -", drawn), ...page(pair(drawn))]);
  }
}

say("Growth from n to 10n");
const HEAD = ["s", "grows", "MB", "grows"];
printTable([
  ["", "", "analyze", "", "", "", "ssa", "", "", ""],
  ["shape", "10n", ...HEAD, ...HEAD],
  ...text,
]);
console.log();
printTable([
  ["", "", "figure", "", "", "", "page", "", "", "", ""],
  ["shape", "10n", ...HEAD, ...HEAD, "most of all"],
  ...pictures,
]);
