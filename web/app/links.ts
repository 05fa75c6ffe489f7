// Opens the link in the address. Its text is only on loan: the reader's draft stays as it is.
import { signal } from "@preact/signals";
import { toPlace } from "../core/attributes";
import { fromFragment, type Link } from "../core/link";
import type { Session } from "../core/session";
import { isOnLoan } from "./draft";
import type { Editor } from "./editor";

/** Why the link could not be opened. */
export const linkFault = signal("");

export async function linkInAddress(): Promise<Link | undefined> {
  linkFault.value = "";
  try {
    return await fromFragment(location.hash);
  } catch (error) {
    linkFault.value = (error as Error).message;
  }
}

/** Opens `first`, and each link that is put in the address later. */
export function followLinks(session: Session, editor: Editor, first: Link | undefined): void {
  const open = (link: Link | undefined): void => {
    if (!link) return;
    const { source: text, language } = link;
    editor.replace({ name: "From a link", text, language, edited: false, linked: true });
    session.seek({ ...toPlace(link), from: undefined, to: undefined });
  };
  open(first);
  addEventListener("hashchange", async () => open(await linkInAddress()));

  // Once the text is the reader's own, a reload must bring that back and not the link.
  let wasOnLoan = false;
  editor.drafts.current.subscribe((draft) => {
    if (wasOnLoan && !isOnLoan(draft)) history.replaceState(null, "", location.href.split("#")[0]);
    wasOnLoan = isOnLoan(draft);
  });
}
