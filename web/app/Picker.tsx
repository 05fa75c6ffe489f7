// A button that drops a searchable list. Only the rows in view are drawn, so thousands are fine.
import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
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
  options(): Option[] | Promise<Option[]>;
}

const ROW_HEIGHT = { plain: 30, code: 30, prose: 46 };
const ROWS_DRAWN = 30;

/** As it can be typed: `x₁` is `x1`, `i′` is `i'`, and sigils are optional. */
function typable(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("′", "'")
    .replace(/[%@]\b/g, "");
}

function search(options: Option[], query: string): Option[] {
  if (!query) return options;
  const words = typable(query).split(/\s+/);
  return options.filter(({ title, detail }) => {
    const text = typable(`${title} ${detail}`);
    return words.every((word) => text.includes(word));
  });
}

/** The one of that very name, or else one whose first or second word it is. */
function likeliest(found: Option[], query: string): number {
  const wanted = typable(query);
  const tests: ((option: Option) => boolean)[] = query
    ? [({ title }) => title === query, ({ title }) => typable(title).split(" ", 2).includes(wanted)]
    : [({ selected }) => selected];
  return tests.map((test) => found.findIndex(test)).find((index) => index >= 0) ?? 0;
}

function Menu({ label, look, options, close }: Omit<Props, "value"> & { close(): void }): VNode {
  const [source] = useState(options);
  const [all, setAll] = useState(Array.isArray(source) ? source : undefined);
  const [query, setQuery] = useState("");
  const found = useMemo(() => search(all ?? [], query), [all, query]);
  const [moved, setActive] = useState<number>();
  const best = useMemo(() => likeliest(found, query), [found]);
  const active = moved ?? best;
  const [first, setFirst] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const height = ROW_HEIGHT[look];

  useLayoutEffect(() => {
    input.current?.focus();
    if (!Array.isArray(source)) void source.then(setAll);
  }, []);
  useLayoutEffect(() => {
    const box = list.current as HTMLElement;
    const lowest = (active + 1) * height - box.clientHeight;
    box.scrollTop = Math.max(lowest, Math.min(box.scrollTop, active * height));
    setFirst(Math.floor(box.scrollTop / height));
  }, [active, found]);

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
    Enter: () => all && choose(found[active]),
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
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setActive(undefined);
        }}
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
      {all && found.length === 0 && <p role="status">Nothing matches.</p>}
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
