// Draws every function of the given files and folders in every view, and reports what is not clean.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { withApp } from "./app.mjs";
import { faults } from "./faults.mjs";

const sources = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true })
        .filter((name) => /\.(ll|c|bril|tac)$/.test(name))
        .map((name) => join(path, name))
    : [path];

const totals = { passed: 0, failed: 0 };
await withApp(async (app) => {
  for (const path of process.argv.slice(2).flatMap(sources)) {
    await app.openPath(path);
    const views = await app.views();
    for await (const name of app.functions()) {
      for (const view of views) {
        await app.view(view);
        const found = await faults(app);
        totals[found.length > 0 ? "failed" : "passed"]++;
        for (const fault of found.slice(0, 3)) console.log(`${path}: ${name}: ${view}: ${fault}`);
      }
    }
  }
});
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.passed > 0 && totals.failed === 0 ? 0 : 1;
