// Predict mode, in the app and in the element.
import { violations } from "./axe.mjs";
import { element, test as inNotes } from "./figures.mjs";
import { expect, test } from "./fixtures.mjs";

test("blocks are clicked or typed, and a wrong one gets its path", async ({ app }) => {
  const [answer, reply] = [app.panel.getByRole("textbox"), app.panel.getByRole("status")];
  await app.button("Predict").click();
  await app.panel.getByLabel("Questions").selectOption("Loops");
  await app.button("Skip question").click();
  await expect(app.panel).toContainText("Which blocks are in the loop that B3 heads?");
  await expect(app.graph.locator("[data-loop]")).toHaveCount(0);
  await answer.fill("b4");
  for (const name of ["for2.head", "for.body"]) await app.block(name).click();
  await expect(answer).toHaveValue("b4, B3, B2");
  await app.button("Check answer").click();
  await expect(reply).toContainText("the path B0 → B1 → B2 avoids B3");
  await expect(app.graph.locator("[data-edge].contrasted")).toHaveCount(2);
  await app.block("for.body").click();
  await expect(reply).toBeEmpty();
  await answer.press("Enter");
  await expect(reply).toContainText("Right.");
});

test("the keyboard alone answers, and goes on to the next question", async ({ app, page }) => {
  await app.view("SSA");
  await app.button("Predict").press("Enter");
  await app.settled();
  await app.graph.focus();
  for (const key of ["n", "n", "Enter"]) await app.press(key);
  await expect(app.graph.locator("[aria-live]")).toContainText("B1 for.head your pick");
  await app.panel.getByRole("textbox").press("Enter");
  await expect(app.panel.getByRole("status")).toContainText("Right.");
  await page.keyboard.press("Enter");
  await expect(app.panel).toContainText("Question 2 of");
  await expect(app.panel.getByRole("textbox")).toBeFocused();
});

test("pointing at the source does not tell which version a use reads", async ({ app, page }) => {
  await app.button("Predict").click();
  await app.panel.getByLabel("Questions").selectOption("Versions");
  await app.settled();
  const before = await app.editor.innerHTML();
  const box = await app.editor.getByText("return").boundingBox();
  await page.mouse.move(box.x + box.width + 11, box.y + box.height / 2);
  await app.settled();
  expect(await app.editor.innerHTML()).toBe(before);
  await expect(app.graph.locator(".lit")).toHaveCount(0);
});

test("another example keeps the student in Predict mode", async ({ app }) => {
  await app.button("Predict").click();
  await app.choose("Examples", "Duff");
  await expect(app.button("Predict")).toHaveAttribute("aria-pressed", "true");
});

inNotes("a figure asks what the lecturer chose", async ({ notes }) => {
  const figure = await (
    await notes(element('view="ssa" step="5" predict="trips,chain/s"'))
  ).shown();
  const [answer, reply] = [figure.host.getByRole("textbox"), figure.host.locator(".reply")];
  await expect(figure.host.locator("figcaption")).toContainText("the body of L1 run?");
  await expect(figure.frame).not.toContainText(/max\(|no step/);
  await answer.fill("n");
  await answer.press("Enter");
  await expect(reply).toContainText("With n = −1, the body runs 0 times");
  await answer.fill("max(0, n-1+1)");
  await figure.button("Check answer").click();
  await figure.button("Next question").click();
  await expect(figure.frame).toContainText("Question 2 of 2");
  await figure.button("Show answer").click();
  await expect(reply).toContainText("{0,+,0,+,1}");
  await figure.button("Watch").click();
  await expect(figure.counter).toContainText("Step");
});

for (const theme of ["light", "dark"]) {
  inNotes(`axe finds nothing in a ${theme} figure of any view`, async ({ notes, page }) => {
    const head = '<html lang="en"><title>Notes</title><script src="phiscope.js"></script>';
    const all = `theme="${theme}" panels="+tabs +key +details" editable`;
    const body = `<main><h1>Notes</h1>${element(all)}${element(`theme="${theme}" predict`)}${element(`theme="${theme}" predict`)}</main>`;
    const figure = await (await notes(body, head)).shown();
    for (const tab of await figure.host.getByRole("tab").all()) {
      await tab.click();
      await figure.shown();
      expect(await violations(page), await tab.textContent()).toEqual([]);
    }
    for (const other of (await page.locator("phi-scope").all()).slice(1)) {
      await other.scrollIntoViewIfNeeded();
      await other.getByRole("button", { name: "Show answer" }).click();
    }
    expect(await violations(page)).toEqual([]);
  });
}
