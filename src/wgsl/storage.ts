// Decides where each variable lives in WGSL, and collects the declarations at module scope.

import { defined, nth } from "../ir/assert.ts";
import { bytesOf, type ScalarType } from "../ir/type.ts";
import type { Block, FunctionDefinition, Program, Variable } from "../opencl/tree.ts";
import type { Type } from "../opencl/types.ts";
import { alignmentOf, alignUp, innermostElement, type Space, sizeOf } from "../opencl/types.ts";
import { ARGUMENT_BYTES, Arena, layOutConstants, type Shape } from "./abi.ts";
import type { Code, Names } from "./code.ts";
import { leavesOf, uint, valueLeaves, wgslType } from "./scalars.ts";
import { addressedIn, assignedIn, declaredIn, isMadeOfStructs, longLived } from "./usage.ts";

/** One WGSL variable for each leaf. */
export interface Registers {
  readonly kind: "registers";
  readonly leaves: readonly Code[];
}

/** A flat WGSL array of leaves, and an index into it. */
export interface Slots {
  readonly kind: "slots";
  readonly array: Code;
  readonly scalar: ScalarType;
  readonly length: number;
  readonly index: Code;
}

/** Bytes in the one array of words that stands for an address space. */
export interface Bytes {
  readonly kind: "bytes";
  readonly space: Space;
  readonly address: Code;
}

export type Location = Registers | Slots | Bytes;

/** The code whose variables are to be placed. */
export interface Inventory {
  readonly phases: readonly Block[];
  readonly functions: readonly FunctionDefinition[];
  /** The kernel's parameters, none of which is assigned or addressed. */
  readonly args: readonly Variable[];
  /** Variables that have no declaration. */
  readonly implicit: readonly Variable[];
  readonly itemsPerInvocation: number;
  /** Workgroup memory that is needed for other things. */
  readonly reservedBytes: number;
}

function slotsOf(type: Type): { scalar: ScalarType; length: number } {
  const { scalar } = leavesOf(innermostElement(type));
  return { scalar, length: sizeOf(type) / bytesOf(scalar) };
}

export function arrayType({ scalar, length }: Pick<Slots, "scalar" | "length">): string {
  return `array<${wgslType(scalar)}, ${length}>`;
}

export class Storage {
  readonly declarations: string[] = [];
  readonly argumentFields: string[] = [];
  readonly localArena = new Arena();
  readonly privateArena = new Arena();
  /** Local memory is too large for a WebGPU workgroup, and lies in the heap. */
  readonly isSpilled: boolean;
  readonly #names: Names;
  readonly #itemsPerInvocation: number;
  readonly #locations = new Map<Variable, Location>();
  readonly #assigned: ReadonlySet<Variable>;
  readonly #addressed: ReadonlySet<Variable>;
  readonly #longLived: Set<Variable>;

  constructor(program: Program, inventory: Inventory, shape: Shape, names: Names) {
    const { phases, functions, args, implicit } = inventory;
    const bodies = functions.map(({ body }) => body);
    const code = [...phases, ...bodies].flat();
    this.#names = names;
    this.#itemsPerInvocation = inventory.itemsPerInvocation;
    this.#assigned = assignedIn(code);
    this.#addressed = addressedIn(code);
    this.#longLived = new Set([...longLived(phases, bodies), ...implicit]);

    for (const [variable, address] of layOutConstants(program).addresses) {
      this.#locations.set(variable, { kind: "bytes", space: "constant", address: uint(address) });
    }
    for (const [index, variable] of args.entries()) {
      this.#placeArgument(variable, nth(shape.localBytes, index));
    }
    const locals = [...new Set(declaredIn(code))].filter(({ space }) => space === "local");
    const needed = locals.reduce((sum, local) => sum + this.#workgroupBytes(local), 0);
    const room = shape.maxWorkgroupBytes - inventory.reservedBytes - this.localArena.bytes;
    this.isSpilled = needed > room;
    for (const variable of locals) {
      this.#placeLocal(variable);
    }
  }

  locate(variable: Variable): Location {
    if (!this.#locations.has(variable)) {
      this.#locations.set(variable, this.#placePrivate(variable));
    }
    return defined(this.#locations.get(variable));
  }

  /** Makes a variable stand for values that are already at hand. */
  alias(variable: Variable, leaves: readonly Code[]): void {
    this.#locations.set(variable, { kind: "registers", leaves });
  }

  /** Whether it is declared at module scope, so that C's declaration is only an assignment. */
  isHoisted(variable: Variable): boolean {
    return variable.space !== "private" || this.#longLived.has(variable);
  }

  /** Whether it keeps the value that it starts with, and needs no memory. */
  isImmutable(variable: Variable): boolean {
    return !this.#assigned.has(variable) && !this.#needsAddress(variable);
  }

  allocatePrivate(type: Type): Bytes {
    const address = uint(this.privateArena.allocate(sizeOf(type), alignmentOf(type)));
    const isShared = this.#itemsPerInvocation > 1;
    const own = isShared ? `(item * PRIVATE_BYTES + ${address})` : address;
    return { kind: "bytes", space: "private", address: own };
  }

  #needsAddress(variable: Variable): boolean {
    return this.#addressed.has(variable) || isMadeOfStructs(variable);
  }

  #hasOwnArray(variable: Variable): boolean {
    return variable.type.kind === "array" && !this.#needsAddress(variable);
  }

