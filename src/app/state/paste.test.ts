import { beforeEach, expect, test, vi } from "vitest";
import { listDrafts } from "./drafts.ts";
import { editFile } from "./files.ts";
import { pasteSource } from "./paste.ts";
import { edit, open } from "./session.ts";
import { useStore } from "./store.ts";

vi.hoisted(() => vi.stubGlobal("location", { hash: "", search: "" }));

const SOURCE = "Param<int> gain;\nFunc out;\nout(x) = gain;\n";
const SETTINGS = { func: "out", params: { gain: 2 }, extents: { "out.0": [8] } };
const LESSON = { lesson: { name: "barriers" }, kernels: "// By hand" };

beforeEach(() => {
  const storage = () =>
    Object.create({
      getItem(key) {
        return this[key];
      },
      setItem(key, text) {
        this[key] = text;
      },
      removeItem(key) {
        delete this[key];
      },
    });
  vi.stubGlobal("localStorage", storage());
  vi.stubGlobal("sessionStorage", storage());
  useStore.setState({ draftKey: undefined });
});

function pasteOver(fields, text) {
  open({ workspace: { language: "cpp", source: SOURCE, ...SETTINGS, ...fields } });
  edit({});
  pasteSource(text);
  const drafts = listDrafts().map(({ workspace }) => workspace.source);
  return { workspace: useStore.getState().workspace, drafts: drafts.toSorted() };
}

test.for([SOURCE, ""])("a paste of the same program over %j is an edit", (source) => {
  const text = `${SOURCE}out.gpu_blocks(x);`;
  const { workspace, drafts } = pasteOver({ ...LESSON, source }, text);
  expect(workspace).toMatchObject({ ...SETTINGS, ...LESSON, source: text });
  expect(drafts).toEqual([text]);
});

test("another program has its own draft, and only the settings that it names", () => {
  const text = "import halide as hl\ngain = hl.Param(hl.Int(32))\noutput = hl.Func()";
  const { workspace, drafts } = pasteOver({ target: "cuda", kernels: "// By hand" }, text);
  const kept = { target: "cuda", params: { gain: 2 }, extents: {} };
  expect(workspace).toEqual({ language: "python", source: text, ...kept });
  expect(drafts).toEqual([SOURCE, text]);
});

test("another program leaves the lesson, whose attempt is kept", () => {
  const { workspace, drafts } = pasteOver(LESSON, "Var v; Func out;");
  expect(workspace).toEqual({ language: "cpp", source: "Var v; Func out;" });
  expect(drafts).toEqual([SOURCE, "Var v; Func out;"]);
});

test("a text that undo brings back stays in its lesson and its draft", () => {
  open({ workspace: { language: "python", source: "x", ...SETTINGS, ...LESSON } });
  editFile("pipeline.py", SOURCE, "restored");
  const drafts = listDrafts().map(({ workspace }) => workspace);
  expect(drafts).toEqual([{ language: "cpp", source: SOURCE, ...SETTINGS, ...LESSON }]);
});
