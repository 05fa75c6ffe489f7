// Builds real sites by the recipes of docs/embedding.md, and steps a figure in each.
import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { preview } from "vite";
import { expect, Figure, SCRIPT, test } from "./figures.mjs";

const DOC = readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");
/** A fenced block, with the name of its file if the text before it ends in one. */
const BLOCK = /(?:`([^`\n]+)`:\n\n)?^(`{3,})(\w+)\n(.*?)^\2$/gms;

/** Writes the recipe's files and runs its commands. Returns the folder. */
function follow(title, adapt = (text) => text) {
  const folder = test.info().outputPath("site");
  mkdirSync(folder, { recursive: true });
  copyFileSync(SCRIPT, join(folder, "../phiscope.js"));
  const recipe = DOC.split(/^### /m).find((section) => section.startsWith(title));
  for (const [, name, , language, text] of recipe.matchAll(BLOCK)) {
    if (language === "sh") {
      execSync(`set -e\n${text}`, { cwd: folder, stdio: "pipe" });
    } else {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), adapt(text));
    }
  }
  return folder;
}

const fileUrl = (...path) => pathToFileURL(join(...path)).href;

test("plain HTML, from a file, asks for nothing but the script", async ({ page }) => {
  const folder = follow("Plain HTML");
  const requests = [];
  page.on(
    "request",
    (request) => request.url().startsWith("blob:") || requests.push(request.url()),
  );
  await page.goto(fileUrl(folder, "index.html"));
  await new Figure(page).stepOn(12);
  expect(requests).toEqual([fileUrl(folder, "index.html"), fileUrl(folder, "phiscope.js")]);
});

test("plain HTML, from a file, in Firefox", async () => {
  test.skip(!process.env.FIREFOX, "Firefox could not be installed");
  const folder = follow("Plain HTML");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
  });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(fileUrl(folder, "index.html"));
    const reaches = (step) =>
      page.waitForFunction((step) => document.querySelector("phi-scope").step === step, {}, step);
    await reaches(12);
    await page.click('phi-scope >>> [aria-label="Next step"]');
    await reaches(13);
    await page.keyboard.press("ArrowRight");
    await reaches(14);
    const block = await page.$('phi-scope >>> [data-block="for.head"]');
    expect((await block.boundingBox()).width).toBeGreaterThan(100);
    await page.evaluate(() => {
      document.body.style.cssText = "background: #111; color: #eee";
    });
    // Puppeteer's `waitForSelector` does not wake for a change inside a shadow root.
    await page.waitForFunction(() =>
      document.querySelector("phi-scope").shadowRoot.querySelector('[data-theme="dark"]'),
    );
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});

test("mdBook: the keys step the figure and not the chapter, and it follows the theme", async ({
  page,
}) => {
  const url = fileUrl(follow("mdBook"), "book/loops.html");
  await page.goto(url);
  const figure = new Figure(page);
  await figure.stepOn(12);
  expect(page.url()).toBe(url);
  await page.getByRole("button", { name: "Change theme" }).click();
  for (const [name, theme] of Object.entries({ Coal: "dark", Rust: "light", Navy: "dark" })) {
    await page.getByRole("menuitem", { name }).click();
    await figure.expectTheme(theme);
  }
});

test("MkDocs Material: after instant navigation, and in its dark theme", async ({ page }) => {
  test.skip(!process.env.HAS_MKDOCS, "MkDocs needs Python 3 with venv");
  const outDir = test.info().outputPath("site/site");
  mkdirSync(outDir, { recursive: true });
  const server = await preview({
    configFile: false,
    appType: "mpa",
    build: { outDir },
    preview: { port: 0 },
  });
  try {
    const [url] = server.resolvedUrls.local;
    follow("MkDocs Material", (text) => text.replace("https://example.org/", url));
    await Promise.all([
      page.waitForResponse("**/sitemap.xml"),
      page.goto(url, { waitUntil: "networkidle" }),
    ]);
    await page.evaluate(() => Object.assign(window, { isSameDocument: true }));
    const figure = new Figure(page);
    for (const _ of ["there", "and again"]) {
      await page.getByRole("link", { name: "a sum" }).click();
      await figure.stepOn(12);
      // The theme's own key for the previous page.
      await page.keyboard.press("p");
      await figure.expectTheme("light");
      await page.getByTitle("Dark").click();
      await figure.expectTheme("dark");
      await page.getByTitle("Light").click();
      await page.locator(".md-header").getByRole("link", { name: "Compilers" }).click();
    }
    expect(await page.evaluate(() => window.isSameDocument)).toBe(true);
  } finally {
    await server.close();
  }
});

test("reveal.js: on a slide that began hidden, and is scaled", async ({ page }) => {
  const folder = follow("reveal.js");
  symlinkSync(
    fileURLToPath(new URL("../../node_modules", import.meta.url)),
    join(folder, "node_modules"),
  );
  await page.goto(fileUrl(folder, "index.html"));
  await page.locator(".reveal.ready").waitFor();
  const slide = () => page.evaluate(() => Reveal.getIndices().h);
  await page.keyboard.press("ArrowRight");
  const figure = new Figure(page);
  await figure.stepOn(12);
  expect(await slide()).toBe(1);
  await figure.expectTheme("dark");
  await expect(figure.frame).toBeInViewport({ ratio: 1 });
  for (const block of await figure.blocks.all())
    await expect(block).toBeInViewport({ ratio: 0.99 });

  const stage = await figure.host.locator(".stage").boundingBox();
  const transport = await figure.host.locator(".transport").boundingBox();
  expect(transport.y).toBeCloseTo(stage.y + stage.height, 0);

  const thumb = await figure.host.locator(".thumb").boundingBox();
  await page.keyboard.press("Home");
  await expect(figure.counter).toContainText("Step 1 of");
  await page.mouse.click(thumb.x + thumb.width / 2, thumb.y + thumb.height / 2);
  await expect(figure.counter).toContainText("Step 14 of");

  await page.locator("#theme").evaluate((link) => {
    link.href = link.href.replace("black", "white");
  });
  await figure.expectTheme("light");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  expect(await slide()).toBe(2);
});
