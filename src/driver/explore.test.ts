import { expect, test } from "vitest";
import { loadFrontend } from "../frontend/load.ts";
import { loadWasm } from "../frontend/testing/capture.ts";
import { explore } from "./explore.ts";

async function explored(source, preview = () => {}) {
  return explore({ language: "cpp", source }, await loadFrontend("cpp", loadWasm), preview);
}

test.each([
  ['Buffer<uint8_t> in = Tools::load_image("images/rgb.png");', "uint8 3"],
  ['Buffer<uint8_t> in = Tools::load_image("images/gray.png");', "uint8 1"],
  ['Buffer<uint16_t, 2> in = Tools::load_image("photo.png");', "uint16 1"],
  ['Buffer<float> in = Tools::load_and_convert_image("rgba.png");', "float32 4"],
  ['Buffer<> in = Tools::load_image("photo.jpg"); Var x, y; Expr e = in(x, y);', "uint8 1"],
])("a sample picture stands in for the file in %s", async (loading, printed) => {
  const report = await explored(`${loading}
    std::cout << in.type() << " " << in.channels();
    Func copy;
    copy(_) = in(_);`);
  expect(report.console).toEqual([{ stream: "stdout", text: printed }]);
  expect(report.diagnostics.map(({ code }) => code)).toEqual(["sample-picture"]);
});

test("a timing loop's pipeline is shown before the loop, and offered once", async () => {
  const previews = [];
  const report = await explored(
    `Buffer<uint8_t> in = Tools::load_image("gray.png");
    Var x, y, xi, yi;
    Func f;
    f(x, y) = in(x, y) / 2;
    f.gpu_tile(x, y, xi, yi, 8, 8);
    f.compile_jit(get_jit_target_from_environment());
    printf("timing");
    f.realize({8, 8});
    for (int i = 0; i < 100; i++) f.realize({8, 8});`,
    (preview) => previews.push(preview),
  );
  expect(previews.map((preview) => preview.console)).toEqual([[]]);
  expect(previews[0].diagnostics.map(({ code }) => code)).toEqual(["sample-picture"]);
  expect(previews[0].generated).toEqual(report.generated);
  expect(report.pipelines).toEqual(["f"]);
});

test("streams that take turns keep their text, in a bounded number of pieces", async () => {
  const { console } = await explored(
    'for (int i = 0; i < 600; i++) { printf("a"); fprintf(stderr, "b"); }',
  );
  expect(console).toHaveLength(1000);
  expect(console.map(({ text }) => text).join("")).toBe("ab".repeat(600));
});
