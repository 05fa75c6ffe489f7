// How long a cold page of thirty figures takes to show the first, from the start of its navigation.
import { mkdirSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";
import { element, SCRIPT } from "./figures.mjs";

const ROUNDS = 9;
/** The browser's own start is not the page's doing. */
const SETTLE_MS = 1500;

const url = new URL("../../target/bench/notes.html", import.meta.url);
mkdirSync(new URL(".", url), { recursive: true });
writeFileSync(
  url,
  `<!doctype html><meta charset="utf-8"><script>
    // A task that is set in a frame runs once that frame is painted.
    painted = new Promise((resolve) => addEventListener("step", () =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))));
  </script><script src="${SCRIPT}"></script>${element('view="ssa" step="12"').repeat(30)}`,
);

const times = [];
for (let round = 0; round < ROUNDS; round++) {
  // A new browser has no compiled code to reuse.
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await page.waitForTimeout(SETTLE_MS);
  await page.goto(url.href, { waitUntil: "commit" });
  await page.waitForFunction(() => window.painted, null, { polling: 1000 });
  times.push(Math.round(await page.evaluate(() => window.painted)));
  await browser.close();
}
times.sort((a, b) => a - b);
const [best, median, worst] = [times[0], times[ROUNDS >> 1], times.at(-1)];
console.log(`The first figure: median ${median} ms, best ${best}, worst ${worst}  (goal 300)`);