  #workgroupBytes(variable: Variable): number {
    const { scalar, length } = slotsOf(variable.type);
    const widened = length * Math.max(4, bytesOf(scalar));
    // In the arena, a variable may need padding before it.
    return alignUp(this.#hasOwnArray(variable) ? widened : sizeOf(variable.type) + 16, 16);
  }

  #placeArgument(variable: Variable, localBytes: number): void {
    const { scalar } = leavesOf(variable.type);
    const names = this.leafNames(variable);
    const field = (name: string): string =>
      `@size(${ARGUMENT_BYTES}) ${name}: ${wgslType(scalar)},`;
    this.argumentFields.push(...names.map(field));
    const isLocal = variable.type.kind === "pointer" && variable.type.space === "local";
    const leaves = isLocal
      ? [uint(this.localArena.allocate(localBytes, 16))]
      : names.map((name) => `args.${name}`);
    this.alias(variable, leaves);
  }

  #placeLocal(variable: Variable): void {
    const { name, type } = variable;
    if (this.isSpilled || !this.#hasOwnArray(variable)) {
      const address = uint(this.localArena.allocate(sizeOf(type), alignmentOf(type)));
      this.#locations.set(variable, { kind: "bytes", space: "local", address });
      return;
    }
    const slots = slotsOf(type);
    const array = this.#names.fresh(name);
    this.declarations.push(`var<workgroup> ${array}: ${arrayType(slots)};`);
    this.#locations.set(variable, { kind: "slots", array, ...slots, index: "0u" });
  }

  #placePrivate(variable: Variable): Location {
    const { name, type } = variable;
    if (this.#needsAddress(variable)) {
      return this.allocatePrivate(type);
    }
    const place = (identifier: string, wgsl: string): Code =>
      this.isHoisted(variable) ? this.#hoist(identifier, wgsl) : identifier;
    if (type.kind === "array") {
      const slots = slotsOf(type);
      const array = place(this.#names.fresh(name), arrayType(slots));
      return { kind: "slots", array, ...slots, index: "0u" };
    }
    const wgsl = wgslType(leavesOf(type).scalar);
    return { kind: "registers", leaves: this.leafNames(variable).map((leaf) => place(leaf, wgsl)) };
  }

  /** Declares a variable of which every work-item has its own. */
  #hoist(name: string, type: string): Code {
    const count = this.#itemsPerInvocation;
    this.declarations.push(
      `var<private> ${name}: ${count > 1 ? `array<${type}, ${count}>` : type};`,
    );
    return count > 1 ? `${name}[item]` : name;
  }

  /** A fresh identifier for each leaf. */
  leafNames({ name, type }: Variable): string[] {
    const stem = this.#names.fresh(name);
    const { count } = valueLeaves(type);
    return Array.from({ length: count }, (_, leaf) => (count > 1 ? `${stem}s${leaf}` : stem));
  }
}
