// Puts faults into the conformance cases' kernels. A mutant that the simulator lets through must be
// harmless: right on PoCL, and clean under Oclgrind. `npm run test:mutants` takes all the cases.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { buildProject } from "../emit/project.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import { listingText } from "../ir/listing.ts";
import { lower } from "../lower/lower.ts";
import { Random } from "../opencl/testing/random.ts";
import { compileOrThrow } from "../opencl/testing/run.ts";
import { mutantsOf } from "../simulator/testing/mutants.ts";
import { chooseProblem } from "../validate/problem/choose.ts";
import { expectationsOf } from "../validate/verdict/expectation.ts";
import { simulate } from "./simulation.ts";
import { VALUE_CASES } from "./testing/cases.ts";
import { command, scratchFolder, succeeds } from "./testing/commands.ts";

const IS_FULL_RUN = import.meta.env.MODE === "mutants";
const MUTANTS_PER_CASE = 6;
const LOOP_LIMIT = 2 ** 22;
const OCLGRIND_FINDING = /data race|Invalid |divergence|exceeds static array|runtime error/;

const cases = VALUE_CASES.filter((spec) => spec.min_kernels > 0 && !spec.only_at_extents)
  .map((spec, seed) => ({ ...spec, seed }))
  .filter(({ name }) => IS_FULL_RUN || /matmul_shared_tiles|histogram_atomic/.test(name));
const tally = new Map<string, Record<string, number>>();
const project = scratchFolder();

afterAll(() => {
  project.remove();
  if (IS_FULL_RUN) {
    console.table(Object.fromEntries(tally));
  }
});

async function prepare({ folder, source, language, func, generator_params: generatorParams = {} }) {
  const text = readFileSync(join(folder, source), "utf8");
  const pipeline = await capturePipeline(text, { language, func, generatorParams });
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const problem = chooseProblem(pipeline, module);
  return { pipeline, module, problem, kernels: listingText(emitKernels(module)) };
}

async function outcomeOf(subject, text) {
  const program = compileOrThrow(text);
  try {
    const { verdict, findings } = await simulate(subject, program, { loopLimit: LOOP_LIMIT });
    return findings.length > 0 ? "finding" : verdict === "wrong" ? "wrong result" : "survived";
  } catch (error) {
    expect(error).toBeInstanceOf(DiagnosticError);
    return "refused";
  }
}

async function build({ pipeline, module, problem }) {
  const sample = { ...problem, outputs: expectationsOf(pipeline, problem) };
  for (const [name, contents] of buildProject({ module, sample })) {
    const path = join(project.path, name);
    // The support files are the same in every project, so they are compiled once.
    if (!name.startsWith("runtime/") || !existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents);
    }
  }
  await succeeds(command(project.path, "make", "OPTIMIZE=-O0"));
}

/** Which of the two peers object to these kernels in the project that was built last. */
async function objectionsTo(text) {
  writeFileSync(join(project.path, "kernels.cl"), text);
  const { status } = await command(project.path, "make", "check");
  const { stderr } = await command(project.path, "oclgrind", "--data-races", "make", "check");
  return { pocl: status !== 0, oclgrind: OCLGRIND_FINDING.test(stderr) };
}

test("the peers do object to a dropped barrier", async () => {
  const subject = await prepare(cases.find(({ name }) => name.endsWith("matmul_shared_tiles")));
  await build(subject);
  const text = subject.kernels.replace(/barrier\(.*?;/g, "");
  expect(await objectionsTo(text)).toEqual({ pocl: true, oclgrind: true });
});

test.for(cases)("every harmful mutant of $name is caught", async (spec) => {
  const subject = await prepare(spec);
  expect(await outcomeOf(subject, subject.kernels)).toBe("survived");
  const mutants = mutantsOf(subject.kernels, MUTANTS_PER_CASE, new Random(spec.seed));
  const survivors = [];
  for (const mutant of mutants) {
    const outcome = await outcomeOf(subject, mutant.text);
    const counts = tally.get(mutant.kind) ?? {};
    tally.set(mutant.kind, { ...counts, [outcome]: (counts[outcome] ?? 0) + 1 });
    if (outcome === "survived") {
      survivors.push(mutant);
    }
  }
  expect(survivors.length).toBeLessThan(mutants.length);
  if (survivors.length > 0) {
    await build(subject);
  }
  for (const { kind, line, text } of survivors) {
    const objections = await objectionsTo(text);
    expect.soft(objections, `${kind}: ${line}`).toEqual({ pocl: false, oclgrind: false });
  }
});
