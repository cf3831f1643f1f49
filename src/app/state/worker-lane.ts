// Runs jobs in a worker, one at a time, where only the newest job matters. A worker that has
// crashed, that does not answer, or that is long busy with an outdated job, is killed and replaced.

import type { Remote } from "comlink";
import type { CommonApi } from "../../../workers/common.ts";
import type { Language } from "../../frontend/frontend.ts";
import type { Thread } from "./threads.ts";

/** An idle worker answers at once, even on a busy machine. */
const SILENCE_MS = 3000;

export interface Job<Api> {
  /** Its front end is loaded first. A slow network is no reason to kill a worker, so that is not timed. */
  readonly language?: Language;
  /** Before it reports anything, it asks `isCurrent`. After a crash, it may be run once more. */
  readonly run: (api: Remote<Api>, isCurrent: () => boolean) => Promise<void>;
  /** Called if the job cannot finish while it is the newest. */
  readonly fail: (reason: string) => void;
  /** Called once the job has finished and the lane has let go of it. */
  readonly done?: () => void;
}

export interface LaneOptions<Api> {
  readonly spawn: (onCrash: (reason: string) => void) => Thread<Api>;
  /** How long an outdated job may run. A new worker would take time to warm up. */
  readonly patienceMs: number;
  /** How long any job may run. */
  readonly limitMs: number;
}

interface LaneThread<Api> extends Thread<Api> {
  readonly loaded: Set<Language | undefined>;
  /** Whether it has finished a job, which may have left it broken. */
  isUsed: boolean;
}

/** One go at a job. */
interface Attempt<Api> {
  readonly job: Job<Api>;
  readonly timers: ReturnType<typeof setTimeout>[];
  isOverdue: boolean;
}

export class WorkerLane<Api extends CommonApi> {
  readonly #options: LaneOptions<Api>;
  #thread: LaneThread<Api> | undefined;
  #running: Attempt<Api> | undefined;
  #newest: Job<Api> | undefined;

  constructor(options: LaneOptions<Api>) {
    this.#options = options;
  }

  submit(job: Job<Api>): void {
    this.#newest = job;
    if (this.#running) {
      this.#killIfInTheWay();
    } else {
      this.#startNewest();
    }
  }

  /** Makes the running job outdated, and drops the waiting one. */
  cancel(): void {
    this.#newest = undefined;
    this.#killIfInTheWay();
  }

  /** As `cancel`, and ends the running job at once. */
  stop(): void {
    this.#newest = undefined;
    if (this.#running) {
      this.#replaceWorker();
    }
  }

  #startNewest(): void {
    this.#running?.timers.forEach(clearTimeout);
    this.#running = this.#newest && { job: this.#newest, timers: [], isOverdue: false };
    if (this.#running) {
      this.#thread ??= this.#spawn();
      void this.#attempt(this.#running, this.#thread);
    }
  }

  #spawn(): LaneThread<Api> {
    const started = this.#options.spawn((reason) => {
      if (this.#thread === thread) {
        this.#crashed(reason);
      }
    });
    const thread: LaneThread<Api> = { ...started, loaded: new Set(), isUsed: false };
    return thread;
  }

  async #attempt(attempt: Attempt<Api>, thread: LaneThread<Api>): Promise<void> {
    const { job } = attempt;
    const common = thread.api as Remote<CommonApi>;
    const isCurrent = (): boolean => this.#running === attempt && this.#newest === job;
    let blame = "A part of the page did not load";
    try {
      if (thread.isUsed) {
        this.#expectPulse(attempt, common);
      }
      // Waiting for a reply would hold the job back until the page has drawn the keystroke.
      if (!thread.loaded.has(job.language)) {
        await common.load(job.language);
        thread.loaded.add(job.language);
      }
      blame = "This is a fault in Offload Explorer";
      if (isCurrent()) {
        this.#startTimers(attempt);
        await job.run(thread.api, isCurrent);
      }
    } catch (error) {
      if (this.#running === attempt) {
        this.#crashed(`${blame}: ${error}`);
      }
    }
    if (this.#running === attempt) {
      thread.isUsed = true;
      this.#forget(job);
      this.#startNewest();
      job.done?.();
    }
  }

  /** The browser says nothing of a worker that has died or hung between jobs. */
  #expectPulse({ timers }: Attempt<Api>, api: Remote<CommonApi>): void {
    const timer = setTimeout(() => this.#replaceWorker(), SILENCE_MS);
    timers.push(timer);
    void api.ping().then(() => clearTimeout(timer));
  }

  #startTimers(attempt: Attempt<Api>): void {
    const { patienceMs, limitMs } = this.#options;
    const reason = `It was stopped at the page's limit of ${limitMs / 1000} seconds.`;
    attempt.timers.push(
      setTimeout(() => this.#fail(reason), limitMs),
      setTimeout(() => {
        attempt.isOverdue = true;
        this.#killIfInTheWay();
      }, patienceMs),
    );
  }

  #killIfInTheWay(): void {
    if (this.#running?.isOverdue && this.#running.job !== this.#newest) {
      this.#replaceWorker();
    }
  }

  /** Only a crash in a new worker is surely the job's own. */
  #crashed(reason: string): void {
    if (this.#thread?.isUsed) {
      this.#replaceWorker();
    } else {
      this.#fail(reason);
    }
  }

  #fail(reason: string): void {
    const job = this.#running?.job;
    const wasNewest = job === this.#newest;
    this.#forget(job);
    this.#replaceWorker();
    if (wasNewest) {
      job?.fail(reason);
    }
  }

  #forget(job: Job<Api> | undefined): void {
    if (this.#newest === job) {
      this.#newest = undefined;
    }
  }

  /** The newest job, if there is one, starts afresh. */
  #replaceWorker(): void {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#startNewest();
  }
}
