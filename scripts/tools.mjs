// Finds each tool, or installs it. Tools live outside the checkout, so that a new clone reuses them.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fail, isOutdated, output, run, say, succeeds, which } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const WASM_PACK = "0.14.0";
const CONDA_RUST = "1.96.0";
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "phiscope");

export function npmPackages() {
  if (isOutdated("node_modules/.package-lock.json", "package-lock.json")) {
    say("Installing the npm packages");
    run("npm", ["ci", "--include=dev"]);
  }
  process.env.PATH = resolve("node_modules/.bin") + delimiter + process.env.PATH;
}

/** The environment in which cargo builds WebAssembly and wasm-bindgen is found. */
export function wasmEnvironment() {
  if (!which("cargo")) fail("Phiscope needs Rust. Install it from https://rustup.rs.");
  const [, version] = readFileSync("Cargo.toml", "utf8").match(/^wasm-bindgen = "=(.*)"/m);
  const folders = [...wasmRust(), cargoTool("wasm-bindgen", "wasm-bindgen-cli", version)];
  return {
    PATH: [...folders, process.env.PATH].join(delimiter),
    // The compiler may not be the native one, so the two builds are kept apart.
    CARGO_TARGET_DIR: resolve(process.env.CARGO_TARGET_DIR || "target", "wasm"),
  };
}

export function wasmPack() {
  const fromConda = join(condaRust(), "bin/wasm-pack");
  if (existsSync(fromConda)) return fromConda;
  return which("wasm-pack") ?? join(cargoTool("wasm-pack", "wasm-pack", WASM_PACK), "wasm-pack");
}

/** The paths of Chromium and of its driver. */
export function browser() {
  const onPath = () => ({
    chromium: which("chromium", "chromium-browser", "google-chrome"),
    driver: which("chromedriver"),
  });
  if (Object.values(onPath()).every(Boolean)) return onPath();

  if (
    existsSync("/etc/os-release") &&
    /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"))
  ) {
    say("Installing Debian's chromium and chromium-driver, for the tests");
    const [command, ...args] = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
    run(command, [...args, "update"]);
    run(command, [
      ...args,
      "install",
      "-y",
      "--no-install-recommends",
      "chromium",
      "chromium-driver",
    ]);
    return onPath();
  }
  say(`Fetching Chrome for Testing into ${CACHE}`);
  return { chromium: chromeForTesting("chrome"), driver: chromeForTesting("chromedriver") };
}

/** The path of a browser that its makers publish, or nothing if it cannot be downloaded. */
export function fetchBrowser(name) {
  const args = ["--yes", "@puppeteer/browsers@2", "install", `${name}@stable`, "--path", CACHE];
  // It prints "NAME@VERSION PATH".
  return output("npx", args).replace(/^\S+ /, "");
}

function chromeForTesting(name) {
  return fetchBrowser(name) || fail("The tests need chromium and chromedriver on PATH.");
}

function condaRust() {
  return join(CACHE, `rust-${CONDA_RUST}`);
}

/** The folders to put on PATH for a Rust that has the WebAssembly target. */
function wasmRust() {
  if (existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]))) return [];
  const folder = condaRust();
  if (!existsSync(join(folder, "lib/rustlib", WASM_TARGET))) {
    say("Adding Rust's WebAssembly target");
    if (succeeds("rustup", ["target", "add", WASM_TARGET])) return [];
    if (!which("micromamba")) {
      fail(`rustup could not add ${WASM_TARGET}. Mend that, or install micromamba, and try again.`);
    }
    say(`rustup could not. Installing Rust ${CONDA_RUST} from conda-forge into ${folder}`);
    const rust = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    run("micromamba", [
      "create",
      "-qy",
      "-p",
      folder,
      "-c",
      "conda-forge",
      ...rust,
      `wasm-pack=${WASM_PACK}`,
    ]);
  }
  return [join(folder, "bin")];
}

/** The folder that holds a crate's program. */
export function cargoTool(program, crate, version) {
  const root = join(CACHE, `${program}-${version}`);
  if (!existsSync(join(root, "bin", program))) {
    say(`Building ${program} ${version} into ${root} (only once)`);
    const args = ["install", crate, "--version", version, "--locked", "--root", root];
    // These tools run for a second or two, and optimising them would take minutes.
    run("cargo", args, { CARGO_PROFILE_RELEASE_OPT_LEVEL: "0" });
  }
  return join(root, "bin");
}
