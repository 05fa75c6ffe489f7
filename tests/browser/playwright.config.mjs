import { defineConfig } from "@playwright/test";
import { VIEWPORT } from "./app.mjs";
import { launchOptions } from "./chromium.mjs";

export default defineConfig({
  outputDir: "../../target/playwright",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  // These only bound a hang. Speed is the benchmark's business.
  timeout: 180_000,
  expect: { timeout: 10_000 },
  use: { launchOptions, viewport: VIEWPORT, screenshot: "only-on-failure" },
});
