// Halide's `Target`, which a program consults to choose its schedule. The host is always described
// as the same machine, so that a source gives the same pipeline everywhere.

import { suggest } from "../ir/suggest.ts";
import { bytesOf } from "../ir/type.ts";
import type { Call } from "./call.ts";
import { DEVICE_API, Enumeration } from "./enums.ts";
import {
  ApiClass,
  type ClassSpec,
  type Functions,
  functionMembers,
  Instance,
  instanceMembers,
  sameFor,
} from "./object.ts";
import type { Session } from "./session.ts";
import { TypeObject, takeType } from "./type.ts";
import { hostBool, hostInt, hostNumber, type Value } from "./value.ts";

const FEATURE_NAMES = `JIT Debug NoAsserts NoBoundsQuery SSE41 AVX AVX2 AVXVNNI FMA FMA4 F16C ARMv7s
  NoNEON VSX POWER_ARCH_2_07 CUDA CUDACapability30 CUDACapability32 CUDACapability35
  CUDACapability50 CUDACapability61 CUDACapability70 CUDACapability75 CUDACapability80
  CUDACapability86 OpenCL CLDoubles CLHalf CLAtomics64 OpenGLCompute EGL UserContext Profile
  ProfileByTimer NoRuntime Metal CPlusPlusMangling LargeBuffers HexagonDma HVX HVX_128 HVX_v62
  HVX_v65 HVX_v66 HVX_v68 HVX_shared_object FuzzFloatStores SoftFloatABI MSAN TSAN ASAN AVX512
  AVX512_KNL AVX512_Skylake AVX512_Cannonlake AVX512_SapphireRapids AVX512_Zen4 TraceLoads
  TraceStores TraceRealizations TracePipeline D3D12Compute StrictFloat CheckUnsafePromises
  EmbedBitcode EnableLLVMLoopOpt DisableLLVMLoopOpt WasmSimd128 WasmThreads WasmBulkMemory SVE SVE2
  ARMDotProd ARMFp16 ARMv81a RVV Vulkan VulkanInt8 VulkanInt16 VulkanInt64 VulkanFloat16
  VulkanFloat64 VulkanV10 VulkanV12 VulkanV13 WebGPU SPIRV OpenGL HVX_64 AVX512_Zen5 AVX10_1 X86APX
  ARMv8a ARMv82a ARMv83a ARMv84a ARMv85a ARMv86a ARMv87a ARMv88a ARMv89a ARM64e Semihosting Simulator
  EnableBacktraces SanitizerCoverage LLVMLargeCodeModel Matlab WasmSignExt WasmSatFloatToInt
  WasmMvpOnly FeatureEnd`;

const FEATURE = new Enumeration("TargetFeature", FEATURE_NAMES.split(/\s+/));
const OS = new Enumeration(
  "TargetOS",
  "OSUnknown Linux Windows OSX Android IOS QuRT NoOS Fuchsia WebAssemblyRuntime".split(" "),
);
const ARCH = new Enumeration(
  "TargetArch",
  "ArchUnknown X86 ARM MIPS Hexagon POWERPC WebAssembly RISCV".split(" "),
);

export const TARGET_ENUMERATIONS: readonly Enumeration[] = [FEATURE, OS, ARCH];

const GPU_FEATURES = [
  "CUDA",
  "OpenCL",
  "Metal",
  "D3D12Compute",
  "OpenGLCompute",
  "Vulkan",
  "WebGPU",
];
const HOST_FEATURES = ["SSE41", "AVX", "AVX2", "F16C", "FMA"];

/** Spellings in target strings that are not simply the name in lower case. */
const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["WebAssembly", "wasm"],
  ["WebAssemblyRuntime", "wasmrt"],
  ["CPlusPlusMangling", "c_plus_plus_name_mangling"],
  ["NoOS", "noos"],
  ["OpenCL", "opencl"],
  ["OpenGLCompute", "openglcompute"],
  ["D3D12Compute", "d3d12compute"],
  ["WebGPU", "webgpu"],
  ["QuRT", "qurt"],
]);

function spell(name: string): string {
  const words = name
    .replace(/^Vulkan(?=.)/, "Vk")
    .replace(/([a-z])([A-Z])|(CL|CUDA|OS|ARM|LLVM)([A-Z][a-z])/g, "$1$3_$2$4")
    .replace(/Capability/, "Capability_");
  return SPELLINGS.get(name) ?? words.toLowerCase();
}

