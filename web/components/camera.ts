// Which part of the graph is shown, and how large.
import { signal } from "@preact/signals";
import type { Graph, Rect } from "../generated/core";
import { listenForGestures } from "./gestures";

const MARGIN = 18;
/** A graph that fits only below this scale opens on its entry instead. */
const LEGIBLE = 0.6;
const COMFORTABLE = 0.85;
const LARGEST = 4;

/** The part of the graph that the viewport shows. */
export interface Sight extends Rect {
  scale: number;
}

interface Options {
  /** The wheel scrolls the page around the graph unless it zooms. */
  leavesWheel?: boolean;
  legible?: number;
  /** What a graph that does not fit leaves free above its entry, as it opens. */
  headroom?: number;
}

export class Camera {
  /** Whether the whole graph is shown, and stays so as it or the window changes. */
  readonly fitted = signal(false);
  readonly sight = signal<Sight>({ x: 0, y: 0, width: 0, height: 0, scale: 1 });
  private canvas: HTMLElement | undefined;
  private size = { width: 0, height: 0 };
  /** Where the graph's corner is in the viewport, and its scale. */
  private at = { x: 0, y: 0, k: 1 };
  private smallest = 1;
  private subject = "";
  private graph: Graph | undefined;
  private focus: Rect | undefined;
  private mode: "opening" | "fit" | "free" = "opening";

  constructor(private readonly options: Options = {}) {}

  /** Returns what detaches it. */
  attach(viewport: HTMLElement, canvas: HTMLElement): () => void {
    this.canvas = canvas;
    const measure = (): void => {
      this.size = { width: viewport.clientWidth, height: viewport.clientHeight };
      this.settle();
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(viewport);
    const stopListening = listenForGestures(viewport, this, !this.options.leavesWheel);
    return () => {
      observer.disconnect();
      stopListening();
    };
  }

  /** A new subject opens afresh. Otherwise the camera moves only for a new size or focus. */
  show(subject: string, graph: Graph, focus: Rect | undefined): void {
    const isNew = subject !== this.subject;
    if (isNew) this.mode = "opening";
    const resized = graph.width !== this.graph?.width || graph.height !== this.graph.height;
    const refocused = JSON.stringify(focus) !== JSON.stringify(this.focus);
    this.subject = subject;
    this.graph = graph;
    this.focus = focus;
    if (isNew || resized) this.settle();
    else if (refocused) this.reveal();
  }

  fit(): void {
    this.mode = "fit";
    this.settle();
  }

  /** The point `about`, in the viewport, stays where it is. */
  zoomBy(factor: number, about = { x: this.size.width / 2, y: this.size.height / 2 }): void {
    this.release();
    const { x, y, k } = this.at;
    const by = Math.max(this.smallest, Math.min(k * factor, LARGEST)) / k;
    this.move(about.x - by * (about.x - x), about.y - by * (about.y - y), by * k);
  }

  pan(dx: number, dy: number): void {
    this.release();
    const { x, y, k } = this.at;
    this.move(x + dx, y + dy, k);
  }

  /** The top of `area` is in view even if not all of it fits. */
  centre(area: Rect, k = this.at.k): void {
    this.release();
    const { width, height } = this.size;
    const top = Math.max(2 * MARGIN, (height - k * area.height) / 2);
    this.move(width / 2 - k * (area.x + area.width / 2), top - k * area.y, k);
  }

  /** Comes near enough to read it. */
  approach(area: Rect): void {
    const { k } = this.at;
    if (k < LEGIBLE) this.centre(area, COMFORTABLE);
    else if (!this.fitted.peek()) this.centre(area);
  }

  private release(): void {
    this.mode = "free";
    this.fitted.value = false;
  }

  private settle(): void {
    const { width, height } = this.size;
    const graph = this.graph;
    if (!graph || width <= 2 * MARGIN || height <= 2 * MARGIN) return;
    const { legible = LEGIBLE, headroom = MARGIN } = this.options;
    const k = Math.min(1, (width - MARGIN) / graph.width, (height - MARGIN) / graph.height);
    this.smallest = Math.min(k, 0.2);
    this.fitted.value = this.mode === "fit" || (this.mode === "opening" && k >= legible);
    if (this.fitted.peek()) {
      this.move((width - k * graph.width) / 2, (height - k * graph.height) / 2, k);
    } else if (this.mode === "opening") {
      const across = (width - MARGIN) / graph.width;
      const scale = across >= legible ? Math.min(across, COMFORTABLE) : COMFORTABLE;
      const middle = across >= legible ? graph.width / 2 : graph.entry.x + graph.entry.width / 2;
      this.move(width / 2 - scale * middle, headroom - scale * graph.entry.y, scale);
    } else {
      this.pan(0, 0);
    }
    this.reveal();
  }

  /** Centres the focus along each axis on which it is not wholly in view. */
  private reveal(): void {
    if (!this.focus || this.fitted.peek()) return;
    const { x, y, k } = this.at;
    const along = (offset: number, start: number, length: number, room: number): number => {
      const [from, size] = [offset + k * start, k * length];
      if (from >= 0 && from + size <= room) return offset;
      // The first block has nothing above it to make room for.
      return Math.min(MARGIN, Math.max(MARGIN, (room - size) / 2) - k * start);
    };
    const { focus } = this;
    const { width, height } = this.size;
    this.move(along(x, focus.x, focus.width, width), along(y, focus.y, focus.height, height), k);
  }

  /** Some of the graph always stays in view. */
  private move(left: number, top: number, k: number): void {
    const { graph, canvas } = this;
    if (!graph || !canvas) return;
    const within = (offset: number, length: number, room: number): number =>
      Math.max(room / 4 - k * length, Math.min(offset, (room * 3) / 4));
    const { width, height } = this.size;
    const [x, y] = [within(left, graph.width, width), within(top, graph.height, height)];
    this.at = { x, y, k };
    // Whole pixels keep lines sharp, and a translation needs no layout.
    canvas.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
    canvas.style.width = `${k * graph.width}px`;
    this.sight.value = { x: -x / k, y: -y / k, width: width / k, height: height / k, scale: k };
  }
}
