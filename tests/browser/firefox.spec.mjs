// The app in Firefox, which Playwright cannot drive.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { APP_URL, VIEWPORT } from "./app.mjs";

const STORED = JSON.parse(readFileSync(new URL("stored.json", import.meta.url), "utf8"));

test("in Firefox each view opens from its link, and a figure is exported", async () => {
  test.skip(!process.env.FIREFOX, "Firefox could not be installed");
  const executablePath = process.env.FIREFOX;
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.setViewport(VIEWPORT);
    await page.goto(APP_URL);
    const text = async (selector) => {
      const found = await page.evaluate((it) => document.querySelector(it)?.textContent, selector);
      return (found ?? "").replace(/\s+/g, " ");
    };
    for (const { link, shows } of STORED) {
      await page.evaluate((hash) => void Object.assign(location, { hash }), link);
      for (const words of shows) await expect.poll(() => text(".app")).toContain(words);
      expect(await text("[role=alert]")).toBe("");
    }
    // Nothing is to be written to the disk.
    await page.evaluate(() => {
      HTMLAnchorElement.prototype.click = () => {};
    });
    await page.click("#export");
    for (const format of ["svg", "png"]) {
      await page.locator(`[aria-label="Figure as ${format.toUpperCase()}"]`).click();
      await expect.poll(() => text(".export output")).toMatch(new RegExp(`^Saved as .*${format}`));
    }
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
