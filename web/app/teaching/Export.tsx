import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { Icon } from "../../components/Icon";
import { markupOf } from "../../core/drawing";
import type { Picture, Session } from "../../core/session";
import { download, toPng, toSvg } from "./files";
import { screen } from "./screen";
import { settled, withTwin } from "./twin";

const FORMATS = { svg: toSvg, png: toPng };

interface Exhibit {
  title: string;
  markup(): string | Promise<string>;
}

/** The figure, and each diagram in the panel. */
function exhibits(session: Session, { panel }: Picture): Exhibit[] {
  const markup = async (): Promise<string> => markupOf((await withTwin(session, settled)).drawing);
  const diagrams = panel.sections.flatMap(({ title, contents }) =>
    contents.flatMap((content) =>
      content.kind === "svg" ? [{ title: title || "Diagram", markup: () => content.value }] : [],
    ),
  );
  return [{ title: "Figure", markup }, ...diagrams];
}

function fileName({ reading, request, lesson, step }: Picture, title: string): string {
  const name = reading.outline.functions[request.function]?.name.slice(0, 60);
  const parts = [name, request.view, lesson && step + 1, title !== "Figure" && title.toLowerCase()];
  return parts
    .filter(Boolean)
    .join("-")
    .replace(/[^\p{L}\p{N}_]+/gu, "-");
}

export function Export({ session }: { session: Session }): VNode {
  const [id, menu] = [useId(), useRef<HTMLDivElement>(null)];
  const [isOpen, status] = [useSignal(false), useSignal("")];
  // While it is closed, a step costs it nothing.
  const picture = isOpen.value ? session.picture.value : undefined;

  const save = async ({ title, markup }: Exhibit, format: keyof typeof FORMATS): Promise<void> => {
    if (!picture) return;
    const name = `${fileName(picture, title)}.${format}`;
    try {
      status.value = "Drawing…";
      download(name, await FORMATS[format](await markup()));
      status.value = `Saved as ${name}`;
    } catch (error) {
      status.value = (error as Error).message;
    }
  };
  const line = (exhibit: Exhibit): VNode => (
    <p>
      <span>{exhibit.title}</span>
      {(["svg", "png"] as const).map((format) => (
        <button
          type="button"
          class="button"
          aria-label={`${exhibit.title} as ${format.toUpperCase()}`}
          onClick={() => save(exhibit, format)}
        >
          {format.toUpperCase()}
        </button>
      ))}
    </p>
  );
  const showHandout = (): void => {
    menu.current?.hidePopover();
    screen.value = "handout";
  };
  return (
    <>
      <button type="button" class="button quiet" id="export" title="Export" popovertarget={id}>
        <Icon name="save" />
        Export
      </button>
      <div
        ref={menu}
        id={id}
        class="export"
        popover="auto"
        onBeforeToggle={({ newState }) => {
          [isOpen.value, status.value] = [newState === "open", ""];
        }}
      >
        {picture && exhibits(session, picture).map(line)}
        {picture && (
          <p>
            <span>{picture.panel.quiz ? "All questions" : "All steps"}, to print</span>
            <button type="button" class="button" onClick={showHandout}>
              Handout
            </button>
          </p>
        )}
        <output>{isOpen.value && !picture ? "There is no figure to export." : status.value}</output>
      </div>
    </>
  );
}
