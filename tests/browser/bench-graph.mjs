// From choosing a large function to its painted graph, beside iongraph. See docs/benchmarks.md.
import { deepStrictEqual, ok } from "node:assert";
import { graphs, LARGE, title } from "../bench/layout/graphs.mjs";
import { median, printTable, ratio } from "../bench/tools.mjs";
import { withApp } from "./app.mjs";
import { openIongraph } from "./iongraph.mjs";
import { traced } from "./trace.mjs";

const ROUNDS = 5;
/** Long enough for all that follows the paint. */
const REST_MS = 250;

/** The work that Enter causes, each time after `prepare`. */
async function times(browser, side, prepare) {
  await side.page.bringToFront();
  const samples = await traced(browser, side, async (measure) => {
    for (let round = 0; round < ROUNDS; round++) {
      await prepare();
      await measure(() => side.page.keyboard.press("Enter"), "keydown");
      await side.page.waitForTimeout(REST_MS);
      // This one only ends the time that is counted as later.
      await measure(() => {});
    }
  });
  deepStrictEqual(side.errors, []);
  return samples.filter((_, index) => index % 2 === 0);
}

await withApp(async (app, browser) => {
  const iongraph = await openIongraph(browser);
  const rows = [];
  let open;
  for (const graph of graphs(LARGE)) {
    if (open !== graph.path) {
      open = graph.path;
      await app.openPath(open);
      await app.view("Graph");
    }
    const ours = await times(browser, app, async () => {
      await app.choose("Function", graph.smallest);
      await app.picker("Function").click();
      await app.page.keyboard.insertText(graph.name);
    });
    const theirs = await times(browser, iongraph, () => iongraph.load(graph));
    const blocks = graph.cards.length;
    deepStrictEqual(await app.blocks.count(), blocks);
    ok((await iongraph.page.locator(".ig-block").count()) >= blocks);
    const both = (pick) => [
      ...[ours, theirs].map((side) => pick(side).toFixed(0)),
      ratio(pick(theirs), pick(ours)),
    ];
    const figures = [
      both((side) => median(side.map(({ seen }) => seen))),
      both(([first]) => first.seen).at(-1),
      both((side) => median(side.map(({ work, later }) => work + later))).at(-1),
    ];
    const count = graph.cards.reduce((sum, card) => sum + card.rows.length, 0);
    rows.push([title(graph), blocks, count, ...figures.flat()]);
  }
  printTable([
    ["", "", "", "ours", "iongraph", "", "first", "until"],
    ["function", "blocks", "rows", "ms", "ms", "ratio", "time", "at rest"],
    ...rows,
  ]);
});
