// From a new text to its first painted graph, in the app and in the element. See docs/benchmarks.md.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { modulePath } from "../bench/modules.mjs";
import { median, printTable } from "../bench/tools.mjs";
import { withApp } from "./app.mjs";
import { element, Figure, SCRIPT } from "./figures.mjs";

const MODULES = ["sum.O0.ll", "vorbis.O2.ll", "regex.O0.ll"];
const ROUNDS = 5;
const NOTES = "target/bench/figure.html";

/**
 * In the page. The milliseconds from `event` to the end of the frame in which `root` has turned from
 * busy to idle, with all of its graph.
 */
function painted(root, event) {
  const wait = (resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (root.dataset.status !== "idle" || root.querySelector("[aria-busy=true]")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(root, { subtree: true, attributeFilter: ["data-status", "aria-busy"] });
  };
  window.painted = new Promise((resolve) =>
    addEventListener(event, () => wait(resolve), { capture: true, once: true }),
  );
}

/** Each module is shown in turn, so that every text is new. */
async function times(root, show) {
  const samples = MODULES.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, name] of MODULES.entries()) {
      await root.evaluate(painted, "change");
      await show(modulePath(name));
      samples[index].push(await root.evaluate(() => window.painted));
    }
  }
  return samples.map((some) => median(some).toFixed(0));
}

await withApp(async (app, browser) => {
  await app.view("Graph");
  const inApp = await times(app.page.locator("body"), (path) => app.openPath(path));

  writeFileSync(
    NOTES,
    `<!doctype html><script src="${SCRIPT}"></script>${element('view="graph"')}`,
  );
  const page = await browser.newPage();
  await page.goto(pathToFileURL(NOTES).href);
  const { host, frame } = await new Figure(page).shown();
  const give = (host, source) => {
    dispatchEvent(new Event("change"));
    host.source = source;
  };
  const inElement = await times(frame, (path) => host.evaluate(give, readFileSync(path, "utf8")));

  const rows = MODULES.map((name, index) => [name, inApp[index], inElement[index]]);
  printTable([["module", "app ms", "element ms"], ...rows]);
});
