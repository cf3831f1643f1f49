// A device that runs kernels as JavaScript, in strict IEEE arithmetic, and checks all that they do.
// It is deterministic. A run is sound only if `findings` is empty once the outputs have been read.

import { ARRAY_CLASSES, type Elements } from "../ir/array.ts";
import { defined, nth } from "../ir/assert.ts";
import { bytesOf, type ScalarType } from "../ir/type.ts";
import {
  type Device,
  DeviceError,
  type DeviceMemory,
  type KernelLaunch,
  type MemoryRole,
} from "../opencl/device.ts";
import { type CheckedLaunch, checkLaunch } from "../opencl/launch.ts";
import type { FunctionDefinition, Program } from "../opencl/tree.ts";
import { numberType, type Space, type Type } from "../opencl/types.ts";
import { compileKernel } from "./compile/kernel.ts";
import type { Environment, KernelPrint } from "./compile/scope.ts";
import { castsConstAway } from "./compile/usage.ts";
import type { Access, Finding } from "./findings.ts";
import type { Observer } from "./observe/observer.ts";
import { type Arguments, type CompiledKernel, Launch } from "./runtime/groups.ts";
import { Machine } from "./runtime/machine.ts";
import { CLEAN, type Layout, Region, UNWRITTEN } from "./runtime/region.ts";

export interface SimulatorOptions {
  /** How many loop iterations one work-group may run in all, before it counts as a runaway. */
  readonly loopLimit?: number;
  readonly observer?: Observer;
  readonly print?: KernelPrint;
  /** Called before each work-group, which counts from 0. */
  readonly onGroup?: (kernel: string, group: number, groups: number) => void;
}

const DEFAULT_LOOP_LIMIT = 2 ** 28;
/** Offsets must fit an int32. */
const MAX_BUFFER_BYTES = 2 ** 31 - 1;

interface Loaded {
  readonly compiled: CompiledKernel;
  readonly castsConstAway: boolean;
}

interface Allocation extends DeviceMemory {
  readonly region: Region;
}

function flatLayout(name: string, space: Space, element: Type, size: number): Layout {
  return { name, space, type: { kind: "array", element, length: 0 }, size };
}

function elementsOf({ type, region }: Allocation): Elements {
  return new ARRAY_CLASSES[type](region.bytes.slice().buffer);
}

export class Simulator implements Device {
  readonly kind = "simulator";
  readonly name = "strict arithmetic, checked memory";
  readonly #program: Program;
  readonly #environment: Environment;
  readonly #machine: Machine;
  readonly #onGroup: SimulatorOptions["onGroup"];
  readonly #kernels = new Map<FunctionDefinition, Loaded>();
  readonly #allocations = new Map<DeviceMemory, Allocation>();
  /** The last allocation for each role's name. It outlives `free`, for questions after the run. */
  readonly #named = new Map<string, Allocation>();

  constructor(program: Program, { loopLimit, observer, print, onGroup }: SimulatorOptions = {}) {
    this.#onGroup = onGroup;
    this.#program = program;
    this.#machine = new Machine(loopLimit ?? DEFAULT_LOOP_LIMIT);
    this.#environment = { machine: this.#machine, observer, print };
  }

  get findings(): readonly Finding[] {
    return this.#machine.reporter.findings;
  }

  /** The work-item and the code that last wrote an element, unless no kernel did. */
  writerOf(buffer: string, element: number): Access | undefined {
    const allocation = this.#named.get(buffer);
    if (allocation === undefined || !(element >= 0 && element < allocation.length)) {
      return undefined;
    }
    return this.#machine.writerOf(allocation.region, element * bytesOf(allocation.type));
  }

  contentsOf(buffer: string): Elements | undefined {
    const allocation = this.#named.get(buffer);
    return allocation && elementsOf(allocation);
  }

  allocate(type: ScalarType, length: number, role?: MemoryRole): DeviceMemory {
    const size = length * bytesOf(type);
    if (size > MAX_BUFFER_BYTES) {
      throw new DeviceError(`The simulator cannot hold a buffer of ${size} bytes.`);
    }
    const layout = flatLayout(role?.name ?? "", "global", numberType(type), size);
    const allocation = { type, length, region: new Region(this.#machine, layout) };
    allocation.region.isOutput = role?.isOutput ?? true;
    allocation.region.buffer = role?.name;
    this.#allocations.set(allocation, allocation);
    if (role !== undefined) {
      this.#named.set(role.name, allocation);
    }
    return allocation;
  }

  write(
    memory: DeviceMemory,
    { buffer, byteOffset, byteLength }: Elements,
    isPoison = false,
  ): void {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    this.#find(memory).region.assign(bytes, isPoison ? UNWRITTEN : CLEAN);
  }

  async read(memory: DeviceMemory): Promise<Elements> {
    const allocation = this.#find(memory);
    if (allocation.region.isOutput) {
      this.#machine.reporter.checkOutput(allocation.region);
    }
    return elementsOf(allocation);
  }

  free(memory: DeviceMemory): void {
    this.#allocations.delete(memory);
  }

  /** Also rejects with Halted, at a divergent barrier or a runaway loop. */
  async launch(launch: KernelLaunch): Promise<void> {
    const checked = checkLaunch(this.#program, launch);
    const kernel = checked.definition;
    const loaded = this.#kernels.get(kernel) ?? {
      compiled: compileKernel(this.#program, kernel, this.#environment),
      castsConstAway: castsConstAway(kernel),
    };
    this.#kernels.set(kernel, loaded);
    const args = this.#bind(checked, loaded);
    new Launch(this.#machine, loaded.compiled, args, launch, this.#environment.observer).run(
      (group, groups) => this.#onGroup?.(kernel.name, group, groups),
    );
  }

  dispose(): void {
    this.#allocations.clear();
    this.#kernels.clear();
  }

  #find(memory: DeviceMemory): Allocation {
    return defined(this.#allocations.get(memory), "the memory");
  }

  /** Findings call memory what the kernel calls it. */
  #bind({ definition: { parameters }, args }: CheckedLaunch, loaded: Loaded): Arguments {
    const writable = new Set<Region>();
    return args.map((argument, index) => {
      if (argument.kind === "scalar") {
        return argument.value;
      }
      const { name, type } = nth(parameters, index);
      const { target, isConst } = defined(type.kind === "pointer" ? type : undefined);
      if (argument.kind === "local") {
        return new Region(this.#machine, flatLayout(name, "local", target, argument.bytes));
      }
      const { region } = this.#find(argument.memory);
      if (!isConst || loaded.castsConstAway) {
        writable.add(region);
      }
      const { memory, imageDims } = argument;
      const element = imageDims === undefined ? target : numberType(memory.type);
      region.layout = { ...flatLayout(name, "global", element, region.size), imageDims };
      region.canRace = writable.has(region);
      return region;
    });
  }
}
