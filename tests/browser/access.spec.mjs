// The app for every reader: any theme, any width, by keyboard and by screen reader.
import AxeBuilder from "@axe-core/playwright";
import { preview } from "vite";
import { App } from "./app.mjs";
import { counter, expect, test } from "./fixtures.mjs";

async function violations(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ preload: false })
    .analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
  );
}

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

for (const width of [360, 768, 1024]) {
  test(`nothing overflows at ${width} pixels`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 740 });
    await app.view("SSA");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expect(app.button("Next step")).toBeInViewport({ ratio: 1 });
    await expect(app.blocks.first()).toBeInViewport();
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
