// The page's side of `npm run bench`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { analyze, initSync } from "../../web/generated/core.js";
import { modulePath } from "../bench/modules.mjs";
import { withApp } from "./app.mjs";
import { traced } from "./trace.mjs";

const MODULES = { "image.O0.ll": "stbi__idct_simd", "image.O2.ll": "stbi__jpeg_load" };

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

async function stepThrough(browser, app, subject) {
  await app.view("SSA");
  const { x, y, width } = await app.scrubber.boundingBox();
  const jump = (share) => app.page.mouse.click(x + share * width, y + 9);
  const repeatedly = (action) =>
    traced(browser, app, async (measure) => {
      for (let index = 1; index <= 30; index++) await measure(() => action(index));
    });
  report(
    `a jump of the scrubber in ${subject}`,
    await repeatedly((index) => jump((index * 0.618) % 1)),
    "work",
    16,
  );
  await jump(0.8);
  await app.settled();
  report(
    `a step in ${subject}`,
    await repeatedly(() => app.page.keyboard.press("ArrowRight")),
    "work",
    16,
  );
}

/** Loops with branches in them, 200 lines in all. */
function longFunction() {
  const loop = (n) => `  for (int i = 0; i < n; i++) {
    int t = a[i] * ${n + 2};
    if (t > best) {
      best = t;
    } else {
      sum += t;
    }
    count += ${n + 1};
  }
`;
  const loops = Array.from({ length: 22 }, (_, n) => loop(n)).join("");
  return `int f(int *a, int n) {\n  int sum = 0, best = 0, count = 0;\n${loops}  return sum + best + count;\n}\n`;
}

async function type(browser, app, view) {
  await app.view(view);
  await app.editor.getByText("count += 1;").click();
  await app.press("End");
  await app.press("ArrowLeft");
  const samples = await traced(browser, app, async (measure) => {
    for (let index = 0; index < 30; index++) {
      await measure(() => app.page.keyboard.press(index % 2 ? "Backspace" : "7"));
    }
  });
  report(`a keystroke, in the ${view} view`, samples, "work", 50);
}

initSync({ module: readFileSync("web/generated/core_bg.wasm") });
for (const name of Object.keys(MODULES)) {
  console.log(`Analysing ${name}`);
  againstOpt(modulePath(name));
}
await withApp(async (app, browser) => {
  console.log("A C function of 200 lines");
  await app.open("long.c", longFunction());
  for (const view of ["Graph", "SSA", "Recurrences"]) await type(browser, app, view);
  await stepThrough(browser, app, "it");
  for (const [name, largest] of Object.entries(MODULES)) {
    console.log(name);
    const opening = await traced(browser, app, (measure) =>
      measure(() => app.openPath(modulePath(name))),
    );
    report("opening the file: the page's longest task", opening, "longest", 50);
    await drawEveryFunction(browser, app);
    await app.choose("Function", largest);
    await stepThrough(browser, app, largest);
  }
});
