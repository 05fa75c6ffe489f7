// Highlighting. Only the text in sight is read, so it costs the same in a file of any size.
import { EditorState, type Extension, type Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";
import { lexer } from "../components/grammars";

/** Reading starts this many characters early, in case a comment is still open. */
const RUN_UP = 2000;

export function highlighting(language: string): Extension {
  const found = lexer(language);
  if (!found) return [];
  const { lineComment, tokens } = found;

  const decorate = ({ visibleRanges, state }: EditorView): DecorationSet => {
    const marks: Range<Decoration>[] = [];
    for (const { from, to } of visibleRanges) {
      const start = Math.max(0, from - RUN_UP);
      for (const each of tokens(state.sliceDoc(start, to))) {
        if (start + each.to <= from) continue;
        const mark = Decoration.mark({ class: `token-${each.token}` });
        marks.push(mark.range(Math.max(from, start + each.from), start + each.to));
      }
    }
    return Decoration.set(marks);
  };
  const plugin = ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.decorations = decorate(view);
      },
    }),
    { decorations: ({ decorations }) => decorations },
  );
  return [plugin, EditorState.languageData.of(() => [{ commentTokens: { line: lineComment } }])];
}
