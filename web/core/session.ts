// The state of one figure: what the reader asks for, and what the core last answered. Jobs come from
// the difference between the two, so only the newest wish is ever worked on.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Remote } from "comlink";
import type { Action, Frame, Mentions, Outline, Page, Request, Target } from "../generated/core";
import { type Drawing, patched, toDrawing } from "./drawing";
import { follow, isFaultless, namesake } from "./functions";
import { type Job, Runner } from "./runner";
import type { Core, Slot } from "./worker";

export interface Source {
  text: string;
  /** Absent, the core recognises it. */
  language?: string;
  /** Edits keep it; another file or example has another. */
  lineage: number;
}

export interface Reading {
  source: Source;
  outline: Outline;
  slot: Slot;
}

/** A page, at a step of its lesson if it has one. */
export interface Picture extends Page, Partial<Pick<Frame, "sentence">> {
  reading: Reading;
  request: Request;
  drawing: Drawing;
  step: number;
  stepKey?: string;
}

export class Session {
  readonly source = signal<Source>({ text: "", lineage: 0 });
  readonly request = signal<Request>({
    function: 0,
    view: "",
    asWritten: false,
    choices: {},
    pick: undefined,
  });
  readonly step = signal(0);
  readonly target = signal<Target>();

  /** The newest text that the core has read. */
  readonly latest = signal<Reading>();
  /** The text that pictures are drawn from, which lags while an edit leaves the function faulty. */
  readonly basis = signal<Reading>();
  readonly stale = computed(() => this.basis.value !== this.latest.value);
  readonly picture = signal<Picture>();
  readonly mentions = signal<Mentions>();

  readonly runner = new Runner({ next: () => this.nextJob(), forget: () => this.forget() });
  /** What the worker holds. */
  private held: { sources: Source[]; picture?: Picture; target?: Target } = { sources: [] };
  /** Where the reader left each lesson. */
  private readonly places = new Map<string, { key?: string; step: number; phases: string }>();
  /** The controls whose values were typed, and so are about one function. */
  private readonly fields = new Set<string>();

  constructor() {
    effect(() => {
      for (const wish of [this.source, this.basis, this.request, this.step]) wish.value;
      untracked(() => this.runner.wake());
    });
    this.target.subscribe(() => this.runner.halted.value || this.runner.wake());
  }

  ask(change: Partial<Request>): void {
    this.request.value = { ...this.request.value, ...change };
  }

  act(action: Action): void {
    if ("pick" in action) {
      this.ask({ pick: action.pick });
    } else {
      const { control, value } = action.choose;
      this.ask({ choices: { ...this.request.value.choices, [control]: value } });
    }
  }

  type(control: string, value: string): void {
    this.fields.add(control);
    this.act({ choose: { control, value } });
  }

  /** The choices that hold for any function. */
  options(): Request["choices"] {
    const choices = Object.entries(this.request.value.choices);
    return Object.fromEntries(choices.filter(([control]) => !this.fields.has(control)));
  }

  /** Shows a function of the newest text, faulty or not. */
  showFunction(index: number): void {
    batch(() => {
      this.basis.value = this.latest.value;
      this.ask({ function: index, pick: undefined, choices: this.options() });
    });
  }

  /** Gives up the last good picture for what can be read of the newest text. */
  showLatest(): void {
    const [basis, latest] = [this.basis.value, this.latest.value];
    if (!basis || !latest) return;
    this.showFunction(follow(basis.outline, this.request.value.function, latest.outline) ?? 0);
  }

  goTo(step: number): void {
    const steps = this.picture.value?.lesson?.steps ?? 1;
    this.step.value = Math.max(0, Math.min(step, steps - 1));
  }

  private forget(): void {
    this.held = { sources: [] };
    this.mentions.value = undefined;
  }

