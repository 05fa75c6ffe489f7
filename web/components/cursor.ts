// The keyboard's way through a picture: it goes to whatever can be clicked or pointed at, and says
// what is there. It reads the drawing, as a large graph's document holds only what is in sight.
import { signal } from "@preact/signals";
import type { Part } from "../core/drawing";
import type { Session } from "../core/session";
import type { Rect } from "../generated/core";
import { choosePick } from "./answers";
import type { Camera } from "./camera";

/** What the classes of a stop say to someone who cannot see them. */
const STATES: Record<string, string> = {
  current: "current",
  now: "current",
  marked: "marked",
  contrasted: "contrasted",
  dimmed: "dimmed",
  selected: "selected",
  tinted: "highlighted",
  obstacle: "in the way of an answer",
};

const hasStops = ({ line }: Part): boolean => / data-(block|loop|pick)=/.test(line);
const isCard = ({ head }: Part): boolean => head.includes(" data-block=");
const around = (index: number, count: number): number => (index + count) % count;

/** A card and then its rows, or whatever can be picked in another part. */
function stopsIn(part: Element): Element[] {
  if (!part.hasAttribute("data-block"))
    return [part, ...part.querySelectorAll("[data-pick]")].filter((stop) =>
      stop.matches("[data-loop], [data-pick]"),
    );
  const rows = [...part.querySelectorAll("text.code")];
  return [part, ...rows.map((row) => row.closest("[data-block] > *") as Element)];
}

function spoken(stop: Element): string {
  const isBlock = stop.hasAttribute("data-block");
  const texts: Iterable<Element> = stop.matches("text")
    ? [stop]
    : stop.querySelectorAll(isBlock ? ".labels text" : "title, text");
  const words = Array.from(texts, (text) => text.textContent).join(" ");
  const states = Array.from(stop.classList, (name) => STATES[name]);
  const exits = stop.getAttribute("data-leads");
  return [stop.getAttribute("aria-label") ?? words, ...states, exits && `leads to ${exits}`]
    .filter(Boolean)
    .join(", ");
}

export class Cursor {
  /** Where it is, as fractions of the picture. */
  readonly ring = signal<Rect>();
  /** Whether the reader came by the keyboard, and so may want to know its keys. */
  readonly isInvited = signal(false);
  readonly speech = signal("");
  private at = { part: -1, stop: 0, name: -1 };

  constructor(
    private readonly session: Session,
    private readonly camera: Pick<Camera, "sight" | "pan" | "fitted">,
    private readonly canvas: () => HTMLElement,
  ) {}

  /** Outside a question, it picks the block too. */
  nextBlock(by: 1 | -1): void {
    const picture = this.session.picture.value;
    const parts = picture?.drawing.parts ?? [];
    if (!this.ring.value) {
      const attribute = ` data-pick="${this.session.request.value.pick}"`;
      this.at.part = parts.findIndex((part) => isCard(part) && part.head.includes(attribute));
    }
    if (!this.turn(by, isCard)) return;
    this.visit((stops) => {
      const pick = stops[0]?.getAttribute("data-pick");
      if (pick && !picture?.panel.quiz) choosePick(this.session, pick);
    });
  }

  nextStop(by: 1 | -1): void {
    let isInside = false;
    this.at = { ...this.at, stop: this.at.stop + by, name: -1 };
    if (this.ring.value) this.visit((stops) => (isInside = this.at.stop in stops));
    if (isInside || !this.turn(by, hasStops)) return;
    this.visit((stops) => (this.at.stop = by > 0 ? 0 : stops.length - 1));
  }

  /** Points at each name of the row in turn. */
  nextName(): void {
    this.visit((stops) => {
      const names = stops[this.at.stop]?.querySelectorAll("[data-name]") ?? [];
      this.at.name = around(this.at.name + 1, names.length || 1);
      const name = names[this.at.name];
      this.session.target.value = name && { name: name.getAttribute("data-name") as string };
      return name;
    });
  }

  pick(): void {
    this.visit((stops) => {
      const pick = stops[this.at.stop]?.closest("[data-pick]")?.getAttribute("data-pick");
      if (pick) choosePick(this.session, pick);
    });
  }

  /** Follows its stop into a new picture. */
  refresh(): void {
    if (this.ring.peek() && !this.visit(() => {}, false)) this.hide();
  }

  invite(): void {
    this.isInvited.value = true;
  }

  hide(): void {
    this.isInvited.value = false;
    if (!this.ring.peek()) return;
    [this.ring.value, this.session.target.value] = [undefined, undefined];
    this.at = { part: -1, stop: 0, name: -1 };
  }

  private turn(by: 1 | -1, test: (part: Part) => boolean): boolean {
    const parts = this.session.picture.value?.drawing.parts ?? [];
    let part = this.at.part < 0 && by < 0 ? 0 : this.at.part;
    for (const _ of parts) {
      part = around(part + by, parts.length);
      if (!test(parts[part] as Part)) continue;
      this.at = { part, stop: 0, name: -1 };
      return true;
    }
    return false;
  }

  /** Lends `use` the stops of the current part, and then goes to the one that is current. */
  private visit(use: (stops: Element[]) => unknown, reveals = true): boolean {
    const picture = this.session.picture.peek();
    const part = picture?.drawing.parts[this.at.part];
    if (!picture || !part) return false;
    const probe = document.createElement("div");
    probe.className = "cursor-probe";
    probe.innerHTML = `${picture.drawing.root}${part.line}</svg>`;
    this.canvas().append(probe);
    const svg = probe.children[0] as Element;
    const stops = stopsIn(svg.children[0] as Element);
    const named = use(stops);
    const stop = named instanceof Element ? named : stops[this.at.stop];
    const [whole, box] = [svg.getBoundingClientRect(), stop?.getBoundingClientRect()];
    probe.remove();
    if (!stop || !box) return false;
    const [x, y] = [(box.x - whole.x) / whole.width, (box.y - whole.y) / whole.height];
    const [width, height] = [box.width / whole.width, box.height / whole.height];
    this.ring.value = { x, y, width, height };
    this.speech.value = stop === named ? `${stop.textContent}` : spoken(stop);
    if (reveals) this.reveal(x * picture.graph.width, y * picture.graph.height);
    return true;
  }

  private reveal(x: number, y: number): void {
    const sight = this.camera.sight.peek();
    const shift = (place: number, start: number, length: number): number =>
      place < start || place > start + length * 0.85
        ? (start + length / 3 - place) * sight.scale
        : 0;
    const [dx, dy] = [shift(x, sight.x, sight.width), shift(y, sight.y, sight.height)];
    if (!this.camera.fitted.peek() && (dx || dy)) this.camera.pan(dx, dy);
  }
}
