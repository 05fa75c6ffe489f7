// <phi-scope> as a guest: in any page, beside any number of others.
import { element, expect, Figure, SUM, test } from "./figures.mjs";
import { chain, repeat } from "./fixtures.mjs";

const thirty = repeat(30, (index) =>
  element('view="ssa" step="2"', SUM.replaceAll(/\bs\b/g, `s${index}`)),
);

test("thirty figures share a worker, and are drawn as they come into view", async ({
  notes,
  page,
}) => {
  await (await notes(thirty)).shown();
  const last = new Figure(page, 29);
  await expect.poll(() => last.get("step")).toBe(2);
  await expect(last.blocks).toHaveCount(0);
  await (await last.shown()).stepOn(2);
  await expect(last.blocks.first()).toContainText("s29");
  expect(page.workers()).toHaveLength(1);
});

test("on paper every figure is whole, light and without buttons", async ({ notes, page }) => {
  const long = element('panels="graph"', chain(12, 30));
  await notes(`<body style="background: #111; color: #eee">${thirty}${long}`);
  await expect.poll(() => new Figure(page, 29).get("step")).toBe(2);
  await expect
    .poll(() => page.evaluate(() => document.querySelector("phi-scope:last-of-type").source))
    .not.toBe("");
  // What is there when the event ends is all that is printed.
  const printed = () =>
    page.evaluate(() => {
      dispatchEvent(new Event("beforeprint"));
      const roots = Array.from(document.querySelectorAll("phi-scope"), (it) => it.shadowRoot);
      const texts = roots.map((root) => root.querySelector(".still")?.textContent ?? "");
      dispatchEvent(new Event("afterprint"));
      return texts;
    });
  await expect.poll(async () => (await printed())[30]).toContain("v11_29");
  for (const [index, text] of (await printed()).slice(0, 30).entries())
    expect(text).toContain(`s${index}`);
  await page.emulateMedia({ media: "print" });
  const figure = new Figure(page, 20);
  await figure.expectTheme("light");
  await expect(figure.sentence).toBeVisible();
  await expect(figure.button("Next step")).toBeHidden();
});

for (const how of ["hang", "crash"]) {
  test(`a figure that makes the worker ${how} does not stop the others`, async ({
    notes,
    page,
  }) => {
    const good = await notes(element('view="ssa"') + element('view="ssa"'));
    await good.stepOn(1);
    // A text that is not ASCII reaches the core through the encoder.
    await page.workers()[0].evaluate((how) => {
      TextEncoder.prototype.encodeInto = () => {
        while (how === "hang");
        throw new WebAssembly.RuntimeError("unreachable");
      };
    }, how);
    const bad = await new Figure(page, 1).shown();
    await bad.set({ source: "int one() { return 1; } // φ" });
    await good.stepOn(3);
    await bad.button(how === "hang" ? "Resume" : "Try again").click();
    await expect(bad.blocks).toHaveCount(1);
  });
}

test("it fits 320 px in every view, with the buttons in reach", async ({ notes, page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const figure = await (await notes(element('panels="+tabs +key" editable'))).shown();
  for (const tab of await figure.host.getByRole("tab").all()) {
    await tab.click();
    await figure.shown();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    const boxes = await figure.host
      .locator(".transport button")
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    for (const { right, width } of boxes) expect(right <= 312 && width > 0).toBe(true);
  }
});

test("no style comes in, and none goes out", async ({ notes, page }) => {
  const body = `<p class="sentence button">Text</p><main style="width: 700px">${element('view="ssa" step="9" theme="light"')}</main>`;
  const figure = await (await notes(body)).shown();
  const looks = () =>
    figure.frame.evaluate((frame) =>
      Array.from(frame.querySelectorAll("*"), (each) => {
        const style = getComputedStyle(each);
        const names =
          "color background-color fill font letter-spacing text-align text-transform direction white-space text-shadow width";
        return names
          .split(" ")
          .map((name) => style.getPropertyValue(name))
          .join();
      }),
    );
  const before = await looks();
  await page.addStyleTag({
    content: `html { font-size: 30px }
      * { color: red; font: italic 40px/3 cursive; letter-spacing: 4px; text-align: right; direction: rtl;
          text-transform: uppercase; white-space: pre; text-shadow: 1px 1px red; fill: red;
          --bg: red; --ink: red; --c-tint: red; --mono: cursive; --width: 5 }
      button, svg, p, figure { display: none !important }`,
  });
  expect(await looks()).toEqual(before);
  expect(
    await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length),
  ).toBe(1);
});

