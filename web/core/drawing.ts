import type { Patch, Rect } from "../generated/core";

/** In characters of markup. */
const SMALL = 80_000;

function toRect(numbers: string): Rect {
  const [x = 0, y = 0, width = 0, height = 0] = numbers.split(" ").map(Number);
  return { x, y, width, height };
}

/** A child of an SVG's root. It may say where it is, and a card has a tab on either side of each row. */
export class Part {
  /** Its markup before and after its rows. */
  readonly head: string;
  readonly tail: string;
  /** A part that has one is one element. */
  readonly key: string | undefined;
  /** A card's rows fill it from top to bottom. */
  readonly box: Rect | undefined;
  /** Where in its box it is, if it is an edge that goes a long way round. */
  readonly stretches: Rect[] | undefined;
  private split: string[] | undefined;

  constructor(readonly line: string) {
    const tab = line.indexOf("\t");
    this.head = tab < 0 ? line : line.slice(0, tab);
    this.tail = tab < 0 ? "" : line.slice(line.lastIndexOf("\t") + 1);
    this.key = /^<[^>]* data-key="([^"]*)"/.exec(line)?.[1];
    const place = /^<[^>]* data-box="([^"]*)"(?: data-stretches="([^"]*)")?/.exec(line);
    this.box = place?.[1] === undefined ? undefined : toRect(place[1]);
    this.stretches = place?.[2]?.split(",").map(toRect);
  }

  /** On demand, as most cards are never looked at. */
  get rows(): string[] {
    this.split ??= this.line.split("\t").slice(1, -1);
    return this.split;
  }
}

/** An SVG in pieces that can be compared and inserted one at a time. */
export interface Drawing {
  /** The opening tag. */
  root: string;
  parts: readonly Part[];
  /** The index of the part that has each `data-key`. */
  keys: ReadonlyMap<string, number>;
  /** Whether there is so little of it that the page shows it whole, at any zoom. */
  isSmall: boolean;
}

/** The core writes each child of the root on a line of its own. */
export function toDrawing(svg: string): Drawing {
  const start = svg.indexOf(">") + 1;
  const lines = svg.slice(start, svg.lastIndexOf("</svg>")).trim().split("\n");
  const parts = lines.map((line) => new Part(line));
  const keys = new Map<string, number>();
  for (const [index, { key }] of parts.entries()) if (key !== undefined) keys.set(key, index);
  return { root: svg.slice(0, start), parts, keys, isSmall: svg.length <= SMALL };
}

export function patched(drawing: Drawing, patches: Patch[]): Drawing {
  const parts = [...drawing.parts];
  for (const { key, svg } of patches) {
    const index = drawing.keys.get(key);
    if (index === undefined) throw new Error(`the graph has no part "${key}"`);
    parts[index] = new Part(svg);
  }
  return { ...drawing, parts };
}

/** The whole SVG. */
export function markupOf({ root, parts }: Drawing): string {
  return `${root}${parts.map((part) => part.line).join("")}</svg>`;
}

export function holds(outer: Rect, inner: Rect): boolean {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}
