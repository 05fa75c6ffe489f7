// Makes an SVG portable, off the page's thread. It is the code of `phiscope figure`.
import { expose } from "../../core/calls";
import { unpack } from "../../core/packing/fast";
import { inlined } from "../../core/packing/inlined";
import { initSync, portable } from "../../generated/print/core";
import packed from "../../generated/print/core_bg.wasm.gz?inline";

const printer = {
  async portable(styled: string): Promise<string> {
    initSync({ module: await unpack(inlined(packed)) });
    return portable(styled);
  },
};

export type Printer = typeof printer;
expose(printer);
