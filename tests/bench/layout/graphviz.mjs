// Our layout beside Graphviz's, both in WebAssembly. See docs/benchmarks.md.
import { instance } from "@viz-js/viz";
import { median, printTable, ratio, timed } from "../tools.mjs";
import { crossings } from "./crossings.mjs";
import { graphs, LARGE, title } from "./graphs.mjs";

const ROUNDS = 5;
const POINTS_PER_INCH = 72;
/** The straight pieces that stand for one Bézier curve. */
const PIECES = 8;

const SAMPLES = {
  "stb_image, std::regex": { least: 28, modules: ["image.O0", "image.O2", "regex.O2"] },
  "other stb, std::locale": {
    least: 28,
    modules: ["vorbis.O0", "vorbis.O2", "text.O0", "text.O2", "locale.O2"],
  },
};

let viz = await instance();

/** Graphviz overflows its stack on some graphs, and must then be loaded anew. */
async function unlessItFails(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    viz = await instance();
  }
}

/** The same boxes and edges, with gaps as wide as ours. */
function dotSource({ cards, edges }) {
  const size = ({ width, height }) =>
    `width=${width / POINTS_PER_INCH} height=${height / POINTS_PER_INCH}`;
  return `digraph { nodesep=0.42 ranksep=0.4 node [shape=box fixedsize=true label=""]
    ${cards.map((card, index) => `${index} [${size(card)}]`).join("\n")}
    ${edges.map(({ from, to }) => `${from} -> ${to}`).join("\n")} }`;
}

const dot = (source) => viz.renderString(source, { format: "plain" });

/** A drawing like ours, from `graph SCALE WIDTH HEIGHT` and `edge FROM TO COUNT X Y X Y …`. */
function dotDrawing(graph) {
  const lines = dot(dotSource(graph)).replaceAll("\\\n", "").split("\n");
  const [[, , width, height], ...rest] = lines.map((line) => line.split(" "));
  const edge = ([, , to, count, ...numbers]) => {
    const point = (_, at) => [0, 1].map((axis) => numbers[2 * at + axis] * POINTS_PER_INCH);
    return { to, line: flattened(Array.from({ length: count }, point)) };
  };
  const edges = rest.filter(([word]) => word === "edge").map(edge);
  return { width: width * POINTS_PER_INCH, height: height * POINTS_PER_INCH, edges };
}

function flattened(spline) {
  const line = [spline[0]];
  for (let start = 0; start + 3 < spline.length; start += 3) {
    for (let piece = 1; piece <= PIECES; piece++) {
      const [t, s] = [piece / PIECES, 1 - piece / PIECES];
      const weights = [s ** 3, 3 * s * s * t, 3 * s * t * t, t ** 3];
      const mix = (axis) => weights.reduce((sum, by, at) => sum + by * spline[start + at][axis], 0);
      line.push([mix(0), mix(1)]);
    }
  }
  return line;
}

async function speed() {
  const rows = [];
  for (const graph of graphs(LARGE)) {
    const source = dotSource(graph);
    const rounds = [];
    while (rounds.length < ROUNDS) {
      rounds.push([timed(graph.layOut), await unlessItFails(() => timed(() => dot(source)))]);
    }
    const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    const rival = theirs ? [theirs.toFixed(0), ratio(theirs, ours)] : ["fails", ""];
    rows.push([title(graph), graph.cards.length, ours.toFixed(1), ...rival]);
  }
  printTable([["function", "blocks", "ours ms", "Graphviz ms", "ratio"], ...rows]);
}

const measures = (drawing) => ({
  crossings: crossings(drawing.edges),
  area: (drawing.width * drawing.height) / 1e6,
});

/** With `--worst`, also lists the ten functions whose crossings compare worst. */
async function pictures() {
  const totals = (label, some) => {
    const sum = (side, measure) => some.reduce((sum, it) => sum + it[side][measure], 0).toFixed(0);
    const count = (sign) => some.filter((it) => Math.sign(excess(it)) === sign).length;
    const both = (measure) => [sum("ours", measure), sum("theirs", measure)];
    return [label, some.length, ...both("crossings"), count(-1), count(1), ...both("area")];
  };
  const excess = ({ ours, theirs }) => ours.crossings - theirs.crossings;
  const samples = [];
  for (const [label, sample] of Object.entries(SAMPLES)) {
    const some = [];
    for (const it of graphs(sample)) {
      const theirs = await unlessItFails(() => dotDrawing(it));
      if (theirs) some.push({ it, ours: measures(it), theirs: measures(theirs) });
    }
    samples.push([label, some]);
  }
  const worst = samples.flatMap(([, some]) => some).sort((a, b) => excess(b) - excess(a));
  const listed = process.argv.includes("--worst") ? worst.slice(0, 10) : [];
  printTable([
    ["", "", "crossings", "", "we have", "", "megapixels", ""],
    ["sample", "functions", "ours", "Graphviz", "fewer", "more", "ours", "Graphviz"],
    ...samples.map(([label, some]) => totals(label, some)),
    ...listed.map((one) => totals(title(one.it), [one])),
  ]);
}

console.log(`Graphviz ${viz.graphvizVersion}\n`);
await speed();
console.log();
await pictures();
