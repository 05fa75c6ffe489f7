// The app for a lecture hall: large, full screen, and driven by a clicker.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { setStage } from "../../components/answers";
import { onKey } from "../../components/events";
import { Icon } from "../../components/Icon";
import { ModeSwitch } from "../../components/Quiz";
import type { Session } from "../../core/session";
import { screen } from "./screen";

/** The app is enlarged until it has just this much room. */
const ROOM = { width: 870, height: 640 };

function leave(): void {
  screen.value = "app";
}

export function PresentButton(): VNode {
  const present = (): void => {
    screen.value = "presentation";
    // Where that is refused, as on a phone or in a frame, it fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
  };
  return (
    <button type="button" class="button quiet" id="present" title="Present" onClick={present}>
      <Icon name="present" />
      Present
    </button>
  );
}

/** A question is followed by its answer, and that by the next question. */
function advance(session: Session, by: 1 | -1): void {
  const quiz = session.picture.value?.panel.quiz;
  if (!quiz) {
    session.goTo(session.step.value + by);
    return;
  }
  const isSolved = quiz.reply?.kind === "solution" || quiz.reply?.kind === "right";
  const neighbour = by > 0 ? quiz.next : quiz.previous;
  if (isSolved !== by > 0) setStage(session, quiz.key, isSolved ? "" : "solution");
  else if (neighbour !== undefined) session.type("question", neighbour);
}

/** Returns what undoes it. */
function takeWindow(onKeyDown: (event: KeyboardEvent) => void): () => void {
  const [controller, { style }] = [new AbortController(), document.documentElement];
  const { signal } = controller;
  const enlarge = (): void => {
    const zoom = Math.min(innerWidth / ROOM.width, innerHeight / ROOM.height);
    style.setProperty("--enlargement", `${Math.max(1, zoom)}`);
  };
  enlarge();
  addEventListener("resize", enlarge, { signal });
  // Capturing, as these keys mean something else to the graph and the lesson.
  addEventListener("keydown", onKeyDown, { signal, capture: true });
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), { signal });
  document.querySelector<HTMLElement>(".viewport")?.focus();
  return () => {
    controller.abort();
    if (document.fullscreenElement) void document.exitFullscreen();
    queueMicrotask(() => document.getElementById("present")?.focus());
  };
}

export function Presentation({ session }: { session: Session }): VNode {
  const shown = { source: useSignal(false), panel: useSignal(true) };
  const isBlank = useSignal(false);
  const toggle = (flag: { value: boolean }) => (): void => {
    flag.value = !flag.value;
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const target = event.target as Element;
    const move = (by: 1 | -1) => (): void => {
      if (isBlank.value) isBlank.value = false;
      else advance(session, by);
    };
    const [next, back] = [move(1), move(-1)];
    // Many clickers have a button that sends F5, which would load the page again.
    onKey(event, { PageDown: next, PageUp: back, F5: () => {} });
    if (target.closest("input, select, [contenteditable]")) return;
    onKey(event, { b: toggle(isBlank), ".": toggle(isBlank), Escape: leave });
    onKey(event, { s: toggle(shown.source), d: toggle(shown.panel) });
    if (event.shiftKey || target.closest("[role=tab], [role=separator]")) return;
    onKey(event, { ArrowRight: next, ArrowDown: next, ArrowLeft: back, ArrowUp: back });
    onKey(event, { Backspace: back, " ": target.closest("button, summary") ? undefined : next });
  };
  useLayoutEffect(() => takeWindow(onKeyDown), []);

  const looks = Object.entries(shown).map(([name, flag]) => (flag.value ? "" : `no-${name}`));
  const option = (label: string, flag: { value: boolean }): VNode => (
    <button type="button" aria-pressed={flag.value} onClick={toggle(flag)}>
      {label}
    </button>
  );
  const { outline } = session.basis.value ?? {};
  return (
    <header class={`top lectern ${looks.join(" ")}`}>
      <h1>{outline?.functions[session.request.value.function]?.name ?? "Phiscope"}</h1>
      <ModeSwitch session={session} />
      <fieldset class="segments" aria-label="Shown">
        {option("Source", shown.source)}
        {option("Panel", shown.panel)}
      </fieldset>
      <button type="button" class="button quiet" onClick={leave}>
        <Icon name="cross" />
        Leave
      </button>
      {isBlank.value && (
        <button type="button" class="blank" aria-label="Show the slide" onClick={toggle(isBlank)} />
      )}
    </header>
  );
}
