// The graph from far away: in place of its parts when they are too many, and as a map beside them.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import type { Session } from "../core/session";
import type { Camera } from "./camera";
import { memo } from "./memo";

const Layer = memo(({ box, markup }: { box: string; markup: string }) => (
  // The core's sketches hold only numbers.
  <svg
    viewBox={box}
    preserveAspectRatio="none"
    aria-hidden="true"
    dangerouslySetInnerHTML={{ __html: markup }}
  />
));

/** Fills its parent. A step changes only the upper layer. */
export function Sketch({ session }: { session: Session }): VNode | null {
  const graph = useComputed(() => session.picture.value?.graph).value;
  const highlights = useComputed(() => session.picture.value?.highlights ?? "").value;
  if (!graph) return null;
  const box = `0 0 ${graph.width} ${graph.height}`;
  return (
    <div class="sketch">
      <Layer box={box} markup={graph.sketch} />
      <Layer box={box} markup={highlights} />
    </div>
  );
}

interface Props {
  session: Session;
  camera: Camera;
}

/** A graph gets a map once it is this many times the size of the viewport. */
const SCREENS = 2.5;
/** Of the width and the height of the viewport, the most that it takes. */
const [ACROSS, DOWN] = [0.2, 0.5];
/** Most graphs are far taller than wide, so the map is stretched to this. */
const NARROWEST = 44;

/** The keys that pan do what it does, so it is for pointers only. */
export function Minimap({ session, camera }: Props): VNode | null {
  const size = useComputed(() => {
    const [graph, sight] = [session.picture.value?.graph, camera.sight.value];
    if (!graph?.sketch || sight.width === 0) return undefined;
    if (Math.max(graph.width / sight.width, graph.height / sight.height) < SCREENS)
      return undefined;
    const scale =
      sight.scale *
      Math.min((ACROSS * sight.width) / graph.width, (DOWN * sight.height) / graph.height);
    const side = (length: number): number => Math.round(Math.max(NARROWEST, scale * length));
    return `width: ${side(graph.width)}px; height: ${side(graph.height)}px`;
  }).value;
  const frame = useComputed(() => {
    const [graph, { x, y, width, height }] = [session.picture.value?.graph, camera.sight.value];
    if (!graph) return "";
    const share = (length: number, whole: number): string =>
      `${Math.max(0, (100 * length) / whole)}%`;
    const across = [graph.width - x - width, x].map((gap) => share(gap, graph.width));
    const down = [y, graph.height - y - height].map((gap) => share(gap, graph.height));
    return `inset: ${down[0]} ${across[0]} ${down[1]} ${across[1]}`;
  });
  const drag = (event: PointerEvent): void => {
    const [map, graph] = [event.currentTarget as HTMLElement, session.picture.value?.graph];
    if (event.type === "pointerdown") map.setPointerCapture(event.pointerId);
    if (!graph || !map.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = map.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
    // Where the graph is in view from side to side, it stays so.
    const sight = camera.sight.value;
    const middle = sight.width < graph.width ? x * graph.width : graph.width / 2;
    camera.centre({ x: middle, y: y * graph.height, width: 0, height: 0 });
  };
  if (!size) return null;
  return (
    <div class="minimap" style={size} aria-hidden="true" onPointerDown={drag} onPointerMove={drag}>
      <Sketch session={session} />
      <div class="sight" style={frame} />
    </div>
  );
}
