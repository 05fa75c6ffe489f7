import type { Session } from "../core/session";
import { choosePick } from "./answers";

/** The attribute's value on the event's element, or on the nearest around it that has one. */
export function nearest(event: Event, attribute: string): string | undefined {
  return (event.target as Element).closest(`[${attribute}]`)?.getAttribute(attribute) ?? undefined;
}

/** The row beside which a card was clicked. A shape of its own to catch that would slow every step. */
function rowBeside({ target, clientY }: MouseEvent): Element | undefined {
  const rows = (target as Element).closest("[data-block]")?.querySelectorAll("[data-pick]");
  return [...(rows ?? [])].find((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return top - 1 <= clientY && clientY <= bottom + 1;
  });
}

export function pickClicked(session: Session, event: MouseEvent): void {
  const pick = rowBeside(event)?.getAttribute("data-pick") ?? nearest(event, "data-pick");
  if (pick !== undefined) choosePick(session, pick);
}

/** Runs the pressed key's action, if it has one that nothing else took, and keeps the key from the page. */
export function onKey(
  event: KeyboardEvent,
  actions: Record<string, (() => void) | undefined>,
): void {
  const action = actions[event.key];
  if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}
