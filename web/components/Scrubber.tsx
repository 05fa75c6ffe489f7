import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Lesson, Milestone } from "../generated/core";
import { onKey } from "./events";
import { memo } from "./memo";

const GAP = 5;
const CHARACTER = 6.9;

/** A phase's stretch of the track. */
interface Stretch extends Milestone {
  steps: number;
  left: number;
  width: number;
}

const labelWidth = (label: string): number => label.length * CHARACTER + 14;

/** Each phase gets room for its name, where there is room, and the rest is shared by length. */
function layOut({ phases, steps }: Lesson, width: number): Stretch[] {
  const named = phases.reduce((sum, phase) => sum + labelWidth(phase.label), 0);
  const squeeze = Math.min(1, (width * 0.9) / named);
  let left = 0;
  return phases.map((phase, index) => {
    const length = (phases[index + 1]?.step ?? steps) - phase.step;
    const share =
      labelWidth(phase.label) * squeeze + ((width + GAP - named * squeeze) * length) / steps;
    left += share;
    return { ...phase, steps: length, left: left - share, width: Math.max(0, share - GAP) };
  });
}

function position(stretches: Stretch[], step: number): number {
  const at = stretches.findLast((stretch) => stretch.step <= step);
  return at ? at.left + (at.width * (step - at.step + 0.5)) / at.steps : 0;
}

function stepAt(stretches: Stretch[], x: number): number {
  const at = stretches.findLast((stretch) => stretch.left <= x);
  return at
    ? at.step + Math.min(at.steps - 1, Math.floor(((x - at.left) / at.width) * at.steps))
    : 0;
}

/** The ticks whose labels clear each other and those of the phases. */
function spaced(ticks: Milestone[], stretches: Stretch[]): Milestone[] {
  let taken = 0;
  return ticks.filter(({ step, label }) => {
    const phase = stretches.findLast((stretch) => stretch.step <= step);
    const [x, half] = [position(stretches, step), labelWidth(label) / 2];
    if (!phase || x - half < Math.max(taken, phase.left + labelWidth(phase.label) - 7))
      return false;
    if (x + half > phase.left + phase.width + 7) return false;
    taken = x + half;
    return true;
  });
}

/** `done` is how far the step is into it, if it is the current one. */
const Phase = memo(({ label, left, width, done }: Stretch & { done: number | boolean }) => (
  <div
    class={typeof done === "number" ? "phase current" : done ? "phase past" : "phase"}
    style={{ left: `${left}px`, width: `${width}px`, "--done": `${Number(done)}px` }}
  >
    {label}
  </div>
));

const Ticks = memo((props: { ticks: Milestone[]; stretches: Stretch[]; current: number }) =>
  props.ticks.map(({ step, label }, index) => (
    <div
      class={index === props.current ? "tick current" : "tick"}
      style={{ left: `${position(props.stretches, step)}px` }}
    >
      {label}
    </div>
  )),
);

interface Props {
  lesson: Lesson;
  step: number;
  onStep(step: number): void;
}

export function Scrubber({ lesson, step, onStep }: Props): VNode {
  const track = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    observer.observe(track.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  const stretches = useMemo(() => layOut(lesson, width), [lesson, width]);
  const ticks = useMemo(() => spaced(lesson.ticks, stretches), [stretches]);

  const x = position(stretches, step);
  const phase = stretches.findLast((stretch) => stretch.step <= step);
  const tick = lesson.ticks.findLast(
    (tick) => tick.step <= step && tick.step >= (phase?.step ?? 0),
  );
  const drag = (event: PointerEvent): void => {
    const element = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") element.setPointerCapture(event.pointerId);
    else if (!element.hasPointerCapture(event.pointerId)) return;
    // A slide may be scaled.
    const box = element.getBoundingClientRect();
    onStep(stepAt(stretches, ((event.clientX - box.left) * width) / box.width));
  };
  return (
    <div
      ref={track}
      class="scrubber"
      role="slider"
      tabIndex={0}
      aria-label="Step"
      aria-valuemin={1}
      aria-valuemax={lesson.steps}
      aria-valuenow={step + 1}
      aria-valuetext={`Step ${step + 1} of ${lesson.steps}, ${phase?.label}`}
      onPointerDown={drag}
      onPointerMove={drag}
      onKeyDown={(event) =>
        onKey(event, { ArrowUp: () => onStep(step + 1), ArrowDown: () => onStep(step - 1) })
      }
    >
      {stretches.map((stretch) => (
        <Phase {...stretch} done={stretch === phase ? x - stretch.left : stretch.step < step} />
      ))}
      <Ticks ticks={ticks} stretches={stretches} current={ticks.indexOf(tick as Milestone)} />
      <div class="thumb" style={{ translate: `calc(${x}px - 50%)` }} />
    </div>
  );
}
