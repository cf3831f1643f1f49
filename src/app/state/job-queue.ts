// Takes turns on one WorkerLane, for jobs of which every one matters until it is withdrawn.

import type { CommonApi } from "../../../workers/common.ts";
import type { Job, WorkerLane } from "./worker-lane.ts";

export class JobQueue<Api extends CommonApi> {
  readonly #lane: WorkerLane<Api>;
  /** The first is the lane's. */
  #jobs: readonly Job<Api>[] = [];

  constructor(lane: WorkerLane<Api>) {
    this.#lane = lane;
  }

  /** Returns a function that withdraws the job. If it is running, it may then be killed. */
  add({ language, run, fail }: Job<Api>): () => void {
    const job: Job<Api> = {
      language,
      run,
      done: () => this.#remove(job),
      fail: (reason) => {
        fail(reason);
        this.#remove(job);
      },
    };
    this.#replaceJobs([...this.#jobs, job]);
    return () => this.#remove(job);
  }

  #remove(job: Job<Api>): void {
    this.#replaceJobs(this.#jobs.filter((other) => other !== job));
  }

  #replaceJobs(jobs: readonly Job<Api>[]): void {
    const [before] = this.#jobs;
    const [next] = jobs;
    this.#jobs = jobs;
    if (!next) {
      this.#lane.cancel();
    } else if (next !== before) {
      this.#lane.submit(next);
    }
  }
}
