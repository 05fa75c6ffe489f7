// Installs each package outside the checkout, as a user would, and uses it. The git URLs give HEAD.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, expect } from "@playwright/test";
import { build, preview } from "vite";
import { output, say } from "../../scripts/shell.mjs";
import { launchOptions } from "../browser/chromium.mjs";

const checkout = process.cwd();
const repository = pathToFileURL(checkout).href;
const commit = output("git", ["rev-parse", "HEAD"]);
const scratch = mkdtempSync(join(tmpdir(), "phiscope-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

// A user has none of what `npm run` sets. The target folder is shared, to build the libraries once.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))),
  PATH: process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, ""),
  CARGO_TARGET_DIR: resolve(process.env.CARGO_TARGET_DIR || "target"),
};
const runIn = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, stdio: "inherit" });

async function useInBrowser(folder) {
  const config = { root: folder, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } };
  await build(config);
  const [server, browser] = await Promise.all([preview(config), chromium.launch(launchOptions)]);
  try {
    const page = await browser.newPage();
    for (const url of [pathToFileURL(`${folder}/script.html`).href, server.resolvedUrls.local[0]]) {
      await page.goto(url);
      await page.locator("phi-scope [data-loop]").first().waitFor();
    }
    await expect(page.locator("body > output")).toHaveText("9", { timeout: 30_000 });
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}

async function checkNpm(name, spec) {
  const folder = join(scratch, name);
  cpSync("tests/package/user", folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  runIn(folder, "npm", "install", spec);
  const files = readdirSync(join(folder, "node_modules/phiscope"));
  for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) assert.ok(files.includes(file), file);
  runIn(folder, "node", "--test", "api.test.mjs");
  const strict = ["--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022", "types.ts"];
  runIn(folder, join(checkout, "node_modules/.bin/tsc"), ...strict);
  await useInBrowser(folder);
}

function checkCargo(name, ...source) {
  const root = join(scratch, name);
  runIn(scratch, "cargo", "install", "--root", root, ...source);
  const input = "for (i = 0; i != 9; i++) s += i;";
  const json = execFileSync(join(root, "bin/phiscope"), ["analyze", "--json", "-"], { input });
  assert.equal(JSON.parse(json).functions[0].loops[0].backedge_taken.expr, "9");
}

const checks = {
  locks() {
    assert.doesNotMatch(readFileSync("package-lock.json", "utf8"), /"resolved"/);
    const sources = new Set(readFileSync("Cargo.lock", "utf8").match(/^source = .*/gm));
    const cratesIo = 'source = "registry+https://github.com/rust-lang/crates.io-index"';
    assert.deepEqual([...sources], [cratesIo]);
  },
  "npm-pack"(name) {
    runIn(checkout, "npm", "pack", "--silent", "--pack-destination", scratch);
    const tarball = readdirSync(scratch).find((file) => file.endsWith(".tgz"));
    return checkNpm(name, join(scratch, tarball));
  },
  "cargo-path": (name) => checkCargo(name, "--locked", "--path", join(checkout, "crate/cli")),
  // This one takes the newest libraries that the manifests allow, and need not be optimised again.
  "cargo-git": (name) => checkCargo(name, "--debug", "--git", repository, "--rev", commit),
  "npm-git": (name) => checkNpm(name, `git+${repository}#${commit}`),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks)) {
  say(`Checking ${name}`);
  await checks[name](name);
}
