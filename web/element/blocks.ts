// Turns a code block in <div class="phiscope"> into a figure. That is the form that survives Markdown.
import { ATTRIBUTES } from "../core/attributes";
import { whenParsed } from "./page";

const BLOCK = "div.phiscope";

function upgrade(block: Element): void {
  let figure = block.querySelector("phi-scope");
  if (!figure) {
    const code = block.querySelector("pre");
    if (!code) return;
    // A highlighter's wrapping goes with the code, and a caption stays outside.
    const wrapping = [...block.children].find((child) => child.contains(code)) as Element;
    figure = document.createElement("phi-scope");
    wrapping.replaceWith(figure);
    figure.append(wrapping);
  }
  for (const name of ATTRIBUTES) {
    const value = block.getAttribute(`data-${name}`);
    if (value === null) figure.removeAttribute(name);
    else if (value !== figure.getAttribute(name)) figure.setAttribute(name, value);
  }
}

/** Those that are there, and those that come later. */
export function upgradeBlocks(): void {
  const within = (node: Node): void => {
    if (!(node instanceof Element)) return;
    const around = node.closest(BLOCK);
    if (around && !around.querySelector("phi-scope")) upgrade(around);
    for (const block of node.querySelectorAll(BLOCK)) {
      if (!block.querySelector("phi-scope")) upgrade(block);
    }
  };
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === "attributes" && (target as Element).matches(BLOCK)) upgrade(target as Element);
      addedNodes.forEach(within);
    }
  });
  whenParsed(() => {
    within(document.documentElement);
    const attributeFilter = ATTRIBUTES.map((name) => `data-${name}`);
    observer.observe(document, { subtree: true, childList: true, attributeFilter });
  });
}
