// The pipelines that the C tests call.

const PLACEMENTS = {
  slope: "",
  mixed: "scaled.compute_root().parallel(y);",
  textured: `
    scaled.compute_root().gpu_tile(x, y, xi, yi, 4, 4, TailStrategy::GuardWithIf);
    scaled.store_in(MemoryType::GPUTexture);
    input.store_in(MemoryType::GPUTexture);
    result.output_buffer().store_in(MemoryType::GPUTexture);`,
};

/** Takes any strides. `mixed` computes its first pass on the host, and `textured` uses images. */
export function slope(name: keyof typeof PLACEMENTS) {
  return `
    ImageParam input(Int(32), 2, "input");
    Param<int> gain("gain", 2, 0, 9);
    Var x("x"), y("y"), xi("xi"), yi("yi");
    Func scaled("scaled"), result("result");
    scaled(x, y) = input(x, y) * gain;
    result(x, y) = scaled(x + 1, y) - scaled(x, y) + x * 100 + y;
    result.gpu_tile(x, y, xi, yi, 4, 4, TailStrategy::GuardWithIf);
    ${PLACEMENTS[name]}
    input.dim(0).set_stride(Expr());
    result.output_buffer().dim(0).set_stride(Expr());
    result.compile_to_file("${name}", {input, gain}, "${name}");
  `;
}
