// <phi-scope>: what its attributes and properties do.
import { element, expect, Figure, SUM, test } from "./figures.mjs";

const TWO = `int one(void) { return 1; }\n${SUM}`;

test("it needs no attribute, and takes a pre, a script or a fenced block", async ({
  notes,
  page,
}) => {
  const escaped = SUM.replace("<", "&lt;");
  await notes(`${element()}
    <phi-scope><pre>\n\n${escaped.replace(/^/gm, "    ")}\n  </pre></phi-scope>
    <div class="phiscope"><pre><button>Copy</button><code class="language-c">${escaped}</code></pre></div>`);
  for (const index of [0, 1, 2]) {
    const figure = await new Figure(page, index).shown();
    expect(await figure.get("source")).toBe(SUM);
    await expect(figure.blocks).toHaveCount(4);
  }
});

test("a step is named by its number, its key or `last`", async ({ notes, page }) => {
  const steps = ["2", "place/s/for.body", "last"];
  await notes(
    steps.map((step) => element(`view="ssa" function="sum" step="${step}"`, TWO)).join(""),
  );
  const figures = steps.map((_, index) => new Figure(page, index));
  const keys = [];
  for (const figure of figures) keys.push(await (await figure.shown()).get("stepKey"));
  expect(keys).toEqual(["assign/s", "place/s/for.body", "result"]);
});

test("a range of steps keeps the reader inside it", async ({ notes, page }) => {
  const figure = await notes(element('view="ssa" from="3" to="5" step="4"'));
  await expect(figure.counter).toHaveText("Step 2 of 3");
  await figure.button("Last step").click();
  await page.keyboard.press("ArrowRight");
  await expect(figure.counter).toHaveText("Step 3 of 3");
  expect(await figure.get("step")).toBe(5);
  await page.keyboard.press("Home");
  await expect.poll(() => figure.get("stepKey")).toBe("assign/i");
  // The range was for that lesson alone.
  await figure.host.locator(".panel select").first().selectOption("Why this φ?");
  await expect(figure.counter).toHaveText("Step 1 of 4");
});

test("options, a selection and the spelling reach the view", async ({ notes }) => {
  const figure = await notes(element(`view="recurrences" select="L1" options="assume='n > 3'"`));
  await expect(figure.sentence).toContainText("L1 makes n trips");
  await figure.set({ select: "i1" });
  await expect(figure.sentence).toContainText("{0,+,1}");
  await figure.set({ view: "graph", options: null, asWritten: true });
  await expect(figure.blocks.filter({ hasText: "s += i" })).toHaveCount(1);
});

test("panels and overlays are chosen by name", async ({ notes }) => {
  const figure = await notes(
    element('view="recurrences" panels="graph sentence" overlays="-arcs"'),
  );
  const shown = async () => {
    const parts = [".listing", ".panel", ".key", ".buttons", ".sentence", ".arc", ".area", ".chip"];
    const visible = await Promise.all(
      parts.map((it) => figure.host.locator(it).first().isVisible()),
    );
    return parts.filter((_, index) => visible[index]).join(" ");
  };
  await expect.poll(shown).toBe(".sentence .area .chip");
  await figure.set({ panels: "-details +key", overlays: "arcs loops" });
  await expect.poll(shown).toBe(".listing .key .buttons .sentence .arc .area");
});

test("a page drives it, and hears each step once", async ({ notes, page }) => {
  const early = `<script>
    heard = [];
    document.addEventListener("step", ({ detail }) => heard.push(detail.step + " " + detail.key));
    Object.assign(document.querySelector("phi-scope"), { view: "ssa", step: 2, source: ${JSON.stringify(SUM)} });
  </script><script src="phiscope.js"></script>`;
  const figure = await notes(`<phi-scope></phi-scope>${early}`, "");
  await figure.stepOn(2);
  await figure.set({ step: "start" });
  const heard = () => page.evaluate(() => heard);
  await expect.poll(heard).toEqual(["2 assign/s", "3 assign/i", "4 frontiers", "1 start"]);
  await figure.set({ source: "int g(int a) { return a; }" });
  await expect(figure.blocks).toHaveCount(1);
});

