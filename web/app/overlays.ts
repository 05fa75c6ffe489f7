// What the editor shows of the core's answers.
import {
  type EditorState,
  type Extension,
  type Facet,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutterLineClass,
} from "@codemirror/view";
import { seriesClass } from "../components/Text";
import type { Mark, Mentions, SourceRange } from "../generated/core";

interface Overlay<T extends RangeValue> {
  extension: Extension;
  set(ranges: Range<T>[]): StateEffect<unknown>;
}

/** Ranges that move with the text until they are set again. */
function overlay<T extends RangeValue>(facet: Facet<RangeSet<T>, unknown>): Overlay<T> {
  const effect = StateEffect.define<RangeSet<T>>();
  const extension = StateField.define<RangeSet<T>>({
    create: () => RangeSet.empty,
    update: (value, { effects, changes }) =>
      effects.findLast((each) => each.is(effect))?.value ?? value.map(changes),
    provide: (field) => facet.from(field),
  });
  return { extension, set: (ranges) => effect.of(RangeSet.of(ranges, true)) };
}

class GutterClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

const decorations = EditorView.decorations as Facet<DecorationSet, unknown>;
const lines = overlay(decorations);
const numbers = overlay(gutterLineClass);
const names = overlay(decorations);
export const overlays: Extension = [lines.extension, numbers.extension, names.extension];

export function showMarks({ doc }: EditorState, marks: Mark[]): StateEffect<unknown>[] {
  const tints = new Map<number, string>();
  for (const { range, series, obstacle } of marks.filter(({ range }) => range.from < range.to)) {
    const last = doc.lineAt(range.to - 1).number;
    for (let line = doc.lineAt(range.from).number; line <= last; line++) {
      tints.set(doc.line(line).from, `marked ${obstacle ? "obstacle" : seriesClass(series)}`);
    }
  }
  return [
    lines.set([...tints].map(([from, look]) => Decoration.line({ class: look }).range(from))),
    numbers.set([...tints].map(([from, look]) => new GutterClass(look).range(from))),
  ];
}

export function showMentions(mentions: Mentions | undefined): StateEffect<unknown> {
  const marked = (look: string, ranges: SourceRange[] = []): Range<Decoration>[] =>
    ranges
      .filter(({ from, to }) => from < to)
      .map(({ from, to }) => Decoration.mark({ class: look }).range(from, to));
  const ranges = [...marked("definition", mentions?.definitions), ...marked("use", mentions?.uses)];
  return names.set(ranges);
}
