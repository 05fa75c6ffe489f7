import { render } from "preact";
import { Session } from "../core/session";
import { App } from "./App";
import { isOnLoan } from "./draft";
import { Drafts } from "./drafts";
import { Editor } from "./editor";
import { examples } from "./examples";
import fonts from "./fonts.css?inline";
import { followLinks, linkInAddress } from "./links";
import type { Pane } from "./SourcePane";
import { remembered } from "./storage";
import { loadTheme } from "./theme";
import "./app.css";

// As text, so that an exported figure can carry the same copy.
document.head.append(Object.assign(document.createElement("style"), { textContent: fonts }));

async function start(): Promise<void> {
  const { title = "", text = "", view = "" } = examples[0] ?? {};
  const [theme, drafts, pane, place] = await Promise.all([
    loadTheme(),
    Drafts.load({ name: title, text, edited: false }),
    remembered<Pane>("source-pane.v1", { collapsed: false }),
    remembered("place.v1", { function: 0, view, asWritten: false, choices: {} }),
  ]);
  // Only now, as the address may have changed while the storage was opened.
  const link = await linkInAddress();
  const session = new Session();
  session.ask(place.value);
  session.request.subscribe(({ function: index, view, asWritten }) => {
    if (isOnLoan(drafts.current.peek())) return;
    place.value = { function: index, view, asWritten, choices: session.options() };
  });
  session.runner.status.subscribe(({ kind }) => {
    document.body.dataset.status = kind;
  });
  const editor = new Editor(session, drafts);
  followLinks(session, editor, link);
  render(<App session={session} editor={editor} theme={theme} pane={pane} />, document.body);
}

void start();
