// The steps of a lesson, or the questions of Predict mode, on pages to print.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Select } from "../../components/controls";
import { Key } from "../../components/Key";
import { SidePanel } from "../../components/SidePanel";
import { plainText, Text } from "../../components/Text";
import { markupOf } from "../../core/drawing";
import type { Picture, Session } from "../../core/session";
import type { KeyEntry, Lesson } from "../../generated/core";
import { screen } from "./screen";
import { settled, withTwin } from "./twin";

/** A browser can print about so many characters of figures at once. */
const MAX_MARKUP = 6e6;
const MAX_SOURCE_LINES = 80;
const LAYOUTS = ["2 in a row", "3 in a row", "1 in a row, with the panel"];

/** Steps from `from` up to `to`. */
interface Stretch {
  label: string;
  from: number;
  to: number;
}

/** The whole lesson in as few volumes as can be printed, and then each phase that fits in one. */
function stretches({ steps, phases }: Lesson, most: number): Stretch[] {
  const volumes = Array.from({ length: Math.ceil(steps / most) }, (_, index) => {
    const [from, to] = [index * most, Math.min(steps, (index + 1) * most)];
    return { label: steps <= most ? "All steps" : `Steps ${from + 1} to ${to}`, from, to };
  });
  const parts = phases.map(({ label, step }, index) => ({
    label,
    from: step,
    to: phases[index + 1]?.step ?? steps,
  }));
  return [...volumes, ...parts.filter(({ from, to }) => to - from <= most && to - from < steps)];
}

async function* stepsOf(twin: Session, { from, to }: Stretch): AsyncGenerator<Picture> {
  for (let step = from; step < to; step++) {
    twin.goTo(step);
    yield await settled(twin);
  }
}

/** Unanswered, and from the first on. */
async function* questionsOf(twin: Session, most: number): AsyncGenerator<Picture> {
  const choices = Object.entries(twin.request.value.choices);
  const kept = choices.filter(([control]) => !/^(answer:|stage:|question$)/.test(control));
  twin.ask({ choices: Object.fromEntries(kept) });
  for (let count = 0; count < most; count++) {
    const picture = await settled(twin);
    yield picture;
    const next = picture.panel.quiz?.next;
    if (next === undefined) return;
    twin.type("question", next);
  }
}

function sheet(picture: Picture, key: KeyEntry[], session: Session | undefined): VNode {
  const { drawing, lesson, step, sentence, panel } = picture;
  const phase = lesson?.phases.findLast((phase) => phase.step <= step)?.label;
  return (
    <figure>
      <figcaption>
        {lesson && (
          <small>
            <b>Step {step + 1}</b> {phase}
          </small>
        )}
        {panel.quiz && (
          <small>
            <b>Question {panel.quiz.number}</b> of {panel.quiz.count}
          </small>
        )}
        <Text prose={panel.quiz?.prompt ?? sentence ?? []} />
        {panel.quiz && (
          <small class="answer">
            <Text prose={panel.quiz.help} />
          </small>
        )}
        {key.length > 0 && <Key entries={key} />}
      </figcaption>
      {/* The core escapes every name. */}
      <div class="still" dangerouslySetInnerHTML={{ __html: markupOf(drawing) }} />
      {session && !panel.quiz && (
        <div inert>
          <SidePanel session={session} panel={panel} />
        </div>
      )}
    </figure>
  );
}

function sourceOf({ reading, request }: Picture): VNode {
  const { from = 0, to = 0 } = reading.outline.functions[request.function]?.range ?? {};
  const { text } = reading.source;
  const before = text.slice(0, from).split("\n");
  const lines = `${before.at(-1)}${text.slice(from, to)}`.trimEnd().split("\n");
  const number = (line: string, index: number): string =>
    `${`${before.length + index}`.padStart(4)}  ${line}`;
  const rest = lines.length - MAX_SOURCE_LINES;
  const shown = lines.slice(0, MAX_SOURCE_LINES).map(number);
  return <pre>{[...shown, ...(rest > 0 ? [`      and ${rest} more lines`] : [])].join("\n")}</pre>;
}

/** A mark means one thing in one phase and another in the next, so each is explained as it comes. */
function news(picture: Picture, before: Picture | undefined): KeyEntry[] {
  const known = before?.legend.map((entry) => plainText(entry.meaning));
  return picture.legend.filter((entry) => known && !known.includes(plainText(entry.meaning)));
}

export function Handout({ session }: { session: Session }): VNode | null {
  const [opened] = useState(session.picture.peek());
  const [[part, setPart], [layout, setLayout]] = [
    useState(0),
    useState((opened?.lesson?.steps ?? 0) > 1 || opened?.panel.quiz ? 0 : 2),
  ];
  const [[pictures, setPictures], [status, setStatus]] = [useState<Picture[]>([]), useState("")];
  const page = useRef<HTMLElement>(null);
  const most = Math.max(1, Math.floor(MAX_MARKUP / (opened?.graph.svg.length ?? 1)));
  const parts = stretches(opened?.lesson ?? { steps: 1, phases: [], ticks: [] }, most);

  useLayoutEffect(() => {
    page.current?.focus();
    return () => queueMicrotask(() => document.getElementById("export")?.focus());
  }, []);
  useEffect(() => {
    let isWanted = true;
    const draw = async (twin: Session): Promise<void> => {
      const drawn: Picture[] = [];
      const all = opened?.panel.quiz
        ? questionsOf(twin, most)
        : stepsOf(twin, parts[part] as Stretch);
      for await (const picture of all) {
        if (!isWanted) return;
        drawn.push(picture);
      }
      setPictures(drawn);
      setStatus(`${drawn.length} ${drawn.length === 1 ? "figure" : "figures"}`);
    };
    setPictures([]);
    setStatus("Drawing…");
    withTwin(session, draw).catch((error: Error) => setStatus(error.message));
    return () => {
      isWanted = false;
    };
  }, [part]);
  if (!opened) return null;

  const close = (): void => {
    screen.value = "app";
  };
  const { reading, request, panel } = opened;
  const lessonName = panel.menu?.options.find((option) => option.selected)?.label;
  return (
    <main
      ref={page}
      class={`handout layout${layout}`}
      data-theme="light"
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <div class="controls">
        {parts.length > 1 && (
          <Select
            label="Steps"
            names={parts.map(({ label }) => label)}
            chosen={part}
            onChoose={setPart}
          />
        )}
        <Select label="Layout" names={LAYOUTS} chosen={layout} onChoose={setLayout} />
        <output>{status}</output>
        <button
          type="button"
          class="button primary"
          disabled={!pictures[0]}
          onClick={() => print()}
        >
          Print
        </button>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
      </div>
      <h1>
        {lessonName ? plainText(lessonName) : panel.title}:{" "}
        <code>{reading.outline.functions[request.function]?.name}</code>
      </h1>
      <div class="opening">
        {sourceOf(opened)}
        <Key entries={pictures[0]?.legend ?? []} />
      </div>
      <div class="sheets">
        {pictures.map((picture, index) =>
          sheet(picture, news(picture, pictures[index - 1]), layout === 2 ? session : undefined),
        )}
      </div>
    </main>
  );
}
