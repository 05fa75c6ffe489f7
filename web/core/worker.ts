// The core, off the page's thread.
import { expose } from "comlink";
import type { Frame, Mentions, Outline, Page, Request, Target } from "../generated/core";
import init, { Workspace } from "../generated/core";
import packed from "../generated/core_bg.wasm.gz?inline";

async function start(): Promise<void> {
  const binary = atob(packed.slice(packed.indexOf(",") + 1));
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const wasm = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(wasm).arrayBuffer() });
}

const started = start();

/** Two texts are open at once: the newest, and the last that made a good picture. */
export type Slot = 0 | 1;
const slots: Workspace[] = [];
const at = (slot: Slot): Workspace => slots[slot] as Workspace;

const core = {
  async open(slot: Slot, text: string, language: string | undefined): Promise<Outline> {
    await started;
    slots[slot]?.free();
    slots[slot] = new Workspace(text, language);
    return at(slot).outline();
  },
  show: (slot: Slot, request: Request): Page => at(slot).show(request),
  step: (slot: Slot, step: number): Frame | undefined => at(slot).step(step),
  findStep: (slot: Slot, key: string): number | undefined => at(slot).findStep(key),
  mentions: (slot: Slot, target: Target): Mentions | undefined => at(slot).mentions(target),
};

export type Core = typeof core;
expose(core);
