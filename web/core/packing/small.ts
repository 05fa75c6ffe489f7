// The core that is built for size. The element's build puts this in place of ./fast.
import packed from "../../generated/small/core_bg.wasm.lzma?inline";
import { unlzma } from "./lzma";
import { join } from "./streams";

export { packed };

export async function unpack(bytes: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  return join(unlzma(bytes)).buffer;
}
