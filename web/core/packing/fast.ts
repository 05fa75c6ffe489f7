// The core that is built for speed.
import packed from "../../generated/core_bg.wasm.gz?inline";
import { inlined } from "./inlined";

export function unpack(): Promise<ArrayBuffer> {
  const wasm = new Blob([inlined(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(wasm).arrayBuffer();
}
