// The app for every reader: any theme, any width, by keyboard and by screen reader.
import { preview } from "vite";
import { App } from "./app.mjs";
import { violations } from "./axe.mjs";
import { counter, expect, test } from "./fixtures.mjs";

for (const colorScheme of ["light", "dark"]) {
  test.describe(colorScheme, () => {
    test.use({ colorScheme });

    test("axe finds nothing in any view", async ({ app, page }) => {
      for (const view of await app.views()) {
        await app.view(view);
        await app.press("End");
        await app.press("PageUp");
        expect(await violations(page), view).toEqual([]);
      }
    });

    test("axe finds nothing in any question or reply", async ({ app, page }) => {
      await app.button("Predict").click();
      const answers = { Dominators: "B2", SSA: "B1", Ranges: "[", Loops: "B0", Recurrences: "t" };
      for (const [view, answer] of Object.entries(answers)) {
        await app.view(view);
        await app.panel.getByRole("textbox").fill(answer);
        await app.press("Enter");
        await expect(app.panel.getByRole("status")).not.toBeEmpty();
        expect(await violations(page), view).toEqual([]);
      }
    });

    test("axe finds nothing in a presentation, an export or a handout", async ({ app, page }) => {
      await app.button("Present").click();
      await app.press("PageDown");
      expect(await violations(page)).toEqual([]);
      await app.button("Leave").click();
      await app.view("Recurrences");
      await app.button("Export").click();
      expect(await violations(page)).toEqual([]);
      await app.button("Handout").click();
      await expect(app.button("Print")).toBeEnabled();
      expect(await violations(page)).toEqual([]);
      await page.getByLabel("Layout").selectOption({ index: 2 });
      expect(await violations(page)).toEqual([]);
    });

    test("axe finds nothing in a menu or an error", async ({ app, page }) => {
      await app.write(counter());
      await page.keyboard.type("define (");
      await app.picker("Examples").click();
      expect(await violations(page)).toEqual([]);
    });
  });
}

test("the theme follows the system, until the reader chooses", async ({ app, page }) => {
  const body = page.locator("body");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", "rgb(17, 21, 27)");
  await page.emulateMedia({ colorScheme: "light" });
  await app.button("Light").click();
  await page.reload();
  await expect(body).toHaveCSS("background-color", "rgb(17, 21, 27)");
});

test("the keyboard alone reaches a view and steps it", async ({ app, page }) => {
  const focused = page.locator(":focus");
  const tabTo = async (role) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      if ((await focused.getAttribute("role")) === role) return;
    }
    throw new Error(`Tab never reaches a ${role}`);
  };
  await tabTo("tab");
  await app.press("Home");
  await app.press("ArrowRight");
  await app.press("ArrowRight");
  await expect(focused).toHaveText("SSA");
  await expect(focused).toHaveAttribute("aria-selected", "true");
  await tabTo("slider");
  await app.press("ArrowRight");
  await expect(focused).toHaveAttribute("aria-valuetext", /^Step 2 of/);
  await expect(app.sentence).toHaveAttribute("aria-live", "polite");
});

test("the keyboard reaches each block, row, name and loop, and says what it is", async ({
  app,
  page,
}) => {
  const speech = app.graph.locator("[aria-live]");
  await app.view("Recurrences");
  await app.press("j");
  await expect(speech).toHaveText("L1 max(n, 0) trips");
  await app.press("Enter");
  await expect(app.panel.locator(".headline")).toHaveText("L1: max(n, 0) trips");
  await app.press("n");
  await app.press("n");
  await expect(speech).toHaveText("B1 for.head line 3, leads to B2 on T, B6 on F");
  await app.press("j");
  await expect(speech).toContainText("i1 = φ(i0, i2)");
  const [ring, block] = [page.locator(".cursor > div"), app.block("for.head")];
  const [inner, outer] = [await ring.boundingBox(), await block.boundingBox()];
  expect(inner.y > outer.y && inner.y + inner.height < outer.y + outer.height).toBe(true);
  await app.press("Enter");
  await expect(app.panel.locator(".headline")).toContainText("i1 = {0,+,1}");
  await app.press("w");
  await app.press("w");
  await expect(speech).toHaveText("i0");
  await expect(app.graph.locator(".lit")).toHaveText(["i0", "i0"]);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 800 } });

  test("a tap steps, points at a name and answers a question", async ({ app }) => {
    await app.page.getByRole("tab", { name: "SSA" }).tap();
    await app.settled();
    await app.button("Next step").tap();
    await expect(app.scrubber).toHaveAttribute("aria-valuetext", /^Step 2 of/);
    await app.block("entry").locator("[data-name]").first().tap();
    await expect(app.graph.locator(".lit")).not.toHaveCount(0);
    await app.button("Predict").tap();
    await app.settled();
    await app.button("Fit").tap();
    await app.block("for.head").locator(".tick-box").tap();
    await app.button("Check answer").tap();
    await expect(app.panel.getByRole("status")).toContainText("Right.");
  });
});

test("nothing moves for a reader who asks for less motion", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.evaluate(() => {
    window.moved = [];
    for (const type of ["animationstart", "transitionrun"])
      addEventListener(type, (event) => moved.push(event.target.className), true);
  });
  for (const view of await app.views()) {
    await app.view(view);
    for (const key of ["ArrowRight", "End", "+", "0", "n"]) await app.press(key);
  }
  expect(await page.evaluate(() => [...moved, ...document.getAnimations()])).toEqual([]);
});

for (const width of [360, 768, 1024, 1180, 1420]) {
  test(`nothing overflows at ${width} pixels`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 740 });
    await app.view("SSA");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expect(app.button("Next step")).toBeInViewport({ ratio: 1 });
    await expect(app.blocks.first()).toBeInViewport();
    await app.button("As written").click({ trial: true });
  });
}

test("the app works from a server, under any path", async ({ page }) => {
  const server = await preview({ root: "web", base: "/course/notes/", preview: { port: 0 } });
  try {
    const app = await App.start(page, server.resolvedUrls.local[0]);
    await expect(app.blocks).toHaveCount(7);
    expect(app.errors).toEqual([]);
  } finally {
    await server.close();
  }
});
