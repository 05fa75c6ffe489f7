// The page's one worker, which its figures take turns with.
import { type Remote, wrap } from "./calls";
import { packed } from "./packing/fast";
import { inlined } from "./packing/inlined";
import type { Core } from "./worker";
import CoreWorker from "./worker?worker&inline";

export interface Client {
  /** The worker is this client's, until it leaves the queue. */
  takeTurn(): void;
  /** The worker is gone, with all that it held. */
  forget(): void;
}

class Thread {
  /** It is the turn of the first. */
  private readonly queue: Client[] = [];
  private readonly served = new Set<Client>();
  private running: { worker: Worker; ready: Promise<Remote<Core>> } | undefined;

  get isIdle(): boolean {
    return this.queue.length === 0;
  }

  /** Whether anyone is waiting for a turn. */
  get isWanted(): boolean {
    return this.queue.length > 1;
  }

  /** Starts the worker, unless it is running. */
  start(): Promise<Remote<Core>> {
    if (!this.running) {
      const worker = new CoreWorker();
      const core = wrap<Core>(worker);
      // The page holds the core, as a worker with a short script starts sooner.
      this.running = { worker, ready: core.ready(inlined(packed)).then(() => core) };
    }
    return this.running.ready;
  }

  join(client: Client): void {
    if (this.queue.includes(client)) return;
    this.served.add(client);
    if (this.queue.push(client) === 1) this.next();
  }

  /** Ends the turn. */
  leave(): void {
    this.queue.shift();
    this.next();
  }

  /** Ends the turn, and the worker with it. */
  kill(): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const client of this.served) client.forget();
    this.leave();
  }

  /** The client holds nothing in the worker any more. */
  release(client: Client): void {
    this.served.delete(client);
  }

  private next(): void {
    const [client] = this.queue;
    // Later, so that changes that are made together become one job.
    if (client) queueMicrotask(() => client.takeTurn());
  }
}

export const thread = new Thread();
