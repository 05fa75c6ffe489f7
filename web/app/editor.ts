// Ties CodeMirror to a session: edits go to the core, and its answers come back as overlays.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { computed, signal } from "@preact/signals";
import { isSame } from "../components/memo";
import { contains } from "../core/functions";
import {
  type Picture,
  type Reading,
  type Session,
  type Source,
  subjectName,
} from "../core/session";
import type { SourceRange } from "../generated/core";
import { type Draft, draftOf, origin, replacement, setOrigin, tracking } from "./draft";
import type { Drafts } from "./drafts";
import { highlighting } from "./languages";
import { overlays, showMarks, showMentions } from "./overlays";

/** A longer text goes to the core at a pause in the typing, and a shorter one at every key. */
const LONG_TEXT = 100_000;
const PAUSE_MS = 300;
const REST_MS = 50;
const MOST_PROBLEMS = 500;
/** In characters. */
const A_SCREENFUL = 500;

/** Unless the reader is in the editor, it scrolls without the page, where the graph may be above it. */
const scrollsAlone = EditorView.scrollHandler.of((view, { head }, { y, yMargin }) => {
  if (view.dom.contains(view.root.activeElement)) return false;
  const { top, bottom } = view.lineBlockAt(head);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const margin = Math.min(yMargin, clientHeight / 3);
  const nearest = Math.max(scrollTop, bottom + margin - clientHeight);
  view.scrollDOM.scrollTo(0, y === "start" ? top - margin : Math.min(nearest, top - margin));
  return true;
});

export class Editor {
  readonly view: EditorView;
  /** The source that the editor's text is, and so the only one whose positions hold in it. */
  private readonly sent = signal<Source>();
  private lineage = 0;
  private timer: number | undefined;
  private turning: number | undefined;
  private shown: Picture | undefined;

  constructor(
    private readonly session: Session,
    readonly drafts: Drafts,
  ) {
    const draft = drafts.current.value;
    const language = new Compartment();
    const extensions = [language.of([]), tracking(draft), ...this.extensions()];
    this.view = new EditorView({ doc: draft.text, extensions });
    this.send(draft);
    session.open = (opened) => this.replace({ ...opened, edited: false });

    computed(() => session.latest.value?.outline.language).subscribe((id) =>
      this.view.dispatch({ effects: language.reconfigure(id ? highlighting(id) : []) }),
    );
    session.latest.subscribe((reading) => this.isCurrent(reading) && this.showProblems(reading));
    session.picture.subscribe((picture) => this.followPicture(picture));
    session.mentions.subscribe((mentions) => {
      const current = this.isCurrent(session.basis.peek());
      this.view.dispatch({ effects: showMentions(current ? mentions : undefined) });
    });
    // An edit of a long text may still be waiting for a pause when the reader leaves.
    for (const leaving of ["visibilitychange", "beforeunload"]) {
      addEventListener(leaving, () => this.sent.value ?? this.flush());
    }
  }

  replace(draft: Draft): void {
    this.view.dispatch(replacement(this.view.state, draft));
  }

  chooseLanguage(language: string | undefined): void {
    this.view.dispatch({ effects: setOrigin.of({ ...this.view.state.field(origin), language }) });
  }

  isCurrent(reading: Reading | undefined): reading is Reading {
    return reading !== undefined && reading.source === this.sent.value;
  }

  goTo(offset: number): void {
    this.view.dispatch({ selection: { anchor: offset }, scrollIntoView: true });
    this.view.focus();
  }

  private extensions(): Extension[] {
    return [
      history(),
      lineNumbers(),
      scrollsAlone,
      overlays,
      placeholder("Type or paste a program, or drop a file."),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.updateListener.of((update) => this.onUpdate(update)),
      EditorView.domEventObservers({
        mousemove: (event, view) => this.pointAt(view.posAtCoords(event) ?? undefined),
        mouseleave: () => this.pointAt(undefined),
        blur: () => this.pointAt(undefined),
      }),
    ];
  }

