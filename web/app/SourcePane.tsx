import { type Signal, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useCallback } from "preact/hooks";
import { onKey } from "../components/events";
import { IconButton } from "../components/Icon";
import { Key } from "../components/Key";
import type { Session } from "../core/session";
import type { Editor } from "./editor";
import { count } from "./TopBar";

export interface Pane {
  /** Absent until the reader drags it. */
  width?: number;
  collapsed: boolean;
}

const NARROWEST = 200;
const HAS_ROOM_FOR_KEY = innerHeight >= 700;
const PROBLEMS_LISTED = 50;

interface Props {
  session: Session;
  editor: Editor;
  pane: Signal<Pane>;
}

function Problems({ session, editor }: Omit<Props, "pane">): VNode | null {
  const reading = session.latest.value;
  if (!editor.isCurrent(reading) || reading.outline.problems.length === 0) return null;
  const { problems } = reading.outline;
  return (
    <section class="problems" aria-label="Errors">
      <h3>{count(problems.length, "error")}</h3>
      {problems.slice(0, PROBLEMS_LISTED).map(({ range, message }) => {
        const line = editor.view.state.doc.lineAt(range.from);
        return (
          <button type="button" onClick={() => editor.goTo(range.from)}>
            <b>
              {line.number}:{range.from - line.from + 1}
            </b>{" "}
            <span>
              {message
                .split(/`(.*?)`/)
                .map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
            </span>
          </button>
        );
      })}
    </section>
  );
}

function KeyDrawer({ session }: { session: Session }): VNode | null {
  const entries = session.picture.value?.legend ?? [];
  if (entries.length === 0) return null;
  return (
    <details class="drawer" open={HAS_ROOM_FOR_KEY}>
      <summary>Key</summary>
      <Key entries={entries} />
    </details>
  );
}

function Splitter({ pane, width }: { pane: Signal<Pane>; width: number }): VNode {
  const widest = Math.round(innerWidth * 0.6);

  const resize = (to: number): void => {
    pane.value = { ...pane.value, width: Math.round(Math.max(NARROWEST, Math.min(to, widest))) };
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Width of the source"
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={widest}
      aria-valuenow={width}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && resize(event.clientX)
      }
      onKeyDown={(event) =>
        onKey(event, { ArrowLeft: () => resize(width - 40), ArrowRight: () => resize(width + 40) })
      }
    />
  );
}

export function SourcePane({ session, editor, pane }: Props): VNode {
  const hasLongLines = useComputed(() => session.latest.value?.outline.language === "llvm").value;
  const { width = hasLongLines ? 380 : 292, collapsed } = pane.value;
  const { name, edited } = editor.drafts.current.value;
  const mount = useCallback((host: HTMLElement | null) => host?.append(editor.view.dom), [editor]);
  return (
    <section
      class={collapsed ? "source collapsed" : "source"}
      aria-label="Source"
      style={{ "--width": `${width}px` }}
    >
      <div class="head">
        <h2>Source</h2>
        <small>{name && edited ? `${name}, edited` : name}</small>
        <IconButton
          icon={collapsed ? "expand" : "collapse"}
          label={collapsed ? "Show the source" : "Hide the source"}
          class="quiet"
          onClick={() => {
            pane.value = { ...pane.value, collapsed: !collapsed };
          }}
        />
      </div>
      <div class="editor" ref={mount} />
      <Problems session={session} editor={editor} />
      <KeyDrawer session={session} />
      <Splitter pane={pane} width={width} />
    </section>
  );
}
