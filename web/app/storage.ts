// What survives a reload. A name ends in its format's version, so no version misreads another's.
import { type Signal, signal } from "@preact/signals";
import { get, set } from "idb-keyval";

/** Whether the browser refused to keep something. */
export const storageFailed = signal(false);

export async function attempt<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch {
    storageFailed.value = true;
  }
}

export async function remembered<T>(key: string, initial: T): Promise<Signal<T>> {
  const value = signal((await attempt(() => get<T>(key))) ?? initial);
  let saved = JSON.stringify(value.value);
  value.subscribe((now) => {
    if (JSON.stringify(now) === saved) return;
    saved = JSON.stringify(now);
    void attempt(() => set(key, now));
  });
  return value;
}