  private onUpdate({ transactions, docChanged, state, startState }: ViewUpdate): void {
    if (transactions.some(({ effects }) => effects.some((effect) => effect.is(setOrigin)))) {
      // The last edit of the old text may not have been saved yet.
      if (!this.sent.value) this.drafts.save(draftOf(startState));
      if (docChanged) this.drafts.setAside();
      this.lineage++;
      this.flush();
    } else if (docChanged && state.doc.length < LONG_TEXT) {
      this.flush();
    } else if (docChanged) {
      this.sent.value = undefined;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), PAUSE_MS);
    } else if (transactions.some((transaction) => transaction.isUserEvent("select"))) {
      this.followCursor(state.selection.main.head);
    }
  }

  private flush(): void {
    clearTimeout(this.timer);
    const draft = draftOf(this.view.state);
    this.send(draft);
    this.drafts.save(draft);
  }

  private send({ text, language }: Draft): void {
    this.session.target.value = undefined;
    this.session.source.value = this.sent.value = { text, language, lineage: this.lineage };
  }

  private followCursor(offset: number): void {
    const { latest, request } = this.session;
    if (!this.isCurrent(latest.value)) return;
    const index = latest.value.outline.functions.findIndex(({ range }) => contains(range, offset));
    if (index >= 0 && index !== request.value.function) this.session.showFunction(index);
    this.pointAt(offset);
  }

  private pointAt(offset: number | undefined): void {
    const known = offset !== undefined && this.isCurrent(this.session.basis.value);
    this.session.target.value = known ? { offset } : undefined;
  }

  private showProblems({ outline }: Reading): void {
    const diagnostics = outline.problems
      .slice(0, MOST_PROBLEMS)
      .map(({ range, message }) => ({ ...range, message, severity: "error" as const }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /**
   * Scrolling draws a screenful of lines, which takes much of a frame, so it waits for the lesson to rest,
   * or for a large graph to be painted. Marks that could not be seen before then wait with it.
   */
  private followPicture(picture: Picture | undefined): void {
    const { view, shown } = this;
    const isStep =
      picture && shown?.reading === picture.reading && shown.request === picture.request;
    if (isStep && isSame(shown.marks, picture.marks)) return;
    clearTimeout(this.turning);
    if (isStep && this.isCurrent(picture.reading)) {
      this.shown = picture;
      const isSeen = picture.marks.some(({ range }) => this.isInSight(range));
      if (isSeen) view.dispatch({ effects: showMarks(view.state, picture.marks) });
      this.hideMarks(!isSeen);
      this.turning = setTimeout(() => this.showPicture(picture), REST_MS);
    } else if (picture && !picture.drawing.isSmall && this.isNew(picture)) {
      this.hideMarks(true);
      this.turning = setTimeout(() => this.showPicture(picture), REST_MS);
    } else {
      this.showPicture(picture);
    }
  }

  private showPicture(picture: Picture | undefined): void {
    const { view } = this;
    this.hideMarks(false);
    if (!picture || !this.isCurrent(picture.reading)) {
      view.dispatch({ effects: showMarks(view.state, []) });
      return;
    }
    const isNew = this.isNew(picture);
    this.shown = picture;
    const effects = showMarks(view.state, picture.marks);
    const mark = picture.marks.find(({ range }) => range.from < range.to)?.range.from;
    const start = picture.reading.outline.functions[picture.request.function]?.range.from ?? 0;
    const isNearStart = mark === undefined || mark - start < A_SCREENFUL;
    // The text never moves under someone who is typing in it.
    if (!view.hasFocus) {
      if (isNew) effects.push(this.scroll(isNearStart ? start : mark, "start"));
      else if (mark !== undefined) effects.push(this.scroll(mark, "nearest"));
    }
    view.dispatch({ effects });
  }

  private isNew(picture: Picture): boolean {
    return !this.shown || subjectName(this.shown) !== subjectName(picture);
  }

  private isInSight({ from, to }: SourceRange): boolean {
    const { view } = this;
    const { scrollTop, clientHeight } = view.scrollDOM;
    return (
      view.lineBlockAt(from).top < scrollTop + clientHeight &&
      scrollTop < view.lineBlockAt(to).bottom + view.documentPadding.top
    );
  }

  /** By a class, as any update of the editor measures its text. */
  private hideMarks(areOutdated: boolean): void {
    this.view.scrollDOM.classList.toggle("outdated-marks", areOutdated);
  }

  private scroll(
    offset: number,
    y: "start" | "nearest",
  ): ReturnType<typeof EditorView.scrollIntoView> {
    const { from } = this.view.state.doc.lineAt(offset);
    return EditorView.scrollIntoView(from, { y, yMargin: 80, xMargin: 100 });
  }
}
