import { expect, test } from "vitest";
import { apiNames } from "../../halide/names.ts";
import { FUNC_DIRECTIVES } from "../../halide/schedule/func-directives.ts";
import { LOOP_DIRECTIVES } from "../../halide/schedule/loop-directives.ts";
import { complete } from "./completion.ts";
import { DIRECTIVES } from "./directives.ts";
import { explain } from "./explain.ts";

const api = apiNames();

test("every directive has a sentence, and every sentence a directive", () => {
  const directives = Object.keys({ ...FUNC_DIRECTIVES, ...LOOP_DIRECTIVES });
  expect(directives.filter((name) => !explain("cpp", "f.", name))).toEqual([]);
  expect(
    [...DIRECTIVES.keys()].filter((name) => !api.some((path) => path.endsWith(`::${name}`))),
  ).toEqual([]);
});

test.each([
  ["python", "f.", "in_", "copying Func"],
  ["cpp", "  TRY_CL(", "clSetKernelArg", "parameters"],
  ["opencl", "", "atomic_add", "indivisible"],
  ["opencl", "", "convert_uchar4_sat", "range"],
  ["loop-nest", "    ", "gpu_block", "work-group"],
])("%s: after '%s', %s is explained", (language, before, word, phrase) => {
  expect(explain(language, before, word)).toContain(phrase);
});

test.each([
  ["cpp", "Var ", "tile"],
  ["cpp", "f.", "constructor"],
  ["loop-nest", "produce ", "store"],
])("%s: after '%s', %s is the user's own name", (language, before, word) => {
  expect(explain(language, before, word)).toBeUndefined();
});

const DECLARATIONS = {
  cpp: `Func größe("named"), blur{"b"}; RDom r(0, 3); // a remark
    Input<Buffer<uint8_t, 2>> photo{"photo"};\n`,
  python: `import halide as h\nblur, größe = h.Func("named"), h.Func("b")  # a remark
r = h.RDom([(0, 3)])\n`,
};

function offered(language, typed) {
  const before = DECLARATIONS[language] + typed;
  return complete({ language, api, before, after: "\nlater = 1" }).map(({ name }) => name);
}

test.each([
  ["cpp", "", ["größe", "photo", "later", "select", "Func"], ["named", "remark", "gpu_tile"]],
  ["cpp", "blur.", ["gpu_tile", "in"], ["select", "in_", "where", "blur"]],
  ["cpp", "r.", ["where", "x"], ["gpu_tile"]],
  ["cpp", "photo.", ["width", "dim"], ["where"]],
  ["cpp", "blur.update()\n    .", ["atomic", "rfactor"], ["select"]],
  ["cpp", "TailStrategy::", ["GuardWithIf"], ["gpu_tile"]],
  ["cpp", "BoundaryConditions::", ["repeat_edge"], ["select"]],
  ["python", "", ["größe", "later"], ["named", "remark", "select"]],
  ["python", "h.", ["select", "Func"], ["gpu_tile"]],
  ["python", "größe.", ["gpu_tile", "in_"], ["in", "where"]],
  ["python", "r.", ["where"], ["gpu_tile"]],
  ["python", "h.TailStrategy.", ["GuardWithIf"], ["gpu_tile"]],
])("%s: '%s' offers %j and not %j", (language, typed, wanted, unwanted) => {
  const names = offered(language, typed);
  expect(names).toEqual(expect.arrayContaining(wanted));
  expect(names.filter((name) => unwanted.includes(name))).toEqual([]);
});

test.each([
  ["cpp", "// blur."],
  ["cpp", 'printf("blur.'],
  ["cpp", "blur(x) = 1."],
  ["cpp", "std::"],
  ["python", '"""blur.'],
])("%s: nothing is offered after %s", (language, typed) => {
  expect(offered(language, typed)).toEqual([]);
});
