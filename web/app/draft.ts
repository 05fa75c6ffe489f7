// The text being edited: where it came from, and how it is replaced.
import { invertedEffects, isolateHistory } from "@codemirror/commands";
import {
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  type TransactionSpec,
} from "@codemirror/state";

export interface Origin {
  /** A file's name or an example's title. Empty for pasted text. */
  name: string;
  /** Whether the text holds work that is kept nowhere else. */
  edited: boolean;
  /** The language that the reader chose over the recognised one. */
  language?: string;
  /** Whether it came from a link. */
  linked?: boolean;
}

export interface Draft extends Origin {
  text: string;
}

/** A link's text is not the reader's draft until they edit it. */
export const isOnLoan = ({ linked, edited }: Origin): boolean => linked === true && !edited;

export const PASTED: Origin = { name: "", edited: true };

/** Marks a change that swaps the text for another, as opposed to editing it. */
export const setOrigin = StateEffect.define<Origin>();

export const origin = StateField.define<Origin>({
  create: () => PASTED,
  update(value, transaction) {
    const effect = transaction.effects.findLast((effect) => effect.is(setOrigin));
    if (effect) return effect.value;
    return transaction.docChanged && !value.edited ? { ...value, edited: true } : value;
  },
});

export function draftOf(state: EditorState): Draft {
  return { ...state.field(origin), text: state.doc.toString() };
}

/** One step of the undo history. */
export function replacement(state: EditorState, { text, ...from }: Draft): TransactionSpec {
  return {
    changes: { from: 0, to: state.doc.length, insert: text },
    selection: { anchor: 0 },
    effects: setOrigin.of(from),
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  };
}

export function tracking({ text: _, ...from }: Draft): Extension {
  return [
    origin.init(() => from),
    invertedEffects.of(({ effects, startState }) =>
      effects.some((effect) => effect.is(setOrigin))
        ? [setOrigin.of(startState.field(origin))]
        : [],
    ),
    EditorState.transactionExtender.of((transaction) => {
      const { selection, doc } = transaction.startState;
      const overAll = selection.main.from === 0 && selection.main.to === doc.length;
      if (!overAll || !transaction.isUserEvent("input")) return null;
      // Someone who chose a language and then types is typing in it.
      const { language } = transaction.isUserEvent("input.paste")
        ? PASTED
        : transaction.startState.field(origin);
      return { effects: setOrigin.of({ ...PASTED, language }) };
    }),
  ];
}

const MOST_MEGABYTES = 128;

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark, which FileReader goes by. */
export function readFile(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_MEGABYTES * 2 ** 20) {
      const advice = "Cut it down, with llvm-extract for LLVM IR.";
      return reject(new Error(`${file.name} is larger than ${MOST_MEGABYTES} MB. ${advice}`));
    }
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Is it a folder?`));
    reader.onload = () => {
      const text = reader.result as string;
      if (!text.includes("\0")) return resolve(text);
      const advice = "Save it as UTF-8, or if it is LLVM bitcode, run llvm-dis on it.";
      reject(new Error(`${file.name} does not look like text. ${advice}`));
    };
    reader.readAsText(file);
  });
}
