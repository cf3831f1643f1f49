// Translates one kernel of a checked OpenCL C program into a WGSL module for one launch shape.
// What WGSL cannot express is a DeviceError. `printf` prints nothing.

import type { Diagnostic } from "../ir/diagnostic.ts";
import { type Listing, listingText } from "../ir/listing.ts";
import { DeviceError } from "../opencl/device.ts";
import { expressionsIn, reachableFunctions, statementsIn } from "../opencl/traverse.ts";
import type { Block, Declare, FunctionDefinition, Program, Variable } from "../opencl/tree.ts";
import { alignUp, VOID } from "../opencl/types.ts";
import { BINDINGS, LAUNCH_FIELDS, type Shape } from "./abi.ts";
import { Names } from "./code.ts";
import { deal, translateEntry, watchedBarriers } from "./entry.ts";
import { link, type SpaceModel } from "./link.ts";
import { allSteps, type Phases, splitAtBarriers, use } from "./phases.ts";
import { uint } from "./scalars.ts";
import { ITERATION_LIMIT, type Shader } from "./scope.ts";
import { translateFunction } from "./statements.ts";
import { Storage } from "./storage.ts";
import { addressedIn, assignedIn, isMadeOfStructs } from "./usage.ts";

export interface Translation {
  /** Its entry point is `main`. See abi.ts for its bindings. */
  readonly listing: Listing;
  /** The heap that each work-group needs for local memory that WebGPU has no room for. */
  readonly spillBytes: number;
  /** The meaning of each code that the shader may leave in the fault buffer. */
  readonly faults: ReadonlyMap<number, Diagnostic>;
}

/** What WebGPU guarantees, and a guess at what only a launch can tell. */
const DISPLAY = {
  maxInvocations: 256,
  maxWorkgroupBytes: 16384,
  groupSize: [64, 1, 1],
  local: 1024,
};

/** The workgroup memory of `any_in_group`. */
const VOTE_BYTES = 32;

export function translateKernel(
  program: Program,
  kernel: FunctionDefinition,
  shape: Shape,
): Translation {
  try {
    return translate(program, kernel, shape);
  } catch (error) {
    throw error instanceof DeviceError
      ? new DeviceError(`WebGPU cannot run the kernel '${kernel.name}'. ${error.message}`)
      : error;
  }
}

/** The shape to assume when no launch is at hand. */
export function typicalShape({ requiredGroupSize, parameters }: FunctionDefinition): Shape {
  const groupSize = requiredGroupSize ?? DISPLAY.groupSize;
  return { ...DISPLAY, groupSize, localBytes: parameters.map(() => DISPLAY.local) };
}

/** Every kernel's module, one after the other. One that cannot be translated is a comment. */
export function translateForDisplay(program: Program): Listing {
  const modules = program.kernels.map((kernel) => {
    try {
      return translateKernel(program, kernel, typicalShape(kernel)).listing;
    } catch (error) {
      if (!(error instanceof DeviceError)) {
        throw error;
      }
      return [{ text: `// ${error.message}`, origin: { span: kernel.span } }];
    }
  });
  return joinParagraphs(modules);
}

function translate(program: Program, kernel: FunctionDefinition, shape: Shape): Translation {
  const { args, body } = copyChangedParameters(kernel);
  const phases = splitAtBarriers(body, kernel.span);
  const names = new Names();
  const shader = prepare(program, kernel, { args, phases, shape, names });
  const steps = allSteps(phases.steps).filter((step) => step.kind === "phase");
  const phaseNames = new Map(
    steps.map((step, index) => [step, steps.length > 1 ? `phase${index + 1}` : "work_item"]),
  );
  const code = [
    ...[...phaseNames].map(([{ body }, name]) => {
      const span = body[0]?.span ?? kernel.span;
      return translateFunction(shader, name, { parameters: [], result: VOID, body, span });
    }),
    translateEntry(shader, phases, phaseNames, kernel.span),
    ...[...shader.functionNames].map(([callee, name]) => translateFunction(shader, name, callee)),
  ];
  const library = link(listingText(code.flat()), spaceModels(shader), linkedDeclarations(shader));
  const listing = joinParagraphs([
    plainText(header(kernel, shader)),
    ...code,
    ...library.map((text) => plainText(text.split(/\r?\n/))),
  ]);
  const { isSpilled, localArena } = shader.storage;
  return { listing, spillBytes: isSpilled ? localArena.bytes : 0, faults: shader.faults };
}

/** Arguments are read-only in WGSL, so a parameter that changes becomes a variable. */
function copyChangedParameters(kernel: FunctionDefinition): { args: Variable[]; body: Block } {
  const changed = new Set([...assignedIn(kernel.body), ...addressedIn(kernel.body)]);
  const copies: Declare[] = [];
  const args = kernel.parameters.map((variable) => {
    if (!changed.has(variable) && !isMadeOfStructs(variable)) {
      return variable;
    }
    const argument = { ...variable };
    const { span } = variable;
    copies.push({ kind: "declare", variable, initial: use(argument, span), span });
    return argument;
  });
  return { args, body: [...copies, ...kernel.body] };
}

