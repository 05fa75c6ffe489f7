import type { Patch, Rect } from "../generated/core";

/** A child of an SVG's root. */
export interface Part {
  /** Its markup, with an empty `data-rows` group in place of its rows. */
  shell: string;
  rows: readonly string[];
  /** What the rows fill, from top to bottom. */
  box?: Rect;
}

/** An SVG in pieces that can be compared and inserted one at a time. */
export interface Drawing {
  /** The opening tag. */
  root: string;
  parts: readonly Part[];
  /** The index of the part that has each `data-key`. */
  keys: ReadonlyMap<string, number>;
}

/** The core writes each child of the root on a line of its own. */
export function toDrawing(svg: string): Drawing {
  const start = svg.indexOf(">") + 1;
  const lines = svg.slice(start, svg.lastIndexOf("</svg>")).trim().split("\n");
  const keys = new Map<string, number>();
  for (const [index, line] of lines.entries()) {
    const key = /^<[^>]* data-key="([^"]*)"/.exec(line)?.[1];
    if (key !== undefined) keys.set(key, index);
  }
  return { root: svg.slice(0, start), parts: lines.map(toPart), keys };
}

/** A card says where it is, and has a tab on either side of each row. */
function toPart(line: string): Part {
  const place = /^<[^>]* data-box="([^"]*)"/.exec(line)?.[1];
  if (place === undefined) return { shell: line, rows: [] };
  const [x = 0, y = 0, width = 0, height = 0] = place.split(" ").map(Number);
  const pieces = line.split("\t");
  const shell = `${pieces[0]}<g data-rows=""></g>${pieces.at(-1)}`;
  return { shell, rows: pieces.slice(1, -1), box: { x, y, width, height } };
}

export function patched(drawing: Drawing, patches: Patch[]): Drawing {
  const parts = [...drawing.parts];
  for (const { key, svg } of patches) {
    const index = drawing.keys.get(key);
    if (index === undefined) throw new Error(`the graph has no part "${key}"`);
    parts[index] = toPart(svg);
  }
  return { ...drawing, parts };
}
