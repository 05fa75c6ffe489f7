import type { ComponentChildren } from "preact";
import type { Prose, Run } from "../generated/core";
import { memo } from "./memo";

const SERIES = 4;

/** The class that gives a recurrence its colour and its shape. */
export function seriesClass(series: number | undefined): string {
  return series === undefined ? "" : `series c${series % SERIES}`;
}

export function plainText(prose: Prose): string {
  const spell = (run: Run): string =>
    run.text + (run.subscript ?? "") + (run.superscript ? `^${run.superscript}` : "");
  return prose.map(spell).join("");
}

export function withPhi(text: string): ComponentChildren {
  if (!/[φπ]/.test(text)) return text;
  return text
    .split(/([φπ])/)
    .map((piece, index) => (index % 2 ? <i class="greek">{piece}</i> : piece));
}

function piece(run: Run): ComponentChildren {
  const { font, tone, series, subscript, superscript } = run;
  const look = `font-${font} tone-${tone} ${seriesClass(series)}`;
  const text = withPhi(run.text);
  const content =
    subscript || superscript
      ? [text, subscript && <sub>{subscript}</sub>, superscript && <sup>{superscript}</sup>]
      : text;
  const isBare = font === "text" && tone === "plain" && series === undefined;
  if (run.pick === undefined && isBare) return content;
  if (run.pick === undefined) return <span class={look}>{content}</span>;
  return (
    <button type="button" class={`link ${look}`} data-pick={run.pick}>
      {content}
    </button>
  );
}

/** Not a component, as a panel has hundreds and a step must be quick. */
export function styled(prose: Prose): ComponentChildren {
  return prose.map(piece);
}

export const Text = memo(({ prose }: { prose: Prose }) => styled(prose));