function prepare(
  program: Program,
  kernel: FunctionDefinition,
  plan: { args: readonly Variable[]; phases: Phases; shape: Shape; names: Names },
): Shader {
  const { args, phases, shape, names } = plan;
  const { finished, waiting } = phases;
  const inlined = [...finished.keys()].flatMap((expr) => (expr.kind === "call" ? expr.callee : []));
  const functions = [...reachableFunctions(kernel)].filter(
    (callee) => callee !== kernel && !inlined.includes(callee),
  );
  const inventory = {
    phases: allSteps(phases.steps).flatMap((step) => (step.kind === "phase" ? [step.body] : [])),
    functions,
    args,
    implicit: [waiting, ...finished.values()].filter((variable) => variable !== undefined),
    itemsPerInvocation: deal(shape).itemsPerInvocation,
    reservedBytes: VOTE_BYTES + alignUp(4 * watchedBarriers(phases).length, 16),
  };
  return {
    shape,
    finished,
    isStrict: program.isStrict,
    storage: new Storage(program, inventory, shape, names),
    functionNames: new Map(functions.map((callee) => [callee, names.fresh(callee.name)])),
    pureFunctions: pureAmong(functions),
    atomicSpaces: new Set(),
    faults: new Map(),
  };
}

/** Callees must come before their callers. */
function pureAmong(functions: readonly FunctionDefinition[]): Set<FunctionDefinition> {
  const pure = new Set<FunctionDefinition>();
  for (const definition of functions) {
    const { parameters, body } = definition;
    if (
      parameters.every(({ type }) => type.kind === "number") &&
      statementsIn(body).every(({ kind }) => kind !== "loop") &&
      expressionsIn(body).every((expr) => expr.kind !== "call" || pure.has(expr.callee))
    ) {
      pure.add(definition);
    }
  }
  return pure;
}

function isHeapAtomic({ atomicSpaces, storage }: Shader): boolean {
  return atomicSpaces.has("global") || (storage.isSpilled && atomicSpaces.has("local"));
}

function spaceModels(shader: Shader): SpaceModel[] {
  const isAtomic = isHeapAtomic(shader);
  const local = shader.storage.isSpilled
    ? { word: "heap[(args.spill + group_slot * LOCAL_BYTES + address) >> 2u]", isAtomic }
    : { word: "local_memory[address >> 2u]", isAtomic: shader.atomicSpaces.has("local") };
  return [
    { space: "global", word: "heap[address >> 2u]", isAtomic },
    { space: "local", ...local },
    { space: "private", word: "private_memory[address >> 2u]", isAtomic: false },
  ];
}

function wordType(isAtomic: boolean): string {
  return isAtomic ? "atomic<u32>" : "u32";
}

/** Declarations that depend on the shape, and appear only if they are used. */
function linkedDeclarations({ shape, storage, atomicSpaces }: Shader): string[] {
  const { itemsPerInvocation } = deal(shape);
  const words = (bytes: number): number => Math.max(1, bytes / 4);
  const localWords = `${wordType(atomicSpaces.has("local"))}, ${words(storage.localArena.bytes)}`;
  const privateWords = words(storage.privateArena.bytes * itemsPerInvocation);
  return [
    `const GROUP_SIZE = vec3u(${shape.groupSize.join(", ")});`,
    `const ITERATION_LIMIT = ${uint(ITERATION_LIMIT * itemsPerInvocation)};`,
    `const LOCAL_BYTES = ${uint(storage.localArena.bytes)};`,
    `const PRIVATE_BYTES = ${uint(storage.privateArena.bytes)};`,
    `var<workgroup> local_memory: array<${localWords}>;`,
    `var<private> private_memory: array<u32, ${privateWords}>;`,
  ];
}

function header(kernel: FunctionDefinition, shader: Shader): string[] {
  const { shape, storage } = shader;
  const { invocations, itemsPerInvocation } = deal(shape);
  const sharing = itemsPerInvocation > 1 ? `, run by ${invocations} invocations` : "";
  const bind = (name: keyof typeof BINDINGS): string => `@group(0) @binding(${BINDINGS[name]})`;
  const fields = [...LAUNCH_FIELDS.map((name) => `${name}: u32,`), ...storage.argumentFields];
  return [
    `// ${kernel.name}, for work-groups of ${shape.groupSize.join("x")}${sharing}.`,
    "// All buffers lie in one heap, and a pointer is a byte offset.",
    "struct Arguments {",
    ...fields.map((field) => `  ${field}`),
    "}",
    `${bind("args")} var<uniform> args: Arguments;`,
    `${bind("heap")} var<storage, read_write> heap: array<${wordType(isHeapAtomic(shader))}>;`,
    `${bind("fault")} var<storage, read_write> fault: atomic<u32>;`,
    ...storage.declarations,
  ];
}

function plainText(lines: readonly string[]): Listing {
  return lines.map((text) => ({ text, origin: undefined }));
}

function joinParagraphs(paragraphs: readonly Listing[]): Listing {
  return paragraphs.flatMap((lines, index) => (index > 0 ? [...plainText([""]), ...lines] : lines));
}
