// What one run of a host program does on a device. The two sides of a buffer are separate, and only
// Transfer statements move data, so a missing one leaves stale values or poison in the result.

import { type ArrayDim, allocateElements, type Elements } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { KernelResult, Launch, Origin, Side, Transfer } from "../../ir/stmt.ts";
import { bytesOf, type Scalar } from "../../ir/type.ts";
import type { Device, DeviceMemory, KernelArgument } from "../../opencl/device.ts";
import { bytesIn, poison } from "../arrays.ts";
import { clipRows, copyRows, countRows, type RowRange } from "./rows.ts";

/** Something that a run asked of the device. */
export type TraceEvent = { readonly origin: Origin } & (
  | { readonly kind: "allocate"; readonly buffer: string; readonly bytes: number }
  | {
      readonly kind: "copy";
      readonly buffer: string;
      readonly to: Side;
      readonly bytes: number;
      readonly why: string;
      /** Set if only some rows go. */
      readonly rows?: RowRange;
    }
  | {
      readonly kind: "launch";
      readonly kernel: string;
      readonly groups: readonly number[];
      readonly groupSize: readonly number[];
      readonly results: readonly (Omit<KernelResult, "buffer"> & { readonly buffer: string })[];
    }
);

/** That, or the host's own work on a stage. */
export type RunEvent = TraceEvent | { readonly kind: "compute"; readonly origin: Origin };

/** Stands around each event, and must run the action. */
export type Watcher = (event: RunEvent, action: () => Promise<void>) => Promise<void>;

/** The last is for a stage that was cut. */
export type Writer = Side | "host and the device";

/** An embedded table counts as an input. */
export type BufferUse = "input" | "output" | "scratch";

interface Mirror {
  readonly host: Elements;
  readonly dims: readonly ArrayDim[];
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
  readonly writtenOn = new Map<Buffer, Writer>();
  readonly #device: Device;
  readonly #watch: Watcher;
  readonly #mirrors = new Map<Buffer, Mirror>();

  constructor(device: Device, watch: Watcher = (_, action) => action()) {
    this.#watch = watch;
    this.#device = device;
  }

  /** Starts to follow a buffer whose host side is `host`. */
  track(buffer: Buffer, host: Elements, use: BufferUse, dims: readonly ArrayDim[]): void {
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

  /** Makes the buffer's device side, which holds poison at first. */
  async #reserve(buffer: Buffer, origin: Origin): Promise<void> {
    const mirror = this.#mirrorOf(buffer);
    if (mirror.device !== undefined) {
      return;
    }
    // Devices have no empty buffers.
    const length = Math.max(mirror.host.length, 1);
    const bytes = length * bytesOf(buffer.type);
    const role = { name: buffer.name, isOutput: mirror.use === "output" };
    await this.#perform({ kind: "allocate", buffer: buffer.name, bytes, origin }, async () => {
      mirror.device = this.#device.allocate(buffer.type, length, role);
    });
    const memory = defined(this.#mirrorOf(buffer).device);
    this.#device.write(memory, poison(allocateElements(buffer.type, length)), true);
  }

  compute(origin: Origin, work: () => void): Promise<void> {
    return this.#watch({ kind: "compute", origin }, async () => work());
  }

  /** `range` holds the values of the statement's rows, if it has any. */
  async transfer(stmt: Omit<Transfer, "kind">, range?: RowRange): Promise<void> {
    const { action, buffer, side, origin } = stmt;
    const mirror = this.#mirrorOf(buffer);
    if (side === "device") {
      await this.#reserve(buffer, origin);
    }
    const rows = range && clipRows(mirror.dims, range);
    const isStale = mirror.current === (side === "host" ? "device" : "host");
    if (action === "join" || (action === "copy" && isStale)) {
      await this.#copy(stmt, rows);
      mirror.current = rows ? mirror.current : "both";
    }
    if (action === "written" || action === "join") {
      const isShared = range !== undefined && range.first <= range.last;
      mirror.current = side;
      mirror.hasValues = true;
      this.writtenOn.set(buffer, isShared ? "host and the device" : side);
    }
  }

  /** `values` has an entry for each argument. Buffers start at 0 here, so offsets gain nothing. */
  async launch(stmt: Launch, groups: readonly number[], values: readonly Scalar[]): Promise<void> {
    const { kernel, origin } = stmt;
    for (const parameter of kernel.parameters) {
      if (parameter.kind === "buffer") {
        await this.#reserve(parameter.buffer, origin);
      }
    }
    const args = kernel.parameters.map((parameter, index): KernelArgument => {
      if (parameter.kind === "buffer") {
        const { device, dims } = this.#mirrorOf(parameter.buffer);
        const memory = defined(device);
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
    const results = (stmt.results ?? []).map((each) => ({ ...each, buffer: each.buffer.name }));
    await this.#perform({ kind: "launch", ...shape, results, origin }, () =>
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

  async #copy(
    { buffer, side, why, origin }: Omit<Transfer, "kind">,
    rows?: RowRange,
  ): Promise<void> {
    const mirror = this.#mirrorOf(buffer);
    const bytes = rows
      ? countRows(mirror.dims, rows) * bytesOf(buffer.type)
      : mirror.host.byteLength;
    if (bytes > 0) {
      const event = {
        kind: "copy",
        buffer: buffer.name,
        to: side,
        bytes,
        rows,
        why,
        origin,
      } as const;
      await this.#perform(event, async () =>
        side === "device" ? this.#upload(mirror, rows) : this.#download(mirror, rows),
      );
    }
  }

  /** The other rows get poison, since the device's copy of them is stale. */
  #upload({ host, dims, device, hasValues }: Mirror, rows?: RowRange): void {
    // The device may take the values later, by when the host may have changed them.
    const values = host.slice();
    if (rows) {
      copyRows(host, poison(values), dims, rows);
    }
    this.#device.write(defined(device), values, !hasValues);
  }

  async #download({ host, dims, device }: Mirror, rows?: RowRange): Promise<void> {
    const values = await this.#device.read(defined(device));
    if (rows) {
      copyRows(values, host, dims, rows);
    } else {
      bytesIn(host).set(bytesIn(values));
    }
  }
}
