// The core that is built for speed.
import packed from "../../generated/core_bg.wasm.gz?inline";

export { packed };

export function unpack(bytes: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  const wasm = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(wasm).arrayBuffer();
}
