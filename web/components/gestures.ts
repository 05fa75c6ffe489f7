// Turns drags, pinches, double clicks and the wheel into pans and zooms.

export interface Point {
  x: number;
  y: number;
}

interface Movable {
  pan(dx: number, dy: number): void;
  zoomBy(factor: number, about: Point): void;
}

/** A pointer that moves less than this still clicks. */
const SLOP = 4;

const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

function pixels({ deltaX, deltaY, deltaMode, shiftKey }: WheelEvent): Point {
  const unit = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  const [x, y] = shiftKey && !deltaX ? [deltaY, 0] : [deltaX, deltaY];
  return { x: x * unit, y: y * unit };
}

/** Returns what ends that. */
export function listenForGestures(
  area: HTMLElement,
  camera: Movable,
  wheelPans: boolean,
): () => void {
  const controller = new AbortController();
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => area.addEventListener(type, listener, { signal: controller.signal, capture: true });
  /** In the area's own pixels, as slides scale what is on them. */
  const place = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top, width } = area.getBoundingClientRect();
    const scale = width / area.offsetWidth;
    return { x: (clientX - left) / scale, y: (clientY - top) / scale };
  };
  const pointers = new Map<number, Point>();
  let isDragging = false;

  on("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    isDragging = pointers.size > 0;
    if (event.button === 0) pointers.set(event.pointerId, place(event));
  });
  on("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from || !event.buttons) return;
    const to = place(event);
    // Where the wheel scrolls the page, so does a finger that sets off up or down.
    const isUpright = Math.abs(to.y - from.y) > Math.abs(to.x - from.x);
    if (!wheelPans && event.pointerType === "touch" && !isDragging && isUpright) return;
    isDragging ||= distance(from, to) > SLOP;
    if (!isDragging) return;
    // Only now, as a captured pointer clicks on the area and not on what is in it.
    area.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    camera.pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    if (!other) return;
    const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    camera.zoomBy(distance(to, other) / Math.max(1, distance(from, other)), middle);
  });
  on("pointerup", (event) => pointers.delete(event.pointerId));
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("click", (event) => isDragging && event.detail > 0 && event.stopPropagation());
  on("dblclick", (event) => {
    const isOnSwitch = (event.target as Element).closest("[data-fold]");
    if (!isOnSwitch) camera.zoomBy(event.shiftKey ? 0.5 : 2, place(event));
  });
  on("wheel", (event) => {
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && !wheelPans) return;
    event.preventDefault();
    const { x, y } = pixels(event);
    if (zooms) camera.zoomBy(2 ** (-Math.max(-25, Math.min(25, y)) / 100), place(event));
    else camera.pan(-x, -y);
  });
  return () => controller.abort();
}
