// A 3x3 blur in two passes. Change it, or paste your own.
#include "Halide.h"
using namespace Halide;

class Blur : public Generator<Blur> {
public:
  Input<Buffer<uint8_t, 2>> input{"input"};
  Output<Buffer<uint8_t, 2>> blur{"blur"};

  void generate() {
    Var x("x"), y("y"), xi("xi"), yi("yi");
    Func in = BoundaryConditions::repeat_edge(input);
    Func rows("rows");

    // The algorithm: what is computed.
    rows(x, y) = cast<uint16_t>(in(x - 1, y)) + in(x, y) + in(x + 1, y);
    Expr total = rows(x, y - 1) + rows(x, y) + rows(x, y + 1);
    blur(x, y) = cast<uint8_t>(total / 9);

    // The schedule: each work-group keeps its rows in local memory.
    blur.gpu_tile(x, y, xi, yi, 16, 8);
    rows.compute_at(blur, x).gpu_threads(x, y);
  }
};

HALIDE_REGISTER_GENERATOR(Blur, blur3x3)
