// The core that is built for size. The element's build puts this in place of ./fast.
import packed from "../../generated/small/core_bg.wasm.lzma?inline";
import { inlined } from "./inlined";
import { unlzma } from "./lzma";
import { join } from "./streams";

export async function unpack(): Promise<ArrayBuffer> {
  return join(unlzma(inlined(packed))).buffer;
}
