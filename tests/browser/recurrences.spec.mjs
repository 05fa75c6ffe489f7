// The Recurrences view, as the app first opens on it.
import { expect, test } from "./fixtures.mjs";

test("the first screen has the chain, its derivation and the verdict of a run", async ({ app }) => {
  await expect(app.panel.locator(".headline")).toHaveText("s1 = {0,+,0,+,3}L1");
  await expect(app.graph.locator(".disc")).toHaveCount(5);
  await expect(app.panel.getByText("All 7 values agree.")).toBeVisible();
  await app.panel.getByLabel("n", { exact: true }).fill("4");
  await expect(app.panel.locator(".verdict")).toHaveText("All 5 values agree. f(4) returns 18.");
  await app.button("LLVM").click();
  await expect(app.panel).toContainText("{0,+,0,+,3}<%for.head>");
});

test("a count simplifies while an assumption is typed", async ({ app }) => {
  const caption = app.graph.locator('[data-loop="for.head"] .trips');
  await caption.click();
  await expect(app.panel.locator(".headline")).toHaveText("L1: max(n, 0) trips");
  const field = app.panel.getByLabel("Assume");
  await field.pressSequentially("n >");
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await app.page.keyboard.type(" 0");
  await expect(caption).toHaveText("n trips");
  await expect(app.block("entry")).toContainText("assume(n0 > 0)");
});
