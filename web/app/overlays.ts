// What the editor shows of the core's answers.
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { seriesClass } from "../components/Text";
import type { Mark, Mentions, SourceRange } from "../generated/core";

interface Overlay {
  extension: Extension;
  set(decorations: DecorationSet): StateEffect<DecorationSet>;
}

/** Decorations that move with the text until they are set again. */
function overlay(): Overlay {
  const effect = StateEffect.define<DecorationSet>();
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (value, { effects, changes }) =>
      effects.findLast((each) => each.is(effect))?.value ?? value.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return { extension, set: (decorations) => effect.of(decorations) };
}

const lines = overlay();
const names = overlay();
export const overlays: Extension = [lines.extension, names.extension];

export function showMarks({ doc }: EditorState, marks: Mark[]): StateEffect<DecorationSet> {
  const tints = new Map<number, string>();
  for (const { range, series } of marks.filter(({ range }) => range.from < range.to)) {
    const last = doc.lineAt(range.to - 1).number;
    for (let line = doc.lineAt(range.from).number; line <= last; line++) {
      tints.set(doc.line(line).from, `marked ${seriesClass(series)}`);
    }
  }
  const ranges = [...tints].map(([from, look]) => Decoration.line({ class: look }).range(from));
  return lines.set(Decoration.set(ranges, true));
}

export function showMentions(mentions: Mentions | undefined): StateEffect<DecorationSet> {
  const marked = (look: string, ranges: SourceRange[] = []) =>
    ranges
      .filter(({ from, to }) => from < to)
      .map(({ from, to }) => Decoration.mark({ class: look }).range(from, to));
  const ranges = [...marked("definition", mentions?.definitions), ...marked("use", mentions?.uses)];
  return names.set(Decoration.set(ranges, true));
}
