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
    run(data, 10, out)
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

test("a C++ program makes a Callable of a Generator by its name", async () => {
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
      std::map<std::string, std::string> steep{{"slope", "5"}};
      create_callable_from_generator(GeneratorContext(get_host_target()), "ramp", steep)(10, out);
      printf("%d ", out(3));
      create_callable_from_generator(get_host_target(), "ramp", {{"slope", "2"}})(10, out);
      printf("%d", out(3));
    }`;
  expect(await exec("a.cpp", program)).toEqual({ status: 0, stdout: "13 25 16", stderr: "" });
});

test("a Callable's Generator is captured once, and the user's settings win", async () => {
  const script = `${PYTHON}Scale(generator_params=settings).compile_to_callable()`;
  const { pipelines } = await evaluateSource(script, { generatorParams: { offset: "7" } });
  expect(pipelines).toMatchObject([{ generatorParams: [{ name: "offset", value: "7" }] }]);
});

test.each([
  ["Scale.call(data)", "takes 2 inputs, each once: input, gain"],
  ["Scale.call(data, input=data)", "takes 2 inputs"],
  ['Scale.call(data, 1, generator_params={"ofset": 1})', "Did you mean offset?"],
  ['hl.create_callable_from_generator(host, "blur")', "registered as blur"],
])("%s is refused", async (line, message) => {
  expect((await evaluateSource(PYTHON + line)).errors).toContain(message);
});
