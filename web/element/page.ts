// What a figure learns from the page around it.
import { signal } from "@preact/signals";

/** Until then an element may not have all of its children. */
export function whenParsed(then: () => void): void {
  if (document.readyState !== "loading") then();
  else document.addEventListener("readystatechange", then, { once: true });
}

/** The app that figures link to, if the script's tag names one. */
export const appOfScript = document.currentScript?.dataset.app;

export const printing = signal(false);
const paper = matchMedia("print");
const follow = ({ type }: Event): void => {
  printing.value = type === "beforeprint" || (type === "change" && paper.matches);
};
addEventListener("beforeprint", follow);
addEventListener("afterprint", follow);
paper.addEventListener("change", follow);
printing.value = paper.matches;

/** The text of a figure's code, without the indentation and the blank lines of the markup around it. */
export function sourceWithin(figure: Element): string {
  const find = (selector: string): Element | null => figure.querySelector(selector);
  // Highlighters put line numbers in a `pre` of their own, and buttons beside the `code`.
  const code = find("script") ?? find("pre code") ?? find("pre") ?? figure;
  const text = (code.textContent ?? "").replace(/^\s*\n/, "").trimEnd();
  const lines = text.split(/\r?\n/);
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const common = indents.reduce((a, b) => Math.min(a, b), text.length);
  return lines.map((line) => line.slice(common)).join("\n");
}

/** The language that a fenced block names, if it is one of ours. */
export function languageWithin(figure: Element): string | undefined {
  const classes = figure.querySelector("[class*=language-]")?.className ?? "";
  return /language-(c|llvm|bril|tac)(?!\S)/.exec(classes)?.[1];
}

/**
 * Whether the page is dark around a figure. Each kind of site switches its theme in its own way,
 * so this goes by the colours. `probe` is any spare element, which converts them to sRGB.
 */
export function isDarkAround(figure: Element, probe: HTMLElement): boolean {
  const lightness = (colour: string): number | undefined => {
    probe.style.outlineColor = `color-mix(in srgb, ${colour}, ${colour})`;
    const channels = getComputedStyle(probe).outlineColor.match(/[\d.]+(e-\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0, alpha = 1] = channels.map(Number);
    return alpha < 0.5 ? undefined : 0.3 * red + 0.6 * green + 0.1 * blue;
  };
  const text = lightness(getComputedStyle(figure).color) ?? 0;
  for (let at = figure.parentElement; at; at = at.parentElement) {
    const ground = lightness(getComputedStyle(at).backgroundColor);
    // A ground on which the text could not be read is not the one that shows, as under a dark slide.
    if (ground !== undefined) return Math.abs(ground - text) > 0.25 ? ground < 0.5 : text > 0.5;
  }
  return text > 0.5;
}
