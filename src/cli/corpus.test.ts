// Every conformance case, through the built command, a real C compiler and OpenCL, against the
// results that Halide gave.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { CASES, VALUE_CASES } from "../driver/testing/cases.ts";
import { command, offload, scratchFolder, succeeds } from "../driver/testing/commands.ts";
import { differencesFromHalide, loadNpy, runArguments } from "./testing/conformance.ts";

const OCLGRIND_FINDING = /data race|Invalid (read|write)|divergence|OpenCL runtime error/;
/** No case has a PNG file, and looking for libpng would be a compilation in each call. */
const MAKE = ["make", "PNG=0"];

const scratch = scratchFolder();
afterAll(scratch.remove);

function sourceArguments({ folder, source, func, generator_params = {} }) {
  return [
    join(folder, source),
    ...(func ? ["--func", func] : []),
    ...Object.entries(generator_params).flatMap(([name, value]) => ["-g", `${name}=${value}`]),
  ];
}

function expectWords(message, words) {
  for (const word of words) {
    expect(message).toMatch(new RegExp(`(?<!\\w)${word.replace(/\W/g, "\\$&")}(?!\\w)`));
  }
}

function expectOutputs(spec, prefix) {
  expect(differencesFromHalide(spec, (name) => loadNpy(`${prefix}.${name}.npy`))).toEqual([]);
}

/** The support files are the same in all projects of a kind, so only the first compiles them. */
const firstBuilds = new Map();

async function make(project, kind) {
  if (firstBuilds.has(kind)) {
    const built = join(await firstBuilds.get(kind), "runtime");
    cpSync(built, join(project, "runtime"), { recursive: true, force: false });
  }
  const making = succeeds(command(project, ...MAKE));
  if (!firstBuilds.has(kind)) {
    const settled = () => project;
    firstBuilds.set(kind, making.then(settled, settled));
  }
  await making;
}

async function build(spec, label, ...options) {
  const project = join(scratch.path, label, spec.name);
  const source = sourceArguments(spec);
  await succeeds(offload(scratch.path, "compile", ...source, ...options, "-o", project));
  await make(project, options.includes("cpu") ? "cpu" : "opencl");
  return project;
}

function kernelCount(project) {
  return readFileSync(join(project, "kernels.cl"), "utf8").match(/^__kernel\b/gm)?.length ?? 0;
}

async function expectProjectMatches(spec, project, ...wrapper) {
  const prefix = join(project, `result${wrapper.length}`);
  const running = command(project, ...wrapper, "./pipeline", ...runArguments(spec, prefix));
  const { stderr } = await succeeds(running);
  expect(stderr).not.toMatch(OCLGRIND_FINDING);
  expectOutputs(spec, prefix);
}

const basics = VALUE_CASES.filter(({ name }) => name.startsWith("basics/"));

describe.concurrent("the generated project on OpenCL", () => {
  test.for(VALUE_CASES)("$name", async (spec) => {
    const project = await build(spec, "opencl");
    expect(kernelCount(project)).toBeGreaterThanOrEqual(spec.min_kernels);
    await expectProjectMatches(spec, project);
    if (!spec.only_at_extents) {
      await succeeds(command(project, ...MAKE, "check"));
    }
    if (basics.includes(spec)) {
      await expectProjectMatches(spec, project, "oclgrind", "--data-races", "--check-api");
    }
  });
});

// src/validate/corpus.test.ts holds the reference to every exact result, without a process for each.
describe.concurrent("the reference", () => {
  const cases = VALUE_CASES.filter((spec) => basics.includes(spec) || spec.tolerance.abs > 0);

  test.for(cases)("$name", async (spec) => {
    const prefix = join(scratch.path, spec.name.replace("/", "-"));
    const args = [...sourceArguments(spec), "--on", "reference", ...runArguments(spec, prefix)];
    await succeeds(offload(scratch.path, "run", ...args));
    expectOutputs(spec, prefix);
  });
});

describe.concurrent("the simulator", () => {
  test.for(basics)("$name", async (spec) => {
    const prefix = join(scratch.path, `simulated-${spec.name.replace("/", "-")}`);
    await succeeds(
      offload(scratch.path, "run", ...sourceArguments(spec), ...runArguments(spec, prefix)),
    );
    expectOutputs(spec, prefix);
  });
});

describe.concurrent("--target cpu", () => {
  test.for(basics)("$name", async (spec) => {
    await expectProjectMatches(spec, await build(spec, "cpu", "--target", "cpu"));
  });
});

describe.concurrent("--offload parallel", () => {
  test.for(["basics/cpu_only", "basics/box_blur_generator"])("%s", async (name) => {
    const spec = CASES.find((candidate) => candidate.name === name);
    const project = await build(spec, "parallel", "--offload", "parallel");
    expect(kernelCount(project)).toBeGreaterThan(0);
    expect(readFileSync(join(project, "host.c"), "utf8")).toContain("clEnqueueNDRangeKernel");
    await expectProjectMatches(spec, project);
  });
});

describe.concurrent("programs that Halide rejects", () => {
  test.for(CASES.filter((spec) => spec.error))("$name", async (spec) => {
    const args = [...sourceArguments(spec), "-o", join("rejected", spec.name)];
    const { status, stderr } = await offload(scratch.path, "compile", ...args);
    expect(status, stderr).toBe(1);
    const [, line, message] = /:(\d+):\d+: error: (.*)/.exec(stderr);
    expect(spec.error.lines).toContain(Number(line));
    expectWords(message, spec.error.mentions);
  });
});

describe.concurrent("runs that Halide refuses", () => {
  test.for(CASES.filter((spec) => spec.run_error))("$name", async (spec) => {
    const project = await build(spec, "refused");
    const { status, stderr } = await command(
      project,
      "./pipeline",
      ...runArguments(spec, "result"),
    );
    expect(status, stderr).toBe(1);
    expectWords(stderr, spec.run_error.mentions);
  });
});
