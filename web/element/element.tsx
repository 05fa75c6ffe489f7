// <phi-scope>: its attributes, properties and life. See docs/embedding.md.
import { batch, effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import { ATTRIBUTES, type Attribute, type Attributes, isOn, toPlace } from "../core/attributes";
import type { StepName } from "../core/place";
import { Session } from "../core/session";
import { thread } from "../core/thread";
import { Figure } from "./Figure";
import styles from "./index.css?inline";
import { isDarkAround, languageWithin, printing, sourceWithin, whenParsed } from "./page";
import { prepareLater } from "./reserve";

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

const SLIDE_HEIGHT = "560";
const FLAGS: Attribute[] = ["editable", "as-written"];
/** Those that say what is shown, and not how. */
const OF_PLACE = /^(language|function|view|options|as-written|select|from|to|predict)$/;
const propertyOf = (name: Attribute): string => name.replace("-w", "W");

const sight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) (target as PhiScope).comeIntoSight();
    }
  },
  { rootMargin: "200px" },
);

export class PhiScope extends HTMLElement {
  static readonly observedAttributes = ATTRIBUTES;

  readonly #session = new Session();
  readonly #attributes = signal<Attributes>({});
  readonly #seen = signal(false);
  readonly #holder = document.createElement("div");
  /** It has the page's text colour, and a change of that ends a transition. */
  readonly #probe = document.createElement("i");
  readonly #children = new MutationObserver(() => this.#readChildren());
  /** The text of the children, when they were last read. */
  #written: string | undefined;
  /** The page's text, which the reader can go back to. */
  #given = "";
  #fenceLanguage: string | undefined;
  #announced = "";
  #stop: (() => void)[] = [];

  constructor() {
    super();
    this.#session.asleep.value = true;
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#probe, this.#holder);
    this.#probe.className = "probe";
    this.#probe.ontransitionend = () => this.#followTheme();
    for (const type of ["keydown", "keypress", "keyup"] as const) {
      this.#holder.addEventListener(type, (event) => this.#keep(event));
    }
  }

  /** The step that is shown, counted from 1. It takes a number, a key or `last`. */
  get step(): number | undefined {
    const picture = this.#session.picture.peek();
    return picture?.lesson && picture.skipped + picture.step + 1;
  }

  set step(step: StepName) {
    this.#session.seekStep(step);
  }

  get stepKey(): string | undefined {
    return this.#session.picture.peek()?.stepKey;
  }

  /** The number of the last step that the reader can reach. */
  get steps(): number | undefined {
    const picture = this.#session.picture.peek();
    return picture?.lesson && picture.skipped + picture.lesson.steps;
  }

  get source(): string {
    return this.#session.source.peek().text;
  }

  set source(text: string) {
    this.#written ??= sourceWithin(this);
    this.#given = text;
    this.#open(text);
  }

  connectedCallback(): void {
    // A page may have set these before the script came.
    for (const name of ["source", ...ATTRIBUTES.map(propertyOf)]) {
      const own = Object.getOwnPropertyDescriptor(this, name);
      if (own && Reflect.deleteProperty(this, name)) Reflect.set(this, name, own.value);
    }
    // In reveal.js, a drag on the figure would turn the slide.
    this.toggleAttribute("data-prevent-swipe", true);
    // Its start takes as long as the rest of the page. A figure reports it if that fails.
    thread.start().catch(() => {});
    whenParsed(() => this.isConnected && this.#stop.length === 0 && this.#begin());
  }

  disconnectedCallback(): void {
    for (const stop of this.#stop.splice(0)) stop();
    this.#children.disconnect();
    sight.unobserve(this);
    this.#session.asleep.value = true;
  }

  attributeChangedCallback(name: Attribute, old: string | null, value: string | null): void {
    this.#attributes.value = { ...this.#attributes.peek(), [name]: value ?? undefined };
    if (name === "step") this.step = value || "first";
    if (this.#written !== undefined && old !== value && OF_PLACE.test(name)) this.#open();
  }

  comeIntoSight(): void {
    this.#followTheme();
    batch(() => {
      this.#seen.value = true;
      this.#session.asleep.value = false;
    });
  }

  #begin(): void {
    const session = this.#session;
    this.#readChildren();
    this.#children.observe(this, { childList: true, subtree: true, characterData: true });
    sight.observe(this);
    this.#stop = [
      prepareLater(session),
      // Drawn here and now, because the browser prints as soon as its event is over.
      effect(() => {
        // reveal.js centres a slide once, before the graph is there.
        const height = this.closest(".reveal .slides") ? SLIDE_HEIGHT : undefined;
        const given = this.#attributes.value;
        const isChanged = session.source.value.text !== this.#given;
        const reset = isChanged ? () => this.#open(this.#given, given.step) : undefined;
        const attributes = { ...given, height: given.height ?? height };
        const props = { attributes, printing: printing.value, reset };
        const isShown = this.#seen.value || props.printing;
        const figure = (
          <Figure {...props} session={session} isShown={isShown} keyScope={this.#holder} />
        );
        untracked(() => {
          if (isShown) this.#followTheme();
          render(figure, this.#holder);
        });
      }),
      effect(() => {
        if (this.#seen.value && session.picture.value) queueMicrotask(() => this.#announce());
      }),
      () => render(null, this.#holder),
    ];
  }

  #readChildren(): void {
    const text = sourceWithin(this);
    if (text === this.#written) return;
    this.#written = text;
    this.#fenceLanguage = languageWithin(this);
    this.source = text;
  }

  /** Goes to the place that the attributes name, in a new text or in the same one. */
  #open(text?: string, step?: StepName): void {
    const [session, attributes] = [this.#session, this.#attributes.peek()];
    const [source, language] = [session.source.peek(), attributes.language ?? this.#fenceLanguage];
    if (text !== undefined || language !== source.language) {
      session.source.value = { text: text ?? source.text, language, lineage: source.lineage + 1 };
    }
    session.seek({ ...toPlace(attributes), step });
  }

  #announce(): void {
    const { step, steps, stepKey: key } = this;
    const now = `${step} ${steps} ${key}`;
    if (now === this.#announced) return;
    this.#announced = now;
    if (step === undefined) return;
    this.dispatchEvent(new CustomEvent("step", { detail: { step, steps, key }, bubbles: true }));
  }

  #followTheme(): void {
    const { theme } = this.#attributes.peek();
    const isDark = theme === "dark" || (theme !== "light" && isDarkAround(this, this.#probe));
    this.#holder.dataset.theme = isDark && !printing.peek() ? "dark" : "light";
  }

  /** Else the slides would turn. Escape hands the keys back to the page. */
  #keep(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.key === "Escape" && event.type === "keyup") (event.target as HTMLElement).blur();
  }
}

for (const name of ATTRIBUTES.filter((name) => name !== "step")) {
  const isFlag = FLAGS.includes(name);
  Object.defineProperty(PhiScope.prototype, propertyOf(name), {
    get(this: PhiScope) {
      const value = this.getAttribute(name) ?? undefined;
      return isFlag ? isOn(value) : value;
    },
    set(this: PhiScope, value: unknown) {
      if (value === undefined || value === null || value === false) this.removeAttribute(name);
      else this.setAttribute(name, value === true ? "" : String(value));
    },
  });
}
