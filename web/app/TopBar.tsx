import type { VNode } from "preact";
import icon from "../../public/icon.svg";
import { Icon } from "../components/Icon";
import { ModeSwitch } from "../components/Quiz";
import type { Session } from "../core/session";
import type { FunctionEntry } from "../generated/core";
import type { Editor } from "./editor";
import { examples } from "./examples";
import { type Option, Picker } from "./Picker";
import { Sharing } from "./Sharing";
import { Export } from "./teaching/Export";
import { PresentButton } from "./teaching/Presentation";
import type { Theme } from "./theme";

interface Props {
  session: Session;
  editor: Editor;
  theme: Theme;
  onFile(file: File): void;
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

function Examples({ session, editor }: Pick<Props, "session" | "editor">): VNode {
  const draft = editor.drafts.current.value;
  const options = (): Option[] => [
    ...examples.map(({ title, teaches, text, view, choices }) => ({
      title,
      detail: teaches,
      selected: text === draft.text,
      choose: () => {
        editor.replace({ name: title, text, edited: false });
        // A student who is predicting should not be shown the next example's answers.
        const { mode } = session.request.value.choices;
        session.ask({ view, choices: { ...choices, ...(mode === "predict" && { mode }) } });
      },
    })),
    ...editor.drafts.earlier().map((earlier) => ({
      title: `Your earlier draft${earlier.name && ` of ${earlier.name}`}`,
      detail: earlier.text.trim().slice(0, 120),
      selected: earlier.text === draft.text,
      choose: () => editor.replace(earlier),
    })),
  ];
  const value = examples.find(({ text }) => text === draft.text)?.title ?? "";
  return <Picker label="Examples" value={value} look="prose" options={options} />;
}

function Functions({ session }: { session: Session }): VNode | null {
  const index = session.request.value.function;
  const current = session.basis.value?.outline.functions[index];
  const functions = session.latest.value?.outline.functions ?? [];
  if (!current || functions.length === 0) return null;
  const describe = ({ pass, blocks, whole }: FunctionEntry): string =>
    [pass, count(blocks, "block"), !whole && "has errors"].filter(Boolean).join(", ");
  const options = (): Option[] =>
    functions.map((entry, at) => ({
      title: entry.name,
      detail: describe(entry),
      selected: at === index,
      choose: () => session.showFunction(at),
    }));
  const value = current.pass ? `${current.name} (${current.pass})` : current.name;
  return <Picker label="Function" value={value} look="code" options={options} />;
}

function Languages({ session, editor }: Pick<Props, "session" | "editor">): VNode | null {
  const outline = session.latest.value?.outline;
  if (!outline || outline.languages.length < 2) return null;
  const chosen = editor.drafts.current.value.language;
  const choices = [{ id: undefined, title: "Recognise it" }, ...outline.languages];
  const options = (): Option[] =>
    choices.map(({ id, title }) => ({
      title,
      detail: "",
      selected: id === chosen,
      choose: () => editor.chooseLanguage(id),
    }));
  const value = outline.languages.find(({ id }) => id === outline.language)?.title ?? "";
  return <Picker label="Language" value={value} look="plain" options={options} />;
}

function Spelling({ session }: { session: Session }): VNode {
  const option = (label: string, asWritten: boolean): VNode => (
    <button
      type="button"
      aria-pressed={session.request.value.asWritten === asWritten}
      onClick={() => session.ask({ asWritten })}
    >
      {label}
    </button>
  );
  return (
    <fieldset class="segments" aria-label="Instructions">
      {option("Short", false)}
      {option("As written", true)}
    </fieldset>
  );
}

export function TopBar({ session, editor, theme, onFile }: Props): VNode {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    if (input.files?.[0]) onFile(input.files[0]);
    // Else choosing the same file again, after recompiling it, would not count as a change.
    input.value = "";
  };
  const shown = theme.shown.value;
  return (
    <header class="top">
      <h1>
        <img src={icon} alt="" width="22" height="22" />
        Phiscope
      </h1>
      <div class="pickers">
        <Examples session={session} editor={editor} />
        <Functions session={session} />
        <Languages session={session} editor={editor} />
        <Spelling session={session} />
      </div>
      <ModeSwitch session={session} />
      <label class="button quiet open" title="Open file">
        <Icon name="open" />
        Open file
        <input type="file" onChange={onChange} />
      </label>
      <a class="button quiet" title="Notes" href="notes/ssa.html" target="_blank" rel="noopener">
        <Icon name="notes" />
        Notes
      </a>
      <Sharing session={session} />
      <Export session={session} />
      <PresentButton />
      <button
        type="button"
        class="button quiet"
        title="Switch between light and dark"
        onClick={theme.toggle}
      >
        <Icon name={shown} />
        {shown === "dark" ? "Dark" : "Light"}
      </button>
    </header>
  );
}
