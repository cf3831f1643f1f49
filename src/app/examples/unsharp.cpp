// Sharpens a colour picture by its brightness. Three
// stages run in one kernel, with two local arrays.
#include "Halide.h"
using namespace Halide;

class Unsharp : public Generator<Unsharp> {
public:
  GeneratorParam<int> tile{"tile", 16};
  Input<Buffer<uint8_t, 3>> photo{"photo"};
  Input<float> amount{"amount", 1.5f, 0.0f, 4.0f};
  Output<Buffer<uint8_t, 3>> sharp{"sharp"};

  void generate() {
    Var x("x"), y("y"), c("c"), xi("xi"), yi("yi");
    Func in = BoundaryConditions::repeat_edge(photo);
    Func luma("luma"), rows("rows");

    luma(x, y) = 0.299f * in(x, y, 0) +
                 0.587f * in(x, y, 1) +
                 0.114f * in(x, y, 2);
    rows(x, y) = luma(x - 1, y) + 2 * luma(x, y) +
                 luma(x + 1, y);
    Expr soft = (rows(x, y - 1) + 2 * rows(x, y) +
                 rows(x, y + 1)) / 16;
    Expr detail = luma(x, y) - soft;
    sharp(x, y, c) = cast<uint8_t>(
        clamp(in(x, y, c) + amount * detail, 0, 255));

    photo.dim(2).set_bounds(0, 3);
    sharp.bound(c, 0, 3).reorder(c, x, y).unroll(c);
    sharp.gpu_tile(x, y, xi, yi, tile, 8);
    luma.compute_at(sharp, x).gpu_threads(x, y);
    rows.compute_at(sharp, x).gpu_threads(x, y);
  }
};

HALIDE_REGISTER_GENERATOR(Unsharp, unsharp)
