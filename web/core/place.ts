// Where a reader is, in names that outlast edits and releases. Links and markup both store this.
import type { Field, Lesson, Milestone, Outline, Panel, Request } from "../generated/core";

/** A step's key, its number counted from 1, `first` or `last`. */
export type StepName = string | number;

export interface Place extends Omit<Request, "function"> {
  /** As `functionName` writes it. Absent, it is the first. */
  function?: string;
  step?: StepName;
  /** The part of the lesson that the reader can reach. */
  from?: StepName;
  to?: StepName;
}

/** A dump has several functions of one name, and the second is `name#2`. */
function functionNames({ functions }: Outline): string[] {
  const seen = new Map<string, number>();
  return functions.map(({ name }) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count > 1 ? `${name}#${count}` : name;
  });
}

export function functionName(outline: Outline, index: number): string | undefined {
  return functionNames(outline)[index];
}

/** The request for a place, and a sentence for each thing that it names in vain. */
export function locate(place: Place, outline: Outline): [Request, string[]] {
  const { view, asWritten, choices, pick } = place;
  const missing: string[] = [];
  const find = (kind: string, name: string | undefined, names: string[]): number => {
    if (name && names.length > 0 && !names.includes(name)) {
      const some = names.slice(0, 10).join(", ") + (names.length > 10 ? "…" : ".");
      missing.push(`There is no ${kind} “${name}”, only ${some}`);
    }
    return Math.max(0, names.indexOf(name ?? ""));
  };
  const views = outline.views.map(({ id }) => id);
  const request = {
    function: find("function", place.function, functionNames(outline)),
    view: views[find("view", view, views)] ?? "",
  };
  return [{ ...request, asWritten, choices, pick }, missing];
}

/** The controls of a panel that take whatever is typed. */
export function fieldsOf({ sections }: Panel): Field[] {
  return sections
    .flatMap((section) => section.contents)
    .flatMap(({ kind, value }) =>
      kind === "fields" ? value : kind === "product" ? [value.matrix] : [],
    );
}

export function typedControls(panel: Panel): string[] {
  return fieldsOf(panel).map((field) => field.control);
}

/** The steps from `first` to `last`, as a lesson of their own. */
export function excerpt({ phases, ticks }: Lesson, first: number, last: number): Lesson {
  const within = (all: Milestone[], start: number): Milestone[] =>
    all
      .filter(({ step }) => start <= step && step <= last)
      .map(({ step, label }) => ({ step: Math.max(0, step - first), label }));
  const opening = phases.findLast(({ step }) => step <= first)?.step ?? 0;
  return { steps: last - first + 1, phases: within(phases, opening), ticks: within(ticks, first) };
}
