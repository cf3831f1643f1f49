// Long runs of random programs, which scripts/fuzz.js starts.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { makeProject } from "../../../driver/project.ts";
import { encodeNpy } from "../../../emit/npy.ts";
import { bytesIn } from "../../../validate/arrays.ts";
import { runOnHost } from "../../../validate/runner/run.ts";
import { lower } from "../../lower.ts";
import { randomProgram } from "./program.ts";
import REAL_HALIDE from "./real_halide.py?raw";
import { randomCase } from "./run.ts";

const folder = mkdtempSync(join(tmpdir(), "offload-fuzz-"));
const written = new Set<string>();

function run(command: string, args: string[]) {
  const { status, signal, stdout, stderr } = spawnSync(command, args, {
    cwd: folder,
    encoding: "utf8",
  });
  return { succeeded: status === 0, text: stdout + stderr + (signal ?? "") };
}

/** The generated project, built strictly, against the reference. */
async function checkProject(seed: number): Promise<string> {
  const { pipeline, problem } = await randomCase(seed);
  const { module } = lower(pipeline, {
    target: "opencl",
    offload: seed % 5 === 3 ? "parallel" : "none",
  });
  const extents = new Map([["out", randomProgram(seed, "cpp").outputExtents]]);
  const { project } = makeProject({ pipeline, module, given: { inputs: problem.inputs, extents } });
  for (const [path, contents] of project) {
    // The runtime is the same for all, so it is compiled once.
    if (!path.startsWith("runtime/") || !written.has(path)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
      written.add(path);
    }
  }
  const flags = "CFLAGS=-Wall -Wextra -pedantic -Werror -O1";
  const { succeeded, text } = run("make", [
    "-s",
    "-W",
    "host.c",
    "-W",
    "signature.c",
    "check",
    flags,
  ]);
  return succeeded && text.includes("Verdict: exact") ? "agree" : `differ: ${text}`;
}

/** Our scheduled program, from the Python source, against the algorithm in real Halide. */
async function checkHalide(seed: number): Promise<string> {
  const { algorithm, outputExtents } = randomProgram(seed, "python");
  const { pipeline, problem } = await randomCase(seed, "python");
  const ours = runOnHost(lower(pipeline, { target: "cpu", offload: "none" }).module, problem);
  writeFileSync(join(folder, "input.npy"), encodeNpy(problem.inputs.get("input")));
  const bytes = Buffer.concat([...ours.values()].map(({ elements }) => bytesIn(elements)));
  const { succeeded, text } = run("/usr/bin/python3", [
    "-c",
    REAL_HALIDE,
    algorithm,
    ...outputExtents.map(String),
  ]);
  return succeeded && bytes.equals(readFileSync(join(folder, "out.bin")))
    ? "agree"
    : `differ: ${text}`;
}

const [peer, first, end] = process.argv.slice(2);
const check = { project: checkProject, halide: checkHalide }[peer];
const counts = new Map<string, number>();
for (let seed = Number(first); seed < Number(end); seed++) {
  const outcome = await check(seed).catch((error) => `differ: ${error.stack}`);
  const [kind] = outcome.split(":");
  counts.set(kind, (counts.get(kind) ?? 0) + 1);
  if (kind === "differ") {
    console.log(`Seed ${seed} ${outcome}`);
    process.exitCode = 1;
  } else if (seed % 25 === 0) {
    console.log(`Seed ${seed} is reached.`);
  }
}
console.log([...counts].map(([kind, count]) => `${count} ${kind}`).join("; "));
rmSync(folder, { recursive: true });
