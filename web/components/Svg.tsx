import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { toDrawing } from "../core/drawing";
import { Painter } from "./painter";

interface Props {
  markup: string;
  class?: string;
  /** What scrolls must be within the keyboard's reach. */
  scrolls?: boolean;
  onPainted?(host: HTMLElement): void;
}

/** A small picture from the core. */
export function Svg({ markup, class: look, scrolls, onPainted }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const painter = useRef<Painter>(null);
  useLayoutEffect(() => {
    painter.current ??= new Painter(host.current as HTMLElement);
    painter.current.paint(toDrawing(markup));
    onPainted?.(host.current as HTMLElement);
  }, [markup]);
  return <div ref={host} class={look} tabIndex={scrolls ? 0 : undefined} />;
}
