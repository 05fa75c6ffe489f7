// The state of one figure: what the reader asks for, and what the core last answered. Jobs come from
// the difference between the two, so only the newest wish is ever worked on.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type {
  Action,
  Frame,
  Mentions,
  Outline,
  Page,
  Rect,
  Request,
  Target,
} from "../generated/core";
import { Bearings } from "./bearings";
import type { Remote } from "./calls";
import { type Drawing, holds, patched, toDrawing } from "./drawing";
import { follow, isFaultless, namesake } from "./functions";
import { functionName, locate, type Place, type StepName, typedControls } from "./place";
import { type Job, Runner } from "./runner";
import { thread } from "./thread";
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
export interface Picture extends Page, Partial<Pick<Frame, "sentence" | "fresh">> {
  reading: Reading;
  request: Request;
  drawing: Drawing;
  step: number;
  stepKey?: string;
  /** How many steps come before `lesson`, where that is an excerpt. */
  skipped: number;
}

interface Held {
  sources: Map<Slot, Source>;
  picture?: Picture;
  target?: Target;
}

/** The control that lists the folded loops. */
export const FOLD = "fold";

let slotsTaken = 0;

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
  /** Where a large graph must keep up with the lesson. Absent, all of it does. */
  readonly sight = signal<Rect>();
  private readonly lags = computed(() => !isFresh(this.picture.value, this.sight.value));

  /** The newest text that the core has read. */
  readonly latest = signal<Reading>();
  /** The text that pictures are drawn from, which lags while an edit leaves the function faulty. */
  readonly basis = signal<Reading>();
  readonly stale = computed(() => this.basis.value !== this.latest.value);
  readonly picture = signal<Picture>();
  readonly mentions = signal<Mentions>();
  private readonly bearings = new Bearings();
  readonly missing = this.bearings.missing;
  /** While it is set, the worker holds nothing for this session and is given no work. */
  readonly asleep = signal(false);

  readonly runner = new Runner({ next: () => this.nextJob(), forget: () => this.forget() });
  /** What the worker holds. */
  private held: Held = { sources: new Map() };
  /** Two texts are open at once: the newest, and the last that made a good picture. */
  private readonly slots: [Slot, Slot] = [slotsTaken++, slotsTaken++];
  /** A place to go to once the source is read, and then a step to go to once it is drawn. */
  private destination: Place | undefined;
  private soughtStep: StepName | undefined;
  /** The place that was last reached, and its request, until that is drawn. */
  private arrival: { place: Place; request: Request } | undefined;
  /** The controls whose values were typed, and so are about one function. */
  private readonly fields = new Set([FOLD, "follow"]);
  private readonly inquiries: ((core: Remote<Core>, slot: Slot) => Promise<void>)[] = [];

  constructor() {
    effect(() => {
      for (const wish of [this.source, this.basis, this.request, this.step, this.asleep])
        wish.value;
      untracked(() => this.runner.wake());
    });
    this.target.subscribe(() => this.runner.halted.value || this.runner.wake());
    this.lags.subscribe((lags) => lags && !this.runner.halted.value && this.runner.wake());
  }

  ask(change: Partial<Request>): void {
    this.request.value = { ...this.request.value, ...change };
  }

  /** Turns to a text that the core has written. A page with an editor puts it there instead. */
  open = ({ text }: { name: string; text: string }): void => {
    this.source.value = { text, lineage: this.source.value.lineage + 1 };
  };

  act(action: Action): void {
    if ("pick" in action) {
      this.ask({ pick: action.pick });
    } else if ("open" in action) {
      this.open(action.open);
      this.ask({ choices: {} });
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

  /** Goes to a place in the newest source. */
  seek(place: Place): void {
    // A step that is still to be found is not lost to a change of something else.
    this.destination = { ...place, step: place.step ?? this.destination?.step ?? this.soughtStep };
    this.runner.wake();
  }

  seekStep(step: StepName): void {
    if (this.destination) this.destination = { ...this.destination, step };
    else this.soughtStep = step;
    this.runner.wake();
  }

  /** Puts a question to the core, once all that was asked for is drawn. */
  inquire<T>(question: (core: Remote<Core>, slot: Slot) => Promise<T>): Promise<T> {
    return new Promise((resolve) => {
      this.inquiries.push(async (core, slot) => resolve(await question(core, slot)));
      this.runner.wake();
    });
  }

  /** What is shown, by name. */
  place(): Place | undefined {
    if (!this.picture.value) return undefined;
    const { reading, request, stepKey } = this.picture.value;
    const name = functionName(reading.outline, request.function);
    return { ...request, function: name, step: stepKey };
  }

  private forget(): void {
    this.held = { sources: new Map() };
    this.mentions.value = undefined;
  }

  private nextJob(): Job | undefined {
    if (this.asleep.value) return this.closer();
    const [source, basis, request] = [this.source.value, this.basis.value, this.request.value];
    if (!basis || this.latest.value?.source !== source) {
      const free = this.slots[basis?.slot === this.slots[0] ? 1 : 0];
      return this.reader(source, free, (reading) => this.accept(reading));
    }
    if (this.destination) {
      this.arrive(this.destination, this.latest.value);
      return this.nextJob();
    }
    if (this.held.sources.get(basis.slot) !== basis.source)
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
    const isBehind = picture.step !== this.step.value || this.lags.value;
    if (this.soughtStep !== undefined || (picture.lesson && isBehind)) {
      return { label, run: async (core) => this.publish(await this.stepped(core, picture)) };
    }
    const inquiry = this.inquiries.shift();
    if (inquiry) return { label, run: (core) => inquiry(core, basis.slot) };
    if (target !== this.target.value) return { label, run: (core) => this.point(core, basis) };
    return undefined;
  }

  private arrive(place: Place, reading: Reading): void {
    const [request, missing] = locate(place, reading.outline);
    this.destination = undefined;
    this.soughtStep = place.step;
    this.arrival = { place, request };
    batch(() => {
      this.basis.value = reading;
      this.request.value = request;
      this.missing.value = missing;
    });
  }

  private closer(): Job | undefined {
    if (this.held.sources.size === 0) return void thread.release(this.runner);
    this.forget();
    return {
      label: "closing the source",
      run: async (core) => void (await Promise.all(this.slots.map((slot) => core.close(slot)))),
    };
  }

  private reader(source: Source, slot: Slot, then?: (reading: Reading) => void): Job {
    const wanted = this.source.value;
    return {
      label: "reading the source",
      isObsolete: () => this.source.value !== wanted,
      run: async (core) => {
        const outline = await core.open(slot, source.text, source.language);
        this.held.sources.set(slot, source);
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
        this.missing.value = [];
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
    const drawing = toDrawing(page.graph.svg);
    const whole = { ...page, reading, request, drawing, step: 0, skipped: 0 };
    const arrival = this.arrival?.request === request ? this.arrival.place : undefined;
    this.arrival = undefined;
    for (const control of typedControls(page.panel)) this.fields.add(control);
    const picture = await this.bearings.bounded(core, whole, arrival);
    const shown = this.picture.value;
    // A new worker draws the same lesson again, and the step that is asked for still holds.
    if (picture.lesson && (shown?.reading !== reading || shown.request !== request)) {
      this.step.value = await this.bearings.recall(core, picture);
    }
    this.publish(await this.stepped(core, picture));
  }

  private async stepped(core: Remote<Core>, picture: Picture): Promise<Picture> {
    const sought = this.soughtStep;
    const found = await this.bearings.demand(core, picture, sought);
    if (this.soughtStep === sought) this.soughtStep = undefined;
    if (!picture.lesson) return picture;
    // The step may have been chosen in a longer lesson, while this one was on its way.
    const step = Math.min(found ?? this.step.value, picture.lesson.steps - 1);
    this.step.value = step;
    const frame = await core.step(picture.reading.slot, picture.skipped + step, this.sight.value);
    if (!frame) throw new Error(`the lesson has no step ${step}`);
    const { patches, key: stepKey, ...shown } = frame;
    return { ...picture, ...shown, step, stepKey, drawing: patched(picture.drawing, patches) };
  }

  private publish(picture: Picture): void {
    this.bearings.remember(picture);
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

function isFresh(picture: Picture | undefined, sight: Rect | undefined): boolean {
  if (!picture?.fresh) return true;
  return !!sight && picture.fresh.some((area) => holds(area, sight));
}
