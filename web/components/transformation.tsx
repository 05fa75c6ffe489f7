// The parts of a panel with which a matrix is made and judged.
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { Session } from "../core/session";
import type { Choice, Product, Prose, Segment } from "../generated/core";
import { Icon } from "./Icon";
import { plainText, Text } from "./Text";

const BLANK = "?";

export function Commands({ choices, session }: { choices: Choice[]; session: Session }): VNode {
  const run = (segment: Segment | undefined): void => {
    const action = segment?.action;
    if (action && "choose" in action) session.type(action.choose.control, action.choose.value);
    else if (action) session.act(action);
  };
  const command = ({ label, options }: Choice): VNode => {
    const look = options.some((option) => option.selected) ? "button primary" : "button";
    if (options.length === 1) {
      return (
        <button type="button" class={look} onClick={() => run(options[0])}>
          {label}
        </button>
      );
    }
    const choose = ({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void => {
      run(options[menu.selectedIndex - 1]);
      menu.selectedIndex = 0;
    };
    return (
      <span class={look}>
        <span aria-hidden="true">{label}</span>
        <Icon name="down" />
        <select aria-label={label} onChange={choose}>
          <option hidden>{label}</option>
          {options.map((option) => (
            <option>{plainText(option.label)}</option>
          ))}
        </select>
      </span>
    );
  };
  return <div class="commands">{choices.map(command)}</div>;
}

function entries(matrix: string): string[][] {
  return matrix.split("; ").map((row) => row.split(" "));
}

function shape(rows: string[][]): string {
  return `${rows.map((row) => row.length)}`;
}

export function MatrixProduct({ product, session }: { product: Product; session: Session }): VNode {
  const { matrix, vectors, isBroken } = product;
  const id = useId();
  // The core's value lags behind the typing.
  const [known, typed] = [matrix.value, session.request.value.choices[matrix.control] ?? ""];
  const rows = entries(shape(entries(typed)) === shape(entries(known)) && typed ? typed : known);
  const edit = (row: string[], column: number, value: string): void => {
    row[column] = value || BLANK;
    session.type(matrix.control, rows.map((row) => row.join(" ")).join("; "));
  };
  const cell = (row: string[], level: number, column: number): VNode => (
    <input
      type="number"
      aria-label={`Row ${level + 1}, column ${column + 1}`}
      aria-invalid={matrix.problem !== ""}
      aria-describedby={id}
      value={row[column] === BLANK ? "" : row[column]}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => edit(row, column, event.currentTarget.value)}
    />
  );
  return (
    <div class="product" style={{ "--depth": rows.length }}>
      <figure>
        <fieldset class="brackets" aria-label={matrix.label}>
          {rows.flatMap((row, level) => row.map((_, column) => cell(row, level, column)))}
        </fieldset>
        <figcaption>{matrix.label}</figcaption>
      </figure>
      {vectors.flatMap(([caption, vector], index) => [
        <span>{index ? "=" : "×"}</span>,
        <figure class={index && isBroken ? "fails" : undefined}>
          <div class="brackets">
            {vector.map((entry) => (
              <span>{entry}</span>
            ))}
          </div>
          <figcaption>{caption}</figcaption>
        </figure>,
      ])}
      <p id={id} aria-live="polite">
        {matrix.problem}
      </p>
    </div>
  );
}

interface BannerProps {
  holds: boolean;
  title: string;
  text: Prose;
}

export function Banner({ holds, title, text }: BannerProps): VNode {
  return (
    <div class={holds ? "banner holds" : "banner fails"} role="status">
      <b>
        <Icon name={holds ? "tick" : "cross"} />
        {title}
      </b>
      <p>
        <Text prose={text} />
      </p>
    </div>
  );
}
