// Keeps a drawing on the page at a cost that follows the size of the screen, and not of the function.
// The browser lays out and paints only the parts that are in sight. The others wait in a store that
// it skips, where scripts can still find every block, loop and edge.
import type { Drawing, Part } from "../core/drawing";
import type { Rect } from "../generated/core";

const SVG = "http://www.w3.org/2000/svg";
/** Characters of markup a frame. Their layout takes the time, and that cannot be timed from here. */
const BUDGET = 50_000;
/** What a character costs in the store, where it is only parsed. */
const STORED_COST = 0.5;
/** How far a part may paint outside its box. */
const SPILL = 6;
/** Rows come and go by this many, so that a slow pan seldom changes a card. */
const BATCH = 4;

/** Gathers markup, as the parser costs more to start than to run. */
class Press {
  /** How many characters it was given. */
  spent = 0;
  private markup = "";
  private readonly takers: ((element: Element) => void)[] = [];

  /** `markup` is one element. */
  add(markup: string, take: (element: Element) => void): void {
    this.markup += markup;
    this.takers.push(take);
    this.spent += markup.length;
  }

  run(): void {
    const holder = document.createElementNS(SVG, "g");
    if (this.markup) holder.innerHTML = this.markup;
    const elements = [...holder.children];
    for (const [index, take] of this.takers.entries()) take(elements[index] as Element);
  }
}

/** The place of one part. */
class Slot {
  group: Element = document.createElementNS(SVG, "g");
  private part: Part | undefined;
  private rows: string[] = [];

  fill(part: Part, rows: string[], press: Press): void {
    const before = this.rows;
    const isSameFrame = part.head === this.part?.head && part.tail === this.part.tail;
    this.part = part;
    this.rows = rows;
    if (isSameFrame && rows.length === before.length) {
      for (const [index, row] of rows.entries()) {
        if (row === before[index]) continue;
        press.add(row, (element) => this.list()?.children[index]?.replaceWith(element));
      }
    } else if (isSameFrame && rows.length === 0) {
      this.list()?.remove();
    } else {
      const list = rows.length > 0 ? `<g data-rows="">${rows.join("")}</g>` : "";
      const markup = part.head + list + part.tail;
      press.add(part.key === undefined ? `<g>${markup}</g>` : markup, (element) => {
        this.group.replaceWith(element);
        this.group = element;
      });
    }
  }

  private list(): Element | null {
    return this.group.querySelector("[data-rows]");
  }
}

function rowsWithin(sight: Rect | undefined, { box, rows }: Part): string[] {
  if (!sight || !box) return rows;
  const batchAt = (y: number): number =>
    Math.max(0, ((y - box.y) / box.height) * rows.length) / BATCH;
  const [top, bottom] = [batchAt(sight.y - SPILL), batchAt(sight.y + sight.height + SPILL)];
  return rows.slice(BATCH * Math.floor(top), BATCH * Math.ceil(bottom));
}

function shows(sight: Rect, box: Rect): boolean {
  return (
    sight.x - SPILL < box.x + box.width &&
    box.x < sight.x + sight.width + SPILL &&
    sight.y - SPILL < box.y + box.height &&
    box.y < sight.y + sight.height + SPILL
  );
}

function isWithin(sight: Rect | undefined, { box, stretches }: Part): boolean {
  if (!sight || !box) return true;
  return shows(sight, box) && (!stretches || stretches.some((stretch) => shows(sight, stretch)));
}

export class Painter {
  /** What is in sight. */
  readonly svg = document.createElementNS(SVG, "svg");
  private readonly store = document.createElementNS(SVG, "svg");
  private readonly shelf = document.createElement("div");
  private readonly slots: (Slot | undefined)[] = [];
  /** The indices of the slots that are in `svg`. */
  private seen: number[] = [];
  /** The steps of a lesson share their keys. A stored part may lag behind them, but not behind another page. */
  private stocked: { keys?: Drawing["keys"]; count: number } = { count: 0 };
  private root = "";
  private frame = 0;

  /** The markup must come from the core, which escapes every name in it. */
  constructor(
    private readonly host: HTMLElement,
    private readonly onPainted?: (svg: Element) => void,
  ) {
    this.shelf.className = "store";
    this.shelf.append(this.store);
    host.append(this.svg);
  }

  /** Without a `sight`, all of it is painted at once. Without `hasText`, a card has only its labels. */
  paint({ root, parts, keys }: Drawing, sight?: Rect, hasText = true): void {
    this.stop();
    this.setRoot(root);
    for (const slot of this.slots.splice(parts.length)) slot?.group.remove();
    const isNew = keys !== this.stocked.keys;
    if (isNew) this.stocked = { keys, count: 0 };
    if (!sight) this.shelf.remove();
    else if (!this.shelf.parentNode) this.host.append(this.shelf);

    const seen: number[] = [];
    for (let index = 0; index < parts.length; index++) {
      if (isWithin(sight, parts[index] as Part)) seen.push(index);
    }
    const isUnseen = (index: number): boolean => !!parts[index] && !isWithin(sight, parts[index]);
    const leaving = this.seen.filter(isUnseen);
    this.seen = seen;

    // What is in sight of a new drawing goes first. The frame that paints it has no other slice.
    let mayStock = !isNew || !sight;
    const slice = (): void => {
      const press = new Press();
      const put = (index: number): void => {
        const [slot, part] = [this.slot(index), parts[index] as Part];
        // An arc has no hook to be found by, and an edit often changes them all.
        if (part.head.startsWith('<g class="arc')) return void slot.group.remove();
        slot.fill(part, [], press);
        if (slot.group.parentNode !== this.store) this.store.append(slot.group);
      };
      leaving.splice(0).forEach(put);
      const limit = sight ? press.spent + BUDGET : Number.POSITIVE_INFINITY;
      let next = this.svg.firstChild;
      for (const index of seen) {
        const [slot, part] = [this.slot(index), parts[index] as Part];
        if (slot.group === next) next = next.nextSibling;
        else this.svg.insertBefore(slot.group, next);
        if (press.spent < limit)
          slot.fill(part, hasText ? rowsWithin(sight, part) : part.rows.slice(0, 1), press);
      }
      const storeLimit = mayStock ? press.spent + (limit - press.spent) / STORED_COST : 0;
      for (; press.spent < storeLimit && this.stocked.count < parts.length; this.stocked.count++) {
        if (isUnseen(this.stocked.count)) put(this.stocked.count);
      }
      const isBusy = press.spent >= storeLimit;
      press.run();
      if (this.host.ariaBusy !== `${isBusy}`) this.host.ariaBusy = `${isBusy}`;
      const resume = (): void => {
        this.frame = requestAnimationFrame(slice);
      };
      if (!mayStock && press.spent < limit) this.frame = requestAnimationFrame(resume);
      else if (isBusy) resume();
      mayStock = true;
      this.onPainted?.(this.svg);
    };
    slice();
  }

  stop(): void {
    cancelAnimationFrame(this.frame);
  }

  private slot(index: number): Slot {
    this.slots[index] ??= new Slot();
    return this.slots[index];
  }

  private setRoot(root: string): void {
    if (root === this.root) return;
    this.root = root;
    const holder = document.createElement("div");
    holder.innerHTML = root;
    for (const svg of [this.svg, this.store]) {
      for (const name of svg.getAttributeNames()) svg.removeAttribute(name);
      for (const { namespaceURI, name, value } of (holder.children[0] as Element).attributes) {
        svg.setAttributeNS(namespaceURI, name, value);
      }
    }
  }
}
