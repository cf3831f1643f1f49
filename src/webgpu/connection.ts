// One GPUDevice, with what outlives a program: the layout of bindings and the compiled pipelines.

import { DeviceError } from "../opencl/device.ts";
import { BINDINGS } from "../wgsl/abi.ts";
import { COMPUTE_STAGE } from "./flags.ts";

const RAISED_LIMITS = [
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupStorageSize",
  "maxStorageBufferBindingSize",
  "maxBufferSize",
] as const;

const ERROR_FILTERS: readonly GPUErrorFilter[] = ["validation", "out-of-memory", "internal"];

const MAX_CACHED_PIPELINES = 128;

export class Connection {
  readonly device: GPUDevice;
  readonly name: string;
  readonly bindings: GPUBindGroupLayout;
  /** By their WGSL text, the most recently used last. */
  readonly #pipelines = new Map<string, GPUComputePipeline>();
  #loss: string | undefined;

  static async open(gpu: GPU): Promise<Connection> {
    const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
    if (adapter === null) {
      throw new DeviceError("WebGPU has no adapter here.");
    }
    const requiredLimits = Object.fromEntries(
      RAISED_LIMITS.map((name) => [name, adapter.limits[name]]),
    );
    const device = await adapter.requestDevice({ requiredLimits }).catch(asDeviceError);
    const { description, vendor, architecture } = adapter.info;
    return new Connection(device, description || `${vendor} ${architecture}`.trim() || "WebGPU");
  }

  private constructor(device: GPUDevice, name: string) {
    this.device = device;
    this.name = name;
    const entry = (binding: number, type: GPUBufferBindingType): GPUBindGroupLayoutEntry => {
      return { binding, visibility: COMPUTE_STAGE, buffer: { type } };
    };
    const { args, heap, fault } = BINDINGS;
    this.bindings = device.createBindGroupLayout({
      entries: [entry(args, "uniform"), entry(heap, "storage"), entry(fault, "storage")],
    });
    void device.lost.then(({ message }) => {
      this.#loss = message;
    });
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  throwIfLost(): void {
    if (this.isLost) {
      throw new DeviceError(`The WebGPU device was lost. ${this.#loss}`.trim());
    }
  }

  /** WebGPU reports errors late and throws none. `onDone` gets the message of any in `action`. */
  watch<T>(action: () => T, onDone: (message: Promise<string | undefined>) => void): T {
    for (const filter of ERROR_FILTERS) {
      this.device.pushErrorScope(filter);
    }
    try {
      return action();
    } finally {
      const errors = Promise.all(ERROR_FILTERS.map(() => this.device.popErrorScope()));
      onDone(errors.then((found) => found.find((error) => error !== null)?.message, String));
    }
  }

  /** A pipeline that failed to compile makes each use of it an error. */
  pipeline(code: string): GPUComputePipeline {
    const pipeline = this.#pipelines.get(code) ?? this.#compile(code);
    this.#pipelines.delete(code);
    this.#pipelines.set(code, pipeline);
    for (const stale of [...this.#pipelines.keys()].slice(0, -MAX_CACHED_PIPELINES)) {
      this.#pipelines.delete(stale);
    }
    return pipeline;
  }

  #compile(code: string): GPUComputePipeline {
    const { device } = this;
    return device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.bindings] }),
      compute: { module: device.createShaderModule({ code }), entryPoint: "main" },
    });
  }
}

export function asDeviceError(error: unknown): never {
  throw new DeviceError(`WebGPU failed: ${error instanceof Error ? error.message : error}`);
}
