// Takes the README's picture: the app as it first opens.
import { withApp } from "./app.mjs";

const shoot = async ({ page }) => {
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: "docs/screenshot.png" });
};
await withApp(shoot, { deviceScaleFactor: 1.5 });
