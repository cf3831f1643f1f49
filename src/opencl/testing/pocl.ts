// PoCL behind the Device interface, as the oracle for our own devices. Memory is files.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ARRAY_CLASSES, allocateElements } from "../../ir/array.ts";
import type { Device, DeviceMemory, KernelArgument } from "../device.ts";
import { scalarBytes } from "../evaluate.ts";
import { CHANNEL_TYPES } from "../image.ts";

export type Runner = Pick<Device, "allocate" | "write" | "read" | "launch" | "dispose">;

type FileMemory = DeviceMemory & { path: string };

export function openPocl(source: string): Runner {
  const folder = mkdtempSync(join(tmpdir(), "offload-pocl-"));
  const launcher = join(folder, "launch");
  const launcherSource = fileURLToPath(new URL("launch.c", import.meta.url));
  execFileSync("cc", ["-std=c99", launcherSource, "-o", launcher, "-lOpenCL"]);

  let files = 0;
  function save(contents: string | NodeJS.ArrayBufferView): string {
    const path = join(folder, String(files++));
    writeFileSync(path, contents);
    return path;
  }

  function encode(argument: KernelArgument): string {
    if (argument.kind === "scalar") {
      return `s${save(scalarBytes(argument.type, argument.value))}`;
    }
    if (argument.kind === "image") {
      const { type, path } = argument.memory as FileMemory;
      const [width, height = 0, depth = 0] = argument.dims.map(({ extent }) => extent);
      return `i${CHANNEL_TYPES.get(type).code},${width},${height},${depth},${path}`;
    }
    return argument.kind === "local"
      ? `l${argument.bytes}`
      : `m${(argument.memory as FileMemory).path}`;
  }

  const sourcePath = save(source);
  return {
    allocate: (type, length) => ({ type, length, path: save(allocateElements(type, length)) }),
    write: ({ path }: FileMemory, elements) => writeFileSync(path, elements),
    read: async ({ type, path }: FileMemory) =>
      new ARRAY_CLASSES[type](new Uint8Array(readFileSync(path)).buffer),
    launch: async ({ kernel, groups, groupSize, args }) => {
      const sizes = [...groups, ...groupSize].map(String);
      execFileSync(launcher, [sourcePath, kernel, ...sizes, ...args.map(encode)]);
    },
    dispose: () => rmSync(folder, { recursive: true }),
  };
}
