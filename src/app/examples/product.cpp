// A matrix product. Each work-item keeps a 4x4 tile
// of sums in private memory, as four vectors.
ImageParam a(Float(32), 2, "a"), b(Float(32), 2, "b");
Var x("x"), y("y"), xi("xi"), yi("yi");
Var u("u"), v("v");
RDom k(0, a.width(), "k");

Func sums("sums"), product("product");
sums(x, y) = 0.0f;
sums(x, y) += a(k, y) * b(x, k);
product(x, y) = sums(x, y);

product.tile(x, y, u, v, 4, 4)
    .vectorize(u)
    .unroll(v)
    .gpu_tile(x, y, xi, yi, 8, 8);
sums.compute_at(product, xi).vectorize(x).unroll(y);
sums.update().reorder(x, y, k).vectorize(x).unroll(y);