  private nextJob(): Job | undefined {
    const [source, basis, request] = [this.source.value, this.basis.value, this.request.value];
    if (!basis || this.latest.value?.source !== source) {
      return this.reader(source, basis?.slot === 0 ? 1 : 0, (reading) => this.accept(reading));
    }
    if (this.held.sources[basis.slot] !== basis.source)
      return this.reader(basis.source, basis.slot);

    const entry = basis.outline.functions[request.function];
    if (!entry) {
      this.picture.value = undefined;
      return undefined;
    }
    const label = `drawing ${entry.name}`;
    const { picture, target } = this.held;
    if (picture?.reading !== basis || picture.request !== request) {
      const isObsolete = (): boolean =>
        this.source.value !== source || this.request.value !== request;
      return { label, isObsolete, run: (core) => this.show(core, basis, request) };
    }
    if (picture.lesson && picture.step !== this.step.value) {
      return { label, run: async (core) => this.publish(await this.stepped(core, picture)) };
    }
    if (target !== this.target.value) return { label, run: (core) => this.point(core, basis) };
    return undefined;
  }

  private reader(source: Source, slot: Slot, then?: (reading: Reading) => void): Job {
    const wanted = this.source.value;
    return {
      label: "reading the source",
      isObsolete: () => this.source.value !== wanted,
      run: async (core) => {
        const outline = await core.open(slot, source.text, source.language);
        this.held.sources[slot] = source;
        if (this.held.picture?.reading.slot === slot) this.held.picture = undefined;
        then?.({ source, outline, slot });
      },
    };
  }

  private accept(reading: Reading): void {
    const { outline, source } = reading;
    const [before, index] = [this.basis.value, this.request.value.function];
    batch(() => {
      this.latest.value = reading;
      if (before?.source.lineage !== source.lineage) {
        // The first text keeps the function that was asked for, and a later one its namesake.
        const kept = before ? namesake(before.outline, index, outline) : index;
        this.showFunction(kept !== undefined && outline.functions[kept] ? kept : 0);
        return;
      }
      const now = follow(before.outline, index, outline);
      const faulty = now === undefined ? outline.problems.length > 0 : !isFaultless(outline, now);
      if (faulty && isFaultless(before.outline, index)) return;
      this.basis.value = reading;
      this.ask({ function: now ?? 0 });
    });
  }

  private async show(core: Remote<Core>, reading: Reading, request: Request): Promise<void> {
    const page = await core.show(reading.slot, request);
    const picture = { ...page, reading, request, drawing: toDrawing(page.graph.svg), step: 0 };
    if (!page.lesson) return this.publish(picture);
    const place = this.places.get(lessonName(picture));
    const found =
      place?.key === undefined ? undefined : await core.findStep(reading.slot, place.key);
    // An edit may have removed that very step, and left the lesson much as it was.
    const near = place?.phases === phaseNames(picture) ? place.step : 0;
    this.step.value = found ?? near;
    this.publish(await this.stepped(core, picture));
  }

  private async stepped(core: Remote<Core>, picture: Picture): Promise<Picture> {
    // The step may have been chosen in a longer lesson, while this one was on its way.
    const step = Math.min(this.step.value, (picture.lesson?.steps ?? 1) - 1);
    this.step.value = step;
    const frame = await core.step(picture.reading.slot, step);
    if (!frame) throw new Error(`the lesson has no step ${step}`);
    const { patches, key: stepKey, ...shown } = frame;
    return { ...picture, ...shown, step, stepKey, drawing: patched(picture.drawing, patches) };
  }

  private publish(picture: Picture): void {
    const { stepKey: key, step } = picture;
    if (picture.lesson)
      this.places.set(lessonName(picture), { key, step, phases: phaseNames(picture) });
    // A name may mean something else in the new picture, so the target is looked up again.
    this.held = { sources: this.held.sources, picture };
    batch(() => {
      this.picture.value = picture;
      if (!this.target.value) this.mentions.value = undefined;
    });
  }

  private async point(core: Remote<Core>, reading: Reading): Promise<void> {
    const target = this.target.value;
    this.mentions.value = target && (await core.mentions(reading.slot, target));
    this.held.target = target;
  }
}

/** The same for every picture of one function, through edits and in every view. */
export function subjectName({ reading, request }: Picture): string {
  return `${reading.source.lineage} ${request.function}`;
}

function lessonName(picture: Picture): string {
  return `${subjectName(picture)} ${picture.request.view}`;
}

function phaseNames({ lesson }: Picture): string {
  return `${lesson?.phases.map((phase) => phase.label)}`;
}
