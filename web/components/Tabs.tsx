import type { VNode } from "preact";
import type { Named } from "../generated/core";
import { onKey } from "./events";

interface Props {
  views: Named[];
  current: string | undefined;
  onChoose(id: string, byPointer: boolean): void;
}

export function Tabs({ views, current, onChoose }: Props): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const tabs = (event.currentTarget as HTMLElement).querySelectorAll("button");
    const index = views.findIndex((view) => view.id === current);
    const go = (to: number) => (): void => {
      const tab = tabs[(to + tabs.length) % tabs.length];
      tab?.focus();
      tab?.click();
    };
    onKey(event, { ArrowLeft: go(index - 1), ArrowRight: go(index + 1), Home: go(0), End: go(-1) });
  };
  return (
    <div class="tabs" role="tablist" aria-label="View" onKeyDown={onKeyDown}>
      {views.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          data-title={title}
          aria-label={title}
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={(event) => onChoose(id, event.detail > 0)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
