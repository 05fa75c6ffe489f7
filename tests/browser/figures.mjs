// Drives figures in a page of notes, from a file.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";

export { expect };
export const SCRIPT = new URL("../../dist/phiscope.js", import.meta.url);

export const SUM = `int sum(int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += i;
  return s;
}`;

export const element = (attributes = "", source = SUM) =>
  `<phi-scope ${attributes}><script type="text/plain">${source}</script></phi-scope>`;

export class Figure {
  constructor(page, index = 0) {
    this.host = page.locator("phi-scope").nth(index);
    this.frame = this.host.locator(".frame");
    this.blocks = this.host.locator(".stage [data-block]");
    this.sentence = this.host.locator(".sentence");
    this.counter = this.host.locator(".counter > span").first();
    this.alert = this.host.getByRole("alert");
  }

  button(name) {
    return this.host.getByRole("button", { name, exact: true });
  }

  async shown() {
    await this.host.scrollIntoViewIfNeeded();
    await expect(this.frame).toHaveAttribute("data-status", "idle");
    return this;
  }

  get(property) {
    return this.host.evaluate((host, property) => host[property], property);
  }

  set(properties) {
    return this.host.evaluate(
      (host, properties) => void Object.assign(host, properties),
      properties,
    );
  }

  /** Steps on from step `from`, by the button and then by a key. */
  async stepOn(from) {
    await expect(this.counter).toContainText(`Step ${from} of`);
    await this.button("Next step").click();
    await expect(this.counter).toContainText(`Step ${from + 1} of`);
    await this.host.page().keyboard.press("ArrowRight");
    await expect(this.counter).toContainText(`Step ${from + 2} of`);
  }

  expectTheme(theme) {
    const colour = { light: "rgb(255, 255, 255)", dark: "rgb(17, 21, 27)" }[theme];
    return expect(this.frame).toHaveCSS("background-color", colour);
  }
}

/** `notes(body)` opens a page beside the script, and gives its first figure. Errors fail the test. */
export const test = base.extend({
  notes: async ({ page }, use, info) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    mkdirSync(info.outputDir, { recursive: true });
    copyFileSync(SCRIPT, info.outputPath("phiscope.js"));
    await use(async (body, head = '<script src="phiscope.js"></script>', charset = "utf-8") => {
      const path = info.outputPath("notes.html");
      writeFileSync(path, `<!doctype html><meta charset="${charset}">${head}<body>${body}`);
      await page.goto(pathToFileURL(path).href);
      return new Figure(page);
    });
    expect(errors).toEqual([]);
  },
});
