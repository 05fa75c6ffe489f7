// What the tests of docs/embedding.md need. None of it needs root.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run, say, succeeds, which } from "./shell.mjs";
import { CACHE, cargoTool, fetchBrowser, installOnDebian } from "./tools.mjs";

const MDBOOK = "0.5.2";
const MKDOCS_MATERIAL = "9.7.6";

function mdbook() {
  const folder = join(CACHE, `mdbook-${MDBOOK}`);
  if (!existsSync(folder) && which("micromamba")) {
    say(`Installing mdBook from conda-forge into ${folder}`);
    run("micromamba", ["create", "-qy", "-p", folder, "-c", "conda-forge", `mdbook=${MDBOOK}`]);
  }
  return cargoTool("mdbook", "mdbook", MDBOOK);
}

function mkdocs() {
  const folder = join(CACHE, `mkdocs-material-${MKDOCS_MATERIAL}`);
  const bin = join(folder, "bin");
  if (existsSync(join(bin, "mkdocs"))) return bin;
  say(`Installing MkDocs Material into ${folder}`);
  if (!succeeds("python3", ["-m", "venv", folder])) return undefined;
  run(join(bin, "pip"), ["install", "--quiet", `mkdocs-material==${MKDOCS_MATERIAL}`]);
  return bin;
}

function firefox() {
  const onPath = () => which("firefox-esr", "firefox");
  if (!onPath() && process.getuid() === 0) installOnDebian("firefox-esr");
  return onPath() ?? fetchBrowser("firefox");
}

/** Without Python's venv, or a Firefox, the test that needs it is skipped. */
export function siteEnvironment() {
  const [folders, FIREFOX] = [[mdbook(), mkdocs()], firefox()];
  const PATH = [...folders.filter(Boolean), process.env.PATH].join(delimiter);
  return { PATH, FIREFOX, HAS_MKDOCS: folders[1] ? "yes" : "" };
}