function findSpelt(enumeration: Enumeration, word: string): string | undefined {
  const bare = (text: string): string => text.replaceAll("_", "");
  return enumeration.names.find((name) => bare(spell(name)) === bare(word));
}

export class TargetObject extends Instance {
  readonly className = "Target";
  readonly features: Set<string>;

  constructor(
    public os = "OSUnknown",
    public arch = "ArchUnknown",
    public bits = 0,
    features: Iterable<string> = [],
  ) {
    super();
    this.features = new Set(features);
  }

  get gpuFeature(): string | undefined {
    return GPU_FEATURES.find((feature) => this.features.has(feature));
  }

  override copy(): TargetObject {
    return new TargetObject(this.os, this.arch, this.bits, this.features);
  }

  override equals(other: Value): boolean {
    return other instanceof TargetObject && other.toText() === this.toText();
  }

  override toText(): string {
    const features = [...this.features].map(spell).sort();
    return [spell(this.arch), this.bits, spell(this.os), ...features].join("-");
  }

  override setMember(name: string, value: Value, call: Call): boolean {
    if (name === "os") {
      this.os = OS.read(value, call);
    } else if (name === "arch") {
      this.arch = ARCH.read(value, call);
    } else if (name === "bits") {
      this.bits = call.toInt(value);
    } else {
      return false;
    }
    return true;
  }
}

function hostTarget(): TargetObject {
  return new TargetObject("Linux", "X86", 64, HOST_FEATURES);
}

/** The target of a Generator, and of `get_target_from_environment`. */
export function environmentTarget(session: Session): TargetObject {
  const target = hostTarget();
  if (session.options.gpu !== undefined) {
    target.features.add(session.options.gpu === "cuda" ? "CUDA" : "OpenCL");
  }
  return target;
}

/** Gives the target, or else the first word that means nothing. */
function parseTarget(text: string): TargetObject | string {
  const words = text === "" ? ["host"] : text.split("-");
  const target = words[0] === "host" ? hostTarget() : new TargetObject();
  for (const word of words.slice(words[0] === "host" ? 1 : 0)) {
    const [os, arch, feature] = [OS, ARCH, FEATURE].map((names) => findSpelt(names, word));
    if (word === "32" || word === "64") {
      target.bits = Number(word);
    } else if (feature !== undefined) {
      target.features.add(feature);
    } else if (os === undefined && arch === undefined) {
      return word;
    }
    target.os = os ?? target.os;
    target.arch = arch ?? target.arch;
  }
  return target;
}

function construct(call: Call): TargetObject {
  const [first, arch, , features] = call.args;
  if (first === undefined) {
    return new TargetObject();
  }
  if (typeof first !== "string") {
    const names = features === undefined ? [] : featuresIn(features, call);
    return new TargetObject(OS.read(first, call), ARCH.read(arch, call), call.int(2), names);
  }
  const parsed = parseTarget(first);
  if (typeof parsed === "string") {
    const guess = suggest(parsed, FEATURE.names.map(spell));
    const advice = guess === undefined ? 'Write, say, "host-opencl".' : `Did you mean "${guess}"?`;
    call.refuse("unknown-target", `"${parsed}" means nothing in a target string. ${advice}`);
  }
  return parsed;
}

function featuresIn(value: Value, call: Call): string[] {
  return call.itemsOf(value).map((item) => FEATURE.read(item, call));
}

function setFeatures(target: TargetObject, features: readonly string[], isOn: boolean): undefined {
  for (const feature of features) {
    if (isOn) {
      target.features.add(feature);
    } else {
      target.features.delete(feature);
    }
  }
}

function withFeature(self: TargetObject, call: Call, isOn: boolean): TargetObject {
  const target = self.copy();
  setFeatures(target, [FEATURE.read(call.args[0], call)], isOn);
  return target;
}

export function naturalVectorSize(target: TargetObject, call: Call): Value {
  const [type] = takeType(call);
  const has = (prefix: string): boolean =>
    [...target.features].some((feature) => feature.startsWith(prefix));
  const narrowBytes = has("AVX2") ? 32 : 16;
  return hostInt((has("AVX512") ? 64 : narrowBytes) / bytesOf(type));
}

