// Puts a project on disk, as a folder or a zip. A manifest of hashes tells our files from the
// user's edits, and all is written aside before anything is moved into place. A move that fails undoes the others.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { strFromU8, strToU8, unzipSync } from "fflate";
import * as v from "valibot";
import { type Project, zipProject } from "../driver/project.ts";
import { attempt, refusal } from "./failure.ts";

const MANIFEST = ".offload.json";

/** No part is `..`, so a manifest cannot make us remove anything outside its project. */
const InnerPath = v.pipe(v.string(), v.regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/));
const ManifestSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ version: v.literal(1), sha256: v.record(InnerPath, v.string()) }),
);

type Hashes = ReadonlyMap<string, string>;

function hash(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function withManifest(project: Project): Project {
  const sha256 = Object.fromEntries([...project].map(([path, bytes]) => [path, hash(bytes)]));
  const manifest = `${JSON.stringify({ version: 1, sha256 }, null, 2)}\n`;
  return new Map([...project, [MANIFEST, strToU8(manifest)]]);
}

/** Without a sound manifest, no file is known to be ours. */
function recordedHashes(manifest: Uint8Array | undefined): Hashes {
  const parsed = v.safeParse(ManifestSchema, manifest && strFromU8(manifest));
  return new Map(parsed.success ? Object.entries(parsed.output.sha256) : []);
}

function readIfThere(path: string): Uint8Array | undefined {
  return fs.existsSync(path) ? attempt(`replace ${path}`, () => fs.readFileSync(path)) : undefined;
}

function refuseToOverwrite(paths: readonly string[]): never {
  throw refusal(
    `nothing was written, as it would overwrite your own changes in ${paths.join(", ")}; ` +
      "choose another -o, or pass --force",
  );
}

function withStaging(parent: string, use: (staging: string) => void): void {
  fs.mkdirSync(parent, { recursive: true });
  const staging = fs.mkdtempSync(join(parent, ".offload-"));
  try {
    use(staging);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

function writeFiles(folder: string, files: Project): void {
  for (const [path, bytes] of files) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), bytes);
  }
}

function createFolder(folder: string, project: Project): void {
  withStaging(dirname(resolve(folder)), (staging) => {
    writeFiles(join(staging, "project"), project);
    fs.renameSync(join(staging, "project"), resolve(folder));
  });
}

/** Moves all or none. Each pair is a path and where it goes. */
function moveAll(moves: readonly (readonly [string, string])[]): void {
  const done: (readonly [string, string])[] = [];
  try {
    for (const [from, to] of moves) {
      fs.mkdirSync(dirname(to), { recursive: true });
      fs.renameSync(from, to);
      done.unshift([from, to]);
    }
  } catch (error) {
    for (const [from, to] of done) {
      fs.renameSync(to, from);
    }
    throw error;
  }
}

function updateFolder(folder: string, project: Project, force: boolean): void {
  const recorded = recordedHashes(readIfThere(join(folder, MANIFEST)));
  const found = new Map<string, string>();
  for (const path of new Set([...project.keys(), ...recorded.keys()])) {
    const bytes = readIfThere(join(folder, path));
    if (bytes) {
      found.set(path, hash(bytes));
    }
  }
  const isUsers = (path: string): boolean =>
    path !== MANIFEST && found.has(path) && found.get(path) !== recorded.get(path);

  // Files that stay the same keep their times, so that `make` has less to do.
  const changed = new Map([...project].filter(([path, bytes]) => found.get(path) !== hash(bytes)));
  // The user's edit of a file that is no longer needed can stay, unless `make` would still build it.
  const obsolete = [...found.keys()].filter(
    (path) => !project.has(path) && (!isUsers(path) || /^runtime\/.*\.c$/.test(path)),
  );
  const displaced = [...[...changed.keys()].filter((path) => found.has(path)), ...obsolete];
  const conflicts = displaced.filter(isUsers);
  if (conflicts.length > 0 && !force) {
    refuseToOverwrite(conflicts.map((path) => join(folder, path)));
  }

  withStaging(folder, (staging) => {
    const [fresh, old] = [join(staging, "new"), join(staging, "old")];
    writeFiles(fresh, changed);
    moveAll([
      ...displaced.map((path) => [join(folder, path), join(old, path)] as const),
      ...[...changed.keys()].map((path) => [join(fresh, path), join(folder, path)] as const),
    ]);
  });
}

function isUntouchedZip(zip: Uint8Array): boolean {
  let entries: Record<string, Uint8Array>;
  try {
    entries = unzipSync(zip);
  } catch {
    return false;
  }
  const { [MANIFEST]: manifest, ...files } = entries;
  const recorded = recordedHashes(manifest);
  return Object.entries(files).every(([path, bytes]) => recorded.get(path) === hash(bytes));
}

function writeZip(path: string, project: Project, force: boolean): void {
  const existing = readIfThere(path);
  if (existing?.length && !force && !isUntouchedZip(existing)) {
    refuseToOverwrite([path]);
  }
  withStaging(dirname(path), (staging) => {
    fs.writeFileSync(join(staging, "project.zip"), zipProject(project));
    fs.renameSync(join(staging, "project.zip"), path);
  });
}

export function writeProject(path: string, project: Project, force: boolean): void {
  attempt(`write ${path}`, () => {
    if (/\.zip$/i.test(path)) {
      writeZip(path, withManifest(project), force);
    } else if (fs.existsSync(path)) {
      updateFolder(path, withManifest(project), force);
    } else {
      createFolder(path, withManifest(project));
    }
  });
}
