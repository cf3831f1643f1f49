// What one run of a host program does on a device. The two sides of a buffer are separate, and only
// Transfer statements move data, so a missing one leaves stale values or poison in the result.

import { allocateElements, type Elements } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Launch, Origin, Side, Transfer } from "../../ir/stmt.ts";
import { bytesOf, type Scalar } from "../../ir/type.ts";
import type { Device, DeviceMemory, ImageDims, KernelArgument } from "../../opencl/device.ts";
import { bytesIn, poison } from "../arrays.ts";

/** Something that a run asked of the device. */
export type TraceEvent = { readonly origin: Origin } & (
  | { readonly kind: "allocate"; readonly buffer: string; readonly bytes: number }
  | {
      readonly kind: "copy";
      readonly buffer: string;
      readonly to: Side;
      readonly bytes: number;
      readonly why: string;
    }
  | {
      readonly kind: "launch";
      readonly kernel: string;
      readonly groups: readonly number[];
      readonly groupSize: readonly number[];
    }
);

/** Stands around each copy and launch, and must run the action. */
export type Watcher = (event: TraceEvent, action: () => Promise<void>) => Promise<void>;

/** An embedded table counts as an input. */
export type BufferUse = "input" | "output" | "scratch";

interface Mirror {
  readonly host: Elements;
  readonly dims: ImageDims;
  readonly use: BufferUse;
  /** False while it holds nothing but poison. */
  hasValues: boolean;
  device: DeviceMemory | undefined;
  /** Where the values are up to date. Nowhere, until a fresh allocation is written. */
  current: Side | "both" | "nowhere";
}

export class DeviceSession {
  readonly trace: TraceEvent[] = [];
  /** The side that last wrote each buffer that has two. An entry outlives its buffer. */
  readonly writtenOn = new Map<Buffer, Side>();
  readonly #device: Device;
  readonly #watch: Watcher;
  readonly #mirrors = new Map<Buffer, Mirror>();

  constructor(device: Device, watch: Watcher = (_, action) => action()) {
    this.#watch = watch;
    this.#device = device;
  }

  /** Starts to follow a buffer whose host side is `host`. */
  track(buffer: Buffer, host: Elements, use: BufferUse, dims: ImageDims): void {
    this.free(buffer);
    const current = use === "scratch" ? "nowhere" : "host";
    this.#mirrors.set(buffer, {
      host,
      dims,
      use,
      hasValues: use === "input",
      device: undefined,
      current,
    });
  }

  /** The buffer's device side, which holds poison at first. */
  #reserve(buffer: Buffer, origin: Origin): DeviceMemory {
    const mirror = this.#mirrorOf(buffer);
    if (mirror.device === undefined) {
      // Devices have no empty buffers.
      const length = Math.max(mirror.host.length, 1);
      const bytes = length * bytesOf(buffer.type);
      const role = { name: buffer.name, isOutput: mirror.use === "output" };
      mirror.device = this.#device.allocate(buffer.type, length, role);
      this.#device.write(mirror.device, poison(allocateElements(buffer.type, length)), true);
      this.trace.push({ kind: "allocate", buffer: buffer.name, bytes, origin });
    }
    return mirror.device;
  }

  async transfer({ action, buffer, side, origin, why }: Omit<Transfer, "kind">): Promise<void> {
    const mirror = this.#mirrorOf(buffer);
    if (side === "device") {
      this.#reserve(buffer, origin);
    }
    if (action === "written") {
      mirror.current = side;
      mirror.hasValues = true;
      this.writtenOn.set(buffer, side);
    } else if (action === "copy" && mirror.current === (side === "host" ? "device" : "host")) {
      const bytes = mirror.host.byteLength;
      const event = { kind: "copy", buffer: buffer.name, to: side, bytes, why, origin } as const;
      await this.#perform(event, () => this.#copy(mirror, side));
      mirror.current = "both";
    }
  }

  /** `values` has an entry for each argument. Buffers start at 0 here, so offsets gain nothing. */
  async launch(stmt: Launch, groups: readonly number[], values: readonly Scalar[]): Promise<void> {
    const { kernel, origin } = stmt;
    const args = kernel.parameters.map((parameter, index): KernelArgument => {
      if (parameter.kind === "buffer") {
        const memory = this.#reserve(parameter.buffer, origin);
        const { dims } = this.#mirrorOf(parameter.buffer);
        return parameter.imageRank ? { kind: "image", memory, dims } : { kind: "memory", memory };
      }
      const value = nth(values, index);
      if (parameter.kind === "local") {
        return { kind: "local", bytes: Number(value) * bytesOf(parameter.buffer.type) };
      }
      const { type } = parameter.variable;
      return { kind: "scalar", type: type === "bool" ? "u8" : type, value };
    });
    const shape = { kernel: kernel.name, groups, groupSize: kernel.groupSize };
    await this.#perform({ kind: "launch", ...shape, origin }, () =>
      this.#device.launch({ ...shape, args }),
    );
  }

  free(buffer: Buffer): void {
    const memory = this.#mirrors.get(buffer)?.device;
    if (memory !== undefined) {
      this.#device.free(memory);
    }
    this.#mirrors.delete(buffer);
  }

  freeAll(): void {
    for (const buffer of this.#mirrors.keys()) {
      this.free(buffer);
    }
  }

  #perform(event: TraceEvent, action: () => Promise<void>): Promise<void> {
    this.trace.push(event);
    return this.#watch(event, action);
  }

  #mirrorOf(buffer: Buffer): Mirror {
    return defined(this.#mirrors.get(buffer), `the memory of ${buffer.name}`);
  }

  async #copy({ host, device, hasValues }: Mirror, to: Side): Promise<void> {
    if (host.length === 0) {
      return;
    }
    if (to === "device") {
      // The device may take the values later, by when the host may have changed them.
      this.#device.write(defined(device), host.slice(), !hasValues);
    } else {
      bytesIn(host).set(bytesIn(await this.#device.read(defined(device))));
    }
  }
}
