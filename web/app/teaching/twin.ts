// A second session on what the reader sees. It draws each picture whole, and stepping it leaves the
// reader's place alone.
import { effect } from "@preact/signals";
import { type Picture, Session } from "../../core/session";

/** The picture, once the session has done all that it was asked. */
export function settled(session: Session): Promise<Picture> {
  return new Promise((resolve, reject) => {
    const stop = effect(() => {
      const [{ kind }, picture] = [session.runner.status.value, session.picture.peek()];
      if (kind === "working" || kind === "slow") return;
      queueMicrotask(() => stop());
      if (kind === "idle" && picture) resolve(picture);
      else reject(new Error("The figure could not be drawn."));
    });
  });
}

export async function withTwin<T>(
  session: Session,
  use: (twin: Session) => Promise<T>,
): Promise<T> {
  const [twin, picture, place] = [new Session(), session.picture.peek(), session.place()];
  try {
    if (picture && place) {
      twin.source.value = picture.reading.source;
      twin.seek(place);
    }
    await settled(twin);
    return await use(twin);
  } finally {
    twin.asleep.value = true;
  }
}
