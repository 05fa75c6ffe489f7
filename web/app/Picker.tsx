// A button that drops a searchable list. Only the rows in view are drawn, so thousands are fine.
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { onKey } from "../components/events";
import { Icon } from "../components/Icon";

export interface Option {
  title: string;
  detail: string;
  selected: boolean;
  choose(): void;
}

interface Props {
  label: string;
  value: string;
  /** Code has its detail beside it, and prose under it. */
  look: keyof typeof ROW_HEIGHT;
  options(): Option[];
}

const ROW_HEIGHT = { plain: 30, code: 30, prose: 46 };
const ROWS_DRAWN = 30;

function Menu({ label, look, options, close }: Omit<Props, "value"> & { close(): void }): VNode {
  const [all] = useState(options);
  const [found, setFound] = useState(all);
  const [active, setActive] = useState(
    Math.max(
      0,
      all.findIndex((option) => option.selected),
    ),
  );
  const [first, setFirst] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const height = ROW_HEIGHT[look];

  useLayoutEffect(() => input.current?.focus(), []);
  useLayoutEffect(() => {
    const box = list.current as HTMLElement;
    const lowest = (active + 1) * height - box.clientHeight;
    box.scrollTop = Math.max(lowest, Math.min(box.scrollTop, active * height));
    setFirst(Math.floor(box.scrollTop / height));
  }, [active, found]);

  const search = (query: string): void => {
    const words = query.toLowerCase().split(/\s+/);
    const matches = ({ title, detail }: Option): boolean =>
      words.every((word) => `${title} ${detail}`.toLowerCase().includes(word));
    const matching = all.filter(matches);
    setFound(matching);
    setActive(
      Math.max(
        0,
        matching.findIndex((option) => option.title === query),
      ),
    );
  };
  const move = (rows: number) => (): void =>
    setActive(Math.max(0, Math.min(found.length - 1, active + rows)));
  const choose = (option: Option | undefined): void => {
    close();
    option?.choose();
  };
  const keys = {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(10),
    PageUp: move(-10),
    Enter: () => choose(found[active]),
    Escape: close,
  };
  return (
    <div class={`menu ${look}`}>
      <input
        ref={input}
        role="combobox"
        aria-label={`Search: ${label}`}
        aria-expanded="true"
        aria-controls={id}
        aria-activedescendant={found[active] && `${id}-${active}`}
        placeholder="Search"
        spellcheck={false}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={(event) => onKey(event, keys)}
      />
      <div
        ref={list}
        id={id}
        role="listbox"
        aria-label={label}
        tabIndex={-1}
        style={{ "--row": `${height}px`, "--rows": found.length }}
        onScroll={(event) => setFirst(Math.floor(event.currentTarget.scrollTop / height))}
      >
        {found.slice(first, first + ROWS_DRAWN).map((option, row) => (
          <button
            type="button"
            key={first + row}
            id={`${id}-${first + row}`}
            role="option"
            tabIndex={-1}
            class={first + row === active ? "active" : undefined}
            style={{ top: `${(first + row) * height}px` }}
            title={`${option.title}\n${option.detail}`}
            aria-selected={option.selected}
            aria-setsize={found.length}
            aria-posinset={first + row + 1}
            onClick={() => choose(option)}
          >
            <span>{option.title}</span> <small>{option.detail}</small>
          </button>
        ))}
      </div>
      {found.length === 0 && <p role="status">Nothing matches.</p>}
    </div>
  );
}

export function Picker({ value, ...props }: Props): VNode {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setOpen(false);
    button.current?.focus();
  };
  return (
    <div
      class="picker"
      onFocusOut={(event) =>
        event.currentTarget.contains(event.relatedTarget as Node) || setOpen(false)
      }
    >
      <button
        ref={button}
        type="button"
        class="button"
        aria-haspopup="listbox"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <small>{props.label}</small> <span class={props.look}>{value}</span>
        <Icon name="down" />
      </button>
      {open && <Menu {...props} close={close} />}
    </div>
  );
}
