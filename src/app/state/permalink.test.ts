import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findLesson } from "../../driver/lessons/course.ts";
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

const FROZEN = JSON.parse(readFileSync("e2e/frozen-v1.json", "utf8"));

test.for(Object.keys(FROZEN).filter((name) => name.endsWith("Link")))(
  "the frozen %s loses no field",
  (name) => {
    const json = inflateRawSync(Buffer.from(FROZEN[name].slice(4), "base64url")).toString();
    expect(decodePermalink(FROZEN[name])).toEqual(JSON.parse(json));
  },
);

test("every field of a workspace is in the manual", () => {
  const manual = readFileSync("docs/sharing.md", "utf8");
  const fields = Object.keys(WorkspaceSchema.entries);
  expect(fields.filter((field) => !manual.includes(`\`${field}\``))).toEqual([]);
});

test("the lesson in a frozen link is still read", () => {
  expect(findLesson(decodePermalink(FROZEN.lessonLink).lesson).title).toBe("Turn it up");
});

test.for([
  [{ panel: "Data", hidden: ["A later pane"], dockPercent: 1e9 }, { panel: "Data" }],
  ["no table", undefined],
])("the view %j is no reason to refuse a link", ([view, kept]) => {
  const link = linkTo(JSON.stringify({ language: "cpp", source: "", view }));
  expect(decodePermalink(link).view).toEqual(kept);
});
