// Keeps the reader's work. Each save goes under a new key, and removes only the text that it was
// edited from, so that neither an example nor another tab can overwrite anything.
import { type Signal, signal } from "@preact/signals";
import { createStore, delMany, entries, promisifyRequest } from "idb-keyval";
import { type Draft, isOnLoan } from "./draft";
import { attempt } from "./storage";

const MOST_EARLIER = 10;
const store = createStore("phiscope-drafts.v1", "drafts");

/** The key is a time, so the newest sorts last. */
type Saved = [key: number, draft: Draft];

const holdsWork = ([, draft]: Saved): boolean => draft.edited && draft.text.trim() !== "";

export class Drafts {
  /** The text in the editor. */
  readonly current: Signal<Draft>;
  private key: number;

  /** `displaced` is newest first. */
  private constructor(
    [key, draft]: Saved,
    private displaced: Saved[],
  ) {
    this.key = key;
    this.current = signal(draft);
  }

  static async load(initial: Draft): Promise<Drafts> {
    const all = (await attempt(() => entries<number, Draft>(store))) ?? [];
    const newest = all.pop() ?? [0, initial];
    const kept = all.filter(holdsWork).slice(-MOST_EARLIER);
    const dropped = all.filter((saved) => !kept.includes(saved)).map(([key]) => key);
    void attempt(() => delMany(dropped, store));
    return new Drafts(newest, kept.reverse());
  }

  /** Work that something else has taken the place of, newest first. */
  earlier(): Draft[] {
    return this.displaced.map(([, draft]) => draft);
  }

  /** The next save is of another text, and leaves the current one if it holds work. */
  setAside(): void {
    const saved: Saved = [this.key, this.current.value];
    if (!holdsWork(saved)) return;
    this.displaced.unshift(saved);
    this.key = 0;
  }

  save(draft: Draft): void {
    if (isOnLoan(draft)) {
      this.current.value = draft;
      return;
    }
    const resumed = this.displaced.filter(([, { text }]) => draft.edited && text === draft.text);
    this.displaced = this.displaced.filter((saved) => !resumed.includes(saved));
    const superseded = [this.key, ...resumed.map(([key]) => key)];
    const key = Math.max(Date.now(), this.key + 1, (this.displaced[0]?.[0] ?? 0) + 1);
    this.key = key;
    this.current.value = draft;
    const write = (drafts: IDBObjectStore): Promise<unknown> => {
      for (const old of superseded) drafts.delete(old);
      drafts.put(draft, key);
      // Left to commit itself, it would be lost if the page closed first.
      drafts.transaction.commit();
      return promisifyRequest(drafts.transaction);
    };
    void attempt(() => store("readwrite", write));
  }
}
