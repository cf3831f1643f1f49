// What the command line's tests work on.

import { onTestFinished } from "vitest";
import { scratchFolder } from "../../driver/testing/commands.ts";

/** A folder with these files, which lasts as long as the running test. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const { path, remove } = scratchFolder(files);
  onTestFinished(remove);
  return path;
}

/** A snippet that adds a constant to a row of bytes, on the GPU. */
export function adding(amount: number | string): string {
  return `ImageParam input(UInt(8), 1, "input");
Var x("x"), xi("xi");
Func out("out");
out(x) = input(x) + ${amount};
out.gpu_tile(x, xi, 4, TailStrategy::GuardWithIf);
`;
}
