// Folds and unfolds loops. The request lists those that differ from the rest.
import { FOLD, type Session } from "../core/session";
import type { Rect } from "../generated/core";
import type { Camera } from "./camera";
import type { Point } from "./gestures";

export function folds(session: Session): string[] {
  return session.request.value.choices[FOLD]?.split(",").filter(Boolean) ?? [];
}

export function switchFolds(session: Session, names: string[]): void {
  const now = folds(session);
  const next = [...now, ...names].filter((name) => now.includes(name) !== names.includes(name));
  session.type(FOLD, next.join());
}

export function switchFold(session: Session, camera: Camera, name: string): void {
  void holding(name, session, camera, () => switchFolds(session, [name]));
}

export function switchAllFolds(session: Session, camera: Camera): void {
  const change = (): void => session.type(FOLD, folds(session).length > 0 ? "" : "*");
  void holding(loopsAtHand(session, camera)[0], session, camera, change);
}

/** The regions and cards that have a switch, each before those inside it. */
function loops(session: Session): { name: string; box: Rect }[] {
  const holder = document.createElement("textarea");
  return (session.picture.value?.drawing.parts ?? []).flatMap(({ line, box }) => {
    const escaped = / data-fold="([^"]*)"/.exec(line)?.[1];
    if (escaped === undefined || !box) return [];
    holder.innerHTML = escaped;
    return [{ name: holder.value, box }];
  });
}

/** Keeps the corner of a loop where it is on the screen, while `change` moves the graph around it. */
async function holding(
  name: string | undefined,
  session: Session,
  camera: Camera,
  change: () => void,
): Promise<void> {
  const corner = (): Point | undefined => {
    const { x, y, scale } = camera.sight.value;
    const box = loops(session).find((loop) => loop.name === name)?.box;
    return box && { x: (box.x - x) * scale, y: (box.y - y) * scale };
  };
  const before = corner();
  if (!camera.fitted.value) camera.pan(0, 0);
  change();
  await session.inquire(async () => {});
  const after = corner();
  if (!before || !after || camera.fitted.value) return;
  // A corner that was out of sight comes into it, or the loop might shrink away.
  const { width, height, scale } = camera.sight.value;
  const within = (at: number, room: number): number =>
    at < 0 || at > room * scale ? (room * scale) / 4 : at;
  camera.pan(within(before.x, width) - after.x, within(before.y, height) - after.y);
}

function middle({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function distance({ x, y }: Point, box: Rect): number {
  const gap = (at: number, from: number, length: number): number =>
    Math.max(0, from - at, at - from - length);
  return Math.hypot(gap(x, box.x, box.width), gap(y, box.y, box.height));
}

/** The loops nearest to what is picked or current, or else to the middle, from the outermost in. */
export function loopsAtHand(session: Session, camera: Camera): string[] {
  const [sight, focus] = [camera.sight.value, session.picture.value?.focus];
  const point = middle(focus && distance(middle(focus), sight) === 0 ? focus : sight);
  const all = loops(session).map(({ name, box }) => ({ name, gap: distance(point, box) }));
  const least = all.reduce((least, { gap }) => Math.min(least, gap), Number.POSITIVE_INFINITY);
  return all.filter(({ gap }) => gap === least).map(({ name }) => name);
}
