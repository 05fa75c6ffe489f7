import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

// Browsers refuse module scripts and cross-origin requests on a page opened from a file.
const classicScript = {
  name: "classic-script",
  apply: "build",
  transformIndexHtml: {
    order: "post",
    handler: (html) => html.replace('type="module"', "defer").replaceAll(" crossorigin", ""),
  },
};

const common = { assetsInclude: ["**/*.gz", "**/*.lzma"] };
const path = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Files that join the app in dist/, and each need no other. */
const single = (input, output) => ({
  ...common,
  publicDir: false,
  build: {
    outDir: "../dist",
    emptyOutDir: false,
    assetsInlineLimit: () => true,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: { input: path(input), output, preserveEntrySignatures: "strict" },
  },
});

const smallCore = [
  { find: /^.*\/generated\/core$/, replacement: path("generated/small/core.js") },
  { find: /^.*\/packing\/fast$/, replacement: path("core/packing/small.ts") },
];

const element = {
  ...single("element/main.ts", [
    // Without the byte order mark, a page that declares no encoding would garble φ.
    { format: "iife", entryFileNames: "phiscope.js", postBanner: "\ufeff" },
    { format: "es", entryFileNames: "element.js" },
  ]),
  // A quick build makes no small core.
  resolve: { alias: existsSync(path("generated/small")) ? smallCore : [] },
};

const api = single("api/analyze.ts", { format: "es", entryFileNames: "analyze.js" });

const app = {
  ...common,
  base: "./",
  plugins: [classicScript],
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    assetsInlineLimit: () => true,
    license: { fileName: "LICENSES.md" },
    cssCodeSplit: false,
    modulePreload: false,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: { output: { format: "iife" } },
  },
};

export default defineConfig(({ mode }) => ({ element, api })[mode] ?? app);
