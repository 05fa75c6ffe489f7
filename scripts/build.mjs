// Rust to WebAssembly in web/generated/, and the app and the package to dist/.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { writeLicences } from "./licences.mjs";
import { isOutdated, run, say } from "./shell.mjs";
import { WASM_TARGET, wasmEnvironment } from "./tools.mjs";

const GENERATED = "web/generated";
const SMALL = `${GENERATED}/small`;
const PRINT = "phiscope-print";

/** Compiles a module into `folder`. If it has changed, `pack` gets its path. */
function compile(profile, folder, pack, crate = "phiscope-wasm") {
  const env = wasmEnvironment();
  const args = ["-p", crate, "--target", WASM_TARGET, "--profile", profile];
  // Natively, that one is a plain library.
  const command = crate === PRINT ? ["rustc", "--crate-type", "cdylib"] : ["build"];
  run("cargo", [...command, ...args], env);

  const file = `${crate.replaceAll("-", "_")}.wasm`;
  const compiled = `${env.CARGO_TARGET_DIR}/${WASM_TARGET}/${profile}/${file}`;
  const stamp = `${folder}/profile`;
  const sameProfile = existsSync(stamp) && readFileSync(stamp, "utf8") === profile;
  if (sameProfile && !isOutdated(stamp, compiled)) return;

  rmSync(stamp, { force: true });
  if (profile !== "quick") say("Optimising it, which takes up to a minute");
  const names = ["--out-dir", folder, "--out-name", "core", "--omit-default-module-path"];
  run("wasm-bindgen", [compiled, "--target", "web", ...names], env);
  pack(`${folder}/core_bg.wasm`);
  writeFileSync(stamp, profile);
}

function optimise(wasm) {
  run("wasm-opt", [wasm, "-O2", "--strip-debug", "-o", wasm]);
}

/** Before it is inlined, because base64 compresses badly. */
function compress(wasm, level = 9) {
  writeFileSync(`${wasm}.gz`, gzipSync(readFileSync(wasm), { level }));
}

/** A quick core builds in seconds, but is larger and slower. */
export function buildCore({ quick }) {
  say(`Compiling the core to WebAssembly${quick ? ", without optimising" : ", for speed"}`);
  compile(quick ? "quick" : "wasm", GENERATED, (wasm) => {
    if (!quick) optimise(wasm);
    compress(wasm, quick ? 1 : 9);
  });
  compile("small", `${GENERATED}/print`, compress, PRINT);
}

/** Without a small core, the element has the app's. */
function buildSmallCore({ quick }) {
  if (quick) return rmSync(SMALL, { recursive: true, force: true });
  say("Compiling the element's core, for size");
  compile("small", SMALL, (wasm) => run("node", ["scripts/shrink.mjs", wasm]));
}

export function buildLayoutBench() {
  say("Compiling the layout alone to WebAssembly");
  compile("wasm", "target/bench/layout", optimise, "phiscope-bench-layout");
}

/** dist/analyze.d.ts, and beside it the types that come from the Rust. */
function declareApi() {
  const folder = "target/types";
  const emit = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--noCheck"];
  run("tsc", ["--project", "web", ...emit, "--outDir", folder]);
  const own = readFileSync(`${folder}/api/analyze.d.ts`, "utf8");
  writeFileSync("dist/analyze.d.ts", own.replaceAll("../generated/core", "./report.js"));
  // The rest is about the handle and its loading, and needs types that a user may not have.
  const generated = readFileSync(`${GENERATED}/core.d.ts`, "utf8");
  const paragraphs = generated.split(/\n\n(?=\S)/);
  const isData = (text) => /^export (interface|type) (?!(Sync)?Init)/m.test(text);
  writeFileSync("dist/report.d.ts", `${paragraphs.filter(isData).join("\n\n")}\n`);
}

export function buildApp(options) {
  buildCore(options);
  buildSmallCore(options);
  say("Bundling the app, the element and analyze() into dist/");
  for (const mode of ["production", "element", "api"])
    run("vite", ["build", "web", "--mode", mode]);
  declareApi();
  writeLicences();
}
