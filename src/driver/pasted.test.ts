// Sources, headers and kernels as people save and paste them.

import { strFromU8, unzipSync } from "fflate";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { frontendFor } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { positionAt } from "../ir/source.ts";
import { compileKernels } from "../opencl/compile.ts";
import { prepareDownload } from "./download.ts";
import { explore } from "./explore.ts";
import { WorkspaceSchema } from "./workspace.ts";

/** Each with the lines and columns that it adds before a place in the text. */
const FORMS = [
  ["CRLF", (text) => text.replaceAll("\n", "\r\n"), 0, 0],
  ["CR", (text) => text.replaceAll("\n", "\r"), 0, 0],
  ["a byte-order mark", (text) => `\ufeff${text}`, 0, 0],
  ["a mark of direction", (text) => text.replace("\n", "\n\u200e\n"), 1, 0],
  ["tabs", (text) => text.replace(/^ /gm, "\t"), 0, 0],
  ["non-breaking spaces", (text) => text.replaceAll(" ", "\u00a0"), 0, 0],
  ["a non-ASCII comment", (text) => text.replace("note", "größe — “大” 😀"), 0, 0],
  ["no final newline", (text) => text.trimEnd(), 0, 0],
  ["an indent", (text) => text.replace(/^/gm, "    "), 0, 4],
  ["a Markdown fence", (text) => `\`\`\`c\r\n${text}\`\`\`\r\n`, 1, 0],
  ["a tight fence with a title", (text) => `\`\`\`c title="a"\n${text.trimEnd()}\`\`\`\n`, 1, 0],
];

const CPP = `// note
#define TWICE(e) \\
 (2 * (e))
Var x, xi;
Func f;
 f(x) = TWICE(x);
f.gpu_tile(x, xi, 8);
puts("a b");
`;

const PYTHON = `# note
x, xi = hl.vars("x xi")
f = hl.Func("f")
if "a b" == "a" + chr(32) + "b":
 print("a b")
 f[x] = x * \\
  2
f.gpu_tile(x, xi, 8)
`;

const KERNELS = `// note
#define TWICE(e) \\
 (2 * (e))
kernel void fill(global int *f) {
 const int x = get_global_id(0);
 f[x] = TWICE(x);
}
`;

async function open(fields) {
  const workspace = v.parse(WorkspaceSchema, fields);
  return explore(workspace, await frontendFor(workspace.language), () => undefined);
}

function resultOf({ generated, console, diagnostics }) {
  return [diagnostics, console, listingText(generated.kernels), listingText(generated.host)];
}

const inHeader = (text) => ({
  language: "cpp",
  source: '#include "f.h"',
  headers: [{ name: "f.h", text }],
});

describe.each([
  ["C++", CPP, (source) => ({ language: "cpp", source })],
  ["a header", CPP, inHeader],
  ["Python", PYTHON, (source) => ({ language: "python", source })],
])("%s", async (_, clean, workspaceOf) => {
  const expected = resultOf(await open(workspaceOf(clean)));

  test.each(FORMS)("with %s gives the same result and places", async (_, save, lines, columns) => {
    expect(resultOf(await open(workspaceOf(save(clean))))).toEqual(expected);
    const { diagnostics } = await open(workspaceOf(save(clean.replace(/\n f\b/, "\n g"))));
    expect(diagnostics).toMatchObject([{ start: { line: 6 + lines, column: 2 + columns } }]);
  });

  test.each(["(“a b”)", '("a b”)'])("with %s is told of curly quotes", async (curly) => {
    const { diagnostics } = await open(workspaceOf(clean.replace('("a b")', curly)));
    expect(diagnostics).toMatchObject([{ code: "curly-quote", fix: { replacement: '"' } }]);
  });

  test.each([
    ["U+001B", "\u001b[32m"],
    ["U+0000", "\0"],
  ])("with %s is told of it", async (name, control) => {
    const { diagnostics } = await open(workspaceOf(clean.replace('("a b")', `${control}("a b")`)));
    expect(diagnostics[0].message).toContain(`${name} is a control character`);
  });
});

test("indented Python may have lost its first line's indent", async () => {
  const source = PYTHON.replace("# note\n", "");
  const pasted = source.replace(/^/gm, "    ").trimStart();
  expect(resultOf(await open({ language: "python", source: pasted }))).toEqual(
    resultOf(await open({ language: "python", source })),
  );
});

test("a block whose first line may have lost its indent is told so", async () => {
  const source = "if True:\n        a = 1\n    b = 2\n";
  const { diagnostics } = await open({ language: "python", source });
  expect(diagnostics[0].message).toContain("lost its indent");
});

test.each(["\ufeff", ""])("a UTF-16 file that starts with %j is told so", async (mark) => {
  const source = Buffer.from(mark + CPP, "utf16le").toString();
  const { diagnostics } = await open({ language: "cpp", source });
  expect(diagnostics[0].message).toContain("UTF-16");
});

test("a byte-order mark takes no column", async () => {
  const { diagnostics } = await open({ language: "cpp", source: "\ufeffint a = b;" });
  expect(diagnostics).toMatchObject([{ start: { line: 1, column: 9 } }]);
});

describe("kernels", () => {
  const withoutSpans = (text) =>
    JSON.stringify(compileKernels(text), (key, value) => (key === "span" ? undefined : value));

  test.each(FORMS)("with %s give the same program and places", (_, save, lines, columns) => {
    expect(withoutSpans(save(KERNELS))).toBe(withoutSpans(KERNELS));
    const wrong = save(KERNELS.replace("\n f", "\n g"));
    const [{ span }] = compileKernels(wrong).diagnostics;
    expect(positionAt(wrong, span.start)).toEqual({ line: 6 + lines, column: 2 + columns });
  });

  test("with curly quotes are told of them", () => {
    const { diagnostics } = compileKernels("kernel void f() { printf(“a b”); }");
    expect(diagnostics[0].code).toBe("curly-quote");
  });

  test("are downloaded without what a driver would refuse", async () => {
    const workspace = { language: "cpp", source: CPP };
    const clean = listingText((await open(workspace)).generated.kernels);
    const kernels = `\`\`\`\n${clean.replaceAll(" ", "\u00a0")}\`\`\``;
    const { file } = prepareDownload({ ...workspace, kernels }, await frontendFor("cpp"));
    expect(strFromU8(unzipSync(file.zip)["kernels.cl"]).trim()).toBe(clean.trim());
  });
});
