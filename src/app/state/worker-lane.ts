// Runs jobs in a worker, one at a time, where only the newest job matters. A worker that has
// crashed, or that keeps a newer job waiting, is killed and replaced.

import { type Remote, wrap } from "comlink";

export interface Job<Api> {
  /** Loads what the job needs. A slow network is no reason to kill a worker, so it is not timed. */
  readonly prepare: (api: Remote<Api>) => Promise<void>;
  /** Before it reports anything, it asks `isCurrent`. */
  readonly run: (api: Remote<Api>, isCurrent: () => boolean) => Promise<void>;
  /** Called if the job cannot finish while it is the newest. */
  readonly fail: (reason: string) => void;
  /** Called once the job has finished and the lane has let go of it. */
  readonly done?: () => void;
}

export interface LaneOptions {
  readonly spawn: () => Worker;
  /** How long a job may run before a newer one kills it. A new worker takes time to warm up. */
  readonly patienceMs: number;
  /** How long any job may run. */
  readonly limitMs: number;
}

export class WorkerLane<Api> {
  readonly #options: LaneOptions;
  #thread: { readonly worker: Worker; readonly api: Remote<Api> } | undefined;
  #running: Job<Api> | undefined;
  #newest: Job<Api> | undefined;
  #isOverdue = false;
  #timers: ReturnType<typeof setTimeout>[] = [];

  constructor(options: LaneOptions) {
    this.#options = options;
  }

  submit(job: Job<Api>): void {
    this.#newest = job;
    if (this.#running) {
      this.#killIfInTheWay();
    } else {
      void this.#start(job);
    }
  }

  /** Makes the running job outdated, and drops the waiting one. */
  cancel(): void {
    this.#newest = undefined;
  }

  /** As `cancel`, and ends the running job at once. */
  stop(): void {
    this.cancel();
    if (this.#running) {
      this.#kill("It was stopped.");
    }
  }

  async #start(job: Job<Api>): Promise<void> {
    this.#running = job;
    try {
      const api = this.#connect();
      await job.prepare(api);
      if (this.#newest === job) {
        this.#startTimers();
        await job.run(api, () => this.#newest === job);
      }
      if (this.#running === job) {
        this.#next();
        job.done?.();
      }
    } catch (error) {
      if (this.#running === job) {
        this.#kill(`This is a fault in Offload Explorer: ${error}`);
      }
    }
  }

  #connect(): Remote<Api> {
    if (!this.#thread) {
      const worker = this.#options.spawn();
      worker.onerror = (event) => this.#kill(event.message ?? "A worker's script did not load.");
      this.#thread = { worker, api: wrap<Api>(worker) };
    }
    return this.#thread.api;
  }

  #startTimers(): void {
    const { patienceMs, limitMs } = this.#options;
    const reason = `It was stopped at the page's limit of ${limitMs / 1000} seconds.`;
    this.#timers = [
      setTimeout(() => this.#kill(reason), limitMs),
      setTimeout(() => {
        this.#isOverdue = true;
        this.#killIfInTheWay();
      }, patienceMs),
    ];
  }

  #killIfInTheWay(): void {
    if (this.#isOverdue && this.#newest !== this.#running) {
      this.#kill("It was outdated.");
    }
  }

  #kill(reason: string): void {
    this.#thread?.worker.terminate();
    this.#thread = undefined;
    const failed = this.#running === this.#newest ? this.#running : undefined;
    this.#next();
    failed?.fail(reason);
  }

  #next(): void {
    this.#timers.forEach(clearTimeout);
    this.#isOverdue = false;
    if (this.#newest === this.#running) {
      this.#newest = undefined;
    }
    this.#running = undefined;
    if (this.#newest) {
      void this.#start(this.#newest);
    }
  }
}
