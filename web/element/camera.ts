// The camera of a figure in a page. The graph takes the height that it needs, and the wheel and the
// fingers scroll as they do anywhere else.
import { signal } from "@preact/signals";
import type { Sight } from "../components/camera";
import type { Viewpoint } from "../components/Stage";
import type { Graph, Rect } from "../generated/core";

/** A graph that fits only below this scale is shown in part instead. */
const LEGIBLE = 0.48;
const COMFORTABLE = 0.8;
const LARGEST = 3;
/** Around the graph, as in element.css. */
const MARGIN = 10;

export class PageCamera implements Viewpoint {
  readonly fitted = signal(true);
  readonly sight = signal<Sight>({ x: 0, y: 0, width: 0, height: 0, scale: 1 });
  /** Whether the graph is too large to be read whole. */
  readonly cramped = signal(false);
  private parts: { viewport: HTMLElement; canvas: HTMLElement } | undefined;
  private subject = "";
  private graph: Graph | undefined;
  private focus: Rect | undefined;
  private mode: "opening" | "fit" | "free" = "opening";
  private scale = 1;

  attach(viewport: HTMLElement, canvas: HTMLElement): () => void {
    this.parts = { viewport, canvas };
    viewport.onscroll = () => this.look();
    let dragged = 0;
    viewport.onpointerdown = () => {
      dragged = 0;
    };
    viewport.onpointermove = ({ pointerType, buttons, movementX: x, movementY: y, pointerId }) => {
      if (pointerType !== "mouse" || buttons !== 1) return;
      dragged += Math.hypot(x, y);
      // Once captured, the drag does not end in a click on a block.
      if (dragged > 4) viewport.setPointerCapture(pointerId);
      this.pan(x, y);
    };
    const observer = new ResizeObserver(() => this.settle());
    observer.observe(viewport);
    return () => observer.disconnect();
  }

  show(subject: string, graph: Graph, focus: Rect | undefined): void {
    if (subject !== this.subject) this.mode = "opening";
    const isSame = subject === this.subject && graph === this.graph;
    if (isSame && JSON.stringify(focus) === JSON.stringify(this.focus)) return;
    [this.subject, this.graph, this.focus] = [subject, graph, focus];
    if (isSame) this.reveal();
    else this.settle();
  }

  fit(): void {
    this.mode = "fit";
    this.settle();
  }

  zoomBy(factor: number): void {
    const middle = this.visible();
    this.mode = "free";
    this.scale = Math.max(Math.min(this.scale, 0.1), Math.min(this.scale * factor, LARGEST));
    this.settle(middle);
  }

  pan(dx: number, dy: number): void {
    this.parts?.viewport.scrollBy(-dx, -dy);
  }

  private settle(middle?: Rect): void {
    if (!this.parts || !this.graph) return;
    const [{ viewport, canvas }, { width, height }] = [this.parts, this.graph];
    const across = (viewport.clientWidth - 2 * MARGIN) / width;
    const whole = Math.min(1, across, (viewport.offsetHeight - 2 * MARGIN) / height);
    // A hidden slide has no size.
    if (whole <= 0) return;
    this.cramped.value = whole < LEGIBLE || this.mode === "free";
    this.fitted.value = this.mode === "fit" || !this.cramped.peek();
    if (this.fitted.peek()) this.scale = whole;
    else if (this.mode === "opening") this.scale = Math.min(COMFORTABLE, Math.max(LEGIBLE, across));
    canvas.style.width = `${Math.floor(this.scale * width)}px`;
    if (middle) this.centre(middle);
    else this.reveal();
    this.look();
  }

  private visible(): Rect | undefined {
    if (!this.parts) return undefined;
    const [{ viewport, canvas }, k] = [this.parts, this.scale];
    return {
      x: (viewport.scrollLeft - canvas.offsetLeft) / k,
      y: (viewport.scrollTop - canvas.offsetTop) / k,
      width: viewport.clientWidth / k,
      height: viewport.clientHeight / k,
    };
  }

  private look(): void {
    const visible = this.visible();
    if (visible) this.sight.value = { ...visible, scale: this.scale };
  }

  private reveal(): void {
    const [focus, seen] = [this.focus ?? this.graph?.entry, this.visible()];
    if (!focus || !seen) return;
    const isAcross = seen.x <= focus.x && focus.x + focus.width <= seen.x + seen.width;
    const isDown = seen.y <= focus.y && focus.y + focus.height <= seen.y + seen.height;
    if (!isAcross || !isDown) this.centre(focus);
  }

  private centre({ x, y, width, height }: Rect): void {
    const seen = this.visible();
    if (!seen) return;
    const [dx, dy] = [
      seen.x - x + (seen.width - width) / 2,
      seen.y - y + (seen.height - height) / 2,
    ];
    this.pan(dx * this.scale, dy * this.scale);
  }
}
