import { signal } from "@preact/signals";

/** What the window is given over to. */
export const screen = signal<"app" | "presentation" | "handout">("app");