test("an editable figure follows the typing, and keeps its picture through an error", async ({
  notes,
  page,
}) => {
  const figure = await notes(element('view="recurrences" editable'));
  const source = figure.host.getByRole("textbox", { name: "Source" });
  await source.fill(SUM.replace("s += i", "s += 7"));
  await expect(figure.host.locator(".arc", { hasText: "{0,+,7}" })).toBeVisible();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("x + ;");
  await expect(figure.host.locator(".problems")).toContainText("Line 6");
  await expect(figure.blocks).toHaveCount(4);
  expect(await figure.get("source")).toContain("x + ;}");
  await figure.button("Reset").click();
  await expect(source).toHaveValue(SUM);
  await expect(figure.host.locator(".arc", { hasText: "{0,+,0,+,1}" })).toBeVisible();
});

const FAULTS = {
  'function="nope"': "no function “nope”, only sum.",
  'view="sa"': "no view “sa”, only graph, dominators",
  'language="go"': "no language “go”",
  'view="ssa" step="900"': "no step “900”: this view has steps 1 to",
  'view="ssa" from="gone/x"': "no step “gone/x”",
  'view="ssa" options="flavour=minimal"': "no option “flavour”. Is it “flavor”?",
  'view="ssa" options="flavor=least"': "no option “flavor=least”, only flavor=pruned",
  'view="run" options="input:m=4"': "no option “input:m”, only input:n.",
  'view="ssa" options="follow=z" panels="graph"': "follow: The function has no variable",
  'view="ssa" from="9" to="4"': "Step “4” is before “9”.",
  'view="loops" select="L2"': "no “L2” to select",
  'theme="blue"': "“blue” is not one of light, dark.",
  'height="tall"': "The height “tall” is no length.",
  'app="mailto:x"': "“mailto:x” is no address of a page.",
  'panels="graph sauce"': "“sauce” is not one of",
};

test("each fault is told in its own figure, and the others work", async ({ notes, page }) => {
  const figures = [
    ...Object.keys(FAULTS).map((it) => element(it)),
    element("", "int f() {\n x +; }"),
    element("", ""),
  ];
  await notes(figures.join("") + element('view="ssa"'));
  const messages = [...Object.values(FAULTS), "Line 2: ", "There is no function to draw"];
  for (const [index, message] of messages.entries()) {
    await expect((await new Figure(page, index).shown()).alert).toContainText(message);
  }
  await (await new Figure(page, messages.length).shown()).stepOn(1);
});

test("a page can turn questions on and off", async ({ notes }) => {
  const figure = await (await notes(element('view="ssa"'))).shown();
  await figure.set({ predict: "trips" });
  await expect(figure.frame).toContainText("the body of L1 run?");
  await figure.set({ predict: false });
  await expect(figure.counter).toContainText("Step 1 of");
});

test("a nest is large in a column of text, and whole on a phone", async ({ notes, page }) => {
  const source = `void f(int n, int A[n][n]) {
    for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) A[i][j] = A[i - 1][j]; }`;
  const figure = await notes(`<style>body { margin: 0 }</style>${element('view="nests"', source)}`);
  const picture = figure.host.locator(".canvas > svg").first();
  for (const width of [720, 320]) {
    await page.setViewportSize({ width, height: 900 });
    await figure.shown();
    const share = async () => (await picture.boundingBox()).width / width;
    await expect.poll(async () => Math.abs((await share()) - 0.95)).toBeLessThan(0.05);
  }
});

test("Open in Phiscope leads to the same step", async ({ notes, context }) => {
  const app = new URL("../../dist/index.html", import.meta.url);
  const figure = await notes(element(`view="ssa" from="4" app="${app}"`));
  const link = figure.host.getByRole("link", { name: "Open in Phiscope" });
  const before = await link.getAttribute("href");
  await figure.button("Next step").click();
  await expect(link).not.toHaveAttribute("href", before);
  const [opened] = await Promise.all([context.waitForEvent("page"), link.click()]);
  await expect(opened.locator(".counter")).toContainText("Step 5 of");
});

for (const name of ["ssa", "recurrences"]) {
  test(`every figure of the notes on ${name} draws without a fault`, async ({ page }) => {
    await page.goto(new URL(`../../dist/notes/${name}.html`, import.meta.url).href);
    const count = await page.locator("phi-scope").count();
    expect(count).toBeGreaterThan(3);
    for (let index = 0; index < count; index++) {
      const figure = await new Figure(page, index).shown();
      await expect(figure.blocks.first()).toBeVisible();
      await expect(figure.host.locator(".notice")).toHaveCount(0);
    }
  });
}
