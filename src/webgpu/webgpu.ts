// WebGPU as a place to run OpenCL programs. It keeps one GPUDevice for all of them, and gets a new
// one after that is lost.

import type { Device } from "../opencl/device.ts";
import type { Program } from "../opencl/tree.ts";
import { translateKernel, typicalShape } from "../wgsl/translate.ts";
import { Connection } from "./connection.ts";
import { ProgramDevice } from "./program-device.ts";

export class WebGpu {
  readonly #gpu: GPU;
  /** Undefined before the first program, and after a failure to connect. */
  #connection: Promise<Connection | undefined> = Promise.resolve(undefined);

  constructor(gpu: GPU) {
    this.#gpu = gpu;
  }

  /** Rejects with a DeviceError if there is no adapter, or WGSL cannot express some kernel. */
  async open(program: Program): Promise<Device> {
    for (const kernel of program.kernels) {
      translateKernel(program, kernel, typicalShape(kernel));
    }
    const connecting = this.#connection.then((current) =>
      current === undefined || current.isLost ? Connection.open(this.#gpu) : current,
    );
    this.#connection = connecting.catch(() => undefined);
    return new ProgramDevice(await connecting, program);
  }

  /** Says whether the device has been lost, and says so only once. */
  async forgetIfLost(): Promise<boolean> {
    const isLost = (await this.#connection)?.isLost ?? false;
    if (isLost) {
      this.dispose();
    }
    return isLost;
  }

  /** Ends every device that was opened. A later `open` starts afresh. */
  dispose(): void {
    this.#connection = this.#connection.then((current) => {
      current?.device.destroy();
      return undefined;
    });
  }
}
