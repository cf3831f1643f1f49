import { expect, test } from "vitest";
import { printedBy, runProgram } from "../testing/run.ts";

function namesIn({ inputs, outputs, funcs }) {
  return {
    inputs: inputs.map((input) => (input.buffer ?? input.variable).name),
    outputs: outputs.flatMap(({ buffers }) => buffers.map(({ buffer }) => buffer.name)),
    funcs: [...funcs.keys()].map(({ name }) => name),
  };
}

test("a name that an earlier pipeline used is free again", async () => {
  const { pipelines, stdout } = await runProgram(`
    for (int i = 0; i < 2; i++) {
      Var x, xi;
      Func planes("planes"), out("out");
      ImageParam in(Int(32), 1);
      Param<int> gain;
      planes(x) = in(x) * gain + in.width();
      out(x) = planes(x);
      out.split(x, x, xi, 2, TailStrategy::GuardWithIf);
      planes.compute_at(out, xi);
      in.set(Buffer<int>(3).fill(2));
      gain.set(10 + i);
      Buffer<int> result = out.realize({3});
      printf("%d ", result(1));
    }`);
  const names = { inputs: ["in", "gain"], outputs: ["out"], funcs: ["planes", "out"] };
  expect(pipelines.map(namesIn)).toEqual([names, names]);
  expect(pipelines[1].inputs[0].buffer.dims[0].extent.name).toBe("in_width");
  const [planes, out] = pipelines[1].funcs.values();
  expect(out.stages[0].schedule.loops.map(({ variable }) => variable.name)).toEqual([
    "xi",
    "x",
    "__outermost",
  ]);
  expect(planes.schedule.computeAt).toMatchObject({ name: "xi", func: out.id });
  expect(stdout).toBe("23 25 ");
});

test("a later capture renames nothing in an earlier one", async () => {
  const { pipelines } = await runProgram(`
    Var x;
    Func a("f"), b("f"), out("out");
    a(x) = x;
    b(x) = 2 * x;
    out(x) = a(x) + b(x);
    out.compile_jit();
    b.compile_jit();`);
  expect(pipelines.map((one) => namesIn(one).funcs)).toEqual([["f", "f_2", "out"], ["f"]]);
});

test("infer_input_bounds allocates what is read of the inputs that have no data", async () => {
  const printed = await printedBy(`
    ImageParam in(Int(32), 2), given(Int(32), 1);
    Param<int> shift;
    Var x, y;
    Func f;
    f(x, y) = in(x - 1, 2 * y + shift) + in(x + 2, 2 * y + shift) + given(x);
    shift.set(5);
    given.set(Buffer<int>(50));
    f.infer_input_bounds({10, 4});
    Buffer<int> made = in.get();
    made.fill(3);
    Buffer<int> result = f.realize({10, 4});
    printf("%d %d %d %d, %d, %d", made.min(0), made.width(), made.min(1), made.height(),
           given.get().width(), result(9, 3));`);
  expect(printed).toBe("-1 13 5 7, 50, 6");
});

test("a Buffer's flags follow its trips to the device", async () => {
  const printed = await printedBy(`
    Buffer<int> in(8), out(8);
    auto show = [](Buffer<int> b) {
      printf("%d%d%d ", b.has_device_allocation(), b.host_dirty(), b.device_dirty());
    };
    Var x, xi;
    Func f;
    f(x) = in(x);
    f.gpu_tile(x, xi, 4);
    in.set_host_dirty();
    show(in);
    f.realize(out);
    show(in);
    show(out);
    out.copy_to_host();
    show(out);
    out.device_free();
    show(out);`);
  expect(printed).toBe("010 100 101 100 000");
});

test("an Input<Func> of Tuples takes one buffer for each element", async () => {
  const { pipelines, errors } = await runProgram(`
    struct Join : Generator<Join> {
      Input<Func> pairs{"pairs", {Int(32), Float(32)}, 1};
      Output<Func> out{"out"};
      Var x;
      void generate() { out(x) = pairs(x)[0] * pairs(x)[1]; }
    };`);
  expect(errors).toBe("");
  expect(pipelines[0].inputs.map(({ buffer }) => `${buffer.name} ${buffer.type}`)).toEqual([
    "pairs_0 i32",
    "pairs_1 f32",
  ]);
});

test("a Generator's open types are uint8, with a warning, unless they are set", async () => {
  const source = `
    struct Copy : Generator<Copy> {
      Input<Buffer<void, 1>> in{"in"};
      Output<Buffer<void, 1>> out{"out"};
      Var x;
      void generate() { out(x) = cast(out.type(), in(x)); }
    };`;
  const summary = async (generatorParams) => {
    const { pipelines, diagnostics } = await runProgram(source, { generatorParams });
    const [{ inputs, outputs }] = pipelines;
    return [
      inputs[0].buffer.type,
      outputs[0].func.types[0],
      ...diagnostics.map(({ code }) => code),
    ];
  };
  expect(await summary({})).toEqual(["u8", "u8", "assumed-type", "assumed-type"]);
  expect(await summary({ "in.type": "int16", "out.type": "float32" })).toEqual(["i16", "f32"]);
});

test.each([
  ["Internal::anything(1);", "Halide::Internal::anything is not supported"],
  [
    '#include "gpu_object_lifetime_tracker.h"\nInternal::GpuObjectLifetimeTracker tracker;',
    "GpuObjectLifetimeTracker is not supported",
  ],
  [
    "Var x; Expr e = x; for (int i = 0; i < 5000; i++) e = e * x; Func f; f(x) = e;",
    "An Expr is nested too deeply",
  ],
])("%s is refused for what it is", async (source, message) => {
  expect((await runProgram(source)).errors).toContain(message);
});

test("a Python Generator may have aliases, and a script may time itself", async () => {
  const source = `
from datetime import datetime
import timeit
@hl.alias(ramp_auto={"autoscheduler": "Adams2019"})
@hl.generator()
class ramp:
    out = hl.OutputBuffer(hl.Int(32), 1)
    def generate(self):
        x = hl.Var("x")
        self.out[x] = x
        print(self.context().target().has_gpu_feature())
start = datetime.now()
timeit.Timer(lambda: print("run")).timeit(number=2)
print(type((datetime.now() - start).total_seconds()).__name__)
`;
  expect(await printedBy(source, { language: "python" })).toBe("run\nrun\nfloat\nTrue");
});

test("an array in Fortran's order gets a note on the order of the axes", async () => {
  const codesFor = async (buffer) => {
    const source = `import numpy as np\nb = hl.Buffer(${buffer})`;
    return (await runProgram(source, { language: "python" })).diagnostics.map(({ code }) => code);
  };
  expect(await codesFor('np.zeros((4, 3), order="F")')).toEqual(["reversed-axes"]);
  expect(await codesFor('np.zeros((4, 3), order="F"), reverse_axes=False')).toEqual([]);
  expect(await codesFor("np.zeros((4, 3))")).toEqual([]);
});
