// What lies over a large graph: a search, a switch for all its loops, and a map.
import { useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Camera } from "../components/camera";
import { folds, switchAllFolds, switchFolds } from "../components/folds";
import { Minimap } from "../components/Sketch";
import { MANY_BLOCKS } from "../components/Stage";
import type { Session } from "../core/session";
import type { Landmark, Rect } from "../generated/core";
import { type Option, Picker } from "./Picker";

/** With a gap under them. */
export const TOOLS_HEIGHT = 44;

interface Props {
  session: Session;
  camera: Camera;
}

/** Rings what was found for a moment. */
function Ring({ area, camera, onEnd }: { area: Rect; camera: Camera; onEnd(): void }): VNode {
  const { x, y, scale } = camera.sight.value;
  const px = (length: number): string => `${length * scale}px`;
  const style = {
    left: px(area.x - x),
    top: px(area.y - y),
    width: px(area.width),
    height: px(area.height),
  };
  return (
    <div class="found">
      <div style={style} onAnimationEnd={onEnd} />
    </div>
  );
}

export function GraphTools({ session, camera, onFound }: Props & { onFound(): void }): VNode {
  const graph = useComputed(() => session.picture.value?.graph).value;
  const isFolded = useComputed(() => folds(session).length > 0).value;
  // A question may hide the loops.
  const canFold = useMemo(() => graph?.svg.includes(" data-fold="), [graph]);
  const found = useSignal<Rect | undefined>(undefined);
  useLayoutEffect(() => {
    found.value = undefined;
  }, [graph]);
  const landmarks = (): Promise<Landmark[]> =>
    session.inquire((core, slot) => core.landmarks(slot));

  const goTo = async (landmark: Landmark, index: number): Promise<void> => {
    const { lesson, panel } = session.picture.value ?? {};
    // In a lesson or a question, a pick would change what is being told.
    const picks = !lesson && !panel?.quiz && landmark.pick !== undefined;
    if (picks) session.ask({ pick: landmark.pick });
    if (landmark.folds.length > 0) switchFolds(session, landmark.folds);
    onFound();
    const { area } =
      picks || landmark.folds.length > 0 ? ((await landmarks())[index] ?? landmark) : landmark;
    camera.approach(area);
    found.value = area;
  };
  const options = async (): Promise<Option[]> =>
    (await landmarks()).map((landmark, index) => ({
      ...landmark,
      selected: false,
      choose: () => void goTo(landmark, index),
    }));

  const isLarge = graph?.sketch && graph.blocks >= MANY_BLOCKS;
  return (
    <>
      {found.value && (
        <Ring
          key={found.value}
          area={found.value}
          camera={camera}
          onEnd={() => {
            found.value = undefined;
          }}
        />
      )}
      <Minimap session={session} camera={camera} />
      {(isLarge || isFolded) && (
        <div class="tools">
          <Picker label="Find" value="" look="code" options={options} />
          {canFold && (
            <button type="button" class="button" onClick={() => switchAllFolds(session, camera)}>
              {isFolded ? "Unfold loops" : "Fold loops"}
            </button>
          )}
        </div>
      )}
    </>
  );
}
