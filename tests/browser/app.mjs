// Drives the built app as a reader does, from a file and with no server.

import { basename } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";

export const APP_URL = new URL("../../dist/index.html", import.meta.url).href;
export const VIEWPORT = { width: 1440, height: 900 };

export class App {
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "Source" });
    this.graph = page.getByRole("application");
    this.blocks = this.graph.locator("[data-block]");
    this.panel = page.getByRole("complementary");
    this.scrubber = page.getByRole("slider", { name: "Step" });
    this.sentence = page.locator(".sentence");
    this.errors = [];
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  static async start(page, url = APP_URL) {
    const app = new App(page);
    await page.goto(url);
    await app.settled();
    return app;
  }

  /** Waits until the core has no more to do, and all of its answer is on the page. */
  settled() {
    const selector =
      "body:is([data-status=idle], [data-status=crashed]):not(:has([aria-busy=true]))";
    return this.page.waitForFunction((selector) => document.querySelector(selector), selector);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  picker(label) {
    return this.button(new RegExp(`^${label}\\b`));
  }

  block(name) {
    return this.graph.locator(`[data-block="${name}"]`);
  }

  open(name, content) {
    return this.upload(name, { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  openPath(path) {
    return this.upload(basename(path), path);
  }

  async upload(name, file) {
    await this.page.locator("input[type=file]").setInputFiles(file);
    await this.page.locator(".source .head").getByText(name, { exact: true }).waitFor();
    await this.settled();
  }

  /** Replaces the source by typing over it. */
  async write(text) {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  async choose(label, title) {
    await this.picker(label).click();
    await this.page.keyboard.insertText(title);
    await this.page.keyboard.press("Enter");
    await this.settled();
  }

  views() {
    return this.page.getByRole("tab").allTextContents();
  }

  async view(name) {
    await this.page.getByRole("tab", { name, exact: true }).click();
    await this.settled();
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.settled();
  }

  /** Shows each function in turn, and yields its name. */
  async *functions() {
    await this.picker("Function").click();
    const count = Number(await this.page.getByRole("option").first().getAttribute("aria-setsize"));
    await this.page.getByRole("combobox", { name: "Search" }).press("Escape");
    for (let index = 0; index < count; index++) {
      if (index > 0) {
        await this.picker("Function").click();
        await this.page.keyboard.press("ArrowDown");
        await this.press("Enter");
      }
      yield await this.picker("Function").locator("span").textContent();
    }
  }
}

/** For scripts: lends `use` the app in a browser of its own. */
export async function withApp(use, options = {}) {
  const browser = await chromium.launch(launchOptions);
  try {
    await use(await App.start(await browser.newPage({ viewport: VIEWPORT, ...options })), browser);
  } finally {
    await browser.close();
  }
}
