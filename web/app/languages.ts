// Highlighting. A language is a list of token patterns, of which the first that matches wins.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const CLASSES = [
  "comment",
  "string",
  "keyword",
  "labelName",
  "typeName",
  "meta",
  "variableName",
] as const;
type Rule = [pattern: RegExp, token: (typeof CLASSES)[number] | null];

interface Grammar {
  lineComment: string;
  blockComments?: boolean;
  rules: Rule[];
}

const words = (list: string): RegExp => new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})\\b`);
const STRING: Rule = [/^"(?:[^"\\]|\\.)*"?/, "string"];
const WORD: Rule = [/^\w+/, null];

const GRAMMARS: Record<string, Grammar> = {
  llvm: {
    lineComment: ";",
    rules: [
      [/^[%@](?:[-\w.$]+|"[^"]*")/, "variableName"],
      [/^(?:[-\w.$]+|"[^"]*"):/, "labelName"],
      [/^c?"[^"]*"?/, "string"],
      [/^[!#][\w.]*|^align \d+/, "meta"],
      [words(String.raw`i\d+ ptr void label half float double fp128 token metadata`), "typeName"],
      [
        words(`define declare ret br switch indirectbr invoke callbr resume unreachable catchswitch
          catchret cleanupret catchpad cleanuppad landingpad f?add f?sub f?mul fneg [fsu]div [fsu]rem
          shl [la]shr and or xor alloca load store getelementptr fence cmpxchg atomicrmw [if]cmp phi
          select call freeze va_arg (?:fp)?trunc [sz]ext fpext fpto[su]i [su]itofp ptrtoint inttoptr
          bitcast addrspacecast (?:extract|insert)(?:value|element) shufflevector`),
        "keyword",
      ],
      WORD,
    ],
  },
  c: {
    lineComment: "//",
    blockComments: true,
    rules: [
      STRING,
      [/^'(?:[^'\\]|\\.)*'/, "string"],
      [/^#\s*\w+/, "meta"],
      [
        words(String.raw`if else for while do switch case default break continue goto return sizeof void
          char short int long float double bool signed unsigned const static restrict struct enum
          typedef size_t u?int\d+_t`),
        "keyword",
      ],
      WORD,
    ],
  },
  bril: {
    lineComment: "#",
    rules: [
      STRING,
      [/^\.[\w.]+:/, "labelName"],
      [/^[.@][\w.]+/, "variableName"],
      [words("int bool float char ptr"), "typeName"],
      [
        words(`const id f?add f?sub f?mul f?div [cf]?(?:eq|lt|gt|le|ge) not and or jmp br call ret print
          nop alloc free store load ptradd phi set get undef char2int int2char`),
        "keyword",
      ],
      [/^[\w.]+/, null],
    ],
  },
  tac: {
    lineComment: "//",
    blockComments: true,
    rules: [
      [/^#.*/, "comment"],
      [/^\w+:(?!=)/, "labelName"],
      [words("if ifFalse then else goto return phi"), "keyword"],
      WORD,
    ],
  },
};

const style = syntaxHighlighting(
  HighlightStyle.define(CLASSES.map((name) => ({ tag: tags[name], class: `token-${name}` }))),
);

export function highlighting(language: string): Extension {
  const grammar = GRAMMARS[language];
  if (!grammar) return [];
  const parser = StreamLanguage.define({
    languageData: { commentTokens: { line: grammar.lineComment } },
    startState: () => ({ inComment: false }),
    token(stream, state) {
      if (stream.eatSpace()) return null;
      if (state.inComment || (grammar.blockComments && stream.match("/*"))) {
        state.inComment = !stream.match(/^.*?\*\//);
        if (state.inComment) stream.skipToEnd();
        return "comment";
      }
      if (stream.match(grammar.lineComment)) {
        stream.skipToEnd();
        return "comment";
      }
      const rule = grammar.rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
  return [parser, style];
}
