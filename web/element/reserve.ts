// A browser prints without waiting for a worker, so figures that no one has scrolled to must have
// their pictures in reserve. They are worked out one at a time, once the page has been quiet.
import type { Session } from "../core/session";
import { thread } from "../core/thread";

const QUIET_MS = 1000;
const TURN_MS = 10;

const waiting = new Set<Session>();
let woken: Session | undefined;
let timer: number | undefined;

function next(): void {
  const session = [...waiting].find((session) => session.asleep.peek());
  if (!session) return;
  // One that hangs is stopped only once another waits for the worker.
  if (thread.isIdle || woken?.runner.status.peek().kind === "slow") {
    woken = session;
    session.asleep.value = false;
  }
  timer = setTimeout(next, TURN_MS);
}

/** Returns what calls it off. */
export function prepareLater(session: Session): () => void {
  waiting.add(session);
  clearTimeout(timer);
  timer = setTimeout(next, QUIET_MS);
  return () => waiting.delete(session);
}
