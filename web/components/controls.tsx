// The controls that a panel can hold.
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { Session } from "../core/session";
import type { Choice, Field, Run, Segment } from "../generated/core";
import { Icon } from "./Icon";
import { plainText, Text } from "./Text";

interface SelectProps {
  label: string;
  names: string[];
  chosen: number;
  onChoose(index: number): void;
}

export function Select({ label, names, chosen, onChoose }: SelectProps): VNode {
  return (
    <span class="select">
      <select
        aria-label={label}
        value={chosen}
        onChange={(event) => onChoose(event.currentTarget.selectedIndex)}
      >
        {names.map((name, index) => (
          <option value={index}>{name}</option>
        ))}
      </select>
      <Icon name="down" />
    </span>
  );
}

/** In pixels, what a panel's head can spare. */
const ROOM = 220;

/** Reckoned from the characters, as a hidden page has no sizes to measure. */
function segmentWidth({ label }: Segment): number {
  const width = ({ text, font, tone }: Run): number =>
    text.length * (font === "code" ? 7.2 : 6.3) + (tone === "marked" ? 16 : 0);
  return label.reduce((sum, run) => sum + width(run), 19);
}

export function Chooser({ choice, session }: { choice: Choice; session: Session }): VNode {
  const { label, options } = choice;
  const names = options.map((option) => plainText(option.label));
  if (options.reduce((sum, option) => sum + segmentWidth(option), 0) > ROOM) {
    const chosen = options.findIndex((option) => option.selected);
    const choose = (index: number): void => options[index] && session.act(options[index].action);
    return <Select label={label} names={names} chosen={chosen} onChoose={choose} />;
  }
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(({ label, selected, action }) => (
        <button type="button" aria-pressed={selected} onClick={() => session.act(action)}>
          <Text prose={label} />
        </button>
      ))}
    </fieldset>
  );
}

export function Fields({ fields, session }: { fields: Field[]; session: Session }): VNode {
  const id = useId();
  // The core's value lags behind the typing, so it is shown only until the reader types.
  const { choices } = session.request.value;
  return (
    <div class="fields">
      {fields.map(({ control, label, value, numeric, placeholder, problem }, index) => (
        <label key={control} class={numeric ? "control numeric" : "control"}>
          {label}
          <input
            {...(numeric ? { type: "number", step: "any" } : { type: "text" })}
            value={choices[control] ?? value}
            placeholder={placeholder}
            spellcheck={false}
            aria-invalid={problem !== ""}
            aria-describedby={`${id}-${index}`}
            onInput={(event) => session.type(control, event.currentTarget.value)}
          />
        </label>
      ))}
      {fields.map(({ problem }, index) => (
        <p id={`${id}-${index}`} aria-live="polite">
          {problem}
        </p>
      ))}
    </div>
  );
}
