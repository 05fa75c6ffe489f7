// A figure's source. To edit it, a transparent text area lies over the same lines.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { revealCurrent } from "../components/collections";
import { lexer } from "../components/grammars";
import { seriesClass } from "../components/Text";
import type { Session } from "../core/session";
import type { SourceRange } from "../generated/core";

/** A fixed source shows this many lines, around the current one. An editable one beyond it is plain. */
const MOST_LINES = 400;

interface Span extends SourceRange {
  look: string;
}

export function linesOf(text: string): SourceRange[] {
  let from = 0;
  return text.split("\n").map(({ length }) => {
    from += length + 1;
    return { from: from - length - 1, to: from - 1 };
  });
}

const touches = (line: SourceRange, { from, to }: SourceRange): boolean =>
  from < to && from <= line.to && line.from < to;

/** The line, cut wherever a span starts or ends. */
function pieces(text: string, line: SourceRange, spans: Span[]): ComponentChildren {
  const mine = spans.filter((span) => touches(line, span));
  const cuts = [line, ...mine].flatMap(({ from, to }) => [from, to]);
  const inside = [...new Set(cuts)].filter((at) => line.from <= at && at <= line.to);
  return inside
    .sort((a, b) => a - b)
    .map((at, index) => {
      const looks = mine.filter(({ from, to }) => from <= at && at < to).map(({ look }) => look);
      const piece = text.slice(at, inside[index + 1] ?? at);
      return piece && looks.length > 0 ? <span class={looks.join(" ")}>{piece}</span> : piece;
    });
}

export function Listing({ session, editable }: { session: Session; editable: boolean }): VNode {
  const source = session.source.value;
  const { text } = source;
  const [latest, picture] = [session.latest.value, session.picture.value];
  const isDrawn = picture?.reading.source === source;
  const marks = isDrawn ? picture.marks : [];
  const mentions = isDrawn ? session.mentions.value : undefined;
  const problems = latest?.source === source ? latest.outline.problems : [];

  const lines = useMemo(() => linesOf(text), [text]);
  const start = picture?.reading.outline.functions[picture.request.function]?.range.from ?? 0;
  const focus = marks.at(-1)?.range.from ?? start;
  const current = lines.findLastIndex((line) => line.from <= focus);
  const page = Math.max(0, Math.floor(current / (MOST_LINES / 2) - 0.5)) * (MOST_LINES / 2);
  const first = editable || lines.length <= MOST_LINES ? 0 : page;
  const isPlain = editable && lines.length > MOST_LINES;
  const shown = isPlain ? [] : lines.slice(first, first + MOST_LINES);

  const language = latest?.outline.language ?? "";
  const [from = 0, to = 0] = [shown[0]?.from, shown.at(-1)?.to];
  const tokens = useMemo(
    () =>
      Array.from(lexer(language)?.tokens(text.slice(from, to)) ?? [], (each) => ({
        from: from + each.from,
        to: from + each.to,
        look: `token-${each.token}`,
      })),
    [text, language, from, to],
  );
  const as = (look: string, ranges: SourceRange[] = []): Span[] =>
    ranges.map((range) => ({ ...range, look }));
  const faults = problems.slice(0, MOST_LINES).map(({ range }) => range);
  const spans = [
    ...tokens,
    ...as("definition", mentions?.definitions),
    ...as("use", mentions?.uses),
    ...as("faulty", faults),
  ];

  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The text never moves under someone who is typing in it.
    if (box.current && !box.current.querySelector("textarea:focus")) revealCurrent(box.current);
  }, [current]);
  return (
    <div ref={box} class="listing" tabIndex={editable ? undefined : 0}>
      <div
        class={isPlain ? "lines plain" : "lines"}
        style={{ "--digits": `${lines.length}`.length }}
      >
        <div aria-hidden={editable} style={{ counterReset: `line ${first}` }}>
          {shown.map((line, index) => {
            const mark = marks.findLast(({ range }) => touches(line, range));
            const tint = mark && `marked ${mark.obstacle ? "obstacle" : seriesClass(mark.series)}`;
            return (
              <div class={tint} aria-current={first + index === current && mark !== undefined}>
                <code>{pieces(text, line, spans)}</code>
              </div>
            );
          })}
        </div>
        {editable && (
          <textarea
            aria-label="Source"
            value={text}
            spellcheck={false}
            autocapitalize="off"
            onInput={({ currentTarget }) => {
              session.source.value = { ...source, text: currentTarget.value };
            }}
            onKeyDown={(event) => event.stopPropagation()}
          />
        )}
      </div>
    </div>
  );
}
