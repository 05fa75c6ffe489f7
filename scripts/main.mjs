// What `npm start`, `npm test` and the other npm scripts do. See docs/development.md.
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { CHROMIUM_FLAGS } from "../tests/browser/chromium.mjs";
import { buildApp, buildCore, buildLayoutBench } from "./build.mjs";
import { fuzz, openLinks } from "./fuzz.mjs";
import { run, say } from "./shell.mjs";
import { siteEnvironment } from "./site-tools.mjs";
import { browser, npmPackages, wasmEnvironment, wasmPack } from "./tools.mjs";

const [task, ...words] = process.argv.slice(2);
const options = { quick: words.includes("--quick") };
const args = words.filter((word) => word !== "--quick");

function testBoundary({ chromium, driver }) {
  const env = wasmEnvironment();
  const capabilities = resolve("target/webdriver.json");
  const chrome = { binary: chromium, args: CHROMIUM_FLAGS };
  mkdirSync("target", { recursive: true });
  writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": chrome }));
  const flags = ["--mode", "no-install", "--headless", "--chrome", "--chromedriver", driver];
  const pack = wasmPack();
  say("Testing the WebAssembly boundary in Chromium");
  run(pack, ["test", ...flags, "crate/wasm", "--test", "boundary"], {
    ...env,
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
    WASM_BINDGEN_TEST_TIMEOUT: "120",
  });
}

/** Builds the app, and runs a program that drives it in the browser. */
function drive(message, command, commandArgs, env = {}) {
  const { chromium } = browser();
  buildApp(options);
  say(message);
  run(command, [...commandArgs, ...args], { ...env, CHROMIUM: chromium });
}

const tasks = {
  start() {
    buildApp(options);
    say("Serving the app. Press Ctrl+C to stop");
    run("vite", ["preview", "web", ...args]);
  },
  dev() {
    buildCore({ quick: true });
    say("Serving web/, and reloading as it changes");
    run("vite", ["web", ...args]);
  },
  build: () => buildApp(options),
  prepare: () => buildApp(options),
  size() {
    buildApp({ quick: false });
    say("Checking the size of the element, and its core");
    run("node", ["tests/package/size.mjs"]);
    run("node", ["tests/package/cores.mjs"]);
  },
  test() {
    say("Running the Rust tests");
    run("cargo", ["test", "--no-fail-fast"]);
    testBoundary(browser());
    tasks["test-app"]();
    openLinks({ links: 400 });
  },
  fuzz: () => fuzz(args),
  "test-wasm": () => testBoundary(browser()),
  "test-app": () =>
    drive(
      "Testing the app",
      "playwright",
      ["test", "--config", "tests/browser"],
      siteEnvironment(),
    ),
  "test-package": () => drive("Testing the packages", "node", ["tests/package/install.mjs"]),
  draw: () => drive("Drawing every function in every view", "node", ["tests/browser/draw.mjs"]),
  screenshot: () => drive("Taking docs/screenshot.png", "node", ["tests/browser/screenshot.mjs"]),
  bench() {
    tasks["bench-cli"]();
    tasks["bench-api"]();
    tasks["bench-layout"]();
    tasks["bench-graph"]();
    tasks["bench-open"]();
    tasks["bench-growth"]();
    tasks["bench-app"]();
    tasks["bench-element"]();
  },
  "bench-cli": () => run("node", ["tests/bench/time.mjs"]),
  "bench-api"() {
    buildApp(options);
    say("Timing analyze()");
    run("node", ["tests/bench/api.mjs"]);
  },
  "bench-layout"() {
    buildLayoutBench();
    say("Laying out beside Graphviz");
    run("node", ["tests/bench/layout/graphviz.mjs", ...args]);
  },
  "bench-graph"() {
    buildLayoutBench();
    drive("Drawing beside iongraph", "node", ["tests/browser/bench-graph.mjs"]);
  },
  "bench-open": () => drive("Timing a new text", "node", ["tests/browser/bench-open.mjs"]),
  "bench-growth"() {
    buildCore(options);
    run("node", ["tests/bench/growth.mjs", ...args]);
  },
  "bench-record": () => run("node", ["tests/bench/record.mjs", ...args]),
  compare: () => run("node", ["tests/bench/compare.mjs", ...args]),
  "bench-app": () => drive("Timing the app", "node", ["tests/browser/bench.mjs"]),
  "bench-element": () => drive("Timing a cold page", "node", ["tests/browser/bench-element.mjs"]),
  lint() {
    say("Checking the Rust");
    run("cargo", ["fmt", "--all", "--check"]);
    const everything = ["--workspace", "--all-targets", "--features", "phiscope-fuzz/guided"];
    run("cargo", ["clippy", ...everything, "--", "-D", "warnings"]);
    buildCore(options);
    say("Checking the TypeScript, the scripts and the styles");
    run("biome", ["ci", "--error-on-warnings"]);
    run("tsc", ["--project", "web"]);
  },
};

// npm prepares a package that it packs or fetches from git, but also after each install in a checkout.
const { npm_command, npm_config_local_prefix } = process.env;
const isCheckout = npm_config_local_prefix === process.cwd();
if (task === "prepare" && isCheckout && /^(ci|install)/.test(npm_command)) process.exit();

npmPackages();
tasks[task]();
