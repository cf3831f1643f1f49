import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { JobQueue } from "./job-queue.ts";
import { WorkerLane } from "./worker-lane.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A lane whose jobs take a given time, and a log of all that happens in it. */
function setUp(loadMs = 0) {
  const log = [];
  const workers = [];
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const spawn = (crash) => {
    log.push("spawn");
    const worker = { crash, isDead: false };
    const answerIn = (ms) => wait(worker.isDead ? NEVER : ms);
    const api = { ping: () => answerIn(0), load: () => answerIn(loadMs), work: answerIn };
    workers.push(worker);
    return { api, terminate: () => log.push("kill") };
  };
  const lane = new WorkerLane({ spawn, patienceMs: 1000, limitMs: 5000 });
  const job = (name, runMs, language = "cpp") => ({
    language,
    async run(api, isCurrent) {
      await api.work(runMs);
      log.push(isCurrent() ? name : `stale ${name}`);
    },
    fail: (reason) => log.push(`${name}: ${reason}`),
  });
  const queue = new JobQueue(lane);
  const submit = (...how) => lane.submit(job(...how));
  const enqueue = (...how) => queue.add(job(...how));
  return { log, workers, lane, submit, enqueue };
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
  const { log, submit } = setUp(8000);
  submit("a", 100);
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
  workers[0].crash("crashed");
  submit("b", 100);
  await vi.advanceTimersByTimeAsync(200);
  expect(log).toEqual(["spawn", "kill", "a: crashed", "spawn", "b"]);
});

test("a crash in a worker that has done other work is not held against the job", async () => {
  const { log, workers, submit } = setUp();
  submit("a", 100);
  await vi.advanceTimersByTimeAsync(200);
  submit("b", 100);
  workers[0].crash("crashed");
  await vi.advanceTimersByTimeAsync(50);
  workers[0].crash("a late word from the dead");
  await vi.advanceTimersByTimeAsync(200);
  expect(log).toEqual(["spawn", "a", "kill", "spawn", "stale b", "b"]);
});

test.for(["cpp", "python"])("a worker that died in silence is replaced: %s", async (language) => {
  const { log, workers, submit } = setUp();
  submit("a", 100);
  await vi.advanceTimersByTimeAsync(200);
  workers[0].isDead = true;
  submit("b", 100, language);
  await vi.advanceTimersByTimeAsync(3200);
  expect(log).toEqual(["spawn", "a", "kill", "spawn", "b"]);
});

test("a long job that is cancelled does not run on", async () => {
  const { log, lane, submit } = setUp();
  submit("a", NEVER);
  await vi.advanceTimersByTimeAsync(2000);
  lane.cancel();
  expect(log).toEqual(["spawn", "kill"]);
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
