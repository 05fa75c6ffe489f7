// Gives the worker one job at a time, and ends it when it crashes or its job is no longer wanted.
import { computed, signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Core } from "./worker";
import CoreWorker from "./worker?worker&inline";

export interface Job {
  /** What it does, such as "reading the source". */
  label: string;
  run(core: Remote<Core>): Promise<void>;
  isObsolete?(): boolean;
}

export interface Schedule {
  /** The most urgent job, if any is left. */
  next(): Job | undefined;
  /** The worker is gone, with all that it held. */
  forget(): void;
}

export type Status =
  | { kind: "idle" | "working" }
  | { kind: "slow"; label: string; seconds: number }
  | { kind: "cancelled"; label: string }
  | { kind: "crashed"; label: string; reason: string };

const TICK_MS = 400;

export class Runner {
  readonly status = signal<Status>({ kind: "idle" });
  /** After a crash or a cancel, nothing runs until the reader asks again. */
  readonly halted = computed(() => ["cancelled", "crashed"].includes(this.status.value.kind));
  private worker: { thread: Worker; core: Remote<Core> } | undefined;
  private job: Job | undefined;
  private timer: number | undefined;

  constructor(private readonly schedule: Schedule) {}

  wake(): void {
    if (this.job) return;
    this.status.value = { kind: "working" };
    // Later, so that changes that are made together become one job.
    queueMicrotask(() => this.job ?? this.work());
  }

  cancel(): void {
    if (this.job) this.stop({ kind: "cancelled", label: this.job.label });
  }

  private async work(): Promise<void> {
    const job = this.schedule.next();
    this.job = job;
    this.status.value = { kind: job ? "working" : "idle" };
    if (!job) return;
    const began = performance.now();
    this.timer = setInterval(() => this.watch(job, performance.now() - began), TICK_MS);
    try {
      this.worker ??= this.startWorker();
      // This never returns if the worker is stopped meanwhile.
      await job.run(this.worker.core);
    } catch (error) {
      return this.crash(error instanceof Error ? error.message : String(error));
    }
    clearInterval(this.timer);
    void this.work();
  }

  private watch(job: Job, elapsed: number): void {
    const seconds = Math.floor(elapsed / 1000);
    this.status.value = { kind: "slow", label: job.label, seconds };
    // A new worker must read the source again, so a short job is left to finish.
    if (seconds >= 1 && job.isObsolete?.()) {
      this.stop({ kind: "working" });
      this.wake();
    }
  }

  private startWorker(): { thread: Worker; core: Remote<Core> } {
    const thread = new CoreWorker();
    thread.onerror = (event) => this.crash(event.message || "the worker could not start");
    return { thread, core: wrap<Core>(thread) };
  }

  private crash(reason: string): void {
    this.stop({ kind: "crashed", label: this.job?.label ?? "waiting", reason });
  }

  private stop(status: Status): void {
    clearInterval(this.timer);
    this.worker?.thread.terminate();
    this.worker = this.job = undefined;
    this.schedule.forget();
    this.status.value = status;
  }
}
