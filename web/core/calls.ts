// Calls between the page and the worker. A library for this would be a tenth of the element's script.

import { reasonFor } from "./memory";

type Methods = Record<string, (...args: never[]) => unknown>;
type Reply = { value: unknown } | { error: string };

export type Remote<T extends Methods> = {
  [Name in keyof T]: (...args: Parameters<T[Name]>) => Promise<Awaited<ReturnType<T[Name]>>>;
};

export function expose(methods: Methods, memory?: () => WebAssembly.Memory | undefined): void {
  self.onmessage = async ({ data: [id, name, args] }: MessageEvent<[number, string, never[]]>) => {
    try {
      self.postMessage([id, { value: await methods[name]?.(...args) }]);
    } catch (error) {
      self.postMessage([id, { error: reasonFor(error, memory?.()) }]);
    }
  };
}

export function wrap<T extends Methods>(worker: Worker): Remote<T> {
  const waiting = new Map<number, (reply: Reply) => void>();
  let calls = 0;
  worker.onmessage = ({ data: [id, reply] }) => {
    waiting.get(id)?.(reply);
    waiting.delete(id);
  };
  worker.onerror = ({ message }) => {
    for (const settle of waiting.values()) settle({ error: message || "the worker cannot start" });
  };
  const call = (name: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      waiting.set(++calls, (it) =>
        "error" in it ? reject(new Error(it.error)) : resolve(it.value),
      );
      worker.postMessage([calls, name, args]);
    });
  // With a `then`, it would be taken for a promise.
  const get = (_: T, name: string): unknown =>
    name === "then" ? undefined : (...args: unknown[]) => call(name, args);
  return new Proxy({} as T, { get }) as unknown as Remote<T>;
}
