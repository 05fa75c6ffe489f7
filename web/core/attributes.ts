// The vocabulary that markup and links share. It only ever grows: see docs/embedding.md.
import type { Place } from "./place";

export const ATTRIBUTES = [
  "language",
  "function",
  "view",
  "options",
  "as-written",
  "select",
  "step",
  "from",
  "to",
  "panels",
  "overlays",
  "predict",
  "editable",
  "label",
  "height",
  "theme",
  "app",
] as const;

export type Attribute = (typeof ATTRIBUTES)[number];
/** A flag is on when it is present, unless it is `false`. */
export type Attributes = Partial<Record<Attribute, string>>;

export const PANELS = ["tabs", "source", "graph", "details", "key", "sentence", "steps"];
export const OVERLAYS = ["loops", "trips", "arcs", "notes", "lines"];

export function usualPanels(view: string | undefined): string[] {
  return ["source", "graph", ...(view === "graph" ? [] : ["details"]), "steps"];
}

export function isOn(flag: string | undefined): boolean {
  return flag !== undefined && flag !== "false";
}

/** `name=value`, apart by spaces. In single quotes a name or value may hold anything, with `''` for `'`. */
const OPTION = /('(?:[^']|'')*'|[^\s=]+)(?:=('(?:[^']|'')*'|\S*))?/g;

const quote = (word: string): string =>
  /^[^\s=']+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`;
const unquote = (word = ""): string =>
  /^'.*'$/s.test(word) ? word.slice(1, -1).replaceAll("''", "'") : word;

export function toPlace(attributes: Attributes): Place {
  const { view = "", options = "", select, step, from, to, predict } = attributes;
  const pairs = Array.from(options.matchAll(OPTION), ([, name, value]) =>
    [name, value].map(unquote),
  );
  return {
    function: attributes.function,
    view,
    asWritten: isOn(attributes["as-written"]),
    choices: {
      ...(isOn(predict) && { mode: "predict", questions: predict === "true" ? "" : predict }),
      ...Object.fromEntries(pairs),
    },
    pick: select || undefined,
    step: step || undefined,
    from: from || undefined,
    to: to || undefined,
  };
}

/** Without those that would change nothing. */
export function toAttributes(place: Place): Attributes {
  const options = Object.entries(place.choices).map((pair) => pair.map(quote).join("="));
  const all = {
    function: place.function,
    view: place.view || undefined,
    options: options.join(" ") || undefined,
    "as-written": place.asWritten ? "" : undefined,
    select: place.pick,
    step: place.step?.toString(),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}
