// Real code as LLVM IR, for the benchmarks.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { need } from "./tools.mjs";

const FOLDER = "target/bench";

// `opt` skips functions that are marked `optnone`, as clang marks them all at -O0.
const O0 = "-Xclang -disable-O0-optnone";
const IMAGE = "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n";
const REGEX = `#include <regex>
bool finds(const char *text, const char *pattern) {
  return std::regex_search(text, std::regex(pattern));
}
`;

const RECIPES = {
  "image.O0.ll": [IMAGE, `-xc -fno-discard-value-names ${O0}`],
  "image.O2.ll": [IMAGE, "-xc -fno-discard-value-names -O2"],
  "image.O0.debug.ll": [IMAGE, `-xc -g ${O0}`],
  "regex.O0.ll": [REGEX, `-xc++ ${O0}`],
  "regex.O2.ll": [REGEX, "-xc++ -O2"],
};

export const MODULE_NAMES = Object.keys(RECIPES);

/** Compiles the module the first time. */
export function modulePath(name) {
  const path = `${FOLDER}/${name}`;
  if (!existsSync(path)) {
    const [input, flags] = RECIPES[name];
    const args = [...flags.split(" "), "-w", "-S", "-emit-llvm", "-", "-o", path];
    mkdirSync(FOLDER, { recursive: true });
    execFileSync(need("clang-22", "clang-22, and libstb-dev"), args, { input });
  }
  return path;
}
