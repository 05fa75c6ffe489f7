import type { VNode } from "preact";
import type { Session } from "../core/session";

const LISTED = 3;

interface Props {
  session: Session;
  editable: boolean;
  /** What else is wrong with the figure. */
  others: string[];
}

/** What is wrong with the source. */
export function Problems({ session, editable, others }: Props): VNode | null {
  const reading = session.latest.value;
  if (!reading) return null;
  const { source, outline } = reading;
  const { problems, functions, languages } = outline;
  const sentences = problems.slice(0, LISTED).map(({ range, message }) => {
    const line = source.text.slice(0, range.from).split("\n").length;
    return `Line ${line}: ${message}`;
  });
  if (problems.length > LISTED) sentences.push(`And ${problems.length - LISTED} more.`);
  if (problems.length + functions.length === 0) {
    const advice = editable ? "Type one." : "Put one in a `<pre>` inside the figure.";
    sentences.push(`There is no function to draw. ${advice}`);
  }
  const ids = languages.map(({ id }) => id);
  if (source.language && !ids.includes(source.language)) {
    sentences.push(`There is no language “${source.language}”, only ${ids.join(", ")}.`);
  }
  sentences.push(...others);
  if (sentences.length === 0) return null;
  return (
    <div class="notice fault problems" role={editable ? "status" : "alert"}>
      {sentences.map((sentence) => (
        <p>
          {sentence
            .split(/`(.*?)`/)
            .map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
        </p>
      ))}
    </div>
  );
}
