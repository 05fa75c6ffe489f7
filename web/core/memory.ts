// A core that cannot get more memory just stops, so the cause is told from how much it holds.

/** A list that doubles can fail from here on. */
const NEARLY_FULL = 2 ** 30;

export function reasonFor(error: unknown, memory: WebAssembly.Memory | undefined): string {
  const message = error instanceof Error ? error.message : String(error);
  const mayBeFull = error instanceof WebAssembly.RuntimeError || message.includes("capacity");
  return mayBeFull && memory && memory.buffer.byteLength > NEARLY_FULL
    ? "this needs more memory than WebAssembly has; cut the source down, or use the command line"
    : message;
}
