// iongraph in a page of its own, drawing one of our graphs.
import { VIEWPORT } from "./app.mjs";

/** No request leaves the browser: each is answered from `node_modules`. */
const ORIGIN = "http://iongraph.test";

// It has the hooks that `traced` looks for in the app.
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="style.css">
<body data-status="idle" style="margin: 0">
<div class="canvas" style="position: relative; overflow: hidden; height: 100vh"></div>
<script type="module">
  import { Graph } from "./index.js";
  addEventListener("keydown", () => new Graph(document.querySelector(".canvas"), window.pass));
</script>`;

export async function openIongraph(browser) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.route(`${ORIGIN}/**`, (route) => {
    const { pathname } = new URL(route.request().url());
    const file = { path: `node_modules/iongraph-web/dist${pathname}` };
    return route.fulfill(pathname === "/" ? { contentType: "text/html", body: PAGE } : file);
  });
  await page.goto(ORIGIN);
  return {
    page,
    errors,
    /** Clears the page. The next key draws `graph`. */
    load: (graph) =>
      page.evaluate(
        async (json) => {
          document.querySelector(".canvas").replaceChildren();
          window.pass = JSON.parse(json);
          await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        },
        JSON.stringify(toPass(graph)),
      ),
  };
}

/**
 * In iongraph's format a loop has one back edge, from a block with no other successor, and is
 * entered only from the loop around it. Empty blocks are added where that needs them. It has no
 * irreducible cycles, so the edges that close those are left out.
 */
function toPass({ cards, edges, regions }) {
  const loopsAround = (region) =>
    region === null
      ? []
      : [...loopsAround(regions[region].parent), regions[region].header ?? []].flat();
  const blocks = [];
  let rows = 0;
  const instruction = (text) => ({
    ptr: ++rows,
    id: rows,
    opcode: text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
    attributes: [],
    inputs: [],
    uses: [],
    memInputs: [],
    type: "None",
  });
  const add = (loopDepth, texts = []) => {
    const [id, instructions] = [blocks.length, texts.map(instruction)];
    const links = { predecessors: [], successors: [] };
    blocks.push({ ptr: id + 1, id, loopDepth, attributes: [], instructions, ...links });
    return id;
  };
  const link = (from, to) => {
    blocks[from].successors.push(to);
    blocks[to].predecessors.push(from);
  };

  const loops = cards.map((card) => loopsAround(card.region));
  for (const [id, card] of cards.entries()) add(loops[id].length, card.rows);
  const latches = new Map();
  for (const { header } of regions.filter((region) => region.header !== null)) {
    const [{ from }, ...others] = edges.filter((edge) => edge.to === header && !edge.isForward);
    const isOnly = others.length === 0 && edges.filter((edge) => edge.from === from).length === 1;
    const latch = isOnly && from !== header ? from : add(loops[header].length);
    latches.set(header, latch);
    link(latch, header);
    blocks[header].attributes.push("loopheader");
    blocks[latch].attributes.push("backedge");
  }
  for (const { from, to, isForward } of edges) {
    if (!isForward) {
      if (latches.has(to) && latches.get(to) !== from) link(from, latches.get(to));
    } else if (latches.has(to) && loops[from].length >= loops[to].length) {
      const between = add(loops[to].length - 1);
      link(from, between);
      link(between, to);
    } else {
      link(from, to);
    }
  }
  return { name: "", mir: { blocks }, lir: { blocks: [] } };
}
