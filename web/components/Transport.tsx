// Steps through a lesson.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Session } from "../core/session";
import type { Lesson, Prose } from "../generated/core";
import { Select } from "./controls";
import { onKey, pickClicked } from "./events";
import { IconButton } from "./Icon";
import { Scrubber } from "./Scrubber";
import { Text } from "./Text";

const SPEEDS = [0.5, 1, 2, 4, 16];
/** Time to read a sentence. */
const STEP_MS = 2000;

interface Props {
  session: Session;
  lesson: Lesson;
  /** The one that is shown, which may be behind the one asked for. */
  step: number;
  sentence: Prose;
  /** Keys pressed anywhere in here step the lesson. */
  keyScope?: HTMLElement;
  /** In place of a landmark. */
  role?: "group";
}

export function Transport({ session, lesson, step, sentence, keyScope, role }: Props): VNode {
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);

  const last = lesson.steps - 1;

  useEffect(() => {
    if (step >= last || session.runner.halted.value) setPlaying(false);
    else if (playing) {
      const timer = setTimeout(() => session.goTo(step + 1), STEP_MS / speed);
      return () => clearTimeout(timer);
    }
  }, [playing, speed, step, last]);

  const go = (to: number): void => {
    setPlaying(false);
    session.goTo(to);
  };
  const by = (steps: number) => (): void => go(session.step.value + steps);
  const play = (): void => {
    if (!playing) session.goTo(session.step.value >= last ? 0 : session.step.value + 1);
    setPlaying(!playing);
  };

  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const target = event.target as Element;
      if (target.closest("input, select, [contenteditable]")) return;
      onKey(event, {
        ArrowLeft: by(-1),
        ArrowRight: by(1),
        Home: () => go(0),
        End: () => go(last),
        PageUp: () => go(lesson.phases.findLast((phase) => phase.step < step)?.step ?? 0),
        PageDown: () => go(lesson.phases.find((phase) => phase.step > step)?.step ?? last),
        " ": target.closest("button, summary") ? undefined : play,
      });
    };
    keyScope?.addEventListener("keydown", listener);
    return () => keyScope?.removeEventListener("keydown", listener);
  });

  // These are drawn again only when they change, which few steps do.
  const buttons = useMemo(
    () => (
      <div class="buttons">
        <IconButton icon="first" label="First step" idle={step === 0} onClick={() => go(0)} />
        <IconButton icon="previous" label="Previous step" idle={step === 0} onClick={by(-1)} />
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          class="primary"
          onClick={play}
        />
        <IconButton icon="next" label="Next step" idle={step === last} onClick={by(1)} />
        <IconButton icon="last" label="Last step" idle={step === last} onClick={() => go(last)} />
      </div>
    ),
    [playing, step === 0, step === last, last],
  );
  const speeds = useMemo(
    () => (
      <Select
        label="Speed"
        names={SPEEDS.map((option) => `Speed ${option}×`)}
        chosen={SPEEDS.indexOf(speed)}
        onChoose={(index) => setSpeed(SPEEDS[index] ?? 1)}
      />
    ),
    [speed],
  );

  return (
    <section class="transport" role={role} aria-label="Lesson">
      {buttons}
      <div class="counter">
        <span>
          <b>Step {step + 1}</b> of {lesson.steps}
        </span>
        {speeds}
      </div>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: a key pressed on a link inside makes a click */}
      <p
        class="sentence"
        aria-live="polite"
        aria-atomic="true"
        onClick={(event) => pickClicked(session, event)}
      >
        <span>
          <Text prose={sentence} />
        </span>
      </p>
      <Scrubber lesson={lesson} step={step} onStep={go} />
    </section>
  );
}
