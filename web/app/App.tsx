import { undo } from "@codemirror/commands";
import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Notice } from "../components/Notices";
import { SidePanel } from "../components/SidePanel";
import { Transport } from "../components/Transport";
import type { Session } from "../core/session";
import { PASTED, readFile } from "./draft";
import type { Editor } from "./editor";
import { linkFault } from "./links";
import { type Pane, SourcePane } from "./SourcePane";
import { storageFailed } from "./storage";
import { TopBar } from "./TopBar";
import { Handout } from "./teaching/Handout";
import { Presentation } from "./teaching/Presentation";
import { screen } from "./teaching/screen";
import type { Theme } from "./theme";
import { Views } from "./Views";

interface Props {
  session: Session;
  editor: Editor;
  theme: Theme;
  pane: Signal<Pane>;
}

/** A drop, a paste and an undo work wherever the focus is. Returns what ends that. */
function listenOnPage(editor: Editor, openFile: (file: File) => void): () => void {
  const controller = new AbortController();
  // Capturing, because the editor would insert a file at the cursor.
  const options = { capture: true, signal: controller.signal };
  const inText = (event: Event): boolean =>
    !!(event.target as Element).closest?.("input, [contenteditable], dialog");
  const receive = (event: Event, data: DataTransfer | null): void => {
    const file = data?.files[0];
    const text = event.type === "paste" && !inText(event) && data?.getData("text/plain");
    if (file) openFile(file);
    else if (text) editor.replace({ ...PASTED, text });
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    options,
  );
  addEventListener("drop", (event) => receive(event, event.dataTransfer), options);
  addEventListener("paste", (event) => receive(event, event.clipboardData), options);
  const undoOutside = (event: KeyboardEvent): void => {
    if (event.key !== "z" || event.shiftKey || !(event.ctrlKey || event.metaKey) || inText(event))
      return;
    event.preventDefault();
    undo(editor.view);
  };
  addEventListener("keydown", undoOutside, options);
  return () => controller.abort();
}

function Explanation({ session }: { session: Session }): VNode | null {
  const picture = session.picture.value;
  if (!picture) return null;
  const { panel, lesson, step, sentence = [] } = picture;
  return (
    <>
      <SidePanel key={picture.request.view} session={session} panel={panel} />
      {lesson && (
        <Transport
          session={session}
          lesson={lesson}
          step={step}
          sentence={sentence}
          keyScope={document.body}
        />
      )}
    </>
  );
}

export function App({ session, editor, theme, pane }: Props): VNode {
  const refusal = useSignal("");
  const openFile = async (file: File): Promise<void> => {
    refusal.value = "";
    try {
      editor.replace({ name: file.name, text: await readFile(file), edited: false });
    } catch (error) {
      refusal.value = (error as Error).message;
    }
  };
  useLayoutEffect(() => listenOnPage(editor, openFile), []);

  const dismiss = (): void => {
    refusal.value = linkFault.value = "";
    storageFailed.value = false;
  };
  const fault =
    refusal.value ||
    linkFault.value ||
    (storageFailed.value && "The browser will not keep your draft. Copy it before you leave.");
  const notices = fault && (
    <Notice kind="fault" button="Dismiss" onClick={dismiss}>
      {fault}
    </Notice>
  );
  return (
    <>
      <div class="app" data-screen={screen.value}>
        {screen.value === "presentation" ? (
          <Presentation session={session} />
        ) : (
          <TopBar session={session} editor={editor} theme={theme} onFile={openFile} />
        )}
        <SourcePane session={session} editor={editor} pane={pane} />
        <Views session={session} notices={notices} />
        {screen.value !== "handout" && <Explanation session={session} />}
      </div>
      {screen.value === "handout" && <Handout session={session} />}
    </>
  );
}
