// The page's side of `npm run bench`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { analyze, initSync } from "../../web/generated/core.js";
import { modulePath } from "../bench/modules.mjs";
import { withApp } from "./app.mjs";
import { loops } from "./fixtures.mjs";
import { traced } from "./trace.mjs";

const MODULES = { "image.O0.ll": "stbi__idct_simd", "image.O2.ll": "stbi__jpeg_load" };

const LESSONS = [
  ["SSA", "Building SSA"],
  ["Dominators"],
  ["Loops"],
  ["SSA", "Liveness"],
  ["SSA", "Why this φ?"],
  ["SSA", "Def-use chains"],
  ["SSA", "Loop-closed SSA"],
  ["SSA", "Leaving SSA"],
  ["Ranges"],
  ["Recurrences"],
  ["Run"],
];
const SAMPLES = 30;
/** Long enough for the source to turn to the step's line. */
const REST_MS = 100;

const sorted = (values) => values.toSorted((a, b) => a - b);
const median = (values) => sorted(values)[values.length >> 1];

function report(label, samples, measure, goal) {
  const values = samples.map((sample) => sample[measure]);
  const [middle, worst] = [median(values), Math.max(...values)].map((ms) =>
    ms.toFixed(1).padStart(6),
  );
  console.log(`  ${label.padEnd(52)} median ${middle} ms, worst ${worst} ms  (goal ${goal})`);
}

function againstOpt(path) {
  const time = (work) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  const source = readFileSync(path, "utf8");
  const args = ["-passes=mem2reg,print<scalar-evolution>", "-disable-output", path];
  const rounds = Array.from({ length: 11 }, () => ({
    ours: time(() => analyze(source)),
    theirs: time(() => execFileSync("opt-22", args, { stdio: "ignore" })),
  }));
  const [ours, theirs] = ["ours", "theirs"].map((side) =>
    median(rounds.map((round) => round[side])),
  );
  const [first, ratio] = [rounds[0].ours.toFixed(0), (theirs / ours).toFixed(1)];
  console.log(
    `  WebAssembly ${ours.toFixed(0)} ms (${first} at first), opt-22 ${theirs.toFixed(0)} ms: ${ratio}x  (goal 4x)`,
  );
}

async function drawEveryFunction(browser, app) {
  await app.view("Recurrences");
  const functions = app.functions();
  await functions.next();
  const samples = await traced(browser, app, async (measure) => {
    for (let done = false; !done; ) {
      await measure(async () => {
        done = (await functions.next()).done;
      });
    }
  });
  report("drawing each function: the page's longest task", samples, "longest", 50);
}

const repeatedly = (browser, app, input, action, prepare) =>
  traced(browser, app, async (measure) => {
    for (let index = 1; index <= SAMPLES; index++) {
      await prepare?.(index);
      await measure(() => action(index), input);
    }
  });

async function stepThrough(browser, app, [view, lesson]) {
  const { mouse, keyboard } = app.page;
  await app.view(view);
  if (lesson) await app.panel.getByRole("combobox").first().selectOption(lesson);
  await app.settled();
  const { x, y, width } = await app.scrubber.boundingBox();
  const aim = async (share) => {
    await mouse.up();
    await mouse.move(x + share * width, y + 9);
    await app.page.waitForTimeout(REST_MS);
  };
  const jumps = await repeatedly(
    browser,
    app,
    "pointerdown",
    () => mouse.down(),
    (index) => aim((index * 0.618) % 1),
  );
  await aim(0.8);
  await mouse.down();
  await aim(0.8);
  const backwards = Number(await app.scrubber.getAttribute("aria-valuemax")) < 5 * SAMPLES;
  const step = (index) => keyboard.press(backwards && index % 2 ? "ArrowLeft" : "ArrowRight");
  const steps = await repeatedly(browser, app, "keydown", step);
  report(`${lesson ?? view}: a jump`, jumps, "work", 16);
  report(`${lesson ?? view}: a step`, steps, "work", 16);
  return jumps;
}

