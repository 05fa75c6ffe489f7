// The limits of docs/limits.md in a worker, whose stack is small, and in the reader of links.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { constants, deflateRawSync } from "node:zlib";
import { mergeTests } from "@playwright/test";
import { build } from "vite";
import { element, test as withNotes } from "./figures.mjs";
import { expect, test as withApp } from "./fixtures.mjs";

const test = mergeTests(withApp, withNotes);
const { nests, chains } = JSON.parse(readFileSync(new URL("../nesting.json", import.meta.url)));
const nested = ([, before, left, middle, right, after], depth) =>
  before + left.repeat(depth) + middle + right.repeat(depth) + after;

test("the app reads and draws every nest at the limit", async ({ app, page }) => {
  test.slow();
  await app.view("Graph");
  for (const [index, nest] of [...nests, ...chains].entries()) {
    await app.open(`nest${index}.${nest[0] === "llvm" ? "ll" : nest[0]}`, nested(nest, 1000));
    await expect(page.locator("body"), nested(nest, 1)).toHaveAttribute("data-status", "idle");
    await expect(page.locator(".cm-lintRange-error"), nested(nest, 1)).toHaveCount(0);
  }
});

test("so does the element, and it refuses deeper ones", async ({ notes }) => {
  test.slow();
  const figure = await (await notes(element())).shown();
  for (const nest of [...nests, ...chains]) {
    await figure.set({ language: nest[0], source: nested(nest, 1000) });
    await figure.shown();
    await expect(figure.host.locator(".problems"), nested(nest, 1)).toHaveCount(0);
    if (!nests.includes(nest)) continue;
    await figure.set({ source: nested(nest, 5000) });
    await expect(figure.frame, nested(nest, 1)).toContainText("over the limit of 1024 deep");
  }
});

test("every view copes with the deepest loops", async ({ app, page }) => {
  test.slow();
  const loops = nests.find(([, , left]) => left.includes("int i"));
  await app.open("deep.c", nested(loops, 1000));
  for (const view of await app.views()) {
    await app.view(view);
    await expect(page.locator("body"), view).toHaveAttribute("data-status", "idle");
  }
});

test("the middle of the deepest nest is painted without the edges that go round it", async ({
  app,
}) => {
  await app.view("Graph");
  await app.open("deep.tac", `${"while x do ".repeat(1000)}x = 1`);
  await app.view("Recurrences");
  expect(await app.graph.locator(".canvas > svg [data-edge]").count()).toBeLessThan(100);
});

test("a link that would expand to 4 GB is refused in little memory and time", async () => {
  const entry = fileURLToPath(new URL("../../web/core/link.ts", import.meta.url));
  const lib = { entry, formats: ["iife"], name: "link" };
  const [{ output }] = await build({ logLevel: "silent", build: { lib, write: false } });
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
  const bomb = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(4096).fill(megabyte)]);
  const input = `${output[0].code};
    link.fromFragment("#v1.${bomb.toString("base64url")}Z").catch((error) => console.log(error.message));`;
  const capped = ["-c", 'ulimit -t 10; ulimit -d 500000; exec "$0"', process.execPath];
  const { stdout } = spawnSync("sh", capped, { input, encoding: "utf8" });
  expect(stdout).toContain("more than 8 MB");
});
