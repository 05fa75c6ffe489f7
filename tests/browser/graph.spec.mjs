// Looking at the graph.
import { faults } from "./faults.mjs";
import { chain, counter, expect, repeat, test } from "./fixtures.mjs";

const place = (app, name) => app.block(name).locator(".paper").boundingBox();

test("drag and wheel pan, the buttons and Ctrl+wheel zoom, and Fit undoes it all", async ({
  app,
  page,
}) => {
  await app.open("count.ll", counter());
  const start = await place(app, "head");
  await page.mouse.move(400, 150);
  await page.mouse.down();
  await page.mouse.move(450, 180);
  await page.mouse.up();
  expect(await place(app, "head")).toMatchObject({ x: start.x + 50, y: start.y + 30 });
  await page.mouse.wheel(0, 30);
  await expect.poll(() => place(app, "head")).toMatchObject({ y: start.y });

  await app.button("Zoom in").click();
  const { width } = await place(app, "head");
  expect(width).toBeGreaterThan(start.width * 1.2);
  await app.graph.hover();
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 100);
  await expect.poll(async () => (await place(app, "head")).width).toBeLessThan(width);
  await page.keyboard.up("Control");

  await app.button("Fit").click();
  expect(await place(app, "head")).toEqual(start);
});

test("a click beside a row picks it, and one on the strip picks the block", async ({
  app,
  page,
}) => {
  await app.open("count.ll", counter());
  await app.view("Graph");
  const { x, y, width } = await place(app, "body");
  const row = await app.block("body").locator(".code").boundingBox();
  await page.mouse.click(x + width - 4, row.y + row.height / 2);
  await expect(app.panel.locator(".headline")).toHaveText("i");
  await page.mouse.click(x + width / 2, y + 8);
  await expect(app.panel).toContainText("Block B2");
});

test("the keyboard pans, zooms, fits and picks", async ({ app }) => {
  await app.open("count.ll", counter());
  await app.view("Graph");
  const start = await place(app, "head");
  await app.press("ArrowDown");
  expect((await place(app, "head")).y).toBeLessThan(start.y);
  await app.press("-");
  expect((await place(app, "head")).width).toBeLessThan(start.width);
  await app.press("0");
  expect(await place(app, "head")).toEqual(start);

  await app.block("head").click({ position: { x: 60, y: 8 } });
  await app.settled();
  const clicked = await app.panel.textContent();
  await app.press("Escape");
  await expect(app.panel).not.toHaveText(clicked);
  await app.press("n");
  await app.press("n");
  await expect(app.panel).toHaveText(clicked);
});

test("instructions are short, or as written", async ({ app }) => {
  await app.open("count.ll", counter());
  await app.view("Graph");
  await expect(app.block("body")).toContainText("+ 1");
  await app.button("As written").click();
  await expect(app.block("body")).toContainText("%next = add nsw i32 %old, 1");
});

test("pointing at a name shows its definition and uses, in the graph and the source", async ({
  app,
}) => {
  await app.open(
    "twice.ll",
    "define i32 @f(i32 %a) {\n  %sum = add i32 %a, 1\n  %sq = mul i32 %sum, %sum\n  ret i32 %sq\n}",
  );
  await app.view("Graph");
  const lit = app.graph.locator(".lit");
  await app.graph.locator("[data-def]", { hasText: "sum" }).hover();
  await expect(lit).toHaveText([/sum/, /sum/, /sum/]);
  await expect(app.editor.locator(".definition")).toHaveText("%sum");
  await expect(app.editor.locator(".use")).toHaveCount(2);

  await app.panel.hover();
  await expect(lit).toHaveCount(0);
  await app.editor.getByText("%sum = add").hover({ position: { x: 36, y: 10 } });
  await expect(lit).toHaveText([/sum/, /sum/, /sum/]);
});

test("a large function has every block, and the rows that are in sight", async ({ app, page }) => {
  await app.open("chain.ll", chain(300, 20));
  await app.view("Graph");
  await expect(app.blocks).toHaveCount(301);
  await expect(app.block("b0")).toContainText("v0_19");
  expect(await app.graph.locator("text").count()).toBeLessThan(200);
  await app.graph.hover();
  await page.mouse.wheel(0, (await place(app, "b200")).y - 200);
  await expect(app.block("b200").getByText("v200_5", { exact: false }).first()).toBeInViewport();
  await expect(app.block("b0")).not.toContainText("v0_19");
});

test("the rows of a very tall block stay in order as it scrolls", async ({ app, page }) => {
  await app.open("tall.ll", chain(1, 2000));
  await app.view("Graph");
  await app.graph.hover();
  await page.mouse.wheel(0, 20_000);
  await expect(app.block("b0")).not.toContainText("v0_0");
  await page.mouse.wheel(0, -300);
  await app.settled();
  const names = await app.block("b0").locator("[data-def]").allTextContents();
  const numbers = names.map((name) => Number(name.split("_")[1]));
  expect(numbers.length).toBeGreaterThan(30);
  expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));
});

test("a 100-way switch draws cleanly", async ({ app }) => {
  const cases = repeat(100, (index) => ` i32 ${index}, label %c${index}`);
  const arms = repeat(100, (index) => `c${index}:\n  br label %top\n`);
  const start = "define void @f(i32 %x) {\n  br label %top\ntop:\n";
  await app.open(
    "switch.ll",
    `${start}  switch i32 %x, label %out [${cases} ]\n${arms}out:\n  ret void\n}`,
  );
  expect(await faults(app)).toEqual([]);
});

test("markup in a name stays text", async ({ app, page }) => {
  const name = "<img src=x>&amp;</svg>";
  await app.open(
    "names.ll",
    counter(`"${name}"`).replaceAll(/\b(head|i)\b/g, (word) => `"${word}${name}"`),
  );
  await expect(app.picker("Function")).toContainText(name);
  for (const view of await app.views()) {
    await app.view(view);
    if (view !== "Nests") await expect(app.block(`head${name}`)).toBeVisible();
    await expect(page.locator("img[src=x], image")).toHaveCount(0);
  }
});
