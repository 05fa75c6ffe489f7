// The tabs, and the graph under them.
import { useComputed } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Camera } from "../components/camera";
import { onKey } from "../components/events";
import { SessionNotice } from "../components/Notices";
import { Stage, ZoomControls } from "../components/Stage";
import { Tabs } from "../components/Tabs";
import type { Session } from "../core/session";
import { GraphTools, TOOLS_HEIGHT } from "./GraphTools";

export function Views({
  session,
  notices,
}: {
  session: Session;
  notices: ComponentChildren;
}): VNode {
  const camera = useMemo(() => new Camera({ headroom: TOOLS_HEIGHT }), []);
  const stage = useRef<HTMLDivElement>(null);
  const outline = session.basis.value?.outline;
  const name = useComputed(() => {
    const picture = session.picture.value;
    return picture?.reading.outline.functions[picture.request.function]?.name;
  }).value;
  const views = outline?.views ?? [];
  const view = views.find(({ id }) => id === session.request.value.view) ?? views[0];

  const focusGraph = (): void =>
    stage.current?.querySelector<HTMLElement>(".viewport")?.focus({ preventScroll: true });
  const find = (event: KeyboardEvent): void => {
    const button = stage.current?.querySelector<HTMLElement>(".tools .picker > button");
    if (button && !(event.target as Element).closest("input"))
      onKey(event, { "/": () => button.click() });
  };
  const choose = (id: string, byPointer: boolean): void => {
    session.ask({ view: id });
    // After a click the arrow keys should step the lesson, and not change the tab.
    if (byPointer) focusGraph();
  };
  const outdated = session.stale.value || session.runner.halted.value;
  return (
    <main class="views">
      <div class="head">
        <Tabs views={views} current={view?.id} onChoose={choose} />

        {name !== undefined && <ZoomControls camera={camera} />}
      </div>
      <div
        ref={stage}
        class={outdated ? "stage outdated" : "stage"}
        role="tabpanel"
        aria-label={view?.title}
        onKeyDown={find}
      >
        {name !== undefined && <Stage session={session} camera={camera} name={name} mayLag />}
        {name !== undefined && (
          <GraphTools session={session} camera={camera} onFound={focusGraph} />
        )}
        {outline?.functions.length === 0 && (
          <p class="empty">
            <b>There is no function to draw.</b>
            {outline.problems.length > 0
              ? "The errors under the source say why."
              : "Type or paste one, drop a file here, or choose an example."}
          </p>
        )}
        <div class="notices">
          <SessionNotice session={session} />
          {notices}
        </div>
      </div>
    </main>
  );
}
