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

const common = { assetsInclude: ["**/*.gz"] };

/** dist/phiscope.js, which joins the app there. */
const element = {
  ...common,
  publicDir: false,
  build: {
    outDir: "../dist",
    emptyOutDir: false,
    assetsInlineLimit: () => true,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      input: "web/element/main.ts",
      output: { format: "iife", entryFileNames: "phiscope.js" },
    },
  },
};

const app = {
  ...common,
  base: "./",
  plugins: [classicScript],
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    assetsInlineLimit: () => true,
    cssCodeSplit: false,
    modulePreload: false,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: { output: { format: "iife" } },
  },
};

export default defineConfig(({ mode }) => (mode === "element" ? element : app));
