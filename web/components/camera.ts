// Pan and zoom.
import { signal } from "@preact/signals";
import { type Selection, select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Graph, Rect } from "../generated/core";

const MARGIN = 18;
/** A graph that fits only below this scale opens on its entry instead. */
const LEGIBLE = 0.6;
const COMFORTABLE = 0.85;
const LARGEST = 4;
/** Below this scale, text is a smudge. */
const SMUDGED = 0.3;
/** How far beyond the viewport text is kept ready. */
const OVERSCAN = 60;

export class Camera {
  /** Whether the whole graph is shown, and stays so as it or the window changes. */
  readonly fitted = signal(false);
  /** The part of the graph in which text can be read. */
  readonly sight = signal<Rect>();
  private readonly behaviour = zoom<HTMLElement, unknown>();
  private viewport: Selection<HTMLElement, unknown, null, undefined> | undefined;
  private size = { width: 0, height: 0 };
  private subject = "";
  private graph: Graph | undefined;
  private focus: Rect | undefined;
  private mode: "opening" | "fit" | "free" = "opening";

  /** Returns what detaches it. */
  attach(viewport: HTMLElement, canvas: HTMLElement): () => void {
    this.behaviour
      .clickDistance(4)
      .filter((event: MouseEvent) => (event.type === "wheel" ? isZooming(event) : !event.button))
      .wheelDelta((event: WheelEvent) => -Math.max(-25, Math.min(25, pixels(event).y)) / 100)
      .on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        if (sourceEvent) this.release();
        // Under a transform the browser would paint the whole graph, and not just what is in sight.
        const box = {
          left: Math.round(x),
          top: Math.round(y),
          width: k * (this.graph?.width ?? 0),
        };
        for (const [side, length] of Object.entries(box))
          canvas.style.setProperty(side, `${length}px`);
        const [width, height] = [this.size.width + 2 * OVERSCAN, this.size.height + 2 * OVERSCAN];
        const sight = {
          x: -(x + OVERSCAN) / k,
          y: -(y + OVERSCAN) / k,
          width: width / k,
          height: height / k,
        };
        canvas.classList.toggle("distant", k < SMUDGED);
        this.sight.value = k < SMUDGED ? undefined : sight;
      });
    this.viewport = select(viewport).call(this.behaviour);
    const scroll = (event: WheelEvent): void => {
      event.preventDefault();
      const { x, y } = pixels(event);
      if (!isZooming(event)) this.pan(-x, -y);
    };
    this.viewport.on("wheel.pan", scroll, { passive: false });
    const measure = (): void => {
      this.size = { width: viewport.clientWidth, height: viewport.clientHeight };
      this.behaviour.extent([
        [0, 0],
        [this.size.width, this.size.height],
      ]);
      this.settle();
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(viewport);
    return () => observer.disconnect();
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

  zoomBy(factor: number): void {
    this.release();
    this.viewport?.call(this.behaviour.scaleBy, factor);
  }

  pan(dx: number, dy: number): void {
    this.release();
    const { x, y, k } = this.transform();
    this.move(x + dx, y + dy, k);
  }

  private release(): void {
    this.mode = "free";
    this.fitted.value = false;
  }

  private settle(): void {
    const { width, height } = this.size;
    const graph = this.graph;
    if (!graph || width <= 2 * MARGIN || height <= 2 * MARGIN) return;
    const k = Math.min(1, (width - MARGIN) / graph.width, (height - MARGIN) / graph.height);
    this.behaviour.scaleExtent([Math.min(k, 0.2), LARGEST]);
    this.fitted.value = this.mode === "fit" || (this.mode === "opening" && k >= LEGIBLE);
    if (this.fitted.peek()) {
      this.move((width - k * graph.width) / 2, (height - k * graph.height) / 2, k);
    } else if (this.mode === "opening") {
      const across = (width - MARGIN) / graph.width;
      const scale = across >= LEGIBLE ? Math.min(across, COMFORTABLE) : COMFORTABLE;
      const middle = across >= LEGIBLE ? graph.width / 2 : graph.entry.x + graph.entry.width / 2;
      this.move(width / 2 - scale * middle, MARGIN - scale * graph.entry.y, scale);
    } else {
      this.pan(0, 0);
    }
    this.reveal();
  }

  /** Centres the focus along each axis on which it is not wholly in view. */
  private reveal(): void {
    if (!this.focus || this.fitted.peek()) return;
    const { x, y, k } = this.transform();
    const along = (offset: number, start: number, length: number, room: number): number => {
      const [from, size] = [offset + k * start, k * length];
      if (from >= 0 && from + size <= room) return offset;
      return Math.max(MARGIN, (room - size) / 2) - k * start;
    };
    const { focus } = this;
    const { width, height } = this.size;
    this.move(along(x, focus.x, focus.width, width), along(y, focus.y, focus.height, height), k);
  }

  /** Some of the graph always stays in view. */
  private move(x: number, y: number, k: number): void {
    if (!this.graph) return;
    const within = (offset: number, length: number, room: number): number =>
      Math.max(room / 4 - k * length, Math.min(offset, (room * 3) / 4));
    const { width, height } = this.size;
    const [left, top] = [within(x, this.graph.width, width), within(y, this.graph.height, height)];
    this.viewport?.call(this.behaviour.transform, zoomIdentity.translate(left, top).scale(k));
  }

  private transform(): { x: number; y: number; k: number } {
    const node = this.viewport?.node();
    return node ? zoomTransform(node) : zoomIdentity;
  }
}

/** A pinch on a touchpad arrives as the wheel with Ctrl. */
function isZooming(event: MouseEvent): boolean {
  return event.ctrlKey || event.metaKey;
}

function pixels({ deltaX, deltaY, deltaMode, shiftKey }: WheelEvent): { x: number; y: number } {
  const unit = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  const [x, y] = shiftKey && !deltaX ? [deltaY, 0] : [deltaX, deltaY];
  return { x: x * unit, y: y * unit };
}
