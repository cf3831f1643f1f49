import { expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";

const GENERATOR = `
enum class Mode { Add, Scale };
class Mix : public Generator<Mix> {
public:
  GeneratorParam<int> tile{"tile", 8, 1, 32};
  GeneratorParam<Mode> mode{"mode", Mode::Add, {{"add", Mode::Add}, {"scale", Mode::Scale}}};
  Input<Buffer<>[]> layers{"layers", 2};
  Input<float> gain{"gain", 1.5f, 0.0f, 4.0f};
  Output<Buffer<float, 2>> mixed{"mixed"};
  Output<Func> pair{"pair", {Int(32), Float(32)}, 1};
  void generate() {
    Var x, y, xi;
    mixed.dim(0).set_min(0);
    Func inner("inner");
    Expr top = layers[layers.size() - 1](x, y);
    inner(x, y) = mode == Mode::Add ? top + gain : top * gain;
    mixed = inner;
    mixed.split(x, x, xi, tile);
    pair(x) = {x, gain};
  }
};
HALIDE_REGISTER_GENERATOR(Mix, mix)`;

const SETTINGS = { "layers.type": "uint8", "layers.size": "2" };

test("a Generator's members become the pipeline's arguments", async () => {
  const generatorParams = { ...SETTINGS, tile: "4", mode: "scale" };
  const pipeline = await capturePipeline(GENERATOR, { generatorParams });
  expect(pipeline.inputs).toMatchObject([
    { buffer: { name: "layers_0", type: "u8" } },
    { buffer: { name: "layers_1", type: "u8" } },
    { variable: { name: "gain" }, value: 1.5, max: { value: 4 } },
  ]);
  const buffers = pipeline.outputs.flatMap((output) => output.buffers);
  expect(buffers.map(({ buffer }) => buffer.name)).toEqual(["mixed", "pair.0", "pair.1"]);
  expect(buffers[0].constraints[0]).toMatchObject({ min: { value: 0 }, stride: { value: 1 } });
  expect(pipeline.funcs.get(pipeline.outputs[0].func).stages).toMatchObject([
    { definition: { values: [{ op: "mul" }] }, schedule: { splits: [{ factor: { value: 4 } }] } },
  ]);
});

test.each([
  [{ tile: "64" }, "tile must be between 1 and 32"],
  [{ tile: "2.5" }, "tile must be a whole number"],
  [{ mode: "mul" }, "mode must be one of add, scale"],
  [{ tiles: "4" }, "Did you mean tile?"],
  [{ "layers.type": "byte" }, "layers.type must be one of bool, int8"],
])("the setting %o is refused", async (setting, message) => {
  const generatorParams = { ...SETTINGS, ...setting };
  await expect(capturePipeline(GENERATOR, { generatorParams })).rejects.toThrow(message);
});

test("arrays of Inputs and Outputs take estimates", async () => {
  const { inputs, outputs } = await capturePipeline(`struct G : Generator<G> {
    Input<Buffer<int, 1>[2]> in{"in"}; Input<int[2]> k{"k"}; Output<Func[1]> out{"out", Int(32), 1};
    void generate() {
      Var x; out[0](x) = in[0](x) + in[1](x) + k[0] + k[1];
      in.set_estimates({{0, 5}}); k.set_estimate(1, 6); out.set_estimate(x, 0, 7);
    }
  };`);
  const estimates = [...inputs, ...outputs[0].buffers].map((one) =>
    one.kind === "scalar" ? one.estimate : one.constraints[0].estimate.extent,
  );
  expect(estimates).toEqual([5, 5, undefined, 6, 7]);
});

test("a Python class is a Generator too", async () => {
  const source = `
import halide as hl

@hl.generator(name="scaled")
class Scaled:
    shift = hl.GeneratorParam(1)
    image = hl.InputBuffer(hl.UInt(8), 2)
    output = hl.OutputBuffer(hl.UInt(8), 2)

    def configure(self):
        self.add_input("offset", hl.InputScalar(hl.UInt(8)))

    def generate(g):
        x, y, xi, yi = hl.vars("x y xi yi")
        g.output[x, y] = (g.image[x, y] >> g.shift) + g.offset
        if g.target().has_gpu_feature() and not g.using_autoscheduler():
            g.output.gpu_tile(x, y, xi, yi, 8, 8, tail=hl.TailStrategy.GuardWithIf)

if __name__ == "__main__":
    hl.main()`;
  const pipeline = await capturePipeline(source, { generatorParams: { shift: "3" } });
  expect(pipeline).toMatchObject({
    name: "scaled",
    inputs: [{ buffer: { name: "image" } }, { variable: { name: "offset" } }],
  });
  expect([...pipeline.funcs.values()][0].stages).toMatchObject([
    {
      definition: { values: [{ a: { op: "shr", b: { value: 3 } } }] },
      schedule: { splits: [{ tail: "GuardWithIf" }, { tail: "GuardWithIf" }] },
    },
  ]);
});
