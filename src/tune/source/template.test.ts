import { expect, test } from "vitest";
import { positionAt } from "../../ir/source.ts";
import { choosePlan } from "../plan/planner.ts";
import { scheduled, selected } from "../testing/scheduled.ts";

const INPUT = 'ImageParam in(Int(16), 2, "in");\nVar x("x"), y("y"), xi("xi"), yi("yi");\n';
const PYTHON =
  'import halide as hl\nimg = hl.ImageParam(hl.Int(16), 2, "img")\nx, y, xi, yi = [hl.Var(n) for n in ("x", "y", "xi", "yi")]\n';

/** Every Func that the source can name gets a kernel, so the schedule must reach them all. */
const allAtRoot = { choose: (graph) => choosePlan(graph, { root: 1e-9 }) };

/** The text with the new schedule cut down to a word. */
function around(text) {
  return text.replace(/(\/\/|#) Automatic schedule[\s\S]*End of the automatic schedule\./, "NEW");
}

test("the new schedule takes the old one's place, and the rest of the text stays", async () => {
  const { text } = await scheduled(`${INPUT}Func f("f"), out("out");
f(x, y) = in(x, y) * 2;  // Doubles.
out(x, y) = f(x, y) + 1;
out.bound(y, 0, 8).parallel(y).set_estimate(x, 0, 99);
if (get_jit_target_from_environment().has_gpu_feature()) {
    // Stage it.
    Func staged = f.in(out);
    for (Func each : {f, staged}) each.compute_at(out, x).gpu_threads(x, y);
    out.gpu_tile(x, y, xi, yi, 8, 8);  // Small tiles.
} else {
    out.vectorize(x, 8);
}
`);
  expect(around(text)).toBe(`${INPUT}Func f("f"), out("out");
f(x, y) = in(x, y) * 2;  // Doubles.
out(x, y) = f(x, y) + 1;
out.bound(y, 0, 8).set_estimate(x, 0, 99);
if (get_jit_target_from_environment().has_gpu_feature()) {
    NEW
} else {
    out.vectorize(x, 8);
}
`);
  expect(text).toMatch(/out\.(gpu_)?tile\(x, y, xi, yi, /);
});

test("Python keeps its blocks legal, and its line endings", async () => {
  const source = `${PYTHON}def tiled(f):
    f.compute_root().gpu_tile(x, y, xi, yi, 8, 8)
f, out = hl.Func("f"), hl.Func("out")
f[x, y] = img[x, y] * 2; f.vectorize(x, 2)
out[x, y] = f[x, y] + 1
tiled(f)
tiled(out)
out.compile_jit()
`;
  const { text } = await scheduled(source.replaceAll("\n", "\r\n"));
  expect(text).not.toMatch(/[^\r]\n/);
  expect(around(text.replaceAll("\r", ""))).toBe(
    source
      .replace(/f\.compute_root.*/, "pass")
      .replace("f.vectorize(x, 2)", "pass")
      .replace("tiled(out)\n", "tiled(out)\n\nNEW\n\n"),
  );
});

const HIDDEN = {
  "a loop without braces": `${INPUT}Func out;
{
  std::vector<Func> steps(3);
  steps[0](x, y) = in(x, y);
  for (int i = 1; i < 3; i++) steps[i](x, y) = steps[i - 1](x + 1, y) * 3;
  out(x, y) = steps[2](x, y);
}
out.compute_root().gpu_tile(x, y, xi, yi, 4, 4);`,
  "a helper with Vars of its own, and a Generator with schedule()": `#include "Halide.h"
Halide::Func shift(Halide::Func f) { Halide::Var a, b; Halide::Func g; g(a, b) = f(a + 1, b) * 3; return g; }
class G : public Halide::Generator<G> {
  Input<Buffer<int16_t>> in{"in", 2};
  Output<Buffer<int16_t>> out{"out", 2};
  Var x, y, xi, yi;
public:
  void generate() { const Func first = shift(in); out(x, y) = shift(shift(first))(x, y); }
  void schedule() { out.gpu_tile(x, y, xi, yi, 4, 4); }
};`,
  "a Python helper, with names that are no identifiers": `${PYTHON}def shift(f, name):
    g = hl.Func(name)
    g[x, y] = f[x + 1, y] * 3
    return g
out = hl.Func("out")
out[x, y] = shift(shift(shift(img, "a*/\\n"), "lambda"), "größe")[x, y]`,
  "a class derived from Func": `${INPUT}struct Plane : public Func { Plane() {} };
Plane a, b, c, out;
a(x, y) = in(x, y); b(x, y) = a(x + 1, y); c(x, y) = b(x, y + 1); out(x, y) = c(x, y) * 3;`,
  "inline reductions": `${INPUT}RDom r(0, 3);
Func out;
out(x, y) = sum(in(x + r, y)) + maximum(r, in(x, y + r), "peak") + argmin(in(x + r, y))[1];`,
  "Python's inline reductions, in a pipeline that is built twice": `${PYTHON}r = hl.RDom([(0, 3)])
def build():
    def total(step):
        return hl.sum(
            img[x + step * r, y],  # A row.
        )
    out = hl.Func("out")
    out[x, y] = total(1) - total(2) + hl.maximum(img[x, y + r], "peak")
    return out
build()
out = build()`,
  "a Python class": `${PYTHON}class Chain:
    def __init__(self):
        self.steps = {0: img}
        for i in (1, 2, 3, 4):
            self.steps[i] = hl.Func()
            self.steps[i][x, y] = self.steps[i - 1][x + 1, y] * 3
        self.out = self.steps[4]
        self.out.gpu_tile(x, y, xi, yi, 4, 4)
Chain().out.compile_jit()`,
};

test.each(Object.entries(HIDDEN))(
  "it reaches the Funcs of %s, and can be done again",
  async (_, source) => {
    const { text, placements, faults } = await scheduled(source, allAtRoot);
    expect(Object.values(placements).filter((placement) => placement === "root")).toHaveLength(4);
    expect(await faults([5, 3])).toEqual([]);
    expect((await scheduled(text, allAtRoot)).text).toBe(text);
  },
);

test.each([
  ["if (gpu)\n    GPU\nelse\n    CPU\n", "if (gpu) {\n    NEW\n}\nelse\n    CPU\n"],
  ["if (!gpu) CPU\nelse GPU\n", "if (!gpu) CPU\nelse {\n    NEW\n}\n"],
  ["#ifdef HOST\nCPU\n#else\nGPU\n#endif\n", "#ifdef HOST\nCPU\n#else\n\nNEW\n\n#endif\n"],
  [
    "out.reorder(y, x);  // Down.\nif (gpu) {\n    GPU\n} else {\n    CPU\n}\nout.compute_root();\n",
    "if (gpu) {\n    NEW\n} else {\n    out.reorder(y, x);  // Down.\n    CPU\n    out.compute_root();\n}\n",
  ],
  [
    "out.reorder(y, x);\nif (!gpu)\n    CPU\nelse if (!gpu) {\n    abort();\n} else {\n    GPU\n}\n",
    "if (!gpu) {\n    out.reorder(y, x);\n    CPU\n}\nelse if (!gpu) {\n    abort();\n} else {\n    NEW\n}\n",
  ],
  [
    "out.reorder(y, x);\nif (gpu) GPU\nelse CPU\n",
    "if (gpu) {\n    NEW\n}\nelse { \n    out.reorder(y, x);\n    CPU\n}\n",
  ],
  ["GPU out.unroll(yi);\n", "\nNEW\n"],
])("the new schedule runs only where the old one did: %j", async (before, after) => {
  const spelled = (lines) =>
    `${INPUT}Func out;\nbool gpu = true;\nout(x, y) = in(x, y);\n${lines}`
      .replace("GPU", "out.gpu_tile(x, y, xi, yi, 8, 8);")
      .replace("CPU", "out.parallel(y);");
  const { text, notes } = await scheduled(spelled(before));
  expect(around(text)).toBe(spelled(after));
  expect(notes).toEqual([]);
  expect((await scheduled(text)).text).toBe(text);
});

test.each([
  [
    "in a statement that stays",
    `${INPUT}Func out("out"), total("total");
RDom r(0, 8, 0, 8);
total(x) += in(x + r.x, r.y);
out(x) = total(x);
Func rows = total.update().rfactor(r.y, y);
bool gpu = true;
if (gpu) {
    out.gpu_tile(x, xi, 8);
} else {
    rows.compute_root().update().parallel(y);
}`,
    "rfactor(r.y, y)",
  ],
  [
    "in another function",
    `${INPUT}void schedule(Func out, bool gpu) {
    if (gpu) {
        out.gpu_tile(x, y, xi, yi, 8, 8);
    } else {
        out.parallel(y);
    }
}
int main() {
    Func out("out");
    out(x, y) = in(x, y);
    out.reorder(y, x);
    schedule(out, true);
    out.compile_jit();
}`,
    "reorder(y, x)",
  ],
  [
    "by a branch on the line of its else",
    `${PYTHON}out = hl.Func("out")
out[x, y] = img[x, y]
out.reorder(y, x)
if True:
    out.gpu_tile(x, y, xi, yi, 8, 8)
else: out.parallel(y)
`,
    "reorder(y, x)",
  ],
])("a directive that is shared %s gets a warning", async (_where, source, call) => {
  const { notes } = await scheduled(source);
  expect(notes).toEqual([
    `${call} is taken out, so a branch that did not run loses it too. If that branch needs it, write it there.`,
  ]);
});

test.each([
  "if not gpu:\n    out.parallel(y)",
  "out.gpu_tile(x, y, xi, yi, 8, 8) if gpu else out.parallel(y)",
])("a CPU schedule that the new one would override gets a warning: %j", async (schedule) => {
  const { notes } = await scheduled(
    `${PYTHON}gpu, out = True, hl.Func("out")\nout[x, y] = img[x, y]\n${schedule}\n`,
  );
  expect(notes).toEqual([expect.stringContaining("This CPU schedule did not run")]);
});

test("a Python branch that did not run keeps the directives that it shared", async () => {
  const algorithm = `${PYTHON}out = hl.Func("out")\nout[x, y] = img[x, y]\n`;
  const { text } = await scheduled(`${algorithm}(out.fuse(x, y, y)
    .unroll(y, 2))
if hl.get_jit_target_from_environment().has_gpu_feature():
    out.gpu_tile(y, yi, 8)
else:
    out.parallel(y)
`);
  expect(around(text)).toBe(`${algorithm}if hl.get_jit_target_from_environment().has_gpu_feature():
    NEW
else:
    (out.fuse(x, y, y)
        .unroll(y, 2))
    out.parallel(y)
`);
});

test("sizes and loops that only the old schedule used go with it", async () => {
  const algorithm = `${INPUT}Func f("f"), out("out");
int gain = 2;
f(x, y) = in(x, y) * gain;
out(x, y) = f(x, y);
`;
  const counting =
    'int count = 0;\nfor (Func each : {f, out}) {\n  count++;\n}\nprintf("%d", count);\n';
  const { text } =
    await scheduled(`${algorithm}const int lanes = get_host_target().natural_vector_size<int16_t>();
for (int i = 0; i < 2; i++) {
  int rows = gain;
  if (i > 0) rows = 4;
  (i ? f : out).split(y, y, yi, rows).vectorize(x, lanes);
}
f.compute_root(); out.parallel(y);
${counting.replace("count++;", "count++; each.compute_root();")}`);
  expect(around(text)).toBe(`${algorithm}\nNEW\n\n${counting}`);
});

test("a Func in a Python dict is named by its key", async () => {
  const source = `${PYTHON}funcs = {"out": hl.Func("out")}\nfuncs["out"][x, y] = img[x, y]\n`;
  const { text } = await scheduled(`${source}funcs["out"].compile_jit()`);
  expect(around(text)).toBe(`${source}\nNEW\n\nfuncs["out"].compile_jit()`);
});

test("a Python chain in parentheses goes whole", async () => {
  const algorithm = `${PYTHON}out = hl.Func("out")\nout[x, y] = img[x, y]\n`;
  const { text } = await scheduled(`${algorithm}(out\n    .parallel(y)\n    .vectorize(x, 4))\n`);
  expect(around(text)).toBe(`${algorithm}\nNEW\n`);
});

test("implicit Vars are taken from the module, since `import *` leaves them out", async () => {
  const { text } = await scheduled(
    `from halide import *
edge = BoundaryConditions.repeat_edge(ImageParam(Int(16), 2, "img"))
x, y, out = Var("x"), Var("y"), Func("out")
out[x, y] = edge[x - 1, y]
`,
    allAtRoot,
  );
  expect(text).toContain("halide._0, halide._1");
  expect(text).not.toMatch(/[( ]_\d/);
});

test("get_func serves a search by name, but no index of Halide's", async () => {
  const source = `${INPUT}Func f, out;\nf(x) = x;\nout(x) = f(x);\nPipeline(out).get_func(1);`;
  await expect(selected(source)).rejects.toThrow(/another order than Halide's/);
});

test("a schedule in a header or a macro is replaced there", async () => {
  const header =
    "#define TILE(f) f.gpu_tile(x, y, xi, yi, 3, 3)\nvoid place(Func f, Var x, Var y, Var xi, Var yi) {\n  TILE(f);\n}\n";
  const source = `#include "place.h"\n${INPUT}Func out;\nout(x, y) = in(x, y);\nplace(out, x, y, xi, yi);\n`;
  const { files } = await scheduled(source, { headers: [{ name: "place.h", text: header }] });
  expect(files.map(({ text }) => around(text))).toEqual([
    source,
    header.replace("TILE(f);", "NEW"),
  ]);
});

test("of several pipelines, only the one that is meant changes", async () => {
  const make = (name, directive) =>
    `Func ${name};\n${name}(x, y) = in(x, y);\n${name}.${directive};\n${name}.compile_jit();\n`;
  const [first, second] = [make("a", "parallel(y)"), make("b", "gpu_tile(x, y, xi, yi, 3, 3)")];
  const { text } = await scheduled(INPUT + first + second);
  expect(around(text)).toBe(INPUT + first + second.replace(/b\.gpu_tile.*/, "\nNEW\n"));
  expect((await selected(text)).pipeline.name).toBe("b");
});

test("a Param that only the old schedule used stays an argument", async () => {
  const { pipeline } = await scheduled(
    `${INPUT}Param<int> tile("tile");\nFunc out;\nout(x, y) = in(x, y);\nout.gpu_tile(x, xi, tile);`,
  );
  expect(pipeline.inputs.map((input) => (input.variable ?? input.buffer).name)).toEqual([
    "in",
    "tile",
  ]);
});

test("a pipeline with no place for a schedule is refused at its line", async () => {
  const source = `${INPUT}lambda(x, y, in(x, y)).compile_jit();`;
  const { diagnostic } = await scheduled(source).catch((error) => error);
  expect([diagnostic.code, positionAt(source, diagnostic.span.start).line]).toEqual([
    "cannot-reschedule",
    3,
  ]);
});
