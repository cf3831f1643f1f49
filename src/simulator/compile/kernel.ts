// Compiles a kernel, and all that it calls, to JavaScript. A function that waits at a barrier
// becomes a generator. No text of the kernel's enters the code: names and strings are captured.

import { defined } from "../../ir/assert.ts";
import { fit } from "../../javascript/scalars.ts";
import { Script } from "../../javascript/script.ts";
import type { FunctionDefinition, Program, Variable } from "../../opencl/tree.ts";
import type { CompiledKernel } from "../runtime/groups.ts";
import { CLEAN, Region } from "../runtime/region.ts";
import { declare, declareBlank, locate, read } from "./places.ts";
import { CONTROL, type Environment, layoutOf, PATH, Scope, type Unit } from "./scope.ts";
import { writeBlock, writeReturn } from "./statements.ts";
import { Barriers } from "./usage.ts";
import { definedSlot, pointerValue, slotCount, startOf, type Value } from "./value.ts";

/** A function that ends without a `return` gives an undefined value. */
function writeMissingReturn(scope: Scope): void {
  const { result: type, name, span } = scope.definition;
  if (type.kind === "void") {
    return;
  }
  const variable: Variable = {
    name: `the result of ${name}`,
    type,
    space: "private",
    isConst: false,
    span,
  };
  declareBlank(scope, variable);
  const location = locate(scope, { kind: "variable", type, variable, span });
  const blank = { name: variable.name, span };
  writeReturn(scope, read(scope, location.kind === "slots" ? { ...location, blank } : location));
}

function writeFunction(unit: Unit, definition: FunctionDefinition): string {
  const scope = new Scope(unit, definition);
  const received = definition.parameters.map((variable) => ({
    variable,
    slots: scope.newSlots(slotCount(variable.type)),
  }));
  const names = received.flatMap(({ slots }) => slots.flatMap(({ text, taint }) => [text, taint]));
  const body = (): void => {
    for (const { variable, slots } of received) {
      declare(scope, variable, () => slots);
    }
    writeBlock(scope, definition.body);
    writeMissingReturn(scope);
  };
  return unit.script.declare([CONTROL, PATH, ...names], body, keywordOf(unit, definition));
}

/** Fitting an integer also unboxes it, which keeps the arithmetic on it from being deoptimised. */
function argumentValue({ type }: Variable, text: string): Value {
  return type.kind === "number"
    ? [definedSlot(fit(type.scalar, text))]
    : pointerValue(startOf(text));
}

/** Takes the launch's arguments, which are all defined. */
function writeEntry(unit: Unit, kernel: FunctionDefinition): string {
  const scope = new Scope(unit, kernel);
  const body = (): void => {
    unit.script.line(`let ${CONTROL} = 0, ${PATH} = 0;`);
    for (const [index, variable] of kernel.parameters.entries()) {
      declare(scope, variable, () => argumentValue(variable, `args[${index}]`));
    }
    writeBlock(scope, kernel.body);
  };
  return unit.script.declare(["args"], body, keywordOf(unit, kernel));
}

function keywordOf({ barriers }: Unit, definition: FunctionDefinition): string {
  return barriers.inFunction(definition) ? "function*" : "function";
}

export function compileKernel(
  program: Program,
  kernel: FunctionDefinition,
  environment: Environment,
): CompiledKernel {
  const script = new Script();
  const names = new Map<FunctionDefinition, string>();
  const regions = new Map<Variable, Region>();
  let privateSlots = 0;

  function newRegion(variable: Variable): Region {
    const region = new Region(environment.machine, layoutOf(variable));
    if (variable.space === "constant") {
      region.assign(defined(program.constants.get(variable)), CLEAN);
    }
    return region;
  }

  const unit: Unit = {
    ...environment,
    kernel: kernel.name,
    script,
    barriers: new Barriers(),
    results: script.capture([]),
    nameOf(definition) {
      const name = names.get(definition) ?? writeFunction(unit, definition);
      names.set(definition, name);
      return name;
    },
    regionOf(variable) {
      const region = regions.get(variable) ?? newRegion(variable);
      regions.set(variable, region);
      return script.capture(region);
    },
    privateSlot: () => privateSlots++,
  };
  const start = script.instantiate<CompiledKernel["start"]>(writeEntry(unit, kernel));
  const locals = [...regions.values()].filter(({ layout }) => layout.space === "local");
  return { start, hasBarrier: unit.barriers.inFunction(kernel), locals, privates: [] };
}
