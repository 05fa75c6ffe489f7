// Finding one's way in a large graph.
import AxeBuilder from "@axe-core/playwright";
import { expect, loops, test } from "./fixtures.mjs";

const BLOCKS = 6 * 60 + 1;
const painted = (app) => app.graph.locator(".canvas > svg [data-block]");
const paper = (app, name) => app.block(name).locator(".paper");

async function find(app, words) {
  await app.graph.press("/");
  await app.page.keyboard.insertText(words);
  await app.page.getByRole("listbox", { name: "Find" }).getByRole("option").first().waitFor();
  await app.press("Enter");
}

test.beforeEach(async ({ app }) => {
  await app.open("loops.c", loops(60));
  await app.view("Graph");
});

test("every block, loop and edge has its hook and its place, and few are painted", async ({
  app,
}) => {
  await expect(app.blocks).toHaveCount(BLOCKS);
  await expect(app.graph.locator("[data-loop]")).toHaveCount(60);
  await expect(app.graph.locator("[data-edge]")).toHaveCount(8 * 60);
  expect(await painted(app).count()).toBeLessThan(20);
  const top = (name) => paper(app, name).evaluate((rect) => rect.getBoundingClientRect().top);
  const [first, far] = [await top("for.head"), await top("for50.head")];
  await app.graph.hover();
  await app.page.mouse.wheel(0, far - first);
  await expect.poll(() => top("for50.head")).toBeCloseTo(first, -1);
  await expect(app.block("for50.head")).toContainText("< n");
});

test("zooming out leaves names, and then a sketch", async ({ app }) => {
  for (let times = 0; times < 5; times++) await app.press("-");
  await expect(painted(app).locator("text.code")).toHaveCount(0);
  await expect(app.block("if2.end").getByText("B11")).toBeVisible();
  await app.press("0");
  await expect(painted(app)).toHaveCount(0);
  await expect(app.graph.locator(".sketch .cards").first()).toBeInViewport();
  await expect(app.blocks).toHaveCount(BLOCKS);
});

test("a block that a jump left behind catches up as it comes into sight", async ({ app }) => {
  await app.view("SSA");
  await app.press("End");
  await find(app, "for30.head");
  await expect(app.block("for30.head")).toContainText(/sum\d+ = φ\(sum\d+, sum\d+\)/);
  await app.press("Home");
  await expect(app.block("for30.head")).not.toContainText("φ");
});

test("a loop folds and unfolds where it stands", async ({ app }) => {
  await find(app, "for30.head");
  const handle = app.graph.locator('[data-fold="for30.head"]');
  const before = await handle.boundingBox();
  await handle.click();
  await app.settled();
  await expect(app.block("for30.head")).toContainText("5 blocks");
  await expect(app.blocks).toHaveCount(BLOCKS - 4);
  expect(Math.abs((await handle.boundingBox()).y - before.y)).toBeLessThan(15);
  await app.press("f");
  await expect(app.blocks).toHaveCount(BLOCKS);
});

test("all loops fold, for that function alone, and a search opens one", async ({ app }) => {
  await app.button("Fold loops").click();
  await expect(app.blocks).toHaveCount(2 * 60 + 1);
  await find(app, "count + 42");
  await expect(app.blocks).toHaveCount(2 * 60 + 5);
  await expect(app.block("if42.end")).toBeInViewport();
  await app.open("other.c", loops(3));
  await expect(app.blocks).toHaveCount(19);
});

test("a search finds a version as it is typed, from far away", async ({ app }) => {
  await app.button("SSA").last().click();
  await app.button("Fit").click();
  await find(app, "count100");
  await expect(app.graph.locator("[data-def]", { hasText: "count100" })).toBeInViewport();
  await expect(app.panel.locator(".headline")).toHaveText("count100");
});

test("the map moves the camera", async ({ app, page }) => {
  const { x, y, width, height } = await page.locator(".minimap").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(app.block("for31.head")).toBeInViewport();
  const sight = await page.locator(".minimap .sight").boundingBox();
  expect(sight.y + sight.height / 2).toBeCloseTo(y + height / 2, -1);
});

test("one variable is followed through the renaming", async ({ app }) => {
  await app.view("SSA");
  const steps = async () => Number(await app.scrubber.getAttribute("aria-valuemax"));
  await app.panel.getByRole("textbox", { name: "Follow" }).fill("i'20");
  await expect.poll(steps).toBeLessThan(20);
  await app.graph.press("End");
  await app.settled();
  for (let times = 0; times < 4; times++) await app.press("ArrowLeft");
  await expect(app.sentence).toContainText("i′20");
  await expect(app.panel.locator(".stack")).toHaveCount(1);
});

test("two fingers zoom, and one pans", async ({ app, page }) => {
  const touch = await page.context().newCDPSession(page);
  const fingers = (type, ...points) =>
    touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  const start = await paper(app, "for.head").boundingBox();
  await fingers("touchStart", [600, 400]);
  await fingers("touchMove", [600, 340]);
  await fingers("touchEnd");
  await expect.poll(() => paper(app, "for.head").boundingBox()).toMatchObject({ y: start.y - 60 });
  await fingers("touchStart", [550, 200], [650, 200]);
  await fingers("touchMove", [500, 200], [700, 200]);
  await fingers("touchEnd");
  const width = async () => (await paper(app, "for.head").boundingBox()).width;
  await expect.poll(width).toBeCloseTo(2 * start.width, 0);
});

test("the tools are accessible", async ({ app, page }) => {
  await app.button("Fold loops").click();
  await app.picker("Find").click();
  await page.getByRole("listbox").getByRole("option").first().waitFor();
  const { violations } = await new AxeBuilder({ page })
    .options({ preload: false })
    .include(".stage")
    .analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
});

test("on a phone, the source follows a step without scrolling the graph away", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.view("SSA");
  await app.press("End");
  for (let times = 0; times < 2; times++) await app.press("ArrowLeft");
  await expect
    .poll(() => page.locator(".cm-scroller").evaluate((box) => box.scrollTop))
    .toBeGreaterThan(10_000);
  expect(await page.evaluate(() => scrollY)).toBe(0);
});
