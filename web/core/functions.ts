// Keeps track of a function while its text changes.
import type { Outline, SourceRange } from "../generated/core";

/** The index in `now` of the function that was at `index` in `before`. */
export function follow(before: Outline, index: number, now: Outline): number | undefined {
  // With as many functions as before, it is the same one even if it is being renamed.
  if (now.functions.length === before.functions.length && now.functions[index]) return index;
  return namesake(before, index, now);
}

/** A dump has several functions of one name, so the second goes to the second. */
export function namesake(before: Outline, index: number, now: Outline): number | undefined {
  const name = before.functions[index]?.name;
  const namesakes = (outline: Outline): number[] =>
    outline.functions.flatMap((entry, at) => (entry.name === name ? [at] : []));
  return namesakes(now)[namesakes(before).indexOf(index)];
}

export function contains(range: SourceRange, offset: number): boolean {
  return range.from <= offset && offset <= range.to;
}

export function isFaultless(outline: Outline, index: number): boolean {
  const entry = outline.functions[index];
  if (!entry?.whole) return false;
  return !outline.problems.some((problem) => contains(entry.range, problem.range.from));
}
