// Predict mode: a question, the student's answer and the core's reply.
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { Session } from "../core/session";
import type { Quiz as Question, Reply, ReplyKind } from "../generated/core";
import { answerOf, setAnswer, setStage } from "./answers";
import { Icon, IconButton, type IconName } from "./Icon";
import { Text } from "./Text";

const REPLIES: Record<ReplyKind, { word: string; icon?: IconName }> = {
  right: { word: "Right.", icon: "tick" },
  wrong: { word: "Not yet.", icon: "cross" },
  close: { word: "Close." },
  unreadable: { word: "" },
  hint: { word: "Hint." },
  solution: { word: "Answer:" },
};

export function ModeSwitch({ session }: { session: Session }): VNode {
  const predicts = session.request.value.choices.mode === "predict";
  const option = (label: string, value: string): VNode => (
    <button
      type="button"
      aria-pressed={predicts === (value === "predict")}
      onClick={() => session.act({ choose: { control: "mode", value } })}
    >
      {label}
    </button>
  );
  return (
    <fieldset class="segments" aria-label="Mode">
      {option("Watch", "watch")}
      {option("Predict", "predict")}
    </fieldset>
  );
}

function Verdict({ kind, answer, text }: Reply): VNode {
  const { word, icon } = REPLIES[kind];
  return (
    <p class={`reply ${kind}`}>
      {icon && <Icon name={icon} />}
      <b>
        {word} <Text prose={answer} />
      </b>{" "}
      <span>
        <Text prose={text} />
      </span>
    </p>
  );
}

export function Quiz({ session, quiz }: { session: Session; quiz: Question }): VNode {
  const { key, reply, previous, next } = quiz;
  const id = useId();
  const turn = (to: string | undefined) => (): void => {
    if (to !== undefined) session.type("question", to);
  };
  const isDone = reply?.kind === "right" || reply?.kind === "solution";
  const goesOn = isDone && next !== undefined;
  // Not a form, as a host page may have put the figure inside its own, or in a sandbox.
  const submit = goesOn ? turn(next) : () => setStage(session, key, "check");
  const stageButton = (label: string, stage: string): VNode => (
    <button type="button" class="button" onClick={() => setStage(session, key, stage)}>
      {label}
    </button>
  );
  return (
    <section class="quiz">
      <h2 id={id} class="prompt" aria-live="polite" aria-atomic="true">
        <Text prose={quiz.prompt} />
      </h2>
      <p id={`${id}-help`}>
        <Text prose={quiz.help} />
      </p>
      <input
        type="text"
        aria-label="Your answer"
        aria-describedby={`${id} ${id}-help`}
        aria-invalid={reply?.kind === "unreadable"}
        placeholder={quiz.placeholder}
        value={answerOf(session, key)}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        onInput={(event) => setAnswer(session, key, event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.isComposing && submit()}
      />
      <div class="actions">
        <button type="button" class="button primary" onClick={submit}>
          {goesOn ? "Next question" : "Check answer"}
        </button>
        {stageButton("Hint", "hint")}
      </div>
      <div role="status">{reply && <Verdict {...reply} />}</div>
      <div class="turns">
        <span>
          Question {quiz.number} of {quiz.count}
        </span>
        {stageButton("Show answer", "solution")}
        <IconButton
          icon="previous"
          label="Previous question"
          idle={previous === undefined}
          onClick={turn(previous)}
        />
        <IconButton
          icon="next"
          label="Skip question"
          idle={next === undefined}
          onClick={turn(next)}
        />
      </div>
    </section>
  );
}
