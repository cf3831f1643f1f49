// Writes generated projects to temporary folders, and runs commands in them.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect } from "vitest";
import { buildProject, type ProjectOptions } from "../project.ts";

export const STRICT = "-Wall -Wextra -pedantic -Werror";
export const SANITIZED = `${STRICT} -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all`;

const folders: string[] = [];

afterAll(() => {
  for (const folder of folders) {
    rmSync(folder, { recursive: true });
  }
});

export class ProjectFolder {
  readonly path = mkdtempSync(join(tmpdir(), "offload-emit-"));

  constructor(options?: ProjectOptions) {
    folders.push(this.path);
    if (options) {
      this.add(options);
    }
  }

  add(options: ProjectOptions, folder = ".") {
    for (const [name, contents] of buildProject(options)) {
      this.write(join(folder, name), contents);
    }
  }

  write(name: string, contents: string | Uint8Array) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), contents);
  }

  has(name: string) {
    return existsSync(join(this.path, name));
  }

  read(name: string) {
    return readFileSync(join(this.path, name));
  }

  /** Runs a shell command, and gives its exit status and all that it printed. */
  run(command: string) {
    const { status, stdout, stderr } = spawnSync(command, {
      cwd: this.path,
      shell: true,
      encoding: "utf8",
    });
    return { status, text: stdout + stderr };
  }

  succeed(command: string) {
    const { status, text } = this.run(command);
    expect(status, text).toBe(0);
    return text;
  }
}
