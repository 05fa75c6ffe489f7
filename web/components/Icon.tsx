import type { VNode } from "preact";
import { memo } from "./memo";

const PATHS = {
  first: "M4 3.5v9M12 3.5 7.5 8l4.5 4.5",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  play: "M5 3l8 5-8 5z",
  pause: "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z",
  next: "M6 3.5 10.5 8 6 12.5",
  last: "M12 3.5v9M4 3.5 8.5 8 4 12.5",
  down: "M4.5 6.5 8 10l3.5-3.5",
  tick: "M3 8.5l3.5 3.5L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  open: "M2 4v8.5h12V5.5H8L6.5 3.5H2z",
  notes: "M8 4v9M8 4C6.5 3 4 2.8 2 3v9c2-.2 4.5 0 6 1 1.5-1 4-1.2 6-1V3c-2-.2-4.5 0-6 1",
  share:
    "M6.5 9.5l3-3M7 4.5l1-1a3.18 3.18 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.18 3.18 0 0 1 3.5 8l1-1",
  embed: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  save: "M8 2v8M4.8 7 8 10.2 11.2 7M2.5 11v2.5h11V11",
  present: "M1.5 2.5h13v8h-13zM8 10.5v3M5 13.5h6",
  collapse: "M2 3h12v10H2zM5.5 3v10M11 6.2 9.2 8 11 9.8",
  expand: "M2 3h12v10H2zM5.5 3v10M9 6.2 10.8 8 9 9.8",
  light:
    "M8 5.2a2.8 2.8 0 1 0 .01 0zM8 1v1.4M8 13.6V15M1 8h1.4M13.6 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
  dark: "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z",
};

export type IconName = keyof typeof PATHS;

export const Icon = memo(({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
));

interface Props {
  icon: IconName;
  label: string;
  class?: string;
  /** It keeps the focus while it has nothing to do, so that the keyboard still works. */
  idle?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, class: look = "", idle, onClick }: Props): VNode {
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      title={label}
      aria-disabled={idle}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
