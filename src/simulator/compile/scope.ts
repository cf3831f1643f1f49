// The state of compiling one kernel, and one function of it.

import { nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import type { Scalar } from "../../ir/type.ts";
import type { Script } from "../../javascript/script.ts";
import type { FunctionDefinition, Variable } from "../../opencl/tree.ts";
import { sizeOf, type Type } from "../../opencl/types.ts";
import type { Observer } from "../observe/observer.ts";
import type { Machine } from "../runtime/machine.ts";
import type { Layout } from "../runtime/region.ts";
import { type Barriers, type Usage, usageOf } from "./usage.ts";
import { anyOf, DEFINED, type Slot, type Value } from "./value.ts";

/** Takes what a kernel passes to printf. A vector arrives as the list of its lanes. */
export type KernelPrint = (format: string, args: readonly (readonly (Scalar | string)[])[]) => void;

export interface Environment {
  readonly machine: Machine;
  readonly observer: Observer | undefined;
  readonly print: KernelPrint | undefined;
}

/** What the functions of one kernel share. */
export interface Unit extends Environment {
  readonly kernel: string;
  readonly script: Script;
  readonly barriers: Barriers;
  /** The name of the list through which functions return taints, and slots after the first. */
  readonly results: string;
  /** The name of a function's translation. */
  nameOf(definition: FunctionDefinition): string;
  /** The name of the Region of a `__local` or `__constant` variable. */
  regionOf(variable: Variable): string;
  /** A new index into each work-item's private memory. */
  privateSlot(): number;
}

export type Storage =
  | { readonly kind: "slots"; readonly slots: Value }
  | { readonly kind: "memory"; readonly region: string };

/** In every function, the taint of the conditions that led to the running statement. */
export const CONTROL = "control";
/** In every function, a hash of the calls and the iterations that led to it. */
export const PATH = "path";

const PATH_MULTIPLIER = 0x9e3779b1 | 0;

/** Far more than real devices allow, and little enough for a whole group to have at once. */
const MAX_PRIVATE_BYTES = 2 ** 19;

export function layoutOf({ name, space, type, span }: Omit<Variable, "isConst">): Layout {
  const size = sizeOf(type);
  if (space === "private" && size > MAX_PRIVATE_BYTES) {
    const message = `This needs ${size} bytes of private memory, but the simulator allows ${MAX_PRIVATE_BYTES}.`;
    refuse("too-large", span, message);
  }
  return { name, space, type, size };
}

export class Scope {
  readonly unit: Unit;
  readonly script: Script;
  readonly definition: FunctionDefinition;
  readonly usage: Usage;
  readonly storage = new Map<Variable, Storage>();
  /** The counters of the loops around the code that is being written. */
  readonly counters: string[] = [];
  /** The names of the machine and of its parts. */
  readonly machine: string;
  readonly reporter: string;
  readonly staging: string;

  constructor(unit: Unit, definition: FunctionDefinition) {
    const { script, machine } = unit;
    this.unit = unit;
    this.script = script;
    this.definition = definition;
    this.usage = usageOf(definition);
    this.machine = script.capture(machine);
    this.reporter = script.capture(machine.reporter);
    this.staging = script.capture(machine.staging);
  }

  site(span: Span): number {
    return this.unit.machine.siteOf(span);
  }

  /** Evaluates a text once, here. */
  temporary(text: string): string {
    const name = this.script.name("t");
    this.script.line(`const ${name} = ${text};`);
    return name;
  }

  taintOf(taints: readonly string[]): string {
    const text = anyOf(taints);
    return text.includes(" ") ? this.temporary(text) : text;
  }

  /** The result of an operation, which is undefined if any of its operands is. */
  derive(text: string, operands: readonly Slot[]): Slot {
    return { text: this.temporary(text), taint: this.taintOf(operands.map(({ taint }) => taint)) };
  }

  /** A copy that later assignments leave alone. */
  snapshot(value: Value): Value {
    return value.map(({ text, taint }) => ({
      text: this.temporary(text),
      taint: taint === DEFINED ? taint : this.temporary(taint),
    }));
  }

  newSlots(count: number): Value {
    return Array.from({ length: count }, () => ({
      text: this.script.name("v"),
      taint: this.script.name("u"),
    }));
  }

  /** `lead` is `var ` to declare the targets too. */
  setSlots(targets: Value, value: Value, lead = ""): void {
    for (const [index, target] of targets.entries()) {
      const { text, taint } = nth(value, index);
      const taintPart = target.taint === DEFINED ? "" : `, ${target.taint} = ${taint}`;
      this.script.line(`${lead}${target.text} = ${text}${taintPart};`);
    }
  }

  /** The text of a private Region with nothing in it. Each place in the code has its own. */
  spellPrivateRegion(name: string, type: Type, span: Span): string {
    const layout = layoutOf({ name, space: "private", type, span });
    return `${this.machine}.privateRegion(${this.unit.privateSlot()}, ${this.script.capture(layout)})`;
  }

  /** The text of a hash of the calls and the iterations that led here. */
  spellPath(...more: readonly number[]): string {
    return [...this.counters, ...more].reduce<string>(
      (path, step) => `(Math.imul(${path} + 1, ${PATH_MULTIPLIER}) + ${step} | 0)`,
      PATH,
    );
  }
}
