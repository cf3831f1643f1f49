import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { constants, crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { bundle } from "../../../scripts/bundle.js";
import { command, ROOT, scratchFolder, succeeds } from "../../driver/testing/commands.ts";
import { WorkspaceSchema } from "../../driver/workspace.ts";
import { decodePermalink, encodePermalink, LinkError } from "./permalink.ts";

const linkTo = (json) => `#v1/${deflateRawSync(json).toString("base64url")}`;

test("a link is base64url of raw deflate of JSON, both ways", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (source) => {
      const workspace = { language: "python", source };
      const payload = Buffer.from(encodePermalink(workspace).slice(4), "base64url");
      expect(encodePermalink(workspace)).toMatch(/^#v1\/[\w-]+$/);
      expect(JSON.parse(inflateRawSync(payload).toString())).toEqual(workspace);
      expect(decodePermalink(linkTo(JSON.stringify(workspace)))).toEqual(workspace);
    }),
  );
});

test("the JSON is followed by its CRC-32 in spaces and tabs", () => {
  const link = encodePermalink({ language: "cpp", source: "größe" });
  const [json, line] = inflateRawSync(Buffer.from(link.slice(4), "base64url"))
    .toString()
    .split("\n");
  expect(line).toMatch(/^[ \t]{32}$/);
  expect(Number.parseInt(line.replaceAll(" ", "0").replaceAll("\t", "1"), 2)).toBe(crc32(json));
});

function isRefusedOrHarmless(link, workspace) {
  try {
    return isDeepStrictEqual(decodePermalink(link), workspace);
  } catch (error) {
    return error instanceof LinkError;
  }
}

test("a link with any one character changed, lost or doubled is refused or harmless", () => {
  const source = "Var x, y;\nFunc f;\nf(x, y) = 3 * x + y / 9; // größe\nf.gpu_blocks(x, y);";
  const workspace = { language: "cpp", source };
  const link = encodePermalink(workspace);
  const characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_+/=%.";
  const damaged = [...link].flatMap((original, index) => {
    const replacements = ["", original + original, ...characters];
    return replacements.map((text) => link.slice(0, index) + text + link.slice(index + 1));
  });
  expect(damaged.filter((each) => !isRefusedOrHarmless(each, workspace))).toEqual([]);
});

test("any name is a parameter's, and fields of later versions are passed over", () => {
  const json = '{"language":"cpp","source":"","params":{"__proto__":1,"constructor":2},"new":0}';
  expect(Object.entries(decodePermalink(linkTo(json)).params)).toEqual([
    ["__proto__", 1],
    ["constructor", 2],
  ]);
});

test("a link that is cut short is refused, wherever the cut is", () => {
  const link = encodePermalink({ language: "cpp", source: "Func f; f(x) = x; // größe" });
  for (let length = 4; length < link.length - 2; length++) {
    expect(() => decodePermalink(link.slice(0, length))).toThrow(LinkError);
  }
});

test.for([
  ["#v1/%%%", /damaged/],
  [linkTo("not json"), /damaged/],
  [linkTo('{"language":"rust","source":""}'), /"language"/],
  [linkTo('{"language":"cpp","source":"","extents":{"f":[-1]}}'), /"extents"/],
  ["#v2/AAAA", /later version/],
])("%s gets a message", ([link, message]) => {
  expect(() => decodePermalink(link)).toThrow(message);
});

test("the inflated size has a limit, and no link is made that passes it", () => {
  expect(() => decodePermalink(linkTo(Buffer.alloc(2 ** 26)))).toThrow(/limit of 4 MB/);
  expect(() => encodePermalink({ language: "cpp", source: " ".repeat(2 ** 22) })).toThrow(/4 MB/);
});

/** Repeats one block, which a full flush has made independent of what came before it. */
function linkOfGigabytes(count) {
  const block = deflateRawSync(Buffer.alloc(2 ** 24, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const bytes = Buffer.concat([...Array(64 * count).fill(block), deflateRawSync("")]);
  return `#v1/${bytes.toString("base64url")}`;
}

test("a link of gigabytes is refused within 2 s of processor time and 250 MB", async () => {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  const reader = await bundle("src/app/state/testing/read-link.ts", relative(ROOT, path));
  writeFileSync(join(path, "link"), linkOfGigabytes(4));
  // The system ends the process at either limit.
  const script = 'ulimit -t 2 -d 250000 && exec "$0" "$1" < link';
  const { stdout } = await succeeds(command(path, "bash", "-c", script, process.execPath, reader));
  expect(stdout).toBe("This link holds more than the limit of 4 MB.\n");
});

test("a list's length has a limit, at any depth, and no link is made that passes it", () => {
  const headers = Array(2001).fill({ name: "a.h", text: "" });
  const workspace = { language: "cpp", source: "", headers };
  const pinning = { language: "cpp", source: "", view: { pinned: workspace } };
  expect(() => decodePermalink(linkTo(JSON.stringify(pinning)))).toThrow(/limit of 2000 entries/);
  expect(() => encodePermalink(workspace)).toThrow(/2000 entries/);
});

test("no depth of nesting overflows the stack", () => {
  const deep = "[".repeat(200_000) + "]".repeat(200_000);
  const link = linkTo(`{"language":"cpp","source":"","params":{"a":${deep}}}`);
  expect(() => decodePermalink(link)).toThrow(/"params"/);
});

test("every field of a workspace is in the manual", () => {
  const manual = readFileSync("docs/sharing.md", "utf8");
  const fields = Object.keys(WorkspaceSchema.entries);
  expect(fields.filter((field) => !manual.includes(`\`${field}\``))).toEqual([]);
});

test.for([
  [{ panel: "Data", hidden: ["A later pane"], dockPercent: 1e9 }, { panel: "Data" }],
  ["no table", undefined],
])("the view %j is no reason to refuse a link", ([view, kept]) => {
  const link = linkTo(JSON.stringify({ language: "cpp", source: "", view }));
  expect(decodePermalink(link).view).toEqual(kept);
});
