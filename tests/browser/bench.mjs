// The page's side of `npm run bench`.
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
const INPUTS = 20;
/** An input's time is the median of so many tries, as the machine stalls now and then. */
const TRIES = 3;
/** Long enough for the source to turn to the step's line. */
const REST_MS = 100;

const sorted = (values) => values.toSorted((a, b) => a - b);
const median = (values) => sorted(values)[values.length >> 1];

function row(label, ...cells) {
  console.log(label.padEnd(54) + cells.map((cell) => `${cell}`.padStart(8)).join(""));
}

const heading = (label) => row(label, "median", "worst", "any try", "goal");

/** `inputs` has the tries of each. */
function report(label, inputs, measure, goal) {
  const tries = inputs.map((samples) => [samples].flat().map((sample) => sample[measure]));
  const times = tries.map(median);
  const cells = [median(times), Math.max(...times), Math.max(...tries.flat())];
  row(`  ${label}`, ...cells.map((ms) => ms.toFixed(1)), goal);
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

/** Goes through the inputs, numbered from 1, again and again. Returns the tries of each. */
async function repeatedly(browser, app, input, action, { prepare, inputs = INPUTS } = {}) {
  const samples = await traced(browser, app, async (measure) => {
    for (let count = 0; count < inputs * TRIES; count++) {
      const index = 1 + (count % inputs);
      await prepare?.(index);
      await measure(() => action(index), input);
    }
  });
  const triesOf = (_, place) => samples.filter((_, count) => count % inputs === place);
  return Array.from({ length: inputs }, triesOf);
}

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
  const jumps = await repeatedly(browser, app, "pointerdown", () => mouse.down(), {
    prepare: (index) => aim((index * 0.618) % 1),
  });
  const rewind = async (index) => {
    if (index > 1) return;
    await aim(0.8);
    await mouse.down();
    await aim(0.8);
  };
  const backwards = Number(await app.scrubber.getAttribute("aria-valuemax")) < 5 * INPUTS;
  const step = (index) => keyboard.press(backwards && index % 2 ? "ArrowLeft" : "ArrowRight");
  const steps = await repeatedly(browser, app, "keydown", step, { prepare: rewind });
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
  const zoom = (index) => mouse.wheel(0, index <= 30 ? 25 : -25);
  report("a zoom", await repeatedly(browser, app, "wheel", zoom, { inputs: 60 }), "work", 16);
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
  const press = (index) => app.page.keyboard.press(index % 4 < 2 ? "ArrowUp" : "ArrowDown");
  const samples = await repeatedly(browser, app, "keydown", press);
  report("an edit of the matrix", samples, "work", 50);
}

/** Each can be run alone: `npm run bench-app -- lessons`. */
const PARTS = {
  lessons: () =>
    withApp(async (app, browser) => {
      heading("A C function of 200 lines");
      await app.open("long.c", loops(22));
      for (const view of ["Graph", "SSA", "Recurrences"]) await type(browser, app, view);
      await stepThroughAll(browser, app, LESSONS);
    }),
  nests: () =>
    withApp(async (app, browser) => {
      heading("A nest of three loops");
      await app.open("cube.c", CUBE);
      await editMatrix(browser, app);
    }),
  real: () =>
    withApp(async (app, browser) => {
      for (const [name, largest] of Object.entries(MODULES)) {
        heading(`${name}, and its function ${largest}`);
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
        heading(`A C function of ${await app.blocks.count()} blocks`);
        await stepThroughAll(browser, app, LESSONS.slice(0, 3));
        await moveAbout(browser, app);
      }
    }),
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]();
