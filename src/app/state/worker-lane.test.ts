import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { JobQueue } from "./job-queue.ts";
import { WorkerLane } from "./worker-lane.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A lane whose jobs take a given time, and a log of all that happens in it. */
function setUp() {
  const log = [];
  const workers = [];
  const spawn = () => {
    log.push("spawn");
    workers.push({ addEventListener: () => undefined, terminate: () => log.push("kill") });
    return workers.at(-1);
  };
  const lane = new WorkerLane({ spawn, patienceMs: 1000, limitMs: 5000 });
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const job = (name, runMs, prepareMs = 0) => ({
    prepare: () => wait(prepareMs),
    async run(_, isCurrent) {
      await wait(runMs);
      log.push(isCurrent() ? name : `stale ${name}`);
    },
    fail: (reason) => log.push(`${name}: ${reason}`),
  });
  const queue = new JobQueue(lane);
  const submit = (...how) => lane.submit(job(...how));
  const enqueue = (...how) => queue.add(job(...how));
  return { log, workers, submit, enqueue };
}

const NEVER = 1e9;

test("only the newest job counts, and those between are never run", async () => {
  const { log, submit } = setUp();
  submit("a", 100);
  await vi.advanceTimersByTimeAsync(10);
  submit("b", 100);
  submit("c", 100);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(log).toEqual(["spawn", "stale a", "c"]);
});

test("a stuck job makes way for a newer one", async () => {
  const { log, submit } = setUp();
  submit("a", NEVER);
  await vi.advanceTimersByTimeAsync(10);
  submit("b", 100);
  await vi.advanceTimersByTimeAsync(1200);
  expect(log).toEqual(["spawn", "kill", "spawn", "b"]);
});

test("a worker that is still loading is left to finish", async () => {
  const { log, submit } = setUp();
  submit("a", 100, 8000);
  submit("b", 100);
  await vi.advanceTimersByTimeAsync(9000);
  expect(log).toEqual(["spawn", "b"]);
});

test("the newest job fails at the limit", async () => {
  const { log, submit } = setUp();
  submit("a", NEVER);
  await vi.advanceTimersByTimeAsync(6000);
  expect(log).toEqual(["spawn", "kill", "a: It was stopped at the page's limit of 5 seconds."]);
});

test("a crash fails the job, and the next one gets a new worker", async () => {
  const { log, workers, submit } = setUp();
  submit("a", NEVER);
  workers[0].onerror({ message: "crashed" });
  submit("b", 100);
  await vi.advanceTimersByTimeAsync(200);
  expect(log).toEqual(["spawn", "kill", "a: crashed", "spawn", "b"]);
});

test("a queue runs every job in turn, even after one that fails", async () => {
  const { log, enqueue } = setUp();
  enqueue("a", 2000);
  enqueue("b", NEVER);
  enqueue("c", 100);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(log).toEqual(["spawn", "a", "kill", expect.stringMatching(/^b: /), "spawn", "c"]);
});

test("a withdrawn job never starts, or is killed if it is in the way", async () => {
  const { log, enqueue } = setUp();
  const withdrawals = [enqueue("a", NEVER), enqueue("b", 100)];
  enqueue("c", 100);
  await vi.advanceTimersByTimeAsync(10);
  for (const withdraw of withdrawals) {
    withdraw();
  }
  await vi.advanceTimersByTimeAsync(2000);
  expect(log).toEqual(["spawn", "kill", "spawn", "c"]);
});
