// All that the emitters know of a kind of device. Its side of the runtime is the files of
// src/runtime whose names hold its target's name.

import type { Listing } from "../ir/listing.ts";
import type { DeviceTarget, Module } from "../ir/module.ts";
import { writeCudaLaunch } from "./host/cuda-launch.ts";
import type { LaunchWriter } from "./host/launch.ts";
import { writeOpenCLLaunch } from "./host/opencl-launch.ts";
import { emitKernels } from "./kernels.ts";
import { CUDA_MAKE, type MakeParts, OPENCL_MAKE } from "./project/device-rules.ts";
import { emitPtx } from "./ptx.ts";

export interface BackEnd {
  readonly title: string;
  readonly kernelFile: string;
  readonly emitKernels: (module: Module) => Listing;
  readonly writeLaunch: LaunchWriter;
  /** The runtime's header that a host.c with launches includes. */
  readonly hostHeader: string;
  readonly make: MakeParts;
  /** For a project's README: what a build needs, and what a program links on Linux. */
  readonly notes: string;
  readonly linkFlags: string;
}

const BACK_ENDS: Readonly<Record<DeviceTarget, BackEnd>> = {
  opencl: {
    title: "OpenCL",
    kernelFile: "kernels.cl",
    emitKernels,
    writeLaunch: writeOpenCLLaunch,
    hostHeader: "host_opencl.h",
    make: OPENCL_MAKE,
    notes:
      "It needs a C99 compiler, pthreads and OpenCL (on Debian: `ocl-icd-opencl-dev` and a driver).",
    linkFlags: "-lOpenCL",
  },
  cuda: {
    title: "PTX",
    kernelFile: "kernels.ptx",
    emitKernels: emitPtx,
    writeLaunch: writeCudaLaunch,
    hostHeader: "host_cuda.h",
    make: CUDA_MAKE,
    notes: "It needs a C99 compiler and pthreads, and NVIDIA's driver to run, but no CUDA toolkit.",
    linkFlags: "-ldl",
  },
};

/** Undefined for a Module that runs on the CPU alone. */
export function backEndOf({ target }: Module): BackEnd | undefined {
  return target === "cpu" ? undefined : BACK_ENDS[target];
}
