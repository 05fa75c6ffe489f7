// Finds the reader's step in a lesson that has just been drawn: the one that a link or an attribute
// names, or else the one that they were at.
import { signal } from "@preact/signals";
import type { Remote } from "./calls";
import { excerpt, type Place, type StepName } from "./place";
import type { Picture } from "./session";
import type { Core } from "./worker";

export class Bearings {
  /** What the last place that was sought names in vain, in sentences. */
  readonly missing = signal<string[]>([]);
  /** Where the reader left each lesson. */
  private readonly places = new Map<string, { key?: string; step: number; phases: string }>();
  /** They hold for the lesson that they were set in, which is known by its view and phases. */
  private bounds: { from?: StepName; to?: StepName; lesson: string } | undefined;

  remember(picture: Picture): void {
    const { stepKey: key, step, lesson } = picture;
    if (lesson) this.places.set(lessonName(picture), { key, step, phases: phaseNames(picture) });
  }

  async recall(core: Remote<Core>, picture: Picture): Promise<number> {
    const place = this.places.get(lessonName(picture));
    // An edit may have removed that very step, and left the lesson much as it was.
    const near = place?.phases === phaseNames(picture) ? place.step : 0;
    return (await find(core, picture, place?.key)) ?? near;
  }

  /** With its lesson cut down to the bounds. `arrival` is the place that it is the first picture of. */
  async bounded(core: Remote<Core>, picture: Picture, arrival?: Place): Promise<Picture> {
    const name = `${picture.request.view} ${phaseNames(picture)}`;
    if (arrival) {
      this.bounds = { from: arrival.from, to: arrival.to, lesson: name };
      this.report(picture.ignored.map(({ reason }) => reason));
    }
    const [{ lesson }, bounds] = [picture, this.bounds];
    if (!lesson || bounds?.lesson !== name) return picture;
    // After an edit or a click, it is no fault that a bound has gone.
    const look = arrival ? this.demand.bind(this) : find;
    const skipped = (await look(core, picture, bounds.from)) ?? 0;
    const last = (await look(core, picture, bounds.to)) ?? lesson.steps - 1;
    if (arrival && last < skipped) this.report([`Step “${bounds.to}” is before “${bounds.from}”.`]);
    return { ...picture, skipped, lesson: excerpt(lesson, skipped, Math.max(skipped, last)) };
  }

  /** Finds a step, and tells the reader if there is none. */
  async demand(core: Remote<Core>, picture: Picture, name?: StepName): Promise<number | undefined> {
    const step = await find(core, picture, name);
    const { lesson, skipped, panel } = picture;
    if (name !== undefined && step === undefined && !panel.quiz) {
      const reach = lesson ? `steps ${skipped + 1} to ${skipped + lesson.steps}` : "no steps";
      this.report([`There is no step “${name}”: this view has ${reach}.`]);
    }
    return step;
  }

  private report(missing: string[]): void {
    this.missing.value = [...new Set([...this.missing.value, ...missing])];
  }
}

/** The index of a step in the picture's lesson, if that has it. */
async function find(
  core: Remote<Core>,
  { lesson, skipped, reading }: Picture,
  name?: StepName,
): Promise<number | undefined> {
  if (name === "first") return 0;
  if (name === "last") return (lesson?.steps ?? 1) - 1;
  if (!lesson || name === undefined) return undefined;
  const isNumber = /^\d+$/.test(`${name}`);
  const found = isNumber ? Number(name) - 1 : await core.findStep(reading.slot, `${name}`);
  const step = (found ?? -1) - skipped;
  return 0 <= step && step < lesson.steps ? step : undefined;
}

function lessonName({ reading, request }: Picture): string {
  return `${reading.source.lineage} ${request.function} ${request.view}`;
}

function phaseNames({ lesson }: Picture): string {
  return `${lesson?.phases.map((phase) => phase.label)}`;
}
