import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { linkOf, toFragment } from "../core/link";
import type { Session } from "../core/session";

/** Nothing unless it is the address of a page. */
export function appAt(app: string): URL | undefined {
  const address = URL.canParse(app, document.baseURI) && new URL(app, document.baseURI);
  return address && /^(https?|file):$/.test(address.protocol) ? address : undefined;
}

/** A link to what the figure shows now, in the app at the address `app`. */
export function OpenInApp({ session, app }: { session: Session; app: string }): VNode | null {
  const [fragment, setFragment] = useState("");
  const picture = session.picture.value;
  useEffect(() => {
    const link = linkOf(session);
    // A source that is too long for a link gets none.
    const made = link && toFragment(link).catch(() => "");
    void made?.then((made) => picture === session.picture.peek() && setFragment(made));
  }, [picture]);
  const address = appAt(app);
  if (!fragment || !address) return null;
  address.hash = fragment;
  return (
    <a class="open" href={address.href} target="_blank" rel="noopener">
      <svg class="icon logo" viewBox="0 0 16 16" aria-hidden="true">
        <path d="M8 2.7v10.6M8 5a3.8 3 0 1 0 .01 0z" />
      </svg>
      Open in Phiscope <span aria-hidden="true">↗</span>
    </a>
  );
}
