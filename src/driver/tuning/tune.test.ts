import { expect, test } from "vitest";
import { emitKernels } from "../../emit/kernels.ts";
import { listingText } from "../../ir/listing.ts";
import { compileKernels } from "../../opencl/compile.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { selected } from "../../tune/testing/scheduled.ts";
import { randomArray } from "../../validate/problem/random.ts";
import { denseShape } from "../../validate/problem/shapes.ts";
import { DeviceBench } from "./device-bench.ts";
import { Rejection, tune } from "./tune.ts";

const SOURCE = `ImageParam in(UInt(8), 2, "in");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func out("out");
out(x, y) = in(x, y) + 17;
out.gpu_tile(x, y, xi, yi, 3, 3);
`;

function problemOf(extents) {
  const inputs = new Map([["in", randomArray("u8", extents, 0)]]);
  return { params: new Map(), inputs, outputs: new Map([["out", denseShape(extents)]]) };
}

/** Gives the best, and all that was reported. */
async function search(
  bench,
  problem,
  { signal = new AbortController().signal, text = SOURCE } = {},
) {
  const trials = [];
  const report = (trial) => void trials.push(trial);
  const best = await tune({
    ...(await selected(text)),
    problem,
    bench,
    signal,
    triesWritten: true,
    report,
  });
  return { best, trials };
}

/** A device whose time depends on the work-group's shape alone. */
function imaginedBench(secondsFor, count) {
  const samples = [];
  return {
    samples,
    target: "opencl",
    batchSize: 3,
    pause: async () => undefined,
    hasTimeForMore: () => samples.length < count,
    async prepare({ kernels }, { problem }) {
      samples.push(problem.outputs.get("out").map(({ extent }) => extent));
      const seconds = secondsFor(kernels[0]?.groupSize ?? []);
      return async () => seconds;
    },
  };
}

test("the search follows the times to a schedule that the model would not choose", async () => {
  const bench = imaginedBench(([width]) => 1 / width, 15);
  const { best, trials } = await search(bench, problemOf([1029, 500]));
  expect(trials.map(({ isWritten }) => isWritten).slice(0, 3)).toEqual([true, false, false]);
  expect(new Set(trials.map(({ files }) => files[0].text)).size).toBe(15);
  expect(best.seconds).toBeLessThanOrEqual(trials[1].seconds / 2);
  expect(best.files[0].text).toContain("Automatic schedule");
  // Each is checked on rows that are aligned as the timed ones are.
  expect(new Set(bench.samples.map(([width]) => width % 16))).toEqual(new Set([1029 % 16]));
});

test("a written schedule that is fastest stays, and a rejected one never wins", async () => {
  const timed = (secondsFor) => search(imaginedBench(secondsFor, 3), problemOf([64, 64]));
  const { best } = await timed(([width]) => (width === 3 ? 1 : 2));
  expect(best.files[0].text).toBe(SOURCE);
  const { best: other, trials } = await timed(([width]) => {
    if (width === 3) {
      throw new Rejection("wrong");
    }
    return 2;
  });
  expect([other.isWritten, trials[0].rejection]).toEqual([false, "wrong"]);
});

test.each([
  ["GPU", SOURCE],
  ["CPU", SOURCE.replace(/gpu_tile.*/, "parallel(y);")],
])("a search that is stopped at once keeps a %s schedule that is no slower", async (_, text) => {
  const bench = { ...imaginedBench(() => 1, 9), batchSize: 1 };
  const signal = AbortSignal.abort();
  const { best, trials } = await search(bench, problemOf([64, 64]), { signal, text });
  expect(trials.map(({ isWritten }) => isWritten)).toEqual([true, false]);
  expect(best.files[0].text).toBe(text);
});

test("a device that computes wrong values gets no time", async () => {
  const problem = problemOf([20, 6]);
  const benchOn = (open) => {
    let now = 0;
    return new DeviceBench(open, problem, () => (now += 100), 1);
  };
  const right = await search(
    benchOn(async (program) => new Simulator(program)),
    problem,
  );
  expect(right.best.seconds).toBe(0.1);

  const faulty = benchOn(undefined);
  const prepare = (module, sample) => {
    const { program } = compileKernels(listingText(emitKernels(module)).replaceAll("17", "18"));
    return benchOn(async () => new Simulator(program)).prepare(module, sample);
  };
  const wrong = await search(Object.assign(faulty, { prepare }), problem);
  expect([wrong.best, wrong.trials[0].rejection]).toEqual([
    undefined,
    expect.stringMatching(/^Wrong/),
  ]);
});
