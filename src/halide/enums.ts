// Halide's enumerations. A member is a single shared object, so it is compared by identity.

import type { TailStrategy } from "../ir/schedule.ts";
import type { Call } from "./call.ts";
import { type ClassSpec, Instance, instanceMembers, type Members } from "./object.ts";
import { hostInt, type Value } from "./value.ts";

export class EnumMember extends Instance {
  constructor(
    readonly className: string,
    readonly name: string,
    readonly ordinal: number,
  ) {
    super();
  }

  override toHost(): Value {
    return hostInt(this.ordinal);
  }

  override toText(): string {
    return `${this.className}.${this.name}`;
  }

  override equals(other: Value): boolean {
    return other === this;
  }
}

export class Enumeration<Name extends string = string> implements ClassSpec {
  readonly statics: Members;
  readonly members = instanceMembers(
    EnumMember,
    {},
    { name: (self) => self.name, value: (self) => self.toHost() },
  );
  readonly #all: readonly EnumMember[];

  constructor(
    readonly name: string,
    readonly names: readonly Name[],
  ) {
    this.#all = names.map((member, ordinal) => new EnumMember(name, member, ordinal));
    this.statics = new Map(this.#all.map((member) => [member.name, () => member]));
  }

  /** As in `TailStrategy tail;` and `(TailStrategy)1`. */
  readonly construct = (call: Call): Instance => call.pick(this.#all, call.int(0, 0), this.name);

  member(name: Name): EnumMember | undefined {
    return this.#all[this.names.indexOf(name)];
  }

  nameOf(value: Value): Name | undefined {
    return value instanceof EnumMember && value.className === this.name
      ? this.names[value.ordinal]
      : undefined;
  }

  read(value: Value, call: Call): Name {
    return this.nameOf(value) ?? call.expected(`a ${this.name}`, value);
  }
}

export const TAIL_STRATEGY = new Enumeration<TailStrategy>("TailStrategy", [
  "RoundUp",
  "GuardWithIf",
  "Predicate",
  "PredicateLoads",
  "PredicateStores",
  "ShiftInwards",
  "ShiftInwardsAndBlend",
  "RoundUpAndBlend",
  "Auto",
]);

export const MEMORY_TYPE = new Enumeration("MemoryType", [
  "Auto",
  "Heap",
  "Stack",
  "Register",
  "GPUShared",
  "GPUTexture",
  "LockedCache",
  "VTCM",
  "AMXTile",
] as const);

export const DEVICE_API = new Enumeration("DeviceAPI", [
  "None",
  "Host",
  "Default_GPU",
  "CUDA",
  "OpenCL",
  "OpenGLCompute",
  "Metal",
  "Hexagon",
  "HexagonDma",
  "D3D12Compute",
  "Vulkan",
  "WebGPU",
] as const);

export const TYPE_CODE = new Enumeration("TypeCode", [
  "Int",
  "UInt",
  "Float",
  "Handle",
  "BFloat",
] as const);

export const STMT_OUTPUT_FORMAT = new Enumeration("StmtOutputFormat", ["Text", "HTML"]);

const OUTPUT_FILES = `assembly bitcode c_header c_source compiler_log conceptual_stmt
  conceptual_stmt_html cpp_stub featurization function_info_header llvm_assembly object
  python_extension pytorch_wrapper registration schedule static_library stmt stmt_html`;

export const ENUMERATIONS: readonly Enumeration[] = [
  TAIL_STRATEGY,
  MEMORY_TYPE,
  DEVICE_API,
  TYPE_CODE,
  STMT_OUTPUT_FORMAT,
  new Enumeration("LoopAlignStrategy", ["AlignStart", "AlignEnd", "NoAlign", "Auto"]),
  new Enumeration("PrefetchBoundStrategy", ["Clamp", "GuardWithIf", "NonFaulting"]),
  new Enumeration("Partition", ["Auto", "Never", "Always"]),
  new Enumeration("LinkageType", ["External", "ExternalPlusMetadata", "Internal"]),
  new Enumeration("OutputFileType", OUTPUT_FILES.split(/\s+/)),
];
