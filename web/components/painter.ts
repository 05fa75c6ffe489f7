// Keeps a drawing on the page at a cost that follows the size of the screen, and not of the function:
// it touches only what changed, leaves out rows that are out of sight, and spreads the rest over frames.
import type { Drawing, Part } from "../core/drawing";
import type { Rect } from "../generated/core";

const SVG = "http://www.w3.org/2000/svg";
/** Characters of markup a frame. Their layout takes the time, and that cannot be timed from here. */
const BUDGET = 40_000;
/** A drawing with no more markup than this is put on the page whole, at any zoom. */
const SMALL = 80_000;
/** Parts are grouped by this many, so that the browser can skip a group that is out of sight. */
const BUNDLE = 24;

/** A group that holds some markup. */
class Slot {
  readonly group = document.createElementNS(SVG, "g");
  private markup = "";

  /** Returns how many characters that took. */
  fill(markup: string): number {
    if (markup === this.markup) return 0;
    this.group.innerHTML = this.markup = markup;
    return markup.length;
  }
}

/** From the first to just past the last. */
type Range = [number, number];

class PartSlot {
  readonly shell = new Slot();
  private readonly rows = new Map<number, Slot>();
  private readonly list = document.createElementNS(SVG, "g");
  /** The keys of the drawing that it last showed a part of, which the steps of a lesson share. */
  keys: Drawing["keys"] | undefined;

  /** Returns how many characters that took. It stops early only if that is `budget` or more. */
  fill(part: Part, [from, to]: Range, budget: number): number {
    let spent = this.shell.fill(part.shell);
    if (spent > 0 && part.box)
      this.shell.group.querySelector("[data-rows]")?.replaceWith(this.list);
    this.keepRows([from, to]);
    for (let index = from; index < to && spent < budget; index++) {
      spent += (this.rows.get(index) ?? this.addRow(index)).fill(part.rows[index] as string);
    }
    return spent;
  }

  keepRows([from, to]: Range): void {
    for (const [index, row] of this.rows) {
      if (from <= index && index < to) continue;
      row.group.remove();
      this.rows.delete(index);
    }
  }

  private addRow(index: number): Slot {
    const [row, above] = [new Slot(), this.rows.get(index - 1)];
    if (above) above.group.after(row.group);
    else this.list.prepend(row.group);
    this.rows.set(index, row);
    return row;
  }
}

function rowsWithin(sight: Rect | undefined, part: Part): Range {
  const { box } = part;
  if (!sight || !box || !overlap(sight, box)) return [0, 0];
  const { length } = part.rows;
  const rowAt = (y: number): number =>
    Math.max(0, Math.min(length, Math.round(((y - box.y) / box.height) * length)));
  return [rowAt(sight.y), rowAt(sight.y + sight.height)];
}

function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export class Painter {
  private readonly svg = document.createElementNS(SVG, "svg");
  private readonly slots: PartSlot[] = [];
  private root = "";
  private frame = 0;

  /** The markup must come from the core, which escapes every name in it. */
  constructor(
    private readonly host: HTMLElement,
    private readonly onPainted?: (host: HTMLElement) => void,
  ) {
    host.append(this.svg);
  }

  /** `sight` is the part of the drawing in which text can be read, if any. */
  paint({ root, parts, keys }: Drawing, sight?: Rect): void {
    this.stop();
    this.setRoot(root);
    for (const { shell } of this.slots.splice(parts.length)) shell.group.remove();
    const isSmall = parts.reduce((sum, part) => sum + part.line.length, 0) <= SMALL;
    const work = parts.flatMap((part, index) => {
      const range: Range = isSmall ? [0, part.rows.length] : rowsWithin(sight, part);
      const slot = this.slots[index] ?? this.addSlot();
      // A card that is out of sight may lag some steps behind, until it comes into sight.
      const mayLag =
        !isSmall && sight && part.box && !overlap(sight, part.box) && slot.keys === keys;
      if (mayLag) slot.keepRows(range);
      return mayLag ? [] : [{ part, range, slot }];
    });
    // What the reader can see comes first.
    const isSeen = ({ range: [from, to] }: { range: Range }): number => Number(from < to);
    work.sort((a, b) => isSeen(b) - isSeen(a));

    const slice = (): void => {
      let budget = isSmall ? Number.POSITIVE_INFINITY : BUDGET;
      const done = work.every(({ part, range, slot }) => {
        budget -= slot.fill(part, range, budget);
        slot.keys = keys;
        return budget > 0;
      });
      this.host.setAttribute("aria-busy", String(!done));
      if (done) this.onPainted?.(this.host);
      else this.frame = requestAnimationFrame(slice);
    };
    slice();
  }

  stop(): void {
    cancelAnimationFrame(this.frame);
  }

  private addSlot(): PartSlot {
    const slot = new PartSlot();
    const bundle = this.svg.children[Math.floor(this.slots.length / BUNDLE)];
    (bundle ?? this.svg.appendChild(document.createElementNS(SVG, "g"))).append(slot.shell.group);
    this.slots.push(slot);
    return slot;
  }

  private setRoot(root: string): void {
    if (root === this.root) return;
    this.root = root;
    const holder = document.createElement("div");
    holder.innerHTML = root;
    const model = holder.children[0] as Element;
    for (const name of this.svg.getAttributeNames()) this.svg.removeAttribute(name);
    for (const { namespaceURI, name, value } of model.attributes) {
      this.svg.setAttributeNS(namespaceURI, name, value);
    }
  }
}
