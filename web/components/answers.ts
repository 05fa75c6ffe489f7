// The student's answers, which are kept among the request's choices.
import { batch } from "@preact/signals";
import type { Session } from "../core/session";

const PICK = "answer:";

export function answerOf(session: Session, key: string): string {
  return session.request.value.choices[`answer:${key}`] ?? "";
}

export function setStage(session: Session, key: string, stage: string): void {
  session.type(`stage:${key}`, stage);
}

export function setAnswer(session: Session, key: string, answer: string): void {
  batch(() => {
    session.type(`answer:${key}`, answer);
    // A hint stays while it is followed, but a verdict was about another answer.
    if (session.request.value.choices[`stage:${key}`] !== "hint") setStage(session, key, "");
  });
}

/** Picks something in the figure. During a question, that puts it in the answer or takes it out. */
export function choosePick(session: Session, pick: string): void {
  const quiz = session.picture.value?.panel.quiz;
  if (!quiz || !pick.startsWith(PICK)) {
    session.ask({ pick });
    return;
  }
  const [word, answer] = [pick.slice(PICK.length), answerOf(session, quiz.key)];
  const words = quiz.takesMany ? answer.split(/[ ,;{}[\]]+/) : [answer.trim()];
  const others = words.filter((other) => quiz.takesMany && other && other !== word);
  setAnswer(session, quiz.key, (words.includes(word) ? others : [...others, word]).join(", "));
}
