// The core, off the page's thread.

import type { Frame, Mentions, Outline, Page, Rect, Request, Target } from "../generated/core";
import init, { Workspace } from "../generated/core";
import packed from "../generated/core_bg.wasm.gz?inline";
import { expose } from "./calls";

async function start(): Promise<void> {
  const binary = atob(packed.slice(packed.indexOf(",") + 1));
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const wasm = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(wasm).arrayBuffer() });
}

const started = start();

/** Where a text is open. */
export type Slot = number;
const slots = new Map<Slot, Workspace>();
const at = (slot: Slot): Workspace => slots.get(slot) as Workspace;

const core = {
  /** Nothing else may be called until this resolves. */
  ready: (): Promise<void> => started,
  open(slot: Slot, text: string, language: string | undefined): Outline {
    core.close(slot);
    slots.set(slot, new Workspace(text, language));
    return at(slot).outline();
  },
  close(slot: Slot): void {
    slots.get(slot)?.free();
    slots.delete(slot);
  },
  show: (slot: Slot, request: Request): Page => at(slot).show(request),
  step: (slot: Slot, step: number, sight?: Rect): Frame | undefined => at(slot).step(step, sight),
  findStep: (slot: Slot, key: string): number | undefined => at(slot).findStep(key),
  mentions: (slot: Slot, target: Target): Mentions | undefined => at(slot).mentions(target),
};

export type Core = typeof core;
expose(core);
