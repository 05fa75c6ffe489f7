// Counts the trip counts and phis that Phiscope and `opt` solve. See docs/benchmarks.md.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, say } from "../../scripts/shell.mjs";
import { opt, phiscope, printTable } from "./tools.mjs";

const NAME = `%(?:"[^"]*"|[-\\w.$]+)`;
/** `opt` prints some expressions at exponential length. */
const TIME_LIMIT = 30_000;

const words = process.argv.slice(2);
const listsMissed = words.includes("--missed");
const paths = words.filter((word) => word !== "--missed");
if (paths.length === 0) fail("Usage: npm run compare -- [--missed] FILES_OR_FOLDERS");
const files = paths.flatMap(filesIn);
const [theirs, ours] = [opt(), phiscope()];

/** Each file's name as the user would write it, and its path. npm has changed the folder. */
function filesIn(name) {
  const path = resolve(process.env.INIT_CWD ?? "", name);
  if (!existsSync(path)) fail(`There is no ${name}.`);
  if (!statSync(path).isDirectory()) return [[name, path]];
  const inside = readdirSync(path, { recursive: true }).filter((file) => file.endsWith(".ll"));
  return inside.sort().map((file) => [join(name, file), join(path, file)]);
}

function pipe(input, command, ...args) {
  const options = { input, encoding: "utf8", maxBuffer: 1 << 29, timeout: TIME_LIMIT };
  const result = spawnSync(command, args, options);
  if (result.status !== 0) throw new Error(result.error?.message ?? result.stderr.split("\n")[0]);
  return result;
}

const bare = (name) => name.replace(/^%|"/g, "");
const matches = (text, pattern) => [...text.matchAll(new RegExp(pattern, "gm"))];

/** For each function, a map from a block's name to its instructions that have results. */
function instructions(module) {
  return matches(module, "^define .*\\n([^]*?)^}$").map(([, body]) => {
    const parts = body.split(/^("[^"]*"|[-\w.$]+):/m);
    const blocks = new Map();
    for (let index = 1; index < parts.length; index += 2) {
      const defined = matches(parts[index + 1], `^  (${NAME}) = (\\w+)`);
      blocks.set(
        bare(parts[index]),
        defined.map(([, name, opcode]) => ({ name: bare(name), opcode })),
      );
    }
    return blocks;
  });
}

/** For each function, the headers with an exact count and the evolution of each value. */
function answersOfOpt(module) {
  const printed = pipe(module, theirs, "-passes=print<scalar-evolution>", "-disable-output").stderr;
  const count = `^Loop (${NAME}): (?:<multiple exits> )?backedge-taken count is`;
  const evolution = `^  (${NAME}) = phi .*\\n  -->  (.*?)(?: U: |\\t|$)`;
  const functions = printed.split("Classifying expressions for: ").slice(1);
  return functions.map((text) => ({
    counted: new Set(matches(text, count).map(([, header]) => bare(header))),
    evolutions: new Map(matches(text, evolution).map(([, name, form]) => [bare(name), form])),
  }));
}

/** Whether an evolution names no value that the loop defines. */
function isSolved(evolution, inside) {
  if (!evolution) return false;
  const values = evolution.replaceAll(new RegExp(`<${NAME}>`, "g"), "");
  return matches(values, NAME).every(([name]) => !inside.has(bare(name)));
}

/** One record for each loop and each phi in a loop's header. */
function* verdicts(source) {
  const unmarked = source.replaceAll(/ optnone\b/g, "");
  const module = pipe(unmarked, theirs, "-passes=mem2reg,instnamer", "-S").stdout;
  const report = pipe(module, ours, "analyze", "-", "--language=llvm", "--json", "--no-promote");
  const [bodies, answers] = [instructions(module), answersOfOpt(module)];
  for (const [index, { name, loops, values }] of JSON.parse(report.stdout).functions.entries()) {
    const [blocks, llvm] = [bodies[index], answers[index]];
    const evolutions = new Map(values.map((value) => [value.name, value.evolution]));
    for (const { header, blocks: members, backedge_taken: count } of loops) {
      const conditional = Boolean(count?.if?.length || count?.steady?.length);
      const [byUs, byOpt] = [Boolean(count) && !conditional, llvm.counted.has(header)];
      yield { kind: "count", place: `@${name} %${header}`, byUs, byOpt, conditional };
      const inside = new Set(members.flatMap((block) => blocks.get(block)).map((it) => it.name));
      for (const { name: phi } of blocks.get(header).filter((it) => it.opcode === "phi")) {
        const [byUs, byOpt] = [evolutions, llvm.evolutions].map((forms) =>
          isSolved(forms.get(phi), inside),
        );
        yield { kind: "phi", place: `@${name} %${phi}`, byUs, byOpt };
      }
    }
  }
}

const isMissed = ({ byUs, byOpt }) => byOpt && !byUs;

function row(name, all) {
  const [counts, phis] = ["count", "phi"].map((kind) => all.filter((it) => it.kind === kind));
  const tests = [() => true, (it) => it.byOpt, (it) => it.byUs, isMissed];
  const tally = (some) => tests.map((test) => some.filter(test).length);
  return [name, ...tally(counts), counts.filter((it) => it.conditional).length, ...tally(phis)];
}

say("Comparing with LLVM");
const results = files.flatMap(([name, path]) => {
  try {
    return [[name, [...verdicts(readFileSync(path, "utf8"))]]];
  } catch (error) {
    console.log(`${name} is left out: ${error.message}`);
    return [];
  }
});
if (results.length === 0) fail("There is nothing to compare.");
for (const [name, all] of listsMissed ? results : []) {
  for (const { kind, place } of all.filter(isMissed)) console.log(`${name}: ${kind} of ${place}`);
}
const everything = results.flatMap(([, all]) => all);
printTable([
  ["", "", "counts", "", "only", "ours,", "", "solved", "", "only"],
  ["file", "loops", "opt", "ours", "opt", "if…", "phis", "opt", "ours", "opt"],
  ...results.map(([name, all]) => row(name, all)),
  ...(results.length > 1 ? [row("total", everything)] : []),
]);
