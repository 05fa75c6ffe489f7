// Share and Embed, and the promise that what they gave out keeps working.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { mergeTests } from "@playwright/test";
import { APP_URL, App } from "./app.mjs";
import { Figure, SUM, test as withNotes } from "./figures.mjs";
import { counter, expect, test as withApp } from "./fixtures.mjs";

const test = mergeTests(withApp, withNotes);
const STORED = JSON.parse(readFileSync(new URL("stored.json", import.meta.url), "utf8"));

/** As docs/embedding.md describes it. */
const fragment = (link) => `#v1.${deflateSync(JSON.stringify(link)).toString("base64url")}Z`;

async function copy(app, form) {
  await app.button(form === "Link" ? "Share" : "Embed").click();
  if (form !== "Link") await app.button(form).click();
  const field = app.page.getByRole("dialog").getByRole("textbox");
  const starts = { Link: /#v1/, Element: /<phi-scope/, Markdown: /<div/, Iframe: /<iframe/ };
  await expect(field).toHaveValue(starts[form]);
  const text = await field.inputValue();
  await app.button("Close").click();
  return text;
}

for (const { title, link, markup, key, shows } of STORED) {
  test(`the stored link and markup of ${title} open where they did`, async ({ page, notes }) => {
    const app = await App.start(page, APP_URL + link);
    await expect(page.getByRole("alert")).toHaveCount(0);
    for (const text of shows) await expect(page.locator(".app")).toContainText(text);
    expect(app.errors).toEqual([]);

    const figure = await (await notes(markup)).shown();
    await expect(figure.alert).toHaveCount(0);
    expect(await figure.get("stepKey")).toBe(key);
    for (const text of shows) await expect(figure.frame).toContainText(text);
  });
}

test("a link brings back the function, view, options, selection and step", async ({
  app,
  page,
  browser,
}) => {
  await app.write(`int sum(void) { return 0; }\n${SUM.replace("sum", "total")}`);
  await app.choose("Function", "total");
  await app.view("Dominators");
  await app.button("Post-dominators").click();
  await app.button("As written").click();
  await app.block("for.body").locator(".strip").click();
  await app.press("End");
  const other = await App.start(await browser.newPage(), await copy(app, "Link"));
  for (const part of ["editor", "graph", "panel", "sentence"]) {
    await expect(other[part]).toHaveText(await app[part].textContent());
  }
  await expect(other.page.locator(".counter")).toHaveText(
    await page.locator(".counter").textContent(),
  );
});

test("a link leaves out what another view or text left behind", async ({ page }) => {
  const link = { source: SUM, view: "loops", select: "L7", options: "form=ssa fold=gone" };
  const app = await App.start(page, APP_URL + fragment(link));
  await expect(page.getByRole("alert")).toContainText(/no loop at “gone”.*no “L7” to select/);
  expect(await copy(app, "Element")).toContain('view="loops" options="form=ssa" step=');
});

test("a link finds the second function of a name", async ({ page }) => {
  const source = counter("f", 10) + counter("f", 77);
  const app = await App.start(page, APP_URL + fragment({ source, function: "f#2" }));
  await expect(app.graph).toContainText("77");
});

test("a link to a question leaves out the answer that was tried", async ({ page }) => {
  const options = "mode=predict questions=phis/s";
  const app = await App.start(page, APP_URL + fragment({ source: SUM, view: "ssa", options }));
  await app.panel.getByRole("textbox").fill("B1");
  await app.button("Check answer").click();
  await expect(app.panel).toContainText("Right.");
  expect(await copy(app, "Element")).toContain(`options="${options}"`);
});

test("Copy puts the link on the clipboard", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Share").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1\./);
  await app.button("Copy").click();
  await expect(page.getByText("Copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("index.html#v1.");
});

test("a link leaves the draft alone, even when its own text is edited", async ({ app, page }) => {
  const reopen = async (hash) => {
    await page.goto("about:blank");
    await App.start(page, APP_URL + hash);
  };
  await app.write(counter("mine"));
  await app.view("Loops");
  const link = fragment({ source: SUM, view: "ssa" });
  await page.goto(APP_URL + link);
  await expect(app.editor).toContainText("int sum");
  await reopen(link);
  await expect(app.editor).toContainText("int sum");
  await reopen("");
  await expect(app.editor).toContainText("@mine");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Loops");

  await reopen(link);
  await app.editor.click();
  await page.keyboard.type(" // edited");
  await page.reload();
  await expect(app.editor).toContainText("// edited");
  await app.choose("Examples", "Your earlier draft");
  await expect(app.editor).toContainText("@mine");
});

test("a link that cannot be opened says why, and changes nothing", async ({ app, page }) => {
  await app.write(counter("mine"));
  const whole = fragment({ source: SUM });
  const cuts = [3, 4, 5, 40, 41, 42, 43, -6, -2, -1].map((length) => whole.slice(0, length));
  const faults = [
    ...[...cuts, fragment(null), fragment({ source: 7 })].map((hash) => [
      hash,
      "cut off or damaged",
    ]),
    [whole.replace("v1", "v2"), "newer Phiscope"],
    [fragment({ source: " ".repeat(200_000_000) }), "more than 8 MB"],
  ];
  for (const [hash, message] of faults) {
    await page.goto(APP_URL + hash);
    await expect(page.getByRole("alert")).toContainText(message);
    await app.button("Dismiss").click();
  }
  await expect(app.editor).toContainText("@mine");
});

test("a source too long for a link is refused", async ({ app, page }) => {
  await app.open(
    "long.c",
    `${SUM}\n${randomBytes(900_000)
      .toString("base64")
      .replace(/.{1,99}/g, "// $&\n")}`,
  );
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText("too long for a link");
});

const NAME = "</script><img src=x onerror=alert(1)>`{{x}}&amp;'";
const HOSTILE = `define void @"${NAME}"() {\n"${NAME}":\n\n  ; </pre></textarea> \`\`\` {% raw %} <!--\n  ret void\n}`;

test("names stay text in the page and in every snippet", async ({ app, page, notes }) => {
  await app.write(HOSTILE);
  await app.view("Graph");
  await app.blocks.first().locator(".title").click();
  await app.settled();
  const snippets = {};
  for (const form of ["Element", "Markdown", "Iframe"]) snippets[form] = await copy(app, form);
  for (const [form, snippet] of Object.entries(snippets)) {
    expect(snippet).not.toMatch(/<img|\{[{%]|`|<!--/);
    await notes(snippet, "");
    const scope = form === "Iframe" ? page.frameLocator("iframe") : page;
    const figure = await new Figure(scope).shown();
    expect(await figure.get("source")).toBe(HOSTILE);
    await expect(figure.blocks).toHaveAttribute("data-block", NAME);
    await expect(figure.alert).toHaveCount(0);
    await expect(scope.locator("img")).toHaveCount(0);
  }
});

test("Embed writes a fenced block, with the parts that are ticked", async ({ app, page }) => {
  await app.write(SUM);
  await app.view("SSA");
  await app.press("ArrowRight");
  await app.button("Embed").click();
  await app.button("Markdown").click();
  await page.getByRole("checkbox", { name: "details" }).uncheck();
  await page.getByRole("checkbox", { name: "editable" }).check();
  const attributes =
    'data-language="c" data-function="sum" data-view="ssa" data-step="assign/s" data-panels="source graph steps" data-editable';
  await expect(page.getByRole("textbox", { name: "Markup" })).toHaveValue(
    `<script src="phiscope.js"></script>\n\n<div class="phiscope" ${attributes} markdown>\n\n\`\`\`c\n${SUM}\n\`\`\`\n\n</div>\n`,
  );
});

test("the page for an iframe fills its frame, and tells of a cut-off link", async ({ page }) => {
  await page.setViewportSize({ width: 700, height: 500 });
  const url = new URL(`embed.html${fragment({ source: SUM, view: "ssa", step: "5" })}`, APP_URL)
    .href;
  await page.goto(url);
  await new Figure(page).stepOn(5);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(500);
  await page.goto(url.slice(0, -9));
  await expect(page.getByRole("alert")).toContainText("cut off");
});