test("the theme is the page's, whatever the system prefers", async ({ notes, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const figure = await notes(element());
  await figure.expectTheme("light");
  await page.addStyleTag({ content: ":root { color-scheme: light dark }" });
  await figure.expectTheme("dark");
  await page.emulateMedia({ colorScheme: "light" });
  await figure.expectTheme("light");
  await page.addStyleTag({
    content: "body { background: oklch(0.2 0.02 250); color: oklch(0.9 0 0) }",
  });
  await figure.expectTheme("dark");
  await figure.set({ theme: "light" });
  await figure.expectTheme("light");
});

test("nodes that come late, move or begin hidden, with the script loaded twice", async ({
  notes,
  page,
}) => {
  await notes('<details><summary>More</summary></details><script src="phiscope.js"></script>');
  await page.locator("details").evaluate((details, source) => {
    details.insertAdjacentHTML(
      "beforeend",
      '<div class="phiscope" data-view="ssa"><pre></pre><p>Caption</p></div>',
    );
    details.querySelector("pre").textContent = source;
  }, SUM);
  await page.getByText("More").click();
  const figure = new Figure(page);
  await figure.stepOn(1);
  await expect(page.getByText("Caption")).toBeVisible();
  await page
    .locator(".phiscope")
    .evaluate((block) => block.remove() ?? setTimeout(() => document.body.append(block), 100));
  await figure.stepOn(3);
  await page.locator(".phiscope").evaluate((block) => block.setAttribute("data-step", "9"));
  await figure.stepOn(9);
  await expect(page.locator("phi-scope")).toHaveCount(1);
});

test("keys stay in the figure, and the wheel scrolls the page", async ({ notes, page }) => {
  const listener =
    "<script>keys = []; addEventListener('keydown', (event) => keys.push(event.key))</script>";
  const figure = await notes(
    `${element('view="dominators"', chain(30, 3))}<p style="height: 3000px">${listener}`,
  );
  await figure.stepOn(1);
  for (const key of ["s", "PageDown", "Escape", "x"]) await page.keyboard.press(key);
  expect(await page.evaluate(() => keys)).toEqual(["x"]);
  await page.evaluate(() => scrollTo(0, 0));
  await figure.host.locator(".viewport").hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(200);
});

test("it runs under a strict content security policy", async ({ notes }) => {
  const policy = "default-src 'none'; script-src file: 'wasm-unsafe-eval'; worker-src blob:";
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}"><script src="phiscope.js"></script>`;
  const figure = await notes(element('view="ssa"'), head);
  await figure.stepOn(1);
  await figure.expectTheme("light");
});

test("a page in another encoding does not garble it", async ({ notes }) => {
  const figure = await notes(element('view="nope"'), undefined, "windows-1252");
  await expect(figure.alert).toContainText("“nope”");
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });

  test("a swipe over the graph scrolls the page, and leaves the graph", async ({ notes, page }) => {
    const head =
      '<meta name="viewport" content="width=device-width"><script src="phiscope.js"></script>';
    const figure = await (
      await notes(`${element('panels="graph"')}<p style="height: 3000px">`, head)
    ).shown();
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: 180, y: 350 }],
    });
    for (let y = 330; y > 100; y -= 20) {
      await touch.send("Input.dispatchTouchEvent", {
        type: "touchMove",
        touchPoints: [{ x: 182, y }],
      });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(100);
    await expect(figure.button("Fit")).toHaveAttribute("aria-pressed", "true");
  });
});

test("in a centred flex column it has a width, and no more than the column", async ({
  notes,
  page,
}) => {
  const figure = await notes(
    `<main style="display: flex; flex-direction: column; align-items: center">${element()}`,
  );
  for (const [width, expected] of [
    [1000, 720],
    [400, 384],
  ]) {
    await page.setViewportSize({ width, height: 700 });
    await expect(figure.frame).toHaveCSS("width", `${expected}px`);
  }
});
