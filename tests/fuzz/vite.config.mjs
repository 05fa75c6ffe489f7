// Bundles link.mjs with the page's own code and core, as one program for Node.js.
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));

export default defineConfig({
  logLevel: "warn",
  assetsInclude: ["**/*.gz"],
  resolve: { alias: [{ find: /^.*\?worker&inline$/, replacement: path("worker.mjs") }] },
  ssr: { noExternal: true },
  build: {
    ssr: path("link.mjs"),
    outDir: path("../../target/fuzzing/link"),
    emptyOutDir: false,
    assetsInlineLimit: () => true,
    rolldownOptions: { output: { entryFileNames: "fuzz.mjs" } },
  },
});