async function stepThroughAll(browser, app, lessons) {
  const jumps = [];
  for (const lesson of lessons) jumps.push(...(await stepThrough(browser, app, lesson)));
  report("the longest task after a jump's frame", jumps, "after", 16);
}

/** Each turn of the wheel zooms by a fifth, so this goes out to the whole graph and back. */
async function moveAbout(browser, app) {
  const { mouse, keyboard } = app.page;
  await app.view("Graph");
  await app.graph.hover();
  report("a pan", await repeatedly(browser, app, "wheel", () => mouse.wheel(0, 120)), "work", 16);
  await keyboard.down("Control");
  for (const [way, delta] of [
    ["out", 25],
    ["in", -25],
  ]) {
    report(
      `a zoom ${way}`,
      await repeatedly(browser, app, "wheel", () => mouse.wheel(0, delta)),
      "work",
      16,
    );
  }
  await keyboard.up("Control");
}

async function type(browser, app, view) {
  await app.view(view);
  await app.editor.getByText("count += 1;").click();
  await app.press("End");
  await app.press("ArrowLeft");
  const press = (index) => app.page.keyboard.press(index % 2 ? "7" : "Backspace");
  const samples = await repeatedly(browser, app, "keydown", press);
  report(`a keystroke, in the ${view} view`, samples, "work", 50);
}

const CUBE = `void relax(int n, int m, double A[n][m][m]) {
  for (int t = 1; t < n; t++)
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j <= i; j++)
        A[t][i][j] = A[t - 1][i + 1][j] + A[t][i - 1][j] + A[t][i][j - 1] + A[t - 1][i][j + 1];
}
`;

/** Each edit gives another unimodular matrix, whose bounds take an elimination. */
async function editMatrix(browser, app) {
  await app.view("Nests");
  await app.panel.getByRole("combobox", { name: "Interchange" }).selectOption({ index: 2 });
  await app.settled();
  await app.panel.getByRole("spinbutton", { name: "Row 1, column 1" }).focus();
  const press = (index) => app.page.keyboard.press(index % 6 < 3 ? "ArrowUp" : "ArrowDown");
  const samples = await repeatedly(browser, app, "keydown", press);
  report("an edit of the matrix", samples, "work", 50);
}

/** Each can be run alone: `npm run bench-app -- lessons`. */
const PARTS = {
  async analysis() {
    initSync({ module: readFileSync("web/generated/core_bg.wasm") });
    for (const name of Object.keys(MODULES)) {
      console.log(`Analysing ${name}`);
      againstOpt(modulePath(name));
    }
  },
  lessons: () =>
    withApp(async (app, browser) => {
      console.log("A C function of 200 lines");
      await app.open("long.c", loops(22));
      for (const view of ["Graph", "SSA", "Recurrences"]) await type(browser, app, view);
      await stepThroughAll(browser, app, LESSONS);
    }),
  nests: () =>
    withApp(async (app, browser) => {
      console.log("A nest of three loops");
      await app.open("cube.c", CUBE);
      await editMatrix(browser, app);
    }),
  real: () =>
    withApp(async (app, browser) => {
      for (const [name, largest] of Object.entries(MODULES)) {
        console.log(`${name}, and its function ${largest}`);
        const opening = await traced(browser, app, (measure) =>
          measure(() => app.openPath(modulePath(name))),
        );
        report("opening the file: the page's longest task", opening, "longest", 50);
        await drawEveryFunction(browser, app);
        await app.choose("Function", largest);
        await stepThroughAll(browser, app, LESSONS.slice(0, 1));
      }
    }),
  large: () =>
    withApp(async (app, browser) => {
      for (const count of [167, 834]) {
        await app.open(`${count}.c`, loops(count));
        console.log(`A C function of ${await app.blocks.count()} blocks`);
        await stepThroughAll(browser, app, LESSONS.slice(0, 3));
        await moveAbout(browser, app);
      }
    }),
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]();
