import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { remembered } from "./storage";

type Shade = "light" | "dark";

export interface Theme {
  shown: ReadonlySignal<Shade>;
  toggle(): void;
}

/** It follows the system, until the reader asks for the other one. */
export async function loadTheme(): Promise<Theme> {
  const chosen = await remembered<Shade | "system">("theme.v1", "system");
  const query = matchMedia("(prefers-color-scheme: dark)");
  const ofSystem = (): Shade => (query.matches ? "dark" : "light");
  const system = signal(ofSystem());
  query.addEventListener("change", () => {
    system.value = ofSystem();
  });
  const shown = computed(() => (chosen.value === "system" ? system.value : chosen.value));
  effect(() => {
    document.documentElement.dataset.theme = shown.value;
    document.documentElement.style.colorScheme = shown.value;
  });
  const toggle = (): void => {
    const other = shown.value === "dark" ? "light" : "dark";
    chosen.value = other === system.value ? "system" : other;
  };
  return { shown, toggle };
}
