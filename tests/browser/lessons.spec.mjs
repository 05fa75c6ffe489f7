// Stepping through a lesson, and the controls of the views.
import { readFileSync } from "node:fs";
import { faults } from "./faults.mjs";
import { chain, counter, expect, test } from "./fixtures.mjs";

const gallery = JSON.parse(readFileSync("public/examples/index.json", "utf8"));

const step = async (app) => Number(await app.scrubber.getAttribute("aria-valuenow"));
const steps = async (app) => Number(await app.scrubber.getAttribute("aria-valuemax"));

/** All that a step shows. */
const shown = async (app) => ({
  graph: await app.graph.locator("svg").innerHTML(),
  panel: await app.panel.textContent(),
  sentence: await app.sentence.textContent(),
});

async function goToRenaming(app) {
  await app.view("SSA");
  await app.press("End");
  while ((await app.panel.getByText("just pushed").count()) === 0) await app.press("ArrowLeft");
}

test("the buttons and the keys step alike", async ({ app }) => {
  await app.view("SSA");
  const last = await steps(app);
  const ends = [2, last, last - 1, 1];
  for (const [index, button] of [
    "Next step",
    "Last step",
    "Previous step",
    "First step",
  ].entries()) {
    await app.button(button).click();
    await app.settled();
    expect(await step(app), button).toBe(ends[index]);
  }
  for (const [index, key] of ["ArrowRight", "End", "ArrowLeft", "Home"].entries()) {
    await app.press(key);
    expect(await step(app), key).toBe(ends[index]);
  }
});

test("a step looks the same however it is reached", async ({ app }) => {
  await app.open("count.ll", counter());
  await app.view("SSA");
  const forwards = [await shown(app)];
  while ((await step(app)) < (await steps(app))) {
    await app.press("ArrowRight");
    forwards.push(await shown(app));
  }
  expect(new Set(forwards.map(({ sentence }) => sentence)).size).toBeGreaterThan(10);
  while ((await step(app)) > 1) {
    await app.press("ArrowLeft");
    expect(await shown(app)).toEqual(forwards[(await step(app)) - 1]);
  }
  const { x, y, width } = await app.scrubber.boundingBox();
  await app.page.mouse.move(x + width * 0.9, y + 9);
  await app.page.mouse.down();
  const reached = [];
  for (const share of [0.2, 0.7, 1.1]) {
    await app.page.mouse.move(x + width * share, y + 9);
    await app.settled();
    reached.push(await step(app));
    expect(await shown(app)).toEqual(forwards[reached.at(-1) - 1]);
  }
  expect(reached[0]).toBeLessThan(reached[1]);
  expect(reached[2]).toBe(forwards.length);
});

test("renaming shows the tree, the stacks, the pseudocode and the source line", async ({ app }) => {
  await goToRenaming(app);
  await expect(app.panel.locator("svg [aria-current=true]")).toHaveCount(1);
  await expect(app.panel.locator(".stack.fresh")).toHaveCount(1);
  await expect(app.panel.locator(".pseudocode [aria-current=true]")).toContainText("push");
  await expect(app.editor.locator(".marked")).toHaveCount(1);
});

test("play runs to the end and stops", async ({ app, page }) => {
  await app.open("count.ll", counter());
  await app.view("SSA");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("Speed 16×");
  await app.button("Play").click();
  await expect(app.button("Pause")).toBeVisible();
  await expect(app.button("Play")).toBeVisible({ timeout: 60_000 });
  expect(await step(app)).toBe(await steps(app));
});

test("the step outlasts a look at another view, and an edit", async ({ app, page }) => {
  await goToRenaming(app);
  const sentence = await app.sentence.textContent();
  await app.view("Graph");
  await app.view("SSA");
  await expect(app.sentence).toHaveText(sentence);
  await app.editor.getByText("int s = 0;").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(" s = 42;");
  await expect(app.graph).toContainText("42");
  await app.settled();
  await expect(app.sentence).toHaveText(sentence);
});

test("the flavour of SSA decides the phis", async ({ app }) => {
  await app.view("SSA");
  const phis = async (flavour) => {
    await app.button(flavour).click();
    await app.settled();
    await app.press("End");
    return app.graph.locator("[data-block] .phi").count();
  };
  expect(await phis("Pruned")).toBe(4);
  expect(await phis("Minimal")).toBe(6);
});

test("the camera follows the step through a large function", async ({ app }) => {
  const start = "(i32 %x) {\n  %p = alloca i32\n  store i32 0, ptr %p\n  br label %b0";
  const end = "  store i32 1, ptr %p\n  ret void";
  await app.open("long.ll", chain(100, 5).replace("(i32 %x) {", start).replace("  ret void", end));
  await app.view("SSA");
  const { x, y, width } = await app.scrubber.boundingBox();
  await app.page.mouse.click(x + width * 0.7, y + 9);
  await app.settled();
  await expect(app.graph.locator("[data-block].current .paper")).toBeInViewport();
  await expect(app.graph.locator("[data-block].current")).toContainText("_4");
  await expect(app.block("b0")).not.toBeInViewport();
});

test("a run takes the inputs that are typed, for that function alone", async ({ app }) => {
  await app.view("Run");
  const input = app.panel.getByRole("spinbutton", { name: "n" });
  const start = await input.inputValue();
  await input.clear();
  await input.pressSequentially("10");
  await expect(app.panel).toContainText("returns 135");
  await expect(input).toBeFocused();
  await app.write("int g(int n) { return n; }");
  await expect(input).toHaveValue(start);
});

test("each loop has its trips, and a click on a recurrence explains it", async ({ app }) => {
  await app.view("Recurrences");
  await expect(app.graph.locator("[data-loop]")).toHaveText([/max\(n, 0\) trips/, /3 trips/]);
  await app.graph.getByText("{0,+,0,+,3}").first().click();
  await expect(app.panel.locator(".headline")).toContainText("{0,+,0,+,3}");
  await expect(app.editor.locator(".marked", { hasText: "s += k" })).toBeVisible();
  await app.graph.getByText("{0,+,1}").first().click();
  await expect(app.panel.locator(".headline")).toContainText("{0,+,1}");
});

test("an assumption simplifies a count, and a faulty one is marked", async ({ app }) => {
  await app.view("Recurrences");
  const outer = app.graph.locator("[data-loop]").first();
  const assumption = app.panel.getByRole("textbox");
  await assumption.fill("n > 0");
  await expect(outer).toHaveText(/^L1\s*n trips/);
  await assumption.fill("n >");
  await expect(assumption).toHaveAttribute("aria-invalid", "true");
  await expect(assumption).toHaveAccessibleDescription(/\w+/);
  await expect(outer).toContainText("max(n, 0)");
});

for (const { title, view } of gallery) {
  test(`the example "${title}" opens in its view, and draws cleanly in all`, async ({
    app,
    page,
  }) => {
    await app.view(view === "graph" ? "SSA" : "Graph");
    await app.choose("Examples", title);
    await expect(page.getByRole("tab", { selected: true })).toHaveText(new RegExp(view, "i"));
    for (const name of await app.views()) {
      await app.view(name);
      expect(await faults(app), name).toEqual([]);
      await app.press("End");
      expect(await faults(app), `${name}, at its end`).toEqual([]);
    }
  });
}
