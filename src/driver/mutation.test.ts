// Puts faults into the conformance cases' kernels. A mutant that the simulator lets through must be
// harmless: right on PoCL, and clean under Oclgrind. `npm run test:mutants` takes all but the long cases.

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

const IS_FULL_RUN = Boolean(process.env.ALL_MUTANTS);
const MUTANTS_PER_CASE = 6;
const LOOP_LIMIT = 2 ** 22;
const OCLGRIND_FINDING = /data race|Invalid |divergence|exceeds static array|runtime error/;
const CHOSEN = IS_FULL_RUN
  ? /^(?!large|idioms)|atomic|histogram/
  : /matmul_shared_tiles|histogram_atomic/;

const cases = VALUE_CASES.filter((spec) => spec.min_kernels > 0 && !spec.only_at_extents)
  .map((spec, seed) => ({ ...spec, seed }))
  .filter(({ name }) => CHOSEN.test(name));
const tally = new Map<string, Record<string, number>>();
/** Tests that run at once each need their own. */
const idleProjects = [];

afterAll(() => {
  expect([...tally.values()].some(({ finding }) => finding > 0)).toBe(true);
  for (const project of idleProjects) {
    project.remove();
  }
  if (IS_FULL_RUN) {
    console.table(Object.fromEntries(tally));
    const counts = [...tally.values()].flatMap(Object.values);
    console.log(`${counts.reduce((sum, count) => sum + count)} mutants in all.`);
  }
});

async function prepare({ folder, source, language, func, generator_params: generatorParams = {} }) {
  const text = readFileSync(join(folder, source), "utf8");
  const pipeline = await capturePipeline(text, { language, func, generatorParams });
  const { module } = lower(pipeline, { target: "opencl", offload: "none" });
  const problem = chooseProblem(pipeline, module, { isAligned: true });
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

async function build(project, { pipeline, module, problem }) {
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

async function objectionsTo(project, text) {
  writeFileSync(join(project.path, "kernels.cl"), text);
  const { status } = await command(project.path, "make", "check");
  const { stderr } = await command(project.path, "oclgrind", "--data-races", "make", "check");
  return { pocl: status !== 0, oclgrind: OCLGRIND_FINDING.test(stderr) };
}

/** Which of the two peers object to each version of the kernels. */
async function askPeers(subject, texts: string[]) {
  const project = idleProjects.pop() ?? scratchFolder();
  try {
    await build(project, subject);
    const answers = [];
    for (const text of texts) {
      answers.push(await objectionsTo(project, text));
    }
    return answers;
  } finally {
    idleProjects.push(project);
  }
}

test("the peers do object to a dropped barrier", async () => {
  const subject = await prepare(cases.find(({ name }) => name.endsWith("matmul_shared_tiles")));
  const text = subject.kernels.replace(/barrier\(.*?;/g, "");
  expect(await askPeers(subject, [text])).toEqual([{ pocl: true, oclgrind: true }]);
});

test.concurrent.for(cases)("every harmful mutant of $name is caught", async (spec, { expect }) => {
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

  const texts = survivors.map(({ text }) => text);
  const objections = texts.length > 0 ? await askPeers(subject, texts) : [];
  for (const [index, { kind, line }] of survivors.entries()) {
    expect.soft(objections[index], `${kind}: ${line}`).toEqual({ pocl: false, oclgrind: false });
  }
});
