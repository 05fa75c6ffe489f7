// Getting a program in, editing it, and not losing it.
import { App } from "./app.mjs";
import { counter, expect, repeat, test } from "./fixtures.mjs";

const large = repeat(3000, (index) => counter(`f${index}`, index));

test("it opens on an example, and asks the network for nothing", async ({ page }) => {
  const requests = [];
  page.on("request", (request) => /^https?:/.test(request.url()) && requests.push(request.url()));
  const app = await App.start(page);
  await expect(app.picker("Examples")).toContainText("Nested sum");
  await expect(app.graph.locator("[data-loop]")).toHaveCount(2);
  expect(requests).toEqual([]);
});

test("an opened file is highlighted and drawn", async ({ app }) => {
  await app.open("count.ll", counter());
  await expect(app.blocks).toHaveCount(4);
  await expect(app.graph.locator("[data-edge]")).toHaveCount(4);
  await expect(app.graph.locator("[data-loop]")).toHaveAttribute("data-loop", "head");
  await expect(app.editor.locator(".token-keyword").first()).toHaveText("define");
});

for (const [name, bytes] of Object.entries({
  "CRLF and a byte order mark": Buffer.from(`\ufeff${counter().replaceAll("\n", "\r\n")}`),
  "UTF-16": Buffer.from(`\ufeff${counter()}`, "utf16le"),
})) {
  test(`a file with ${name} reads the same`, async ({ app, page }) => {
    await app.open("count.ll", bytes);
    await expect(app.blocks).toHaveCount(4);
    await expect(page.getByRole("region", { name: "Errors" })).toBeHidden();
  });
}

test("bitcode is refused with advice, and the source stays", async ({ app, page }) => {
  const file = { name: "a.bc", mimeType: "", buffer: Buffer.from("BC\xc0\xde\0\0", "latin1") };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(page.getByRole("alert")).toContainText("llvm-dis");
  await expect(app.editor).toContainText("int f(int n)");
});

test("a file can be dropped, on the editor too", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.ll"));
    return data;
  }, counter("dropped"));
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.picker("Function")).toContainText("dropped");
  await expect(app.editor).not.toContainText("int f");
});

test("a paste outside the editor replaces the source, and undo brings it back", async ({ app }) => {
  await app.graph.focus();
  await app.graph.evaluate((graph, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    graph.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, counter("pasted"));
  await expect(app.picker("Function")).toContainText("pasted");
  await app.press("ControlOrMeta+z");
  await expect(app.picker("Examples")).toContainText("Nested sum");
});

test("an error shows in place, over the last good picture, until it is mended", async ({
  app,
  page,
}) => {
  await app.write(counter());
  await app.editor.getByText("%more = icmp").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Shift+ArrowLeft");
  await app.press("Backspace");
  await expect(page.getByRole("region", { name: "Errors" })).toContainText(/\d+:\d+ .*expected/i);
  await expect(
    app.editor.locator(".cm-lintRange-error, .cm-lintPoint-error").first(),
  ).toBeAttached();
  await expect(page.getByText("last good picture")).toBeVisible();
  await expect(app.block("head")).toContainText("10");

  await page.keyboard.type("77");
  await expect(app.block("head")).toContainText("77");
  await expect(page.getByText("last good picture")).toBeHidden();
  await expect(page.getByRole("region", { name: "Errors" })).toBeHidden();
});

test("a faulty function leaves the others to be drawn", async ({ app, page }) => {
  await app.open("two.ll", counter("bad").replace("br label %head", "br label") + counter("good"));
  await expect(page.getByRole("region", { name: "Errors" })).toBeVisible();
  await app.choose("Function", "good");
  await expect(app.graph.locator("[data-loop]")).toHaveCount(1);
});

test("an empty source says what to do", async ({ app, page }) => {
  await app.editor.click();
  await page.keyboard.press("ControlOrMeta+a");
  await app.press("Delete");
  await expect(page.getByText("There is no function to draw")).toBeVisible();
  await expect(app.blocks).toHaveCount(0);
});

test("one of thousands of functions is found by search, and the editor follows", async ({
  app,
  page,
}) => {
  await app.open("large.ll", large);
  await app.picker("Function").click();
  await page.keyboard.type("f299");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(11);
  await page.getByRole("option", { name: "f2998" }).click();
  await expect(app.block("head")).toContainText("2998");
  await expect(app.editor.getByText("@f2998")).toBeInViewport();
});

test("a recompiled file opens on the same function", async ({ app }) => {
  await app.open("before.ll", counter("first") + counter("second"));
  await app.choose("Function", "second");
  await app.open("after.ll", counter("added") + counter("first") + counter("second"));
  await expect(app.picker("Function")).toContainText("second");
});

test("the graph follows the cursor into another function", async ({ app }) => {
  await app.open("two.ll", counter("first") + counter("second"));
  await app.editor.getByText("@second").click();
  await expect(app.picker("Function")).toContainText("second");
});

test("the language is recognised, and can be overridden", async ({ app, page }) => {
  for (const [language, source] of [
    [/LLVM/, counter()],
    [/Bril/, "@main {\n  x: int = const 1;\n  print x;\n}"],
    [/Textbook/, "A -> B, C\nB -> D\nC -> D"],
    [/\bC\b/, "int g(int x) { return x + 1; }"],
  ]) {
    await app.write(source);
    await expect(app.picker("Language")).toContainText(language);
    await expect(page.getByRole("region", { name: "Errors" })).toBeHidden();
  }
  await app.choose("Language", "Bril");
  await expect(page.getByRole("region", { name: "Errors" })).toBeVisible();
  await app.choose("Language", "Recognise");
  await expect(app.picker("Function")).toContainText("g");
});

test.describe("the draft", () => {
  for (const [size, text] of Object.entries({ small: counter("f0") + counter("f1"), large })) {
    test(`survives a reload straight after a keystroke, when ${size}`, async ({ app, page }) => {
      await app.open("mine.ll", text);
      await app.choose("Function", "f1");
      await app.view("Loops");
      await app.editor.getByText("@f1()").click();
      await page.keyboard.press("End");
      await page.keyboard.insertText(" ; my note");
      await page.reload();
      await expect(app.editor).toContainText("; my note");
      await expect(app.picker("Function")).toContainText("f1");
      await expect(page.getByRole("tab", { selected: true })).toHaveText("Loops");
    });
  }

  test("is set aside when an example takes its place", async ({ app, page }) => {
    await app.write(counter("mine"));
    await app.choose("Examples", "Nested sum");
    await page.reload();
    await app.choose("Examples", "earlier draft");
    await expect(app.picker("Function")).toContainText("mine");
  });

  test("is set aside when another tab writes its own", async ({ app, context }) => {
    const other = await App.start(await context.newPage());
    await app.write(counter("mine"));
    await app.page.reload();
    await other.write(counter("theirs"));
    await other.page.reload();
    await other.choose("Examples", "@mine");
    await expect(other.picker("Function")).toContainText("mine");
  });

  test("is not relied on where the browser blocks storage", async ({ page }) => {
    await page.addInitScript(() => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("blocked", "SecurityError");
      };
    });
    const app = await App.start(page);
    await expect(page.getByRole("alert")).toContainText("will not keep your draft");
    await app.write(counter());
    await expect(app.blocks).toHaveCount(4);
  });
});
