// The parts of a panel that grow with the function.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Session } from "../core/session";
import type { ListItem, Prose, Stack, TableRow } from "../generated/core";
import { memo } from "./memo";
import { styled } from "./Text";

/** Scrolls `box`, and never the page around it, until what is current in it shows. */
export function revealCurrent(box: HTMLElement, selector = '[aria-current="true"]'): void {
  const item = box.querySelector(selector);
  if (!item) return;
  // An observer is first told of a size after the frame's own layout, so measuring then forces none.
  const observer = new ResizeObserver(() => {
    observer.disconnect();
    if (!item.isConnected) return;
    const current = item.getBoundingClientRect();
    const { left, right, top, bottom } = box.getBoundingClientRect();
    if (current.left < left || current.right > right) {
      box.scrollLeft += (current.left + current.right - left - right) / 2;
    }
    if (current.top < top || current.bottom > bottom) {
      box.scrollTop += (current.top + current.bottom - top - bottom) / 2;
    }
  });
  observer.observe(box);
}

interface ExcerptProps<T> {
  items: T[];
  /** The index of the item that must show, or -1. */
  current: number;
  /** How many to show at first. */
  batch?: number;
  class: string;
  children(shown: T[]): ComponentChildren;
}

/** The items around the current one, and more on request, so that a step costs the same in any function. */
function Excerpt<T>({ items, current, batch = 60, class: look, children }: ExcerptProps<T>): VNode {
  const [batches, setBatches] = useState(1);
  const box = useRef<HTMLDivElement>(null);
  // A few more are less in the way than a link to them.
  const size = items.length <= batch * batches + 3 ? items.length : batch * batches;
  const start = Math.max(0, Math.min(current - (size >> 1), items.length - size));
  useLayoutEffect(() => revealCurrent(box.current as HTMLElement), [current, items, size]);
  return (
    <div class="excerpt">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div ref={box} class={`scroller ${look}`} tabIndex={0}>
        {children(items.slice(start, start + size))}
      </div>
      {items.length > size && (
        <button type="button" class="link more" onClick={() => setBatches(batches * 5)}>
          Show more
        </button>
      )}
    </div>
  );
}

function Item({ item, session }: { item: ListItem; session: Session }): VNode {
  const { label, detail, depth, selected, action } = item;
  const props = {
    class: "item",
    style: { "--depth": Math.min(depth, 8) },
    "aria-current": selected,
    children: [label, detail].map((prose) => <span>{styled(prose)}</span>),
  };
  return action ? (
    <button type="button" onClick={() => session.act(action)} {...props} />
  ) : (
    <div {...props} />
  );
}

export function List({ items, session }: { items: ListItem[]; session: Session }): VNode {
  return (
    <Excerpt class="list" items={items} current={items.findIndex((item) => item.selected)}>
      {(shown) => shown.map((item) => <Item item={item} session={session} />)}
    </Excerpt>
  );
}

const Row = memo(({ cells, current, cell: Cell }: Partial<TableRow> & { cell: "th" | "td" }) => (
  <tr aria-current={current}>
    {cells?.map((prose) => (
      <Cell>{styled(prose)}</Cell>
    ))}
  </tr>
));

/** As many as the table's box has room for. */
const TABLE_ROWS = 8;

export function Table({ head, rows }: { head: Prose[]; rows: TableRow[] }): VNode {
  const current = rows.findIndex((row) => row.current);
  return (
    <Excerpt class="table" items={rows} current={current} batch={TABLE_ROWS}>
      {(shown) => (
        <table>
          <thead>
            <Row cell="th" cells={head} />
          </thead>
          <tbody>
            {shown.map((row) => (
              <Row cell="td" {...row} />
            ))}
          </tbody>
        </table>
      )}
    </Excerpt>
  );
}

export function Chips({ chips }: { chips: Prose[] }): VNode {
  return (
    <Excerpt class="chips" items={chips} current={-1}>
      {(shown) => shown.map((chip) => <span>{styled(chip)}</span>)}
    </Excerpt>
  );
}

/** A taller stack shows its top, and how many lie below. */
const STACK_HEIGHT = 3;

const Pile = memo(({ name, entries, note, fresh }: Stack) => {
  const hidden = entries.length > STACK_HEIGHT ? entries.length - STACK_HEIGHT + 1 : 0;
  return (
    <figure class={fresh ? "stack fresh" : "stack"} aria-current={note !== ""}>
      <figcaption>{styled(name)}</figcaption>
      {hidden > 0 && <div class="below">{hidden} more</div>}
      {entries.slice(hidden).map((entry) => (
        <div>{styled(entry)}</div>
      ))}
      {note && <small>{note}</small>}
    </figure>
  );
});

export function Stacks({ stacks }: { stacks: Stack[] }): VNode {
  const current = stacks.findIndex((stack) => stack.note !== "");
  return (
    <Excerpt class="stacks" items={stacks} current={current}>
      {(shown) => shown.map((stack) => <Pile {...stack} />)}
    </Excerpt>
  );
}
