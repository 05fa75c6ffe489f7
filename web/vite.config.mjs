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

export default defineConfig({
  base: "./",
  assetsInclude: ["**/*.gz"],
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
});
