// Keeps the reader's work: the text in the editor, and the last few that something displaced.
import { type Signal, signal } from "@preact/signals";
import { get, update } from "idb-keyval";
import type { Draft } from "./draft";
import { attempt } from "./storage";

const CURRENT = "draft.v1";
const EARLIER = "earlier-drafts.v1";
const MOST_EARLIER = 10;

/** The stamp tells a tab whether what it overwrites is its own. */
type Stamped = Draft & { stamp?: number };

export class Drafts {
  private stamp: number | undefined;

  private constructor(
    readonly current: Signal<Stamped>,
    /** Newest first. */
    readonly earlier: Signal<Draft[]>,
  ) {
    this.stamp = current.value.stamp;
  }

  static async load(initial: Draft): Promise<Drafts> {
    const current = await attempt(() => get<Stamped>(CURRENT));
    const earlier = await attempt(() => get<Draft[]>(EARLIER));
    return new Drafts(signal(current ?? initial), signal(earlier ?? []));
  }

  save(draft: Draft): void {
    this.current.value = draft;
    void attempt(() =>
      update<Stamped>(CURRENT, (stored) => {
        if (stored && stored.stamp !== this.stamp) this.keep(stored);
        this.stamp = Math.random();
        return { ...draft, stamp: this.stamp };
      }),
    );
  }

  /** Sets aside a text that is being replaced, if it holds work. */
  keep(draft: Draft): void {
    if (!draft.edited || draft.text.trim() === "") return;
    const before = (others: Draft[] = []): Draft[] => {
      const all = [draft, ...others.filter(({ text }) => text !== draft.text)];
      this.earlier.value = all.slice(0, MOST_EARLIER);
      return this.earlier.value;
    };
    before(this.earlier.value);
    void attempt(() => update(EARLIER, before));
  }
}
