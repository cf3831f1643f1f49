import { expect, test } from "vitest";
import { offload } from "../driver/testing/commands.ts";
import { evaluateSource } from "../frontend/testing/capture.ts";
import { folderWith } from "./testing/folder.ts";

const exec = (name, text) => offload(folderWith({ [name]: text }), "exec", name);

const PYTHON = `import halide as hl
import numpy as np
x = hl.Var("x")

@hl.generator(name="scale")
class Scale:
    offset = hl.GeneratorParam(1)
    input = hl.InputBuffer(None, 1)
    gain = hl.InputScalar(hl.Int(32))
    output = hl.OutputBuffer(hl.Int(32), 1)
    def generate(self):
        on_gpu = 100 if self.target().has_gpu_feature() else 0
        self.output[x] = self.input[x] * self.gain + self.offset + on_gpu

data, out = hl.Buffer(np.arange(4, dtype=np.int32)), hl.Buffer(hl.Int(32), [4])
host = hl.get_host_target()
settings = {"offset": 2, "input.type": hl.Int(32)}
`;

test("a script makes Callables of a Generator, for the target of each context", async () => {
  const script = `${PYTHON}
with hl.GeneratorContext(host):
    first = Scale(generator_params=settings).compile_to_callable()
gpu = host.with_feature(hl.TargetFeature.OpenCL)
for run in [first, hl.create_callable_from_generator(gpu, "scale", settings)]:
    run(data, output=out, gain=10)
    print(out[3])`;
  expect(await exec("a.py", script)).toEqual({ status: 0, stdout: "32\n132\n", stderr: "" });
});

test("one Generator calls another, which takes its target and may be derived from", async () => {
  const script = `${PYTHON}
@hl.generator()
class Twice(Scale):
    def generate(self):
        once = Scale.call(self.input, self.gain)
        self.output[x] = Scale.call(gain=2, input=once, generator_params={"offset": 5})[x]
hl.create_callable_from_generator(host, "Twice", settings)(data, 10, out)
print(out[3])`;
  expect(await exec("a.py", script)).toEqual({ status: 0, stdout: "67\n", stderr: "" });
});

test("a C++ program makes Callables and parts of a Generator", async () => {
  const program = `class Ramp : public Generator<Ramp> {
    public:
      GeneratorParam<int> slope{"slope", 1};
      Input<int> base{"base"};
      Output<Buffer<int, 1>> ramp{"ramp"};
      void generate() { Var x; ramp(x) = base + x * slope; }
    };
    HALIDE_REGISTER_GENERATOR(Ramp, ramp)
    int main() {
      Buffer<int> out(4);
      create_callable_from_generator(get_host_target(), "ramp")(10, out);
      printf("%d ", out(3));
      GeneratorContext context(get_host_target());
      Ramp::create(context)->compile_to_callable()(20, out);
      printf("%d ", out(3));
      Buffer<int> part = context.apply<Ramp>(30)->realize({4});
      printf("%d ", part(3));
      GeneratorParamsMap steep{{"slope", "5"}};
      create_callable_from_generator(context, "ramp", steep)(10, out);
      printf("%d ", out(3));
      create_callable_from_generator(get_host_target(), "ramp", {{"slope", "2"}})(10, out);
      printf("%d", out(3));
    }`;
  expect(await exec("a.cpp", program)).toEqual({ status: 0, stdout: "13 23 33 25 16", stderr: "" });
});

test("a Callable's Generator is captured once, and the user's settings win", async () => {
  const script = `${PYTHON}Scale(generator_params=settings).compile_to_callable()`;
  const { pipelines } = await evaluateSource(script, { generatorParams: { offset: "7" } });
  expect(pipelines).toMatchObject([{ generatorParams: [{ name: "offset", value: "7" }] }]);
});

test("a setting that is not for a Callable's Generator gets a warning", async () => {
  const script = `${PYTHON}Scale(generator_params=settings).compile_to_callable()`;
  const { diagnostics } = await evaluateSource(script, { generatorParams: { tile: "7" } });
  expect(diagnostics).toMatchObject([{ severity: "warning", code: "unknown-generator-param" }]);
});

const HELPER_AND_CALLER = `x = hl.Var()
@hl.generator()
class Shift:
    amount = hl.GeneratorParam(1)
    input = hl.InputBuffer(hl.Int(32), RANK)
    output = hl.OutputBuffer(hl.Int(32), 1)
    def generate(self):
        self.output[x] = self.input[x + self.amount]
@hl.generator()
class Edges:
    gain = hl.GeneratorParam(2)
    input = hl.InputBuffer(hl.Int(32), 1)
    output = hl.OutputBuffer(hl.Int(32), 1)
    def generate(self):
        self.output[x] = Shift.call(self.input)[x] * self.gain`;

test("a setting goes to the Generator that has it, and one that none has is refused", async () => {
  const source = HELPER_AND_CALLER.replace("RANK", "1");
  const run = (generatorParams) => evaluateSource(source, { generatorParams });
  expect((await run({ amount: "4", gain: "5" })).pipelines).toMatchObject([
    { generatorParams: [{ value: "4" }] },
    { generatorParams: [{ value: "5" }] },
  ]);
  expect((await run({ gian: "5" })).errors).toContain("no generator parameter named gian");
});

test("a helper that cannot stand alone does not stop its caller", async () => {
  const source = HELPER_AND_CALLER.replace("RANK", "None");
  expect(await evaluateSource(source)).toMatchObject({
    pipelines: [{ name: "Edges" }],
    diagnostics: [{ severity: "note", code: "open-input" }],
  });
  expect((await evaluateSource(source, { func: "Shift" })).errors).toContain("input.dim=2");
});

test.each([
  ["Scale.call(data)", "the Inputs of scale, which are: input, gain"],
  ["Scale.call(data, input=data)", "do not match the Inputs"],
  ["one = Scale(); one.compile_to_callable(); one.compile_to_callable()", "already run"],
  ["Scale.call(data, 2.5)", "gain is int32, but it is given float64"],
  ["Scale.call(data, 2**40)", "cannot hold"],
  ["Scale.call(data, hl.Param(hl.UInt(8)))", "gain is int32, but it is given uint8"],
  ['Scale.call(data, 1, generator_params={"input.type": "uint8"})', "given int32 in 1 dimension"],
  ["Scale.call(hl.Buffer(hl.Int(32), [2, 2]), 1)", "given int32 in 2 dimensions"],
  [
    `@hl.generator()
class Last(Scale):
    def generate(self):
        self.output[x] = self.input[self.input.width() - 1]
Last.call(hl.lambda_func(x, x), 1)`,
    "given a Func, which has no size",
  ],
  ['Scale.call(data, 1, generator_params={"ofset": 1})', "Did you mean offset?"],
  ['hl.create_callable_from_generator(host, "blur")', "registered as blur"],
])("%s is refused", async (line, message) => {
  expect((await evaluateSource(PYTHON + line)).errors).toContain(message);
});
