// A step brings a whole new panel, most of which says what the last one did.
import { Component, type ComponentChildren, type ComponentClass } from "preact";

/** Compares plain objects and arrays by what they hold, and all else by identity. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  }
  if (!isPlain(a) || !isPlain(b)) return false;
  for (const key in a) if (!isSame(a[key], b[key])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return (value as object | undefined)?.constructor === Object;
}

/** A component that is left alone while its props are the same. It may have no state, signals or children. */
export function memo<Props>(draw: (props: Props) => ComponentChildren): ComponentClass<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props): boolean {
      return !isSame(this.props, next);
    }

    override render(): ComponentChildren {
      return draw(this.props);
    }
  };
}