function supportsType(call: Call): Value {
  const type = call.to(call.args[0], TypeObject, "a Type");
  return hostBool(type.code !== "BFloat" && !(type.code === "Float" && type.bits === 16));
}

function supportsDevice(self: TargetObject, call: Call): Value {
  const api = DEVICE_API.read(call.args[0], call);
  const isDefault = api === "Default_GPU" && self.gpuFeature !== undefined;
  return hostBool(api === "None" || api === "Host" || isDefault || self.features.has(api));
}

function requiredDevice(target: TargetObject): Value {
  return DEVICE_API.member(DEVICE_API.names.find((api) => api === target.gpuFeature) ?? "None");
}

/** The least version among a GPU API's features, or -1 without that API. */
function lowestLevel({ features }: TargetObject, api: string, fallback: number): Value {
  const levels = [...features]
    .filter((name) => name.startsWith(api))
    .flatMap((name) => /(?:Capability|V)(\d+)$/.exec(name)?.[1] ?? []);
  const lowest = levels.length === 0 ? fallback : Math.min(...levels.map(Number));
  return hostInt(features.has(api) ? lowest : -1);
}

function targetArgument(call: Call): TargetObject {
  return call.to(call.args[0], TargetObject, "a Target");
}

export const TARGET_CLASS: ClassSpec = {
  name: "Target",
  construct,
  statics: new Map([
    ...FEATURE.statics,
    ...OS.statics,
    ...ARCH.statics,
    ["Feature", () => new ApiClass(FEATURE)],
    ["OS", () => new ApiClass(OS)],
    ["Arch", () => new ApiClass(ARCH)],
    ...functionMembers({
      validate_target_string: (call) => hostBool(typeof parseTarget(call.string(0)) !== "string"),
    }),
  ]),
  members: instanceMembers(
    TargetObject,
    {
      has_feature: (self, call) => hostBool(self.features.has(FEATURE.read(call.args[0], call))),
      has_gpu_feature: (self) => hostBool(self.gpuFeature !== undefined),
      has_large_buffers: (self) => hostBool(self.features.has("LargeBuffers")),
      has_unknowns: (self) => hostBool(self.os === "OSUnknown" || self.bits === 0),
      features_any_of: (self, call) =>
        hostBool(featuresIn(call.args[0], call).some((feature) => self.features.has(feature))),
      features_all_of: (self, call) =>
        hostBool(featuresIn(call.args[0], call).every((feature) => self.features.has(feature))),
      set_feature: (self, call) =>
        setFeatures(self, [FEATURE.read(call.args[0], call)], call.int(1, 1) !== 0),
      set_features: (self, call) =>
        setFeatures(self, featuresIn(call.args[0], call), call.int(1, 1) !== 0),
      with_feature: (self, call) => withFeature(self, call, true),
      without_feature: (self, call) => withFeature(self, call, false),
      natural_vector_size: naturalVectorSize,
      maximum_buffer_size: () => hostNumber("i64", 0x7fffffffn),
      supported: () => hostBool(true),
      supports_type: (_, call) => supportsType(call),
      supports_device_api: supportsDevice,
      get_required_device_api: requiredDevice,
      get_cuda_capability_lower_bound: (self) => lowestLevel(self, "CUDA", 20),
      get_vulkan_capability_lower_bound: (self) => lowestLevel(self, "Vulkan", 10),
      to_string: (self) => self.toText(),
    },
    {
      os: (self) => OS.member(self.os),
      arch: (self) => ARCH.member(self.arch),
      bits: (self) => hostInt(self.bits),
      vector_bits: () => hostInt(0),
    },
  ),
};

export const TARGET_FUNCTIONS: Functions = {
  get_host_target: hostTarget,
  target_feature_for_device_api: (call) => {
    const api = DEVICE_API.read(call.args[0], call);
    return FEATURE.member(api === "Hexagon" ? "HVX" : api) ?? FEATURE.member("FeatureEnd");
  },
  ...sameFor(["get_target_from_environment", "get_jit_target_from_environment"], (call: Call) =>
    environmentTarget(call.session),
  ),
  host_supports_target_device: (call) =>
    hostBool(
      targetArgument(call).gpuFeature === undefined || call.session.options.gpu !== undefined,
    ),
  get_default_device_api_for_target: (call) => {
    const target = targetArgument(call);
    return target.gpuFeature === undefined ? DEVICE_API.member("Host") : requiredDevice(target);
  },
};
