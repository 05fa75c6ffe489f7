// The page outlives whatever becomes of the core.
import { counter, expect, test } from "./fixtures.mjs";

/** Every text reaches the core through the worker's encoder, so a fault there is a fault in the core. */
function breakCore(page, how) {
  return page.workers()[0].evaluate((how) => {
    const faults = {
      hang() {
        for (;;);
      },
      crash() {
        throw new WebAssembly.RuntimeError("unreachable");
      },
    };
    TextEncoder.prototype.encodeInto = faults[how];
  }, how);
}

async function typeOver(app, text) {
  await app.editor.click();
  await app.page.keyboard.press("ControlOrMeta+a");
  // ASCII alone would be copied without the encoder.
  await app.page.keyboard.insertText(`; φ\n${text}`);
}

test("long work shows progress, and can be cancelled and resumed", async ({ app, page }) => {
  await breakCore(page, "hang");
  await typeOver(app, counter());
  await expect(page.getByRole("progressbar")).toBeVisible();
  await app.button("Cancel").click();
  await expect(page.getByText("Cancelled while reading the source")).toBeVisible();
  await app.button("Resume").click();
  await expect(app.block("head")).toBeVisible();
});

test("a newer edit ends work that is no longer wanted", async ({ app, page }) => {
  await breakCore(page, "hang");
  await typeOver(app, counter("old"));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await typeOver(app, counter("new"));
  await expect(app.picker("Function")).toContainText("new");
});

test("a crash is reported, keeps the text, and is recovered from", async ({ app, page }) => {
  await breakCore(page, "crash");
  await typeOver(app, counter());
  await expect(page.getByRole("alert")).toContainText("failed while reading the source");
  await expect(app.editor).toContainText("@count");
  await app.button("Try again").click();
  await expect(app.block("head")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});
