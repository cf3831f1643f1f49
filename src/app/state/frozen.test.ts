// What version 1 wrote, in links and in storage. A fixture may be added, and none may ever change.
// e2e/keeping.spec.ts opens some of them in the page.

import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { check } from "../../driver/check.ts";
import { findLesson } from "../../driver/lessons/course.ts";
import { WorkspaceSchema } from "../../driver/workspace.ts";
import { frontendFor } from "../../frontend/testing/capture.ts";
import { DeviceError } from "../../opencl/device.ts";
import { listDrafts } from "./drafts.ts";
import { decodePermalink } from "./permalink.ts";

const FROZEN = JSON.parse(readFileSync("e2e/frozen-v1.json", "utf8"));
const LINKS = Object.keys(FROZEN).filter((name) => name.endsWith("Link"));

function jsonOf(name) {
  return JSON.parse(inflateRawSync(Buffer.from(FROZEN[name].slice(4), "base64url")).toString());
}

async function verdictOn(workspace) {
  const noGpu = () => Promise.reject(new DeviceError("There is no GPU."));
  return check(workspace, await frontendFor(workspace.language), noGpu);
}

test.for(LINKS)("%s loses no field", (name) => {
  expect(decodePermalink(FROZEN[name])).toEqual(jsonOf(name));
});

test("every field of a workspace is frozen in some link", () => {
  const frozen = LINKS.flatMap((name) => Object.keys(jsonOf(name)));
  expect(frozen).toEqual(expect.arrayContaining(Object.keys(WorkspaceSchema.entries)));
});

test.for(["generatorLink", "editedKernelLink", "localMemoryLink", "checksumLink"])(
  "%s validates",
  async (name) => {
    expect(await verdictOn(decodePermalink(FROZEN[name]))).toMatchObject({ verdict: "exact" });
  },
);

test("the lesson in a link is still read", () => {
  expect(findLesson(decodePermalink(FROZEN.lessonLink).lesson).title).toBe("Turn it up");
});

test("saved work loses no field, and validates", async () => {
  const items = { ...FROZEN.storage, ...FROZEN.editedStorage };
  vi.stubGlobal("localStorage", { ...items, getItem: (key) => items[key] });
  const drafts = listDrafts();
  expect(drafts).toHaveLength(2);
  for (const { key, savedAt, workspace } of drafts) {
    expect({ savedAt, workspace }).toEqual(JSON.parse(items[key]));
    expect(await verdictOn(workspace)).toMatchObject({ verdict: "exact" });
  }
});
