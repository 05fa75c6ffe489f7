// Real code as LLVM IR, for the benchmarks.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { need } from "./tools.mjs";

const FOLDER = "target/bench";

// `opt` skips functions that are marked `optnone`, as clang marks them all at -O0.
const O0 = "-Xclang -disable-O0-optnone";
const SUM = "int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }";
const IMAGE = "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n";
const VORBIS = "#include <stb/stb_vorbis.h>\n";
const TEXT = `#define STB_SPRINTF_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_sprintf.h>
#include <stb/stb_truetype.h>
`;
const LOCALE = `#include <locale>
struct In : std::istreambuf_iterator<char> {};
template class std::money_get<char, In>;
template class std::num_get<char, In>;
template class std::time_get<char, In>;
`;
const REGEX = `#include <regex>
bool finds(const char *text, const char *pattern) {
  return std::regex_search(text, std::regex(pattern));
}
`;

const RECIPES = {
  "sum.O0.ll": [SUM, `-xc ${O0}`],
  "image.O0.ll": [IMAGE, `-xc -fno-discard-value-names ${O0}`],
  "image.O2.ll": [IMAGE, "-xc -fno-discard-value-names -O2"],
  "image.O0.debug.ll": [IMAGE, `-xc -g ${O0}`],
  "regex.O0.ll": [REGEX, `-xc++ ${O0}`],
  "regex.O2.ll": [REGEX, "-xc++ -O2"],
  "vorbis.O0.ll": [VORBIS, `-xc ${O0}`],
  "vorbis.O2.ll": [VORBIS, "-xc -O2"],
  "text.O0.ll": [TEXT, `-xc ${O0}`],
  "text.O2.ll": [TEXT, "-xc -O2"],
  "locale.O2.ll": [LOCALE, "-xc++ -O2"],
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
