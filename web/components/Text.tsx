import type { ComponentChildren, VNode } from "preact";
import type { Prose, Run } from "../generated/core";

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

/** Not a component, as a panel has hundreds and a step must be quick. */
function piece(run: Run): VNode {
  const look = `font-${run.font} tone-${run.tone} ${seriesClass(run.series)}`;
  const content = [
    withPhi(run.text),
    run.subscript && <sub>{run.subscript}</sub>,
    run.superscript && <sup>{run.superscript}</sup>,
  ];
  if (run.pick === undefined) return <span class={look}>{content}</span>;
  return (
    <button type="button" class={`link ${look}`} data-pick={run.pick}>
      {content}
    </button>
  );
}

export function Text({ prose }: { prose: Prose }): VNode {
  return <>{prose.map(piece)}</>;
}
