// Gives the worker one job at a time, and ends it when it crashes or its job is no longer wanted.
import { computed, signal } from "@preact/signals";
import type { Remote } from "./calls";
import { type Client, thread } from "./thread";
import type { Core } from "./worker";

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
/** How long a job may keep other figures waiting. */
const PATIENCE_SECONDS = 4;

export class Runner implements Client {
  readonly status = signal<Status>({ kind: "idle" });
  /** After a crash or a cancel, nothing runs until the reader asks again. */
  readonly halted = computed(() => ["cancelled", "crashed"].includes(this.status.value.kind));
  private job: Job | undefined;
  private timer: number | undefined;

  constructor(private readonly schedule: Schedule) {}

  wake(): void {
    if (this.job) return;
    this.status.value = { kind: "working" };
    thread.join(this);
  }

  cancel(): void {
    if (this.job) this.stop({ kind: "cancelled", label: this.job.label });
  }

  forget(): void {
    this.schedule.forget();
  }

  async takeTurn(): Promise<void> {
    const job = this.schedule.next();
    this.job = job;
    if (!job) thread.leave();
    this.status.value = { kind: job ? "working" : "idle" };
    if (!job) return;
    try {
      // Neither returns if the worker is stopped meanwhile.
      const core = await thread.start();
      const began = performance.now();
      this.timer = setInterval(() => this.watch(job, performance.now() - began), TICK_MS);
      await job.run(core);
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      return this.stop({ kind: "crashed", label: job.label, reason });
    }
    clearInterval(this.timer);
    void this.takeTurn();
  }

  private watch(job: Job, elapsed: number): void {
    const seconds = Math.floor(elapsed / 1000);
    this.status.value = { kind: "slow", label: job.label, seconds };
    // A new worker must read the source again, so a short job is left to finish.
    if (seconds >= 1 && job.isObsolete?.()) {
      this.stop({ kind: "working" });
      this.wake();
    } else if (seconds >= PATIENCE_SECONDS && thread.isWanted) {
      this.cancel();
    }
  }

  private stop(status: Status): void {
    clearInterval(this.timer);
    this.job = undefined;
    thread.kill();
    this.status.value = status;
  }
}
