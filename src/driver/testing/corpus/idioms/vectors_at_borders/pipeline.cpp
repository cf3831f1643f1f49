ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), c("c"), xi("xi"), yi("yi"), v("v");
using namespace Halide::BoundaryConditions;
using namespace Halide::ConciseCasts;

std::vector<Func> edges = {repeat_edge(input), repeat_image(input), mirror_image(input),
                           mirror_interior(input), constant_exterior(input, 42)};
Func out("out");
out(x, y, c) = u8(0);
for (int i = 0; i < (int)edges.size(); i++) {
    out(x, y, i) = edges[i](x - 7, 2 * y - 9);
    out.update(i).split(x, x, v, 2 << (i % 4), TailStrategy::GuardWithIf).vectorize(v)
        .gpu_tile(x, y, xi, yi, 2, 2, TailStrategy::GuardWithIf);
}

Func picked("picked");
Expr reversed = input(35 - x, y), strided = input(x / 2 * 2, y), gathered = input(reversed % 37, y);
picked(x, y) = select(reversed > strided && x % 3 != 0, i16(gathered) - absd(reversed, strided),
                      i16_sat(f32(lerp(reversed, strided, gathered)) * 200.5f) >> i16(x % 4)) / (i16(y) - 3);
picked.vectorize(x, 4).gpu_tile(x, y, xi, yi, 3, 4);

Pipeline({out, picked}).compile_jit();
