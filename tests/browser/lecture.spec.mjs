// The lecture hall and the handout.
import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures.mjs";

const HOSTILE = `define void @"</script><img src=x onerror=alert(1)>"(i1 %c) {
"<img src=x onerror=alert(2)>":
  br i1 %c, label %"]]></style>", label %"$&</svg>"
"]]></style>":
  br label %"$&</svg>"
"$&</svg>":
  ret void
}`;

async function save(app, label) {
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button(label).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** The names of an SVG file's elements, and its text. */
const read = (page, bytes) =>
  page.evaluate((markup) => {
    const svg = new DOMParser().parseFromString(markup, "image/svg+xml");
    const tags = new Set(Array.from(svg.querySelectorAll("*"), (it) => it.localName));
    const texts = Array.from(svg.querySelectorAll("text"), (it) => it.textContent);
    return { tags: [...tags], texts };
  }, bytes.toString());

async function openHandout(app) {
  await app.button("Export").click();
  await app.button("Handout").click();
  await expect(app.button("Print")).toBeEnabled({ timeout: 20_000 });
  return app.page.locator(".handout figure");
}

test("a clicker steps a presentation, in large type", async ({ app, page }) => {
  const height = async () => (await app.sentence.locator("span span").first().boundingBox()).height;
  const usual = await height();
  await app.button("Present").click();
  await expect(app.editor).toBeHidden();
  for (const key of ["PageDown", "ArrowRight", "ArrowDown", " ", "PageUp", "F5"])
    await app.press(key);
  await expect(app.scrubber).toHaveAttribute("aria-valuetext", /^Step 4 of/);
  await app.press("Home");
  expect(await height()).toBeGreaterThan(1.4 * usual);
  await expect(app.button("Next step")).toBeInViewport({ ratio: 1 });
  await app.press(".");
  await expect(app.button("Show the slide")).toBeVisible();
  await app.press("PageDown");
  await app.press("s");
  await expect(app.editor).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("Present")).toBeFocused();
  await expect(app.scrubber).toHaveAttribute("aria-valuetext", /^Step 1 of/);
});

test("a clicker shows each answer, and then the next question", async ({ app }) => {
  await app.view("SSA");
  await app.button("Present").click();
  await app.button("Predict").click();
  await app.settled();
  await app.press("PageDown");
  await expect(app.panel.getByRole("status")).toContainText("Answer: B1");
  await app.press("PageDown");
  await expect(app.panel).toContainText("Question 2 of");
  await expect(app.panel.getByRole("status")).toBeEmpty();
});

test("the current step is saved as SVG and as PNG", async ({ app, page }) => {
  await app.view("SSA");
  await app.press("End");
  await app.button("Export").click();
  const [svg, png] = [await save(app, "Figure as SVG"), await save(app, "Figure as PNG")];
  expect(svg.name).toMatch(/^f-ssa-\d+\.svg$/);
  expect((await read(page, svg.bytes)).texts).toEqual(
    await app.graph.locator("text").allTextContents(),
  );
  // It needs no font and no style sheet: each text has its outlines.
  expect(`${svg.bytes}`).not.toMatch(/<style|var\(--|<text(?![^>]*fill-opacity="0")/);
  expect(`${svg.bytes}`).toContain("</text><path");
  expect(png.bytes.readUInt32BE(16)).toBe(3 * /width="(\d+)"/.exec(svg.bytes)[1]);
  await page.keyboard.press("Escape");
  await app.view("Dominators");
  await app.button("Export").click();
  const tree = await save(app, "Dominator tree as SVG");
  expect((await read(page, tree.bytes)).texts).toContain("B6");
});

test("a handout has every step, and leaves the reader's place alone", async ({ app, page }) => {
  await app.view("Dominators");
  await app.press("ArrowRight");
  const [place, sentence] = [
    await app.scrubber.getAttribute("aria-valuetext"),
    await app.sentence.textContent(),
  ];
  const sheets = await openHandout(app);
  await expect(sheets).toHaveCount(Number(/of (\d+)/.exec(place)[1]));
  await expect(sheets.nth(1)).toContainText(sentence);
  const pages = `${await page.pdf({ format: "A4" })}`.match(/\/Type \/Page\b/g).length;
  expect(pages).toBeGreaterThanOrEqual((await sheets.count()) / 4);
  expect(pages).toBeLessThanOrEqual((await sheets.count()) / 2);
  await app.button("Close").click();
  await expect(app.scrubber).toHaveAttribute("aria-valuetext", place);
});

test("a handout of questions has no answers", async ({ app }) => {
  await app.view("Loops");
  await app.button("Predict").click();
  await app.button("Show answer").click();
  const sheets = await openHandout(app);
  await expect(sheets).toContainText(["that B1 heads?", "that B3 heads?"]);
  await expect(sheets.locator(".marked, [data-loop]")).toHaveCount(0);
});

test("names stay text in a question, a presentation, an SVG and a handout", async ({
  app,
  page,
}) => {
  const injected = page.locator("img[onerror], .app script, .handout script");
  await app.open("hostile.ll", HOSTILE);
  await app.view("Dominators");
  await app.press("n");
  await expect(app.graph.locator("[aria-live]")).toContainText("<img src=x onerror=alert(2)>");
  await app.button("Export").click();
  const { name, bytes } = await save(app, "Figure as SVG");
  const { tags, texts } = await read(page, bytes);
  expect(name).toMatch(/^[\w-]+\.svg$/);
  expect(tags.filter((tag) => /img|script|parsererror/.test(tag))).toEqual([]);
  expect(texts).toEqual(expect.arrayContaining(["]]></style>", "$&</svg>"]));
  await page.keyboard.press("Escape");
  await openHandout(app);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("</script><img src=x");
  await expect(injected).toHaveCount(0);
  await app.button("Close").click();
  await app.button("Present").click();
  await app.button("Predict").click();
  await app.panel.getByRole("textbox").fill("<img/src=x/onerror=alert(3)>");
  await app.press("Enter");
  await expect(app.panel.getByRole("status")).toContainText("<img/src=x/onerror=alert(3)>");
  await expect(injected).toHaveCount(0);
});
