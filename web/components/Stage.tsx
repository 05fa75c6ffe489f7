// The graph, and the controls of its camera.
import { effect, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Session, subjectName } from "../core/session";
import { KeyHelp, Ring } from "./CursorMarks";
import type { Camera } from "./camera";
import { Cursor } from "./cursor";
import { nearest, onKey, pickClicked } from "./events";
import { loopsAtHand, switchAllFolds, switchFold } from "./folds";
import { Painter } from "./painter";
import { Sketch } from "./Sketch";

const ZOOM_STEP = 1.3;
const PAN_STEP = 80;
const CAMERA_KEYS = "Arrow keys pan, plus and minus zoom, 0 fits.";
/** Below this scale, text is a smudge. */
const SMUDGED = 0.35;
/** Below this one, a large graph has too many parts in sight to paint them one by one. */
const REMOTE = 0.14;
const NOWHERE = { x: -1e6, y: -1e6, width: 0, height: 0 };
/** From this size on, the tools for large graphs are always in view. */
export const MANY_BLOCKS = 13;

interface Props {
  session: Session;
  camera: Camera;
  /** Whether the picture's drawing need keep up with a lesson only where it is in sight. */
  mayLag?: boolean;
}

function light(canvas: Element, names: string[] = []): void {
  for (const element of canvas.querySelectorAll(".lit")) element.classList.remove("lit");
  if (names.length === 0) return;
  const wanted = new Set<string | null>(names);
  for (const element of canvas.querySelectorAll("[data-name]")) {
    if (wanted.has(element.getAttribute("data-name"))) element.classList.add("lit");
  }
}

function isSketched(session: Session, camera: Camera): boolean {
  const picture = session.picture.value;
  return !!picture?.graph.sketch && !picture.drawing.isSmall && camera.sight.value.scale < REMOTE;
}

/** Keeps the canvas up with the session and the camera. Returns what ends that. */
function keepPainted({ session, camera, mayLag }: Props, canvas: HTMLElement): () => void {
  const painter = new Painter(canvas, (svg) => light(svg, session.mentions.peek()?.names));
  const stopLighting = session.mentions.subscribe((mentions) =>
    light(painter.svg, mentions?.names),
  );
  const stopPainting = effect(() => {
    const picture = session.picture.value;
    if (!picture) return;
    camera.show(subjectName(picture), picture.graph, picture.focus);
    const { drawing, graph } = picture;
    const [isDistant, sketched] = [camera.sight.value.scale < SMUDGED, isSketched(session, camera)];
    const sight = sketched ? NOWHERE : camera.sight.value;
    const outlined = isDistant && !drawing.isSmall && !!graph.sketch;
    const looks = { distant: isDistant, outlined, sketched, large: graph.blocks >= MANY_BLOCKS };
    for (const [look, isOn] of Object.entries(looks)) canvas.classList.toggle(look, isOn);
    session.sight.value = mayLag && !drawing.isSmall ? sight : undefined;
    if (drawing.isSmall) painter.paint(drawing);
    else painter.paint(drawing, sight, !isDistant);
    return () => painter.stop();
  });
  return () => {
    stopLighting();
    stopPainting();
  };
}

export function Stage({ session, camera, mayLag, name }: Props & { name: string }): VNode {
  const viewport = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => camera.attach(viewport.current as HTMLElement, canvas.current as HTMLElement),
    [],
  );
  useLayoutEffect(
    () => keepPainted({ session, camera, mayLag }, canvas.current as HTMLElement),
    [],
  );
  const cursor = useMemo(
    () => new Cursor(session, camera, () => canvas.current as HTMLElement),
    [],
  );
  useLayoutEffect(() => session.picture.subscribe(() => cursor.refresh()), []);

  const isGraph = useComputed(() => session.picture.value?.graph.blocks !== 0).value;
  const point = (name: string | undefined): void => {
    session.target.value = name === undefined ? undefined : { name };
  };
  const fold = (loop: string | undefined): void => {
    if (loop !== undefined) switchFold(session, camera, loop);
  };
  const onClick = (event: MouseEvent): void => {
    const loop = nearest(event, "data-fold");
    if (loop === undefined) pickClicked(session, event);
    else fold(loop);
  };
  const sketched = useComputed(() => isSketched(session, camera)).value;
  const onKeyDown = (event: KeyboardEvent): void => {
    // In a lesson, left and right are for stepping.
    const sideways = !session.picture.value?.lesson || event.shiftKey;
    const screen = (): number => 0.9 * camera.sight.value.height * camera.sight.value.scale;
    onKey(event, {
      ArrowUp: () => camera.pan(0, PAN_STEP),
      ArrowDown: () => camera.pan(0, -PAN_STEP),
      ArrowLeft: sideways ? () => camera.pan(PAN_STEP, 0) : undefined,
      ArrowRight: sideways ? () => camera.pan(-PAN_STEP, 0) : undefined,
      PageUp: sideways ? () => camera.pan(0, screen()) : undefined,
      PageDown: sideways ? () => camera.pan(0, -screen()) : undefined,
      "+": () => camera.zoomBy(ZOOM_STEP),
      "=": () => camera.zoomBy(ZOOM_STEP),
      "-": () => camera.zoomBy(1 / ZOOM_STEP),
      "0": () => camera.fit(),
      n: () => cursor.nextBlock(1),
      p: () => cursor.nextBlock(-1),
      j: () => cursor.nextStop(1),
      k: () => cursor.nextStop(-1),
      w: () => cursor.nextName(),
      Enter: () => cursor.pick(),
      f: () => fold(loopsAtHand(session, camera).at(-1)),
      F: () => switchAllFolds(session, camera),
      Escape: () => {
        cursor.hide();
        session.ask({ pick: undefined });
      },
    });
  };
  const keys =
    "N and P go from block to block, J and K from row to row, W from name to name. Enter picks. " +
    `F folds a loop. ${CAMERA_KEYS}`;
  return (
    <div
      ref={viewport}
      class="viewport"
      role="application"
      aria-roledescription="graph"
      aria-label={
        isGraph ? `Control-flow graph of ${name}. ${keys}` : `Figure of ${name}. ${CAMERA_KEYS}`
      }
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it is panned and zoomed by keyboard
      tabIndex={0}
      onKeyDown={onKeyDown}
      onKeyUp={({ key }) => key === "Tab" && cursor.invite()}
      onPointerDown={() => cursor.hide()}
      onBlur={() => cursor.hide()}
      onPointerOver={(event) => point(nearest(event, "data-name"))}
      onPointerLeave={(event) => event.pointerType === "touch" || point(undefined)}
      onClick={onClick}
    >
      <div ref={canvas} class="canvas">
        {sketched && <Sketch session={session} />}
        <Ring cursor={cursor} />
      </div>
      <KeyHelp cursor={cursor} />
      <p class="spoken" aria-live="polite">
        {cursor.speech}
      </p>
    </div>
  );
}

export function ZoomControls({ camera }: { camera: Camera }): VNode {
  return (
    <fieldset class="segments" aria-label="Zoom">
      <button type="button" aria-label="Zoom out" onClick={() => camera.zoomBy(1 / ZOOM_STEP)}>
        −
      </button>
      <button type="button" aria-pressed={camera.fitted.value} onClick={() => camera.fit()}>
        Fit
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => camera.zoomBy(ZOOM_STEP)}>
        +
      </button>
    </fieldset>
  );
}
