// Completes dist/LICENSES.md, where Vite lists the JavaScript that it bundles, with the fonts and crates.
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WASM_TARGET } from "./tools.mjs";

const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const cargo = (...args) => execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 2 ** 28 });

function fonts() {
  return Object.keys(json("package.json").devDependencies)
    .filter((name) => name.startsWith("@fontsource"))
    .map((name) => `node_modules/${name}/package.json`)
    .map((path) => ({ ...json(path), manifest_path: path }));
}

function crates() {
  const roots = ["-p", "phiscope-wasm", "-p", "phiscope-print"];
  const tree = [...roots, "--target", WASM_TARGET, "--edges", "normal,no-proc-macro"];
  const lines = cargo("tree", ...tree, "--prefix", "none").split("\n");
  const linked = new Set(lines.map((line) => line.split(" ", 2).join(" ")));
  const metadata = cargo("metadata", "--format-version", "1", "--filter-platform", WASM_TARGET);
  const { packages } = JSON.parse(metadata);
  return packages.filter((it) => it.source && linked.has(`${it.name} v${it.version}`));
}

export function writeLicences() {
  for (const { name, version, license, manifest_path } of [...fonts(), ...crates()]) {
    const folder = dirname(manifest_path);
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    // Where there is a choice of licence, the MIT one is taken.
    const file = files.find((file) => /mit/i.test(file)) ?? files[0];
    const text = file ? `\n${readFileSync(join(folder, file), "utf8").trim()}\n` : "";
    appendFileSync("dist/LICENSES.md", `\n## ${name} - ${version} (${license})\n${text}`);
  }
  const lettering = readFileSync("crate/print/fonts/LICENSE", "utf8");
  appendFileSync("dist/LICENSES.md", `\n## The fonts of an exported SVG\n\n${lettering}`);
}
