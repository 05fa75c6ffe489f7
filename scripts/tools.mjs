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
  const rust = wasmRust();
  // Its default is TLS, which takes a C library and serves only a browser on another machine.
  const bindgen = cargoTool("wasm-bindgen", "wasm-bindgen-cli", version, "--no-default-features");
  const folders = [...rust, bindgen];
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
  const isWhole = ({ chromium, driver }) => chromium && driver;
  if (!isWhole(onPath())) installOnDebian("chromium", "chromium-driver");
  if (isWhole(onPath())) return onPath();

  const chromium = fetchBrowser("chrome");
  const fetched = { chromium, driver: chromium && fetchBrowser("chromedriver") };
  return isWhole(fetched) ? fetched : fail("The tests need chromium and chromedriver on PATH.");
}

/** Does nothing on another system. */
export function installOnDebian(...packages) {
  const release = "/etc/os-release";
  if (!existsSync(release) || !/^ID=debian$/m.test(readFileSync(release, "utf8"))) return;
  say(`Installing Debian's ${packages.join(" and ")}, for the tests`);
  const [command, ...args] = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
  const aptGet = (...words) => succeeds(command, [...args, ...words]);
  if (aptGet("update")) aptGet("install", "-y", "--no-install-recommends", ...packages);
}

/** The path of a browser that its makers publish, or nothing if it cannot be downloaded. */
export function fetchBrowser(name) {
  const browsers = (...args) =>
    output("npx", ["--yes", "@puppeteer/browsers@2", ...args, "--path", CACHE]);
  // It lists "NAME@VERSION (PLATFORM) PATH".
  const kept = browsers("list").match(new RegExp(`^${name}@\\S+ \\S+ (.+)`, "m"));
  if (kept) return kept[1];
  say(`Fetching ${name} into ${CACHE}, for the tests`);
  return browsers("install", `${name}@stable`, "--format", "{{path}}");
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
export function cargoTool(program, crate, version, ...flags) {
  const root = join(CACHE, `${program}-${version}`);
  const bin = join(root, "bin");
  if (!existsSync(join(bin, program))) {
    say(`Building ${program} ${version} into ${root} (only once)`);
    run("cargo", ["install", crate, "--version", version, "--locked", "--root", root, ...flags], {
      // These tools run for a second or two, and optimising them would take minutes.
      CARGO_PROFILE_RELEASE_OPT_LEVEL: "0",
      // Or cargo tells the user to put it there.
      PATH: process.env.PATH + delimiter + bin,
    });
  }
  return bin;
}
