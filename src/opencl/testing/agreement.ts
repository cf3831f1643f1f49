// The tests that every device must pass: it gives the same results as PoCL.

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Device } from "../device.ts";
import type { Program } from "../tree.ts";
import { openPocl, type Runner } from "./pocl.ts";
import { randomExpressions } from "./random-expressions.ts";
import { compileOrThrow, firstDifferences, runJob } from "./run.ts";
import { sampleFiles } from "./samples.ts";

const SEEDS = [1, 2, 3];
const EXPRESSIONS_PER_SEED = 40;

export function testAgreementWithPocl(open: (program: Program) => Promise<Device>): void {
  describe.each(sampleFiles())("$name", ({ source, jobs }) => {
    let pocl: Runner;
    let device: Device;
    beforeAll(async () => {
      pocl = openPocl(source);
      device = await open(compileOrThrow(source));
    });
    afterAll(() => {
      pocl.dispose();
      device?.dispose();
    });

    test.each(jobs)("$kernel", async (job) => {
      const expected = await runJob(pocl, job);
      const before = job.args.flatMap((arg) => (arg.kind === "data" ? [arg.elements] : []));
      expect(firstDifferences(before, expected)).not.toEqual([]);
      expect(firstDifferences(await runJob(device, job), expected)).toEqual([]);
    });
  });

  test.each(SEEDS)("random expressions, seed %i", async (seed) => {
    const { source, job, statementAt } = randomExpressions(seed, EXPRESSIONS_PER_SEED);
    const [pocl, device] = [openPocl(source), await open(compileOrThrow(source))];
    const differences = firstDifferences(await runJob(device, job), await runJob(pocl, job));
    pocl.dispose();
    device.dispose();
    expect(differences.map((found) => ({ ...found, in: statementAt(found.index) }))).toEqual([]);
  });
}
