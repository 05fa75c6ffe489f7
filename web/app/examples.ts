import index from "../../public/examples/index.json";

const files = import.meta.glob<string>("../../public/examples/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Example {
  title: string;
  teaches: string;
  /** The view that shows what it teaches, and how that view's controls are set. */
  view: string;
  choices?: object;
  text: string;
}

export const examples: Example[] = index.map((entry) => ({
  ...entry,
  text: files[`../../public/examples/${entry.file}`] ?? "",
}));
