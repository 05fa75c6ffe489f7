import type { VNode } from "preact";
import type { Cursor } from "./cursor";

const KEYS = { "N P": "blocks", "J K": "rows", W: "names", Enter: "picks" };

export function Ring({ cursor }: { cursor: Cursor }): VNode {
  const ring = cursor.ring.value;
  const [left, top, width, height] = Object.values(ring ?? {}).map((part) => `${100 * part}%`);
  return <div class="cursor">{ring && <div style={{ left, top, width, height }} />}</div>;
}

export function KeyHelp({ cursor }: { cursor: Cursor }): VNode | null {
  if (!cursor.isInvited.value && !cursor.ring.value) return null;
  return (
    <p class="key-help" aria-hidden="true">
      {Object.entries(KEYS).map(([keys, use]) => [<kbd>{keys}</kbd>, ` ${use} `])}
    </p>
  );
}
