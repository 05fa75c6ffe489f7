// The core, off the page's thread.

import type {
  Frame,
  Landmarks,
  Mentions,
  Outline,
  Page,
  Rect,
  Request,
  Target,
} from "../generated/core";
import { initSync, Workspace } from "../generated/core";
import { expose } from "./calls";
import { unpack } from "./packing/fast";

let memory: WebAssembly.Memory | undefined;

/** Where a text is open. */
export type Slot = number;
const slots = new Map<Slot, Workspace>();
const at = (slot: Slot): Workspace => slots.get(slot) as Workspace;

const core = {
  /** Nothing else may be called until this resolves. */
  async ready(packed: Uint8Array<ArrayBuffer>): Promise<void> {
    memory = initSync({ module: await unpack(packed) }).memory;
  },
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
  landmarks: (slot: Slot): Landmarks => at(slot).landmarks(),
  mentions: (slot: Slot, target: Target): Mentions | undefined => at(slot).mentions(target),
};

export type Core = typeof core;
expose(core, () => memory);
