// Share and Embed: what is shown now, as a link or as markup to copy.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, IconButton } from "../components/Icon";
import { PANELS, usualPanels } from "../core/attributes";
import { type Link, linkOf, toFragment } from "../core/link";
import type { Session } from "../core/session";
import { asElement, asFrame, asMarkdown } from "./snippets";

const APP = new URL(location.pathname, location.href);
const IS_FILE = APP.protocol === "file:";
/** Mail and chat programs often cut a longer link. */
const SAFE_LENGTH = 4000;

const FORMS = {
  Element: "For any HTML page. A page needs the script only once.",
  Markdown: "For mdBook, MkDocs, reveal.js and the like. A page needs the script only once.",
  Iframe: "For learning platforms that strip scripts.",
};
type Form = keyof typeof FORMS;

function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="sharing"
      aria-label={props.title}
      onClose={props.onClose}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div class="head">
        <h2>{props.title}</h2>
        <IconButton
          icon="cross"
          label="Close"
          class="quiet"
          onClick={() => dialog.current?.close()}
        />
      </div>
      {props.children}
    </dialog>
  );
}

interface CopyProps {
  label: string;
  /** Its error is for the reader. */
  make(): string | Promise<string>;
  note(text: string): string;
}

function Copy({ label, make, note }: CopyProps): VNode {
  const [{ text, fault }, setMade] = useState({ text: "", fault: "" });
  const [outcome, setOutcome] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    let isWanted = true;
    setOutcome("");
    Promise.resolve(make()).then(
      (text) => isWanted && setMade({ text, fault: "" }),
      (error: Error) => isWanted && setMade({ text: "", fault: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [make]);
  const copy = async (): Promise<void> => {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied.");
    } catch {
      setOutcome("It is selected: copy it with Ctrl+C.");
    }
  };
  if (fault) return <p role="alert">{fault}</p>;
  return (
    <>
      <textarea ref={field} aria-label={label} readOnly value={text} />
      <p>{note(text)}</p>
      <div class="actions">
        <span role="status">{outcome}</span>
        <button type="button" class="button primary" autofocus onClick={copy}>
          Copy
        </button>
      </div>
    </>
  );
}

function Share({ link }: { link: Link }): VNode {
  const note = ({ length }: string): string =>
    [
      "It opens this source at this view and step. All of that is in the link, and no server sees it.",
      IS_FILE &&
        "The app is a file here, so the link works only on this computer until you host it.",
      length > SAFE_LENGTH && "It is long, and some mail and chat programs will cut it off.",
    ]
      .filter(Boolean)
      .join(" ");
  return <Copy label="Link" make={async () => APP.href + (await toFragment(link))} note={note} />;
}

function Embed({ link, height }: { link: Link; height: number }): VNode {
  const usual = usualPanels(link.view);
  const [form, setForm] = useState<Form>("Element");
  const [ticked, setTicked] = useState(usual);
  const panels = PANELS.filter((panel) => ticked.includes(panel)).join(" ") || "none";
  const figure = {
    ...link,
    panels: panels === usual.join(" ") ? undefined : panels,
    editable: ticked.includes("editable") ? "" : undefined,
  };
  const make = async (): Promise<string> =>
    form === "Iframe"
      ? asFrame(await toFragment(figure), height, APP)
      : (form === "Element" ? asElement : asMarkdown)(figure, APP);
  const ofFile =
    form === "Iframe"
      ? "The app is a file here: host it, and copy this from there."
      : "Put phiscope.js, from the app’s folder, beside your page.";
  const toggle = (name: string): void =>
    setTicked(ticked.includes(name) ? ticked.filter((it) => it !== name) : [...ticked, name]);
  return (
    <>
      <fieldset class="segments" aria-label="Form">
        {(Object.keys(FORMS) as Form[]).map((name) => (
          <button type="button" aria-pressed={name === form} onClick={() => setForm(name)}>
            {name}
          </button>
        ))}
      </fieldset>
      <fieldset class="ticks" aria-label="Parts">
        {[...PANELS, "editable"].map((name) => (
          <label>
            <input type="checkbox" checked={ticked.includes(name)} onChange={() => toggle(name)} />
            {name}
          </label>
        ))}
      </fieldset>
      <Copy label="Markup" make={make} note={() => `${FORMS[form]} ${IS_FILE ? ofFile : ""}`} />
    </>
  );
}

export function Sharing({ session }: { session: Session }): VNode {
  const [open, setOpen] = useState<{ title: string; link?: Link; height: number }>();
  const opener = (title: string, icon: "share" | "embed"): VNode => {
    const show = (): void => {
      const graph = session.picture.value?.graph.height ?? 0;
      const height = Math.round(Math.max(560, Math.min(0.85 * graph + 150, 860)));
      setOpen({ title, link: linkOf(session), height });
    };
    return (
      <button
        type="button"
        class="button quiet"
        title={title}
        aria-haspopup="dialog"
        onClick={show}
      >
        <Icon name={icon} />
        {title}
      </button>
    );
  };
  return (
    <>
      {opener("Share", "share")}
      {opener("Embed", "embed")}
      {open && (
        <Dialog title={open.title} onClose={() => setOpen(undefined)}>
          {!open.link ? (
            <p>There is no picture yet.</p>
          ) : open.title === "Share" ? (
            <Share link={open.link} />
          ) : (
            <Embed link={open.link} height={open.height} />
          )}
        </Dialog>
      )}
    </>
  );
}
