// Rust to WebAssembly in web/generated/, and the app to dist/.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { isOutdated, run, say } from "./shell.mjs";
import { WASM_TARGET, wasmEnvironment } from "./tools.mjs";

const GENERATED = "web/generated";

/** A quick core builds in seconds, but is larger and slower. */
export function buildCore({ quick }) {
  const env = wasmEnvironment();
  const profile = quick ? "quick" : "wasm";
  say(`Compiling the core to WebAssembly${quick ? ", without optimising" : ""}`);
  run(
    "cargo",
    ["build", "-p", "phiscope-wasm", "--target", WASM_TARGET, "--profile", profile],
    env,
  );

  const compiled = `${env.CARGO_TARGET_DIR}/${WASM_TARGET}/${profile}/phiscope_wasm.wasm`;
  const stamp = `${GENERATED}/profile`;
  const sameProfile = existsSync(stamp) && readFileSync(stamp, "utf8") === profile;
  if (sameProfile && !isOutdated(stamp, compiled)) return;

  const names = ["--out-dir", GENERATED, "--out-name", "core", "--omit-default-module-path"];
  run("wasm-bindgen", [compiled, "--target", "web", ...names], env);
  const wasm = `${GENERATED}/core_bg.wasm`;
  if (!quick) {
    say("Optimising the WebAssembly");
    run("wasm-opt", [wasm, "-O2", "--strip-debug", "-o", wasm]);
  }
  // Compressed before it is inlined, because base64 compresses badly.
  writeFileSync(`${wasm}.gz`, gzipSync(readFileSync(wasm), { level: quick ? 1 : 9 }));
  writeFileSync(stamp, profile);
}

export function buildApp(options) {
  buildCore(options);
  say("Bundling the app into dist/");
  run("vite", ["build", "web"]);
  run("vite", ["build", "web", "--mode", "element"]);
}
