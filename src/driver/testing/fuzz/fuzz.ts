// Gives damaged sources, kernels and links to the code that the page gives them to. Each must be
// taken or refused: an exception, a hang or a diagnostic outside its file is a fault.

import { createContext, runInContext } from "node:vm";
import { deflateRawSync } from "node:zlib";
import { decodePermalink, LinkError } from "../../../app/state/permalink.ts";
import { frontendFor } from "../../../frontend/testing/capture.ts";
import { assert, defined } from "../../../ir/assert.ts";
import type { Diagnostic } from "../../../ir/diagnostic.ts";
import { listingText } from "../../../ir/listing.ts";
import { Dice } from "../../../lower/testing/random/dice.ts";
import { compileKernels } from "../../../opencl/compile.ts";
import { explore } from "../../explore.ts";
import type { Report } from "../../report.ts";
import { MAIN_FILE_NAMES, type Workspace } from "../../workspace.ts";
import { damage } from "./damage.ts";
import { SOURCES, WORKSPACES, WRITTEN_KERNELS } from "./seeds.ts";

/** Only a hang takes this long, even on a busy machine. */
const HANG_MILLISECONDS = 120_000;

const FRONTENDS = { cpp: await frontendFor("cpp"), python: await frontendFor("python") };

function compile(workspace: Workspace): Report {
  return explore(workspace, FRONTENDS[workspace.language], () => undefined);
}

function checkInside(text: string, diagnostics: readonly Diagnostic[]): void {
  for (const { span, message } of diagnostics) {
    const isInside = span.start >= 0 && span.start <= span.end && span.end <= text.length;
    assert(isInside, `this lies outside its file: ${message}`);
    assert(!/\[object |\bNaN\b/.test(message), `this shows a value of JavaScript's: ${message}`);
  }
}

/** Returns whether the pipeline compiled. */
function tryWorkspace(workspace: Workspace): boolean {
  const { generated, diagnostics } = compile(workspace);
  const own = diagnostics.filter(({ file }) => file === MAIN_FILE_NAMES[workspace.language]);
  checkInside(workspace.source, own);
  if (generated === undefined) {
    assert(diagnostics.length > 0, "there is neither a pipeline nor a diagnostic");
    return false;
  }
  const [error] = compileKernels(listingText(generated.kernels)).diagnostics;
  const isValid = error === undefined || error.code === "limit-exceeded";
  assert(isValid, `the generated kernels are not valid: ${error?.message}`);
  return true;
}

/** The shortest of three, since short texts reach as much code in less time. */
function pickShort(texts: readonly string[], dice: Dice): string {
  return [1, 2, 3].map(() => dice.pick(texts)).sort((a, b) => a.length - b.length)[0];
}

interface Target {
  make(dice: Dice): string;
  /** Returns whether the input was taken. */
  run(input: string, dice: Dice): boolean;
}

function sourceTarget(language: Workspace["language"]): Target {
  return {
    make: (dice) => damage(pickShort(SOURCES[language], dice), SOURCES[language], dice),
    run: (source, dice) =>
      tryWorkspace({
        language,
        source,
        target: dice.chance(10) ? "cuda" : "opencl",
        offload: dice.chance(10) ? "parallel" : "none",
        hybrid: dice.chance(10),
        localVariants: dice.chance(10),
      }),
  };
}

const generatedKernels = new Map<Workspace, string>();

function kernelsOf(workspace: Workspace): string {
  const text =
    generatedKernels.get(workspace) ?? listingText(defined(compile(workspace).generated).kernels);
  generatedKernels.set(workspace, text);
  return text;
}

const kernelTarget: Target = {
  make(dice) {
    const text = dice.chance(50) ? dice.pick(WRITTEN_KERNELS) : kernelsOf(dice.pick(WORKSPACES));
    return damage(text, WRITTEN_KERNELS, dice);
  },
  run(text) {
    const { program, diagnostics } = compileKernels(text);
    checkInside(text, diagnostics);
    assert(program !== undefined || diagnostics.length > 0, "the refusal has no diagnostic");
    return program !== undefined;
  },
};

const LINKED = ["Var x; Func f; f(x) = x;", 'x = hl.Var("x")'].map((source, index) =>
  JSON.stringify(
    {
      language: index === 0 ? "cpp" : "python",
      source,
      headers: [{ name: "a.h", text: "int a;" }],
      func: "f",
      generatorParams: { size: 3, kind: "box", isFast: true },
      target: "cuda",
      gpuRatio: 4,
      pipeline: 0,
      params: { sigma: 1.5 },
      extents: { f: [8, 4] },
      kernels: "__kernel void f() {}",
      lesson: { name: "barriers" },
      view: { panel: "Data", hidden: ["Kernels"] },
    },
    undefined,
    1,
  ),
);

/** Damages the JSON, the compressed bytes or the text of a link. */
const linkTarget: Target = {
  make(dice) {
    const layer = dice.pick(["json", "json", "bytes", "text"]);
    const json = dice.pick(LINKED);
    const bytes = deflateRawSync(layer === "json" ? damage(json, LINKED, dice) : json);
    if (layer === "bytes") {
      bytes[dice.between(0, bytes.length - 1)] ^= 1 << dice.between(0, 7);
    }
    const link = `#v1/${bytes.toString("base64url")}`;
    return layer === "text" ? damage(link, LINKED, dice) : link;
  },
  run(link) {
    try {
      tryWorkspace(decodePermalink(link));
      return true;
    } catch (error) {
      if (error instanceof LinkError) {
        return false;
      }
      throw error;
    }
  },
};

export const TARGETS = {
  cpp: sourceTarget("cpp"),
  python: sourceTarget("python"),
  opencl: kernelTarget,
  link: linkTarget,
};

export interface Trial {
  readonly input: string;
  readonly outcome: "taken" | "refused" | "fault";
  readonly fault?: string;
}

/** Code that runs through a context can be stopped, though it never yields. */
const WATCHED = createContext();

export function fuzz(target: keyof typeof TARGETS, seed: number): Trial {
  const dice = new Dice(seed);
  const input = TARGETS[target].make(dice);
  try {
    WATCHED.run = () => TARGETS[target].run(input, dice);
    const isTaken = runInContext("run()", WATCHED, { timeout: HANG_MILLISECONDS });
    return { input, outcome: isTaken ? "taken" : "refused" };
  } catch (error) {
    return { input, outcome: "fault", fault: error.stack ?? String(error) };
  }
}
