import { expect, test } from "@playwright/test";
import { App } from "./app.mjs";

const STENCIL = `void g(int n, int m, int A[n][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++)
      A[i][j] = A[i - 1][j + 1] + 1;
}
`;

async function start(page) {
  const app = await App.start(page);
  await app.write(STENCIL);
  await app.view("Nests");
  return app;
}

const entries = (app) =>
  app.panel
    .getByRole("spinbutton", { name: /^Row/ })
    .evaluateAll((cells) => cells.map((cell) => cell.value).join(" "));

test("the buttons compose, and the picture shows what breaks", async ({ page }) => {
  const app = await start(page);
  await app.button("Interchange").click();
  await expect(app.panel.getByRole("status")).toContainText("Interchange is illegal");
  await expect(app.graph).toContainText("is read before it is written");
  await expect(app.graph.locator(".tie.broken")).toHaveCount(13);

  await app.button("Reset").click();
  await app.settled();
  await app.panel.getByRole("combobox", { name: "Skew" }).selectOption("Skew j by i");
  await app.settled();
  await app.button("Interchange").click();
  await expect(app.panel.getByRole("status")).toContainText("This transformation is legal");
  expect(await entries(app)).toBe("1 1 1 0");
  await expect(app.graph.locator(".tie.broken")).toHaveCount(0);

  await app.panel.getByRole("spinbutton", { name: "n", exact: true }).fill("3");
  await expect(app.graph).toContainText("The 10 iterations");
  expect(app.errors).toEqual([]);
});

test("a matrix can be typed through states that are not unimodular", async ({ page }) => {
  const app = await start(page);
  await app.panel.getByRole("spinbutton", { name: "Row 2, column 2" }).click();
  await app.press("Backspace");
  await expect(app.panel).toContainText("An entry of the matrix is empty");
  await app.press("-");
  await app.press("2");
  await expect(app.panel).toContainText("its determinant is -2");
  await app.press("ArrowUp");
  await expect(app.panel.getByRole("status")).toContainText("Reversing j is legal");
  expect(await entries(app)).toBe("1 0 0 -1");
});

test("the new nest opens in the editor, and the draft is kept", async ({ page }) => {
  const app = await start(page);
  await app.button(/^Skew j by i, then interchange/).click();
  await app.button("Open in the editor").click();
  await expect(app.editor).toContainText("int j = t - i;");
  await app.settled();
  await expect(app.graph).toContainText("1 ≤ t ≤ n + m - 3");
  await expect(app.button("Reset")).toHaveCount(0);
  await app.choose("Examples", "Your earlier draft");
  await expect(app.editor).toContainText("for (int j = 0; j < m - 1; j++)");
});
