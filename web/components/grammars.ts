// The tokens that are highlighted in a source.
export type Token = "comment" | "string" | "keyword" | "label" | "minor" | "plain";
/** Of the patterns that match at a place, the first wins. */
type Rule = [pattern: RegExp, token: Token];

interface Grammar {
  lineComment: string;
  rules: Rule[];
}

const words = (list: string): RegExp => new RegExp(`(?:${list.trim().split(/\s+/).join("|")})\\b`);
const STRING: Rule = [/"(?:[^"\\\n]|\\.)*"?/, "string"];
const BLOCK_COMMENT: Rule = [/\/\*[\s\S]*?(?:\*\/|$)/, "comment"];

const GRAMMARS: Record<string, Grammar> = {
  llvm: {
    lineComment: ";",
    rules: [
      [/[%@](?:[-\w.$]+|"[^"\n]*")/, "plain"],
      [/(?:[-\w.$]+|"[^"\n]*"):/, "label"],
      [/c?"[^"\n]*"?/, "string"],
      [/[!#][\w.]*|align \d+/, "minor"],
      [words(String.raw`i\d+ ptr void label half float double fp128 token metadata`), "minor"],
      [
        words(`define declare ret br switch indirectbr invoke callbr resume unreachable catchswitch
          catchret cleanupret catchpad cleanuppad landingpad f?add f?sub f?mul fneg [fsu]div [fsu]rem
          shl [la]shr and or xor alloca load store getelementptr fence cmpxchg atomicrmw [if]cmp phi
          select call freeze va_arg (?:fp)?trunc [sz]ext fpext fpto[su]i [su]itofp ptrtoint inttoptr
          bitcast addrspacecast (?:extract|insert)(?:value|element) shufflevector`),
        "keyword",
      ],
    ],
  },
  c: {
    lineComment: "//",
    rules: [
      BLOCK_COMMENT,
      STRING,
      [/'(?:[^'\\\n]|\\.)*'/, "string"],
      [/# *\w+/, "minor"],
      [
        words(String.raw`if else for while do switch case default break continue goto return sizeof void
          char short int long float double bool signed unsigned const static restrict struct enum
          typedef size_t u?int\d+_t`),
        "keyword",
      ],
    ],
  },
  bril: {
    lineComment: "#",
    rules: [
      STRING,
      [/\.[\w.]+:/, "label"],
      [/[.@][\w.]+/, "plain"],
      [words("int bool float char ptr"), "minor"],
      [
        words(`const id f?add f?sub f?mul f?div [cf]?(?:eq|lt|gt|le|ge) not and or jmp br call ret print
          nop alloc free store load ptradd phi set get undef char2int int2char`),
        "keyword",
      ],
    ],
  },
  tac: {
    lineComment: "//",
    rules: [
      BLOCK_COMMENT,
      [/#.*/, "comment"],
      [/\w+:(?!=)/, "label"],
      [
        words("if ifFalse then else goto return phi while for to downto do repeat until end"),
        "keyword",
      ],
    ],
  },
};

export interface Lexer {
  lineComment: string;
  tokens(text: string): Iterable<{ from: number; to: number; token: Token }>;
}

export function lexer(language: string): Lexer | undefined {
  const grammar = GRAMMARS[language];
  if (!grammar) return undefined;
  const { lineComment } = grammar;
  const rules: Rule[] = [
    [new RegExp(`${lineComment}.*`), "comment"],
    ...grammar.rules,
    [/\w+/, "plain"],
  ];
  const pattern = new RegExp(rules.map(([{ source }]) => `(${source})`).join("|"), "g");
  return {
    lineComment,
    *tokens(text) {
      for (const match of text.matchAll(pattern)) {
        const [, token] = rules[match.indexOf(match[0], 1) - 1] as Rule;
        if (token !== "plain")
          yield { from: match.index, to: match.index + match[0].length, token };
      }
    },
  };
}
